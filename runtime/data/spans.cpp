#include "runtime/data/spans.h"

#include <algorithm>

#include "runtime/base/lists.h"
#include "runtime/program/task.h"

namespace hint {
using Position = SpanTag::Position;

SpanTag parse_span_tag(std::string_view tag, const std::vector<std::string>& alphabet) {
  if (tag == "O") return {};
  const bool prefixed = tag == "B" || tag == "I" || (tag.size() > 2 && tag[1] == '-');
  if (prefixed && !contains(alphabet, tag)) {
    switch (tag[0]) {
      case 'B':
        return {Position::begin, span_type(tag)};
      case 'I':
      case 'M':
        return {Position::inside, span_type(tag)};
      case 'E':
      case 'L':
        return {Position::last, span_type(tag)};
      case 'S':
      case 'U':
        return {Position::unit, span_type(tag)};
      default:
        break;
    }
  }
  return {Position::inside, tag};
}

std::vector<Span> read_spans(const Column& column, const std::vector<Sequence>& sequences,
                             const std::vector<std::string>& alphabet) {
  std::vector<SpanTag> tags;
  std::vector<uint32_t> type_ids;
  Vocabulary types;
  for (size_t id = 0; id < column.vocabulary->size(); ++id) {
    type_ids.push_back(
        types.intern(tags.emplace_back(parse_span_tag((*column.vocabulary)[id], alphabet)).type));
  }
  const auto closes = [](const SpanTag& tag) {
    return tag.position == Position::last || tag.position == Position::unit;
  };
  const auto opens = [](const SpanTag& tag) {
    return tag.position == Position::begin || tag.position == Position::unit;
  };

  std::vector<Span> spans;
  for (const Sequence& sequence : sequences) {
    bool open = false;
    for (uint32_t t = sequence.begin; t < sequence.end; ++t) {
      const uint32_t id = column.values[t];
      const SpanTag& tag = tags[id];
      if (tag.position != Position::outside) {
        if (!open || opens(tag) || type_ids[id] != type_ids[column.values[t - 1]]) {
          spans.push_back({t, t, tag.type, opens(tag)});
        }
        ++spans.back().end;
      }
      open = tag.position != Position::outside && !closes(tag);
    }
  }
  if (std::ranges::any_of(tags, closes)) {
    for (Span& span : spans) span.well_formed = span.well_formed && closes(tags[column.values[span.end - 1]]);
  }
  return spans;
}

Column bio_column(const std::string& name, size_t tokens, const std::vector<Span>& spans) {
  auto vocabulary = std::make_shared<Vocabulary>();
  Column column{name, vocabulary, std::vector<uint32_t>(tokens, vocabulary->intern("O"))};
  Vocabulary types;
  for (const Span& span : spans) {
    // The tags of type k have the ids 2k + 1 and 2k + 2.
    const uint32_t begins = 2 * types.intern(span.type) + 1;
    if (begins == vocabulary->size()) {
      vocabulary->intern(span_tag('B', span.type));
      vocabulary->intern(span_tag('I', span.type));
    }
    column.values[span.begin] = begins;
    for (uint32_t t = span.begin + 1; t < span.end; ++t) column.values[t] = begins + 1;
  }
  return column;
}

}  // namespace hint
