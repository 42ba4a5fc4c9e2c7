// Says what is wrong with a declaration that does not parse, in the words of the language.
#pragma once

#include <functional>
#include <span>

#include "compiler/syntax/layout.h"

namespace hint {

/// `lexemes` start with the declaration, and parsing failed at `at`, which may be their end. `expected` says
/// whether a type of token could have stood there.
Diagnostic describe_syntax_error(std::span<const Lexeme> lexemes, size_t at,
                                 const std::function<bool(size_t)>& expected, const Sources& sources);

bool is_misspelt_keyword(std::string_view word);

}  // namespace hint
