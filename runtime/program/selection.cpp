#include "runtime/program/selection.h"

#include "runtime/base/lists.h"
#include "runtime/base/wording.h"

namespace hint {
namespace {

/// The positions of the dotted names that equal one of `wanted`, or lie under it.
std::vector<size_t> select(const std::vector<std::string>& names, const std::vector<std::string>& wanted,
                           const char* what) {
  std::vector<size_t> chosen;
  for (const std::string& name : wanted) {
    const size_t before = chosen.size();
    for (size_t i = 0; i < names.size(); ++i) {
      if (names[i] == name || names[i].starts_with(name + ".")) chosen.push_back(i);
    }
    if (chosen.size() > before) continue;
    std::vector<std::string> known = names;
    sort_unique(known);
    const std::string near = did_you_mean(name, known);
    fail("unknown-name", {}, "there is no {} called {}{}", what, name,
         near.empty() && !known.empty() ? "; there are " + listing(known) : near);
  }
  sort_unique(chosen);
  return chosen;
}

}  // namespace

std::vector<size_t> chosen_trials(const Program& program, const std::vector<std::string>& names) {
  if (program.trials.empty()) fail("no-systems", {}, "this spec has no experiment with a system");
  std::vector<std::string> wanted = names;
  for (const Trial& trial : program.trials) {
    if (names.empty()) add_unique(wanted, trial.experiment);
  }
  const auto dotted = [](const Trial& trial) { return trial.experiment + "." + trial.system; };
  return select(mapped(program.trials, dotted), wanted, "experiment or system");
}

const Trial& the_trial(const Program& program, const std::vector<size_t>& trials, const std::string& system) {
  std::vector<const Trial*> matching;
  std::vector<std::string> systems;
  for (const size_t index : trials) {
    const Trial& trial = program.trials[index];
    add_unique(systems, trial.system);
    const bool named =
        system.empty() || system == trial.system || system == trial.experiment + "." + trial.system;
    if (named && (matching.empty() || matching[0]->step != trial.step)) matching.push_back(&trial);
  }
  if (matching.empty()) {
    const std::string near = did_you_mean(system, systems);
    fail("unknown-name", {}, "there is no system called {}{}", system,
         near.empty() ? "; there are " + listing(systems) : near);
  }
  if (matching.size() > 1) {
    fail("ambiguous-system", {},
         "which system: {}? Choose with --system, and a value of each vary with --set",
         listing(mapped(matching, [](const Trial* trial) { return to_text(*trial); }), "or"));
  }
  return *matching[0];
}

std::vector<Constraint> chosen_constraints(const Program& program, const std::vector<std::string>& names) {
  const std::vector<Constraint>& all = program.constraints;
  if (names.empty()) return {all.begin(), all.begin() + static_cast<ptrdiff_t>(program.own_constraints)};
  const auto known = mapped(all, [](const Constraint& constraint) { return constraint.name; });
  return mapped(select(known, names, "constraint"), [&](size_t c) { return all[c]; });
}

const Task& the_task(const Program& program, const std::string& name) {
  if (const Task* task = find_task(program.tasks, name)) return *task;
  fail("unknown-name", {}, "there is no task called {}{}", name,
       did_you_mean(name, mapped(program.tasks, [](const Task& task) { return task.name; })));
}

}  // namespace hint
