#include "runtime/strategies/attributes.h"

#include <array>

#include "runtime/data/label_column.h"
#include "runtime/strategies/examples.h"

namespace hint {

Model fit_attributes(const LearnerPlan& learner, const Vocabulary& names, FeatureLists features,
                     const Corpus& labelled, const Observer& observer) {
  if (labelled.sequences.empty()) fail("no-sentences", {}, "there are no sentences to train on");
  const Task task{labelled.columns[0].name};
  const std::string input = "attribute";
  Stage stage{LabelSet(task, labels_of(task, labelled)), {{{input, {{{{Source::Kind::input, input}}}}}}}};
  for (size_t id = 0; id < names.size(); ++id)
    stage.features.append(std::array{uint32_t{0}, stage.features.add_value(names[id])});
  const Corpus cut{labelled.columns, in_pieces(labelled, labelled.sequences, {})};
  ChainSpace space(stage.labels, cut.sequences, std::move(features), std::vector<uint32_t>(names.size()));
  const std::vector<Example> examples = examples_of(cut, stage.labels, cut.sequences.size());
  stage.set_weights(
      fit(learner, {space, examples, nullptr, [&](double done) { observer.progress("training", done); }}));
  return {{std::make_shared<const Stage>(std::move(stage))}, {input}};
}

AttributeScorer::AttributeScorer(const Stage& stage)
    : stage_(stage), backbone_(stage.backbone()), lattice_(stage.labels.size()) {}

Lattice& AttributeScorer::lattice(const FeatureLists& features, const Sequence& sequence) {
  backbone_.fill(lattice_, sequence.size(), nullptr, {});
  hits_.clear();
  for (uint32_t t = sequence.begin; t < sequence.end; ++t) {
    for (size_t at = features.starts[t]; at < features.starts[t + 1]; ++at)
      hits_.push_back({t - sequence.begin, features.ids[at], features.value(at)});
  }
  stage_.add_weights(hits_, lattice_.emissions(0));
  return lattice_;
}

}  // namespace hint
