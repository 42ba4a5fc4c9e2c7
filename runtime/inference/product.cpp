#include "runtime/inference/product.h"

namespace hint {

Product::Product(const Binding& binding, const Sequence& sequence, std::vector<size_t> members)
    : binding_(binding), members_(std::move(members)), tuple_(members_.size()) {
  states_.intern(tuple_);
  llvm::DenseMap<uint32_t, size_t> row_of_context;
  for (const uint32_t context : binding.contexts(sequence)) {
    const auto [row, is_new] = row_of_context.try_emplace(context, letter_of_.size());
    row_of_token_.push_back(row->second);
    for (size_t label = 0; is_new && label < binding.choices().values.size(); ++label) {
      for (size_t m = 0; m < members_.size(); ++m) tuple_[m] = binding.letters(context, members_[m])[label];
      letter_of_.push_back(letters_.intern(tuple_));
    }
  }
  moves_.resize(letters_.size());
}

Merit Product::at_start() const {
  Merit cost;
  for (size_t m = 0; m < members_.size(); ++m)
    cost = cost + cost_of(binding_.owner(members_[m]), automaton(m).unavoidable[0]);
  return cost;
}

Merit Product::at_end(State state) const {
  Merit cost;
  for (size_t m = 0; m < members_.size(); ++m) {
    cost = cost + cost_of(binding_.owner(members_[m]), automaton(m).early_at_end(State(states_[state][m])));
  }
  return cost;
}

void Product::make_move(State state, uint32_t letter) {
  Merit cost;
  for (size_t m = 0; m < members_.size(); ++m) {
    const Arc arc = automaton(m).early_arc(State(states_[state][m]), letters_[letter][m]);
    tuple_[m] = arc.target;
    if (arc.violations > 0) cost = cost + cost_of(binding_.owner(members_[m]), arc.violations);
  }
  const auto target = State(states_.intern(tuple_));
  moves_.resize(states_.size() * letters_.size());
  moves_[size_t{state} * letters_.size() + letter] = {cost, target};
}

}  // namespace hint
