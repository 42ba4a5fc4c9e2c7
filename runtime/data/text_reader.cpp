#include "runtime/data/text_reader.h"

#include <llvm/Support/xxhash.h>
#include <re2/re2.h>

namespace hint {

std::vector<std::string_view> split_prose(std::string_view line) {
  static const RE2 token(R"(((?:https?://|www\.)[^\s\pZ]*[\pL\pN/])"       // a web address
                         R"(|[\pL\pN._+-]+@[\pL\pN-]+(?:\.[\pL\pN-]+)+)"   // a mail address
                         R"(|\pL(?:\.\pL)+\.|(?:Mrs?|Ms|Dr|Prof|St)\.)"    // U.S., Dr.
                         R"(|\pN+(?:[.,:/]\pN+)+)"                         // 1,000.50
                         R"(|[#@]?[\pL\pN\pM_]+(?:[-&'’][\pL\pN\pM_]+)*)"  // a word
                         R"(|\.{2,}|-{2,}|[^\s\pZ]))");
  static const RE2 clitic(R"((?i)(.+?)(n['’]t|['’](?:s|re|ve|ll|d|m)))");
  std::vector<std::string_view> tokens;
  re2::StringPiece rest(line.data(), line.size());
  re2::StringPiece word;
  re2::StringPiece stem;
  re2::StringPiece ending;
  while (RE2::FindAndConsume(&rest, token, &word)) {
    const bool splits =
        std::string_view(word.data(), word.size()).find_first_of("'\x99") != std::string_view::npos &&
        RE2::FullMatch(word, clitic, &stem, &ending);
    tokens.emplace_back(word.data(), splits ? stem.size() : word.size());
    if (splits) tokens.emplace_back(ending.data(), ending.size());
  }
  return tokens;
}

std::optional<Corpus> read_text(LineReader& lines, Splitter split, Echo* echo) {
  auto vocabulary = std::make_shared<Vocabulary>();
  Corpus batch{{{"word", vocabulary}}};
  std::vector<uint32_t>& values = batch.columns[0].values;
  const uint64_t file = llvm::xxHash64(lines.name());
  if (echo != nullptr) *echo = {.separator = '\t'};
  while (values.empty() || (values.size() < batch_tokens && !lines.would_wait())) {
    const auto line = lines.next();
    if (!line) break;
    const auto begin = static_cast<uint32_t>(values.size());
    for (const std::string_view word : split(*line)) {
      values.push_back(vocabulary->intern(word));
      if (echo == nullptr) continue;
      echo->rows.push_back({echo->text.append(word).size()});
      echo->text += '\n';
    }
    if (values.size() == begin) continue;
    batch.sequences.push_back(
        {begin, static_cast<uint32_t>(values.size()), 1, lines.line(), file + lines.line()});
    if (echo != nullptr) echo->text += '\n';
  }
  return values.empty() ? std::nullopt : std::optional(std::move(batch));
}

}  // namespace hint
