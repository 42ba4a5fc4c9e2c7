// Loads a spec and the files that it imports, each once, and gives each a scope.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "compiler/libraries/libraries.h"
#include "compiler/sema/scope.h"

namespace hint {

struct Module {
  std::string path;
  ast::File file;
  Scope scope;
  /// What each import that worked has loaded.
  std::map<const ast::Declaration*, const Module*> imports;
  bool loading = true;
};

/// Texts that stand in for files, by `identity_of` their paths: an editor's open documents.
using Unsaved = std::map<std::string, std::string>;

class Modules {
 public:
  explicit Modules(Sources& sources, Unsaved unsaved = {})
      : sources_(sources), unsaved_(std::move(unsaved)) {}

  /// The first one added is the spec itself.
  Module& add(const std::string& path, std::string_view text, const std::string& prefix = "");
  /// A file of the standard library, such as "std/features.hint".
  Module& standard(const std::string& path);

  /// It may grow while it is walked.
  std::deque<Module>& all() { return modules_; }

 private:
  std::string path_of(const Module& importer, const std::string& written);
  Module& load(const Module& importer, const ast::Declaration& import);
  void add_import(Module& importer, const ast::Declaration& import);

  Sources& sources_;
  Unsaved unsaved_;
  std::optional<Libraries> libraries_;
  std::deque<Module> modules_;
  std::map<std::string, Module*> by_identity_;
  std::vector<std::string> chain_;
};

/// The text of each file that is built in, by its path, such as "std/features.hint".
const std::map<std::string, std::string_view>& standard_library();

/// Two paths to one file have one identity, even before the file is first saved.
std::string identity_of(const std::string& path);

/// The text of a file that the compiler reads.
std::string read_source(const std::string& path);

/// The text of a spec: a file's, or for "std/..." the standard library's, unless such a file exists.
std::string read_spec(const std::string& path);

}  // namespace hint
