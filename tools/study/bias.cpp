#include "study/bias.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "study/truth.h"

namespace delray {
namespace {

double square(double x) { return x * x; }

// Calls body(value of `to`, value of `from`) for each channel of each pixel.
template <class Body>
void update(Image& to, const Image& from, const Body& body) {
  for (int c = 0; c < 3; ++c) {
    for (int y = 0; y < to.height(); ++y) {
      for (int x = 0; x < to.width(); ++x) body(to.at(c, x, y), color_at(from, c, x, y));
    }
  }
}

// The mean error of n independent images is bias^2 + variance, and the error of their mean is
// bias^2 + variance / n.
double squared_bias(double mean_error, double error_of_mean, double n) {
  return (n * error_of_mean - mean_error) / (n - 1);
}

// The largest squared difference between a pixel and the four next to it.
double contrast(const Image& image, int c, int x, int y) {
  const auto step_to = [&](int u, int v) {
    return square(color_at(image, c, std::clamp(u, 0, image.width() - 1),
                           std::clamp(v, 0, image.height() - 1)) -
                  color_at(image, c, x, y));
  };
  return std::max({step_to(x - 1, y), step_to(x + 1, y), step_to(x, y - 1), step_to(x, y + 1)});
}

// A bound on the variance that the estimate has where there is no bias. A few seeds can't show it:
// they may all miss the same sliver of a lamp, and then agree perfectly.
//
// A sum of squared errors whose variances are v has the variance 2 sum(v^2) if they are
// independent, and 2 sum(v)^2 if they move as one. With gradients all pixels share their samples'
// places, so all that an edge could explain, contrast / (4 spp), is taken to move as one.
double variance_without_bias(const Image& variance, const Picture& truth, const StudyPoint& point,
                             double epsilon) {
  const double pairs = std::sqrt(point.seeds * (point.seeds - 1.0));
  const double truth_spp = std::max(double(truth.header.spp()), 1.0);
  double together = 0, apart = 0;
  for (int y = 0; y < variance.height(); ++y) {
    for (int x = 0; x < variance.width(); ++x) {
      double at_edge = 0, all = 0;
      for (int c = 0; c < 3; ++c) {
        const double weight = 1 / (3 * (square(color_at(truth.image, c, x, y)) + epsilon));
        const double of_truth =
            truth.standard_error.empty() ? 0 : square(truth.standard_error.at(c, x, y));
        // The reference has had more chances to meet rare light.
        const double own = std::max<double>(variance.at(c, x, y), of_truth * truth_spp / point.spp);
        const double edge = contrast(truth.image, c, x, y) / 4;
        at_edge += weight *
                   (std::min(own, edge / point.spp) / pairs + std::min(of_truth, edge / truth_spp));
        all += weight * (own / pairs + of_truth);
      }
      if (!std::isfinite(at_edge + all)) continue;
      together += at_edge;
      apart += square(all);
    }
  }
  return 2 * (square(together) + apart) / square(double(variance.width()) * variance.height());
}

}  // namespace

void split_error(const Layout& layout, const std::vector<std::filesystem::path>& files,
                 const Picture& truth, StudyPoint& point) {
  point.squared_bias = point.bias_standard_error = point.variance =
      std::numeric_limits<double>::quiet_NaN();
  const auto n = double(files.size());
  if (n < 2) return;
  CompareOptions options;
  options.metrics = {"relmse"};
  options.epsilon = layout.scoring.epsilon;
  const auto error_of = [&](const Image& image) {
    const char* name = truth.standard_error.empty() ? "relmse" : "relmse_corrected";
    return compare(image, truth.image, options, truth.standard_error)[name].value;
  };
  Image mean(truth.image.width(), truth.image.height(), 3);
  std::vector<double> errors;
  for (const auto& file : files) {
    const Image image = read_matching(layout, file).image;
    errors.push_back(error_of(image));
    update(mean, image, [&](float& sum, float value) { sum += float(1 / n) * value; });
  }
  const double total = std::accumulate(errors.begin(), errors.end(), 0.0);
  point.squared_bias = squared_bias(total / n, error_of(mean), n);
  point.variance = total / n - point.squared_bias;
  if (n < 3) return;

  // The jackknife, which is the same estimate with each seed left out in turn, gives the part of
  // the standard error that grows with the bias.
  Image variance(mean.width(), mean.height(), 3);
  double jackknife = 0;
  for (size_t i = 0; i < files.size(); ++i) {
    Image image = mean;
    update(image, read_matching(layout, files[i]).image,
           [](float& own, float value) { own = value - own; });
    update(variance, image,
           [&](float& sum, float deviation) { sum += float(square(deviation) / (n - 1)); });
    update(image, mean, [&](float& own, float value) { own = value - float(own / (n - 1)); });
    const double without = squared_bias((total - errors[i]) / (n - 1), error_of(image), n - 1);
    jackknife += (n - 1) / n * square(without - point.squared_bias);
  }
  point.bias_standard_error =
      std::sqrt(jackknife + variance_without_bias(variance, truth, point, options.epsilon));
}

}  // namespace delray
