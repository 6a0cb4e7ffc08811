find_package(nlohmann_json REQUIRED GLOBAL)

# Only the header: wavefront/obj_numbers.cpp builds tinyobjloader, in double precision.
find_path(TINYOBJLOADER_INCLUDE_DIR tiny_obj_loader.h REQUIRED)
add_library(delray_tinyobjloader INTERFACE)
target_include_directories(delray_tinyobjloader SYSTEM INTERFACE ${TINYOBJLOADER_INCLUDE_DIR})

delray_module(formats USES scene LIBRARIES nlohmann_json::nlohmann_json delray_tinyobjloader)
