#include "runtime/constraints/binding.h"

#include <algorithm>

#include "runtime/base/lists.h"
#include "runtime/base/random.h"
#include "runtime/data/label_column.h"

namespace hint {

Binding::Binding(std::vector<Constraint> constraints, Choices choices)
    : constraints_(std::move(constraints)), choices_(std::move(choices)) {}

bool Binding::read(Evidence& evidence) {
  constexpr size_t most_letters = size_t{8} << 20U;
  auto labels = choices_.labels;
  for (const Constraint& constraint : constraints_) {
    for (const Clause& clause : *constraint.clauses) {
      for (const auto& [variable, task] : clause.quantifiers) {
        if (!task.alphabet.empty() || !labels.contains(task.name))
          labels[task.name] = labels_of(task, evidence.batch());
      }
    }
  }
  const bool afresh = labels != bound_labels_ || letters_.size() > most_letters;
  if (afresh) {
    *this = Binding(std::move(constraints_), std::move(choices_));
    instantiate(labels, evidence.lexicons());
    bound_labels_ = std::move(labels);
  }
  given_truths_ = mapped(givens_, [&](const Formula& given) { return evidence.truth(given); });
  for (TableTest& table : tables_)
    table.list_of_token = evidence.look_up(std::get<Allowed>(table.atom->test));
  find_contexts(evidence);
  return afresh;
}

void Binding::instantiate(const std::map<std::string, std::vector<std::string>>& labels,
                          const Lexicons& lexicons) {
  for (size_t c = 0; c < constraints_.size(); ++c) {
    for (const Clause& clause : *constraints_[c].clauses) {
      for (LabelBindings& bindings :
           all_bindings(clause.quantifiers, [&](const Task& task) { return labels.at(task.name); })) {
        auto predicates =
            mapped(clause.predicates, [&](const Formula& f) { return bind_labels(f, bindings); });
        for (const Formula& predicate : predicates) add_leaves(predicate, lexicons);
        instances_.push_back({c, &clause, std::move(bindings), std::move(predicates)});
      }
    }
  }
}

void Binding::add_leaves(const Formula& formula, const Lexicons& lexicons) {
  if (leaves_.count(formula.get()) != 0) return;
  bool decided = false;
  for_each_atom(formula, [&](const Atom& atom) {
    decided =
        decided || (atom.attribute.source.is_task() && contains(choices_.tasks, atom.attribute.source.name));
  });
  if (!decided) {
    const size_t index = given_texts_.intern(to_text(formula));
    if (index == givens_.size()) givens_.push_back(formula);
    leaves_[formula.get()] = {Leaf::Kind::given, index};
  } else if (const auto* negation = std::get_if<Not>(&formula->form)) {
    add_leaves(negation->operand, lexicons);
  } else if (const auto* both = std::get_if<Connect>(&formula->form)) {
    add_leaves(both->left, lexicons);
    add_leaves(both->right, lexicons);
  } else {
    const Atom& atom = std::get<Atom>(formula->form);
    const size_t task =
        std::ranges::find(choices_.tasks, atom.attribute.source.name) - choices_.tasks.begin();
    if (std::holds_alternative<Allowed>(atom.test)) {
      leaves_[formula.get()] = {Leaf::Kind::table, tables_.size()};
      tables_.push_back({&atom, task});
      return;
    }
    leaves_[formula.get()] = {Leaf::Kind::choice, choice_truths_.size()};
    const AtomCheck check = atom_check(atom, lexicons);
    choice_truths_.push_back(mapped(
        choices_.values, [&](const auto& values) { return static_cast<uint8_t>(check(values[task])); }));
  }
}

Truths Binding::by_choice(const Formula& formula, size_t token, const Evidence& evidence) const {
  const auto found = leaves_.find(formula.get());
  if (found == leaves_.end()) {
    if (const auto* negation = std::get_if<Not>(&formula->form))
      return negated(by_choice(negation->operand, token, evidence));
    const auto& both = std::get<Connect>(formula->form);
    return connected(both.connective, by_choice(both.left, token, evidence),
                     by_choice(both.right, token, evidence));
  }
  const Leaf& leaf = found->second;
  if (leaf.kind == Leaf::Kind::given) return Truths(choices_.values.size(), given_truths_[leaf.index][token]);
  if (leaf.kind == Leaf::Kind::choice) return choice_truths_[leaf.index];
  const TableTest& table = tables_[leaf.index];
  return mapped(choices_.values, [&](const auto& values) {
    return static_cast<uint8_t>(table_allows(evidence.label_list(table.list_of_token[token]),
                                             table.atom->attribute.source.kind, values[table.task]));
  });
}

void Binding::add_context(size_t token, const Evidence& evidence) {
  std::vector<uint64_t> bits;
  for (const Instance& instance : instances_) {
    bits.assign(choices_.values.size(), 0);
    for (size_t p = 0; p < instance.predicates.size(); ++p) {
      const Truths truths = by_choice(instance.predicates[p], token, evidence);
      for (size_t y = 0; y < bits.size(); ++y) bits[y] |= uint64_t{truths[y]} << p;
    }
    for (const uint64_t truths : bits) letters_.push_back(instance.clause->letter_of(truths));
  }
  ++contexts_;
}

void Binding::find_contexts(const Evidence& evidence) {
  std::vector<uint64_t> keys(evidence.batch().tokens());
  size_t stage = 0;
  unsigned used = 0;
  const auto renumber = [&] {
    if (stage == numberings_.size()) numberings_.emplace_back();
    auto& numbers = numberings_[stage++];
    for (uint64_t& key : keys) key = numbers.try_emplace(scramble(key), numbers.size()).first->second;
    used = 32;
  };
  const auto pack = [&](const auto& values, unsigned bits) {
    if (used + bits > 64) renumber();
    std::ranges::transform(keys, values, keys.begin(),
                           [bits](uint64_t key, uint64_t value) { return key << bits | value; });
    used += bits;
  };
  for (const Truths& truths : given_truths_) pack(truths, 1);
  for (const TableTest& table : tables_) pack(table.list_of_token, 32);
  if (used > 0) renumber();
  context_of_token_.assign(keys.begin(), keys.end());
  for (size_t t = 0; t < keys.size(); ++t) {
    if (keys[t] == contexts_) add_context(t, evidence);
  }
}

size_t Binding::violations(size_t instance, const Sequence& sequence, std::span<const Label> path) const {
  const Automaton& automaton = instances_[instance].automaton();
  const std::span<const uint32_t> context = contexts(sequence);
  State state{};
  size_t count = 0;
  for (size_t t = 0; t < context.size(); ++t) {
    const Arc& arc = automaton.arc(state, letters(context[t], instance)[path.empty() ? Label() : path[t]]);
    state = arc.target;
    count += arc.violations;
  }
  return count + automaton.at_end(state);
}

std::vector<size_t> Binding::violations(const Sequence& sequence, std::span<const Label> path) const {
  std::vector<size_t> counts(constraints_.size());
  for (size_t i = 0; i < instances_.size(); ++i)
    counts[instances_[i].constraint] += violations(i, sequence, path);
  return counts;
}

std::vector<std::string> Binding::broken(const Sequence& sequence, std::span<const Label> path) const {
  const std::vector<size_t> counts = violations(sequence, path);
  std::vector<std::string> names;
  for (size_t c = 0; c < counts.size(); ++c) {
    if (counts[c] > 0 && constraints_[c].strength == Strength::hard) names.push_back(constraints_[c].name);
  }
  return names;
}

}  // namespace hint
