// WordNet's files are as its manual page wndb(5) describes them, and inflections undo the rules of morphy(7).
#include "runtime/data/relations.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringExtras.h>
#include <re2/re2.h>

#include "runtime/base/lists.h"
#include "runtime/base/unicode.h"

namespace hint {
namespace {

struct Synset {
  struct Pointer {
    uint64_t target = 0;
    /// From 1; 0 is every word.
    size_t from = 0, to = 0;
  };
  char part = 'n';
  /// A phrase is left empty, so that the others keep their numbers.
  Texts words;
  std::vector<Pointer> pointers;
};

struct Database {
  std::vector<Synset> synsets;
  llvm::DenseMap<uint64_t, size_t> positions;
};

/// Keeps only the pointers with these symbols.
void add_synset(Database& database, const LineReader& lines, std::string_view line, const Texts& symbols) {
  const std::vector<std::string_view> cells = split_words(line.substr(0, line.find('|')));
  const auto number = [&](size_t at, unsigned base) {
    uint32_t value = 0;
    if (at >= cells.size() || !llvm::to_integer(cells[at], value, base))
      fail("bad-wordnet", lines.place(), "this is not a line of a WordNet data file");
    return size_t{value};
  };
  const auto key = [&](size_t offset, size_t part) {
    return uint64_t{number(offset, 10)} << 8U |
           static_cast<unsigned char>(cells[part][0] == 's' ? 'a' : cells[part][0]);
  };
  const size_t after_words = 4 + 2 * number(3, 16);
  const size_t pointers = number(after_words, 10);
  database.positions[key(0, 2)] = database.synsets.size();
  Synset& synset = database.synsets.emplace_back(Synset{cells[2][0]});
  for (size_t at = 4; at < after_words; at += 2) {
    const std::string_view word = cells[at].substr(0, cells[at].find('('));
    synset.words.push_back(word.find('_') == std::string_view::npos ? lower(word) : "");
  }
  for (size_t p = 0, at = after_words + 1; p < pointers; ++p, at += 4) {
    const size_t ends = number(at + 3, 16);
    if (contains(symbols, cells[at]))
      synset.pointers.push_back({key(at + 1, at + 2), ends >> 8U, ends & 0xFFU});
  }
}

Texts inflections(const std::string& word, char part) {
  const std::string stem = word.substr(0, word.size() - 1);
  const bool hisses = word.ends_with('s') || word.ends_with('x') || word.ends_with('z') ||
                      word.ends_with("ch") || word.ends_with("sh");
  const std::string open = word.ends_with('e') ? stem : word;
  Texts forms{word};
  if (part == 'n' || part == 'v') forms.push_back(word + (hisses ? "es" : "s"));
  if ((part == 'n' || part == 'v') && word.ends_with('y')) forms.push_back(stem + "ies");
  if (part == 'n' && word.ends_with("man")) forms.push_back(word.substr(0, word.size() - 2) + "en");
  if (part == 'v') append(forms, Texts{open + "ed", open + "ing"});
  if ((part == 'a' || part == 's') && word.size() < 8) append(forms, Texts{open + "er", open + "est"});
  return forms;
}

/// One of a synset's words, or for 0 all of them.
Texts words_at(const Synset& synset, size_t number) {
  Texts words = number == 0                     ? synset.words
                : number <= synset.words.size() ? Texts{synset.words[number - 1]}
                                                : Texts();
  std::erase(words, "");
  return words;
}

void add_relation(const Database& database, const Synset& synset, const std::string& relation,
                  Lexicon& table) {
  const Texts words = words_at(synset, 0);
  for (const std::string& word : words) {
    if (relation == "synonyms" && words.size() > 1) table.add(word, words);
    for (const std::string& form : relation == "bases" ? inflections(word, synset.part) : Texts())
      table.add(form, {&word, 1});
  }
  for (const Synset::Pointer& pointer : synset.pointers) {
    const auto target = database.positions.find(pointer.target);
    const Texts others =
        target != database.positions.end() ? words_at(database.synsets[target->second], pointer.to) : Texts();
    for (const std::string& word : others.empty() ? Texts() : words_at(synset, pointer.from))
      table.add(word, others);
  }
}

}  // namespace

void read_wordnet(const std::vector<std::string>& paths, const std::string& relation, Lexicon& table) {
  const Texts symbols = relation == "hypernyms"  ? Texts{"@", "@i"}
                        : relation == "antonyms" ? Texts{"!"}
                        : relation == "related"  ? Texts{"+", "\\", "&", "<"}
                                                 : Texts();
  Database database;
  for (const std::string& path : paths) {
    const std::string name = path.substr(path.rfind('/') + 1);
    const bool is_data = name.starts_with("data.");
    if (!is_data && (relation != "bases" || name.find(".exc") == std::string::npos)) continue;
    LineReader lines(path);
    while (const auto line = lines.next()) {
      // The licence at the top is indented.
      if (line->empty() || line->starts_with(' ')) continue;
      if (is_data) {
        add_synset(database, lines, *line, symbols);
      } else if (const Texts forms = mapped(split_words(*line), lower); forms.size() > 1) {
        table.add(forms[0], std::span(forms).subspan(1));
      }
    }
  }
  if (database.synsets.empty()) fail("bad-wordnet", {}, "this folder has no WordNet files such as data.noun");
  for (const Synset& synset : database.synsets) add_relation(database, synset, relation, table);
}

void read_captures(LineReader& lines, const std::string& pattern, Lexicon& lexicon) {
  const RE2 matcher(pattern, RE2::Quiet);
  std::vector<re2::StringPiece> groups(1 + matcher.NumberOfCapturingGroups());
  while (const auto line = lines.next()) {
    const re2::StringPiece text(line->data(), line->size());
    for (size_t from = 0;
         from < text.size() && matcher.Match(text, from, text.size(), RE2::UNANCHORED, groups.data(),
                                             static_cast<int>(groups.size()));) {
      for (const re2::StringPiece& group : std::span(groups).subspan(groups.size() > 1 ? 1 : 0))
        located(lines.place(), [&] { lexicon.add({group.data(), group.size()}); });
      from = std::max<size_t>(from + 1, groups[0].data() + groups[0].size() - text.data());
    }
  }
}

}  // namespace hint
