// Merges the states that count the same violations at the same steps on every input (Hopcroft's algorithm).
#pragma once

#include "runtime/program/constraint.h"

namespace hint {

/// All states of `automaton` are reachable. The result has its `unavoidable` counts filled in.
Automaton minimised(const Automaton& automaton);

}  // namespace hint
