#include "image/exr.h"

#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputPart.h>
#include <ImfIntAttribute.h>
#include <ImfMultiPartInputFile.h>
#include <ImfOutputFile.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <ImfTestFile.h>
#include <openexr.h>

#include <fstream>

#include "core/error.h"
#include "core/threads.h"
#include "image/formats.h"
#include "image/marks.h"

namespace delray {
namespace {

namespace fs = std::filesystem;

// Our own threads do the work, so that one limit governs them all.
constexpr int kNoLibraryThreads = 0;
// The tallest block of any compression method.
constexpr int kBandRows = 256;

template <class Work>
void naming_the_file(const char* verb, const fs::path& path, const Work& work) {
  try {
    work();
  } catch (const Iex::BaseExc& error) {
    throw Error("cannot {} {}: {}", verb, path.string(), error.what());
  }
}

Imath::Box2i to_box(const Window& window) {
  return {{window.x, window.y}, {window.x + window.width - 1, window.y + window.height - 1}};
}

Window to_window(const fs::path& path, const Imath::Box2i& box) {
  const int64_t width = int64_t(box.max.x) - box.min.x + 1;
  const int64_t height = int64_t(box.max.y) - box.min.y + 1;
  check_image_size(path, width, height);
  return {box.min.x, box.min.y, int(width), int(height)};
}

float largest_value(Imf::PixelType type) {
  if (type == Imf::HALF) return HALF_MAX;
  return type == Imf::UINT ? float(UINT32_MAX) : std::numeric_limits<float>::max();
}

ExrPart describe(const fs::path& path, const Imf::Header& header, int index) {
  ExrPart part;
  part.index = index;
  part.window = to_window(path, header.dataWindow());
  part.display = to_window(path, header.displayWindow());
  if (header.hasName()) part.name = header.name();
  part.deep = header.hasType() && Imf::isDeepData(header.type());
  if (Imf::hasChromaticities(header)) {
    const auto& [red, green, blue, white] = Imf::chromaticities(header);
    part.chromaticities = {red.x, red.y, green.x, green.y, blue.x, blue.y, white.x, white.y};
  }
  const auto* aces = header.findTypedAttribute<Imf::IntAttribute>("acesImageContainerFlag");
  part.is_aces_container = aces != nullptr && aces->value() == 1;
  for (auto it = header.channels().begin(); it != header.channels().end(); ++it) {
    part.channels.emplace_back(it.name());
    part.largest[it.name()] = largest_value(it.channel().type);
  }
  for (auto it = header.begin(); it != header.end(); ++it) {
    if (const auto* text = dynamic_cast<const Imf::StringAttribute*>(&it.attribute())) {
      part.text[it.name()] = text->value();
    }
  }
  return part;
}

template <class ImageType>
Imf::FrameBuffer frame_buffer(const Window& window,
                              const std::vector<ExrPlane<ImageType>>& planes) {
  Imf::FrameBuffer buffer;
  for (const ExrPlane<ImageType>& plane : planes) {
    buffer.insert(plane.name,
                  Imf::Slice::Make(Imf::FLOAT, plane.image->row(plane.channel, 0), to_box(window),
                                   sizeof(float), plane.image->stride() * sizeof(float)));
  }
  return buffer;
}

// The library refuses such a header whole, so the attribute is looked for in the file's first
// bytes.
void refuse_newer_compression(const fs::path& path) {
  using namespace std::string_view_literals;
  constexpr std::string_view kAttribute = "compression\0compression\0\1\0\0\0"sv;
  const std::map<int, std::string> names = {
      {10, "HTJ2K256"}, {11, "HTJ2K32"}, {12, "LJ2K"}, {13, "ZSTD"}};
  std::string start(size_t(1) << 20U, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::streamsize(start.size()));
  for (size_t at = 0; (at = start.find(kAttribute, at)) != std::string::npos;) {
    at += kAttribute.size();
    const int method = uint8_t(start[at]);
    if (method < Imf::NUM_COMPRESSION_METHODS) continue;
    throw Error(
        "cannot read {}: its compression, {}, is newer than this build's OpenEXR {}; save it with "
        "ZIP or PIZ",
        path.string(), names.contains(method) ? names.at(method) : fmt::format("number {}", method),
        OPENEXR_VERSION_STRING);
  }
}

// OpenEXR's C++ reader allocates whatever an attribute claims. Its C reader checks that first.
void check_header(const fs::path& path) {
  static thread_local std::string cause;
  cause.clear();
  exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
  settings.flags = EXR_CONTEXT_FLAG_STRICT_HEADER;
  settings.error_handler_fn = [](exr_const_context_t, exr_result_t, const char* message) {
    if (cause.empty()) cause = message;
  };
  exr_context_t context = nullptr;
  const exr_result_t result = exr_start_read(&context, path.c_str(), &settings);
  exr_finish(&context);
  if (result == EXR_ERR_SUCCESS) return;
  refuse_newer_compression(path);
  throw Error("cannot read {}: {}", path.string(), cause);
}

// OpenEXR would cut a long name short without a word.
std::string checked_name(const fs::path& path, const std::string& name) {
  if (name.size() > Imf::Name::MAX_LENGTH) {
    throw Error("cannot write {}: the name \"{}\" is longer than the {} bytes that EXR allows",
                path.string(), name, int(Imf::Name::MAX_LENGTH));
  }
  return name;
}

}  // namespace

bool is_exr(const fs::path& path) { return Imf::isOpenExrFile(path.c_str()); }

std::vector<ExrPart> read_exr_parts(const fs::path& path) {
  // The library sizes its tables from the header, before we see it.
  [[maybe_unused]] static const bool limited = [] {
    Imf::Header::setMaxImageSize(kMaxImageSide, kMaxImageSide);
    Imf::Header::setMaxTileSize(8192, 8192);
    return true;
  }();
  check_header(path);
  std::vector<ExrPart> parts;
  naming_the_file("read", path, [&] {
    const Imf::MultiPartInputFile file(path.c_str(), kNoLibraryThreads);
    for (int i = 0; i < file.parts(); ++i) {
      parts.push_back(describe(path, file.header(i), i));
      if (!file.partComplete(i)) refuse_as_cut_short(path);
    }
  });
  return parts;
}

void read_exr_planes(const fs::path& path, const ExrPart& part,
                     const std::vector<ExrPlane<Image>>& planes) {
  naming_the_file("read", path, [&] {
    parallel_blocks(part.window.height, kBandRows, [&](int begin, int end) {
      Imf::MultiPartInputFile file(path.c_str(), kNoLibraryThreads);
      Imf::InputPart input(file, part.index);
      if (input.header().dataWindow() != to_box(part.window)) {
        throw Error("{} changed while it was being read", path.string());
      }
      input.setFrameBuffer(frame_buffer(part.window, planes));
      input.readPixels(part.window.y + begin, part.window.y + end - 1);
    });
  });
}

void read_exr_luminance_chroma(const fs::path& path, Image& image) {
  naming_the_file("read", path, [&] {
    Imf::RgbaInputFile file(path.c_str(), kNoLibraryThreads);
    const Imath::Box2i box = file.dataWindow();
    std::vector<Imf::Rgba> row(box.size().x + 1);
    file.setFrameBuffer(row.data() - box.min.x, 1, 0);
    for (int y = 0; y < image.height(); ++y) {
      file.readPixels(box.min.y + y);
      for (int x = 0; x < image.width(); ++x) {
        const Imf::Rgba& pixel = row.at(x);
        const std::array<float, 4> values = {pixel.r, pixel.g, pixel.b, pixel.a};
        for (int c = 0; c < image.channels(); ++c) image.at(c, x, y) = values[c];
      }
    }
  });
}

void encode_exr(std::ofstream& stream, const fs::path& path, const ExrPart& part,
                const std::vector<ExrPlane<const Image>>& planes) {
  naming_the_file("write", path, [&] {
    Imf::Header header(to_box(part.display), to_box(part.window));
    // Noisy floats hardly shrink, and compressing them takes longer than a short render.
    header.compression() = Imf::NO_COMPRESSION;
    header.insert(kExrProgramKey, Imf::StringAttribute(DELRAY_VERSION));
    for (const auto& [name, value] : part.text) {
      header.insert(checked_name(path, name), Imf::StringAttribute(value));
    }
    for (const ExrPlane<const Image>& plane : planes) {
      header.channels().insert(checked_name(path, plane.name), Imf::Channel(Imf::FLOAT));
    }
    Imf::StdOFStream output(stream, path.c_str());
    Imf::OutputFile file(output, header, kNoLibraryThreads);
    file.setFrameBuffer(frame_buffer(part.window, planes));
    file.writePixels(part.window.height);
  });
}

}  // namespace delray
