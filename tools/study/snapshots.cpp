#include "study/snapshots.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "core/files.h"
#include "core/text.h"
#include "core/threads.h"
#include "fusion/oidn.h"
#include "pipeline/build_id.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

// From a name such as "l2-16spp" or "l2-0.5s".
StudyLevel level_in(std::string_view stem) {
  stem.remove_prefix(std::min(stem.find('-') + 1, stem.size()));
  const std::string_view number = stem.substr(0, stem.find('s'));
  if (stem.ends_with("spp")) return {parse_number<int64_t>(number).value_or(0), 0};
  return {0, parse_number<double>(number).value_or(0)};
}

// An image that does not name its method still has the steps in its header.
std::vector<std::string> possible_methods(const FrameHeader& header) {
  if (header.study.method) return {*header.study.method};
  const std::string blurs = fmt::to_string(fmt::join(header.blurs, "+"));
  const std::string& method = header.reconstruction;
  const std::string after = blurs.empty() ? "" : "+" + blurs;
  return {method + after, "path+" + method + after, "path" + after, blurs};
}

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code not_a_folder;
  std::vector<fs::path> entries(fs::directory_iterator(folder, not_a_folder), {});
  std::ranges::sort(entries);
  return entries;
}

}  // namespace

std::string StudyLevel::label() const {
  return spp > 0 ? fmt::format("{} spp", spp) : fmt::format("{} s", budget);
}

fs::path snapshot_folder(const fs::path& study) { return study / "snapshots"; }

fs::path share_folder(const fs::path& study, uint64_t seed) {
  return snapshot_folder(study) / fmt::format("seed-{}", seed);
}

fs::path image_file(const fs::path& study, const std::string& method, const StudyLevel& level,
                    uint64_t seed) {
  std::string name = method.substr(0, 60);
  std::ranges::replace_if(name, [](char c) { return std::isalnum(uint8_t(c)) == 0; }, '_');
  if (name != method) name += fmt::format("_{:08x}", uint32_t(std::hash<std::string>()(method)));
  std::string label = level.label();
  std::erase(label, ' ');
  return share_folder(study, seed) / fmt::format("{}-{}.exr", name, label);
}

void label_build(FrameHeader& frame) {
  frame.study.build = build_id();
  frame.study.threads = thread_count();
}

void label_image(FrameHeader& frame, const StudyMethod& method) {
  label_build(frame);
  frame.study.method = method.name;
  frame.study.ingredients = ingredients_of(method).value_or("");
}

bool is_of_this_build(const Holding& holding) {
  return holding.version == DELRAY_VERSION && holding.header.study.build == build_id();
}

std::optional<std::string> ingredients_of(const StudyMethod& method) {
  std::string digests;
  if (uses_oidn(method.finishing.reconstruction)) {
    digests = oidn_version();
    if (digests.empty()) return {};
  }
  for (const fs::path& mask : method.finishing.masks()) {
    if (!fs::exists(mask)) return {};
    digests += digest(read_file(mask));
  }
  return digests;
}

bool has_other_ingredients(const FrameHeader& header,
                           const std::optional<std::string>& ingredients) {
  return ingredients && header.study.ingredients && header.study.ingredients != ingredients;
}

std::vector<Snapshot> find_snapshots(const fs::path& study) {
  std::vector<Snapshot> found;
  for (const fs::path& share : entries_of(snapshot_folder(study))) {
    for (const fs::path& file : entries_of(share)) {
      const StudyLevel level = level_in(file.stem().string());
      if (!(level.spp > 0 || level.budget > 0)) continue;
      const Holding holding = holding_of(file);
      for (const std::string& method : possible_methods(holding.header)) {
        if (image_file(study, method, level, holding.header.seed) != file) continue;
        found.push_back({file, method, level, holding});
        break;
      }
    }
  }
  return found;
}

}  // namespace delray
