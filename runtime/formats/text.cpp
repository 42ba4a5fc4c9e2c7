// Plain text, and text with inline tags. A line is a record.
#include <re2/re2.h>

#include "runtime/base/unicode.h"
#include "runtime/base/wording.h"
#include "runtime/formats/records.h"

namespace hint {
namespace {

void append_unescaped(std::string& text, std::string_view escaped) {
  constexpr std::array<std::pair<std::string_view, char>, 4> entities{
      {{"&lt;", '<'}, {"&gt;", '>'}, {"&amp;", '&'}, {"&quot;", '"'}}};
  while (!escaped.empty()) {
    const auto* entity =
        std::ranges::find_if(entities, [&](const auto& known) { return escaped.starts_with(known.first); });
    text += entity != entities.end() ? entity->second : escaped[0];
    escaped.remove_prefix(entity != entities.end() ? entity->first.size() : 1);
  }
}

/// Moves a line's text into the record and returns its spans; nothing for a line that is one tag alone.
std::optional<std::vector<Annotation>> take_tags(std::string_view line, FileRecord& record) {
  static const RE2 tag(R"(<(/?)([\pL_][\pL\pN_:.-]*)((?:\s+[\w-]+\s*=\s*"[^"<>]*")*)\s*>)", RE2::Quiet);
  static const RE2 type(R"re((?i)\b(?:type|label)\s*=\s*"([^"]+)")re", RE2::Quiet);
  std::vector<Annotation> spans;
  std::optional<std::string> open;
  std::array<re2::StringPiece, 4> parts;
  size_t at = 0;
  for (; tag.Match({line.data(), line.size()}, at, line.size(), RE2::UNANCHORED, parts.data(), parts.size());
       at = parts[0].end() - line.data()) {
    const std::string_view whole(parts[0].data(), parts[0].size());
    if (const std::vector<std::string_view> words = at == 0 ? split_words(line) : Tokens();
        !words.empty() && words[0].begin() == whole.begin() && words.back().end() == whole.end())
      return std::nullopt;
    append_unescaped(record.text, {line.data() + at, whole.data()});
    const std::string name(parts[2].data(), parts[2].size());
    // OpenNLP writes <START:person> and <END>.
    const bool closes = !parts[1].empty() || (name == "END" && open && open->starts_with("START:"));
    if (closes != open.has_value() || (!parts[1].empty() && name != *open)) {
      fail(
          "bad-tag", {}, "{} {}", excerpt(whole),
          open ? fmt::format("comes before <{}> is closed, but spans cannot nest", *open) : "closes nothing");
    }
    if (closes) {
      spans.back().extent.end = record.text.size();
      open.reset();
      continue;
    }
    std::string written;
    Annotation& span = spans.emplace_back(Annotation{{record.text.size()}});
    append_unescaped(span.label, RE2::PartialMatch(parts[3], type, &written) ? written
                                 : name.starts_with("START:")                ? name.substr(6)
                                                                             : name);
    open = name;
  }
  if (open) fail("bad-tag", {}, "<{}> is not closed on its line; write a literal < as &lt;", *open);
  append_unescaped(record.text, line.substr(at));
  return spans;
}

}  // namespace

RecordSource text_records(LineReader& lines, const ReadOptions& options) {
  if (wants_labels(options)) fail("missing-column", {lines.name()}, "plain text has only the column word");
  return [&lines, tokeniser = std::optional<Tokeniser>(options.tokeniser),
          documents = options.tokeniser && options.whole_documents,
          blank = true]() mutable -> std::optional<FileRecord> {
    const auto line = lines.next();
    if (!line) return std::nullopt;
    FileRecord record{{.line = lines.line(), .text = std::string(*line)}};
    if (tokeniser) split_text(record, *tokeniser);
    for (const std::string_view word : tokeniser ? Tokens() : split_words(*line)) {
      const auto at = static_cast<size_t>(word.begin() - line->begin());
      record.tokens.push_back({at, at + word.size()});
    }
    record.opens_document = std::exchange(blank, record.tokens.empty()) || !documents;
    add_columns(record, {}, {}, false);
    return record;
  };
}

RecordSource inline_records(LineReader& lines, const ReadOptions& options) {
  return [&lines, &options,
          tokeniser =
              Tokeniser(options.tokeniser.value_or(TokenRules()))]() mutable -> std::optional<FileRecord> {
    while (const auto line = lines.next()) {
      FileRecord record{{.line = lines.line()}};
      const bool read = located(lines.place(), [&] {
        const std::optional<std::vector<Annotation>> spans = take_tags(*line, record);
        split_text(record, tokeniser);
        if (spans) add_columns(record, *spans, options, true);
        return spans.has_value();
      });
      if (read) return record;
    }
    return std::nullopt;
  };
}

}  // namespace hint
