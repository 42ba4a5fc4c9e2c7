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
  std::optional<uint32_t> find_value(std::string_view text) const {
    const auto id = texts_.find(text);
    return id ? std::optional(first_text + *id) : std::nullopt;
  }
  void reserve_values(size_t count) { texts_.reserve(count); }
  const Vocabulary& texts() const { return texts_; }

  /// Tuples are told apart by this hash alone: among ten million, two collide once in 400,000 runs.
  static uint64_t key(uint32_t family) { return scramble(family + 1); }
  static uint64_t key(uint64_t before, uint32_t value) { return scramble(before ^ value); }
  void prefetch(uint64_t key) const { ids_.prefetch(key); }
  /// Or `KeyTable::absent`.
  uint32_t find(uint64_t key) const { return ids_.find(key); }
  FeatureId add(uint64_t key, std::span<const uint32_t> tuple);

  /// Fills an index much faster than `add`: append tuples, then index them all. False if two are the same.
  void append(std::span<const uint32_t> tuple) {
    for (const uint32_t part : tuple) parts_.push_back(part);
    starts_.push_back(static_cast<uint32_t>(parts_.size()));
  }
  void reserve(size_t tuples, size_t parts);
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
  Aligned<uint32_t> parts_;
  Aligned<uint32_t> starts_{0};
};

/// A feature that fired, and where.
struct Hit {
  uint32_t place = 0, feature = 0;
  float value = 1;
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
