// An automaton as a table of its arcs and, when it is small, a drawing.
#pragma once

#include "runtime/program/constraint.h"
#include "tools/manual/page.h"

namespace hint {

/// `subject` says whose automaton it is, if that is not plain.
page::Figure automaton_figure(const Clause& clause, const std::string& subject);

}  // namespace hint
