// Corpora of examples for structures, and the lexicons that come with them.
#include <re2/re2.h>

#include "compiler/sema/data.h"
#include "compiler/sema/structures.h"
#include "runtime/base/lists.h"
#include "runtime/base/wording.h"

namespace hint {
namespace {

/// Fields are not declared outside their tasks, so a column's name is taken as it is written.
std::string column_name(const Call& call, const ast::Expr& expr) {
  const auto* reference = std::get_if<ast::Reference>(&expr->form);
  if (reference == nullptr)
    call.evaluator.error("wrong-type", expr->range, "write the name of a field, of a task, `answer` or _");
  return reference->name;
}

Texts texts_of(const Call& call, const std::string& parameter) {
  return mapped(items_of(call.value(parameter)),
                [&](const Value& item) { return call.evaluator.expect<std::string>(item, "a string"); });
}

/// `columns` is a list of `width` names, or of any number for 0; or with `keyed`, a block of source: name.
Builtin reader(const std::string& name, Texts parameters, size_t width, bool keyed,
               std::function<void(const Call&, Arguments&)> more) {
  parameters.insert(parameters.begin(), {"path", "columns"});
  append(parameters, width == 0 ? Texts{"yes", "no", "encoding"} : Texts{"encoding"});
  return {name, parameters, [=](const Call& call) {
            const ast::Expr& written = call.expr("columns");
            const std::vector<ast::Item> items = ast::parts_of(*written);
            const auto* list = std::get_if<ast::Operation>(&written->form);
            const bool shaped =
                keyed ? std::holds_alternative<ast::Block>(written->form) &&
                            std::ranges::all_of(items, [](const ast::Item& i) { return i.name.has_value(); })
                      : list != nullptr && list->op == "list" && (width == 0 || items.size() == width);
            const Texts layout =
                shaped ? mapped(items, [&](const ast::Item& item) { return column_name(call, item.value); })
                       : Texts();
            Texts columns;
            for (const std::string& column : layout) {
              if (contains(columns, column))
                call.evaluator.error("duplicate-name", written->range, "the column {} is named twice",
                                     column);
              if (column != "_") columns.push_back(column);
            }
            if (columns.empty()) {
              call.evaluator.error("wrong-type", written->range, "{} takes its columns as {}", call.name,
                                   keyed       ? "{name_in_the_file: field, ...}"
                                   : width > 0 ? "a list of " + counted(width, "name")
                                               : "a list of names");
            }
            Arguments arguments = file_arguments(call);
            arguments.insert({{"format", name}, {"columns", layout}});
            if (keyed)
              arguments["sources"] = mapped(items, [](const ast::Item& item) { return item.name->text; });
            for (const char* answer : {"yes", "no"}) {
              if (call.has(answer)) arguments[answer] = texts_of(call, answer);
            }
            if (more) more(call, arguments);
            return Value{DataValue{call.evaluator.add_step("examples", arguments, call.range), columns}};
          }};
}

void table_arguments(const Call& call, Arguments& arguments) {
  arguments["header"] = call.has("header") && call.get<bool>("header", "true or false");
  if (!call.has("separator")) return;
  if (call.text("separator").size() != 1)
    call.evaluator.mismatch(call.value("separator"), "one ASCII character");
  arguments["separator"] = call.text("separator");
}

/// The columns that are neither an answer nor a gold structure.
Texts fields_of(const Call& call, const DataValue& data) {
  Texts fields = data.columns;
  std::erase_if(fields, [&](const std::string& name) {
    const Entry* entry = call.scope.find(&Scope::values, name);
    return name == answer_column || name.starts_with('(') ||
           (entry != nullptr && entry->declaration != nullptr && entry->declaration->keyword == "task");
  });
  return fields;
}

/// A function from a corpus of examples to another. It changes one column: by default the last field.
Builtin operation(const std::string& name, const std::string& step, Texts parameters,
                  std::function<void(const Call&, Arguments&, DataValue&)> more) {
  parameters.insert(parameters.begin(), "data");
  return {name, parameters, [=](const Call& call) {
            auto data = call.get<DataValue>("data", "a corpus");
            Arguments arguments{{{"data", data.step}}};
            if (contains(parameters, "column")) {
              const Texts fields = fields_of(call, data);
              if (!holds_examples(call.evaluator, data) || fields.empty())
                call.evaluator.mismatch(call.value("data"), "a corpus of examples, as from table()");
              const std::string column =
                  call.has("column") ? column_name(call, call.expr("column")) : fields.back();
              require_columns(call.evaluator, call.value("data"), {column}, call.name);
              arguments["column"] = column;
            }
            if (contains(parameters, "seed"))
              arguments["seed"] = call.has("seed") ? call.whole("seed", 0) : 1.0;
            more(call, arguments, data);
            return Value{DataValue{call.evaluator.add_step(step, arguments, call.range), data.columns}};
          }};
}

Builtin marker(const std::string& name, const std::string& column) {
  return operation(name, "mark", {}, [=](const Call&, Arguments& arguments, DataValue& data) {
    arguments.insert({{"column", column}, {"value", name}});
    if (column == judged_column) arguments["executor"] = true;
    add_unique(data.columns, column);
  });
}

void mismatch_arguments(const Call& call, Arguments& arguments, DataValue& data) {
  arguments["columns"] = data.columns = fields_of(call, data);
  if (data.columns.size() < 2)
    call.evaluator.mismatch(call.value("data"), "examples with two fields or more");
  if (call.has("rate") == call.has("size"))
    call.evaluator.error("missing-argument", call.range, "mismatch needs either a rate or a size");
  arguments["rate"] = call.has("rate") ? call.number("rate", 0, 1, true) : 0.0;
  arguments["size"] = call.has("size") ? call.whole("size", 1) : 0.0;
}

void replace_arguments(const Call& call, Arguments& arguments, DataValue& /*data*/) {
  const std::string pattern = call.get<RegexValue>("pattern", "a /pattern/").pattern;
  if (std::string problem; !RE2(pattern, RE2::Quiet).CheckRewriteString(call.text("with"), &problem))
    call.evaluator.error("bad-pattern", call.expr("with")->range, "{}", problem);
  arguments.insert({{"pattern", pattern}, {"with", call.text("with")}});
}

void select_arguments(const Call& call, Arguments& arguments, DataValue& /*data*/) {
  arguments["among"] = call.evaluator.program.lexicons.at(call.get<LexiconValue>("among", "a lexicon").name);
}

Value add_lexicon(const Call& call, const Arguments& arguments, bool is_table) {
  const StepId step = call.evaluator.add_step(call.name, arguments, call.range);
  const std::string name = fmt::format("{}%{}", call.name, uint32_t{step});
  call.evaluator.program.lexicons.emplace(name, step);
  return {LexiconValue{name, is_table}};
}

Value wordnet(const Call& call) {
  Arguments arguments = file_arguments(call);
  std::get<FileName>(arguments["file"]).path += "/[adnv]*.*";
  call.expr("relation");
  arguments.insert(
      {{"case", std::string("ignore")},
       {"relation", call.choice("relation", {"synonyms", "hypernyms", "antonyms", "related", "bases"})}});
  return add_lexicon(call, arguments, true);
}

Value captured(const Call& call) {
  Arguments arguments = file_arguments(call);
  arguments.insert({{"case", call.choice("case", {"exact", "ignore"})},
                    {"pattern", call.get<RegexValue>("pattern", "a /pattern/").pattern}});
  return add_lexicon(call, arguments, false);
}

}  // namespace

bool reads_examples(std::string_view function) {
  return contains(Texts{"table", "xml", "blocks", "alignments", "trees"}, function);
}

bool holds_examples(const Evaluator& evaluator, const DataValue& data) {
  for (const StepId* id = &data.step; id != nullptr;) {
    const Step& step = evaluator.program.steps[*id];
    if (step.operation == "examples") return true;
    id = step.arguments.find_as<StepId>(step.operation == "concatenate" ? "first" : "data");
  }
  return false;
}

const DataValue& require_examples(Evaluator& evaluator, const Value& value, const Structure& structure,
                                  const std::vector<std::string>& more) {
  const auto& data = evaluator.expect<DataValue>(value, "a corpus");
  if (!holds_examples(evaluator, data))
    evaluator.error(
        "wrong-type", value.range,
        "{} is a structure, and needs examples from table(), xml(), blocks(), alignments() or trees()",
        structure.name);
  require_columns(evaluator, value, field_names(structure), structure.name);
  require_columns(evaluator, value, more, "training");
  return data;
}

std::vector<Builtin> example_overloads() {
  return {
      reader("table", {"header", "separator"}, 0, false, table_arguments),
      operation("shuffle_tokens", "scramble", {"column", "seed"},
                [](const Call& call, Arguments&, DataValue& data) { data.columns = fields_of(call, data); })};
}

std::vector<Builtin> example_builtins() {
  return {
      reader("xml", {"element"}, 0, true,
             [](const Call& call, Arguments& arguments) { arguments["element"] = call.text("element"); }),
      reader("blocks", {}, 0, true, nullptr),
      reader("alignments", {}, 3, false, nullptr),
      reader("trees", {"longest"}, 5, false,
             [](const Call& call, Arguments& arguments) {
               arguments["longest"] = call.has("longest") ? call.whole("longest", 1) : 1e9;
             }),
      marker("yes", answer_column),
      marker("no", answer_column),
      marker("candidates", ranked_column),
      marker("judged", judged_column),
      operation("mismatch", "mismatch", {"rate", "size", "column", "seed"}, mismatch_arguments),
      operation("noisy", "noisy", {"rate", "column", "seed"},
                [](const Call& call, Arguments& arguments, DataValue&) {
                  arguments["rate"] = call.number("rate", 0, 10);
                }),
      operation("shuffle", "shuffle", {"seed"}, [](const Call&, Arguments&, DataValue&) {}),
      operation("replace", "replace", {"column", "pattern", "with"}, replace_arguments),
      operation("select", "select", {"column", "among"}, select_arguments),
      {"wordnet", {"path", "relation"}, wordnet},
      {"captured", {"path", "pattern", "case", "encoding"}, captured},
  };
}

}  // namespace hint
