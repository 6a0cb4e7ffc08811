#include <fmt/format.h>

#include <algorithm>

#include "core/text.h"
#include "reconstruct/methods.h"

namespace delray {
namespace {

// Takes what comes before `separator` off `text`, and the separator too.
std::string_view take(std::string_view& text, char separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(head.size() + 1, text.size()));
  return stripped(head);
}

}  // namespace

Reconstruction parse_reconstruction(std::string_view spec) {
  Reconstruction reconstruction;
  reconstruction.method = reconstruction.spec = find_method(take(spec, ':')).name;
  while (!stripped(spec).empty()) {
    std::string_view item = take(spec, ',');
    const std::string_view key = take(item, '=');
    change_setting(reconstruction, key, stripped(item));
  }
  return reconstruction;
}

void change_setting(Reconstruction& reconstruction, std::string_view key, std::string_view value) {
  const Method& method = find_method(reconstruction.method);
  std::vector<std::string_view> keys;
  for (const Setting& setting : method.settings) {
    keys.emplace_back(setting.key);
    if (setting.key != lower_case(std::string(key))) continue;
    const std::string lower = lower_case(std::string(value));
    try {
      setting.apply(reconstruction, lower);
    } catch (const UsageError& wanted) {
      throw UsageError("{}: {} must be {}, not '{}'", method.name, key, wanted.what(), value);
    }
    const char separator = reconstruction.spec == method.name ? ':' : ',';
    reconstruction.spec += fmt::format("{}{}={}", separator, setting.key, lower);
    return;
  }
  if (keys.empty()) throw UsageError("{} has no setting '{}', nor any other", method.name, key);
  throw UsageError("{} has no setting '{}'; it has {}", method.name, key, fmt::join(keys, ", "));
}

bool needs_gradients(const Reconstruction& reconstruction) {
  return find_method(reconstruction.method).needs.gradients;
}

bool needs_halves(const Reconstruction& reconstruction) {
  return find_method(reconstruction.method).needs.halves;
}

std::string reconstruction_help() {
  std::string text = "Reconstruction methods, as METHOD or METHOD:KEY=VALUE,KEY=VALUE\n";
  for (const Method& method : methods()) {
    text += fmt::format("  {:<10}{}\n", method.name, method.help);
    for (const Setting& setting : method.settings) {
      text += fmt::format("    {:<15}{}\n", setting.key, setting.help);
    }
  }
  return text;
}

}  // namespace delray
