// The forms in which `hint tag` writes a tagged batch.
#pragma once

#include <string>

#include "cli/commands.h"
#include "runtime/data/column_reader.h"
#include "runtime/model/tagger.h"

namespace hint::cli {

struct TaggedBatch {
  Corpus corpus;
  Echo echo;
  std::vector<StageResult> results;
  std::string output;
};

std::string conll_text(const Model& model, const TaggedBatch& batch, const Flags& flags);
std::string jsonl_text(const Model& model, const TaggedBatch& batch, const Flags& flags);
std::string records_text(const Model& model, const TaggedBatch& batch, const Flags& flags);

}  // namespace hint::cli
