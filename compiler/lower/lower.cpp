#include "compiler/lower/lower.h"

#include <algorithm>
#include <numeric>

#include "compiler/automata/construct.h"
#include "compiler/automata/token_theory.h"
#include "compiler/lower/counters.h"
#include "runtime/base/diagnostic.h"
#include "runtime/base/lists.h"
#include "runtime/base/match.h"

namespace hint {
namespace {

constexpr size_t work_per_constraint = 400'000'000;

/// Builds the one automaton of a formula that is not a sum. All of its parts share one alphabet, so they are
/// first collected as counters, with a plan for combining their automata.
class ClauseBuilder {
 public:
  ClauseBuilder(Neighbours neighbours, Budget& budget) : neighbours_(neighbours), budget_(budget) {}

  Clause build(const Statement& statement) && {
    const Plan plan = plan_for(statement, {});
    if (clause_.predicates.size() > 64) throw OverBudget();
    std::vector<size_t> all(clause_.predicates.size());
    std::iota(all.begin(), all.end(), 0);
    const TokenTheory theory(clause_.predicates, {});
    for (const TokenTheory::Token& token : theory.tokens(all, budget_))
      clause_.letters.push_back(theory.truths(all, token));
    sort_unique(clause_.letters);
    clause_.automaton =
        plan({clause_.letters, [&](const Formula& formula) {
                const auto found = predicate_of_.find(formula);
                return found != predicate_of_.end() ? std::optional(found->second) : std::nullopt;
              }});
    if (std::holds_alternative<Always>(statement->form)) clause_.blame = Blame::token;
    if (const auto* each = std::get_if<EachSpan>(&statement->form)) {
      clause_.blame = Blame::span;
      clause_.span_begins = each->spans.begins;
    }
    return std::move(clause_);
  }

 private:
  using Plan = std::function<Automaton(const Alphabet&)>;

  bool is_predicate(const Formula& formula) const {
    return match(
        formula->form, [&](const Not& f) { return is_predicate(f.operand); },
        [&](const Connect& f) { return is_predicate(f.left) && is_predicate(f.right); },
        [&](const Shift& f) {
          bool given = neighbours_ == Neighbours::in_predicates;
          for_each_atom(f.operand,
                        [&](const Atom& atom) { given = given && !atom.attribute.source.is_task(); });
          return given;
        },
        [](const auto&) { return true; });
  }

  /// The largest parts that read no label but their own token's become the predicates.
  void add_predicates(const Formula& formula) {
    budget_.spend(20 * formula->size);
    if (std::holds_alternative<Constant>(formula->form)) return;
    if (const auto* negation = std::get_if<Not>(&formula->form)) return add_predicates(negation->operand);
    if (is_predicate(formula)) {
      const size_t index = predicate_of_[formula] = add_unique(texts_, to_text(formula));
      if (index == clause_.predicates.size()) clause_.predicates.push_back(formula);
    } else if (const auto* shift = std::get_if<Shift>(&formula->form)) {
      add_predicates(shift->operand);
    } else {
      add_predicates(std::get<Connect>(formula->form).left);
      add_predicates(std::get<Connect>(formula->form).right);
    }
  }

  Plan joined(Connective connective, Plan left, Plan right) {
    return [this, connective, left = std::move(left), right = std::move(right)](const Alphabet& alphabet) {
      return combine(
          left(alphabet), right(alphabet), [&](bool a, bool b) { return connect(connective, a, b); },
          budget_);
    };
  }

  Plan plan_for_all(const ForAll& all, LabelBindings labels) {
    const auto& [variable, task] = all.quantifier;
    if (task.alphabet.empty()) {
      fail("open-forall", {},
           "a forall under `not`, `or`, `implies`, `iff` or `unless` needs to know its labels; give {} an "
           "alphabet, or move the forall to the front",
           task.name);
    }
    Plan plan;
    for (const std::string& label : task.alphabet) {
      labels[variable] = label;
      plan = plan ? joined(Connective::conjunction, std::move(plan), plan_for(all.body, labels))
                  : plan_for(all.body, labels);
    }
    return plan;
  }

  Plan plan_for(const Statement& statement, const LabelBindings& labels) {
    budget_.spend(20'000);
    return match(
        statement->form,
        [&](const Denial& s) -> Plan {
          return [this, operand = plan_for(s.operand, labels)](const Alphabet& alphabet) {
            const Automaton automaton = operand(alphabet);
            return combine(
                automaton, automaton, [](bool met, bool) { return !met; }, budget_);
          };
        },
        [&](const Junction& s) {
          Plan left = plan_for(s.left, labels);
          return joined(s.connective, std::move(left), plan_for(s.right, labels));
        },
        [&](const ForAll& s) { return plan_for_all(s, labels); },
        [&](const auto& basic) -> Plan {
          Counter counter = counter_of(basic, budget_);
          for (Formula& mark : counter.marks) add_predicates(mark = bind_labels(mark, labels));
          return
              [this, counter](const Alphabet& alphabet) { return to_automaton(counter, alphabet, budget_); };
        });
  }

  Neighbours neighbours_;
  Budget& budget_;
  Clause clause_;
  std::vector<std::string> texts_;
  std::map<Formula, size_t> predicate_of_;
};

void add_clauses(const Statement& statement, std::vector<Quantifier> quantifiers, Neighbours neighbours,
                 Budget& budget, std::vector<Clause>& clauses) {
  if (const auto* all = std::get_if<ForAll>(&statement->form)) {
    quantifiers.push_back(all->quantifier);
    add_clauses(all->body, std::move(quantifiers), neighbours, budget, clauses);
  } else if (const auto* sum = std::get_if<Junction>(&statement->form);
             sum != nullptr && sum->connective == Connective::conjunction) {
    add_clauses(sum->left, quantifiers, neighbours, budget, clauses);
    add_clauses(sum->right, std::move(quantifiers), neighbours, budget, clauses);
  } else {
    // Refuses now what could not be bound later.
    all_bindings(quantifiers, [](const Task& task) { return task.alphabet; });
    clauses.emplace_back(ClauseBuilder(neighbours, budget).build(statement)).quantifiers =
        std::move(quantifiers);
  }
}

}  // namespace

std::vector<Clause> lower_statement(const Statement& statement, Neighbours neighbours) {
  Budget budget(work_per_constraint);
  std::vector<Clause> clauses;
  add_clauses(statement, {}, neighbours, budget, clauses);
  return clauses;
}

std::vector<Clause> lower_statement(const Statement& statement) {
  try {
    return lower_statement(statement, Neighbours::in_predicates);
  } catch (const OverBudget&) {
    return lower_statement(statement, Neighbours::in_automata);
  }
}

}  // namespace hint
