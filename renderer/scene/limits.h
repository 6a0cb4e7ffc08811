#pragma once

#include <cstdint>

// What a scene may ask for. docs/limits.md states these.
namespace delray::limits {

inline constexpr int kResolution = 65536;
inline constexpr int64_t kPixels = int64_t(1) << 28;
inline constexpr int kBounces = 65536;
inline constexpr int64_t kSceneFileBytes = int64_t(1) << 28;
inline constexpr int kJsonDepth = 64;
// The materials that one material may be made of, itself included.
inline constexpr int kMaterialParts = 64;
inline constexpr int64_t kMeshElements = int64_t(1) << 29;
inline constexpr int kFaceCorners = 65536;
// Of coordinates and colours: the product of two still fits a float.
inline constexpr double kMagnitude = 1e15;
// Of a light that is given by its power, which can be tiny.
inline constexpr double kRadiance = 1e30;
// Of memory, for each triangle, while the hierarchy is built.
inline constexpr int kHierarchyBytes = 100;

}  // namespace delray::limits
