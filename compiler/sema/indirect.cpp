// The functions that make systems for structures, and `indirect`, which takes sequence tasks too.
#include "compiler/sema/data.h"
#include "compiler/sema/strategies.h"
#include "compiler/sema/structures.h"
#include "runtime/base/lists.h"
#include "runtime/base/wording.h"

namespace hint {
namespace {

/// The hints that an argument names. A task's own may go without the task's name.
Texts hint_names(const Call& call, const std::string& parameter, const StructureRef& structure) {
  if (!call.has(parameter)) return {};
  Evaluator& evaluator = call.evaluator;
  Scope scope(&call.scope);
  Texts known;
  for (const Requirement& hint : structure->hints) {
    add_unique(known, hint.name);
    if (call.scope.find(&Scope::values, hint.name) == nullptr)
      scope.bind(hint.name, {StructureValue{structure, {hint.name}}});
  }
  Texts names;
  for (const Value& item : items_of(evaluator.evaluate(call.expr(parameter), scope))) {
    const auto* chosen = item.as<StructureValue>();
    if (chosen == nullptr || chosen->hints.empty() || chosen->structure != structure)
      evaluator.mismatch(item, fmt::format("a hint of {} ({})", structure->name,
                                           known.empty() ? "declare one with `hint name weight 1: formula`"
                                                         : listing(known, "or")));
    append(names, chosen->hints);
  }
  sort_unique(names);
  return names;
}

/// The settings of the optimiser that a call gives.
void add_settings(const Call& call, Arguments& arguments) {
  if (call.has("c")) arguments["c"] = call.number("c", 0, 1e6, true);
  if (call.has("tolerance")) arguments["tolerance"] = call.number("tolerance", 1e-6, 1);
  if (call.has("pool_weight")) arguments["pool_weight"] = call.number("pool_weight", 0, 1e6, true);
  for (const char* count : {"rounds", "tries"}) {
    if (call.has(count)) arguments[count] = call.whole(count, 1, 1000);
  }
  arguments["seed"] = call.has("seed") ? call.whole("seed", 0) : 1.0;
}

/// A system's step while its arguments are gathered. It starts from a structure, or from a system for one.
struct Plan {
  Plan(const Call& call, const std::string& parameter) : call(call) {
    const Value start = call.value(parameter);
    const auto* task = start.as<StructureValue>();
    if (task != nullptr ? !task->hints.empty() : parameter == "task")
      call.evaluator.mismatch(start, "a structure");
    system = task != nullptr
                 ? StructureSystem{.structure = task->structure}
                 : call.evaluator.expect<StructureSystem>(start, "a structure or a system for one");
    if (task == nullptr) arguments["base"] = system.step;
    arguments["structure"] = system.structure;
    for (const char* use : {"hints", "enforce", "heuristic"})
      arguments[use] = hint_names(call, use, system.structure);
    add_settings(call, arguments);
    add_lexicons(call.evaluator, {.lexicons = lexicons_of(*system.structure)}, arguments);
  }

  void add_data(const std::string& parameter, const Texts& columns) {
    arguments[parameter] =
        require_examples(call.evaluator, call.value(parameter), *system.structure, columns).step;
  }

  Value finish(const std::string& operation, bool answers) {
    system.step = call.evaluator.add_step(operation, arguments, call.range);
    system.answers = answers;
    return {system};
  }

