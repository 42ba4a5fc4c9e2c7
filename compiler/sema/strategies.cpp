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

SystemValue trainable(const Call& call, const std::string& parameter) {
  auto system = call.get<SystemValue>(parameter, "a system");
  if (system.is_pair)
    call.evaluator.error("wrong-type", call.expr(parameter)->range,
                         "a system made of two cannot be trained again; give one of its parts");
  return system;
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

  Arguments arguments;
  if (call.has("given")) {
    const SystemValue upstream = trainable(call, "given");
    require_columns(evaluator, data, system.inputs = upstream.inputs, "the given system");
    system.upstream = upstream.upstream;
    append(system.upstream, task_names(upstream.tasks));
    for (const std::string& name : predicted) {
      if (contains(system.upstream, name))
        evaluator.error("reads-answer", call.expr("given")->range, "this system already predicts {}", name);
    }
    arguments["given"] = upstream.step;
  }
  const auto require = [&](std::vector<std::string> columns, const std::string& reader) {
    std::erase_if(columns, [&](const std::string& name) { return contains(system.upstream, name); });
    require_columns(evaluator, data, columns, reader);
    if (call.has("dev")) require_columns(evaluator, call.value("dev"), columns, reader);
  };
  require(predicted, "training");
  if (call.has("dev")) arguments["dev"] = call.get<DataValue>("dev", "a corpus").step;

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
    require(needs.columns, "a feature of " + task.name);
    add_needs(all, stages.back().features);
  }
  system.evidence = all.columns;
  const std::vector<Constraint> enforce = constraints_argument(call, "enforce");
  for (const Constraint& constraint : enforce) {
    const Needs needs = needs_for_tasks(call, "enforce", constraint, system.tasks);
    if (constraint.strength == Strength::soft)
      require(needs.columns, "learning the weight of " + constraint.name);
  }
  add_needs(all, enforce);
  for (const std::string& name : all.columns) {
    if (!contains(predicted, name) && !contains(system.upstream, name)) add_unique(system.inputs, name);
  }
  for (const std::string& name : predicted) add_unique(all.columns, name);

  arguments.insert({{"data", data.as<DataValue>()->step},
                    {"stages", stages},
                    {"tasks", tasks_among(evaluator, all.columns)}});
  if (!enforce.empty()) arguments["enforce"] = enforce;
  add_lexicons(evaluator, all, arguments);
  system.step = evaluator.add_step("supervised", arguments, call.range);
  return {system};
}

/// Adds the step of a strategy that labels a pool for `system`'s tasks.
Value pool_strategy(const Call& call, SystemValue system, Arguments arguments, double usual_rounds) {
  Evaluator& evaluator = call.evaluator;
  const Value pool = call.value("pool");
  require_columns(evaluator, pool, system.inputs, "the base system");
  if (call.name != "self_training") call.expr("hints");
  const std::vector<Constraint> hints = constraints_argument(call, "hints");
  for (const Constraint& hint : hints) {
    std::vector<std::string> others = needs_for_tasks(call, "hints", hint, system.tasks).columns;
    std::erase_if(others, [&](const std::string& name) {
      return find_task(system.tasks, name) != nullptr || contains(system.upstream, name);
    });
    require_columns(evaluator, pool, others, "the hint " + hint.name);
  }
  // No method is a safe default yet: the filter makes good learners worse.
  if (call.name == "one_sided" && !call.has("method"))
    evaluator.error("missing-argument", call.range, "one_sided needs a method; write `method: filter`");
  arguments.insert({{"pool", pool.as<DataValue>()->step},
                    {"hints", hints},
                    {"method", call.choice("method", {"filter"})},
                    {"rounds", call.has("rounds") ? call.whole("rounds", 1, 1000) : usual_rounds},
                    {"seed", call.has("seed") ? call.whole("seed", 0) : 1.0}});
  if (call.has("top")) arguments["top"] = call.whole("top", 1, 10'000'000);
  if (call.has("pool_weight")) {
    const auto* word = std::get_if<ast::Reference>(&call.expr("pool_weight")->form);
    const bool is_word = (word != nullptr && call.scope.find(&Scope::values, word->name) == nullptr) ||
                         call.value("pool_weight").as<double>() == nullptr;
    if (is_word) arguments["weighting"] = call.choice("pool_weight", {"equal", "confidence"});
    if (!is_word) arguments["factor"] = call.number("pool_weight", 0, 1e6, true);
  }
  add_lexicons(evaluator, needs_of(hints), arguments);
  system.step = evaluator.add_step(call.name, arguments, call.range);
  return {system};
}

