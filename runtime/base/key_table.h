// A hash table from well-mixed 64-bit keys to ids. Tagging spends its time waiting for such tables, so unlike
// the library ones this one answers from a single cache line, which it can prefetch, and hardly branches.
#pragma once

#include <array>
#include <cstdint>

#include "runtime/base/aligned.h"

namespace hint {

class KeyTable {
 public:
  static constexpr uint32_t absent = UINT32_MAX;

  uint32_t find(uint64_t key) const {
    for (size_t at = home_of(key);; at = after(at)) {
      const Bucket& bucket = buckets_[at];
      // Backwards, since the empty slots come last and have the key 0. Even odds make these conditional
      // moves.
      uint32_t id = absent;
#pragma GCC unroll 5
      for (size_t i = width; i-- > 0;) {
        const uint32_t here = bucket.ids[i];
        id = __builtin_expect_with_probability(bucket.keys[i] == key, 1, 0.5) != 0 ? here : id;
      }
      if (bucket.offered <= width || id != absent) [[likely]]
        return id;
    }
  }
  void prefetch(uint64_t key) const { __builtin_prefetch(&buckets_[home_of(key)]); }

  /// The key's id; if it has none, it gets the one that `make` returns.
  template <class Make>
  uint32_t find_or_add(uint64_t key, Make make) {
    if (const uint32_t id = find(key); id != absent) return id;
    const uint32_t id = make();
    if (++size_ > 3 * buckets_.size()) reserve(2 * size_);
    put(key, id);
    return id;
  }

  void reserve(size_t size) {
    if (size <= 3 * buckets_.size()) return;
    Aligned<Bucket> old(size / 3 + 1);
    old.swap(buckets_);
    for (const Bucket& bucket : old) {
      for (size_t i = 0; i < width && i < bucket.offered; ++i) put(bucket.keys[i], bucket.ids[i]);
    }
  }

 private:
  static constexpr size_t width = 5;
  struct Bucket {
    std::array<uint64_t, width> keys{};
    std::array<uint32_t, width> ids{absent, absent, absent, absent, absent};
    /// Keys beyond its width went on to the next bucket.
    uint32_t offered = 0;
  };

  size_t home_of(uint64_t key) const { return (static_cast<__uint128_t>(key) * buckets_.size()) >> 64U; }
  size_t after(size_t at) const { return at + 1 < buckets_.size() ? at + 1 : 0; }
  void put(uint64_t key, uint32_t id) {
    size_t at = home_of(key);
    while (buckets_[at].offered++ >= width) at = after(at);
    Bucket& bucket = buckets_[at];
    bucket.keys[bucket.offered - 1] = key;
    bucket.ids[bucket.offered - 1] = id;
  }

  Aligned<Bucket> buckets_ = Aligned<Bucket>(64);
  size_t size_ = 0;
};

}  // namespace hint
