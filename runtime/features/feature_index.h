// Numbers the features that training has seen. A feature is a tuple of integers: its family (the first
// template of its name), then one value for each of the template's terms.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/base/ids.h"
#include "runtime/base/key_table.h"
#include "runtime/base/random.h"
#include "runtime/data/vocabulary.h"
#include "runtime/program/feature_set.h"

namespace hint {

class FeatureIndex {
 public:
  /// The value of the place `distance` before the start (negative) or after the end.
  static constexpr uint32_t padding(int distance) { return static_cast<uint32_t>(max_offset + distance); }
  static constexpr uint32_t first_text = 2 * max_offset + 1;

  uint32_t add_value(std::string_view text) { return first_text + texts_.intern(text); }
  std::optional<uint32_t> find_value(std::string_view text) const;
  const Vocabulary& texts() const { return texts_; }

  /// Tuples are told apart by this hash alone: among ten million, two collide once in 400,000 runs.
  static uint64_t key(std::span<const uint32_t> tuple) {
    uint64_t hash = scramble(tuple[0] + 1);
    for (const uint32_t part : tuple.subspan(1)) hash = scramble(hash ^ part);
    return hash;
  }
  void prefetch(uint64_t key) const { ids_.prefetch(key); }
  /// Or `KeyTable::absent`.
  uint32_t find(uint64_t key) const { return ids_.find(key); }
  FeatureId add(uint64_t key, std::span<const uint32_t> tuple);

  /// Fills an index much faster than `add`: append tuples, then index them all. False if two are the same.
  void append(std::span<const uint32_t> tuple);
  bool index_appended();

  size_t size() const { return starts_.size() - 1; }
  std::span<const uint32_t> tuple(size_t id) const {
    return {&parts_[starts_[id]], starts_[id + 1] - starts_[id]};
  }

  /// The index of just these features, in this order, and of no text that they do not use.
  FeatureIndex retain(std::span<const FeatureId> kept) const;

  /// As in `word[-1] & word = "of" "the"`.
  std::string describe(FeatureId id, const std::vector<Template>& templates) const;

 private:
  Vocabulary texts_;
  KeyTable ids_;
  std::vector<uint32_t> parts_;
  std::vector<uint32_t> starts_{0};
};

/// A list of features for each of a run of tokens. `values` is empty when all of them are 1.
struct FeatureLists {
  std::vector<uint32_t> starts{0};
  std::vector<uint32_t> ids;
  std::vector<float> values;

  size_t size() const { return starts.size() - 1; }
  std::span<const uint32_t> operator[](size_t list) const {
    return {ids.data() + starts[list], starts[list + 1] - starts[list]};
  }
  float value(size_t at) const { return values.empty() ? 1.0F : values[at]; }
  void end_list() { starts.push_back(static_cast<uint32_t>(ids.size())); }
  void clear() {
    starts.resize(1);
    ids.clear();
    values.clear();
  }
};

}  // namespace hint
