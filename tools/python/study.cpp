#include "study/study.h"

#include <set>

#include "bindings.h"
#include "core/threads.h"
#include "pipeline/farm.h"
#include "pipeline/layers.h"
#include "study/layout.h"

namespace delray::python {
namespace {

namespace fs = std::filesystem;

// For each image that the folder lacks: its packed sampling, method, spp and file.
nb::list missing_images(const Layout& layout) {
  std::set<std::string> objects;
  for (const StudyMethod& method : layout.methods) {
    for (const std::string& object : method.finishing.objects()) objects.insert(object);
  }
  nb::list images;
  for (const uint64_t seed : layout.seeds) {
    fs::create_directories(layout.share_folder(seed));
    for (const StudyMethod& method : layout.methods) {
      const Sampling sampling = {
          {method.gradients, seed, layout.options.crop, {objects.begin(), objects.end()}},
          needs_halves(method.finishing.reconstruction) ? Sequence::batches : Sequence::plain};
      for (const StudyLevel& level : layout.levels) {
        const fs::path file = layout.image_file(method, level, seed);
        if (layout.options.restart) fs::remove(file);
        if (layout.holds(file)) continue;
        images.append(
            nb::make_tuple(to_bytes(pack_sampling(sampling)), method.name, level.spp, file));
      }
    }
  }
  return images;
}

// Runs on a worker. The result has only the final image.
Frame study_image(const Frame& sum, const std::string& method, int threads) {
  Frame image;
  compute(threads, [&] {
    Frame frame = sum;
    finish_frame(frame, parse_study_methods({method}).front().finishing, log_message);
    image = header_of(frame);
    image.color = std::move(frame.color);
    image.settings["threads"] = std::to_string(thread_count());
  });
  return image;
}

nb::list table_of(const StudyResult& result) {
  nb::list table;
  for (const StudyRow& row : result.rows) {
    nb::dict line;
    line["method"] = row.method;
    line["spp"] = row.spp;
    line["seed"] = row.seed;
    line["seconds"] = row.seconds;
    line["render_seconds"] = row.render_seconds;
    if (row.budget > 0) line["budget"] = row.budget;
    for (const auto& [name, score] : row.scores) line[name.c_str()] = score;
    table.append(line);
  }
  return table;
}

// `sweeper` renders the missing images elsewhere. Equal times mean something on one machine only,
// so such a study sends out just its reference.
nb::list run_study(const fs::path& scene, const Words& words, int threads,
                   const nb::callable& progress, const nb::object& farm,
                   const nb::object& sweeper) {
  StudyOptions options = apply_words<StudyOptions>(study_options(), words);
  options.scene = scene;
  StudyResult result;
  compute_with_hooks(threads, progress, farm, [&](const RenderHooks& hooks) {
    if (!sweeper.is_none() && options.budgets.empty()) {
      study_reference(options, hooks);
      Layout layout(options, [](const std::string&) {});
      const std::string packed = pack_scene(layout.world().scene);
      const nb::gil_scoped_acquire acquire;
      sweeper(to_bytes(packed), missing_images(layout), progress);
      options.restart = false;
    }
    result = study(options, hooks);
  });
  return table_of(result);
}

}  // namespace

void bind_study(nb::module_& module) {
  module.def("study", run_study, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
             nb::arg().none());
  module.def("study_image", study_image);
}

}  // namespace delray::python
