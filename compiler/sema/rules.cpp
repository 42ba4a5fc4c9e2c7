// Constraints, schemas and sets of rules.
#include "compiler/lower/lower.h"
#include "compiler/sema/declarations.h"
#include "compiler/sema/formulas.h"
#include "runtime/base/lists.h"
#include "runtime/base/wording.h"

namespace hint {
namespace {

std::string own_name(const Rule& rule) { return rule.name.substr(rule.name.rfind('.') + 1); }

/// One entry in the braces of a `constraints` line.
void adjust(Evaluator& evaluator, std::vector<Rule>& rules, const ast::Expr& entry, Scope& scope) {
  const auto* change = std::get_if<ast::Operation>(&entry->form);
  const bool known =
      change != nullptr && (change->op == "soft" || change->op == "without" || change->op == "weight");
  const auto* name = known ? std::get_if<ast::Reference>(&change->operands[0]->form) : nullptr;
  if (name == nullptr)
    evaluator.error("wrong-type", entry->range, "write `soft rule`, `rule weight 2` or `without rule`");
  const size_t index = find_rule(evaluator, rules, {name->name, change->operands[0]->range});
  if (change->op == "without") {
    rules.erase(rules.begin() + static_cast<ptrdiff_t>(index));
    return;
  }
  const Value weight = change->op == "weight" ? evaluator.evaluate(change->operands[1], scope) : Value();
  set_strength(evaluator, rules[index], change->op == "weight" ? &weight : nullptr);
}

}  // namespace

void set_strength(Evaluator& evaluator, Rule& rule, const Value* weight) {
  rule.strength = weight != nullptr ? Strength::weighted : Strength::soft;
  rule.weight = weight != nullptr ? evaluator.expect<double>(*weight, "a number") : 0;
  if (weight != nullptr && (rule.weight < 0 || rule.weight > 1e15)) {
    evaluator.error(
        "bad-number", weight->range,
        "a weight is the cost of a violation, from 0 to 1e15; to reward something, penalise its opposite");
  }
}

size_t find_rule(Evaluator& evaluator, const std::vector<Rule>& rules, const ast::Name& name) {
  const std::vector<std::string> names = mapped(rules, own_name);
  if (const auto found = std::ranges::find(names, name.text); found != names.end())
    return found - names.begin();
  const std::string near = did_you_mean(name.text, names);
  evaluator.error("unknown-name", name.range, "this set has no rule {}{}", name.text,
                  near.empty() && !names.empty() ? "; it has " + listing(names) : near);
}

std::vector<Rule> as_rules(Evaluator& evaluator, const Value& value) {
  std::vector<Rule> rules;
  for (const Value& item : items_of(value)) {
    if (const auto* set = item.as<RulesValue>()) {
      append(rules, set->rules);
    } else {
      rules.push_back(
          {evaluator.sources.brief(item.range), as_either(evaluator, item), Strength::hard, 0, item.range});
    }
  }
  return rules;
}

Value constraint_value(Evaluator& evaluator, const ast::Declaration& declaration, const std::string& name,
                       const Range& range, Scope& scope) {
  const Value body = evaluator.evaluate(declaration.value, scope);
  if (body.as<Absent>() != nullptr) return body;
  Rule rule{name, as_either(evaluator, body), Strength::hard, 0, range};
  if (declaration.modifier == "soft") set_strength(evaluator, rule, nullptr);
  if (declaration.weight) {
    const Value weight = evaluator.evaluate(declaration.weight, scope);
    set_strength(evaluator, rule, &weight);
  }
  return {RulesValue{{rule}}};
}

Value rule_set_value(Evaluator& evaluator, const ast::Declaration& set, Scope& scope) {
  scope.prefix = set.name.text + ".";
  std::vector<Entry*> lines =
      mapped(set.body, [&](const ast::Declaration& line) { return &scope.declare(line, evaluator.sources); });
  RulesValue result;
  for (Entry* line : lines) {
    if (line->declaration->parameters || line->declaration->keyword != "constraint") continue;
    append(result.rules, as_rules(evaluator, evaluator.force(*line)));
  }
  return {result};
}

Value applied_rules(Evaluator& evaluator, const ast::Declaration& use, Scope& scope) {
  RulesValue set = evaluator.expect<RulesValue>(evaluator.evaluate(use.value, scope), "a set of rules");
  for (const ast::Item& item : use.items) adjust(evaluator, set.rules, item.value, scope);
  for (Rule& rule : set.rules) {
    rule.name = scope.prefix + use.name.text + "." + own_name(rule);
    rule.range = use.name.range;
  }
  return {set};
}

Constraint lower_rule(Evaluator& evaluator, const Rule& rule) {
  const Statement statement = as_statement(rule.formula);
  const std::string text = to_text(statement);
  const auto [entry, is_new] = evaluator.lowered.emplace(text, nullptr);
  if (!is_new && !entry->second) throw AlreadyReported();
  try {
    const auto lower = [&] { return lower_statement(statement); };
    if (is_new)
      entry->second =
          std::make_shared<const std::vector<Clause>>(located(evaluator.sources.place(rule.range), lower));
  } catch (const OverBudget&) {
    evaluator.error("too-large", rule.range,
                    "the constraint {} needs too large an automaton; split it into smaller constraints, or "
                    "make it look less far",
                    rule.name);
  }
  return {rule.name, text, rule.strength, rule.weight, entry->second};
}

}  // namespace hint
