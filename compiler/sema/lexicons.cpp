// Lexicons and tables. Each is a step, since its entries may come from a file or from data.
#include "compiler/sema/data.h"
#include "compiler/sema/declarations.h"
#include "compiler/sema/templates.h"
#include "runtime/base/lists.h"
#include "runtime/base/unicode.h"

namespace hint {
namespace {

/// Lexicons of different files may share a name, which is then primed.
std::string unique_name(Evaluator& evaluator, std::string name, StepId step) {
  while (evaluator.program.lexicons.emplace(name, step).first->second != step) name += '\'';
  return name;
}

LexiconValue add_lexicon(const Call& call, const std::string& operation, Arguments arguments,
                         const std::string& name) {
  arguments["case"] = call.choice("case", {"exact", "ignore"});
  const StepId step = call.evaluator.add_step(operation, std::move(arguments), call.range);
  return {unique_name(call.evaluator, name, step), operation == "table" || operation == "seen"};
}

Value from_file(const Call& call) { return {add_lexicon(call, call.name, file_arguments(call), call.name)}; }

Value seen(const Call& call) {
  Evaluator& evaluator = call.evaluator;
  const auto task = call.get<LabelsValue>("task", "a task");
  if (!task.whole()) evaluator.mismatch(call.value("task"), "a task");
  const Attribute key =
      call.has("by") ? as_attribute(evaluator, call.value("by")) : Attribute{{Source::Kind::input, "word"}};
  require_columns(evaluator, call.value("data"), {key.source.name, task.task.name}, "the table");
  const Arguments arguments{{{"data", call.get<DataValue>("data", "a corpus").step},
                             {"task", std::vector{task.task}},
                             {"key", key},
                             {"min_count", call.has("min_count") ? call.whole("min_count", 1) : 1.0}}};
  return {add_lexicon(call, "seen", arguments, "seen")};
}

}  // namespace

Value lexicon_value(Evaluator& evaluator, const ast::Declaration& declaration, Scope& scope) {
  const std::string name = scope.prefix + declaration.name.text;
  std::vector<ast::Expr> entries{declaration.value};
  std::vector<ast::Item> options;
  if (const auto* block = std::get_if<ast::Block>(&declaration.value->form)) {
    entries.clear();
    for (const ast::Item& item : block->items)
      item.name ? options.push_back(item) : entries.push_back(item.value);
  }
  const std::vector<Value> values = evaluator.evaluate_all(entries, scope);
  if (const auto* made = values.size() == 1 && options.empty() ? values[0].as<LexiconValue>() : nullptr) {
    return {LexiconValue{unique_name(evaluator, name, evaluator.program.lexicons.at(made->name)),
                         made->is_table}};
  }
  if (!std::holds_alternative<ast::Block>(declaration.value->form) && values[0].as<ListValue>() == nullptr) {
    evaluator.mismatch(values[0], "{ \"entries\" }, file(\"path\"), table(\"path\") or seen(task, data)");
  }
  const auto entry = [&](const Value& item) {
    const auto& text = evaluator.expect<std::string>(item, "a string");
    if (split_words(text).empty())
      evaluator.error("bad-string", item.range, "a lexicon's entry cannot be blank");
    return text;
  };
  const Call call(evaluator, "a lexicon", {"case"}, options, declaration.name.range, scope);
  return {add_lexicon(call, "words", {{{"entries", mapped(items_of({ListValue{values}}), entry)}}}, name)};
}

std::vector<Builtin> lexicon_builtins() {
  return {{"file", {"path", "case", "encoding"}, from_file},
          {"table", {"path", "case", "encoding"}, from_file},
          {"seen", {"task", "data", "by", "min_count", "case"}, seen}};
}

}  // namespace hint
