find_package(embree REQUIRED GLOBAL)
find_package(nlohmann_json REQUIRED GLOBAL)

# Only the header: obj_numbers.cpp builds tinyobjloader, in double precision.
find_path(TINYOBJLOADER_INCLUDE_DIR tiny_obj_loader.h REQUIRED)
add_library(delray_tinyobjloader INTERFACE)
target_include_directories(delray_tinyobjloader SYSTEM INTERFACE ${TINYOBJLOADER_INCLUDE_DIR})

delray_module(scene USES shading LIBRARIES embree nlohmann_json::nlohmann_json delray_tinyobjloader)
set_source_files_properties(accelerator.cpp PROPERTIES
                            COMPILE_DEFINITIONS DELRAY_EMBREE_MAJOR=${embree_VERSION_MAJOR})
