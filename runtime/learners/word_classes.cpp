// Spherical k-means over word vectors.
#include <algorithm>
#include <cmath>
#include <limits>

#include "runtime/base/aligned.h"
#include "runtime/base/random.h"
#include "runtime/inference/kernels.h"
#include "runtime/learners/word_vectors.h"

namespace hint {
namespace {

class Centres {
 public:
  Centres(const Lexicon& vectors, size_t count)
      : vectors_(vectors),
        count_(count),
        stride_(kernels::stride_for(count) | 8U),
        centres_(vectors.dimensions() * stride_),
        sums_(centres_.size()),
        padding_(stride_, -std::numeric_limits<float>::infinity()),
        likeness_(stride_),
        dimensions_(vectors.dimensions()),
        components_(vectors.dimensions()) {
    std::fill_n(padding_.begin(), count, 0);
    std::iota(dimensions_.begin(), dimensions_.end(), 0);
  }

  size_t nearest(size_t word) {
    std::ranges::copy(vectors_.vector(word).steps, components_.begin());
    kernels::sum_rows(centres_.data(), stride_,
                      {nullptr, dimensions_.data(), components_.data(), dimensions_.size()}, 1,
                      padding_.data(), likeness_.data());
    return kernels::first_largest(likeness_.data(), stride_);
  }

  void assign(size_t word, size_t centre) {
    const auto [scale, steps] = vectors_.vector(word);
    for (size_t d = 0; d < steps.size(); ++d)
      sums_[centre * steps.size() + d] += scale * static_cast<float>(steps[d]);
  }

  /// Moves each centre to the direction of the words assigned to it since the last move, if there are any.
  void move() {
    for (size_t centre = 0; centre < count_; ++centre) {
      const std::span sums(&sums_[centre * dimensions_.size()], dimensions_.size());
      float square = 0;
      for (const float sum : sums) square += sum * sum;
      for (size_t d = 0; square > 0 && d < sums.size(); ++d)
        centres_[d * stride_ + centre] = std::exchange(sums[d], 0) / std::sqrt(square);
    }
  }

 private:
  const Lexicon& vectors_;
  /// The stride is no power of two, or the rows would all fall into the same few sets of the cache.
  size_t count_, stride_;
  /// The centres have a row for each dimension, and the sums one for each centre.
  Floats centres_, sums_, padding_, likeness_;
  std::vector<uint32_t> dimensions_;
  std::vector<float> components_;
};

}  // namespace

Lexicon induce_classes(const Lexicon& vectors, std::span<const size_t> sizes, uint64_t seed) {
  // The vectors of rare words are noisy, so only common ones shape the classes.
  const size_t shaping = std::min<size_t>(vectors.size(), 30'000);
  constexpr int rounds = 10;

  Lexicon table(vectors.casing());
  Random random(seed);
  for (const size_t size : sizes) {
    const size_t count = std::min(size, shaping);
    Centres centres(vectors, count);
    const std::vector<size_t> order = random.permutation(shaping);
    for (size_t centre = 0; centre < count; ++centre) centres.assign(order[centre], centre);
    for (int round = 0; round < rounds; ++round) {
      centres.move();
      for (size_t word = 0; word < shaping; ++word) centres.assign(word, centres.nearest(word));
    }
    centres.move();
    for (size_t word = 0; word < vectors.size(); ++word) {
      const std::string label = fmt::format("{}:{}", size, centres.nearest(word));
      table.add(vectors.entry(word), std::span(&label, 1));
    }
  }
  return table;
}

}  // namespace hint
