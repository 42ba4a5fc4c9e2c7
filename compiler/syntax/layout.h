// Gives line ends their meaning, between the lexer and the parser.
#pragma once

#include <span>
#include <vector>

#include "compiler/syntax/sources.h"

namespace hint {

struct Lexeme {
  size_t type = 0;
  Range range;
};

/// All of a file's lexemes, comments and line ends included.
std::vector<Lexeme> lex(const Sources& sources, uint32_t file);

/// Drops comments and line ends, but for those that end an item, and marks the brackets that open a line.
std::vector<Lexeme> lay_out(std::span<const Lexeme> lexemes, const Sources& sources);

/// The words of the grammar, such as `task` and `implies`.
std::vector<std::string> keywords();

bool opens_declaration(size_t type);
bool is_opening_bracket(size_t type);
bool is_closing_bracket(size_t type);

}  // namespace hint
