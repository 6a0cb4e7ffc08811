#include "bindings.h"
#include "blur/blur.h"
#include "image/image_file.h"
#include "metrics/compare_files.h"
#include "pipeline/finishing.h"
#include "pipeline/layers.h"

namespace delray::python {
namespace {

namespace fs = std::filesystem;

template <class Value>
using Packed = nb::ndarray<Value, nb::ndim<3>, nb::c_contig, nb::device::cpu>;

void blur_array(const Packed<const float>& from, const Packed<float>& to, const std::string& spec,
                int threads) {
  const auto pixels = [](const auto& array) {
    return interleaved_pixels(array.data(), int(array.shape(1)), int(array.shape(0)),
                              int(array.shape(2)));
  };
  compute(threads, [&] { blur_pixels(pixels(from), pixels(to), parse_blur(spec)); });
}

// A frame knows where its crop lies, and may have the coverage of objects.
Array blur_layer(const Frame& frame, const std::vector<std::string>& specs, int threads) {
  Frame copy = header_of(frame);
  compute(threads, [&] {
    copy.color = frame.color;
    for (const auto& layer : frame.extra_layers) {
      if (layer.first.starts_with(coverage_layer(""))) copy.extra_layers.insert(layer);
    }
    for (const std::string& spec : specs) blur_frame(copy, parse_blur(spec));
  });
  return array_of(std::move(copy.color));
}

// The arrays that Python has are views of the frame, so its images must stay as they are.
Array reconstruct_frame(const Frame& frame, const Words& words, int threads) {
  const RenderOptions options = read_options(Task::merge, words);
  Image image;
  compute(threads, [&] {
    Frame copy = frame;
    reconstruct(copy, plan_finishing(options, {}, false, log_message).reconstruction, log_message);
    image = std::move(copy.color);
  });
  return array_of(std::move(image));
}

Picture picture_of(const nb::handle& source, const std::string& name) {
  Picture picture;
  picture.name = name;
  if (nb::isinstance<Frame>(source)) {
    const auto& frame = nb::cast<const Frame&>(source);
    picture.image = frame.color;
    picture.window = frame.window;
    picture.display = {0, 0, frame.full_width, frame.full_height};
    const auto error = frame.extra_layers.find("standard_error");
    if (error != frame.extra_layers.end()) picture.standard_error = error->second;
  } else if (Input array; nb::try_cast(source, array)) {
    compute(0, [&] { picture.image = image_of(array); });
    picture.window = picture.display = {0, 0, picture.image.width(), picture.image.height()};
  } else {
    const auto path = nb::cast<fs::path>(source);
    compute(0, [&] { picture = read_picture(path); });
  }
  return picture;
}

std::map<std::string, double> compare_images(const nb::handle& test, const nb::handle& reference,
                                             CompareOptions options, int threads) {
  check_options(options);
  Picture x = picture_of(test, "the test image"), r = picture_of(reference, "the reference");
  std::map<std::string, double> scores;
  compute(threads, [&] {
    match_windows(x, r);
    options.low_dynamic_range = x.low_dynamic_range && r.low_dynamic_range;
    const Comparison comparison = compare(x.image, r.image, options, r.standard_error);
    for (const Score& score : comparison.scores) scores[score.name] = score.value;
    scores["nonfinite_pixels"] = double(comparison.nonfinite_pixels);
  });
  return scores;
}

}  // namespace

void bind_images(nb::module_& module) {
  module.def("blur", blur_array);
  module.def("blur_frame", blur_layer);
  module.def("reconstruct", reconstruct_frame);
  module.def("read_image", [](const fs::path& path) {
    Image image;
    compute(0, [&] { image = read_image(path); });
    return array_of(std::move(image));
  });
  module.def("write_image", [](const fs::path& path, const Input& array) {
    compute(0, [&] { write_image(path, image_of(array)); });
  });
  nb::class_<CompareOptions>(module, "CompareOptions")
      .def(nb::init<>())
      .def_rw("metrics", &CompareOptions::metrics)
      .def_rw("epsilon", &CompareOptions::epsilon)
      .def_rw("trim", &CompareOptions::trim)
      .def_rw("ppd", &CompareOptions::pixels_per_degree);
  module.def("compare", compare_images);
}

}  // namespace delray::python
