#include "runtime/tagging/tag_file.h"

#include <tbb/enumerable_thread_specific.h>

#include "runtime/base/lists.h"
#include "runtime/base/wording.h"
#include "runtime/formats/writer.h"
#include "runtime/model/in_order.h"
#include "runtime/tagging/answers.h"
#include "runtime/tagging/outputs.h"

namespace hint {
namespace {

/// Takes out of the options the fields that are named only to say where a task's predictions go.
std::vector<FileField> predicted_fields(const Model& model, ReadOptions& options) {
  std::vector<FileField> fields;
  for (const auto& stage : model.stages) {
    if (stage->hidden) continue;
    fields.push_back({stage->name()});
    const auto named = std::ranges::find(options.fields, stage->name(), &FileField::column);
    if (named == options.fields.end() || options.format != "conllu") continue;
    fields.back() = *named;
    options.fields.erase(named);
  }
  return fields;
}

/// Moves the columns that the predictions would replace out of their way, and returns all that the batch has.
std::vector<FileField> given_fields(const Model& model, Corpus& corpus) {
  const auto predicted = model.labels();
  std::vector<FileField> fields;
  for (Column& column : corpus.columns) {
    if (predicted.contains(column.name)) column.name = "gold_" + column.name;
    fields.push_back({column.name});
  }
  return fields;
}

std::string output_format(const TagOptions& options, const ReadOptions& read) {
  std::string format = !options.format.empty() ? options.format
                       : read.format == "text" ? "conll"
                                               : read.format;
  if (!contains(tagged_formats(), format))
    fail("bad-flags", {}, "the format must be {}, not {}", listing(tagged_formats(), "or"), excerpt(format));
  if (format != "conll" && format != "jsonl" && (options.shown.marginals || options.shown.nbest > 0))
    fail("bad-flags", {}, "the format {} has no room for --marginals or --nbest; use --format jsonl", format);
  return format;
}

}  // namespace

std::vector<std::string> tagged_formats() {
  std::vector<std::string> formats = writable_formats();
  formats.emplace_back("records");
  std::erase(formats, "text");
  return formats;
}

ReadOptions model_input(const Model& model, const FileOptions& file) {
  ReadOptions options = read_options(file, model.inputs);
  check_columns(options.format == "text" ? std::vector<std::string>{"word"} : columns_of(options),
                model.inputs, "the model");
  options.tasks = model.input_tasks;
  options.tokeniser = model.tokeniser.value_or(TokenRules());
  options.whole_documents = model.reads_documents();
  options.fit = ColumnLayout::Fit::first;
  return options;
}

void tag_file(const Model& model, const FileOptions& file, const TagOptions& options, const TextSink& write,
              const Observer& observer) {
  if (model.structure)
    return options.shard == 0 ? answer_file(model, file, options, write, observer) : void();
  if (!options.candidates.empty())
    fail("bad-flags", {}, "only the model of a structure can rank --candidates");
  ReadOptions read = model_input(model, file);
  const std::string format = output_format(options, read);
  read.keep_source = read.format != "conll" || format == "conll";
  read.all_fields = format == read.format && (format == "csv" || format == "tsv");
  const std::vector<FileField> predicted = predicted_fields(model, read);
  const bool in_place = format == "conllu" && read.format == format;
  // A writer remembers what it wrote, so only the other forms can be made on any thread or in any shard.
  const auto own_text = format == "conll"     ? conll_text
                        : format == "jsonl"   ? jsonl_text
                        : format == "records" ? records_text
                                              : nullptr;
  const size_t shards = own_text != nullptr ? options.shards : 1;
  if (options.shard >= shards) return;
  const Request request{options.shown.nbest, options.shown.marginals || format == "jsonl"};

  Reader input(file.path, read);
  Writer writer(format);
  tbb::enumerable_thread_specific<Tagger> taggers([&] { return Tagger(model); });
  const auto tag = [&](TaggedBatch& batch) {
    batch.fields = given_fields(model, batch.corpus);
    append(batch.fields, predicted);
    if (format == "conll" && read.format != "conll") batch.echo = echo_of(batch.corpus);
    const bool any = !batch.corpus.columns.empty();
    if (any) batch.results = taggers.local().tag(batch.corpus, request);
    if (own_text != nullptr && (any || format != "conll"))
      batch.output = own_text(model, batch, options.shown);
  };
  InOrder<TaggedBatch> batches([&](TaggedBatch& batch) { located({input.name()}, [&] { tag(batch); }); },
                               [&](TaggedBatch& batch) {
                                 if (own_text == nullptr)
                                   batch.output = writer.write(batch, in_place ? predicted : batch.fields);
                                 write(batch.output);
                                 warn_about(batch, input.name(), observer);
                               });
  for (size_t number = 0; std::optional<Batch> batch = input.next(); ++number) {
    if (number % shards == options.shard) batches.push({std::move(*batch)});
    if (input.would_wait()) batches.flush();
  }
  batches.flush();
  if (own_text == nullptr) write(writer.finish());
}

}  // namespace hint
