// A structure's model classifies or ranks examples, and shows the structure behind each.
#pragma once

#include "runtime/tagging/tag_file.h"

namespace hint {

/// The file is a table with an example a row.
void answer_file(const Model& model, const FileOptions& file, const TagOptions& options,
                 const TextSink& write, const Observer& observer);

/// JSON Lines for examples that each have all the structure's fields, in order.
std::string answer_examples(const Model& model, const std::vector<std::vector<std::string>>& examples);

}  // namespace hint
