#include "runtime/data/corpus.h"

#include <algorithm>
#include <numeric>

#include "runtime/base/diagnostic.h"
#include "runtime/base/lists.h"
#include "runtime/base/wording.h"

namespace hint {
namespace {

/// Appends the values of `from` to `into`, as ids in `vocabulary` of their changed texts.
template <class Change>
void translate(const Column& from, Vocabulary& vocabulary, std::vector<uint32_t>& into, Change change) {
  std::vector<uint32_t> ids(from.vocabulary->size(), UINT32_MAX);
  for (const uint32_t value : from.values) {
    if (ids[value] == UINT32_MAX) ids[value] = vocabulary.intern(change((*from.vocabulary)[value]));
    into.push_back(ids[value]);
  }
}

void append_sequence(Corpus& corpus, Sequence sequence) {
  const size_t begin = corpus.tokens();
  if (begin + sequence.size() > UINT32_MAX)
    fail("too-large", {}, "a corpus in memory holds at most 4 billion tokens");
  sequence.end = static_cast<uint32_t>(begin + sequence.size());
  sequence.begin = static_cast<uint32_t>(begin);
  corpus.sequences.push_back(sequence);
}

}  // namespace

const Column* Corpus::find(std::string_view name) const {
  const auto found = std::ranges::find(columns, name, &Column::name);
  return found != columns.end() ? &*found : nullptr;
}

const Column& Corpus::column(std::string_view name) const {
  if (const Column* found = find(name)) return *found;
  fail("missing-column", {}, "the column {} is needed, but the data has {}", name,
       columns.empty() ? "none" : "only " + listing(mapped(columns, [](const Column& c) { return c.name; })));
}

void Corpus::set(Column column) {
  const auto found = std::ranges::find(columns, column.name, &Column::name);
  (found != columns.end() ? *found : columns.emplace_back()) = std::move(column);
}

Corpus Corpus::select(std::span<const size_t> chosen) const {
  Corpus result;
  for (const size_t index : chosen) append_sequence(result, sequences[index]);
  for (const Column& column : columns) {
    Column& copy = result.columns.emplace_back(Column{column.name, column.vocabulary});
    copy.values.reserve(result.tokens());
    for (const size_t index : chosen) {
      append(copy.values, std::span(column.values).subspan(sequences[index].begin, sequences[index].size()));
    }
  }
  return result;
}

Corpus Corpus::slice(size_t first, size_t count) const {
  std::vector<size_t> chosen(count);
  std::iota(chosen.begin(), chosen.end(), first);
  return select(chosen);
}

Column rewritten(const Column& column, const std::function<std::string(std::string_view)>& change) {
  auto vocabulary = std::make_shared<Vocabulary>();
  Column result{column.name, vocabulary};
  translate(column, *vocabulary, result.values, change);
  return result;
}

Corpus make_sequence(const std::vector<std::pair<std::string, std::vector<std::string>>>& columns) {
  Corpus corpus;
  corpus.sequences.push_back({0, static_cast<uint32_t>(columns.empty() ? 0 : columns[0].second.size())});
  for (const auto& [name, texts] : columns) {
    auto vocabulary = std::make_shared<Vocabulary>();
    corpus.columns.push_back(
        {name, vocabulary, mapped(texts, [&](const std::string& text) { return vocabulary->intern(text); })});
  }
  return corpus;
}

void CorpusBuilder::add(const Corpus& part) {
  if (corpus_.sequences.empty()) {
    corpus_.columns.clear();
    vocabularies_.clear();
    for (const Column& column : part.columns) {
      corpus_.columns.push_back({column.name, vocabularies_.emplace_back(std::make_shared<Vocabulary>())});
    }
  }
  for (size_t c = corpus_.columns.size(); c-- > 0;) {
    if (const Column* more = part.find(corpus_.columns[c].name)) {
      translate(*more, *vocabularies_[c], corpus_.columns[c].values, std::identity());
    } else {
      corpus_.columns.erase(corpus_.columns.begin() + static_cast<ptrdiff_t>(c));
      vocabularies_.erase(vocabularies_.begin() + static_cast<ptrdiff_t>(c));
    }
  }
  for (const Sequence& sequence : part.sequences) append_sequence(corpus_, sequence);
}

}  // namespace hint
