find_package(fmt REQUIRED GLOBAL)
find_package(hwy REQUIRED GLOBAL)
find_package(TBB REQUIRED GLOBAL)
find_package(PkgConfig REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)
delray_module(core PUBLIC_LIBRARIES fmt::fmt hwy::hwy LIBRARIES TBB::tbb PkgConfig::xxhash)
target_compile_definitions(delray_core INTERFACE HWY_COMPILE_ONLY_STATIC
                                                 DELRAY_VERSION="${PROJECT_VERSION}")
