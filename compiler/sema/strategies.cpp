// The functions that make systems.
#include "compiler/sema/data.h"
#include "compiler/sema/declarations.h"
#include "compiler/sema/templates.h"
#include "runtime/base/lists.h"
#include "runtime/base/wording.h"

namespace hint {
namespace {

/// The call's settings win over the task's, and those over the defaults.
StagePlan plan_stage(const Call& call, const Task& task) {
  Evaluator& evaluator = call.evaluator;
  const Call own = task_settings(evaluator, *evaluator.task_entries.at(task.name));
  const auto giver = [&](const char* setting) {
    return call.has(setting) ? &call : own.has(setting) ? &own : nullptr;
  };
  StagePlan plan{task, {}, {"crf"}};
  if (const Call* from = giver("learner"))
    plan.learner = from->get<LearnerPlan>("learner", "a learner, such as crf()");
  if (const Call* from = giver("features")) {
    plan.features = as_templates(evaluator, from->value("features"));
  } else if (plan.learner.name == "hmm") {
    plan.features = column_template({Source::Kind::input, "word"});
  } else {
    plan.features =
        *evaluator.force(*evaluator.modules.standard("std/features.hint").scope.values.at("standard"))
             .as<FeatureSet>();
  }
  return plan;
}

std::vector<std::string> task_names(const std::vector<Task>& tasks) {
  return mapped(tasks, [](const Task& task) { return task.name; });
}

/// A constraint on none of a system's tasks could change nothing.
Needs needs_for_tasks(const Call& call, const std::string& parameter, const Constraint& constraint,
                      const std::vector<Task>& tasks) {
  Needs needs = needs_of(constraint);
  if (std::ranges::none_of(tasks, [&](const Task& task) { return contains(needs.columns, task.name); })) {
    call.evaluator.error("idle-constraint", call.expr(parameter)->range,
                         "the constraint {} says nothing about {}", constraint.name,
                         listing(task_names(tasks), "or"));
  }
  return needs;
}

Value supervised(const Call& call) {
  Evaluator& evaluator = call.evaluator;
  const std::vector<Value> given = evaluator.evaluate_all({call.expr("task"), call.expr("data")}, call.scope);
  const Value& data = given[1];
  SystemValue system;
  for (const Value& item : items_of(given[0])) {
    const auto& task = evaluator.expect<LabelsValue>(item, "a task");
    if (!task.whole() || find_task(system.tasks, task.task.name) != nullptr)
      evaluator.mismatch(item, "a task that is not yet in the list");
    system.tasks.push_back(task.task);
  }
  if (system.tasks.empty()) evaluator.mismatch(given[0], "a task");
  const std::vector<std::string> predicted = task_names(system.tasks);
  require_columns(evaluator, data, predicted, "training");

  Needs all;
  std::vector<StagePlan> stages;
  for (const Task& task : system.tasks) {
    Needs needs;
    add_needs(needs, stages.emplace_back(plan_stage(call, task)).features);
    for (const std::string& later : std::span(predicted).subspan(stages.size() - 1)) {
      if (!contains(needs.columns, later)) continue;
      evaluator.error("reads-answer", call.range,
                      "the features of {} read {}, which is not yet predicted then", task.name, later);
    }
    require_columns(evaluator, data, needs.columns, "a feature of " + task.name);
    add_needs(all, stages.back().features);
  }
  system.evidence = all.columns;
  const std::vector<Constraint> enforce = constraints_argument(call, "enforce");
  for (const Constraint& constraint : enforce) {
    const Needs needs = needs_for_tasks(call, "enforce", constraint, system.tasks);
    if (constraint.strength == Strength::soft)
      require_columns(evaluator, data, needs.columns, "learning the weight of " + constraint.name);
  }
  add_needs(all, enforce);
  std::ranges::copy_if(all.columns, std::back_inserter(system.inputs),
                       [&](const std::string& name) { return !contains(predicted, name); });
  for (const std::string& name : predicted) add_unique(all.columns, name);

  Arguments arguments{{{"data", data.as<DataValue>()->step},
                       {"stages", stages},
                       {"tasks", tasks_among(evaluator, all.columns)}}};
  if (!enforce.empty()) arguments["enforce"] = enforce;
  add_lexicons(evaluator, all, arguments);
  system.step = evaluator.add_step("supervised", arguments, call.range);
  return {system};
}

Value one_sided(const Call& call) {
  Evaluator& evaluator = call.evaluator;
  const std::vector<Value> given =
      evaluator.evaluate_all({call.expr("base"), call.expr("pool"), call.expr("hints")}, call.scope);
  SystemValue system = evaluator.expect<SystemValue>(given[0], "a system");
  if (system.is_joint)
    evaluator.error("wrong-type", given[0].range,
                    "a joint system cannot be trained again; join the results instead");
  const Value& pool = given[1];
  require_columns(evaluator, pool, system.inputs, "the base system");
  const std::vector<Constraint> hints = constraints_argument(call, "hints");
  for (const Constraint& hint : hints) {
    std::vector<std::string> others = needs_for_tasks(call, "hints", hint, system.tasks).columns;
    std::erase_if(others, [&](const std::string& name) { return find_task(system.tasks, name) != nullptr; });
    require_columns(evaluator, pool, others, "the hint " + hint.name);
  }
  // No method is a safe default yet: the filter makes good learners worse.
  if (!call.has("method"))
    evaluator.error("missing-argument", call.range, "one_sided needs a method; write `method: filter`");
  Arguments arguments{{{"base", system.step},
                       {"pool", pool.as<DataValue>()->step},
                       {"hints", hints},
                       {"method", call.choice("method", {"filter"})},
                       {"rounds", call.has("rounds") ? call.whole("rounds", 1, 1000) : 1.0}}};
  add_lexicons(evaluator, needs_of(hints), arguments);
  system.step = evaluator.add_step("one_sided", arguments, call.range);
  return {system};
}

Value joint(const Call& call) {
  Evaluator& evaluator = call.evaluator;
  const std::vector<Value> given =
      evaluator.evaluate_all({call.expr("first"), call.expr("second"), call.expr("enforce")}, call.scope);
  SystemValue system{.is_joint = true};
  Arguments arguments;
  for (size_t k = 0; k < 2; ++k) {
    const auto& part = evaluator.expect<SystemValue>(given[k], "a system");
    const auto& other = evaluator.expect<SystemValue>(given[1 - k], "a system");
    if (part.tasks.size() != 1 || part.tasks[0].name == other.tasks[0].name ||
        contains(part.evidence, other.tasks[0].name)) {
      evaluator.error(
          "wrong-type", given[k].range,
          "joint takes two systems of one task each, whose features do not read the other's task");
    }
    system.tasks.push_back(part.tasks[0]);
    append(system.inputs, part.inputs);
    arguments[k == 0 ? "first" : "second"] = part.step;
  }
  const std::vector<Constraint> enforce = constraints_argument(call, "enforce");
  for (const Constraint& constraint : enforce) {
    append(system.inputs, needs_for_tasks(call, "enforce", constraint, system.tasks).columns);
    if (constraint.strength == Strength::soft) {
      evaluator.error("soft-constraint", given[2].range,
                      "joint has no data from which to learn a weight for {}; give it one", constraint.name);
    }
  }
  sort_unique(system.inputs);
  for (const Task& task : system.tasks) std::erase(system.inputs, task.name);
  arguments["enforce"] = enforce;
  arguments["tasks"] = tasks_among(evaluator, system.inputs);
  add_lexicons(evaluator, needs_of(enforce), arguments);
  system.step = evaluator.add_step("joint", arguments, call.range);
  return {system};
}

}  // namespace

std::vector<Builtin> strategy_builtins() {
  return {{"supervised", {"task", "data", "features", "learner", "enforce"}, supervised},
          {"one_sided", {"base", "pool", "hints", "method", "rounds"}, one_sided},
          {"joint", {"first", "second", "enforce"}, joint}};
}

}  // namespace hint
