#include "fusion/oidn.h"

#include "core/error.h"

#ifdef DELRAY_OIDN
#include <OpenImageDenoise/oidn.h>
#include <dlfcn.h>

#include <algorithm>
#include <limits>
#include <memory>
#include <vector>

#include "core/threads.h"
#endif

namespace delray {
namespace {

[[noreturn]] void explain_absence(const char* cause) {
  throw Error(
      "the prior oidn needs Open Image Denoise 2 ({}). Install it, for example with `micromamba "
      "create -p DIR -c conda-forge openimagedenoise`, then run `cmake -B build "
      "-DOpenImageDenoise_ROOT=DIR` and build again",
      cause);
}

}  // namespace

#ifdef DELRAY_OIDN

namespace {

// Loaded at first use. Linking it would put the other libraries of its conda environment ahead of
// the system's, and make every command depend on that environment.
void* find_function(const char* name) {
  static void* const library = [] {
    void* handle = dlopen(DELRAY_OIDN, RTLD_NOW);
    if (handle == nullptr) explain_absence(dlerror());
    return handle;
  }();
  return dlsym(library, name);
}

#define DELRAY_CALL(name) reinterpret_cast<decltype(&oidn##name)>(find_function("oidn" #name))

std::vector<float> interleaved(const Grid& grid, float low, float high) {
  std::vector<float> values(size_t(3) * grid.width() * grid.height());
  parallel_for(grid.height(), [&](int y) {
    float* out = &values[size_t(3) * grid.width() * y];
    for (int x = 0; x < grid.width(); ++x) {
      for (int c = 0; c < 3; ++c) *out++ = std::clamp(grid.at(c, x, y), low, high);
    }
  });
  return values;
}

void check(OIDNDevice device) {
  const char* message = nullptr;
  if (DELRAY_CALL(GetDeviceError)(device, &message) != OIDN_ERROR_NONE) {
    throw Error("Open Image Denoise: {}", message);
  }
}

}  // namespace

Grid denoise_with_oidn(const Grid& color, const Grid& albedo, const Grid& normal) {
  const std::unique_ptr<OIDNDeviceImpl, void (*)(OIDNDevice)> device(
      DELRAY_CALL(NewDevice)(OIDN_DEVICE_TYPE_CPU), DELRAY_CALL(ReleaseDevice));
  check(device.get());
  DELRAY_CALL(SetDeviceInt)(device.get(), "numThreads", thread_count());
  DELRAY_CALL(SetDeviceBool)(device.get(), "setAffinity", false);
  DELRAY_CALL(CommitDevice)(device.get());
  check(device.get());

  std::vector<float> colors = interleaved(color, 0, std::numeric_limits<float>::max());
  std::vector<float> albedos = interleaved(albedo, 0, 1), normals = interleaved(normal, -1, 1);
  const int width = color.width(), height = color.height();
  const std::unique_ptr<OIDNFilterImpl, void (*)(OIDNFilter)> filter(
      DELRAY_CALL(NewFilter)(device.get(), "RT"), DELRAY_CALL(ReleaseFilter));
  const auto set_image = [&](const char* name, std::vector<float>& pixels) {
    const auto set_shared = DELRAY_CALL(SetSharedFilterImage);
    set_shared(filter.get(), name, pixels.data(), OIDN_FORMAT_FLOAT3, width, height, 0, 0, 0);
  };
  set_image("color", colors);
  set_image("albedo", albedos);
  set_image("normal", normals);
  set_image("output", colors);
  DELRAY_CALL(SetFilterBool)(filter.get(), "hdr", true);
  DELRAY_CALL(SetFilterInt)(filter.get(), "quality", OIDN_QUALITY_HIGH);
  DELRAY_CALL(CommitFilter)(filter.get());
  DELRAY_CALL(ExecuteFilter)(filter.get());
  check(device.get());

  Grid result(width, height, 3);
  parallel_for(height, [&](int y) {
    const float* in = &colors[size_t(3) * width * y];
    for (int x = 0; x < width; ++x) {
      for (int c = 0; c < 3; ++c) result.at(c, x, y) = *in++;
    }
  });
  return result;
}

const char* oidn_version() { return OIDN_VERSION_STRING; }

#else

const char* oidn_version() { return ""; }

Grid denoise_with_oidn(const Grid&, const Grid&, const Grid&) {
  explain_absence("this delray was built without it");
}

#endif

}  // namespace delray
