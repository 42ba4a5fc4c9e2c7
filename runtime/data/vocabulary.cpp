#include "runtime/data/vocabulary.h"

#include <llvm/Support/xxhash.h>

#include <bit>

namespace hint {
namespace {

/// A small table can afford to be nearly empty, and then the first slot is nearly always the right one.
size_t slots_for(size_t texts) { return texts * (texts < 512 ? 8 : 2); }

}  // namespace

uint64_t Vocabulary::hash_of(std::string_view text) { return llvm::xxHash64(text); }

uint32_t Vocabulary::add(std::string_view text, uint64_t key, size_t slot) {
  const auto id = static_cast<uint32_t>(size());
  slots_[slot] = {key, static_cast<uint32_t>(text.size()), id};
  text_ += text;
  starts_.push_back(text_.size());
  if (slots_for(size()) > slots_.size()) reserve(size() * (slots_.size() < 65536 ? 2 : 1));
  return id;
}

void Vocabulary::reserve(size_t count) {
  if (slots_for(count) <= slots_.size()) return;
  starts_.reserve(count + 1);
  Aligned<Slot> old(std::bit_ceil(slots_for(count)));
  old.swap(slots_);
  shift_ = 64 - std::countr_zero(slots_.size());
  for (const Slot& slot : old) {
    if (slot.id == vacant) continue;
    size_t at = first_slot(slot.key);
    while (slots_[at].id != vacant) at = (at + 1) & (slots_.size() - 1);
    slots_[at] = slot;
  }
}

}  // namespace hint
