// Seeded randomness. The standard distributions differ between libraries, so they cannot give the same
// model bytes everywhere; this is SplitMix64 with its own draws.
#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

namespace hint {

/// A bijection on 64 bits in which every input bit affects every output bit.
constexpr uint64_t scramble(uint64_t x) {
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9U;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111ebU;
  return x ^ (x >> 31U);
}

class Random {
 public:
  explicit Random(uint64_t seed) : state_(scramble(seed)) {}

  uint64_t bits() { return scramble(state_ += 0x9e3779b97f4a7c15U); }
  size_t below(size_t bound) {
    return static_cast<size_t>((static_cast<__uint128_t>(bits()) * bound) >> 64U);
  }
  double uniform() { return static_cast<double>(bits() >> 11U) * 0x1p-53; }

  template <class Range>
  void shuffle(Range&& items) {
    for (size_t n = items.size(); n > 1; --n) std::swap(items[n - 1], items[below(n)]);
  }

  std::vector<size_t> permutation(size_t size) {
    std::vector<size_t> order(size);
    std::iota(order.begin(), order.end(), 0);
    shuffle(order);
    return order;
  }

 private:
  uint64_t state_;
};

}  // namespace hint
