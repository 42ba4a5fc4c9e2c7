// The forms in which a tagged batch is written.
#pragma once

#include <string>

#include "runtime/base/observer.h"
#include "runtime/formats/reader.h"
#include "runtime/model/tagger.h"

namespace hint {

struct TaggedBatch : Batch {
  /// The columns that were read, and then those predicted.
  std::vector<FileField> fields;
  std::vector<StageResult> results;
  std::string output;
};

/// The echo of a column file with the batch's columns.
Echo echo_of(const Corpus& corpus);

/// `shown` is what the output has beside the labels. JSON needs a batch that was tagged with marginals, for
/// the confidence of its spans.
std::string conll_text(const Model& model, const TaggedBatch& batch, const Request& shown);
std::string jsonl_text(const Model& model, const TaggedBatch& batch, const Request& shown);
std::string records_text(const Model& model, const TaggedBatch& batch, const Request& shown);

/// The probability of each value of the task's column at one token. Under BILOU two labels share a value.
std::vector<double> value_marginals(const LabelSet& labels, const Prediction& prediction, size_t t);

/// Flags the sequences whose output is less than was asked for.
void warn_about(const TaggedBatch& batch, const std::string& file, const Observer& observer);

}  // namespace hint
