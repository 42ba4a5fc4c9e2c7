// Constraints as the runtime sees them: sums of deterministic automata that count violations.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runtime/base/ids.h"
#include "runtime/program/formula.h"
#include "runtime/program/task.h"

namespace hint {

struct Arc {
  State target{};
  uint32_t violations = 0;
};

/// Starts in state 0 and reads one letter per token. An automaton that looks `delay` tokens ahead learns of
/// a violation that many steps late, and of the last ones only after the end, in the `delay + 1` steps of
/// its tail.
struct Automaton {
  uint32_t letters = 0;
  uint32_t delay = 0;
  std::vector<Arc> arcs;       // states x letters
  std::vector<uint32_t> tail;  // states x (delay + 1)
  /// The fewest violations still to come from each state. Charging them early prunes searches.
  std::vector<uint32_t> unavoidable;

  size_t states() const { return tail.size() / (delay + 1); }
  const Arc& arc(State state, uint32_t letter) const { return arcs[size_t{state} * letters + letter]; }
  std::span<const uint32_t> tail_of(State state) const {
    return {&tail[size_t{state} * (delay + 1)], delay + 1};
  }
  uint32_t at_end(State state) const;

  /// As `arc` and `at_end`, but with every violation charged as soon as it cannot be avoided.
  Arc early_arc(State state, uint32_t letter) const {
    const Arc& late = arc(state, letter);
    return {late.target, late.violations + unavoidable[late.target] - unavoidable[state]};
  }
  uint32_t early_at_end(State state) const { return at_end(state) - unavoidable[state]; }
};

/// `forall variable in labels(task)`.
struct Quantifier {
  std::string variable;
  Task task;
};

/// What a violation found at step t, less the automaton's delay, points at.
enum class Blame {
  sequence,
  token,  // token t
  span,   // the span that ended at token t - 1
};

/// One automaton for each choice of labels for the quantifiers.
struct Clause {
  std::vector<Quantifier> quantifiers;
  /// Each reads the labels of its own token only.
  std::vector<Formula> predicates;
  /// Bit p of a letter is the truth of predicate p. Sorted; combinations that cannot occur are left out.
  std::vector<uint64_t> letters;
  Automaton automaton;
  Blame blame = Blame::sequence;
  /// With Blame::span: the tokens that begin a span.
  Formula span_begins;

  uint32_t letter_of(uint64_t truths) const;
};

enum class Strength {
  hard,
  weighted,
  soft,  // weighted, once training has found the weight
};

struct Constraint {
  std::string name;
  /// The formula with all names and calls replaced.
  std::string text;
  Strength strength = Strength::hard;
  double weight = 0;
  /// The constraint's violations are the sum of theirs.
  std::shared_ptr<const std::vector<Clause>> clauses;
};

/// "name", "name weight 2.5" or "name soft".
std::string heading(const Constraint& constraint);

void add_needs(Needs& needs, std::span<const Constraint> constraints);
Needs needs_of(std::span<const Constraint> constraints);
inline Needs needs_of(const Constraint& constraint) { return needs_of(std::span(&constraint, 1)); }

/// Every way to give the quantifiers labels, where `labels_of` lists the labels of a task.
std::vector<LabelBindings> all_bindings(
    const std::vector<Quantifier>& quantifiers,
    const std::function<std::vector<std::string>(const Task&)>& labels_of);

}  // namespace hint
