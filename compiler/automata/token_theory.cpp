#include "compiler/automata/token_theory.h"

#include <algorithm>
#include <set>

#include "runtime/base/lists.h"
#include "runtime/base/wording.h"
#include "runtime/program/program.h"
#include "runtime/program/text_functions.h"

namespace hint {
namespace {

/// The atom, if it only compares one value with those that it lists.
const Atom* finite_test(const Formula& formula) {
  const auto* atom = std::get_if<Atom>(&formula->form);
  if (atom == nullptr || has_many_values(atom->attribute)) return nullptr;
  const auto* label = std::get_if<HasLabel>(&atom->test);
  return std::holds_alternative<OneOf>(atom->test) || (label != nullptr && label->variables.empty())
             ? atom
             : nullptr;
}

void add_label(std::vector<std::string>& values, Source::Kind kind, const std::string& label) {
  if (kind != Source::Kind::spans) {
    values.push_back(label);
  } else {
    append(values, std::vector{span_tag('B', label), span_tag('I', label)});
  }
}

}  // namespace

TokenTheory::TokenTheory(const std::vector<Formula>& predicates, const std::vector<Task>& tasks) {
  for (const Formula& predicate : predicates) roots_.push_back(add(predicate));
  for (Variable& variable : variables_) {
    if (variable.values.empty()) continue;
    const Task* task = find_task(tasks, variable.name);
    if (task == nullptr || task->alphabet.empty()) {
      sort_unique(variable.values);
    } else {
      variable.values.clear();
      for (const std::string& label : task->alphabet) add_label(variable.values, variable.kind, label);
    }
    if (variable.kind == Source::Kind::spans) variable.values.insert(variable.values.begin(), "O");
  }
  for (Node& node : nodes_) {
    if (node.variable == any) continue;
    const Atom* atom = finite_test(node.formula);
    if (atom == nullptr) node.by_value = {false, true};
    for (const std::string& value : variables_[node.variable].values) {
      const auto* listed = std::get_if<OneOf>(&atom->test);
      node.by_value.push_back(
          listed != nullptr ? std::ranges::binary_search(listed->values, value)
                            : has_label(std::get<HasLabel>(atom->test), atom->attribute.source.kind, value));
    }
  }
}

int TokenTheory::variable_of(const Formula& leaf) {
  const Atom* atom = finite_test(leaf);
  const std::string name = atom != nullptr ? to_text(atom->attribute) : to_text(leaf);
  const auto index = std::ranges::find(variables_, name, &Variable::name) - variables_.begin();
  if (index == std::ssize(variables_)) variables_.push_back({name});
  if (atom == nullptr) return static_cast<int>(index);
  Variable& variable = variables_[index];
  if (atom->attribute.calls.empty()) variable.kind = atom->attribute.source.kind;
  add_label(variable.values, variable.kind, other);
  if (const auto* listed = std::get_if<OneOf>(&atom->test)) {
    append(variable.values, listed->values);
    if (contains(listed->values, other)) variable.values.emplace_back("\n");
  } else {
    for (const std::string& label : std::get<HasLabel>(atom->test).labels)
      add_label(variable.values, variable.kind, label);
  }
  return static_cast<int>(index);
}

size_t TokenTheory::add(const Formula& formula) {
  Node node{formula};
  if (const auto* negation = std::get_if<Not>(&formula->form)) {
    node.left = add(negation->operand);
  } else if (const auto* both = std::get_if<Connect>(&formula->form)) {
    node.left = add(both->left);
    node.right = add(both->right);
  } else if (!std::holds_alternative<Constant>(formula->form)) {
    node.variable = variable_of(formula);
  }
  nodes_.push_back(std::move(node));
  return nodes_.size() - 1;
}

TokenTheory::Verdict TokenTheory::evaluate(size_t index, const Token& token, bool settle) const {
  const Node& node = nodes_[index];
  if (node.variable != any) {
    const int value = token[node.variable];
    return value == any && !settle ? Verdict{false, node.variable}
                                   : Verdict{node.by_value[std::max(value, 0)]};
  }
  if (const auto* constant = std::get_if<Constant>(&node.formula->form)) return {constant->value};
  const Verdict left = evaluate(node.left, token, settle);
  const auto* both = std::get_if<Connect>(&node.formula->form);
  if (both == nullptr) return {!left.truth, left.waits_for};
  const auto decides = [&](const Verdict& side) {
    return side.waits_for == any &&
           connect(both->connective, side.truth, false) == connect(both->connective, side.truth, true);
  };
  if (decides(left)) return left;
  const Verdict right = evaluate(node.right, token, settle);
  if (decides(right)) return right;
  return {connect(both->connective, left.truth, right.truth),
          left.waits_for != any ? left.waits_for : right.waits_for};
}

/// Branches on a variable only while some predicate waits for it, and only over values that the predicates
/// can tell apart.
class TokenTheory::Enumeration {
 public:
  Enumeration(const TokenTheory& theory, const std::vector<size_t>& chosen, Budget& budget)
      : theory_(theory),
        chosen_(chosen),
        budget_(budget),
        token_(theory.variables_.size(), any),
        distinct_(token_.size()) {
    std::vector<std::vector<std::string>> signatures(token_.size());
    for (const size_t predicate : chosen) {
      for (size_t n = predicate == 0 ? 0 : theory.roots_[predicate - 1] + 1; n <= theory.roots_[predicate];
           ++n) {
        const Node& node = theory.nodes_[n];
        size_ += 10;
        if (node.variable == any) continue;
        signatures[node.variable].resize(node.by_value.size());
        for (size_t v = 0; v < node.by_value.size(); ++v)
          signatures[node.variable][v] += node.by_value[v] ? '1' : '0';
      }
    }
    for (size_t variable = 0; variable < signatures.size(); ++variable) {
      std::set<std::string_view> seen;
      for (size_t v = 0; v < signatures[variable].size(); ++v) {
        if (seen.insert(signatures[variable][v]).second) distinct_[variable].push_back(static_cast<int>(v));
      }
    }
  }

