// Why a model chose each label of a sequence: the weights for it, and the constraints that overruled them.
#pragma once

#include <string>
#include <vector>

#include "runtime/model/tagger.h"

namespace hint {

struct Reason {
  std::string what;
  /// For the chosen label, less the same for its rival.
  double weight = 0;
};

struct TokenExplanation {
  std::string label;
  /// The label that the model gives without its constraints.
  std::string unconstrained;
  /// The unconstrained label if that differs, else the label here in the best output that has another.
  /// Empty if there is no other.
  std::string rival;
  /// Strongest first.
  std::vector<Reason> reasons;
  /// The constraints without each of which the label would be another; failing that, those that the
  /// unconstrained output breaks.
  std::vector<std::string> overruled_by;
};

class Explainer {
 public:
  /// The model has tagged the batch.
  Explainer(const Model& model, const Stage& stage, const Corpus& batch);

  std::vector<TokenExplanation> explain(size_t position);

 private:
  const Stage& stage_;
  Evidence evidence_;
  Scorer scorer_;
  /// One without each of the constraints, and last one with all.
  std::deque<Decoder> decoders_;
};

}  // namespace hint
