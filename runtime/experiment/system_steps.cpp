// The steps that yield systems for sequence tasks.
#include "runtime/base/lists.h"
#include "runtime/data/operations.h"
#include "runtime/experiment/step_inputs.h"
#include "runtime/strategies/choice.h"
#include "runtime/strategies/pool.h"

namespace hint {
namespace {

/// A system's model with every stage hidden.
ModelRef as_upstream(Model model) {
  for (auto& stage : model.stages) {
    auto copy = std::make_shared<Stage>(*stage);
    copy->hidden = true;
    stage = std::move(copy);
  }
  return std::make_shared<const Model>(std::move(model));
}

StepValue supervised_step(const Inputs& in) {
  Recipe recipe{in.arguments.get<std::vector<StagePlan>>("stages"),
                in.constraints("enforce"),
                in.data(),
                in.lexicons(),
                in.arguments.get<std::vector<Task>>("tasks"),
                in.arguments.contains("dev") ? in.data("dev") : nullptr};
  recipe.tokeniser = in.tokeniser();
  if (in.arguments.contains("given")) {
    const System& upstream = in.system("given");
    recipe.upstream = as_upstream(*upstream.trained.model);
    recipe.labelled = jackknifed(recipe.labelled, upstream);
    if (recipe.development) recipe.development = jackknifed(recipe.development, upstream);
  }
  Trained trained = in.cached([&] { return supervised(recipe, in.observer); });
  return std::make_shared<const System>(System{std::move(recipe), std::move(trained)});
}

PoolOptions pool_options(const Inputs& in) {
  using Weighting = PoolOptions::Weighting;
  using Method = PoolOptions::Method;
  static const std::map<std::string, Method> methods{{"guarded", Method::guarded},
                                                     {"filter", Method::filter},
                                                     {"projection", Method::projection},
                                                     {"distillation", Method::distillation},
                                                     {"codl", Method::codl},
                                                     {"regularisation", Method::regularisation},
                                                     {"expectation", Method::expectation},
                                                     {"partial", Method::partial}};
  PoolOptions options{{in.constraints("hints"), in.lexicons(), in.constraints("rates")},
                      methods.at(in.text("method")),
                      in.arguments.count_of("rounds")};
  options.others = in.arguments.get_or<std::vector<Task>>("others", {});
  if (in.arguments.contains("top")) options.top = in.arguments.count_of("top");
  if (in.arguments.contains("weighting"))
    options.weighting = in.text("weighting") == "equal" ? Weighting::equal : Weighting::confidence;
  options.factor = static_cast<float>(in.arguments.get_or("factor", 1.0));
  options.seed = in.arguments.count_of("seed");
  return options;
}

StepValue one_sided_step(const Inputs& in) {
  const System& base = in.system("base");
  PoolOptions options = pool_options(in);
  Trained trained = in.cached([&] {
    if (options.method != PoolOptions::Method::filter)
      return taught(base, in.data("pool"),
                    in.arguments.contains("companion") ? &in.system("companion") : nullptr, options,
                    in.observer);
    if (in.step.operation == "self_training" && !options.top)
      options.top = std::min(most_from_pool, (count_sequences(in.data("pool")) + 1) / 2);
    return filtered(base, in.data("pool"), options, in.observer);
  });
  return std::make_shared<const System>(
      System{base.recipe, std::move(trained), options.hints, {base.trained.model}});
}

StepValue rules_step(const Inputs& in) {
  Recipe recipe{in.arguments.get<std::vector<StagePlan>>("stages"), in.constraints("hints"), in_memory({}),
                in.lexicons(), in.arguments.get<std::vector<Task>>("tasks")};
  recipe.tokeniser = in.tokeniser();
  const PoolOptions options = pool_options(in);
  Trained trained = in.cached([&] {
    return from_rules(recipe, in.arguments.contains("pool") ? in.data("pool") : nullptr, options,
                      in.observer);
  });
  return std::make_shared<const System>(System{std::move(recipe), std::move(trained), options.hints});
}

/// A system made of two cannot be trained again, but its training text can be looked at.
Recipe words_of_both(const System& first, const System& second) {
  return {.labelled = concatenate({first.recipe.labelled, second.recipe.labelled}, {"word"})};
}

StepValue two_sided_step(const Inputs& in) {
  const System& first = in.system("first");
  const System& second = in.system("second");
  const PoolOptions options = pool_options(in);
  Trained trained = in.cached([&] {
    const auto learn = options.method == PoolOptions::Method::filter ? filtered_together : taught_together;
    return learn(first, second, in.data("pool"), options, in.observer);
  });
  return std::make_shared<const System>(System{words_of_both(first, second),
                                               std::move(trained),
                                               options.hints,
                                               {first.trained.model, second.trained.model}});
}

StepValue joint_step(const Inputs& in) {
  const System& first = in.system("first");
  const System& second = in.system("second");
  return std::make_shared<const System>(
      System{words_of_both(first, second),
             joint(first.trained, second.trained, {in.constraints("enforce"), in.lexicons()},
                   in.arguments.get<std::vector<Task>>("tasks"))});
}

StepValue best_step(const Inputs& in) {
  const auto systems = mapped(in.arguments.get<std::vector<StepId>>("systems"), [&](StepId id) {
    return std::get<std::shared_ptr<const System>>(in.values[id]).get();
  });
  return std::make_shared<const System>(best_of(systems, in.data("on")));
}

}  // namespace

Operations system_steps() {
  return {{"supervised", stored(supervised_step)},
          {"rules", stored(rules_step)},
          {"one_sided", stored(one_sided_step)},
          {"self_training", stored(one_sided_step)},
          {"two_sided", stored(two_sided_step)},
          {"joint", joint_step},
          {"best", best_step}};
}

}  // namespace hint
