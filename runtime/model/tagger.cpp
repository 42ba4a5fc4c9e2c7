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
  for (size_t i = 0; i < model.stages.size(); ++i) {
    const Stage& stage = *model.stages[i];
    Worker& worker = workers_.emplace_back(stage, choices_of(model, stage));
    if (stage.joins_next)
      worker.joint.emplace(stage.constraints,
                           joint_choices(choices_of(model, stage), choices_of(model, *model.stages[i + 1])));
  }
}

std::vector<StageResult> Tagger::tag(Corpus& batch, const Request& request) {
  std::vector<StageResult> results(workers_.size());
  std::array<Prediction, 2> predictions;
  for (size_t i = 0; i < workers_.size();) {
    Worker& worker = workers_[i];
    evidence_.read(batch);
    worker.joint ? worker.joint->read(evidence_) : worker.decoder.read(evidence_);
    std::vector<Column> columns(worker.joint ? 2 : 1);
    for (size_t k = 0; k < columns.size(); ++k) {
      const Stage& stage = *model_.stages[i + k];
      workers_[i + k].scorer.read(evidence_);
      columns[k] = {stage.name(), stage.labels.vocabulary(), std::vector<uint32_t>(batch.tokens())};
    }
    for (size_t s = 0; s < batch.sequences.size(); ++s) {
      const Sequence& sequence = batch.sequences[s];
      Lattice& lattice = worker.scorer.lattice(s);
      if (worker.joint) {
        predictions = worker.joint->decode(lattice, workers_[i + 1].scorer.lattice(s), sequence, request);
      } else {
        worker.decoder.decode(lattice, sequence, request, predictions[0]);
      }
      for (size_t k = 0; k < columns.size(); ++k) {
        const Prediction& prediction = predictions[k];
        const LabelSet& labels = model_.stages[i + k]->labels;
        for (size_t t = 0; t < sequence.size(); ++t)
          columns[k].values[sequence.begin + t] = labels.value(prediction.labels[t]);
        if (!prediction.violated.empty()) results[i + k].violated[s] = prediction.violated;
        if (request.marginals || request.nbest > 0) results[i + k].predictions.push_back(prediction);
      }
    }
    i += columns.size();
    for (Column& column : columns) batch.set(std::move(column));
  }
  return results;
}

void Tagger::tag_with_confidence(Corpus& batch) {
  const std::vector<StageResult> results = tag(batch, {.marginals = true});
  for (size_t s = 0; s < batch.sequences.size(); ++s) {
    double total = 0;
    double count = 0;
    for (size_t i = 0; i < results.size(); ++i) {
      const Prediction& prediction = results[i].predictions[s];
      for (size_t t = 0; !model_.stages[i]->hidden && t < prediction.labels.size(); ++t, ++count) {
        total += prediction.posterior.marginals[t * model_.stages[i]->labels.size() + prediction.labels[t]];
      }
    }
    batch.sequences[s].confidence = static_cast<float>(total / count);
  }
}

Dataset annotated(Dataset data, std::shared_ptr<const Model> model, bool with_confidence) {
  return [data = std::move(data), model = std::move(model), with_confidence](const BatchSink& sink) {
    tbb::enumerable_thread_specific<Tagger> taggers([&] { return Tagger(*model); });
    bool going = true;
    InOrder<Corpus> batches(
        [&](Corpus& batch) {
          with_confidence ? taggers.local().tag_with_confidence(batch) : void(taggers.local().tag(batch));
        },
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
