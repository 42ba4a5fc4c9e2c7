// Trains each stage of a recipe on labelled data; every strategy ends here.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/base/lists.h"
#include "runtime/base/wording.h"
#include "runtime/constraints/audit.h"
#include "runtime/data/operations.h"
#include "runtime/features/extractor.h"
#include "runtime/strategies/choice.h"
#include "runtime/strategies/examples.h"
#include "runtime/strategies/system.h"

namespace hint {
namespace {

/// The F1 that some weights reach on the last `count` sequences of the corpus.
std::function<double(const Floats&)> assessor(ChainSpace& space, const LabelSet& labels, const Corpus& corpus,
                                              size_t count) {
  const size_t first = corpus.sequences.size() - count;
  return [&space, &labels, first, development = corpus.slice(first, count)](const Floats& weights) {
    Column predicted{"", labels.vocabulary()};
    Output output;
    for (size_t s = 0; s < development.sequences.size(); ++s) {
      space.best(first + s, weights, nullptr, output);
      for (const Label label : output) predicted.values.push_back(labels.value(label));
    }
    Tally tally = tally_for(labels.task());
    tally.add(development.column(labels.task().name), predicted, development.sequences);
    return tally.all.f1();
  };
}

/// The corpus with development data at its end, and how much; or nothing where there is none.
std::pair<Corpus, size_t> with_development(const Recipe& recipe, const StagePlan& plan, const Corpus& corpus,
                                           size_t& gold) {
  if (recipe.development) {
    Corpus all = gather(concatenate({in_memory(corpus), recipe.development},
                                    mapped(corpus.columns, [](const Column& c) { return c.name; })));
    const size_t count = all.sequences.size() - corpus.sequences.size();
    return {std::move(all), count};
  }
  const size_t count = find_learner(plan.learner.name).abilities.wants_development ? gold / 10 : 0;
  if (count == 0) return {};
  std::vector<size_t> order(corpus.sequences.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_partition(order, [&](size_t s) { return s >= gold || s % 10 != 9; });
  gold -= count;
  return {corpus.select(order), count};
}

Stage train_stage(const Recipe& recipe, const StagePlan& plan, const Corpus& training, size_t gold,
                  const Observer& observer) {
  const auto [extended, development] = with_development(recipe, plan, training, gold);
  const Corpus& corpus = development > 0 ? extended : training;
  const Lexicons& lexicons = recipe.lexicons;
  Stage stage{LabelSet(plan.task, labels_of(plan.task, corpus)), plan.features};
  const std::vector<Example> examples = examples_of(corpus, stage.labels, gold);
  if (std::any_of(examples.end() - static_cast<ptrdiff_t>(development), examples.end(),
                  [](const Example& e) { return e.target.index() != 0; })) {
    fail("partial-gold", {}, "development data cannot have partial labels");
  }
  Floats weights;
  {
    Evidence evidence(lexicons);
    evidence.read(corpus);
    FeatureLists features = extract_all(plan.features.templates, evidence, stage.features);
    FeatureLists pair_features = extract_all(plan.features.pair_templates, evidence, stage.pair_features);
    std::vector<uint32_t> families(stage.features.size());
    for (size_t f = 0; f < families.size(); ++f) families[f] = stage.features.tuple(f)[0];
    ChainSpace space(stage.labels, corpus.sequences, std::move(features), std::move(families),
                     std::move(pair_features), stage.pair_features.size());
    weights = fit(plan.learner, {space, examples, nullptr,
                                 [&](double done) { observer.progress("training " + plan.task.name, done); },
                                 development, assessor(space, stage.labels, corpus, development)});
  }
  stage.set_weights(weights);
  return stage;
}

/// The gold sequences whose labels in these columns are all whole.
Corpus whole_gold(const Corpus& corpus, size_t gold, const std::vector<Task>& tasks) {
  std::vector<size_t> chosen;
  for (size_t s = 0; s < gold; ++s) {
    bool whole = true;
    for (const Task& task : tasks) {
      const Column* column = corpus.find(task.name);
      for (size_t t = corpus.sequences[s].begin; column != nullptr && t < corpus.sequences[s].end; ++t) {
        whole = whole && !is_partial(column->text(t));
      }
    }
    if (whole) chosen.push_back(s);
  }
  return corpus.select(chosen);
}

/// Weighs a soft constraint by how rarely the labelled sequences break it, and warns of a hard one that they
/// break.
void compare_with_labels(Constraint& constraint, const Corpus& labelled, const Lexicons& lexicons,
                         const Observer& observer) {
  if (constraint.strength == Strength::weighted) return;
  const Needs needs = needs_of(constraint);
  const bool readable = std::ranges::all_of(
      needs.columns, [&](const std::string& name) { return labelled.find(name) != nullptr; });
  if (!readable && constraint.strength == Strength::hard) return;
  const std::vector<Offence> offences = Auditor({constraint}, lexicons).offences(labelled);
  if (constraint.strength == Strength::soft) {
    constraint.strength = Strength::weighted;
    constraint.weight = std::log((static_cast<double>(labelled.sequences.size()) + 1) /
                                 (static_cast<double>(offences.size()) + 0.5));
  } else if (!offences.empty()) {
    observer.warn(
        "labels-break-constraint",
        fmt::format("the hard constraint {0} is broken by {1} of {2}, first on line {3}; see them with `hint "
                    "audit`, or enforce `soft {0}`",
                    constraint.name, offences.size(), counted(labelled.sequences.size(), "training sequence"),
                    labelled.sequences[offences[0].sequence].line));
  }
}

void describe_inputs(Model& model, const Recipe& recipe, const Corpus& corpus) {
  std::vector<std::string> wanted;
  std::vector<std::string> predicted;
  for (const auto& stage : model.stages) {
    predicted.push_back(stage->name());
    const Needs needs = stage->needs();
    for (const std::string& name : needs.lexicons) model.lexicons[name] = recipe.lexicons.at(name);
    for (const std::string& name : needs.columns) {
      if (!contains(predicted, name)) add_unique(wanted, name);
    }
  }
  for (const Column& column : corpus.columns) {
    if (contains(wanted, column.name)) model.inputs.push_back(column.name);
  }
  for (const std::string& name : wanted) add_unique(model.inputs, name);
  if (model.inputs.empty()) model.inputs.emplace_back("word");
  for (const Task& task : recipe.tasks) {
    if (contains(model.inputs, task.name)) model.input_tasks.push_back(task);
  }
}

}  // namespace

std::shared_ptr<const Model> train(const Recipe& recipe, const Corpus& corpus, size_t gold,
                                   const Observer& observer) {
  if (corpus.sequences.empty()) fail("no-sentences", {}, "there are no sentences to train on");
  std::vector<std::vector<Constraint>> enforced(recipe.stages.size());
  const Corpus labelled = recipe.enforce.empty() ? Corpus() : whole_gold(corpus, gold, recipe.tasks);
  for (Constraint constraint : recipe.enforce) {
    compare_with_labels(constraint, labelled, recipe.lexicons, observer);
    const Needs needs = needs_of(constraint);
    size_t last = recipe.stages.size() - 1;
    while (last > 0 && !contains(needs.columns, recipe.stages[last].task.name)) --last;
    enforced[last].push_back(std::move(constraint));
  }
  auto model = std::make_shared<Model>();
  for (size_t s = 0; s < recipe.stages.size(); ++s) {
    Stage stage = train_stage(recipe, recipe.stages[s], corpus, gold, observer);
    stage.constraints = std::move(enforced[s]);
    model->stages.push_back(std::make_shared<const Stage>(std::move(stage)));
  }
  describe_inputs(*model, recipe, corpus);
  return recipe.upstream ? std::make_shared<const Model>(chained(*recipe.upstream, *model)) : model;
}

Trained supervised(const Recipe& recipe, const Observer& observer) {
  const Corpus corpus = gather(recipe.labelled);
  const size_t size = corpus.sequences.size();
  return {train(recipe, corpus, size, observer), {{"labelled", size}}};
}

}  // namespace hint
