# The page's own files are compiled in as text.
foreach(file index.html style.css viewer.js)
  string(MAKE_C_IDENTIFIER ${file} name)
  file(READ page/${file} ${name})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${file})
endforeach()
configure_file(page/files.h.in generated/page_files.h @ONLY)
include_directories(${CMAKE_CURRENT_BINARY_DIR}/generated)

delray_module(study USES pipeline metrics LIBRARIES nlohmann_json::nlohmann_json)
