#include "runtime/evaluation/tally.h"

#include <fmt/core.h>

#include "runtime/base/lists.h"
#include "runtime/base/unicode.h"
#include "runtime/data/spans.h"

namespace hint {
namespace {

double percent(size_t part, size_t whole) {
  return whole == 0 ? 0 : 100.0 * static_cast<double>(part) / static_cast<double>(whole);
}

std::vector<Span> units_of(const Column& column, const std::vector<Sequence>& batch, Tally::Units units) {
  std::vector<Span> spans;
  if (units == Tally::Units::tokens) {
    for (uint32_t t = 0; t < column.values.size(); ++t) spans.push_back({t, t + 1, column.text(t)});
    return spans;
  }
  spans = read_spans(column, batch);
  if (units == Tally::Units::well_formed_spans)
    std::erase_if(spans, [](const Span& span) { return !span.well_formed; });
  return spans;
}

std::string scores_text(const Agreement& counts) {
  return fmt::format("precision: {:6.2f}%; recall: {:6.2f}%; FB1: {:6.2f}", counts.precision(),
                     counts.recall(), counts.f1());
}

}  // namespace

double Agreement::precision() const { return percent(correct, predicted); }
double Agreement::recall() const { return percent(correct, gold); }
double Agreement::f1() const { return percent(2 * correct, gold + predicted); }
double Tally::accuracy() const { return percent(same_tokens, tokens); }

void Tally::add(const Column& gold, const Column& predicted, const std::vector<Sequence>& batch,
                Record* record) {
  const Column right = rewritten(gold, nfc);
  const Column guessed = rewritten(predicted, nfc);
  sequences += batch.size();
  tokens += right.values.size();
  for (size_t t = 0; t < right.values.size(); ++t) {
    const bool same = right.text(t) == guessed.text(t);
    same_tokens += same ? 1 : 0;
    if (record != nullptr) record->by_token.push_back(same);
  }
  std::vector<Agreement> by_sequence(batch.size());

  const auto count = [&](const Span& span, size_t Agreement::*which) {
    auto entry = by_label.find(span.type);
    if (entry == by_label.end()) entry = by_label.emplace(span.type, Agreement()).first;
    ++(entry->second.*which);
    ++(all.*which);
    if (record != nullptr)
      ++(by_sequence[std::ranges::upper_bound(batch, span.begin, {}, &Sequence::end) - batch.begin()].*which);
  };
  const std::vector<Span> wanted = units_of(right, batch, units);
  for (const Span& span : wanted) count(span, &Agreement::gold);
  auto next = wanted.begin();
  for (const Span& span : units_of(guessed, batch, units)) {
    count(span, &Agreement::predicted);
    while (next != wanted.end() && next->begin < span.begin) ++next;
    if (next != wanted.end() && next->begin == span.begin && next->end == span.end && next->type == span.type)
      count(span, &Agreement::correct);
  }
  if (record != nullptr) append(record->by_sequence, by_sequence);
}

std::string to_text(const Tally& tally) {
  std::string text = fmt::format("processed {} tokens with {} phrases; found: {} phrases; correct: {}.\n",
                                 tally.tokens, tally.all.gold, tally.all.predicted, tally.all.correct);
  text += fmt::format("accuracy: {:6.2f}%; {}\n", tally.accuracy(), scores_text(tally.all));
  for (const auto& [label, counts] : tally.by_label)
    text += fmt::format("{:>17}: {}  {}\n", label, scores_text(counts), counts.predicted);
  return text;
}

}  // namespace hint
