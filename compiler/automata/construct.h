// Regular operations on counting automata. Every result is minimal.
#pragma once

#include <functional>
#include <vector>

#include "compiler/automata/budget.h"
#include "runtime/program/constraint.h"

namespace hint {

/// An automaton described by its behaviour. A state is a tuple of numbers.
struct Behaviour {
  using Tuple = std::vector<uint32_t>;
  uint32_t letters = 0, delay = 0;
  Tuple start;
  /// Changes the state, and returns the violations.
  std::function<uint32_t(Tuple& state, uint32_t letter)> step;
  /// Appends the `delay + 1` counts after the end.
  std::function<void(Tuple state, std::vector<uint32_t>& tail)> finish;
};

/// The states that can be reached.
Automaton explore(const Behaviour& behaviour, Budget& budget);

/// One violation unless `holds` does, given whether each operand, over the same letters, has none.
Automaton combine(const Automaton& a, const Automaton& b, const std::function<bool(bool, bool)>& holds,
                  Budget& budget);

}  // namespace hint
