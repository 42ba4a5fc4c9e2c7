// Sums the weights of several templates ahead of need.
//
// Templates that one small key determines are folded together: all that read one word at one offset, or a tag
// trigram with its bigrams and unigrams. Their weights for a key are summed into a row when it is first seen,
// so a token costs one row per fold. The other templates, such as word bigrams, are loose, and looked up at
// every token. The folds depend on the templates alone, so sums have the same order whatever the batches.
#pragma once

#include "runtime/features/extractor.h"
#include "runtime/model/model.h"

namespace hint {

class Folds {
 public:
  /// Both must outlive it, and the extractor has the stage's templates.
  Folds(const Stage& stage, Extractor& extractor);

  /// Call after the extractor's `read`, with what that returned.
  void read(bool afresh, size_t tokens);

  /// For each token of the extractor's stretch, a row of `matrix()` for each fold.
  kernels::RowLists rows();
  const float* matrix() const { return matrix_.data(); }
  /// The templates that are in no fold.
  const std::vector<size_t>& loose() const { return loose_; }

 private:
  struct Fold {
    std::vector<Extractor::Cell> cells;
    std::vector<size_t> plans;
    /// With one cell a key's slot is its type; with more, they are numbered here.
    KeyTable slot_of_key;
    std::vector<uint32_t> row_of_slot;
  };

  void place(size_t plan);
  void forget();
  void find_slots(Fold& fold);
  void sum_new_rows(Fold& fold);

  const Stage& stage_;
  Extractor& extractor_;
  size_t stride_;
  std::vector<Fold> folds_;
  std::vector<size_t> loose_;
  /// Row 0 is zeros, and shared by all keys without features.
  Floats matrix_;

  std::vector<uint64_t> keys_;
  std::vector<uint32_t> slots_, new_slots_, new_positions_, rows_;
  std::vector<Hit> hits_;
};

}  // namespace hint
