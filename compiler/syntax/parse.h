// Text to AST. A syntax error costs one declaration: it is reported, and parsing goes on at the next.
#pragma once

#include "compiler/syntax/ast.h"
#include "compiler/syntax/spacing.h"

namespace hint {

/// Fills in `spacing`, if there is one.
ast::File parse(Sources& sources, uint32_t file, Spacing* spacing = nullptr);

}  // namespace hint
