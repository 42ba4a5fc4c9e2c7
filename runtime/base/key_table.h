// A hash table from well-mixed 64-bit keys to ids. Tagging spends its time waiting for such tables' memory,
// so unlike the library ones this one lies on huge pages and can prefetch.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "runtime/base/aligned.h"

namespace hint {

class KeyTable {
 public:
  static constexpr uint32_t absent = UINT32_MAX;

  uint32_t find(uint64_t key) const { return slots_[slot_of(key)].id; }
  /// Also the next slot, which a search often reaches.
  void prefetch(uint64_t key) const {
    const auto* slot = reinterpret_cast<const char*>(&slots_[key & mask_]);
    __builtin_prefetch(slot);
    __builtin_prefetch(slot + 2 * sizeof(Slot) - 1);
  }

  /// The key's id; if it has none, it gets the one that `make` returns.
  template <class Make>
  uint32_t find_or_add(uint64_t key, Make make) {
    Slot& slot = slots_[slot_of(key)];
    if (slot.id != absent) return slot.id;
    const uint32_t id = make();
    slot = {key, id};
    reserve(++size_);
    return id;
  }

  void reserve(size_t size) {
    if (2 * size <= mask_) return;
    Aligned<Slot> old(std::bit_ceil(2 * size + 2));
    old.swap(slots_);
    mask_ = slots_.size() - 1;
    for (const Slot& slot : old) {
      if (slot.id != absent) slots_[slot_of(slot.key)] = slot;
    }
  }

 private:
  struct __attribute__((packed, aligned(4))) Slot {
    uint64_t key = 0;
    uint32_t id = absent;
  };

  size_t slot_of(uint64_t key) const {
    size_t at = key & mask_;
    // One test rather than two, since whether a key is there cannot be predicted, but that it ends the search
    // can.
    while (std::min<uint64_t>(~slots_[at].id, slots_[at].key ^ key) != 0) at = (at + 1) & mask_;
    return at;
  }

  Aligned<Slot> slots_ = Aligned<Slot>(16);
  size_t mask_ = 15, size_ = 0;
};

}  // namespace hint
