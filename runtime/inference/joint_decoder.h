// Decodes the lattices of two tasks together, so that a constraint between them may change either.
#pragma once

#include <array>

#include "runtime/inference/decoder.h"

namespace hint {

/// The choices of two sets of tasks at once, numbered as in `joint_scores`.
Choices joint_choices(const Choices& first, const Choices& second);

/// One task's share of a joint result: its label is (joint / `below`) % `labels`.
struct Share {
  size_t labels = 1, below = 1;

  Output of(const Output& joint) const;
  std::vector<double> of(const std::vector<double>& marginals, size_t joint_labels) const;
};

class JointDecoder {
 public:
  JointDecoder(std::vector<Constraint> constraints, Choices choices)
      : binding_(std::move(constraints), std::move(choices)) {}

  void read(Evidence& evidence) { binding_.read(evidence); }
  /// Each lattice has one matrix of transitions. Scores and violations in the predictions are the pair's.
  std::array<Prediction, 2> decode(Lattice& first, Lattice& second, const Sequence& sequence,
                                   const Request& request) const;

 private:
  Binding binding_;
};

}  // namespace hint
