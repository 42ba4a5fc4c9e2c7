#include "runtime/model/tagger.h"

#include <tbb/enumerable_thread_specific.h>

#include "runtime/model/in_order.h"

namespace hint {

Choices choices_of(const Model& model, const Stage& stage) {
  Choices choices = choices_of(stage.labels);
  choices.labels = model.labels();
  return choices;
}

Tagger::Worker::Worker(const Stage& stage, Choices choices)
    : scorer(stage), decoder(stage.constraints, std::move(choices), stage.pair_features.size() == 0) {}

Tagger::Tagger(const Model& model) : model_(model), evidence_(model.lexicons) {
  for (const auto& stage : model.stages) workers_.emplace_back(*stage, choices_of(model, *stage));
}

std::vector<StageResult> Tagger::tag(Corpus& batch, const Request& request) {
  std::vector<StageResult> results(workers_.size());
  Prediction prediction;
  for (size_t i = 0; i < workers_.size(); ++i) {
    const LabelSet& labels = model_.stages[i]->labels;
    Worker& worker = workers_[i];
    evidence_.read(batch);
    worker.scorer.read(evidence_);
    worker.decoder.read(evidence_);
    Column column{labels.task().name, labels.vocabulary(), std::vector<uint32_t>(batch.tokens())};
    for (size_t s = 0; s < batch.sequences.size(); ++s) {
      const Sequence& sequence = batch.sequences[s];
      worker.decoder.decode(worker.scorer.lattice(sequence), sequence, request, prediction);
      for (size_t t = 0; t < sequence.size(); ++t)
        column.values[sequence.begin + t] = labels.value(prediction.labels[t]);
      if (!prediction.violated.empty()) results[i].violated[s] = prediction.violated;
      if (request.marginals || request.nbest > 0) results[i].predictions.push_back(prediction);
    }
    batch.set(std::move(column));
  }
  return results;
}

Dataset annotated(Dataset data, std::shared_ptr<const Model> model) {
  return [data = std::move(data), model = std::move(model)](const BatchSink& sink) {
    tbb::enumerable_thread_specific<Tagger> taggers([&] { return Tagger(*model); });
    bool going = true;
    InOrder<Corpus> batches([&](Corpus& batch) { taggers.local().tag(batch); },
                            [&](Corpus& batch) { going = going && sink(batch); });
    data([&](const Corpus& batch) {
      batches.push(batch);
      return going;
    });
    batches.flush();
    return going;
  };
}

}  // namespace hint
