cmake_minimum_required(VERSION 3.25)
project(delray VERSION 0.2.0 LANGUAGES C CXX)

option(DELRAY_TESTS "Build the tests" ON)
option(DELRAY_PYTHON "Build the Python module, which needs nanobind" OFF)
option(DELRAY_AVX512 "Build the AVX-512 kernels beside the AVX2 ones" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_compile_options(-Wall -Wextra -Wshadow -fno-math-errno -ffp-contract=fast -fno-semantic-interposition)

include(cmake/modules.cmake)

# A module may include only modules above it.
add_subdirectory(renderer/core)
add_subdirectory(renderer/image)

add_subdirectory(denoise/blur)
add_subdirectory(denoise/grid)
add_subdirectory(denoise/poisson)
add_subdirectory(denoise/filtering)
add_subdirectory(denoise/fusion)
add_subdirectory(denoise/reconstruct)
add_subdirectory(denoise/metrics)

add_subdirectory(renderer/shading)
add_subdirectory(renderer/scene)
add_subdirectory(renderer/transport)

add_subdirectory(tools/pipeline)
add_subdirectory(tools/study)
delray_combine_modules(delray_library)

add_subdirectory(tools/cli)
add_subdirectory(tools/bench/blur)
if(DELRAY_PYTHON)
  add_subdirectory(tools/python)
endif()
include(cmake/install.cmake)

if(DELRAY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
