// A chain CRF's loss on one example, and its gradient; both optimisers are built on this.
//
// The loss is log Z less the log mass of the outputs that the labels allow; for soft labels, less the
// expected score. A margin raises the score of every wrong label inside Z (the softmax margin of Gimpel and
// Smith).
#pragma once

#include <functional>
#include <optional>

#include "runtime/inference/chain_space.h"
#include "runtime/learners/learner.h"

namespace hint {

class CrfLoss {
 public:
  struct Sink {
    /// Takes the gradient for the `width` weights that start at each of the rows, to be multiplied by the
    /// row's value.
    std::function<void(const kernels::Rows& rows, const float* gradient, size_t width)> take;
    /// A matrix shaped like the weights that `take` reads, so that its rows can be fetched early; or null.
    const float* matrix = nullptr;
  };

  /// The features of a token whose gradient is no larger than `negligible` are left out of it.
  CrfLoss(ChainSpace& space, float margin, float negligible);

  /// `rows` stand for the example's features. The sink may change the weights. Gives nothing, and no
  /// gradient, where the scores are too extreme to sum.
  std::optional<double> operator()(size_t index, const Example& example, const Floats& weights,
                                   const kernels::RowLists& rows, const Sink& sink);

 private:
  /// Fills `wanted_` with the target's marginals, and returns its log mass.
  std::optional<double> aim(const Example& example, const Lattice& lattice);
  void pass_on(size_t index, const Example& example, const kernels::RowLists& rows, const Sink& sink);
  void pair_gradient(const Example& example, size_t first, size_t last);

  ChainSpace& space_;
  size_t labels_, stride_;
  float margin_, negligible_;
  Lattice allowed_;
  Marginals model_, target_;
  Floats wanted_, pairs_;
  std::vector<size_t> wrong_;
};

}  // namespace hint
