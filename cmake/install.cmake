# What `cmake --install` gives, and what a wheel holds.

function(delray_install_scenes destination)
  install(DIRECTORY scenes DESTINATION ${destination} PATTERN "*.py" EXCLUDE
          PATTERN __pycache__ EXCLUDE)
  # The scenes name their schema at this place.
  install(FILES docs/scene.schema.json DESTINATION ${destination}/docs)
endfunction()

# Libraries outside the system's folders, such as Open Image Denoise, are still found afterwards.
set_target_properties(delray PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

if(SKBUILD)
  set_target_properties(delray_python PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS delray_python LIBRARY DESTINATION delray)
  install(TARGETS delray RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR})
  delray_install_scenes(delray)
  return()
endif()

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# A static library would leave the order of the objects to the user's linker, and so the instruction
# set of each inline function: see delray_combine_modules.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(delray_shared SHARED ${PROJECT_BINARY_DIR}/empty.cpp)
target_link_libraries(delray_shared PRIVATE delray_library INTERFACE fmt::fmt hwy::hwy)
target_link_options(delray_shared PRIVATE LINKER:-Bsymbolic-functions)
target_compile_features(delray_shared INTERFACE cxx_std_23)
get_directory_property(set_definitions COMPILE_DEFINITIONS)
get_target_property(core_definitions delray_core INTERFACE_COMPILE_DEFINITIONS)
target_compile_definitions(delray_shared INTERFACE ${set_definitions} ${core_definitions})
set_target_properties(
  delray_shared PROPERTIES OUTPUT_NAME delray EXPORT_NAME delray VERSION ${PROJECT_VERSION}
                           SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
set_target_properties(delray_shared PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
# So that whoever has built the program can install.
add_dependencies(delray delray_shared)

set(headers ${CMAKE_INSTALL_INCLUDEDIR}/delray)
install(TARGETS delray)
install(TARGETS delray_shared EXPORT delray INCLUDES DESTINATION ${headers})
get_property(folders GLOBAL PROPERTY DELRAY_FOLDERS)
install(DIRECTORY ${folders} DESTINATION ${headers} FILES_MATCHING PATTERN "*.h")
install(FILES ${PROJECT_BINARY_DIR}/include/shading/model_list.h DESTINATION ${headers})
delray_install_scenes(${CMAKE_INSTALL_DATADIR}/delray)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/delray)
install(EXPORT delray NAMESPACE delray:: FILE delray-targets.cmake DESTINATION ${package})
write_basic_package_version_file(delray-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/delray-config.cmake ${PROJECT_BINARY_DIR}/delray-config-version.cmake
        DESTINATION ${package})
