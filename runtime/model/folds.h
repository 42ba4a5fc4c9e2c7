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
  /// Folds that differ only by a shift share one of these, so that the rows of a key are found together.
  struct Table {
    /// The cells of its folds, shifted to start at 0.
    std::vector<Extractor::Cell> shape;
    size_t folds = 0;
    /// A key is its own slot if there is one cell, or if `bits` is not 0 and holds each cell's type. Other
    /// keys are numbered by `slot_of_key`.
    unsigned bits = 0;
    KeyTable slot_of_key;
    /// Slots x folds.
    std::vector<uint32_t> rows;
  };
  struct Fold {
    std::vector<Extractor::Cell> cells;
    std::vector<size_t> plans;
    size_t table = 0, column = 0;
  };

  void place(size_t plan);
  void share_table(Fold& fold);
  void forget();
  void find_entries(const Fold& fold);
  void sum_new_rows(const Fold& fold, std::span<const uint32_t> tokens);

  const Stage& stage_;
  Extractor& extractor_;
  size_t stride_;
  std::vector<Table> tables_;
  std::vector<Fold> folds_;
  std::vector<size_t> loose_;
  /// Row 0 is zeros, and shared by all keys without features.
  Floats matrix_;

  std::vector<uint64_t> keys_;
  std::vector<uint32_t> entries_, unseen_, new_entries_, new_positions_, rows_;
  std::vector<Hit> hits_;
};

}  // namespace hint
