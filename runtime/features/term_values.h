// The values of one term of a template for each type of token, worked out once per type.
#pragma once

#include "runtime/features/evidence.h"
#include "runtime/features/feature_index.h"

namespace hint {

/// Numbers texts by a feature index, which gains those that it lacks if it is `growing`.
struct ValueIds {
  const FeatureIndex& index;
  FeatureIndex* growing = nullptr;

  std::optional<uint32_t> operator()(std::string_view text) const {
    return growing != nullptr ? growing->add_value(text) : index.find_value(text);
  }
};

class TermValues {
 public:
  /// The first `2 * reach` types stand for the places before a sequence's start, and then after its end.
  TermValues(Term term, int reach);

  /// Catches up with the types' texts.
  void extend(const Vocabulary& texts, const Lexicons& lexicons, const ValueIds& id_of);
  void clear() {
    lists_.clear();
    types_ = 0;
  }

  /// Most terms have at most one value, and `only` then has that of each type, or `none`.
  bool is_single() const { return single_; }
  const uint32_t* only() const { return lists_.ids.data(); }
  static constexpr uint32_t none = UINT32_MAX;

  /// Where a type's values lie in `lists`, for any term.
  std::pair<size_t, size_t> extent(size_t type) const {
    if (single_) return {type, type + (only()[type] != none ? 1 : 0)};
    return {lists_.starts[type], lists_.starts[type + 1]};
  }
  /// A number has one value, 0, with itself as the factor. A
  /// vector's values are the numbers of its dimensions, each with its component as the factor.
  const FeatureLists& lists() const { return lists_; }
  bool is_number() const { return term_.numeric; }
  bool is_vector() const;

 private:
  void end_type();
  void add_value(std::string_view text, const ValueIds& id_of);
  void add_vector(const Lexicon& table, std::string_view key, const ValueIds& id_of);

  Term term_;
  int reach_;
  bool single_;
  size_t types_ = 0;
  FeatureLists lists_;
  std::vector<std::optional<uint32_t>> dimensions_;
};

}  // namespace hint
