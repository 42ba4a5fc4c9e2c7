// Spans, and how the tags of any common scheme (IOB1, BIO, BIOES, BILOU, bare labels) spell them.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "runtime/data/corpus.h"

namespace hint {

struct SpanTag {
  enum class Position { outside, begin, inside, last, unit };
  Position position = Position::outside;
  std::string_view type;
};

/// A label of `alphabet` is never taken apart, even if it looks like a tag with a prefix.
SpanTag parse_span_tag(std::string_view tag, const std::vector<std::string>& alphabet = {});

/// The tokens from `begin` up to `end`, counted over the whole corpus.
struct Span {
  uint32_t begin = 0, end = 0;
  std::string_view type;
  /// It opens, and in a scheme that marks ends closes, with the proper tag.
  bool well_formed = true;
};

/// Reads ill-formed tags as conlleval does: a tag that cannot continue the span before it opens a new one.
/// The types point into the column's vocabulary.
std::vector<Span> read_spans(const Column& column, const std::vector<Sequence>& sequences,
                             const std::vector<std::string>& alphabet = {});

/// The BIO column of `tokens` tokens that has these spans.
Column bio_column(const std::string& name, size_t tokens, const std::vector<Span>& spans);

}  // namespace hint
