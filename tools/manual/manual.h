// A library's manual: each declaration with its comment, its examples and its automata.
#pragma once

#include "compiler/driver/compile.h"
#include "tools/manual/page.h"

namespace hint {

/// `compilation` is that of the file at `path`, and has not failed.
page::Page manual_of(const std::string& path, const std::string& title, const Compilation& compilation);

/// A declaration as it is written, moved to the left margin. A set of rules stops before its braces.
std::string declaration_text(const ast::Declaration& declaration, const Sources& sources);

}  // namespace hint
