#include "runtime/data/lexicon.h"

#include "runtime/base/lists.h"
#include "runtime/base/unicode.h"
#include "runtime/base/wording.h"

namespace hint {

std::string Lexicon::key(std::string_view text) const { return ignore_case_ ? lower(nfc(text)) : nfc(text); }

void Lexicon::add(std::string_view entry, std::span<const std::string> labels) {
  constexpr size_t most_words = 200;
  const std::string text = key(entry);
  const std::vector<std::string_view> words = split_words(text);
  if (words.empty()) return;
  if (words.size() > most_words) fail("too-large", {}, "a lexicon's entry has at most {} words", most_words);
  std::string joined;
  for (const std::string_view word : words) {
    if (!joined.empty()) {
      prefixes_.intern(joined);
      joined += ' ';
    }
    joined += word;
  }
  const uint32_t index = entries_.intern(joined);
  if (labels.empty()) return;
  labels_.resize(size());
  for (const std::string& label : labels) add_unique(labels_[index], label);
}

std::span<const std::string> Lexicon::labels(size_t index) const {
  return index < labels_.size() ? labels_[index] : std::span<const std::string>();
}

std::optional<uint32_t> Lexicon::find(std::string_view text) const {
  return ignore_case_ ? entries_.find(lower(text)) : entries_.find(text);
}

void Lexicon::match(const Column& words, const std::vector<Sequence>& sequences,
                    const std::function<void(uint32_t, uint32_t)>& found) const {
  const Column keys = rewritten(words, [&](std::string_view word) { return key(word); });
  struct Opening {
    bool entry, prefix;
  };
  std::vector<Opening> openings;
  for (size_t id = 0; id < keys.vocabulary->size(); ++id) {
    const std::string_view word = (*keys.vocabulary)[id];
    openings.push_back({entries_.find(word).has_value(), prefixes_.find(word).has_value()});
  }
  std::string phrase;
  for (const Sequence& sequence : sequences) {
    for (uint32_t begin = sequence.begin; begin < sequence.end;) {
      const Opening& opening = openings[keys.values[begin]];
      uint32_t end = opening.entry ? begin + 1 : begin;
      bool longer = opening.prefix;
      if (longer) phrase = keys.text(begin);
      for (uint32_t t = begin + 1; longer && t < sequence.end; ++t) {
        phrase.append(" ").append(keys.text(t));
        if (entries_.find(phrase)) end = t + 1;
        longer = prefixes_.find(phrase).has_value();
      }
      if (end > begin) found(begin, end);
      begin = std::max(end, begin + 1);
    }
  }
}

const Lexicon& find_lexicon(const Lexicons& lexicons, std::string_view name) {
  const auto found = lexicons.find(name);
  if (found == lexicons.end()) fail("unknown-lexicon", {}, "the lexicon {} is missing", name);
  return *found->second;
}

void read_list(LineReader& lines, Lexicon& lexicon) {
  while (const auto line = lines.next()) located(lines.place(), [&] { lexicon.add(*line); });
}

void read_table(LineReader& lines, Lexicon& lexicon) {
  while (const auto line = lines.next()) {
    const std::vector<std::string_view> words = split_words(*line);
    if (words.empty()) continue;
    const std::string_view row(words.front().begin(), words.back().end());
    const std::string_view entry = row.substr(0, std::min(row.find('\t'), row.size()));
    const size_t length = entry.size() < row.size() ? entry.size() : words.front().size();
    const std::vector<std::string> labels = mapped(split_words(row.substr(length)), nfc);
    if (labels.empty()) {
      fail("bad-table", lines.place(), "{} has no label; a line is a word, a tab, and its labels",
           excerpt(row));
    }
    located(lines.place(), [&] { lexicon.add(row.substr(0, length), labels); });
  }
}

}  // namespace hint
