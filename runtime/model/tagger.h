// Runs a model over batches. A tagger owns its workspaces, so each thread has its own.
#pragma once

#include <deque>
#include <vector>

#include "runtime/data/dataset.h"
#include "runtime/inference/joint_decoder.h"
#include "runtime/model/scorer.h"

namespace hint {

/// What became of each sequence of a batch at one stage.
struct StageResult {
  /// Only when the request asks for more than labels.
  std::vector<Prediction> predictions;
  /// The sequences for which no output meets the hard constraints, with the names of those broken.
  std::map<size_t, std::vector<std::string>> violated;
};

class Tagger {
 public:
  explicit Tagger(const Model& model);

  /// Sets each stage's column in the batch, in place of any that it had.
  std::vector<StageResult> tag(Corpus& batch, const Request& request = {});
  /// Also sets each sequence's confidence, as the mean over the stages that are shown.
  void tag_with_confidence(Corpus& batch);

 private:
  struct Worker {
    Worker(const Stage& stage, Choices choices);
    Scorer scorer;
    Decoder decoder;
    /// In place of the decoders of this stage and the next.
    std::optional<JointDecoder> joint;
  };

  const Model& model_;
  Evidence evidence_;
  std::deque<Worker> workers_;
};

/// The choices of one of a model's stages.
Choices choices_of(const Model& model, const Stage& stage);

/// The data with the model's predictions in its columns, tagged on all threads as it streams.
Dataset annotated(Dataset data, std::shared_ptr<const Model> model, bool with_confidence = false);

}  // namespace hint
