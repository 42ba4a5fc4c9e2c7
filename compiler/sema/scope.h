// Names. Declarations come in any order, so each is evaluated when it is first needed.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>

#include "compiler/sema/value.h"

namespace hint {

/// Thrown past an error that has been reported, so that what depends on it stays quiet.
struct AlreadyReported {};

struct Entry {
  enum class Status { waiting, running, done, failed };
  const ast::Declaration* declaration = nullptr;
  Scope* scope = nullptr;
  Status status = Status::waiting;
  Value value;
};

struct Scope {
  /// Values and functions are named apart.
  using Table = std::map<std::string, Entry*, std::less<>>;

  explicit Scope(Scope* parent = nullptr) : parent(parent), prefix(parent != nullptr ? parent->prefix : "") {}
  Scope(const Scope&) = delete;

  /// Adds a declaration that outlives the scope. A second one of a name is reported.
  Entry& declare(const ast::Declaration& declaration, Sources& sources);
  void bind(const std::string& name, Value value);
  /// Makes another scope's names visible here. Clashes are reported at `import`.
  void include(const Scope& other, const Range& import, Sources& sources);

  Entry* find(Table Scope::*table, std::string_view name) const;
  std::vector<std::string> names(Table Scope::*table) const;

  Scope* parent;
  /// What goes before the names of its constraints and lexicons, as in "citing.".
  std::string prefix;
  Table values, functions;
  std::deque<Entry> entries;
  /// A declaration or an import is broken, so an unknown name may be no further mistake.
  bool incomplete = false;
};

}  // namespace hint
