#include "study/page.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "image/deflate.h"
#include "page_files.h"
#include "study/tables.h"
#include "study/truth.h"

namespace delray {
namespace {

// At about five bytes each, this keeps a page within what a browser opens at once.
constexpr double kMostViewerPixels = 12e6;

std::string escaped(const std::string& text) {
  std::string result;
  for (const char c : printable(text)) {
    const bool special = std::string_view("&<>\"'").contains(c);
    result += special ? fmt::format("&#{};", int(c)) : std::string(1, c);
  }
  return result;
}

std::string base64(std::string_view bytes) {
  constexpr const char* kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (size_t i = 0; i < bytes.size(); i += 3) {
    const size_t count = std::min<size_t>(3, bytes.size() - i);
    uint32_t word = 0;
    for (size_t j = 0; j < count; ++j) word |= uint32_t(uint8_t(bytes[i + j])) << (16 - 8 * j);
    for (size_t j = 0; j < 4; ++j) text += j <= count ? kDigits[word >> (18 - 6 * j) & 63U] : '=';
  }
  return text;
}

std::string html_table(const Table& table) {
  std::string html = "<table>\n";
  for (const auto& row : table) {
    html += "<tr>";
    for (const std::string& cell : row) {
      html += fmt::format("<{0}>{1}</{0}>", &row == table.data() ? "th" : "td", escaped(cell));
    }
    html += "</tr>\n";
  }
  return html + "</table>";
}

// Red, green, blue and the FLIP map, if there is one. Each value is the upper half of a float, less
// the one before; all the high bytes come first. viewer.js reads this.
std::string packed(const Image& image, const Image& flip, const Window& part) {
  const int planes = flip.empty() ? 3 : 4;
  const size_t count = size_t(planes) * part.width * part.height;
  std::string bytes(2 * count, '\0');
  uint32_t before = 0;
  size_t i = 0;
  for (int c = 0; c < planes; ++c) {
    for (int y = part.y; y < part.y + part.height; ++y) {
      const float* row = c == 3 ? flip.row(0, y) : image.row(image.channels() >= 3 ? c : 0, y);
      for (int x = part.x; x < part.x + part.width; ++x, ++i) {
        const uint32_t value = (std::bit_cast<uint32_t>(row[x]) + 0x8000U) >> 16U;
        bytes[i] = char((value - before) >> 8U);
        bytes[count + i] = char(value - before);
        before = value;
      }
    }
  }
  return base64(deflated(bytes));
}

// Each method's levels, thinned evenly from the last one down until all fit.
std::vector<const Cell*> cells_to_show(const std::vector<Cell>& cells, double pixels) {
  std::vector<const Cell*> shown;
  for (size_t step = 1; step <= cells.size(); ++step) {
    shown.clear();
    for (size_t i = cells.size(), from_last = 0; i-- > 0; ++from_last) {
      if (i + 1 < cells.size() && cells[i].method != cells[i + 1].method) from_last = 0;
      if (from_last % step == 0) shown.insert(shown.begin(), &cells[i]);
    }
    if (double(shown.size() + 1) * pixels <= kMostViewerPixels) break;
  }
  return shown;
}

std::string palette() {
  Score ramp;
  ramp.map = Image(256, 1, 1);
  for (int x = 0; x < 256; ++x) ramp.map.at(0, x, 0) = float(x) / 255;
  const Image colors = colored_map(ramp);
  std::string bytes;
  for (int i = 0; i < 3 * 256; ++i) bytes += char(std::lround(255 * colors.at(i % 3, i / 3, 0)));
  return base64(bytes);
}

std::string viewer_data(const Layout& layout, const std::vector<Cell>& cells,
                        const Picture& truth) {
  const int width = truth.image.width(), height = truth.image.height();
  const double pixels = double(width) * height;
  const std::vector<const Cell*> shown = cells_to_show(cells, pixels);
  const double side =
      std::min(std::sqrt(kMostViewerPixels / pixels / double(shown.size() + 1)), 1.0);
  Window part = {0, 0, int(std::ceil(side * width)), int(std::ceil(side * height))};
  part.x = (width - part.width) / 2;
  part.y = (height - part.height) / 2;

  std::string html = fmt::format(
      R"(<div id="images" hidden data-left="{}" data-top="{}" data-width="{}" data-height="{}" )"
      R"(data-epsilon="{}" data-palette="{}">)",
      layout.blank.window.x + part.x, layout.blank.window.y + part.y, part.width, part.height,
      layout.scoring.epsilon, palette());
  const auto add = [&](const std::string& name, const Image& image, const Image& flip) {
    html += fmt::format("\n<script type=\"text/plain\" data-name=\"{}\">{}</script>", escaped(name),
                        packed(image, flip, part));
  };
  add("reference", truth.image, {});
  CompareOptions options = layout.scoring;
  options.metrics = {"flip"};
  options.maps = true;
  for (const Cell* cell : shown) {
    const Image image = read_matching(layout, cell->files.front()).image;
    add(cell->method + ", " + cell->label, image, compare(image, truth.image, options)["flip"].map);
  }
  html += "\n</div>";
  if (shown.size() < cells.size() || side < 1) {
    html += fmt::format(
        "\n<p>To stay small, this page holds {} of the first seed's {} images{}. The study's "
        "folder has them all.</p>",
        shown.size(), cells.size(), side < 1 ? ", cut to their centre" : "");
  }
  return html;
}

std::string settings_of(const Layout& layout, const StudyResult& result) {
  const Window& window = layout.blank.window;
  std::string text = fmt::format("{}×{} pixels", window.width, window.height);
  if (layout.options.crop != Window{}) text += fmt::format(" at {},{}", window.x, window.y);
  for (const std::string& change : layout.options.overrides) {
    if (layout.options.crop == Window{} && change.starts_with("camera.resolution=")) continue;
    text += " · " + change;
  }
  int seeds = 0;
  for (const StudyCurve& curve : result.curves) {
    for (const StudyPoint& point : curve.points) seeds = std::max(seeds, point.seeds);
  }
  text += fmt::format(" · seeds: {} · reference: {}", seeds,
                      layout.reference_file().filename().string());
  if (result.noise_floor) text += fmt::format(", whose noise adds {:.2e}", *result.noise_floor);
  if (result.rows[0].threads > 0) text += fmt::format(" · threads: {}", result.rows[0].threads);
  return text + " · delray " DELRAY_VERSION;
}

}  // namespace

void write_page(const Layout& layout, const StudyResult& result, const std::vector<Figure>& figures,
                const std::vector<Cell>& cells, const Picture& truth) {
  std::string notes, drawings, formulas;
  for (const std::string& note : result.notes) notes += fmt::format("<li>{}</li>", escaped(note));
  for (const Figure& figure : figures) {
    drawings += fmt::format(
        "<figure><img alt=\"{0}\" src=\"data:image/svg+xml;base64,{1}\">"
        "<figcaption>{0}</figcaption></figure>\n",
        escaped(figure.caption), base64(figure.svg));
  }
  for (const auto& [name, formula] : result.formulas) {
    formulas += fmt::format("<dt>{}</dt><dd>{}</dd>\n", name, escaped(formula));
  }
  const std::string html = fmt::format(
      fmt::runtime(kPageTemplate), fmt::arg("scene", escaped(result.scene)),
      fmt::arg("settings", escaped(settings_of(layout, result))), fmt::arg("notes", notes),
      fmt::arg("figures", drawings), fmt::arg("points", html_table(point_table(result))),
      fmt::arg("slopes", html_table(slope_table(result))), fmt::arg("formulas", formulas),
      fmt::arg("images", viewer_data(layout, cells, truth)), fmt::arg("style", kPageStyle),
      fmt::arg("script", kPageScript));
  layout.guard.write_text(layout.options.folder / "index.html", html);
}

}  // namespace delray
