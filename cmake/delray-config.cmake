# find_package(delray) gives the target delray::delray.
include(CMakeFindDependencyMacro)
find_dependency(fmt)
find_dependency(hwy)
include(${CMAKE_CURRENT_LIST_DIR}/delray-targets.cmake)
