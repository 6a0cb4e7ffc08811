find_package(embree REQUIRED GLOBAL)

delray_module(world USES scene LIBRARIES embree)
set_source_files_properties(accelerator.cpp PROPERTIES
                            COMPILE_DEFINITIONS DELRAY_EMBREE_MAJOR=${embree_VERSION_MAJOR})
