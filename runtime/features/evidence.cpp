#include "runtime/features/evidence.h"

#include <algorithm>

#include "runtime/base/match.h"
#include "runtime/base/unicode.h"
#include "runtime/base/wording.h"
#include "runtime/features/attribute_values.h"
#include "runtime/features/documents.h"

namespace hint {
namespace {

constexpr size_t most_types = 120'000;
constexpr size_t most_text_bytes = size_t{16} << 20U;

Column blank_column(size_t tokens, std::initializer_list<std::string_view> texts) {
  auto vocabulary = std::make_shared<Vocabulary>();
  for (const std::string_view text : texts) vocabulary->intern(text);
  return {"", vocabulary, std::vector<uint32_t>(tokens)};
}

/// Each of the column's texts that a token has is looked up once, and a few ahead of need.
void number_texts(const Column& column, Evidence::Types& types) {
  constexpr size_t ahead = 16;
  const Vocabulary& texts = *column.vocabulary;
  std::vector<uint32_t> ids(texts.size());
  for (const uint32_t value : column.values) ids[value] = 1;
  for (size_t value = 0; value < ids.size(); ++value) {
    if (ids[value] == 0) continue;
    if (value + ahead < ids.size()) types.texts.prefetch(texts[value + ahead]);
    const std::string_view text = texts[value];
    const std::optional<uint32_t> known = types.texts.find(text);
    ids[value] = known ? *known : types.texts.intern(nfc(text));
  }
  types.of_token.resize(column.values.size());
  std::ranges::transform(column.values, types.of_token.begin(), [&](uint32_t value) { return ids[value]; });
}

Truths shift(const Truths& truths, int offset, const std::vector<Sequence>& sequences) {
  Truths result(truths.size());
  const auto distance = static_cast<size_t>(std::abs(offset));
  for (const Sequence& sequence : sequences) {
    if (sequence.size() <= distance) continue;
    std::copy_n(&truths[sequence.begin + (offset > 0 ? distance : 0)], sequence.size() - distance,
                &result[sequence.begin + (offset > 0 ? 0 : distance)]);
  }
  return result;
}

}  // namespace

void Evidence::read(const Corpus& batch) {
  batch_ = &batch;
  ++batches_;
  const bool full = atoms_.size() > most_types || std::ranges::any_of(sources_, [](const auto& entry) {
                      const Vocabulary& texts = entry.second.types.texts;
                      return texts.size() > most_types || texts.bytes() > most_text_bytes;
                    });
  if (!full) return;
  sources_.clear();
  atoms_.clear();
  list_of_type_.clear();
  ++generation_;
}

const Evidence::Types& Evidence::types(const Source& source) {
  SourceState& state = sources_[to_text(source)];
  if (state.batch == batches_) return state.types;
  const Column derived = source.is_column() ? Column() : derive(source);
  const Column& column = source.is_column() ? batch_->column(source.name) : derived;
  Types& types = state.types;
  number_texts(column, types);
  state.batch = batches_;
  return types;
}

Column Evidence::derive(const Source& source) {
  if (source.kind == Source::Kind::votes) return votes_elsewhere(*batch_, batch_->column(source.name));
  if (source.kind == Source::Kind::phrase) {
    enum Position : uint32_t { outside, begins, inside, last, unit };
    Column column = blank_column(batch_->tokens(), {"O", "B", "I", "L", "U"});
    find_lexicon(lexicons_, source.name)
        .match(batch_->column("word"), batch_->sequences, [&](uint32_t begin, uint32_t end) {
          std::fill_n(&column.values[begin], end - begin, inside);
          column.values[end - 1] = last;
          column.values[begin] = end - begin == 1 ? unit : begins;
        });
    return column;
  }
  const Truths truths = source.kind == Source::Kind::truth ? truth(source.formula)
                                                           : truth_elsewhere(*batch_, truth(source.formula));
  Column column = blank_column(batch_->tokens(), {"no", "yes"});
  std::ranges::copy(truths, column.values.begin());
  return column;
}

std::vector<uint32_t> Evidence::look_up(const Allowed& test) {
  const Types& keys = types(test.key.source);
  const Lexicon& table = find_lexicon(lexicons_, test.table);
  std::vector<uint32_t>& lists = list_of_type_[test.table + " " + to_text(test.key)];
  AttributeValues key_of(test.key);
  while (lists.size() < keys.texts.size()) {
    const auto entry = table.find(key_of(keys.texts[lists.size()]).at(0));
    const std::span<const std::string> labels = entry ? table.labels(*entry) : std::span<const std::string>();
    lists.push_back(
        labels.empty() ? 0 : label_list_names_.intern(join({labels.begin(), labels.end()}, "\n")) + 1);
    if (lists.back() == label_lists_.size()) label_lists_.push_back(labels);
  }
  std::vector<uint32_t> result(keys.of_token.size());
  for (size_t t = 0; t < result.size(); ++t) result[t] = lists[keys.of_token[t]];
  return result;
}

Truths Evidence::atom_truth(const Formula& formula, const Atom& atom) {
  const Types& values = types(atom.attribute.source);
  Truths result(values.of_token.size());
  if (const auto* allowed = std::get_if<Allowed>(&atom.test)) {
    const std::vector<uint32_t> lists = look_up(*allowed);
    for (size_t t = 0; t < result.size(); ++t) {
      result[t] =
          table_allows(label_list(lists[t]), atom.attribute.source.kind, values.texts[values.of_token[t]])
              ? 1
              : 0;
    }
    return result;
  }
  AtomState& state = atoms_[formula];
  if (!state.check) state.check = atom_check(atom, lexicons_);
  while (state.of_type.size() < values.texts.size()) {
    state.of_type.push_back(state.check(values.texts[state.of_type.size()]) ? 1 : 0);
  }
  std::ranges::transform(values.of_token, result.begin(),
                         [of_type = state.of_type.data()](uint32_t type) { return of_type[type]; });
  return result;
}

Truths Evidence::truth(const Formula& formula) {
  return match(
      formula->form, [&](const Constant& f) { return Truths(batch_->tokens(), f.value ? 1 : 0); },
      [&](const Atom& f) { return atom_truth(formula, f); },
      [&](const Not& f) { return negated(truth(f.operand)); },
      [&](const Connect& f) { return connected(f.connective, truth(f.left), truth(f.right)); },
      [&](const Shift& f) { return shift(truth(f.operand), f.offset, batch_->sequences); });
}

Truths negated(Truths truths) {
  for (uint8_t& truth : truths) truth ^= 1U;
  return truths;
}

Truths connected(Connective connective, Truths a, const Truths& b) {
  const auto combine = [&](auto operation) { std::ranges::transform(a, b, a.begin(), operation); };
  switch (connective) {
    case Connective::conjunction:
      combine(std::bit_and<uint8_t>());
      break;
    case Connective::disjunction:
      combine(std::bit_or<uint8_t>());
      break;
    case Connective::equivalence:
      combine(std::equal_to<uint8_t>());
      break;
  }
  return a;
}

}  // namespace hint
