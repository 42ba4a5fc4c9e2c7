// Exact inference for one sequence under any mix of hard and weighted constraints. Results range over the
// outputs with the fewest hard violations, so they exist whenever the scores allow any output at all.
#pragma once

#include <string>
#include <vector>

#include "runtime/inference/trellis.h"

namespace hint {

struct Posterior {
  /// Length x labels.
  std::vector<double> marginals;
  /// Empty when the marginals are exact. Otherwise the constraints that outgrew the budget; the marginals are
  /// then those of the likeliest outputs alone.
  std::vector<std::string> approximated;
};

class Search {
 public:
  static constexpr size_t default_budget = size_t{600} << 20U;

  /// `budget` is the memory that the automata may add to that of the plain chain.
  Search(const Scores& scores, const Binding& binding, const Sequence& sequence,
         size_t budget = default_budget);

  /// Distinct outputs, best first; none if the scores forbid all. Fails, naming constraints, past the budget.
  std::vector<Decoded> best(size_t count);

  Posterior posterior(const Decoded& best);

 private:
  std::vector<Decoded> best_under(Trellis<Best>& trellis, Product& product, size_t count, double& gap) const;
  std::vector<std::string> largest_constraints(const std::vector<size_t>& instances) const;

  const Scores& scores_;
  const Binding& binding_;
  Sequence sequence_;
  size_t budget_;
  std::vector<Merit> tokens_;
  /// The instances with more than one state.
  std::vector<size_t> stateful_;
};

}  // namespace hint
