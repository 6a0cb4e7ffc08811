#include "study/study.h"

#include <memory>
#include <set>

#include "core/allowance.h"
#include "study/page.h"
#include "study/shares.h"
#include "study/tables.h"
#include "study/truth.h"

namespace delray {
namespace {

// Every seed would otherwise repeat the same warnings.
RenderHooks saying_each_once(RenderHooks hooks) {
  hooks.notify = [notify = hooks.notify,
                  said = std::make_shared<std::set<std::string>>()](const std::string& message) {
    if (said->insert(message).second) notify(message);
  };
  return hooks;
}

// Throws now what would otherwise keep the report from being made.
void check_report(const Layout& layout, const std::vector<ExternalImage>& externals) {
  const Window& window = layout.blank.window;
  require_memory(comparison_bytes(window) + Image::bytes(window, 24),
                 fmt::format("scoring images of {}x{}", window.width, window.height));
  for (const ExternalImage& image : externals) read_matching(layout, image.file);
  for (const char* name : {"index.html", "results.csv", "summary.csv"}) {
    const std::filesystem::path file = layout.options.folder / name;
    if (std::filesystem::exists(file)) layout.guard.check(file);
  }
}

StudyResult report(const Layout& layout, const ImageSet& images, const RenderHooks& hooks) {
  const StudyOptions& options = layout.options;
  StudyResult result;
  result.scene = options.scene.name;
  const std::vector<Cell> cells = finished_cells(layout, images, result.notes);
  if (cells.empty()) throw Error("{} holds no image of this study yet", options.folder.string());
  const Picture truth = read_truth(layout, result.notes);
  score_cells(layout, cells, truth, hooks, result);
  Attempts attempts;
  write_tables(options.folder, result, layout.guard, attempts);
  std::vector<Figure> figures;
  attempts.make([&] {
    figures = draw_figures(options.folder / "figures", options.plots, layout.guard, result);
  });
  attempts.make([&] { write_page(layout, result, figures, cells, truth); });
  for (const std::string& note : result.notes) hooks.notify(printable(note));
  attempts.throw_failures();
  return result;
}

}  // namespace

StudyResult study(const StudyOptions& options, const RenderHooks& hooks,
                  const std::function<void(Layout&)>& render_elsewhere) {
  const RenderHooks own = saying_each_once(hooks);
  Layout layout(options, own.notify);
  const std::vector<uint64_t>& seeds = layout.asked.seeds;
  check_shares(layout, seeds);
  check_report(layout, options.externals);
  check_truth(layout);
  layout.remember(true);
  restart_shares(layout, seeds);
  make_truth(layout, own);
  if (render_elsewhere) render_elsewhere(layout);
  render_shares(layout, seeds, own);
  return report(layout, layout.whole, own);
}

std::filesystem::path study_share(const StudyOptions& options, int share,
                                  const RenderHooks& hooks) {
  const RenderHooks own = saying_each_once(hooks);
  Layout layout(options, own.notify);
  const auto count = std::ssize(layout.asked.seeds);
  if (share < 0 || share >= count) {
    throw UsageError("with {} seeds, a share is from 0 to {}", count, count - 1);
  }
  const std::vector<uint64_t> seeds = {layout.asked.seeds[share]};
  check_shares(layout, seeds);
  layout.remember(true);
  restart_shares(layout, seeds);
  render_shares(layout, seeds, own);
  return share_folder(options.folder, seeds.front());
}

StudyResult collect_study(const StudyOptions& options, const RenderHooks& hooks) {
  const Layout layout(options, hooks.notify);
  check_report(layout, options.externals);
  std::filesystem::create_directories(snapshot_folder(options.folder));
  StudyResult result = report(layout, layout.asked, hooks);
  layout.remember(false);
  return result;
}

}  // namespace delray
