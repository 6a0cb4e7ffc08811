find_package(Catch2 REQUIRED)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/install/outside/")
add_executable(delray_tests ${sources})
add_dependencies(delray_tests delray)
target_include_directories(delray_tests PRIVATE .)
target_link_libraries(delray_tests PRIVATE delray_library Catch2::Catch2)
target_compile_definitions(delray_tests PRIVATE DELRAY_PROGRAM="$<TARGET_FILE:delray>"
                                                DELRAY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# The tests' own code gains little from more, and compiles twice as fast.
target_compile_options(delray_tests PRIVATE -O1)

# These are linked elsewhere. Compiling them here keeps them up to date, and lets clang-tidy at them.
file(GLOB linked_elsewhere CONFIGURE_DEPENDS ../tools/fuzz/*.cpp install/outside/*.cpp)
add_library(delray_linked_elsewhere OBJECT ${linked_elsewhere})
target_link_libraries(delray_linked_elsewhere PRIVATE delray_library)
target_compile_options(delray_linked_elsewhere PRIVATE -O0)

set(DELRAY_TEST_FILTER "" CACHE STRING "Catch2 tags that narrow what CTest runs, such as ~[long]")

# One CTest entry per folder; a test's tag is its folder's name. The slowest test has its own.
file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM tests REPLACE "/.*" "")
list(REMOVE_DUPLICATES tests)
foreach(folder ${tests} published)
  add_test(NAME ${folder} COMMAND delray_tests "[${folder}]${DELRAY_TEST_FILTER}")
  set_tests_properties(${folder} PROPERTIES FAIL_REGULAR_EXPRESSION "No test cases matched")
endforeach()
# The longest starts first, so that the others run beside it.
set_tests_properties(transport PROPERTIES COST 10000)
