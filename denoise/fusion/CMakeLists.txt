delray_module(fusion USES filtering LIBRARIES ${CMAKE_DL_LIBS})

find_package(OpenImageDenoise 2 QUIET)
if(OpenImageDenoise_FOUND)
  message(STATUS "Found Open Image Denoise ${OpenImageDenoise_VERSION}")
  target_compile_definitions(delray_fusion_plain
                             PRIVATE DELRAY_OIDN="$<TARGET_SONAME_FILE:OpenImageDenoise>")
  target_include_directories(delray_fusion_plain SYSTEM PRIVATE
                             $<TARGET_PROPERTY:OpenImageDenoise,INTERFACE_INCLUDE_DIRECTORIES>)
endif()
