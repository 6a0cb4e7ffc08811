#include "frame/holding.h"

#include <algorithm>
#include <fstream>

#include "core/error.h"
#include "core/text.h"
#include "frame/header_text.h"
#include "frame/named_images.h"
#include "image/exr.h"
#include "image/marks.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

Holding holding_of_exr(const fs::path& path) {
  Holding holding;
  try {
    const ExrPart part = read_exr_parts(path).front();
    // Other programs carry our attributes over, and add their own.
    holding.ours = part.text.contains(kExrProgramKey) &&
                   std::ranges::all_of(part.text, [](const auto& attribute) {
                     return attribute.first.starts_with("delray/") || attribute.first == "type";
                   });
    if (!is_frame(part)) return holding;
    holding.only_copy = true;  // unless the header can be read
    holding.header = parse_header(path, part);
    holding.only_copy = false;
    if (part.text.contains(kExrProgramKey)) holding.version = part.text.at(kExrProgramKey);
    const auto has = [&](LayerMember layer) {
      return part.has(name_of(layer_of(layer)).channel(0));
    };
    holding.raw = has(&Frame::primal);
    holding.error_bars = has(&Frame::standard_error);
    return holding;
  } catch (const Error&) {
    return holding;
  }
}

Holding holding_of_picture(const fs::path& path) {
  constexpr size_t kSecondChunkType = 37;
  std::string start(kSecondChunkType + kPngMark.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::streamsize(start.size()));
  if (start.starts_with("\x89PNG") && start.ends_with(kPngMark)) {
    return {.ours = true, .only_copy = start[kSecondChunkType - 1] != 0};
  }
  const std::vector<std::string_view> lines = split(start, '\n');
  if ((lines[0] != "PF" && lines[0] != "Pf") || lines.size() <= 3) return {};
  return {.ours = lines[2].ends_with(kPfmMark), .only_copy = lines[2].ends_with(kPfmOnlyCopyMark)};
}

}  // namespace

bool Holding::is_reference() const {
  return header.sequence == Sequence::reference && (raw || error_bars);
}

bool Holding::is_checkpoint() const { return raw && header.unfinished; }

bool Holding::is_long() const {
  return only_copy || (header.render_seconds() > kLongSeconds && !header.unfinished);
}

bool Holding::keeps_samples_of(const Holding& other) const {
  const auto is_here = [&](const SampleRange& range) {
    return std::ranges::any_of(header.samples, [&](const SampleRange& own) {
      return own.begin <= range.begin && range.end <= own.end;
    });
  };
  // A checkpoint gets its error bars back when it is continued.
  const bool spoils_reference =
      other.is_reference() && other.error_bars && !error_bars && !is_checkpoint();
  return !other.only_copy && (raw || !other.raw) && !spoils_reference &&
         same_sampling(header, other.header) && std::ranges::all_of(other.header.samples, is_here);
}

Holding holding_of(const fs::path& path) {
  std::error_code absent;
  if (!fs::is_regular_file(path, absent)) return {};
  return is_exr(path) ? holding_of_exr(path) : holding_of_picture(path);
}

}  // namespace delray
