#include <bit>
#include <complex>

#include "poisson/cosine.h"

namespace delray::DELRAY_ISA {
namespace {

using Factor = std::complex<float>;

// Every step is linear, so the real and imaginary parts carry two sets of columns at once.
struct Complex {
  Float real, imaginary;

  DELRAY_INLINE Complex operator+(const Complex& b) const {
    return {real + b.real, imaginary + b.imaginary};
  }
  DELRAY_INLINE Complex operator-(const Complex& b) const {
    return {real - b.real, imaginary - b.imaginary};
  }
  DELRAY_INLINE Complex operator*(Factor b) const {
    return {real * b.real() - imaginary * b.imag(), real * b.imag() + imaginary * b.real()};
  }
};

// exp(-i pi numerator / denominator)
Factor turn(int64_t numerator, int64_t denominator) {
  const double fraction = double(numerator % (2 * denominator)) / double(denominator);
  return Factor(std::polar(1.0, -std::numbers::pi * fraction));
}

// The Fourier transform of any length, as a convolution with a chirp (Bluestein).
class Fourier {
 public:
  explicit Fourier(int length) : length_(length), padded_(int(std::bit_ceil(2U * length - 1))) {
    twiddles_.resize(padded_);
    for (int half = 1; half < padded_; half *= 2) {
      for (int i = 0; i < half; ++i) twiddles_[half + i] = turn(i, half);
    }
    std::vector<Complex> kernel(padded_, {0.0f, 0.0f});
    for (int i = 0; i < length; ++i) {
      chirp_.push_back(turn(int64_t(i) * i, length));
      kernel[i] = kernel[(padded_ - i) % padded_] = Complex{1.0f / padded_, 0.0f} * conj(chirp_[i]);
    }
    for (int half = padded_ / 2; half > 0; half /= 2) {
      for (int start = 0; start < padded_; start += 2 * half) split(&kernel[start], half);
    }
    for (const Complex& value : kernel) {
      spectrum_.emplace_back(value.real.values()[0], value.imaginary.values()[0]);
    }
  }

  int padded() const { return padded_; }

  // Transforms the first `length` of padded() values in place.
  void transform(Complex* values) const {
    for (int i = 0; i < length_; ++i) values[i] = values[i] * chirp_[i];
    std::fill(values + length_, values + padded_, Complex{0.0f, 0.0f});
    convolve(values, spectrum_.data(), padded_);
    for (int i = 0; i < length_; ++i) values[i] = values[i] * chirp_[i];
  }

 private:
  // One stage of the radix-2 transform, which leaves its result in bit-reversed order.
  DELRAY_INLINE void split(Complex* values, int half) const {
    const Factor* twiddle = &twiddles_[half];
    for (int i = 0; i < half; ++i) {
      const Complex a = values[i], b = values[half + i];
      values[i] = a + b;
      values[half + i] = (a - b) * twiddle[i];
    }
  }

  DELRAY_INLINE void join(Complex* values, int half) const {
    const Factor* twiddle = &twiddles_[half];
    for (int i = 0; i < half; ++i) {
      const Complex a = values[i], b = values[half + i] * conj(twiddle[i]);
      values[i] = a + b;
      values[half + i] = a - b;
    }
  }

  // Transform, product and inverse in one recursion, so that short pieces stay in the cache.
  void convolve(Complex* values, const Factor* spectrum, int count) const {
    if (count == 1) {
      values[0] = values[0] * spectrum[0];
      return;
    }
    const int half = count / 2;
    split(values, half);
    convolve(values, spectrum, half);
    convolve(values + half, spectrum + half, half);
    join(values, half);
  }

  int length_, padded_;
  std::vector<Factor> twiddles_, chirp_, spectrum_;
};

// Calls body(read, write, values, fourier) for each strip of 2 kLanes columns of each channel.
template <class Body>
void for_each_strip(Grid& image, const Body& body) {
  const Fourier fourier(image.height());
  parallel_blocks(image.width(), 64, [&](int begin, int end) {
    std::vector<Complex> values(fourier.padded());
    for (int c = 0; c < image.channels(); ++c) {
      for (int x = begin; x < end; x += 2 * kLanes) {
        const auto read = [&](int y) {
          return Complex{load(image, {x, y}, c), load(image, {x + kLanes, y}, c)};
        };
        const auto write = [&](int y, const Complex& value) {
          store(image, {x, y}, value.real, c);
          if (x + kLanes < end) store(image, {x + kLanes, y}, value.imaginary, c);
        };
        body(read, write, values.data(), fourier);
      }
    }
  });
}

// With the even rows first and the odd ones backward, the cosine transform is a Fourier transform
// of the same length, turned by these factors (Makhoul 1980).
int place_of(int y, int height) { return y % 2 == 0 ? y / 2 : height - 1 - y / 2; }

std::vector<Factor> quarter_turns(int height) {
  std::vector<Factor> turns(height);
  for (int k = 0; k < height; ++k) turns[k] = turn(k, 2L * height);
  return turns;
}

}  // namespace

void cosine_transform_columns(Grid& image) {
  const int height = image.height();
  const std::vector<Factor> turns = quarter_turns(height);
  for_each_strip(image, [&](auto read, auto write, Complex* values, const Fourier& fourier) {
    for (int y = 0; y < height; ++y) values[place_of(y, height)] = read(y);
    fourier.transform(values);
    for (int k = 0; k < height; ++k) {
      const Factor half = 0.5f * turns[k];
      write(k, values[k] * half + values[k == 0 ? 0 : height - k] * conj(half));
    }
  });
}

void inverse_cosine_transform_columns(Grid& image) {
  const int height = image.height();
  const std::vector<Factor> turns = quarter_turns(height);
  for_each_strip(image, [&](auto read, auto write, Complex* values, const Fourier& fourier) {
    // Row `height` is margin, so it reads as zero. Placing the values backward inverts the
    // transform.
    for (int k = 0; k < height; ++k) {
      const Complex own = read(k), mirrored = read(height - k);
      values[k == 0 ? 0 : height - k] =
          Complex{own.real + mirrored.imaginary, own.imaginary - mirrored.real} *
          (conj(turns[k]) / float(height));
    }
    fourier.transform(values);
    for (int y = 0; y < height; ++y) write(y, values[place_of(y, height)]);
  });
}

}  // namespace delray::DELRAY_ISA
