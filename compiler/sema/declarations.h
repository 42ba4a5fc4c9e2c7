// The meaning of each kind of declaration, and constraints on their way into the Program.
#pragma once

#include "compiler/sema/builtins.h"

namespace hint {

Value evaluate_declaration(Evaluator& evaluator, Entry& entry);
/// The body of a `let`, schema or set of rules that is called at `call`, in a scope that has its arguments.
Value evaluate_function(Evaluator& evaluator, const ast::Declaration& function, const Range& call,
                        Scope& scope);

/// The `features:`, `learner:` and `encoding:` of a task's declaration.
Call task_settings(Evaluator& evaluator, const Entry& task);

/// What `--set` gives for a name, as a value of the same kind as `like`.
Value override_value(Evaluator& evaluator, const std::string& name, const Value& like);

/// The constraints in a value or a list. A bare formula is a hard constraint named by its text.
std::vector<Rule> as_rules(Evaluator& evaluator, const Value& value);
/// Soft if `weight` is null.
void set_strength(Evaluator& evaluator, Rule& rule, const Value* weight);
size_t find_rule(Evaluator& evaluator, const std::vector<Rule>& rules, const ast::Name& name);
Constraint lower_rule(Evaluator& evaluator, const Rule& rule);

/// The constraints of a `constraint` or `constraints` line.
Value constraint_value(Evaluator& evaluator, const ast::Declaration& declaration, const std::string& name,
                       const Range& range, Scope& scope);
Value rule_set_value(Evaluator& evaluator, const ast::Declaration& set, Scope& scope);
Value applied_rules(Evaluator& evaluator, const ast::Declaration& use, Scope& scope);

Value lexicon_value(Evaluator& evaluator, const ast::Declaration& declaration, Scope& scope);

void add_experiment(Evaluator& evaluator, const ast::Declaration& experiment, Scope& scope);
void add_example(Evaluator& evaluator, const ast::Declaration& example, Scope& scope);

}  // namespace hint
