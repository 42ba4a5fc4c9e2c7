// Turns ANTLR's parse tree into the AST.
#pragma once

#include <HintParser.h>

#include <span>

#include "compiler/syntax/ast.h"
#include "compiler/syntax/layout.h"

namespace hint {

/// Expressions nest no deeper than this; a chain of operators counts as nesting.
constexpr size_t max_nesting = 400;

/// `lexemes` are the tokens that the parser was given.
ast::Declaration read_declaration(hint_grammar::HintParser::DeclarationContext* tree,
                                  std::span<const Lexeme> lexemes, const Sources& sources);

}  // namespace hint
