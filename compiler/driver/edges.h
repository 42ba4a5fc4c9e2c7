// An automaton's arcs, grouped and worded for people to read.
#pragma once

#include "runtime/program/constraint.h"

namespace hint {

/// The letters that lead from a state to one target with one count.
struct Edge {
  State target{};
  uint32_t violations = 0;
  std::vector<uint64_t> letters;
};

std::vector<Edge> edges_from(const Clause& clause, State state);

/// As in "p0 !p1 | !p0 !p1".
std::string every_letter(const Clause& clause, const Edge& edge);
/// The same without the predicates that make no difference, as in "!p1".
std::string short_condition(const Clause& clause, const Edge& edge);

/// What the clause's variables and predicates stand for, a line each.
std::vector<std::string> legend(const Clause& clause);

/// " / 2", or nothing for no violations.
std::string cost_text(uint32_t violations);

}  // namespace hint
