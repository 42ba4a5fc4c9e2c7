#include "runtime/formats/records.h"

#include <llvm/Support/xxhash.h>

#include <charconv>

#include "runtime/base/lists.h"
#include "runtime/base/unicode.h"
#include "runtime/base/wording.h"

namespace hint {
namespace {

constexpr size_t most_document_tokens = 131072;

class Batcher {
 public:
  Batcher(RecordSource records, LineReader& lines, const ReadOptions& options)
      : records_(std::move(records)),
        lines_(lines),
        options_(options),
        document_(llvm::xxHash64(lines.name())) {}

  std::optional<Batch> operator()() {
    Batch batch;
    vocabularies_.clear();
    bool any = false;
    while (waiting_ || (waiting_ = records_())) {
      const size_t tokens = batch.corpus.tokens();
      const bool may_end = waiting_->opens_document || !options_.whole_documents ||
                           tokens >= document_begin_ + most_document_tokens;
      if (may_end && std::max(tokens, batch.passages.size()) >= batch_tokens) break;
      if (may_end) std::tie(document_, document_begin_) = std::pair(document_ + 1, tokens);
      add(*waiting_, batch);
      waiting_.reset();
      any = true;
      if (!options_.whole_documents && lines_.would_wait()) break;
    }
    document_begin_ = 0;
    if (waiting_) waiting_->opens_document = true;
    return any ? std::optional(std::move(batch)) : std::nullopt;
  }

 private:
  void add(FileRecord& record, Batch& batch) {
    Corpus& corpus = batch.corpus;
    const size_t begin = corpus.tokens();
    const size_t size = record.columns.empty() ? 0 : record.columns[0].second.size();
    for (size_t c = 0; size > 0 && c < record.columns.size(); ++c) {
      const auto& [name, values] = record.columns[c];
      if (c == corpus.columns.size())
        corpus.columns.push_back({name, vocabularies_.emplace_back(std::make_shared<Vocabulary>())});
      for (const std::string& value : values)
        corpus.columns[c].values.push_back(vocabularies_[c]->intern(value));
    }
    record.first_sequence = corpus.sequences.size();
    if (record.ends.empty() && size > 0) record.ends.push_back(size);
    for (const size_t end : record.ends) {
      corpus.sequences.push_back({static_cast<uint32_t>(corpus.tokens()), static_cast<uint32_t>(begin + end),
                                  1, record.line, document_});
    }
    record.sequences = record.ends.size();
    if (options_.keep_source) batch.passages.push_back(std::move(static_cast<Passage&>(record)));
  }

  RecordSource records_;
  LineReader& lines_;
  const ReadOptions& options_;
  std::optional<FileRecord> waiting_;
  std::vector<std::shared_ptr<Vocabulary>> vocabularies_;
  uint64_t document_;
  size_t document_begin_ = 0;
};

Texts usual_keys(const FileField& field, const ReadOptions& options) {
  if (!field.key.empty()) return {field.key};
  if (field.column == "word") return {"word", "words", "token", "tokens", "form", "text"};
  const Task* task = find_task(options.tasks, field.column);
  Texts keys{field.column, field.column + "_tags"};
  if (task != nullptr && task->kind == TaskKind::spans &&
      std::ranges::count(options.tasks, TaskKind::spans, &Task::kind) == 1)
    keys.emplace_back("ner_tags");
  return keys;
}

}  // namespace

Reader::Source batched(RecordSource records, LineReader& lines, const ReadOptions& options) {
  return Batcher(std::move(records), lines, options);
}

std::vector<FileField> resolve_fields(const ReadOptions& options, Texts keys) {
  const Texts all = keys;
  std::vector<FileField> fields = options.fields;
  std::erase_if(fields, [](const FileField& field) { return field.column == "_"; });
  std::vector<FileField*> open;
  for (FileField& field : fields) {
    Texts found;
    for (const std::string& usual : usual_keys(field, options)) {
      if (found.empty())
        std::ranges::copy_if(all, std::back_inserter(found),
                             [&](const std::string& key) { return lower(key) == lower(usual); });
    }
    if (found.size() > 1) fail("bad-field", {}, "more than one field is called {}", excerpt(found[0]));
    found.empty() ? open.push_back(&field) : void(std::erase(keys, field.key = found[0]));
  }
  const auto is_label = [&](const FileField& field) {
    return find_task(options.tasks, field.column) != nullptr || field.column == "label";
  };
  if (open.size() == 1 && keys.size() == 1 && open[0]->key.empty() && is_label(*open[0])) {
    open[0]->key = std::exchange(keys, {})[0];
  } else if (!open.empty()) {
    const FileField& field = *open[0];
    fail("bad-field", {},
         "no field is called {0}, but there {1}; say which to read, as in columns: {{{2}: \"name\"}} or "
         "--columns {2}=name",
         excerpt(field.key.empty() ? field.column : field.key),
         all.empty() ? "are none with a value for each token" : "is " + listing(mapped(all, excerpt)),
         field.column);
  }
  for (const std::string& key : options.all_fields ? keys : Texts()) {
    std::string column = key;
    while (std::ranges::find(fields, column, &FileField::column) != fields.end()) column += '_';
    fields.push_back({column, key});
  }
  return fields;
}

std::string label_in(const FileField& field, std::string value) {
  if (field.labels.empty()) return value;
  size_t number = 0;
  const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), number);
  if (error != std::errc() || end != value.data() + value.size() || number >= field.labels.size()) {
    fail("unknown-label", {}, "{} is not a number from 0 to {}, which the labels of {} stand for",
         excerpt(value), field.labels.size() - 1, field.column);
  }
  return field.labels[number];
}

bool wants_labels(const ReadOptions& options) {
  return std::ranges::any_of(
      options.fields, [](const FileField& field) { return field.column != "word" && field.column != "_"; });
}

}  // namespace hint
