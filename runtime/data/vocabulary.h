// Numbers distinct texts in order of first sight. Every token of every file passes through here, so a text
// of up to eight bytes, which most words are, is compared inside its slot.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/aligned.h"

namespace hint {

class Vocabulary {
 public:
  uint32_t intern(std::string_view text) {
    const uint64_t key = key_of(text);
    const size_t slot = slot_of(text, key);
    return slots_[slot].id != vacant ? slots_[slot].id : add(text, key, slot);
  }
  std::optional<uint32_t> find(std::string_view text) const {
    const uint32_t id = slots_[slot_of(text, key_of(text))].id;
    return id != vacant ? std::optional(id) : std::nullopt;
  }
  void prefetch(std::string_view text) const { __builtin_prefetch(&slots_[first_slot(key_of(text))]); }
  /// Makes room for that many texts in all.
  void reserve(size_t count);

  /// Valid until the next `intern`.
  std::string_view operator[](size_t id) const {
    return {text_.data() + starts_[id], starts_[id + 1] - starts_[id]};
  }
  size_t size() const { return starts_.size() - 1; }
  size_t bytes() const { return text_.size(); }

 private:
  static constexpr uint32_t vacant = UINT32_MAX;
  static constexpr size_t inline_bytes = 8;
  struct Slot {
    uint64_t key = 0;
    uint32_t length = 0;
    uint32_t id = vacant;
  };

  /// Together with the length, the key of a short text determines it. That of a long one is a hash.
  static uint64_t key_of(std::string_view text) {
    const size_t n = text.size();
    if (n - 1 >= inline_bytes) return hash_of(text);
    // Lengths cannot be predicted, so a text of under four bytes reads zeros here instead of branching.
    static constexpr std::array<char, 4> zeros{};
    const std::array<const char*, 2> sources{zeros.data(), text.data()};
    const size_t wide = n >= 4 ? 1 : 0;
    uint32_t head = 0;
    uint32_t tail = 0;
    std::memcpy(&head, sources[wide], 4);
    std::memcpy(&tail, sources[wide] + wide * (n - 4), 4);
    const auto byte = [&](size_t i) { return uint64_t{static_cast<unsigned char>(text[i])}; };
    return (uint64_t{head} << 32U | tail) + (1 - wide) * (byte(0) << 16U | byte(n / 2) << 8U | byte(n - 1));
  }
  static uint64_t hash_of(std::string_view text);

  size_t first_slot(uint64_t key) const { return (key * 0x9e3779b97f4a7c15U) >> shift_; }
  size_t slot_of(std::string_view text, uint64_t key) const {
    for (size_t at = first_slot(key);; at = (at + 1) & (slots_.size() - 1)) {
      const Slot& slot = slots_[at];
      const bool same = slot.key == key && slot.length == text.size();
      if (same ? text.size() <= inline_bytes || (*this)[slot.id] == text : slot.id == vacant) return at;
    }
  }
  uint32_t add(std::string_view text, uint64_t key, size_t slot);

  std::string text_;
  std::vector<size_t> starts_{0};
  Aligned<Slot> slots_ = Aligned<Slot>(16);
  unsigned shift_ = 60;
};

}  // namespace hint
