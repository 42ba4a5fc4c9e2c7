#include "compiler/driver/edges.h"

#include <fmt/core.h>

#include <map>

#include "runtime/base/lists.h"
#include "runtime/base/wording.h"

namespace hint {
namespace {

/// What a letter says of the predicates whose bits are in `asked`.
std::string truths_text(const Clause& clause, uint64_t letter, uint64_t asked) {
  std::vector<std::string> truths;
  for (size_t p = 0; p < clause.predicates.size(); ++p) {
    if ((asked >> p & 1U) != 0) truths.push_back(fmt::format("{}p{}", (letter >> p & 1U) != 0 ? "" : "!", p));
  }
  return truths.empty() ? "any" : join(truths, " ");
}

}  // namespace

std::vector<Edge> edges_from(const Clause& clause, State state) {
  std::map<std::pair<State, uint32_t>, std::vector<uint64_t>> grouped;
  for (uint32_t letter = 0; letter < clause.letters.size(); ++letter) {
    const Arc& arc = clause.automaton.arc(state, letter);
    grouped[{arc.target, arc.violations}].push_back(clause.letters[letter]);
  }
  return mapped(grouped, [](const auto& group) {
    return Edge{group.first.first, group.first.second, group.second};
  });
}

std::string every_letter(const Clause& clause, const Edge& edge) {
  if (edge.letters.size() == clause.letters.size()) return "any";
  return join(
      mapped(edge.letters, [&](uint64_t letter) { return truths_text(clause, letter, ~uint64_t{0}); }),
      " | ");
}

std::string short_condition(const Clause& clause, const Edge& edge) {
  std::vector<uint64_t> others;
  std::ranges::set_difference(clause.letters, edge.letters, std::back_inserter(others));
  std::vector<std::string> terms;
  for (std::vector<uint64_t> left = edge.letters; !left.empty();) {
    const auto agrees_on = [letter = left[0]](uint64_t asked) {
      return [=](uint64_t other) { return ((other ^ letter) & asked) == 0; };
    };
    uint64_t asked = ~uint64_t{0};
    for (size_t p = 0; p < clause.predicates.size(); ++p) {
      const uint64_t fewer = asked & ~(uint64_t{1} << p);
      if (std::ranges::none_of(others, agrees_on(fewer))) asked = fewer;
    }
    terms.push_back(truths_text(clause, left[0], asked));
    std::erase_if(left, agrees_on(asked));
  }
  return join(terms, " | ");
}

std::vector<std::string> legend(const Clause& clause) {
  std::vector<std::string> lines;
  for (const auto& [variable, task] : clause.quantifiers)
    lines.push_back(fmt::format("for each label ${} of {}", variable, task.name));
  for (size_t p = 0; p < clause.predicates.size(); ++p)
    lines.push_back(fmt::format("p{} = {}", p, to_text(clause.predicates[p])));
  return lines;
}

std::string cost_text(uint32_t violations) { return violations > 0 ? fmt::format(" / {}", violations) : ""; }

}  // namespace hint