Value one_sided(const Call& call) {
  const SystemValue base = trainable(call, "base");
  return pool_strategy(call, base, {{{"base", base.step}}}, 1);
}

Value two_sided(const Call& call) {
  const SystemValue first = trainable(call, "first");
  const SystemValue second = trainable(call, "second");
  SystemValue both{.tasks = first.tasks, .inputs = first.inputs, .is_pair = true};
  for (const Task& task : second.tasks) {
    if (find_task(first.tasks, task.name) != nullptr || contains(first.inputs, task.name) ||
        !first.upstream.empty() || !second.upstream.empty()) {
      call.evaluator.error("wrong-type", call.range,
                           "two_sided takes systems for different tasks, without given:, of which only the "
                           "second may read the other's");
    }
    both.tasks.push_back(task);
  }
  for (const std::string& name : second.inputs) {
    if (find_task(first.tasks, name) == nullptr) add_unique(both.inputs, name);
  }
  return pool_strategy(call, both, {{{"first", first.step}, {"second", second.step}, {"top", 100.0}}}, 10);
}

Value best(const Call& call) {
  Evaluator& evaluator = call.evaluator;
  const Value listed = call.value("systems");
  std::optional<SystemValue> result;
  std::vector<StepId> steps;
  for (const Value& item : items_of(listed)) {
    const auto& system = evaluator.expect<SystemValue>(item, "a system");
    if (!result) result = system;
    if (task_names(system.tasks) != task_names(result->tasks) || system.upstream != result->upstream ||
        system.is_pair != result->is_pair) {
      evaluator.error("wrong-type", item.range, "best chooses among systems that predict the same tasks");
    }
    for (const std::string& name : system.inputs) add_unique(result->inputs, name);
    append(result->evidence, system.evidence);
    steps.push_back(system.step);
  }
  if (!result) evaluator.mismatch(listed, "some systems");
  require_columns(evaluator, call.value("on"), result->inputs, "a system");
  require_columns(evaluator, call.value("on"), {result->tasks.back().name}, "the choice");
  result->step = evaluator.add_step(
      "best", {{{"systems", steps}, {"on", call.get<DataValue>("on", "a corpus").step}}}, call.range);
  return {*result};
}

Value joint(const Call& call) {
  Evaluator& evaluator = call.evaluator;
  const std::vector<Value> given =
      evaluator.evaluate_all({call.expr("first"), call.expr("second"), call.expr("enforce")}, call.scope);
  SystemValue system{.is_pair = true};
  Arguments arguments;
  for (size_t k = 0; k < 2; ++k) {
    const auto& part = evaluator.expect<SystemValue>(given[k], "a system");
    const auto& other = evaluator.expect<SystemValue>(given[1 - k], "a system");
    if (part.tasks.size() != 1 || !part.upstream.empty() || part.tasks[0].name == other.tasks[0].name ||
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
  return {
      {"supervised", {"task", "data", "features", "learner", "enforce", "given", "dev"}, supervised},
      {"self_training", {"base", "pool", "rounds", "top", "pool_weight"}, one_sided},
      {"one_sided", {"base", "pool", "hints", "method", "rounds", "top", "pool_weight", "seed"}, one_sided},
      {"two_sided",
       {"first", "second", "pool", "hints", "method", "rounds", "top", "pool_weight", "seed"},
       two_sided},
      {"joint", {"first", "second", "enforce"}, joint},
      {"best", {"systems", "on"}, best},
  };
}

}  // namespace hint
