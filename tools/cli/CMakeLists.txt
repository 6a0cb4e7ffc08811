find_package(CLI11 REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(delray ${sources})
target_link_libraries(delray PRIVATE delray_library CLI11::CLI11)
