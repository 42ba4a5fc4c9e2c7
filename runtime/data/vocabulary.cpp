#include "runtime/data/vocabulary.h"

#include <llvm/Support/xxhash.h>

#include <bit>
#include <cstring>

namespace hint {
namespace {

constexpr size_t inline_bytes = 8;

/// Together with the length, the key of a short text determines it. That of a long one is a hash.
inline uint64_t key_of(std::string_view text) {
  const size_t n = text.size();
  if (n > inline_bytes) return llvm::xxHash64(text);
  if (n >= 4) {
    uint32_t head = 0;
    uint32_t tail = 0;
    std::memcpy(&head, text.data(), 4);
    std::memcpy(&tail, text.data() + n - 4, 4);
    return uint64_t{head} << 32U | tail;
  }
  const auto byte = [&](size_t i) { return uint64_t{static_cast<unsigned char>(text[i])}; };
  return n == 0 ? 0 : byte(0) << 16U | byte(n / 2) << 8U | byte(n - 1);
}

}  // namespace

inline size_t Vocabulary::first_slot(uint64_t key) const {
  return (key * 0x9e3779b97f4a7c15U) >> (64 - std::countr_zero(slots_.size()));
}

inline size_t Vocabulary::slot_of(std::string_view text, uint64_t key) const {
  for (size_t at = first_slot(key);; at = (at + 1) & (slots_.size() - 1)) {
    const Slot& slot = slots_[at];
    if (slot.id == vacant) return at;
    if (slot.key == key && slot.length == text.size() &&
        (text.size() <= inline_bytes || (*this)[slot.id] == text)) {
      return at;
    }
  }
}

uint32_t Vocabulary::intern(std::string_view text) {
  const uint64_t key = key_of(text);
  Slot& slot = slots_[slot_of(text, key)];
  if (slot.id != vacant) return slot.id;
  const auto id = static_cast<uint32_t>(size());
  slot = {key, static_cast<uint32_t>(text.size()), id};
  text_ += text;
  starts_.push_back(text_.size());
  if (size() * (slots_.size() < 4096 ? 8 : 2) > slots_.size()) grow();
  return id;
}

std::optional<uint32_t> Vocabulary::find(std::string_view text) const {
  const uint32_t id = slots_[slot_of(text, key_of(text))].id;
  return id != vacant ? std::optional(id) : std::nullopt;
}

void Vocabulary::grow() {
  std::vector<Slot> old(slots_.size() * (slots_.size() < 65536 ? 4 : 2));
  old.swap(slots_);
  for (const Slot& slot : old) {
    if (slot.id == vacant) continue;
    size_t at = first_slot(slot.key);
    while (slots_[at].id != vacant) at = (at + 1) & (slots_.size() - 1);
    slots_[at] = slot;
  }
}

}  // namespace hint
