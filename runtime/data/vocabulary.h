// Numbers distinct texts in order of first sight. Every token of every file passes through here, so a text
// of up to twelve bytes, which nearly all words are, is compared inside its slot.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/aligned.h"

namespace hint {

class Vocabulary {
 public:
  uint32_t intern(std::string_view text) {
    const Key key = key_of(text);
    const size_t slot = slot_of(text, key);
    return slots_[slot].vacant() ? add(text, key, slot) : slots_[slot].id();
  }
  /// Appends the id of each. Many texts go twice as fast as one at a time.
  void intern(std::span<const std::string_view> texts, std::vector<uint32_t>& ids);
  std::optional<uint32_t> find(std::string_view text) const {
    const Slot& slot = slots_[slot_of(text, key_of(text))];
    return slot.vacant() ? std::nullopt : std::optional(slot.id());
  }
  [[gnu::always_inline]] void prefetch(std::string_view text) const {
    __builtin_prefetch(&slots_[first_slot(key_of(text))]);
  }
  /// Makes room for that many texts in all.
  void reserve(size_t count);

  /// Valid until the next `intern`.
  std::string_view operator[](size_t id) const {
    return {text_.data() + starts_[id], starts_[id + 1] - starts_[id]};
  }
  size_t size() const { return starts_.size() - 1; }
  size_t bytes() const { return text_.size(); }

 private:
  static constexpr size_t inline_bytes = 12;
  static constexpr uint64_t id_bits = (uint64_t{1} << 28U) - 1;

  /// Three runs of four bytes that cover a short text, and its length; of a long text, a hash. The bits for
  /// an id are 0, and not all the others.
  struct Key {
    uint64_t first = 0, second = 0;
  };
  struct Slot : Key {
    bool vacant() const { return second == 0; }
    uint32_t id() const { return second & id_bits; }
  };

  static Key key_of(std::string_view text) {
    const size_t n = text.size();
    if (n - 1 >= inline_bytes) return hash_of(text);
    // Lengths cannot be predicted, so a text of under four bytes reads zeros here instead of branching.
    static constexpr std::array<char, 4> zeros{};
    const std::array<const char*, 2> sources{zeros.data(), text.data()};
    const size_t wide = n >= 4 ? 1 : 0;
    const auto run = [&](size_t at) {
      uint32_t bytes = 0;
      std::memcpy(&bytes, sources[wide] + at, 4);
      return uint64_t{bytes};
    };
    const auto byte = [&](size_t i) { return uint64_t{static_cast<unsigned char>(text[i])}; };
    const size_t last = wide * (n - 4);
    return {(run(0) << 32U | run(last)) + (1 - wide) * (byte(0) << 16U | byte(n / 2) << 8U | byte(n - 1)),
            run(last / 2) << 32U | n << 28U};
  }
  static Key hash_of(std::string_view text);

  size_t first_slot(Key key) const {
    return ((key.first + (key.second >> 28U) * 0x632be5abU) * 0x9e3779b97f4a7c15U) >> shift_;
  }
  size_t slot_of(std::string_view text, Key key) const {
    for (size_t at = first_slot(key);; at = (at + 1) & (slots_.size() - 1)) {
      const Slot& slot = slots_[at];
      const bool same = ((slot.first ^ key.first) | ((slot.second ^ key.second) & ~id_bits)) == 0;
      if (same ? text.size() <= inline_bytes || (*this)[slot.id()] == text : slot.vacant()) return at;
    }
  }
  uint32_t add(std::string_view text, Key key, size_t slot);

  std::string text_;
  std::vector<size_t> starts_{0};
  Aligned<Slot> slots_ = Aligned<Slot>(16);
  unsigned shift_ = 60;
};

}  // namespace hint
