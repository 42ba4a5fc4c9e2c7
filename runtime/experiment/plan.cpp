#include "runtime/experiment/plan.h"

#include "runtime/base/lists.h"

namespace hint {
namespace {

/// Holds what each needed step must wait for: the stored steps that it reads, perhaps through others.
class Planner {
 public:
  Planner(const Program& program, const RunOptions& options) : program_(program), runner_(program, options) {}

  bool is_shared(StepId id) const { return is_stored(program_.steps[id]) && !runner_.is_judged(id); }

  std::vector<StepId> wait_for(const std::vector<StepId>& inputs) {
    std::vector<StepId> found;
    for (const StepId input : inputs) {
      runner_.key(input);
      if (!after_.contains(input)) after_.emplace(input, wait_for(inputs_of(program_.steps[input])));
      append(found, is_shared(input) ? std::vector{input} : after_[input]);
    }
    sort_unique(found);
    return found;
  }

  OrderedJson trial_json(size_t index) {
    const Trial& trial = program_.trials[index];
    std::vector<StepId> inputs{trial.step};
    for (const Evaluation& evaluation : program_.evaluations) {
      if (evaluation.trial == index) inputs.push_back(evaluation.data);
    }
    const std::vector<StepId> after = wait_for(inputs);
    const bool judged = std::ranges::any_of(inputs, [&](StepId id) { return runner_.is_judged(id); });
    return {{"id", index},
            {"title", to_text(trial)},
            {"step", trial.step},
            {"after", after},
            {"cached", !judged}};
  }

  OrderedJson steps_json() {
    return mapped(after_, [&](const auto& entry) {
      const auto& [id, after] = entry;
      const Step& step = program_.steps[id];
      return OrderedJson{{"id", id},
                         {"operation", step.operation},
                         {"title", runner_.title(id)},
                         {"line", step.place.line},
                         {"inputs", inputs_of(step)},
                         {"after", after},
                         {"cached", is_shared(id)},
                         {"key", runner_.key(id)}};
    });
  }

 private:
  const Program& program_;
  Runner runner_;
  std::map<StepId, std::vector<StepId>> after_;
};

}  // namespace

OrderedJson plan_json(const Program& program, const std::vector<size_t>& trials, const RunOptions& options) {
  // Keys are those of a run with a cache. Nothing is run, so no executor is needed.
  RunOptions planning = options;
  planning.cache_folder = ".";
  planning.executor.command = "true";
  Planner planner(program, planning);
  const OrderedJson trial_list = mapped(trials, [&](size_t index) { return planner.trial_json(index); });
  return {{"steps", planner.steps_json()}, {"trials", trial_list}};
}

void run_alone(const Program& program, size_t step, const RunOptions& options) {
  if (step >= program.steps.size())
    fail("unknown-name", {}, "there is no step {}; `hint plan` with the same --set lists them", step);
  if (options.cache_folder.empty()) fail("bad-flags", {}, "a step needs a cache to leave its result in");
  Runner(program, options).run({{{StepId(step)}, [] {}}});
}

}  // namespace hint
