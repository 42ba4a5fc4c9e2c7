// A tagger over features that the caller has extracted and named, as CRFsuite takes them. Its model is an
// ordinary stage whose one template reads an attribute, so the i-th feature is the i-th of its texts.
#pragma once

#include "runtime/base/observer.h"
#include "runtime/model/model.h"
#include "runtime/program/step.h"

namespace hint {

/// `features` has a list for each token of `labelled`, of positions in `names`. The corpus's first column has
/// the tags.
Model fit_attributes(const LearnerPlan& learner, const Vocabulary& names, FeatureLists features,
                     const Corpus& labelled, const Observer& observer);

/// Owns its workspaces, so each thread has its own.
class AttributeScorer {
 public:
  explicit AttributeScorer(const Stage& stage);

  /// `features` are positions in the stage's texts. The sequence is not empty. Valid until the next call.
  Lattice& lattice(const FeatureLists& features, const Sequence& sequence);

 private:
  const Stage& stage_;
  Backbone backbone_;
  std::vector<Hit> hits_;
  Lattice lattice_;
};

}  // namespace hint
