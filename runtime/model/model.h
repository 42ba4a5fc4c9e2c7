// A trained pipeline, with all that tagging needs. It is never changed once made, so threads share it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "runtime/data/label_set.h"
#include "runtime/data/lexicon.h"
#include "runtime/features/feature_index.h"
#include "runtime/inference/chain_space.h"
#include "runtime/program/constraint.h"
#include "runtime/program/token_rules.h"

namespace hint {

/// The rows of a `ChainLayout`, without their zeros.
struct SparseRows {
  struct Entry {
    uint32_t label = 0;
    float weight = 0;
  };
  Aligned<uint32_t> starts{0};
  Aligned<Entry> entries;

  size_t size() const { return starts.size() - 1; }
  std::span<const Entry> operator[](size_t row) const {
    return {entries.data() + starts[row], starts[row + 1] - starts[row]};
  }
  void add_to(float* dense, size_t row, float factor) const {
    for (const Entry& entry : (*this)[row]) dense[entry.label] += factor * entry.weight;
  }
};

/// The model of one task.
struct Stage {
  LabelSet labels;
  FeatureSet templates;
  FeatureIndex features, pair_features;
  SparseRows weights;
  /// Hard or weighted.
  std::vector<Constraint> constraints;
  /// Decoded together with the next stage, which has the same constraints. Neither has pair features.
  bool joins_next = false;
  /// It only feeds later stages, and its labels are not written out.
  bool hidden = false;

  const std::string& name() const { return labels.task().name; }
  ChainLayout layout() const { return {labels.size(), features.size(), pair_features.size()}; }

  /// Takes dense weights in the layout of the present indices, and drops the features that have none.
  void set_weights(const Floats& dense);
  Needs needs() const;

  Backbone backbone() const;
  /// Adds each hit's weights to the row of `matrix` that is its place.
  void add_weights(std::span<const Hit> hits, float* matrix) const;
};

struct StructureModel;

struct Model {
  /// A stage may read the columns that earlier ones predict.
  std::vector<std::shared_ptr<const Stage>> stages;
  /// The columns that must be given, in the order of the training data, and the tasks among them.
  std::vector<std::string> inputs;
  std::vector<Task> input_tasks;
  Lexicons lexicons;
  /// How raw text is split, if the spec says.
  std::optional<TokenRules> tokeniser;
  /// The model of a structure has this in place of stages, and its fields as its inputs.
  std::shared_ptr<const StructureModel> structure;

  bool reads_documents() const;
  /// The labels of each predicted task.
  std::map<std::string, std::vector<std::string>> labels() const;
};

}  // namespace hint
