// What each name in a spec refers to, from the text alone. Nothing is evaluated, so it also answers inside
// schemas that nobody calls and in specs that have errors.
#pragma once

#include "compiler/sema/modules.h"

namespace hint {

struct Symbol {
  enum class Kind { declaration, label, variable };
  Kind kind = Kind::declaration;
  ast::Name name;
  /// Its own; or a label's alphabet, or the declaration that binds a variable.
  const ast::Declaration* declaration = nullptr;

  bool is_function() const { return kind == Kind::declaration && declaration->parameters.has_value(); }
  bool is(std::string_view keyword) const {
    return kind == Kind::declaration && declaration->keyword == keyword;
  }
};

/// The first of that name, where a function goes before a value if the name is `called`, and else after.
std::optional<Symbol> find_symbol(const std::vector<Symbol>& symbols, const std::string& name, bool called);

std::vector<Symbol> parameters_of(const Symbol& function);

class Symbols {
 public:
  explicit Symbols(Modules& modules) : modules_(modules.all()) {}

  /// The names in scope at the start of a range, innermost first, without labels.
  std::vector<Symbol> visible(const Range& at) const;
  /// What may follow its name and a dot: labels, rules or an imported file's declarations.
  std::vector<Symbol> members(const Symbol& symbol, size_t depth = 0) const;
  /// The symbol that a name, a path or a call of one stands for.
  std::optional<Symbol> meaning(const ast::Expr& expr, bool called = false, size_t depth = 0) const;
  /// The symbol that is used or declared at the start of a range. An import's path gives the import.
  std::optional<Symbol> at(const Range& cursor) const;
  /// What an import has loaded, or null.
  const Module* imported(const ast::Declaration& import) const;

 private:
  std::optional<Symbol> in_declarations(const std::vector<ast::Declaration>& declarations,
                                        const Range& cursor) const;
  std::optional<Symbol> in_expression(const ast::Expr& expr, const Range& cursor, bool called) const;
  std::optional<Symbol> name_or_label(const std::string& name, const Range& at, bool called) const;
  std::vector<Symbol> members_of(const ast::Expr& expr, size_t depth) const;

  const std::deque<Module>& modules_;
};

}  // namespace hint
