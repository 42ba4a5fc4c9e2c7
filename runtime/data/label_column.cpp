#include "runtime/data/label_column.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include "runtime/base/lists.h"
#include "runtime/base/unicode.h"
#include "runtime/base/wording.h"
#include "runtime/data/spans.h"

namespace hint {
namespace {

void check_label(std::string_view written, const Task& task) {
  if (llvm::StringRef(written).trim().empty() || written.find(option_end) != std::string_view::npos) {
    fail("bad-label", {}, "the token has no label for {}", task.name);
  }
  std::string_view label = written;
  if (task.kind == TaskKind::spans) {
    const SpanTag tag = parse_span_tag(written, task.alphabet);
    if (tag.position == SpanTag::Position::outside) return;
    label = tag.type;
  }
  if (task.alphabet.empty() || contains(task.alphabet, label)) return;
  const std::string suggestion = did_you_mean(label, task.alphabet);
  fail("unknown-label", {}, "the label {} is not in the alphabet of {}{}", excerpt(written), task.name,
       suggestion.empty() ? ", which has " + listing(task.alphabet) : suggestion);
}

/// A span tag on its own, as BIO.
std::string as_bio(std::string_view written, const Task& task) {
  using Position = SpanTag::Position;
  const SpanTag tag = parse_span_tag(written, task.alphabet);
  if (tag.position == Position::outside) return "O";
  return span_tag(tag.position == Position::begin || tag.position == Position::unit ? 'B' : 'I', tag.type);
}

std::string clean_value(std::string_view written, const Task& task, const PartialMarks& marks) {
  std::string text = nfc(written);
  if (!marks.unknown.empty() && text == marks.unknown) return {option_end};
  if (marks.either.empty() || text.find(marks.either) == std::string::npos || contains(task.alphabet, text)) {
    check_label(text, task);
    return text;
  }
  llvm::SmallVector<llvm::StringRef> options;
  llvm::StringRef(text).split(options, marks.either);
  std::string value;
  for (const llvm::StringRef option : options) {
    check_label(option, task);
    value += (task.kind == TaskKind::spans ? as_bio(option, task) : option.str()) + option_end;
  }
  return value;
}

/// A span's start cannot be told next to a partial label, so those tokens and the next are read as they
/// stand.
Column clean_spans(const Column& written, const std::vector<Sequence>& sequences, const Task& task,
                   bool partial) {
  Column clean = bio_column(task.name, written.values.size(), read_spans(written, sequences, task.alphabet));
  if (!partial) return clean;
  auto vocabulary = std::make_shared<Vocabulary>(*clean.vocabulary);
  for (const Sequence& sequence : sequences) {
    for (size_t t = sequence.begin; t < sequence.end; ++t) {
      if (is_partial(written.text(t))) {
        clean.values[t] = vocabulary->intern(written.text(t));
      } else if (t > sequence.begin && is_partial(written.text(t - 1))) {
        std::string tag = as_bio(written.text(t), task);
        if (tag[0] == 'I') tag = tag + option_end + span_tag('B', span_type(tag)) + option_end;
        clean.values[t] = vocabulary->intern(tag);
      }
    }
  }
  clean.vocabulary = vocabulary;
  return clean;
}

Place place_of_first(const Corpus& corpus, const Column& column, std::string_view text,
                     const TokenPlace& place) {
  for (const Sequence& sequence : corpus.sequences) {
    for (size_t t = sequence.begin; t < sequence.end; ++t) {
      if (column.text(t) == text) return place(sequence, t - sequence.begin);
    }
  }
  return {};
}

}  // namespace

std::vector<std::string_view> options_of(std::string_view value) {
  if (!is_partial(value)) return {value};
  llvm::SmallVector<llvm::StringRef> options;
  llvm::StringRef(value).split(options, option_end, -1, /*KeepEmpty=*/false);
  return {options.begin(), options.end()};
}

TokenPlace by_sequence(const std::string& name) {
  return [name](const Sequence& sequence, size_t token) { return Place{name, sequence.line, token + 1}; };
}

void clean_labels(Corpus& corpus, const std::vector<Task>& tasks, const TokenPlace& place,
                  const PartialMarks& marks) {
  for (const Task& task : tasks) {
    const Column* written = corpus.find(task.name);
    if (written == nullptr) continue;
    bool partial = false;
    Column column = rewritten(*written, [&](std::string_view text) {
      try {
        std::string value = clean_value(text, task, marks);
        partial = partial || is_partial(value);
        return value;
      } catch (Error& error) {
        error.locate(place_of_first(corpus, *written, text, place));
        throw;
      }
    });
    corpus.set(task.kind == TaskKind::spans ? clean_spans(column, corpus.sequences, task, partial) : column);
  }
}

std::vector<std::string> labels_of(const Task& task, const Corpus& corpus) {
  if (!task.alphabet.empty()) return task.alphabet;
  const Column& column = corpus.column(task.name);
  std::vector<bool> seen(column.vocabulary->size());
  std::vector<std::string> labels;
  for (const uint32_t value : column.values) {
    if (seen[value]) continue;
    seen[value] = true;
    for (const std::string_view option : options_of((*column.vocabulary)[value])) {
      if (task.kind == TaskKind::tags) {
        labels.emplace_back(option);
      } else if (option != "O") {
        labels.emplace_back(span_type(option));
      }
    }
  }
  sort_unique(labels);
  return labels;
}

}  // namespace hint
