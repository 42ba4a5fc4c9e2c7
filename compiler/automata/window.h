// Turns a counter over token formulas, which may look at neighbours, into an automaton over letters.
//
// Each formula becomes a decision diagram that asks for the letters around its token from left to right. The
// automaton remembers, for each token whose formulas are not yet decided, the node reached so far, and no
// more. Once they are decided, `delay` steps after the token itself, the counter is told of them.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "compiler/automata/budget.h"
#include "runtime/program/constraint.h"

namespace hint {

/// Counts violations from the truths of its marks at each token in turn; bit i is mark i. It starts in state
/// 0.
struct Counter {
  std::vector<Formula> marks;
  std::function<uint32_t(uint32_t& state, uint64_t truths)> step;
  std::function<uint32_t(uint32_t state)> finish;
};

/// The letters, as in `Clause`, and for the parts of formulas that are predicates, their indices.
struct Alphabet {
  std::vector<uint64_t> letters;
  std::function<std::optional<size_t>(const Formula&)> predicate_of;
};

Automaton to_automaton(const Counter& counter, const Alphabet& alphabet, Budget& budget);

}  // namespace hint
