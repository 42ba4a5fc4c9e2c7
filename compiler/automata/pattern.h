// Regular expressions over tokens, matched by a subset construction that runs only as far as it is asked.
#pragma once

#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "compiler/automata/budget.h"
#include "runtime/base/tuples.h"
#include "runtime/program/formula.h"

namespace hint {

struct PatternNode;
using Pattern = std::shared_ptr<const PatternNode>;

struct Concatenation {
  std::vector<Pattern> parts;
};
struct Alternation {
  std::vector<Pattern> options;
};
struct Repetition {
  Pattern body;
  size_t least = 0;
  std::optional<size_t> most;
};
struct PatternNode {
  /// A formula matches one token.
  std::variant<Formula, Concatenation, Alternation, Repetition> form;
};

std::string to_text(const Pattern& pattern);

class Matcher {
 public:
  Matcher(const Pattern& pattern, Budget& budget);

  const std::vector<Formula>& marks() const { return marks_; }
  /// State 0 is the start.
  uint32_t step(uint32_t state, uint64_t truths);
  bool accepts(uint32_t state) const {
    return !subsets_[state].empty() && subsets_[state].front() == accepting;
  }

 private:
  static constexpr uint32_t accepting = 0;
  /// Reads a token with the mark and goes to its one successor, or without a mark goes to all of them.
  struct Node {
    std::optional<size_t> mark;
    std::vector<uint32_t> next;
  };

  uint32_t add(Node node);
  /// Returns the node that matches the pattern and then goes on to `then`.
  uint32_t build(const Pattern& pattern, uint32_t then);
  uint32_t closure(std::vector<uint32_t> pending);

  Budget& budget_;
  std::vector<Formula> marks_;
  std::vector<std::string> mark_texts_;
  std::vector<Node> nodes_{1};
  Tuples subsets_;
};

}  // namespace hint
