// The inference seam: all that a learner needs to know of a kind of output. An output gives each of an
// example's slots a value, and its score is the dot product of the weights and its features.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "runtime/inference/lattice.h"

namespace hint {

/// Weight index and value; an index may repeat.
using SparseVector = std::vector<std::pair<size_t, float>>;

/// Holds the inputs of a set of examples, and workspaces, so one thread uses it at a time.
class OutputSpace {
 public:
  virtual ~OutputSpace() = default;

  /// The number of weights, a multiple of 8.
  virtual size_t dimension() const = 0;

  /// With `loss_against`, each slot that differs from it adds 1 to the score.
  virtual void best(size_t example, const Floats& weights, const Output* loss_against, Output& output) = 0;

  /// Appends `factor` times the features of `output`. It may leave out the parts that `except` has too, so
  /// that the difference of two outputs is as cheap as they are alike.
  virtual void features(size_t example, const Output& output, const Output* except, float factor,
                        SparseVector& out) = 0;

  /// Says that this example comes next, so that its inputs can be fetched meanwhile.
  virtual void expect(size_t /*example*/) const {}

  /// What an output scores apart from the weights, as by weighted constraints; `best` counts it too.
  virtual double offset(size_t /*example*/, const Output& /*output*/) { return 0; }

  /// The probability of each slot's value in `output`, with all scores times `scale`. Empty if not to be had.
  virtual std::vector<float> marginals(size_t /*example*/, const Floats& /*weights*/, float /*scale*/,
                                       const Output& /*output*/) {
    return {};
  }

  /// Distinct outputs, best first. A space without such a search gives only the best.
  virtual std::vector<Output> nbest(size_t example, const Floats& weights, size_t /*count*/) {
    std::vector<Output> outputs(1);
    best(example, weights, nullptr, outputs[0]);
    return outputs;
  }
};

}  // namespace hint
