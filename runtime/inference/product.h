// Several automata run side by side over one sequence. Only the states that a search reaches are ever made.
#pragma once

#include <vector>

#include "runtime/base/tuples.h"
#include "runtime/constraints/binding.h"
#include "runtime/inference/merit.h"

namespace hint {

/// Starts in state 0. Violations are charged as soon as they cannot be avoided.
class Product {
 public:
  struct Move {
    Merit cost;
    State target = unknown;
  };

  /// `members` are instances of the binding.
  Product(const Binding& binding, const Sequence& sequence, std::vector<size_t> members);

  const std::vector<size_t>& members() const { return members_; }
  Merit at_start() const;
  Merit at_end(State state) const;

  /// Valid until the next call.
  const Move& move(State state, size_t token, size_t label) {
    const uint32_t letter = letter_of_[row_of_token_[token] + label];
    const size_t at = size_t{state} * letters_.size() + letter;
    if (moves_[at].target == unknown) make_move(state, letter);
    return moves_[at];
  }

  size_t states() const { return states_.size(); }
  size_t bytes() const { return moves_.size() * sizeof(Move) + states() * (64 + 4 * members_.size()); }

 private:
  static constexpr State unknown{UINT32_MAX};
  const Automaton& automaton(size_t member) const {
    return binding_.instances()[members_[member]].automaton();
  }
  void make_move(State state, uint32_t letter);

  const Binding& binding_;
  std::vector<size_t> members_;
  Tuples states_, letters_;
  std::vector<uint32_t> letter_of_;
  std::vector<size_t> row_of_token_;
  std::vector<Move> moves_;
  std::vector<uint32_t> tuple_;
};

}  // namespace hint
