// Formulas about whole sequences, after all names and calls have been replaced.
#pragma once

#include <memory>
#include <string>
#include <variant>

#include "compiler/automata/pattern.h"
#include "runtime/program/constraint.h"

namespace hint {

struct StatementNode;
using Statement = std::shared_ptr<const StatementNode>;

/// A span set, by the tokens that its spans cover and those that begin them.
struct SpanSet {
  std::string name;
  Formula inside, begins;

  Formula continues() const { return inside & ~begins; }
  Formula ends() const { return inside & ~shifted(1, continues()); }
};

/// The numbers from `least` to `most`, or with `excluded` all but that one.
struct Bounds {
  size_t least = 0;
  std::optional<size_t> most;
  std::optional<size_t> excluded;

  /// To the nearest allowed number.
  size_t distance(size_t n) const {
    return n < least ? least - n : most && n > *most ? n - *most : n == excluded ? 1 : 0;
  }
  /// All numbers from this one on compare alike.
  size_t horizon() const { return excluded ? *excluded + 1 : most ? *most + 1 : least; }
};

struct Always {
  Formula formula;
};
/// The number of tokens where the formula holds.
struct Count {
  Formula formula;
  Bounds bounds;
};
struct Before {
  SpanSet first, second;
};
struct Follows {
  Pattern pattern;
};
struct Relation {
  enum class Kind { within, aligns, avoids, covers } kind = Kind::within;
  SpanSet other;
};
/// Each span stands in a relation, has a token where a formula holds, has a length, or matches a pattern.
struct EachSpan {
  SpanSet spans;
  std::variant<Relation, Formula, Bounds, Pattern> demand;
};
struct Denial {
  Statement operand;
};
struct Junction {
  Connective connective = Connective::conjunction;
  Statement left, right;
};
struct ForAll {
  Quantifier quantifier;
  Statement body;
};

struct StatementNode {
  std::variant<Always, Count, Before, Follows, EachSpan, Denial, Junction, ForAll> form;
  /// As for token formulas.
  size_t size = 1, depth = 1;
};

Statement make_statement(decltype(StatementNode::form) form);

std::string to_text(const Statement& statement);

}  // namespace hint
