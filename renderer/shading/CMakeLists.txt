delray_module(shading USES image)

# Includes every file in bsdfs/, so that a new model needs only its line in material_kinds.h.
file(GLOB models CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} bsdfs/*.h)
list(TRANSFORM models REPLACE ".+" "#include \"shading/\\0\"\n")
string(JOIN "" includes ${models})
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/shading/all_bsdfs.h CONTENT "${includes}")
