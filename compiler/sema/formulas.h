// Operators, and values seen as formulas.
#pragma once

#include "compiler/sema/templates.h"

namespace hint {

Formula as_formula(Evaluator& evaluator, const Value& value);
SpanSet as_spans(Evaluator& evaluator, const Value& value);

/// Whichever of the two kinds of formula the value is.
std::variant<Formula, Statement> as_either(Evaluator& evaluator, const Value& value);
/// A token formula on its own means `always`.
Statement as_statement(const std::variant<Formula, Statement>& formula);

Value evaluate_operation(Evaluator& evaluator, const ast::Operation& operation, const Range& range,
                         Scope& scope);
Value evaluate_forall(Evaluator& evaluator, const ast::Forall& forall, Scope& scope);

/// `left op right`, for the operators that compare.
Value compare(Evaluator& evaluator, const std::string& op, const Value& left, const Value& right);
Value regex_value(Evaluator& evaluator, const std::string& pattern, const Range& range);

}  // namespace hint
