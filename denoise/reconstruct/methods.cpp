#include "reconstruct/methods.h"

#include <fmt/format.h>

#include <charconv>

#include "poisson/baselines.h"

namespace delray {
namespace {

// `field` leads from a Reconstruction to the member to set.
template <class T, class Field>
Setting number(const char* key, T low, T high, const char* help, Field field) {
  Reconstruction defaults;
  return {key, fmt::format("{} (default {})", help, field(defaults)),
          [=](Reconstruction& reconstruction, std::string_view text) {
            T value{};
            const char* end = text.data() + text.size();
            const std::from_chars_result read = std::from_chars(text.data(), end, value);
            if (read.ec != std::errc() || read.ptr != end || !(value >= low && value <= high)) {
              throw UsageError("a {} from {} to {}",
                               std::is_integral_v<T> ? "whole number" : "number", low, high);
            }
            field(reconstruction) = value;
          }};
}

#define DELRAY_FIELD(member) \
  [](Reconstruction & r) -> auto& { return r.member; }

std::vector<Method> make_methods() {
  const Setting alpha = number("alpha", 1e-3f, 1e3f, "weight of the primal against the gradients",
                               DELRAY_FIELD(alpha));
  return {
      {"none",
       "the base paths alone, as plain path tracing gives",
       {.primal = true},
       {},
       [](const Buffers& buffers, const Reconstruction&, const Inspect&) {
         return buffers.primal;
       }},
      {"l2",
       "screened Poisson, least squares; unbiased",
       {.gradients = true},
       {alpha},
       [](const Buffers& buffers, const Reconstruction& settings, const Inspect&) {
         return DELRAY_DISPATCH(reconstruct_l2)(buffers, settings.alpha);
       }},
      {"l1",
       "screened Poisson, least absolute values; resists outliers, but darkens",
       {.gradients = true},
       {alpha},
       [](const Buffers& buffers, const Reconstruction& settings, const Inspect&) {
         return DELRAY_DISPATCH(reconstruct_l1)(buffers, settings.alpha);
       }},
  };
}

}  // namespace

const std::vector<Method>& methods() {
  static const std::vector<Method> table = make_methods();
  return table;
}

const Method& find_method(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Method& method : methods()) {
    if (method.name == name) return method;
    names.emplace_back(method.name);
  }
  throw UsageError("unknown reconstruction method '{}'; the methods are {}", name,
                   fmt::join(names, ", "));
}

std::string default_reconstruction() { return "l2"; }

}  // namespace delray
