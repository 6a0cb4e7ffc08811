find_package(fmt REQUIRED GLOBAL)
find_package(hwy REQUIRED GLOBAL)
find_package(TBB REQUIRED GLOBAL)
delray_module(core PUBLIC_LIBRARIES fmt::fmt hwy::hwy LIBRARIES TBB::tbb)
target_compile_definitions(delray_core INTERFACE HWY_COMPILE_ONLY_STATIC
                                                 DELRAY_VERSION="${PROJECT_VERSION}")
