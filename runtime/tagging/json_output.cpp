// A tagged batch as JSON Lines.
#include <algorithm>

#include "runtime/base/lists.h"
#include "runtime/data/spans.h"
#include "runtime/formats/json_line.h"
#include "runtime/tagging/outputs.h"

namespace hint {
namespace {

using Json = OrderedJson;

/// The least probability among the decisions that make the span: its labels, and that it goes no further.
double confidence(const LabelSet& labels, const Prediction& prediction, size_t begin, size_t end) {
  double least = 1;
  for (size_t t = begin; t < end; ++t)
    least = std::min(least, prediction.posterior.marginals[t * labels.size() + prediction.labels[t]]);
  if (end == prediction.labels.size() || labels.task().kind == TaskKind::tags) return least;
  const auto goes_on =
      labels.vocabulary()->find(span_tag('I', span_type(labels.text(prediction.labels[begin]))));
  return std::min(least, 1 - value_marginals(labels, prediction, end)[goes_on.value_or(0)]);
}

/// The spans of one sequence; for tags, its runs.
std::vector<Span> spans_of(const Column& column, const LabelSet& labels, const Sequence& sequence) {
  const bool tags = labels.task().kind == TaskKind::tags;
  std::vector<Span> spans;
  for (uint32_t t = sequence.begin; t < sequence.end; ++t) {
    const std::string_view tag = column.text(t);
    if (!tags && tag == "O") continue;
    const bool opens = tags ? t == sequence.begin || tag != column.text(t - 1) : tag.starts_with('B');
    if (opens) spans.push_back({t, t, tags ? tag : span_type(tag)});
    ++spans.back().end;
  }
  return spans;
}

/// Where the sequences of a batch lie in the texts that they came from, if they did.
class Origin {
 public:
  explicit Origin(const Batch& batch) : batch_(batch) {}

  /// Sequences come in order, and then the end. Returns the empty records on the way.
  std::vector<const Passage*> move_to(size_t sequence) {
    std::vector<const Passage*> empty;
    for (; next_ < batch_.passages.size() && batch_.passages[next_].first_sequence <= sequence; ++next_) {
      passage_ = &batch_.passages[next_];
      if (passage_->is_empty_record()) empty.push_back(passage_);
      if (passage_->sequences > 0) first_token_ = batch_.corpus.sequences[sequence].begin;
      characters_ = CharacterCounter(passage_->text);
    }
    return empty;
  }

  const Passage* passage() const { return passage_; }
  bool has_text() const { return passage_ != nullptr && !passage_->tokens.empty(); }

  std::string text_of(const Span& span) const {
    if (has_text()) return passage_->text.substr(extent(span).begin, extent(span).end - extent(span).begin);
    std::string text;
    for (size_t t = span.begin; t < span.end; ++t)
      text.append(t > span.begin ? " " : "").append(batch_.corpus.words().text(t));
    return text;
  }

  void add_offsets(const Span& span, Json& json) {
    if (has_text())
      json.update({{"start_char", characters_.at(extent(span).begin)},
                   {"end_char", characters_.at(extent(span).end)}});
  }

 private:
  Extent extent(const Span& span) const {
    return {passage_->tokens[span.begin - first_token_].begin,
            passage_->tokens[span.end - 1 - first_token_].end};
  }

  const Batch& batch_;
  const Passage* passage_ = nullptr;
  size_t next_ = 0, first_token_ = 0;
  CharacterCounter characters_{""};
};

double rounded(double probability) { return std::round(probability * 1e6) / 1e6; }

Json stage_json(const Stage& stage, const TaggedBatch& batch, const StageResult& result, size_t s,
                Origin& origin, const Request& shown) {
  const LabelSet& labels = stage.labels;
  const Prediction& prediction = result.predictions[s];
  const Sequence& sequence = batch.corpus.sequences[s];
  const auto texts = [&](const Output& output) {
    return mapped(output, [&](Label label) { return labels.text(label); });
  };
  Json json{{"labels", texts(prediction.labels)}};
  if (labels.task().kind == TaskKind::spans) {
    json["spans"] =
        mapped(spans_of(batch.corpus.column(stage.name()), labels, sequence), [&](const Span& span) {
          const size_t begin = span.begin - sequence.begin;
          const size_t end = span.end - sequence.begin;
          Json entry{{"label", span.type},
                     {"start", begin},
                     {"end", end},
                     {"text", origin.text_of(span)},
                     {"confidence", rounded(confidence(labels, prediction, begin, end))}};
          origin.add_offsets(span, entry);
          return entry;
        });
  }
  for (size_t t = 0; shown.marginals && t < sequence.size(); ++t) {
    const std::vector<double> marginals = value_marginals(labels, prediction, t);
    Json& row = json["marginals"].emplace_back(Json::object());
    for (size_t v = 0; v < marginals.size(); ++v) row[(*labels.vocabulary())[v]] = rounded(marginals[v]);
  }
  for (const Decoded& output : prediction.nbest)
    json["nbest"].push_back({{"labels", texts(output.labels)}, {"score", output.merit.score}});
  if (!stage.constraints.empty()) json["violated"] = prediction.violated;
  if (!prediction.posterior.approximated.empty()) json["approximate"] = prediction.posterior.approximated;
  return json;
}

}  // namespace

std::string jsonl_text(const Model& model, const TaggedBatch& batch, const Request& shown) {
  std::string text;
  Origin origin(batch);
  for (size_t s = 0;; ++s) {
    for (const Passage* empty : origin.move_to(s)) {
      text += json_line({{"tokens", Json::array()},
                         {"labels", Json::array()},
                         {"spans", Json::array()},
                         {"input", Json::parse(empty->other_keys)}});
    }
    if (s == batch.corpus.sequences.size()) return text;
    const Sequence& sequence = batch.corpus.sequences[s];
    Json json;
    for (size_t t = sequence.begin; t < sequence.end; ++t)
      json["tokens"].push_back(batch.corpus.words().text(t));
    const size_t last = model.stages.size() - 1;
    json.update(stage_json(*model.stages[last], batch, batch.results[last], s, origin, shown));
    if (origin.has_text()) json["line"] = sequence.line;
    if (const Passage* passage = origin.passage();
        passage != nullptr && passage->first_sequence == s && passage->other_keys.size() > 2)
      json["input"] = Json::parse(passage->other_keys);
    for (size_t i = 0; i < last; ++i)
      json["upstream"][model.stages[i]->name()] =
          stage_json(*model.stages[i], batch, batch.results[i], s, origin, shown);
    text += json_line(json);
  }
}

std::string records_text(const Model& model, const TaggedBatch& batch, const Request& /*shown*/) {
  const Stage& stage = *model.stages.back();
  std::string text;
  Origin origin(batch);
  for (size_t s = 0;; ++s) {
    for (size_t n = origin.move_to(s).size(); n > 0; --n) text += "{}\n";
    if (s == batch.corpus.sequences.size()) return text;
    Json record = Json::object();
    for (const Span& span :
         spans_of(batch.corpus.column(stage.name()), stage.labels, batch.corpus.sequences[s])) {
      record[span.type].push_back(origin.text_of(span));
    }
    text += json_line(record);
  }
}

}  // namespace hint
