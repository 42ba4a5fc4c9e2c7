#include "runtime/features/extractor.h"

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
    room(prefixes_, feature.terms.size() + 1);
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
      real_valued_ = real_valued_ || term.numeric || values_[values].second.is_vector();
    }
  }
}

bool Extractor::read(Evidence& evidence) {
  const bool afresh = std::exchange(generation_, evidence.generation()) != evidence.generation();
  const ValueIds id_of = [&](std::string_view text) {
    return growing_ != nullptr ? growing_->add_value(text) : index_.find_value(text);
  };
  for (Track& track : tracks_) track.types = &evidence.types(track.source);
  for (auto& [track, values] : values_) {
    if (afresh) values.clear();
    values.extend(tracks_[track].types->texts, evidence.lexicons(), id_of);
  }
  return afresh;
}

std::span<const Sequence> Extractor::lay_out(std::span<const Sequence> sequences) {
  constexpr size_t enough_tokens = 512;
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

/// Gives each of `count` prefixes each value of the next term, and returns how many that makes.
size_t Extractor::lengthen(const Plan& plan, size_t term, size_t count, std::span<const uint32_t> positions) {
  const TermValues& values = values_[plan.terms[term].first].second;
  const uint32_t* type_at = types(plan.terms[term].second);
  const Prefix* before = prefixes_[term].data();
  Prefix* after = room(prefixes_[term + 1], count);
  size_t made = 0;
  if (const uint32_t* only = values.only()) {
    for (uint32_t i = 0; i < count; ++i) after[i].value = only[type_at[positions[before[i].place]]];
    for (uint32_t i = 0; i < count; ++i) {
      const uint32_t value = after[i].value;
      after[made] = {FeatureIndex::key(before[i].key, value), before[i].place, before[i].factor, value, i};
      made += value != TermValues::none ? 1 : 0;
    }
    return made;
  }
  const FeatureLists& lists = values.lists();
  for (uint32_t i = 0; i < count; ++i) {
    const Prefix prefix = before[i];
    const uint32_t type = type_at[positions[prefix.place]];
    after = room(prefixes_[term + 1], made + lists[type].size());
    for (uint32_t at = lists.starts[type], end = lists.starts[type + 1]; at < end; ++at) {
      const uint64_t key = values.is_number() ? prefix.key : FeatureIndex::key(prefix.key, lists.ids[at]);
      after[made++] = {key, prefix.place, prefix.factor * lists.value(at), lists.ids[at], i};
    }
  }
  return made;
}

std::span<const uint32_t> Extractor::tuple_of(const Plan& plan, size_t prefix) {
  uint32_t* const end = room(tuple_, plan.terms.size() + 1) + plan.terms.size() + 1;
  uint32_t* begin = end;
  for (size_t term = plan.terms.size(); term > 0; prefix = prefixes_[term--][prefix].shorter) {
    if (!values_[plan.terms[term - 1].first].second.is_number()) *--begin = prefixes_[term][prefix].value;
  }
  *--begin = plan.family;
  return {begin, end};
}

std::span<Hit> Extractor::fire(size_t index, std::span<const uint32_t> positions) {
  constexpr size_t ahead = 512;
  const Plan& plan = plans_[index];
  size_t count = positions.size();
  Prefix* prefixes = room(prefixes_[0], count);
  for (uint32_t i = 0; i < count; ++i) prefixes[i] = {FeatureIndex::key(plan.family), i};
  for (size_t term = 0; term < plan.terms.size(); ++term) count = lengthen(plan, term, count, positions);

  prefixes = prefixes_[plan.terms.size()].data();
  Hit* hits = room(hits_, count);
  size_t found = 0;
  for (size_t i = 0; i < std::min(ahead, count); ++i) index_.prefetch(prefixes[i].key);
  for (size_t i = 0; i < count; ++i) {
    if (i + ahead < count) index_.prefetch(prefixes[i + ahead].key);
    uint32_t feature = index_.find(prefixes[i].key);
    if (growing_ != nullptr && feature == KeyTable::absent)
      feature = growing_->add(prefixes[i].key, tuple_of(plan, i));
    hits[found] = {prefixes[i].place, feature, prefixes[i].factor};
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
