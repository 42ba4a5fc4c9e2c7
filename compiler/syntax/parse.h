// Text to AST. A syntax error costs one declaration: it is reported, and parsing goes on at the next.
#pragma once

#include "compiler/syntax/ast.h"

namespace hint {

ast::File parse(Sources& sources, uint32_t file);

}  // namespace hint
