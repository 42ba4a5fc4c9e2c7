// Builds a stage's lattices for one worker, keeping one summed row of weights per bundle of features.
#pragma once

#include "runtime/features/extractor.h"
#include "runtime/model/model.h"

namespace hint {

class Scorer {
 public:
  explicit Scorer(const Stage& stage);

  /// Call once per batch.
  void read(Evidence& evidence);
  /// Valid until the next call.
  Lattice& lattice(const Sequence& sequence);

  /// The features of each token of the last sequence.
  FeatureLists features() const;

 private:
  void prefetch_weights() const;
  void sum_new_bundles();
  void add_pair_features(const Sequence& sequence);

  const Stage& stage_;
  ChainLayout layout_;
  Extractor extractor_, pair_extractor_;
  Backbone backbone_;
  Floats bundle_rows_;
  FeatureLists pairs_;
  Lattice lattice_;
};

}  // namespace hint
