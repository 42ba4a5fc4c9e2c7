// A model's posterior reweighted by hints: q(y) is proportional to p(y) exp(-weights . violations(y)).
//
// This is exact for the hints that masks can express. Exact sums under the others can take the product of
// their automata, so where outputs drawn from the masked posterior break one, the best few outputs under all
// of the hints stand in for q.
#pragma once

#include "runtime/base/random.h"
#include "runtime/inference/decoder.h"
#include "runtime/learners/learner.h"

namespace hint {

class Projection {
 public:
  struct Draw {
    Output labels;
    double share = 0;
  };

  /// The constraints are hard or weighted. The evidence is that of the sequences to come.
  Projection(std::vector<Constraint> constraints, Choices choices, Evidence& evidence);
  /// For another thread, and good until the next `weigh` of either.
  Projection(const Projection& other);

  const Binding& binding() const { return *binding_; }
  /// Gives the first constraints these weights. Call it also for each new model: `shared_steps` says that
  /// until the next call all lattices have the same one matrix of transitions.
  void weigh(std::span<const double> weights, bool shared_steps);

  /// Makes the draws to come independent of those so far.
  void seed(uint64_t seed) { random_ = Random(seed); }

  /// The lattice less the penalties that masks can express; valid until the next call.
  Lattice& masked(Lattice& lattice, const Sequence& sequence);
  /// Up to `count` outputs, best first, with shares that sum to 1.
  std::vector<Draw> best(Lattice& lattice, const Sequence& sequence, size_t count);
  /// Outputs whose shares estimate q.
  std::vector<Draw> draws(Lattice& lattice, const Sequence& sequence);
  SoftLabels posterior(Lattice& lattice, const Sequence& sequence);

 private:
  /// Leaves the masked posterior in `marginals_`; nothing if that is not q.
  std::vector<Draw> sample(Lattice& lattice, const Sequence& sequence, size_t count);
  bool breaks_others(const Sequence& sequence, const Output& output) const;

  std::shared_ptr<Binding> binding_;
  std::optional<Masks> masks_;
  bool shared_steps_ = false;
  Lattice masked_;
  Marginals marginals_;
  Floats pairs_;
  Random random_{1};
};

/// What a chain can learn from some outputs.
SoftLabels soft_labels(std::span<const Projection::Draw> draws, size_t labels);

}  // namespace hint
