// Values seen as formulas, and `forall`.
#include "compiler/sema/formulas.h"

#include <llvm/Support/SaveAndRestore.h>

#include "compiler/sema/builtins.h"
#include "runtime/base/lists.h"

namespace hint {
namespace {

/// The labels of a list, all of one task, as one value.
std::optional<LabelsValue> merged_labels(const Value& value) {
  std::optional<LabelsValue> all;
  for (const Value& item : items_of(value)) {
    const auto* labels = item.as<LabelsValue>();
    if (labels == nullptr || (all && all->task.name != labels->task.name)) return std::nullopt;
    if (!all || labels->whole()) all = *labels;
    if (all->whole()) continue;
    for (const std::string& label : labels->chosen.labels) add_unique(all->chosen.labels, label);
    for (const std::string& variable : labels->chosen.variables) add_unique(all->chosen.variables, variable);
  }
  return all;
}

/// Balanced, so that a long list does not nest deeply.
Statement all_of(std::span<const Statement> parts) {
  if (parts.empty()) return make_statement(Always{make_formula(Constant{true})});
  if (parts.size() == 1) return parts[0];
  return make_statement(Junction{Connective::conjunction, all_of(parts.first(parts.size() / 2)),
                                 all_of(parts.subspan(parts.size() / 2))});
}

template <class Make>
Builtin unary(std::string name, std::string parameter, Make make) {
  return {std::move(name), {parameter}, [parameter, make](const Call& call) {
            const Value value = call.value(parameter);
            return items_of(value).empty() ? Value{Absent{}} : Value{make(call.evaluator, value)};
          }};
}

Formula elsewhere(Evaluator& evaluator, const Value& value) {
  const Formula formula = as_formula(evaluator, value);
  for_each_atom(formula, [&](const Atom& atom) {
    if (atom.attribute.source.is_task())
      evaluator.error("wrong-type", value.range, "elsewhere() reads only words and inputs, not the task {}",
                      atom.attribute.source.name);
  });
  return make_formula(Atom{{{Source::Kind::elsewhere, "", formula}}, OneOf{{"yes"}}});
}

DomainValue labels(Evaluator& evaluator, const Value& value) {
  const auto& task = evaluator.expect<LabelsValue>(value, "a task");
  if (!task.whole()) evaluator.mismatch(value, "a task");
  return {task.task};
}

}  // namespace

SpanSet as_spans(Evaluator& evaluator, const Value& value) {
  if (const auto* lexicon = value.as<LexiconValue>(); lexicon != nullptr && !lexicon->is_table) {
    const Attribute position{{Source::Kind::phrase, lexicon->name}};
    return {lexicon->name, make_formula(Atom{position, OneOf{{"B", "I", "L", "U"}}}),
            make_formula(Atom{position, OneOf{{"B", "U"}}})};
  }
  const std::optional<LabelsValue> labels = merged_labels(value);
  if (!labels || labels->task.kind != TaskKind::spans)
    evaluator.mismatch(value, "spans (a spans task, its labels, or a lexicon)");
  const Formula inside = make_formula(Atom{{labels->source()}, labels->chosen});
  return {to_text(inside).substr(std::string_view("inside ").size()), inside,
          make_formula(
              Atom{{labels->source()}, HasLabel{labels->chosen.labels, labels->chosen.variables, true}})};
}

std::variant<Formula, Statement> as_either(Evaluator& evaluator, const Value& value) {
  if (const auto* formula = value.as<Formula>()) return *formula;
  if (const auto* statement = value.as<Statement>()) return *statement;
  if (const auto* truth = value.as<bool>()) return make_formula(Constant{*truth});
  if (const auto* set = value.as<RulesValue>()) {
    if (set->rules.size() == 1) return set->rules[0].formula;
    return all_of(mapped(set->rules, [](const Rule& rule) { return as_statement(rule.formula); }));
  }
  if (const auto* lexicon = value.as<LexiconValue>(); lexicon != nullptr && !lexicon->is_table)
    return as_spans(evaluator, value).inside;
  const std::optional<LabelsValue> labels = merged_labels(value);
  if (!labels)
    evaluator.mismatch(value,
                       value.as<FeatureSet>() != nullptr ? "a formula, such as word == \"in\"" : "a formula");
  if (labels->whole() && labels->task.kind == TaskKind::tags) {
    evaluator.error("wrong-type", value.range, "every token has a {0} tag; name one, as in {0}.{1}",
                    labels->task.name, labels->task.alphabet.empty() ? "X" : labels->task.alphabet[0]);
  }
  return make_formula(Atom{{labels->source()}, labels->chosen});
}

Formula as_formula(Evaluator& evaluator, const Value& value) {
  const auto either = as_either(evaluator, value);
  if (const auto* formula = std::get_if<Formula>(&either)) return *formula;
  evaluator.mismatch({std::get<Statement>(either), value.range}, "a token formula");
}

Statement as_statement(const std::variant<Formula, Statement>& formula) {
  const auto* token = std::get_if<Formula>(&formula);
  return token != nullptr ? make_statement(Always{*token}) : std::get<Statement>(formula);
}

Value evaluate_forall(Evaluator& evaluator, const ast::Forall& forall, Scope& scope) {
  const Value domain = evaluator.evaluate(forall.domain, scope);
  std::vector<Statement> bodies;
  const auto add_body = [&](Value value) {
    Scope inner(&scope);
    inner.bind(forall.variable.text, std::move(value));
    const Value body = evaluator.evaluate(forall.body, inner);
    if (body.as<Absent>() == nullptr) bodies.push_back(as_statement(as_either(evaluator, body)));
  };
  const auto* labels = domain.as<DomainValue>();
  if (labels == nullptr) {
    if (domain.as<ListValue>() == nullptr && domain.as<Absent>() == nullptr)
      evaluator.mismatch(domain, "labels(task) or a list");
    for (const Value& item : items_of(domain)) add_body(item);
    return bodies.empty() ? Value{Absent{}} : Value{all_of(bodies)};
  }
  // A schema's variable must differ from any of the same name around its call.
  const llvm::SaveAndRestore<size_t> depth(evaluator.quantifier_depth, evaluator.quantifier_depth + 1);
  const std::string variable = forall.variable.text + std::string(evaluator.quantifier_depth - 1, '\'');
  add_body({LabelsValue{labels->task, {{}, {variable}}}});
  return bodies.empty() ? Value{Absent{}}
                        : Value{make_statement(ForAll{{variable, labels->task}, bodies[0]})};
}

std::vector<Builtin> formula_builtins() {
  return {
      unary("count", "spans",
            [](Evaluator& e, const Value& v) {
              if (const auto* tag = v.as<LabelsValue>();
                  v.as<Formula>() != nullptr || (tag != nullptr && tag->task.kind == TaskKind::tags)) {
                e.error("wrong-type", v.range, "count() counts spans; to count tokens, write tokens({})",
                        e.sources.brief(v.range));
              }
              return MeasureValue{as_spans(e, v).begins};
            }),
      unary("tokens", "formula", [](Evaluator& e, const Value& v) { return MeasureValue{as_formula(e, v)}; }),
      unary("length", "spans", [](Evaluator& e, const Value& v) { return MeasureValue{as_spans(e, v)}; }),
      unary("labels", "task", labels),
      unary("elsewhere", "formula", elsewhere),
  };
}

}  // namespace hint
