#include "compiler/sema/scope.h"

#include "runtime/base/lists.h"

namespace hint {
namespace {

std::string where(const Entry& entry, const Sources& sources, const Range& from) {
  const Range& range = entry.declaration != nullptr ? entry.declaration->name.range : entry.value.range;
  const Place place = sources.place(range);
  return range.file == from.file ? fmt::format("on line {}", place.line)
                                 : fmt::format("in {} on line {}", place.file, place.line);
}

}  // namespace

Entry& Scope::declare(const ast::Declaration& declaration, Sources& sources) {
  Entry& entry = entries.emplace_back(Entry{&declaration, this});
  const auto& [name, range] = declaration.name;
  if (declaration.keyword == "broken") {
    entry.status = Entry::Status::failed;
    incomplete = incomplete || declaration.modifier == "import" || declaration.modifier == "task";
    if (declaration.modifier == "experiment") return entry;
    values.emplace(name, &entry);
    functions.emplace(name, &entry);
    return entry;
  }
  const auto [old, is_new] = (declaration.parameters ? functions : values).emplace(name, &entry);
  if (!is_new && old->second->status != Entry::Status::failed) {
    sources.report({Severity::error, "duplicate-name", sources.place(range),
                    fmt::format("{} is already declared {}", name, where(*old->second, sources, range))});
  }
  return entry;
}

void Scope::bind(const std::string& name, Value value) {
  values[name] = &entries.emplace_back(Entry{nullptr, this, Entry::Status::done, std::move(value)});
}

void Scope::include(const Scope& other, const Range& import, Sources& sources) {
  incomplete = incomplete || other.incomplete;
  for (const auto table : {&Scope::values, &Scope::functions}) {
    for (const auto& [name, entry] : other.*table) {
      const Entry* old = (this->*table).emplace(name, entry).first->second;
      const auto is = [&](const char* keyword) {
        return old->declaration->keyword == keyword && entry->declaration->keyword == keyword;
      };
      const bool same_module = is("import") && old->value.as<ModuleValue>() != nullptr &&
                               entry->value.as<ModuleValue>() != nullptr &&
                               old->value.as<ModuleValue>()->scope == entry->value.as<ModuleValue>()->scope;
      if (old == entry || is("input") || same_module || old->status == Entry::Status::failed) continue;
      sources.report({Severity::error, "name-clash", sources.place(import),
                      fmt::format("{} is declared both {} and {}; rename one, or import with `as`", name,
                                  where(*entry, sources, import), where(*old, sources, import))});
    }
  }
}

Entry* Scope::find(Table Scope::*table, std::string_view name) const {
  const auto found = (this->*table).find(name);
  if (found != (this->*table).end()) return found->second;
  return parent != nullptr ? parent->find(table, name) : nullptr;
}

std::vector<std::string> Scope::names(Table Scope::*table) const {
  std::vector<std::string> all = mapped(this->*table, [](const auto& entry) { return entry.first; });
  if (parent != nullptr) append(all, parent->names(table));
  return all;
}

}  // namespace hint
