#include "runtime/program/constraint.h"

#include <algorithm>
#include <numeric>

#include "runtime/base/diagnostic.h"

namespace hint {

uint32_t Automaton::at_end(State state) const {
  const std::span<const uint32_t> steps = tail_of(state);
  return std::accumulate(steps.begin(), steps.end(), uint32_t{0});
}

uint32_t Clause::letter_of(uint64_t truths) const {
  const auto found = std::ranges::lower_bound(letters, truths);
  if (found == letters.end() || *found != truths) {
    fail("bad-automaton", {}, "a constraint's automaton has no letter for one of the tokens");
  }
  return static_cast<uint32_t>(found - letters.begin());
}

std::string heading(const Constraint& constraint) {
  if (constraint.strength == Strength::weighted)
    return fmt::format("{} weight {}", constraint.name, constraint.weight);
  return constraint.strength == Strength::soft ? constraint.name + " soft" : constraint.name;
}

void add_needs(Needs& needs, std::span<const Constraint> constraints) {
  for (const Constraint& constraint : constraints) {
    for (const Clause& clause : *constraint.clauses) {
      for (const Formula& predicate : clause.predicates) needs.add(predicate);
    }
  }
}

Needs needs_of(std::span<const Constraint> constraints) {
  Needs needs;
  add_needs(needs, constraints);
  return needs;
}

std::vector<LabelBindings> all_bindings(
    const std::vector<Quantifier>& quantifiers,
    const std::function<std::vector<std::string>(const Task&)>& labels_of) {
  constexpr size_t most = 20'000;
  std::vector<LabelBindings> all(1);
  for (const Quantifier& quantifier : quantifiers) {
    const std::vector<std::string> labels = labels_of(quantifier.task);
    if (all.size() * labels.size() > most) {
      fail("too-large", {}, "forall ranges over more than {} combinations of labels", most);
    }
    std::vector<LabelBindings> longer;
    for (const LabelBindings& bindings : all) {
      for (const std::string& label : labels) longer.emplace_back(bindings)[quantifier.variable] = label;
    }
    all = std::move(longer);
  }
  return all;
}

}  // namespace hint
