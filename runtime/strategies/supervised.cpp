// Trains each stage of a recipe on labelled data; every strategy ends here.
#include <algorithm>
#include <cmath>

#include "runtime/base/lists.h"
#include "runtime/base/wording.h"
#include "runtime/constraints/audit.h"
#include "runtime/features/extractor.h"
#include "runtime/strategies/examples.h"
#include "runtime/strategies/system.h"

namespace hint {
namespace {

Stage train_stage(const StagePlan& plan, const Corpus& corpus, size_t gold, const Lexicons& lexicons,
                  const Observer& observer) {
  Stage stage{LabelSet(plan.task, labels_of(plan.task, corpus)), plan.features};
  const std::vector<Example> examples = examples_of(corpus, stage.labels, gold);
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
    weights = fit(plan.learner, {space, examples, nullptr, [&](double done) {
                                   observer.progress("training " + plan.task.name, done);
                                 }});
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
    Stage stage = train_stage(recipe.stages[s], corpus, gold, recipe.lexicons, observer);
    stage.constraints = std::move(enforced[s]);
    model->stages.push_back(std::make_shared<const Stage>(std::move(stage)));
  }
  describe_inputs(*model, recipe, corpus);
  return model;
}

Trained supervised(const Recipe& recipe, const Observer& observer) {
  const Corpus corpus = gather(recipe.labelled);
  const size_t size = corpus.sequences.size();
  return {train(recipe, corpus, size, observer), {{"labelled", size}}};
}

}  // namespace hint
