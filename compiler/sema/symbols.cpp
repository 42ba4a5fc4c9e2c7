#include "compiler/sema/symbols.h"

#include "runtime/base/lists.h"

namespace hint {
namespace {

using Kind = Symbol::Kind;

/// Names may go round in a circle in a spec that has errors.
constexpr size_t most_depth = 10;

/// A cursor just after a word is still at it.
bool holds(const Range& range, const Range& cursor) {
  return range.begin <= cursor.begin && cursor.begin <= range.end;
}

Symbol symbol_of(const ast::Declaration& declaration) {
  return {Kind::declaration, declaration.name, &declaration};
}

std::vector<Symbol> symbols_of(const Scope& scope) {
  std::vector<Symbol> symbols;
  for (const Scope::Table* table : {&scope.values, &scope.functions}) {
    for (const auto& [name, entry] : *table) {
      if (entry->declaration != nullptr && !name.empty()) symbols.push_back(symbol_of(*entry->declaration));
    }
  }
  return symbols;
}

/// The lines of a body that declare a name. A comparison's name is its test.
std::vector<Symbol> named_lines(const ast::Declaration& declaration) {
  std::vector<Symbol> lines = mapped(declaration.body, symbol_of);
  std::erase_if(lines, [](const Symbol& line) { return line.name.text.empty() || line.is("compare"); });
  return lines;
}

std::vector<ast::Expr> expressions_of(const ast::Declaration& declaration) {
  std::vector<ast::Expr> exprs{declaration.weight, declaration.value};
  for (const ast::Item& item : declaration.items) exprs.push_back(item.value);
  for (const ast::Item& item : declaration.parameters.value_or(std::vector<ast::Item>()))
    exprs.push_back(item.value);
  std::erase(exprs, nullptr);
  return exprs;
}

/// A structure's fields, and the tasks that an example makes for itself.
std::vector<Symbol> own_columns(const ast::Declaration& declaration) {
  std::vector<Symbol> columns;
  for (const auto& [name, value] : declaration.items) {
    const auto* typed = value ? std::get_if<ast::Operation>(&value->form) : nullptr;
    if (declaration.modifier == "structure" ||
        (typed != nullptr && (typed->op == "tags" || typed->op == "spans")))
      columns.push_back({Kind::variable, *name, &declaration});
  }
  return columns;
}

/// These two append what is bound around the cursor, outermost first.
void add_bound(const ast::Expr& expr, const ast::Declaration& owner, const Range& at,
               std::vector<Symbol>& bound) {
  if (!holds(expr->range, at)) return;
  if (const auto* all = std::get_if<ast::Forall>(&expr->form);
      all != nullptr && !holds(all->domain->range, at))
    bound.push_back({Kind::variable, all->variable, &owner});
  for (const ast::Item& part : ast::parts_of(*expr)) add_bound(part.value, owner, at, bound);
}

void add_bound(const ast::Declaration& declaration, const Range& at, std::vector<Symbol>& bound) {
  if (!holds(declaration.range, at)) return;
  append(bound, parameters_of(symbol_of(declaration)));
  append(bound, own_columns(declaration));
  append(bound, named_lines(declaration));
  for (const ast::Declaration& line : declaration.body) add_bound(line, at, bound);
  for (const ast::Expr& expr : expressions_of(declaration)) add_bound(expr, declaration, at, bound);
}

}  // namespace

std::optional<Symbol> find_symbol(const std::vector<Symbol>& symbols, const std::string& name, bool called) {
  std::optional<Symbol> other;
  for (const Symbol& symbol : symbols) {
    if (symbol.name.text != name) continue;
    if (symbol.is_function() == called || symbol.is("broken")) return symbol;
    if (!other && !called) other = symbol;
  }
  return other;
}

std::vector<Symbol> parameters_of(const Symbol& function) {
  if (!function.is_function()) return {};
  return mapped(*function.declaration->parameters, [&](const ast::Item& item) {
    return Symbol{Kind::variable, *item.name, function.declaration};
  });
}

const Module* Symbols::imported(const ast::Declaration& import) const {
  const auto& imports = modules_[import.range.file - 1].imports;
  return imports.contains(&import) ? imports.at(&import) : nullptr;
}

std::vector<Symbol> Symbols::visible(const Range& at) const {
  const Module& module = modules_[at.file - 1];
  std::vector<Symbol> symbols;
  for (const ast::Declaration& declaration : module.file.declarations) {
    add_bound(declaration, at, symbols);
    // In `constraints a = b(…) { soft rule }`, the braces see the rules of the set.
    if (declaration.keyword == "constraints" && declaration.value && holds(declaration.range, at) &&
        at.begin > declaration.value->range.end)
      append(symbols, members(symbol_of(declaration)));
  }
  std::ranges::reverse(symbols);
  append(symbols, symbols_of(module.scope));
  return symbols;
}

std::vector<Symbol> Symbols::members_of(const ast::Expr& expr, size_t depth) const {
  const std::optional<Symbol> owner = meaning(expr, false, depth);
  return owner ? members(*owner, depth + 1) : std::vector<Symbol>();
}

std::vector<Symbol> Symbols::members(const Symbol& symbol, size_t depth) const {
  if (symbol.kind != Kind::declaration || depth > most_depth) return {};
  const ast::Declaration& declaration = *symbol.declaration;
  if (symbol.is("import"))
    return imported(declaration) != nullptr ? symbols_of(imported(declaration)->scope)
                                            : std::vector<Symbol>();
  if (symbol.is("alphabet")) {
    return mapped(declaration.items, [&](const ast::Item& label) {
      return Symbol{Kind::label, *label.name, &declaration};
    });
  }
  if (declaration.value)
    return symbol.is("constraint") ? std::vector<Symbol>() : members_of(declaration.value, depth);
  std::vector<Symbol> rules = named_lines(declaration);
  std::erase_if(rules, [&](const Symbol& line) {
    return line.is_function() || !line.is(symbol.is("task") ? "hint" : "constraint");
  });
  return rules;
}

std::optional<Symbol> Symbols::meaning(const ast::Expr& expr, bool called, size_t depth) const {
  if (const auto* reference = std::get_if<ast::Reference>(&expr->form))
    return find_symbol(visible(expr->range), reference->name, called);
  if (const auto* call = std::get_if<ast::Call>(&expr->form)) return meaning(call->callee, true, depth);
  const auto* member = std::get_if<ast::Member>(&expr->form);
  if (member == nullptr) return std::nullopt;
  return find_symbol(members_of(member->object, depth + 1), member->names[0].text, called);
}

std::optional<Symbol> Symbols::name_or_label(const std::string& name, const Range& at, bool called) const {
  const std::vector<Symbol> names = visible(at);
  std::vector<Symbol> all = names;
  for (const Symbol& task : names) {
    if (task.is("task")) append(all, members(task));
  }
  return find_symbol(all, name, called);
}

std::optional<Symbol> Symbols::in_expression(const ast::Expr& expr, const Range& cursor, bool called) const {
  if (!holds(expr->range, cursor)) return std::nullopt;
  if (const auto* reference = std::get_if<ast::Reference>(&expr->form))
    return name_or_label(reference->name, cursor, called);
  if (const auto* member = std::get_if<ast::Member>(&expr->form)) {
    for (const ast::Name& name : member->names) {
      if (holds(name.range, cursor)) return find_symbol(members_of(member->object, 0), name.text, called);
    }
  }
  const auto* call = std::get_if<ast::Call>(&expr->form);
  for (const auto& [name, part] : ast::parts_of(*expr)) {
    if (name && holds(name->range, cursor)) {
      if (call == nullptr) return name_or_label(name->text, cursor, false);
      const std::optional<Symbol> function = meaning(call->callee, true);
      return function ? find_symbol(parameters_of(*function), name->text, false) : std::nullopt;
    }
    if (auto found = in_expression(part, cursor, call != nullptr && part == call->callee)) return found;
  }
  return std::nullopt;
}

std::optional<Symbol> Symbols::in_declarations(const std::vector<ast::Declaration>& declarations,
                                               const Range& cursor) const {
  for (const ast::Declaration& declaration : declarations) {
    if (!holds(declaration.range, cursor)) continue;
    const Symbol own = symbol_of(declaration);
    if (own.is("import") || (!own.name.text.empty() && holds(own.name.range, cursor))) return own;
    for (const ast::Item& item : declaration.items) {
      if (!item.name || !holds(item.name->range, cursor)) continue;
      if (own.is("alphabet")) return Symbol{Kind::label, *item.name, &declaration};
      if (own.is("accept") || own.is("reject")) return name_or_label(item.name->text, cursor, false);
    }
    for (const ast::Expr& expr : expressions_of(declaration)) {
      if (auto found = in_expression(expr, cursor, false)) return found;
    }
    if (auto found = in_declarations(declaration.body, cursor)) return found;
  }
  return std::nullopt;
}

std::optional<Symbol> Symbols::at(const Range& cursor) const {
  return in_declarations(modules_[cursor.file - 1].file.declarations, cursor);
}

}  // namespace hint
