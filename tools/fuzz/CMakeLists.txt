# A project of its own, since libFuzzer needs Clang. See ./run.
cmake_minimum_required(VERSION 4.4)
project(delray_fuzz VERSION 0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
set(sanitizers address,undefined)
add_compile_options(-O1 -gline-tables-only -fsanitize=fuzzer-no-link,${sanitizers}
                    -fno-sanitize-recover=all)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=fuzzer,${sanitizers})

# Of these modules, only what reads files is compiled.
set(renderer ${PROJECT_SOURCE_DIR}/../../renderer)
include(../../cmake/modules.cmake)
foreach(module core image frame shading scene formats)
  add_subdirectory(${renderer}/${module} ${module} EXCLUDE_FROM_ALL)
endforeach()
get_property(modules GLOBAL PROPERTY DELRAY_MODULES)
get_property(libraries GLOBAL PROPERTY DELRAY_LIBRARIES)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${renderer}/scene/*.cpp ${renderer}/formats/*.cpp
     ${renderer}/shading/texture.cpp)
add_library(readers STATIC ${sources} harness.cpp)
target_link_libraries(readers PUBLIC ${modules} ${libraries})
foreach(module core image frame)
  foreach(set plain ${DELRAY_SETS})
    if(TARGET delray_${module}_${set})
      target_sources(readers PRIVATE $<TARGET_OBJECTS:delray_${module}_${set}>)
    endif()
  endforeach()
endforeach()

foreach(reader scene model wo3 pfm frame)
  add_executable(fuzz_${reader} ${reader}.cpp)
  target_link_libraries(fuzz_${reader} PRIVATE readers)
endforeach()
