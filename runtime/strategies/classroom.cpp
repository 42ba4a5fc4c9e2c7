#include "runtime/strategies/classroom.h"

#include "runtime/features/extractor.h"

namespace hint {
namespace {

/// Fills the stage's indices.
ChainSpace space_of(Stage& stage, const Corpus& corpus, const Lexicons& lexicons) {
  Evidence evidence(lexicons);
  evidence.read(corpus);
  FeatureLists features = extract_all(stage.templates.templates, evidence, stage.features);
  FeatureLists pair_features = extract_all(stage.templates.pair_templates, evidence, stage.pair_features);
  std::vector<uint32_t> families(stage.features.size());
  for (size_t f = 0; f < families.size(); ++f) families[f] = stage.features.tuple(f)[0];
  return {stage.labels,        corpus.sequences,         std::move(features),
          std::move(families), std::move(pair_features), stage.pair_features.size()};
}

}  // namespace

Classroom::Classroom(const StagePlan& plan, LabelSet labels, const Corpus& corpus, const Lexicons& lexicons)
    : plan_(plan),
      corpus_(corpus),
      stage_{std::move(labels), plan.features},
      spaces_(space_of(stage_, corpus, lexicons)) {}

Floats Classroom::fit(std::span<const Example> examples, const Settings& usual) {
  LearnerPlan learner = plan_.learner;
  learner.settings.insert(usual.begin(), usual.end());
  return hint::fit(learner, {space(), examples});
}

void Classroom::favour(Floats& weights, Label label, float amount) const {
  const ChainLayout layout = stage_.layout();
  for (size_t from = 0; from <= layout.start_row(); ++from) weights[from * layout.stride() + label] += amount;
}

Column Classroom::column_of(std::span<const Output> outputs) const {
  Column column{plan_.task.name, labels().vocabulary()};
  for (const Output& output : outputs) {
    for (const Label label : output) column.values.push_back(labels().value(label));
  }
  return column;
}

Stage Classroom::stage(const Floats& weights) const& {
  Stage stage = stage_;
  stage.set_weights(weights);
  return stage;
}

Stage Classroom::stage(const Floats& weights) && {
  stage_.set_weights(weights);
  return std::move(stage_);
}

}  // namespace hint
