// The meaning of each basic sequence formula, as a counter of its violations.
#pragma once

#include "compiler/automata/window.h"
#include "compiler/lower/sequence_formula.h"

namespace hint {

Counter counter_of(const Always& always, Budget& budget);
Counter counter_of(const Count& count, Budget& budget);
Counter counter_of(const Before& before, Budget& budget);
Counter counter_of(const Follows& follows, Budget& budget);
Counter counter_of(const EachSpan& each, Budget& budget);

}  // namespace hint
