#pragma once

#include "formats/wavefront/mtl.h"

namespace delray {

// Whose conventions a material follows.
enum class Exporter {
  any,               // those of the specification, which 3ds Max shares
  blender,           // 2.8 and later: a Principled BSDF
  blender_internal,  // up to 2.79
  maya,
  matte,  // SketchUp, MeshLab and others that write one fixed highlight for a surface without any
};

// Goes by the statements, since header comments are lost or outlive edits by hand.
Exporter exporter_of(const MtlMaterial& mtl);

// The Principled BSDF's roughness, from the Ns that Blender wrote for it.
double blender_roughness(double ns);
// The highlight's exponent, from the Ns that Blender wrote for it up to 2.79.
inline double blender_hardness(double ns) { return 0.51 * ns + 1; }

// Older MeshLabs wrote opacity as Tr, which shows in the "Tr 1" of their opaque materials. This
// gives the others of such a library their `d`.
void restate_meshlab_opacity(MtlMaterials& materials);

}  // namespace delray
