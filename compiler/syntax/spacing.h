// Which tokens are written without a space between them. Only the parse tree can tell, since a keyword may be
// a name: `weight(d, 2)` is a call, and `constraint c weight (2)` is not.
#pragma once

#include <map>
#include <span>

#include "compiler/syntax/layout.h"

namespace antlr4 {
class ParserRuleContext;
}

namespace hint {

/// What goes before a token.
struct Gap {
  bool closed = false;
  /// It begins a declaration, or an item in braces.
  bool opens_item = false;
  /// It is a declaration's opening brace.
  bool opens_body = false;
};

/// By the offsets of the tokens.
using Spacing = std::map<uint32_t, Gap>;

/// `lexemes` are the tokens that the parser was given.
void add_spacing(antlr4::ParserRuleContext* declaration, std::span<const Lexeme> lexemes,
                 const Sources& sources, Spacing& spacing);

}  // namespace hint