  void branch(std::vector<Token>& found) {
    budget_.spend(size_ + 200);
    std::string truths;
    for (const size_t predicate : chosen_) {
      const auto [truth, variable] = theory_.evaluate(theory_.roots_[predicate], token_, false);
      truths += truth ? '1' : '0';
      if (variable == any) continue;
      for (const int value : distinct_[variable]) {
        token_[variable] = value;
        branch(found);
      }
      token_[variable] = any;
      return;
    }
    if (!seen_.insert(truths).second) return;
    budget_.spend(2000);
    found.push_back(token_);
  }

 private:
  const TokenTheory& theory_;
  const std::vector<size_t>& chosen_;
  Budget& budget_;
  Token token_;
  std::vector<std::vector<int>> distinct_;
  std::set<std::string> seen_;
  size_t size_ = 0;
};

std::vector<TokenTheory::Token> TokenTheory::tokens(const std::vector<size_t>& chosen, Budget& budget) const {
  std::vector<Token> found;
  Enumeration(*this, chosen, budget).branch(found);
  return found;
}

uint64_t TokenTheory::truths(const std::vector<size_t>& chosen, const Token& token) const {
  uint64_t bits = 0;
  for (size_t i = 0; i < chosen.size(); ++i)
    bits |= uint64_t{evaluate(roots_[chosen[i]], token, true).truth} << i;
  return bits;
}

std::string TokenTheory::describe(const Token& token) const {
  std::vector<std::string> facts;
  for (size_t v = 0; v < token.size(); ++v) {
    const Variable& variable = variables_[v];
    const int chosen = std::max(token[v], 0);
    if (variable.values.empty()) {
      facts.push_back((chosen == 0 ? "not " : "") + variable.name);
    } else {
      const std::string& value = variable.values[chosen];
      facts.push_back(variable.name + "=" +
                      (variable.kind == Source::Kind::input && value != other ? quote(value) : value));
    }
  }
  return facts.empty() ? "_" : "[" + join(facts, ", ") + "]";
}

}  // namespace hint
