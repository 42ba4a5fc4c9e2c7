// Spec text to Program: the compiler's one entry point.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "compiler/lower/sequence_formula.h"
#include "compiler/syntax/ast.h"
#include "runtime/program/program.h"

namespace hint {

struct CompileOptions {
  /// `--set`
  std::map<std::string, std::string> overrides;
  /// Look for constraints that conflict or say nothing.
  bool analyse = true;
  /// Texts that stand in for imported files, by their real paths.
  std::map<std::string, std::string> unsaved;
};

struct Compilation {
  std::vector<Diagnostic> diagnostics;
  bool failed = false;
  ast::File ast;
  /// Whole only if the compilation has not failed.
  Program program;
  /// The formula of each of the program's constraints.
  std::vector<Statement> statements;
};

/// `path` names the text in messages, and is where its imports and data are looked for.
Compilation compile(const std::string& path, std::string_view text, const CompileOptions& options = {});
Compilation compile_file(const std::string& path, const CompileOptions& options = {});

}  // namespace hint
