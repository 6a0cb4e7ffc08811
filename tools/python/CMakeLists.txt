find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(delray_python NB_SUPPRESS_WARNINGS NOMINSIZE ${sources})
target_link_libraries(delray_python PRIVATE delray_library)
target_compile_options(nanobind-static PRIVATE -w)

# The build tree holds a working package too, for the tests.
set(package ${PROJECT_BINARY_DIR}/python/delray)
set_target_properties(delray_python PROPERTIES OUTPUT_NAME _native
                                               LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB files CONFIGURE_DEPENDS delray/*.py*)
foreach(file ${files} ${PROJECT_SOURCE_DIR}/scenes)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()
