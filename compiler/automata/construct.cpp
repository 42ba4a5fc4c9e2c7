#include "compiler/automata/construct.h"

#include "compiler/automata/minimise.h"
#include "runtime/base/tuples.h"

namespace hint {

Automaton explore(const Behaviour& behaviour, Budget& budget) {
  Automaton automaton{behaviour.letters, behaviour.delay};
  Tuples states;
  states.intern(behaviour.start);
  Behaviour::Tuple state;
  for (size_t s = 0; s < states.size(); ++s) {
    budget.spend(500 + (behaviour.letters + behaviour.delay) * (200 + 10 * behaviour.start.size()));
    for (uint32_t letter = 0; letter < behaviour.letters; ++letter) {
      state.assign(states[s].begin(), states[s].end());
      const uint32_t violations = behaviour.step(state, letter);
      automaton.arcs.push_back({State(states.intern(state)), violations});
    }
    behaviour.finish(states[s].vec(), automaton.tail);
  }
  return minimised(automaton);
}

Automaton combine(const Automaton& a, const Automaton& b, const std::function<bool(bool, bool)>& holds,
                  Budget& budget) {
  constexpr uint32_t broken = UINT32_MAX;
  const auto advance = [](const Automaton& side, uint32_t& state, uint32_t letter) {
    if (state == broken) return;
    const Arc& arc = side.arc(State(state), letter);
    state = arc.violations + side.unavoidable[arc.target] > 0 ? broken : arc.target;
  };
  const auto met = [](const Automaton& side, uint32_t state) {
    return state != broken && side.at_end(State(state)) == 0;
  };
  const auto step = [&](Behaviour::Tuple& state, uint32_t letter) {
    advance(a, state[0], letter);
    advance(b, state[1], letter);
    return 0U;
  };
  const auto finish = [&](const Behaviour::Tuple& state, std::vector<uint32_t>& tail) {
    tail.push_back(holds(met(a, state[0]), met(b, state[1])) ? 0 : 1);
  };
  return explore({a.letters, 0, {0, 0}, step, finish}, budget);
}

}  // namespace hint
