delray_module(pipeline USES blur reconstruct formats transport)

set(patterns)
foreach(folder renderer denoise tools/pipeline tools/study)
  list(APPEND patterns ${PROJECT_SOURCE_DIR}/${folder}/*.cpp ${PROJECT_SOURCE_DIR}/${folder}/*.h)
endforeach()
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
set(script ${PROJECT_SOURCE_DIR}/cmake/write_build_id.cmake)
add_custom_command(
  OUTPUT build_id.cpp
  COMMAND ${CMAKE_COMMAND} "-DSOURCES=${sources}" -DOUTPUT=build_id.cpp -P ${script}
  DEPENDS ${sources} ${script}
  VERBATIM)
target_sources(delray_pipeline_plain PRIVATE build_id.cpp)
