#include "runtime/data/vocabulary.h"

#include <llvm/Support/xxhash.h>

#include <bit>

#include "runtime/base/diagnostic.h"

namespace hint {
namespace {

/// A small table can afford to be nearly empty, and then the first slot is nearly always the right one.
size_t slots_for(size_t texts) { return texts * (texts < 512 ? 8 : 2); }

}  // namespace

Vocabulary::Key Vocabulary::hash_of(std::string_view text) {
  return {llvm::xxHash64(text), uint64_t{text.empty() ? 14U : 15U} << 28U};
}

uint32_t Vocabulary::add(std::string_view text, Key key, size_t slot) {
  const auto id = static_cast<uint32_t>(size());
  if (id > id_bits) fail("too-large", {}, "there are over 268 million different texts");
  slots_[slot] = {{key.first, key.second | id}};
  text_ += text;
  starts_.push_back(text_.size());
  if (slots_for(size()) > slots_.size()) reserve(size() * (slots_.size() < 65536 ? 2 : 1));
  return id;
}

void Vocabulary::intern(std::span<const std::string_view> texts, std::vector<uint32_t>& ids) {
  std::array<Key, 64> keys;
  ids.resize(ids.size() + texts.size());
  uint32_t* id = ids.data() + ids.size() - texts.size();
  for (size_t count = 0; (count = std::min(texts.size(), keys.size())) > 0; texts = texts.subspan(count)) {
    for (size_t i = 0; i < count; ++i) __builtin_prefetch(&slots_[first_slot(keys[i] = key_of(texts[i]))]);
    for (size_t i = 0; i < count; ++i) {
      const size_t slot = slot_of(texts[i], keys[i]);
      *id++ = slots_[slot].vacant() ? add(texts[i], keys[i], slot) : slots_[slot].id();
    }
  }
}

void Vocabulary::reserve(size_t count) {
  if (slots_for(count) <= slots_.size()) return;
  starts_.reserve(count + 1);
  Aligned<Slot> old(std::bit_ceil(slots_for(count)));
  old.swap(slots_);
  shift_ = 64 - std::countr_zero(slots_.size());
  for (const Slot& slot : old) {
    if (slot.vacant()) continue;
    size_t at = first_slot(slot);
    while (!slots_[at].vacant()) at = (at + 1) & (slots_.size() - 1);
    slots_[at] = slot;
  }
}

}  // namespace hint
