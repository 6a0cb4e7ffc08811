#include "study/study.h"

#include <memory>
#include <set>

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

StudyResult collect(const Layout& layout, const RenderHooks& hooks) {
  const StudyOptions& options = layout.options;
  const std::vector<Cell> cells = finished_cells(layout);
  if (cells.empty()) throw Error("{} holds no image of this study yet", options.folder.string());
  StudyResult result;
  result.scene = options.scene.string();
  const Picture truth = read_truth(layout, result.notes);
  score_cells(layout, cells, truth, hooks, result);
  const size_t wanted = layout.methods.size() * layout.levels.size() * layout.seeds.size();
  if (const size_t found = result.rows.size() - options.externals.size(); found < wanted) {
    result.notes.push_back(fmt::format("Only {} of {} images are rendered so far.", found, wanted));
  }
  write_tables(options.folder, result);
  const std::vector<Figure> figures =
      draw_figures(options.folder / "figures", options.plots, result);
  write_page(layout, result, figures, cells, truth);
  for (const std::string& note : result.notes) hooks.notify(printable(note));
  return result;
}

}  // namespace

StudyResult study(const StudyOptions& options, const RenderHooks& hooks) {
  const RenderHooks own = saying_each_once(hooks);
  Layout layout(options, own.notify);
  // A wrong file should be found before the long work.
  for (const ExternalImage& image : options.externals) read_matching(layout, image.file);
  if (!options.restart) finished_cells(layout);
  make_truth(layout, own);
  std::vector<std::string> notes;
  read_truth(layout, notes);
  render_shares(layout, layout.seeds, own);
  return collect(layout, own);
}

std::filesystem::path study_share(const StudyOptions& options, int share,
                                  const RenderHooks& hooks) {
  if (share < 0 || share >= options.seeds) {
    throw UsageError("with {} seeds, a share is from 0 to {}", options.seeds, options.seeds - 1);
  }
  const RenderHooks own = saying_each_once(hooks);
  Layout layout(options, own.notify);
  render_shares(layout, {layout.seeds[share]}, own);
  return layout.share_folder(layout.seeds[share]);
}

void study_reference(const StudyOptions& options, const RenderHooks& hooks) {
  const RenderHooks own = saying_each_once(hooks);
  make_truth(Layout(options, own.notify), own);
}

StudyResult collect_study(const StudyOptions& options, const RenderHooks& hooks) {
  return collect(Layout(options, hooks.notify), hooks);
}

}  // namespace delray
