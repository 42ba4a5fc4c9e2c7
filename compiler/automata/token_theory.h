// Which combinations of truths some predicates can have at one token.
//
// Tests of one attribute against listed values or labels share a variable, which ranges over the values that
// are mentioned and one that is not. Any other test is a yes/no variable of its own. So every real token is
// covered, and the only error is to think possible what is not, such as a word matching both /a/ and /b/.
#pragma once

#include <string>
#include <vector>

#include "compiler/automata/budget.h"
#include "runtime/program/formula.h"
#include "runtime/program/task.h"

namespace hint {

class TokenTheory {
 public:
  /// A value for each variable, or `any`, which counts as the first.
  using Token = std::vector<int>;
  static constexpr int any = -1;

  /// The columns of those `tasks` that have alphabets take no other labels.
  TokenTheory(const std::vector<Formula>& predicates, const std::vector<Task>& tasks);

  /// One token for each combination of truths of the chosen predicates.
  std::vector<Token> tokens(const std::vector<size_t>& chosen, Budget& budget) const;
  /// Bit i is the truth of `chosen[i]`.
  uint64_t truths(const std::vector<size_t>& chosen, const Token& token) const;

  std::string describe(const Token& token) const;

  /// Stands for all the labels or values that no predicate mentions.
  static constexpr const char* other = "(other)";

 private:
  struct Variable {
    std::string name;
    Source::Kind kind = Source::Kind::input;
    /// Empty for a yes/no variable.
    std::vector<std::string> values;
  };
  /// A test of `variable`, or else the negation or connection of the nodes `left` and `right`.
  struct Node {
    Formula formula;
    int variable = any;
    std::vector<bool> by_value;
    size_t left = 0, right = 0;
  };
  /// A truth, unless it waits for a variable.
  struct Verdict {
    bool truth = false;
    int waits_for = any;
  };
  class Enumeration;

  size_t add(const Formula& formula);
  int variable_of(const Formula& leaf);
  Verdict evaluate(size_t node, const Token& token, bool settle) const;

  std::vector<Variable> variables_;
  std::vector<Node> nodes_;
  std::vector<size_t> roots_;
};

}  // namespace hint
