#include "runtime/model/scorer.h"

namespace hint {

Scorer::Scorer(const Stage& stage)
    : stage_(stage),
      layout_(stage.layout()),
      extractor_(stage.templates.templates, stage.features),
      pair_extractor_(stage.templates.pair_templates, stage.pair_features),
      folds_(stage, extractor_),
      backbone_(stage.backbone()),
      lattice_(layout_.labels) {}

void Scorer::read(Evidence& evidence) {
  folds_.read(extractor_.read(evidence), evidence.batch().tokens());
  pair_extractor_.read(evidence);
  sequences_ = evidence.batch().sequences;
  first_ = last_ = 0;
}

void Scorer::score_stretch(size_t first) {
  first_ = first;
  last_ = first + extractor_.lay_out(sequences_.subspan(first)).size();
  const size_t tokens = extractor_.positions().size();
  float* emissions = room(emissions_, tokens * layout_.stride());
  const kernels::RowLists rows = folds_.rows();
  backbone_.sum_rows(folds_.matrix(), rows, tokens, emissions);
  for (const size_t plan : folds_.loose())
    stage_.add_weights(extractor_.fire(plan, extractor_.positions()), emissions);
}

void Scorer::add_pair_features(size_t sequence) {
  pair_extractor_.lay_out(sequences_.subspan(sequence, 1));
  pairs_.clear();
  pair_extractor_.append_features(pairs_);
  for (size_t t = 1; t < pairs_.size(); ++t) {
    if (pairs_[t].empty()) continue;
    float* step = lattice_.own_step(t);
    for (size_t at = pairs_.starts[t]; at < pairs_.starts[t + 1]; ++at) {
      for (size_t from = 0; from < layout_.labels; ++from)
        stage_.weights.add_to(step + from * layout_.stride(), layout_.pair_row(pairs_.ids[at]) + from,
                              pairs_.value(at));
    }
  }
}

Lattice& Scorer::lattice(size_t sequence) {
  if (sequence < first_ || sequence >= last_) score_stretch(sequence);
  const size_t skipped = sequences_[sequence].begin - sequences_[first_].begin;
  backbone_.fill(lattice_, sequences_[sequence].size(), emissions_.data() + skipped * layout_.stride());
  if (layout_.pair_features > 0) add_pair_features(sequence);
  return lattice_;
}

FeatureLists Scorer::features(size_t sequence) {
  FeatureLists lists;
  extractor_.lay_out(sequences_.subspan(sequence, 1));
  extractor_.append_features(lists);
  return lists;
}

}  // namespace hint
