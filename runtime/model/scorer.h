// Builds a stage's lattices for one worker. It scores a stretch of sequences at once, so ask for them in
// order.
#pragma once

#include "runtime/model/folds.h"

namespace hint {

class Scorer {
 public:
  explicit Scorer(const Stage& stage);
  Scorer(const Scorer&) = delete;

  /// Call once per batch.
  void read(Evidence& evidence);
  /// Of the sequence at this position of the batch. Valid until the next call.
  Lattice& lattice(size_t sequence);

  /// The features of each of its tokens.
  FeatureLists features(size_t sequence);

 private:
  void score_stretch(size_t first);
  void add_pair_features(size_t sequence);

  const Stage& stage_;
  ChainLayout layout_;
  Extractor extractor_, pair_extractor_;
  Folds folds_;
  Backbone backbone_;

  std::span<const Sequence> sequences_;
  /// The emissions of the sequences from `first_` up to `last_`.
  Floats emissions_;
  size_t first_ = 0, last_ = 0;
  FeatureLists pairs_;
  Lattice lattice_;
};

}  // namespace hint
