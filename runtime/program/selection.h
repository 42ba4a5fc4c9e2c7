// Picks the parts of a program that a user names. A name that fits nothing is an error with a suggestion.
#pragma once

#include "runtime/program/program.h"

namespace hint {

/// The positions of the trials of these experiments or `experiment.system`s; with no names, of all.
std::vector<size_t> chosen_trials(const Program& program, const std::vector<std::string>& names);

/// The one trial among `trials` that is called `system`, which may be empty where there is no choice.
const Trial& the_trial(const Program& program, const std::vector<size_t>& trials, const std::string& system);

/// In the order of their declarations; with no names, the spec's own.
std::vector<Constraint> chosen_constraints(const Program& program, const std::vector<std::string>& names);

const Task& the_task(const Program& program, const std::string& name);

}  // namespace hint
