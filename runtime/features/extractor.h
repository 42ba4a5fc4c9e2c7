// Runs feature templates over sequences without building a string per token.
//
// It works on a stretch of some hundreds of tokens, a template at a time. The loops are
// then long and simple, and the lookups of many tokens wait for memory together.
#pragma once

#include <span>
#include <vector>

#include "runtime/features/term_values.h"

namespace hint {

class Extractor {
 public:
  /// A source of texts, at an offset from the token.
  struct Cell {
    size_t track = 0;
    int offset = 0;
    bool operator==(const Cell&) const = default;
  };

  /// Features that `index` lacks do not fire, unless `growing` is that same index, which then gains them.
  Extractor(const std::vector<Template>& templates, const FeatureIndex& index,
            FeatureIndex* growing = nullptr);

  /// Call once per batch. Returns true if the types were numbered afresh.
  bool read(Evidence& evidence);

  /// Makes a stretch of the first of these sequences, which follow each other in the batch, and returns it.
  std::span<const Sequence> lay_out(std::span<const Sequence> sequences);
  /// Of each token of the stretch. Those of neighbours in a sequence differ by 1.
  std::span<const uint32_t> positions() const { return positions_; }

  /// The features of one template at some positions. A hit's place is an index into those. Valid until the
  /// next call.
  std::span<Hit> fire(size_t plan, std::span<const uint32_t> positions);
  /// Appends a list of all its features for each token of the stretch.
  void append_features(FeatureLists& lists);

  size_t plans() const { return plans_.size(); }
  /// All that a template reads.
  const std::vector<Cell>& cells(size_t plan) const { return plans_[plan].cells; }
  const Source& source(Cell cell) const { return tracks_[cell.track].source; }
  /// The cell's type at each position, and a bound on those.
  const uint32_t* types(Cell cell) const { return tracks_[cell.track].padded.data() + reach_ + cell.offset; }
  size_t type_count(Cell cell) const { return tracks_[cell.track].types->texts.size() + 2 * size_t(reach_); }

 private:
  /// A source's types over the stretch, with the padding of each sequence on both its sides.
  struct Track {
    Source source;
    const Evidence::Types* types = nullptr;
    std::vector<uint32_t> padded;
  };
  struct Plan {
    uint32_t family = 0;
    /// For each term, its place in `values_`, and its cell.
    std::vector<std::pair<size_t, Cell>> terms;
    std::vector<Cell> cells;
    /// Each term has at most one value, and no factor.
    bool single = true;
  };
  /// A feature that the index may have. `choice` says where to find its tuple, in case the index gains it.
  struct Candidate {
    uint64_t key = 0;
    uint32_t place = 0, choice = 0;
  };

  size_t propose_one_each(const Plan& plan, std::span<const uint32_t> positions);
  void propose_all(const Plan& plan, size_t term, uint32_t position, Candidate so_far, float factor);
  std::span<const uint32_t> tuple_of(const Plan& plan, const Candidate& candidate);

  const FeatureIndex& index_;
  FeatureIndex* growing_;
  int reach_ = 0;
  bool real_valued_ = false;
  std::vector<Track> tracks_;
  std::vector<std::pair<size_t, TermValues>> values_;
  std::vector<Plan> plans_;

  size_t generation_ = 0;
  std::vector<uint32_t> positions_, tuple_;
  std::vector<Candidate> candidates_;
  /// Of a plan that is not single: the factor of each candidate, and its tuple.
  std::vector<float> factors_;
  FeatureLists tuples_;
  std::vector<Hit> hits_, all_hits_;
};

/// The features of every token of the evidence's batch, which `index` gains.
FeatureLists extract_all(const std::vector<Template>& templates, Evidence& evidence, FeatureIndex& index);

}  // namespace hint
