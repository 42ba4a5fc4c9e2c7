// `accept` and `reject`: sequences that show what a constraint means.
#include "compiler/sema/data.h"
#include "compiler/sema/declarations.h"
#include "compiler/sema/templates.h"
#include "runtime/base/lists.h"
#include "runtime/base/unicode.h"
#include "runtime/base/wording.h"

namespace hint {
namespace {

/// A string is split at spaces; a list gives each token's value as it is.
std::vector<std::string> column_values(Evaluator& evaluator, const Value& value) {
  if (const auto* text = value.as<std::string>())
    return mapped(split_words(*text), [](std::string_view word) { return std::string(word); });
  return mapped(evaluator.expect<ListValue>(value, "a string or a list of strings").items,
                [&](const Value& item) { return evaluator.expect<std::string>(item, "a string"); });
}

/// `name: tags "..."` and `name: spans "..."` declare a task for this example alone.
void add_column(Evaluator& evaluator, const ast::Item& item, Scope& scope, ConstraintExample& example) {
  const auto& [name, range] = *item.name;
  const auto* typed = std::get_if<ast::Operation>(&item.value->form);
  const bool declares = typed != nullptr && (typed->op == "tags" || typed->op == "spans");
  if (declares) {
    const Task& task =
        example.tasks.emplace_back(Task{name, typed->op == "tags" ? TaskKind::tags : TaskKind::spans});
    scope.bind(name, {LabelsValue{task}, range});
  } else if (const Task* task = find_task(evaluator.program.tasks, name)) {
    example.tasks.push_back(*task);
  } else if (name != "word" && !contains(evaluator.program.inputs, name)) {
    evaluator.error("unknown-name", range,
                    "there is no task or input called {0}; to make one for this example, write {0}: spans "
                    "\"...\" or {0}: tags \"...\"",
                    name);
  }
  std::vector<std::string> values =
      column_values(evaluator, evaluator.evaluate(declares ? typed->operands[0] : item.value, scope));
  for (const auto& [other, its_values] : example.columns) {
    if (other == name) evaluator.error("duplicate-name", range, "the column {} is given twice", name);
    if (its_values.size() != values.size()) {
      evaluator.error("uneven-example", item.value->range, "{} has {}, but {} has {}", name,
                      counted(values.size(), "token"), other, its_values.size());
    }
  }
  example.columns.emplace_back(name, std::move(values));
}

}  // namespace

void add_example(Evaluator& evaluator, const ast::Declaration& declaration, Scope& outer) {
  Scope scope(&outer);
  ConstraintExample example{.accept = declaration.keyword == "accept",
                            .place = evaluator.sources.place(declaration.value->range)};
  for (const ast::Item& item : declaration.items) {
    if (item.name->text == "violations" && !example.accept) {
      example.violations = evaluator.whole_number(evaluator.evaluate(item.value, scope), 1, 1'000'000);
    } else {
      add_column(evaluator, item, scope, example);
    }
  }
  for (const Rule& rule : as_rules(evaluator, evaluator.evaluate(declaration.value, scope)))
    example.constraints.push_back(lower_rule(evaluator, rule));
  const Needs needs = needs_of(example.constraints);
  for (const std::string& column : needs.columns) {
    if (std::ranges::any_of(example.columns, [&](const auto& given) { return given.first == column; }))
      continue;
    evaluator.error("missing-column", declaration.value->range,
                    "this reads the column {}, which the example does not give", column);
  }
  evaluator.program.examples.push_back(std::move(example));
}

}  // namespace hint
