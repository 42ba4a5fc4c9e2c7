// The functions that read a corpus from files.
#include <re2/re2.h>

#include "compiler/sema/data.h"
#include "compiler/sema/templates.h"
#include "runtime/base/lists.h"
#include "runtime/base/wording.h"

namespace hint {
namespace {

void check_column_name(const Call& call, const ast::Expr& expr) {
  Evaluator& evaluator = call.evaluator;
  const auto* word = std::get_if<ast::Reference>(&expr->form);
  if (word != nullptr && word->name != "word" && word->name != "_" &&
      call.scope.find(&Scope::values, word->name) == nullptr && !call.scope.incomplete) {
    Texts known = call.scope.names(&Scope::values);
    known.emplace_back("word");
    const std::string near = did_you_mean(word->name, known);
    evaluator.error("unknown-name", expr->range, "there is no task or input called {}{}", word->name,
                    near.empty()
                        ? fmt::format("; declare it with `input {}`, or skip the column with _", word->name)
                        : near);
  }
}

struct Layout {
  Texts columns, keys;

  void add(Evaluator& evaluator, const Value& item, std::string key) {
    const Attribute attribute =
        item.as<Skip>() != nullptr ? Attribute{{Source::Kind::input, "_"}} : as_attribute(evaluator, item);
    const std::string& name = attribute.source.name;
    if (!attribute.calls.empty()) evaluator.mismatch(item, "a task, an input, word or _");
    if (name != "_" && contains(columns, name))
      evaluator.error("duplicate-name", item.range, "the column {} is named twice", name);
    columns.push_back(name);
    keys.push_back(std::move(key));
  }
};

/// `[word, pos]`, or where the file names its fields also `{word, pos: "upos"}`.
Layout layout_of(const Call& call) {
  Evaluator& evaluator = call.evaluator;
  Layout layout;
  const ast::Expr& written = call.expr("columns");
  if (const auto* block = std::get_if<ast::Block>(&written->form); block != nullptr && call.name != "conll") {
    for (const auto& [name, value] : block->items) {
      const ast::Expr column =
          name ? std::make_shared<const ast::Node>(ast::Node{ast::Reference{name->text}, name->range})
               : value;
      check_column_name(call, column);
      layout.add(evaluator, evaluator.evaluate(column, call.scope),
                 name ? evaluator.expect<std::string>(evaluator.evaluate(value, call.scope),
                                                      "the field's name, as a string")
                      : "");
    }
    return layout;
  }
  if (const auto* list = std::get_if<ast::Operation>(&written->form)) {
    for (const ast::Expr& column : list->operands) check_column_name(call, column);
  }
  for (const Value& item :
       call.get<ListValue>("columns", "a list of columns, such as [word, _, entity]").items)
    layout.add(evaluator, item, "");
  return layout;
}

/// `labels: ["O", "B-PER"]` is for the last column, and `labels: {pos: […], entity: […]}` for those named.
void add_labels(const Call& call, const Texts& columns, Arguments& arguments) {
  Evaluator& evaluator = call.evaluator;
  const auto* block = std::get_if<ast::Block>(&call.expr("labels")->form);
  const bool by_column = block != nullptr && !block->items.empty() && block->items[0].name;
  const std::vector<ast::Item> for_last{{{}, call.expr("labels")}};
  for (const auto& [name, value] : by_column ? block->items : for_last) {
    const std::string column = name ? name->text : columns.back();
    if (!contains(columns, column) || column == "word")
      evaluator.error("missing-column", value->range, "these labels are for no task among the columns");
    arguments["labels of " + column] =
        mapped(items_of(evaluator.evaluate(value, call.scope)),
               [&](const Value& label) { return evaluator.expect<std::string>(label, "a string"); });
  }
}

Value read(const Call& call) {
  Evaluator& evaluator = call.evaluator;
  const Layout layout = call.name == "text" ? Layout{{"word"}, {""}} : layout_of(call);
  Texts columns = layout.columns;
  std::erase(columns, "_");
  if (columns.empty())
    evaluator.error("missing-column", call.expr("columns")->range, "name at least one column");

  Arguments arguments = file_arguments(call);
  arguments.insert({{"format", call.name},
                    {"columns", layout.columns},
                    {"keys", layout.keys},
                    {"tasks", tasks_among(evaluator, columns)}});
  for (const char* option : {"unknown", "either", "sequence"}) {
    if (call.has(option)) arguments[option] = call.text(option);
  }
  if (call.has("cut")) arguments["cut"] = call.get<bool>("cut", "true or false");
  if (call.has("labels")) add_labels(call, columns, arguments);
  add_tokeniser(call, arguments);
  return {DataValue{evaluator.add_step("read", arguments, call.range), columns}};
}

Value tokeniser(const Call& call) {
  const auto patterns = [&](const std::string& parameter, Texts usual) {
    if (!call.has(parameter)) return usual;
    return mapped(items_of(call.value(parameter)), [&](const Value& item) {
      const auto* literal = item.as<std::string>();
      std::string pattern = literal != nullptr
                                ? RE2::QuoteMeta(*literal)
                                : call.evaluator.expect<RegexValue>(item, "a /pattern/ or a string").pattern;
      if (RE2::FullMatch("", pattern))
        call.evaluator.error("bad-pattern", item.range, "this matches the empty text, which is no token");
      return pattern;
    });
  };
  return {TokenRules{patterns("keep", {}), patterns("split", {}), patterns("ends", {usual_sentence_end})}};
}

}  // namespace

std::vector<Builtin> reader_builtins() {
  return {
      {"conll", {"path", "columns", "encoding", "unknown", "either"}, read},
      {"conllu", {"path", "columns", "encoding", "unknown", "either"}, read},
      {"jsonl", {"path", "columns", "encoding", "unknown", "either", "labels", "tokeniser", "cut"}, read},
      {"csv", {"path", "columns", "encoding", "unknown", "either", "labels", "sequence"}, read},
      {"tsv", {"path", "columns", "encoding", "unknown", "either", "labels", "sequence"}, read},
      {"inline", {"path", "columns", "encoding", "tokeniser"}, read},
      {"text", {"path", "encoding", "tokeniser"}, read},
      {"tokeniser", {"keep", "split", "ends"}, tokeniser},
  };
}

}  // namespace hint
