// A chain's scores in double precision, for the exact search; they may come from any model.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/inference/lattice.h"

namespace hint {

/// Minus infinity forbids a choice.
struct Scores {
  size_t length = 0, labels = 0;
  std::vector<double> emissions;              // length x labels
  std::vector<std::vector<double>> matrices;  // each labels x labels, [from][to]
  std::vector<uint32_t> matrix_of_step;       // empty when all steps have the first

  const double* step(size_t t) const {
    return matrices[matrix_of_step.empty() ? 0 : matrix_of_step[t]].data();
  }
};

Scores scores_of(const Lattice& lattice);

/// The scores of two tasks over the same tokens, each with one matrix, as those of one task whose label
/// `a * second.labels + b` is the pair (a, b).
Scores joint_scores(const Scores& first, const Scores& second);

}  // namespace hint
