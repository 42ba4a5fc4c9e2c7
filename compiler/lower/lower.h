// Sequence formulas to automata.
#pragma once

#include <vector>

#include "compiler/lower/sequence_formula.h"

namespace hint {

/// What becomes of `prev` and `next` over columns that are always given.
enum class Neighbours {
  /// They stay inside predicates, which the runtime evaluates directly; the automata are smallest.
  in_predicates,
  /// The automata track them, so that the analysis can reason about them.
  in_automata,
};

/// The formula's violations are the sum of the clauses'. Throws OverBudget, or an Error without a place.
std::vector<Clause> lower_statement(const Statement& statement, Neighbours neighbours);

/// For the runtime: with neighbours in predicates, unless only knowing that `first` holds once keeps it
/// small.
std::vector<Clause> lower_statement(const Statement& statement);

}  // namespace hint
