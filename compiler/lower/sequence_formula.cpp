#include "compiler/lower/sequence_formula.h"

#include <fmt/core.h>

#include <array>

#include "runtime/base/match.h"
#include "runtime/program/step.h"

namespace hint {
namespace {

std::string compared(const std::string& number, const Bounds& bounds) {
  if (bounds.excluded) return fmt::format("{} != {}", number, *bounds.excluded);
  if (!bounds.most) return fmt::format("{} >= {}", number, bounds.least);
  return fmt::format("{} {} {}", number, bounds.least == 0 ? "<=" : "==", *bounds.most);
}

std::string each_text(const EachSpan& each) {
  const std::string& spans = each.spans.name;
  return match(
      each.demand,
      [&](const Relation& relation) {
        constexpr std::array words{"within", "aligns", "avoids", "covers"};
        return fmt::format("{} {} {}", spans, words[static_cast<size_t>(relation.kind)], relation.other.name);
      },
      [&](const Formula& formula) { return fmt::format("each {} has ({})", spans, to_text(formula)); },
      [&](const Bounds& bounds) { return compared("length(" + spans + ")", bounds); },
      [&](const Pattern& pattern) { return fmt::format("each {} is ({})", spans, to_text(pattern)); });
}

}  // namespace

Statement make_statement(decltype(StatementNode::form) form) {
  StatementNode node{std::move(form)};
  const auto count = [&](const auto& part) {
    node.size += part->size;
    node.depth = std::max(node.depth, part->depth + 1);
  };
  match(
      node.form, [&](const Always& s) { count(s.formula); }, [&](const Count& s) { count(s.formula); },
      [&](const Denial& s) { count(s.operand); }, [&](const ForAll& s) { count(s.body); },
      [&](const Junction& s) {
        count(s.left);
        count(s.right);
      },
      [](const auto&) {});
  return std::make_shared<const StatementNode>(std::move(node));
}

std::string to_text(const Statement& statement) {
  return match(
      statement->form, [](const Always& s) { return "always (" + to_text(s.formula) + ")"; },
      [](const Count& s) { return compared("tokens(" + to_text(s.formula) + ")", s.bounds); },
      [](const Before& s) { return s.first.name + " before " + s.second.name; },
      [](const Follows& s) { return "sequence(" + to_text(s.pattern) + ")"; },
      [](const EachSpan& s) { return each_text(s); },
      [](const Denial& s) { return "not (" + to_text(s.operand) + ")"; },
      [](const Junction& s) {
        constexpr std::array words{"and", "or", "iff"};
        return fmt::format("({}) {} ({})", to_text(s.left), words[static_cast<size_t>(s.connective)],
                           to_text(s.right));
      },
      [](const ForAll& s) {
        return fmt::format("forall ${} in labels({}): {}", s.quantifier.variable, to_text(s.quantifier.task),
                           to_text(s.body));
      });
}

}  // namespace hint
