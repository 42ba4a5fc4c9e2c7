// The meaning of each operator.
#include <cmath>

#include "compiler/sema/data.h"
#include "compiler/sema/declarations.h"
#include "compiler/sema/formulas.h"
#include "compiler/sema/structures.h"
#include "runtime/base/lists.h"

namespace hint {
namespace {

bool is_one_of(std::string_view op, std::initializer_list<std::string_view> ops) { return contains(ops, op); }

/// A pattern, or nothing if it mentions `none`.
Pattern pattern_of(Evaluator& evaluator, const ast::Expr& expr, Scope& scope) {
  const auto& [op, operands] = std::get<ast::Operation>(expr->form);
  const auto make = [](decltype(PatternNode::form) form) {
    return std::make_shared<const PatternNode>(PatternNode{std::move(form)});
  };
  if (op == "any") return make(make_formula(Constant{true}));
  if (op == "token") {
    const Value value = evaluator.evaluate(operands[0], scope);
    return items_of(value).empty() ? nullptr : make(as_formula(evaluator, value));
  }
  if (op == "repeat") {
    const auto bound = [&](size_t i, size_t least) {
      return evaluator.whole_number(evaluator.evaluate(operands[i], scope), least, 1'000'000'000);
    };
    Repetition repetition{pattern_of(evaluator, operands[0], scope), bound(1, 0)};
    if (operands.size() > 2) repetition.most = bound(2, repetition.least);
    return repetition.body ? make(repetition) : nullptr;
  }
  std::vector<Pattern> parts =
      mapped(operands, [&](const ast::Expr& part) { return pattern_of(evaluator, part, scope); });
  if (contains(parts, nullptr)) return nullptr;
  return op == "then" ? make(Concatenation{std::move(parts)}) : make(Alternation{std::move(parts)});
}

/// Shows where the parentheses go when a token formula is joined with a sequence formula.
[[noreturn]] void mixed(Evaluator& evaluator, const ast::Operation& operation, const Range& range,
                        bool left_is_token) {
  const auto text = [&](const ast::Expr& expr) { return evaluator.sources.brief(expr->range); };
  const std::string left = text(operation.operands[0]);
  const std::string right = text(operation.operands[1]);
  std::string fix = left_is_token ? fmt::format("`always ({}) {} {}`", left, operation.op, right)
                                  : fmt::format("`{} {} always ({})`", left, operation.op, right);
  const auto* prefix = std::get_if<ast::Operation>(&operation.operands[0]->form);
  if (!left_is_token && prefix != nullptr &&
      is_one_of(prefix->op, {"always", "never", "exists", "each-has"}) && !left.starts_with('(')) {
    const std::string inner = text(prefix->operands.back());
    fix = fmt::format("`{}({} {} {})` or {}", left.substr(0, left.size() - inner.size()), inner, operation.op,
                      right, fix);
  }
  evaluator.error("mixed-formulas", range,
                  "`{}` is about one token, but `{}` is about the whole sequence; write {}",
                  left_is_token ? left : right, left_is_token ? right : left, fix);
}

Value connective(Evaluator& evaluator, const ast::Operation& operation, const Range& range,
                 const std::vector<Value>& values) {
  const std::string& op = operation.op;
  const Connective kind = op == "and"   ? Connective::conjunction
                          : op == "iff" ? Connective::equivalence
                                        : Connective::disjunction;
  const auto left = as_either(evaluator, values[0]);
  const auto right = as_either(evaluator, values[1]);
  if (left.index() != right.index())
    mixed(evaluator, operation, range, std::holds_alternative<Formula>(left));
  if (const auto* token = std::get_if<Formula>(&left))
    return {make_formula(Connect{kind, op == "implies" ? ~*token : *token, std::get<Formula>(right)})};
  const auto& first = std::get<Statement>(left);
  return {make_statement(
      Junction{kind, op == "implies" ? make_statement(Denial{first}) : first, std::get<Statement>(right)})};
}

Value prefix(Evaluator& evaluator, const std::string& op, const Value& operand) {
  if (op == "not") {
    const auto either = as_either(evaluator, operand);
    const auto* token = std::get_if<Formula>(&either);
    return token != nullptr ? Value{~*token} : Value{make_statement(Denial{std::get<Statement>(either)})};
  }
  if (is_one_of(op, {"inside", "begins", "ends"})) {
    const SpanSet spans = as_spans(evaluator, operand);
    return {op == "inside" ? spans.inside : op == "begins" ? spans.begins : spans.ends()};
  }
  const Formula formula = as_formula(evaluator, operand);
  if (op == "prev" || op == "next") return {shifted(op == "prev" ? -1 : 1, formula)};
  if (op == "exists") return {make_statement(Count{formula, {1}})};
  return {make_statement(Always{op == "never" ? ~formula : formula})};
}

Value relation(Evaluator& evaluator, const std::string& op, const Value& left, const Value& right) {
  using Kind = Relation::Kind;
  const SpanSet first = as_spans(evaluator, left);
  const SpanSet second = as_spans(evaluator, right);
  if (op == "before") return {make_statement(Before{first, second})};
  return {make_statement(EachSpan{first, Relation{op == "within"   ? Kind::within
                                                  : op == "aligns" ? Kind::aligns
                                                  : op == "avoids" ? Kind::avoids
                                                                   : Kind::covers,
                                                  second}})};
}

Value arithmetic(Evaluator& evaluator, const std::string& op, const Range& range,
                 const std::vector<Value>& values) {
  if (op == "+" && values[0].as<DataValue>() != nullptr)
    return concatenation(evaluator, values[0], values[1], range);
  if (const auto* text = values[0].as<std::string>(); text != nullptr && op == "+") {
    const std::string joined = *text + evaluator.expect<std::string>(values[1], "a string");
    if (joined.size() > 100'000) evaluator.error("too-large", range, "this string is too long");
    return {joined};
  }
  const double a =
      evaluator.expect<double>(values[0], op == "+" ? "a number, a string or a corpus" : "a number");
  if (op == "negate") return {0 - a};
  const double b = evaluator.expect<double>(values[1], "a number");
  if (op != "..") {
    const double result = op == "+" ? a + b : op == "-" ? a - b : a * b;
    if (!std::isfinite(result)) evaluator.error("bad-number", range, "this number is out of range");
    return {result};
  }
  if (a != std::floor(a) || b != std::floor(b) || b < a || b - a > 10'000) {
    evaluator.error("bad-number", range, "a range runs upwards over at most 10000 whole numbers");
  }
  ListValue numbers;
  for (size_t i = 0; i <= static_cast<size_t>(b - a); ++i)
    numbers.items.push_back({a + static_cast<double>(i), range});
  return {numbers};
}

Value index(Evaluator& evaluator, const Value& object, const Value& key) {
  if (const auto* list = object.as<ListValue>();
      list != nullptr && !list->items.empty() && (list->items[0].as<DataValue>() != nullptr)) {
    return list->items[evaluator.whole_number(key, 0, list->items.size() - 1)];
  }
  const auto* table = object.as<LexiconValue>();
  if (table == nullptr || !table->is_table) return {at_offsets(evaluator, object, key)};
  const Attribute attribute = as_attribute(evaluator, key);
  if (attribute.source.is_task()) evaluator.mismatch(key, "a word or an input to look up");
  return {Allowed{table->name, attribute}};
}

/// `none` drops out of alternatives and of sums, and takes any other formula with it.
std::optional<Value> without_absent(const std::string& op, const std::vector<Value>& values) {
  const auto absent = [&](const Value& value) {
    return value.as<Absent>() != nullptr ||
           (value.as<ListValue>() != nullptr && !value.as<ListValue>()->items.empty() &&
            items_of(value).empty());
  };
  if (std::ranges::none_of(values, absent)) return std::nullopt;
  const Value& other = absent(values[0]) ? values.back() : values[0];
  const bool stays = op == "or" || (op == "unless" && !absent(values[0])) ||
                     (op == "and" && other.as<Statement>() != nullptr);
  return stays ? other : Value{Absent{}};
}

}  // namespace

Value evaluate_operation(Evaluator& evaluator, const ast::Operation& operation, const Range& range,
                         Scope& scope) {
  const std::string& op = operation.op;
  if (op == "sequence" || op == "each-is") {
    const Value spans = op == "each-is" ? evaluator.evaluate(operation.operands[0], scope) : Value{true};
    const Pattern pattern = pattern_of(evaluator, operation.operands.back(), scope);
    if (!pattern || items_of(spans).empty()) return {Absent{}};
    return {op == "sequence" ? make_statement(Follows{pattern})
                             : make_statement(EachSpan{as_spans(evaluator, spans), pattern})};
  }
  if (evaluator.draft != nullptr && is_one_of(op, {"exists", "never", "always"}))
    return over_wildcards(evaluator, op, operation.operands[0], scope);
  const std::vector<Value> values = evaluator.evaluate_all(operation.operands, scope);
  if (op == "list") return {ListValue{values}};
  if (std::optional<Value> rest = without_absent(op, values)) return *rest;
  const bool on_numbers =
      is_one_of(op, {"+", "-", "*", "negate"}) &&
      std::ranges::all_of(values, [](const Value& v) { return v.as<double>() != nullptr; });
  if (evaluator.draft != nullptr && op != ".." && !on_numbers)
    return structure_operator(evaluator, op, values, range);
  if (is_one_of(op, {"soft", "weight", "without"})) {
    RulesValue set{as_rules(evaluator, values[0])};
    if (op == "without")
      evaluator.error("wrong-type", range, "`without` belongs in the braces of a `constraints` line");
    for (Rule& rule : set.rules) set_strength(evaluator, rule, op == "weight" ? &values[1] : nullptr);
    return {set};
  }
  if (is_one_of(op, {"and", "or", "implies", "iff", "unless"}))
    return connective(evaluator, operation, range, values);
  if (is_one_of(op, {"within", "aligns", "avoids", "covers", "before"}))
    return relation(evaluator, op, values[0], values[1]);
  if (is_one_of(op, {"+", "-", "*", "..", "negate"})) return arithmetic(evaluator, op, range, values);
  if (op == "index") return index(evaluator, values[0], values[1]);
  if (op == "&") return {conjoined(evaluator, values[0], values[1])};
  if (op == "each-has")
    return {make_statement(EachSpan{as_spans(evaluator, values[0]), as_formula(evaluator, values[1])})};
  return values.size() == 1 ? prefix(evaluator, op, values[0]) : compare(evaluator, op, values[0], values[1]);
}

}  // namespace hint
