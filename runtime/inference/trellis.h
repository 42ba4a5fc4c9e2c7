// Dynamic programming over a chain times a product of automata, pruned by an exact bound.
//
// Automata only ever lower an output's merit. So the merit of the best completion in the plain chain bounds
// that of every completion in the product, and a partial output whose bound falls below a threshold cannot be
// part of an output above it. The same holds for total mass in place of the best merit.
#pragma once

#include <vector>

#include "runtime/inference/product.h"
#include "runtime/inference/steps.h"

namespace hint {

struct Decoded {
  Output labels;
  /// The score is net of weighted violations.
  Merit merit;
};

/// `Merge` is `Best` or `Total`.
template <class Merge>
class Trellis {
 public:
  /// `tokens` has the merit of each label at each token: its emission, less any costs that need no state.
  Trellis(const Scores& scores, const std::vector<Merit>& tokens);

  /// Of the whole plain chain.
  const Merit& bound() const { return bound_; }

  /// Fills the trellis from left to right. Returns false on outgrowing `budget` bytes.
  bool sweep(Product& product, const Merit& threshold, size_t budget);
  /// After a sweep: the outputs that it kept, and the bounds of all that it dropped, each merged.
  const Merit& kept() const { return kept_; }
  const Merit& dropped() const { return dropped_; }

  /// After a sweep with `Best`: the best of the kept outputs with the fewest violations.
  std::vector<Decoded> best(Product& product, size_t count) const;
  /// After a sweep with `Total`: the marginals of the kept outputs, length x labels.
  std::vector<double> marginals(Product& product);

 private:
  /// The states reached after a token, each with a merit per label.
  struct Layer {
    std::vector<State> states;
    std::vector<Merit> merits;
  };

  void advance(Product& product, size_t token, State from, const std::vector<Merit>& entering,
               const Merit& threshold);

  const Scores& scores_;
  const std::vector<Merit>& tokens_;
  size_t labels_;
  Steps<Merge> steps_;
  /// The plain chain's completions after each token and label.
  std::vector<Merit> ahead_;
  Merit bound_ = Merit::impossible();

  std::vector<Layer> layers_;
  std::vector<uint32_t> slot_of_state_;
  Merit kept_, dropped_;
};

}  // namespace hint
