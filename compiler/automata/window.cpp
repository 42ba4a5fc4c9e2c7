#include "compiler/automata/window.h"

#include <algorithm>
#include <climits>
#include <map>

#include "compiler/automata/construct.h"
#include "runtime/base/lists.h"
#include "runtime/base/tuples.h"

namespace hint {
namespace {

/// Reduced decision diagrams. Nodes 0 and 1 are false and true; any other asks for the letter at one offset,
/// and has a child for each letter and one more for "there is no such token".
class Diagrams {
 public:
  Diagrams(const Alphabet& alphabet, Budget& budget) : alphabet_(alphabet), budget_(budget) {
    for (const uint32_t truth : {0U, 1U}) nodes_.intern({static_cast<uint32_t>(INT_MAX), truth});
  }

  uint32_t outside() const { return static_cast<uint32_t>(alphabet_.letters.size()); }
  int first() const { return first_; }
  int last() const { return last_; }

  uint32_t child(uint32_t node, int offset, uint32_t letter) const {
    return level(node) == offset ? nodes_[node][letter + 1] : node;
  }

  uint32_t exists(int offset) {
    first_ = std::min(first_, offset);
    last_ = std::max(last_, offset);
    return make(offset, [&](uint32_t letter) { return letter != outside() ? 1U : 0U; });
  }

  /// The token at `offset` exists, and the formula holds there.
  uint32_t holds(const Formula& formula, int offset) {
    return apply(Connective::conjunction, exists(offset), build(formula, offset));
  }

 private:
  int level(uint32_t node) const { return static_cast<int>(nodes_[node][0]); }

  template <class Child>
  uint32_t make(int offset, Child child_for) {
    budget_.spend(300 + 30 * size_t{outside()});
    std::vector<uint32_t> node{static_cast<uint32_t>(offset)};
    for (uint32_t letter = 0; letter <= outside(); ++letter) node.push_back(child_for(letter));
    return std::all_of(node.begin() + 1, node.end(), [&](uint32_t c) { return c == node[1]; })
               ? node[1]
               : nodes_.intern(node);
  }

  uint32_t apply(Connective connective, uint32_t a, uint32_t b) {
    if (a < 2 && b < 2) return connect(connective, a == 1, b == 1) ? 1 : 0;
    if (const auto known = applied_.find({connective, a, b}); known != applied_.end()) return known->second;
    const int offset = std::min(level(a), level(b));
    const uint32_t result = make(offset, [&](uint32_t letter) {
      return apply(connective, child(a, offset, letter), child(b, offset, letter));
    });
    return applied_[{connective, a, b}] = result;
  }

  uint32_t build(const Formula& formula, int offset) {
    if (const auto* constant = std::get_if<Constant>(&formula->form)) return constant->value ? 1 : 0;
    if (const auto* negation = std::get_if<Not>(&formula->form))
      return apply(Connective::equivalence, build(negation->operand, offset), 0);
    if (const std::optional<size_t> predicate = alphabet_.predicate_of(formula)) {
      return make(offset, [&](uint32_t letter) {
        return letter != outside() ? static_cast<uint32_t>(alphabet_.letters[letter] >> *predicate & 1U) : 0U;
      });
    }
    if (const auto* shift = std::get_if<Shift>(&formula->form))
      return holds(shift->operand, offset + shift->offset);
    const auto& both = std::get<Connect>(formula->form);
    const uint32_t left = build(both.left, offset);
    return apply(both.connective, left, build(both.right, offset));
  }

  const Alphabet& alphabet_;
  Budget& budget_;
  Tuples nodes_;
  std::map<std::tuple<Connective, uint32_t, uint32_t>, uint32_t> applied_;
  int first_ = 0, last_ = 0;
};

}  // namespace

Automaton to_automaton(const Counter& counter, const Alphabet& alphabet, Budget& budget) {
  if (counter.marks.size() > 64) throw OverBudget();
  Diagrams diagrams(alphabet, budget);
  std::vector<uint32_t> roots =
      mapped(counter.marks, [&](const Formula& mark) { return diagrams.holds(mark, 0); });
  roots.push_back(diagrams.exists(0));
  const auto undecided = static_cast<size_t>(diagrams.last() - diagrams.first());

  // A state is the counter's, and then for each root the nodes of the undecided tokens, the latest first.
  const auto step = [&](Behaviour::Tuple& state, uint32_t letter) {
    uint64_t truths = 0;
    uint32_t node = 0;
    for (size_t r = 0; r < roots.size(); ++r) {
      node = roots[r];
      for (size_t age = 0; age <= undecided; ++age) {
        node = diagrams.child(node, diagrams.first() + static_cast<int>(age), letter);
        if (age < undecided) std::swap(node, state[1 + r * undecided + age]);
      }
      if (r < counter.marks.size()) truths |= uint64_t{node} << r;
    }
    const bool token_exists = node == 1;
    return token_exists ? counter.step(state[0], truths) : 0;
  };
  const auto finish = [&](Behaviour::Tuple state, std::vector<uint32_t>& tail) {
    for (int i = 0; i < diagrams.last(); ++i) tail.push_back(step(state, diagrams.outside()));
    tail.push_back(counter.finish(state[0]));
  };
  Behaviour::Tuple start(1 + roots.size() * undecided);
  for (size_t i = 0; i < undecided; ++i) step(start, diagrams.outside());
  return explore({diagrams.outside(), static_cast<uint32_t>(diagrams.last()), start, step, finish}, budget);
}

}  // namespace hint
