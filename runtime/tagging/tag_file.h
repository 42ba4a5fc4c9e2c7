// Streams a file through a model, on all threads and in flat memory.
#pragma once

#include "runtime/base/observer.h"
#include "runtime/formats/file_options.h"
#include "runtime/inference/decoder.h"
#include "runtime/model/model.h"

namespace hint {

struct TagOptions {
  /// One of `tagged_formats()`, or empty for that of the input.
  std::string format;
  Request shown;
  /// For a structure: a file with values of its last field, to be ranked.
  std::string candidates;
  /// Only every `shards`-th batch is tagged, from batch `shard` on. Taking the pieces that the shards write
  /// in turn gives the whole output. Where an output cannot be split so, shard 0 writes all of it.
  size_t shard = 0, shards = 1;
};

std::vector<std::string> tagged_formats();

using TextSink = std::function<void(std::string_view piece)>;

void tag_file(const Model& model, const FileOptions& file, const TagOptions& options, const TextSink& write,
              const Observer& observer = {});

/// How to read a file for a model of sequences.
ReadOptions model_input(const Model& model, const FileOptions& file);

}  // namespace hint
