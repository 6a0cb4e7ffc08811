#include "study/study.h"

#include <set>

#include "bindings.h"
#include "pipeline/farm.h"
#include "study/shares.h"

namespace delray::python {
namespace {

namespace fs = std::filesystem;

// For each image that the folder lacks: its packed sampling, method, spp and file.
nb::list missing_images(const Layout& layout) {
  std::set<std::string> objects;
  for (const StudyMethod& method : layout.asked.methods) {
    for (const std::string& object : method.finishing.objects()) objects.insert(object);
  }
  nb::list images;
  for (const uint64_t seed : layout.asked.seeds) {
    fs::create_directories(share_folder(layout.options.folder, seed));
    for (const StudyMethod& method : layout.asked.methods) {
      Sampling sampling = sampling_of(method, seed, layout.options.crop);
      sampling.objects.assign(objects.begin(), objects.end());
      for (const StudyLevel& level : layout.asked.levels) {
        if (layout.state_of(method, level, seed) == ImageState::current) continue;
        images.append(nb::make_tuple(to_bytes(pack_sampling(sampling)), method.name, level.spp,
                                     layout.image_file(method, level, seed)));
      }
    }
  }
  return images;
}

// Runs on a worker. The result has only the final image.
Frame study_image(const Frame& sum, const std::string& name, int threads) {
  const StudyMethod method = parse_study_methods({name}).front();
  Frame image;
  compute(threads, [&] {
    Frame frame = sum;
    finish_frame(frame, method.finishing, log_message);
    image = Frame(frame.header());
    image.color = std::move(frame.color);
    label_image(image, method);
  });
  return image;
}

nb::list table_of(const StudyResult& result) {
  nb::list table;
  for (const StudyRow& row : result.rows) {
    if (!row.asked) continue;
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
nb::list run_study(const SceneInput& scene, const Words& words, int threads,
                   const nb::callable& progress, const nb::object& farm,
                   const nb::object& sweeper) {
  StudyOptions options = apply_words<StudyOptions>(study_options(), words);
  options.scene = scene;
  StudyResult result;
  compute_with_hooks(threads, progress, farm, [&](const RenderHooks& hooks) {
    result = study(options, hooks, [&](Layout& layout) {
      if (sweeper.is_none() || layout.asked.levels.front().spp == 0) return;
      const std::string packed = pack_scene(layout.scene->scene(), layout.scene->shot());
      const nb::gil_scoped_acquire acquire;
      sweeper(to_bytes(packed), missing_images(layout), progress);
    });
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