  const Call& call;
  StructureSystem system;
  Arguments arguments;
};

void add_learner(const Call& call, Arguments& arguments) {
  if (!call.has("learner")) return;
  const auto learner = call.get<LearnerPlan>("learner", "a learner, such as ssvm()");
  if (learner.name != "ssvm" && learner.name != "perceptron")
    call.evaluator.error("unsuitable-learner", call.expr("learner")->range,
                         "a structure is learned by ssvm() or perceptron()");
  arguments["stages"] = std::vector<StagePlan>{{.learner = learner}};
}

Value supervised(const Call& call) {
  Plan plan(call, "task");
  plan.add_data("data", {plan.system.structure->name});
  add_learner(call, plan.arguments);
  return plan.finish("structured", false);
}

Value two_stage(const Call& call) {
  Plan plan(call, "task");
  plan.add_data("data", {answer_column});
  if (plan.arguments.get<Texts>("heuristic").empty())
    call.evaluator.mismatch(call.value("heuristic"), "at least one hint");
  return plan.finish("two_stage", true);
}

Value latent(const Call& call) {
  Plan plan(call, "base");
  const bool inherits = plan.arguments.contains("base") &&
                        call.evaluator.program.steps[plan.system.step].operation == "two_stage";
  if (inherits) {
    const Arguments& base = call.evaluator.program.steps[plan.system.step].arguments;
    for (const char* name : {"data", "c", "tolerance"}) {
      if (base.contains(name)) plan.arguments.emplace(name, base.at(name));
    }
  }
  if (call.has("data") || !inherits) plan.add_data("data", {answer_column});
  return plan.finish("latent", true);
}

Value from_pool(const Call& call) {
  Plan plan(call, "base");
  if (!plan.arguments.contains("base") || plan.system.answers)
    call.evaluator.mismatch(call.value("base"), "a system that learned from gold structures");
  if (call.name == "one_sided") call.expr("hints");
  plan.add_data("pool", {});
  return plan.finish("relabelled", false);
}

Value from_responses(const Call& call) {
  Plan plan(call, "task");
  plan.add_data("data", {});
  plan.arguments.insert({{"method", call.choice("method", {"aggressive", "direct"})}, {"executor", true}});
  return plan.finish("from_responses", false);
}

Value best(const Call& call) {
  Evaluator& evaluator = call.evaluator;
  const auto systems = mapped(items_of(call.value("systems")), [&](const Value& item) {
    return evaluator.expect<StructureSystem>(item, "a system for a structure");
  });
  StructureSystem result = systems[0];
  if (!std::ranges::all_of(systems, [&](const StructureSystem& s) {
        return s.structure == result.structure && s.answers == result.answers;
      }))
    evaluator.error("wrong-type", call.expr("systems")->range,
                    "best chooses among systems of one kind for one task");
  const Value on = call.value("on");
  const std::optional<Task> task = scored_task(evaluator, result, on);
  if (!task)
    evaluator.error("missing-column", on.range, "this corpus has nothing by which to score {}",
                    result.structure->name);
  result.step =
      evaluator.add_step("best_structure",
                         {{{"systems", mapped(systems, [](const StructureSystem& s) { return s.step; })},
                           {"on", on.as<DataValue>()->step},
                           {"tasks", std::vector{*task}}}},
                         call.range);
  return {result};
}

/// Without a base system, a sequence task is learned from the answers and the hints alone.
Value indirect_sequences(const Call& call) {
  Evaluator& evaluator = call.evaluator;
  const Value start = call.value("base");
  SystemValue system;
  Arguments arguments;
  Needs needs;
  if (const auto* task = start.as<LabelsValue>(); task != nullptr && task->whole()) {
    if (task->task.alphabet.empty())
      evaluator.error("wrong-type", start.range, "with no labelled data, {} needs an alphabet",
                      task->task.name);
    const StagePlan stage = plan_stage(call, task->task);
    add_needs(needs, stage.features);
    system = {.tasks = {task->task}, .inputs = needs.columns, .evidence = needs.columns};
    if (contains(needs.columns, task->task.name))
      evaluator.error("reads-answer", call.range, "the features of {0} read {0}", task->task.name);
    arguments.insert({{"stages", std::vector{stage}}, {"tasks", tasks_among(evaluator, needs.columns)}});
  } else {
    system = trainable(call, "base");
    if (system.tasks.size() != 1 || !system.upstream.empty())
      evaluator.mismatch(start, "a system of one task, without given:");
    arguments["base"] = system.step;
  }
  const std::vector<Constraint> hints = constraints_argument(call, "hints");
  for (const Constraint& hint : hints) {
    Texts others = needs_for_tasks(call, "hints", hint, system.tasks).columns;
    std::erase(others, system.tasks[0].name);
    require_columns(evaluator, call.value("yes"), others, "the hint " + hint.name);
  }
  for (const char* answer : {"yes", "no"}) {
    if (answer[0] == 'n' && !call.has(answer)) continue;
    require_columns(evaluator, call.value(answer), system.inputs, "the base system");
    arguments[answer] = call.get<DataValue>(answer, "a corpus").step;
  }
  arguments["hints"] = hints;
  add_settings(call, arguments);
  add_needs(needs, hints);
  add_lexicons(evaluator, needs, arguments);
  system.step = evaluator.add_step("indirect_sequences", arguments, call.range);
  return {system};
}

Value indirect_structure(const Call& call) {
  Plan plan(call, "base");
  plan.add_data("yes", {});
  if (call.has("no")) plan.add_data("no", {});
  return plan.finish("indirect", true);
}

const Texts indirect_parameters{"base", "yes", "no", "hints", "c", "rounds", "tolerance", "seed"};

}  // namespace

std::optional<Task> scored_task(Evaluator& evaluator, const StructureSystem& system, const Value& data) {
  const Structure& structure = *system.structure;
  const Texts& columns = evaluator.expect<DataValue>(data, "a corpus").columns;
  const bool whole = contains(columns, ranked_column) || contains(columns, judged_column) ||
                     (system.answers && contains(columns, answer_column));
  if (!whole && !contains(columns, structure.name)) return std::nullopt;
  require_examples(evaluator, data, structure, {});
  if (contains(columns, ranked_column) && structure.fields.size() < 2)
    evaluator.error("wrong-type", data.range, "ranking needs a structure of two fields or more");
  // Decisions are scored as spans are, and whole examples as tags.
  return Task{structure.name, whole || printed_tree(structure) ? TaskKind::tags : TaskKind::spans};
}

std::vector<Builtin> system_overloads() {
  return {{"supervised", {"task", "data", "learner", "enforce"}, supervised},
          {"self_training", {"base", "pool", "rounds", "pool_weight"}, from_pool},
          {"one_sided", {"base", "pool", "hints", "rounds", "pool_weight"}, from_pool},
          {"indirect", indirect_parameters, indirect_structure},
          {"best", {"systems", "on"}, best}};
}

std::vector<Builtin> indirect_builtins() {
  return {{"two_stage", {"task", "data", "heuristic", "enforce", "c", "tolerance", "seed"}, two_stage},
          {"latent", {"base", "data", "hints", "c", "rounds", "tolerance", "seed"}, latent},
          {"indirect", indirect_parameters, indirect_sequences},
          {"from_responses",
           {"task", "data", "method", "hints", "enforce", "c", "rounds", "tries", "tolerance", "seed"},
           from_responses}};
}

}  // namespace hint
