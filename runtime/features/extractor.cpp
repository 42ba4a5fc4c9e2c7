#include "runtime/features/extractor.h"

#include <llvm/ADT/SmallVector.h>

#include <algorithm>
#include <numeric>

#include "runtime/base/aligned.h"
#include "runtime/base/diagnostic.h"
#include "runtime/base/lists.h"

namespace hint {

Extractor::Extractor(const std::vector<Template>& templates, const FeatureIndex& index, FeatureIndex* growing)
    : index_(index), growing_(growing) {
  for (const Template& feature : templates) {
    for (const Term& term : feature.terms) reach_ = std::max(reach_, std::abs(term.offset));
  }
  std::vector<std::string> track_names;
  std::vector<std::string> value_names;
  for (const Template& feature : templates) {
    Plan& plan = plans_.emplace_back();
    plan.family = static_cast<uint32_t>(std::ranges::find(templates, feature.name, &Template::name) -
                                        templates.begin());
    for (const Term& term : feature.terms) {
      const Term here{term.attribute, 0, term.numeric};
      const Cell cell{add_unique(track_names, to_text(term.attribute.source)), term.offset};
      if (cell.track == tracks_.size()) tracks_.push_back({term.attribute.source});
      const size_t values = add_unique(value_names, to_text(here));
      if (values == values_.size()) values_.emplace_back(cell.track, TermValues(here, reach_));
      plan.terms.emplace_back(values, cell);
      add_unique(plan.cells, cell);
      plan.single = plan.single && values_[values].second.is_single();
      real_valued_ = real_valued_ || term.numeric || values_[values].second.is_vector();
    }
  }
}

bool Extractor::read(Evidence& evidence) {
  const bool afresh = std::exchange(generation_, evidence.generation()) != evidence.generation();
  for (Track& track : tracks_) track.types = &evidence.types(track.source);
  for (auto& [track, values] : values_) {
    if (afresh) values.clear();
    values.extend(tracks_[track].types->texts, evidence.lexicons(), {index_, growing_});
  }
  return afresh;
}

std::span<const Sequence> Extractor::lay_out(std::span<const Sequence> sequences) {
  constexpr size_t enough_tokens = 1024;
  const auto reach = static_cast<uint32_t>(reach_);
  positions_.clear();
  size_t count = 0;
  for (uint32_t at = 0; count < sequences.size() && positions_.size() < enough_tokens; ++count) {
    const Sequence& sequence = sequences[count];
    const auto length = static_cast<uint32_t>(sequence.size());
    for (Track& track : tracks_) {
      uint32_t* padded = room(track.padded, size_t{at} + length + 2 * size_t{reach}) + at;
      const uint32_t* types = track.types->of_token.data() + sequence.begin;
      std::iota(padded, padded + reach, 0);
      for (uint32_t t = 0; t < length; ++t) padded[reach + t] = types[t] + 2 * reach;
      std::iota(padded + reach + length, padded + reach + length + reach, reach);
    }
    positions_.resize(positions_.size() + length);
    std::iota(positions_.end() - length, positions_.end(), at);
    at += length + 2 * reach;
  }
  return sequences.first(count);
}

/// The choice is the position.
size_t Extractor::propose_one_each(const Plan& plan, std::span<const uint32_t> positions) {
  llvm::SmallVector<std::pair<const uint32_t*, const uint32_t*>> terms;
  for (const auto& [values, cell] : plan.terms)
    terms.emplace_back(values_[values].second.only(), types(cell));
  const uint64_t start = FeatureIndex::key(plan.family);
  Candidate* candidates = room(candidates_, positions.size());
  size_t count = 0;
  for (uint32_t place = 0; place < positions.size(); ++place) {
    const uint32_t position = positions[place];
    uint64_t key = start;
    uint32_t largest = 0;
    for (const auto& [only, type_at] : terms) {
      const uint32_t value = only[type_at[position]];
      key = FeatureIndex::key(key, value);
      largest = std::max(largest, value);
    }
    candidates[count] = {key, place, position};
    count += largest != TermValues::none ? 1 : 0;
  }
  return count;
}

/// Proposes each combination of the values of the terms from `term` on. The choice is one of `tuples_`.
void Extractor::propose_all(const Plan& plan, size_t term, uint32_t position, Candidate so_far,
                            float factor) {
  if (term == plan.terms.size()) {
    so_far.choice = static_cast<uint32_t>(factors_.size());
    room(candidates_, factors_.size() + 1)[factors_.size()] = so_far;
    factors_.push_back(factor);
    if (growing_ == nullptr) return;
    for (const uint32_t part : tuple_) tuples_.ids.push_back(part);
    return tuples_.end_list();
  }
  const TermValues& values = values_[plan.terms[term].first].second;
  const FeatureLists& lists = values.lists();
  const auto [begin, end] = values.extent(types(plan.terms[term].second)[position]);
  for (size_t at = begin; at < end; ++at) {
    if (values.is_number()) return propose_all(plan, term + 1, position, so_far, factor * lists.value(at));
    tuple_.push_back(lists.ids[at]);
    propose_all(plan, term + 1, position, {FeatureIndex::key(so_far.key, lists.ids[at]), so_far.place},
                factor * lists.value(at));
    tuple_.pop_back();
  }
}

std::span<const uint32_t> Extractor::tuple_of(const Plan& plan, const Candidate& candidate) {
  if (!plan.single) return tuples_[candidate.choice];
  tuple_.resize(1);
  for (const auto& [values, cell] : plan.terms)
    tuple_.push_back(values_[values].second.only()[types(cell)[candidate.choice]]);
  return tuple_;
}

std::span<Hit> Extractor::fire(size_t index, std::span<const uint32_t> positions) {
  constexpr size_t ahead = 32;
  const Plan& plan = plans_[index];
  tuple_.assign(1, plan.family);
  factors_.clear();
  tuples_.clear();
  for (uint32_t place = 0; !plan.single && place < positions.size(); ++place)
    propose_all(plan, 0, positions[place], {FeatureIndex::key(plan.family), place}, 1);
  const size_t count = plan.single ? propose_one_each(plan, positions) : factors_.size();

  const Candidate* candidates = candidates_.data();
  const float* factors = plan.single ? nullptr : factors_.data();
  Hit* hits = room(hits_, count);
  size_t found = 0;
  for (size_t i = 0; i < std::min(ahead, count); ++i) index_.prefetch(candidates[i].key);
  for (size_t i = 0; growing_ != nullptr && i < count; ++i) {
    index_.prefetch(candidates[std::min(i + ahead, count - 1)].key);
    uint32_t feature = index_.find(candidates[i].key);
    if (feature == KeyTable::absent)
      feature = growing_->add(candidates[i].key, tuple_of(plan, candidates[i]));
    hits[found++] = {candidates[i].place, feature, factors != nullptr ? factors[i] : 1};
  }
  // The same without a call, so that the table's address stays in registers.
  for (size_t i = 0; growing_ == nullptr && i < count; ++i) {
    index_.prefetch(candidates[std::min(i + ahead, count - 1)].key);
    const uint32_t feature = index_.find(candidates[i].key);
    hits[found] = {candidates[i].place, feature, factors != nullptr ? factors[i] : 1};
    found += feature != KeyTable::absent ? 1 : 0;
  }
  return {hits, found};
}

void Extractor::append_features(FeatureLists& lists) {
  all_hits_.clear();
  for (size_t plan = 0; plan < plans_.size(); ++plan) append(all_hits_, fire(plan, positions_));
  if (lists.ids.size() + all_hits_.size() > UINT32_MAX)
    fail("too-large", {}, "the training data has over 4 billion feature occurrences");
  // A counting sort by token. Each list's end starts out at its beginning, and moves as it fills.
  lists.starts.resize(lists.starts.size() + positions_.size());
  const std::span ends = std::span(lists.starts).last(positions_.size());
  for (const Hit& hit : all_hits_) ++ends[hit.place];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), static_cast<uint32_t>(lists.ids.size()));
  lists.ids.resize(lists.ids.size() + all_hits_.size());
  if (real_valued_) lists.values.resize(lists.ids.size());
  for (const Hit& hit : all_hits_) {
    const uint32_t at = ends[hit.place]++;
    lists.ids[at] = hit.feature;
    if (real_valued_) lists.values[at] = hit.value;
  }
}

FeatureLists extract_all(const std::vector<Template>& templates, Evidence& evidence, FeatureIndex& index) {
  FeatureLists lists;
  if (templates.empty()) return lists;
  lists.ids.reserve(evidence.batch().tokens() * templates.size());
  Extractor extractor(templates, index, &index);
  extractor.read(evidence);
  for (std::span<const Sequence> rest = evidence.batch().sequences; !rest.empty();) {
    rest = rest.subspan(extractor.lay_out(rest).size());
    extractor.append_features(lists);
  }
  return lists;
}

}  // namespace hint
