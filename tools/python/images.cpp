#include "bindings.h"
#include "blur/blur.h"
#include "core/allowance.h"
#include "frame/image_output.h"
#include "frame/named_images.h"
#include "metrics/compare_files.h"
#include "pipeline/finishing.h"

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
  Frame copy(frame.header());
  compute(threads, [&] {
    copy.color = frame.color;
    for (const auto& layer : frame.extra_layers) {
      if (covered_object(layer.first)) copy.extra_layers.insert(layer);
    }
    for (const std::string& spec : specs) blur_frame(copy, parse_blur(spec));
  });
  return array_of(std::move(copy.color));
}

// The arrays that Python has are views of the frame, so its images must stay as they are.
Array reconstruct_frame(const Frame& frame, const std::string& spec, const std::string& prior,
                        int threads) {
  const Reconstruction method =
      method_for_saved(!frame.dx.empty() || !frame.dy.empty(), spec, prior);
  Image image;
  compute(threads, [&] {
    require_memory(
        bytes_of(frame) + reconstruction_bytes(frame.window, method),
        fmt::format("{} at {}x{}", method.method, frame.window.width, frame.window.height));
    Frame copy = frame;
    reconstruct(copy, method, log_message);
    image = std::move(copy.color);
  });
  return array_of(std::move(image));
}

Picture picture_of(const nb::handle& source, const std::string& name, int threads) {
  Picture picture;
  picture.name = name;
  if (nb::isinstance<Frame>(source)) {
    const auto& frame = nb::cast<const Frame&>(source);
    picture.image = frame.color;
    picture.window = frame.window;
    picture.display = frame.display();
    picture.header = frame.header();
    picture.standard_error = frame.standard_error;
  } else if (Input array; nb::try_cast(source, array)) {
    compute(threads, [&] { picture.image = image_of(array); });
    picture.window = picture.display = {0, 0, picture.image.width(), picture.image.height()};
  } else {
    const auto path = nb::cast<fs::path>(source);
    compute(threads, [&] { picture = read_picture(path); });
  }
  return picture;
}

std::map<std::string, double> compare_images(const nb::handle& test, const nb::handle& reference,
                                             const CompareOptions& options, int threads) {
  check_options(options);
  Picture x = picture_of(test, "the test image", threads),
          r = picture_of(reference, "the reference", threads);
  std::map<std::string, double> scores;
  compute(threads, [&] {
    const Comparison comparison =
        compare_pictures(std::move(x), std::move(r), options, log_message);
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
  module.def("write_image", [](const fs::path& path, const Input& array, bool restart) {
    compute(0, [&] { write_image(path, image_of(array), {}, Guard(restart, log_message)); });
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
