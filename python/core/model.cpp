// Models: loading, saving and tagging.
#include <tbb/parallel_for.h>

#include "python/core/calls.h"
#include "python/core/sentences.h"
#include "runtime/base/files.h"
#include "runtime/base/lists.h"
#include "runtime/data/tokeniser.h"
#include "runtime/model/model_file.h"
#include "runtime/tagging/answers.h"
#include "runtime/tagging/outputs.h"

namespace hint::python {
namespace {

/// Tags the batches on all threads, and passes each to `use` there.
void tag_batches(LoadedModel& self, Sentences& sentences, const Request& request, size_t threads,
                 const std::function<void(size_t, const TaggedBatch&)>& use) {
  if (self.model().structure) fail("bad-flags", {}, "this is the model of a structure; use its answer()");
  unlocked(threads, [&](const Observer& observer) {
    const auto tag = [&](size_t b) {
      TaggedBatch batch{{std::move(sentences.batches[b])}};
      clean_labels(batch.corpus, self.model().input_tasks, by_sequence(in_memory_name));
      batch.results = located({in_memory_name}, [&] { return self.tag(batch.corpus, request); });
      warn_about(batch, in_memory_name, observer);
      use(b, batch);
      sentences.batches[b] = std::move(batch.corpus);
    };
    sentences.batches.size() == 1 ? tag(0) : tbb::parallel_for(size_t{0}, sentences.batches.size(), tag);
  });
}

nb::list tag(LoadedModel& self, const nb::dict& columns, nb::handle documents, const std::string& task,
             size_t threads) {
  Sentences sentences = read_sentences(columns, documents, batch_tokens);
  tag_batches(self, sentences, {}, threads, [](size_t, const TaggedBatch&) {});
  return column_lists(sentences, task);
}

/// JSON Lines for each batch, with no line for an empty sentence.
Texts analyse(LoadedModel& self, const nb::dict& columns, nb::handle documents, size_t nbest, bool marginals,
              size_t threads) {
  Sentences sentences = read_sentences(columns, documents, batch_tokens);
  Texts texts(sentences.batches.size());
  tag_batches(self, sentences, {nbest, true}, threads, [&](size_t b, const TaggedBatch& batch) {
    texts[b] = jsonl_text(self.model(), batch, {nbest, marginals});
  });
  return texts;
}

std::string answer(const LoadedModel& self, const std::vector<Texts>& examples, size_t threads) {
  if (!self.model().structure) fail("bad-flags", {}, "this is a model of sequences; use its tag()");
  std::string text;
  unlocked(threads, [&](const Observer&) { text = answer_examples(self.model(), examples); });
  return text;
}

void tag_path(const LoadedModel& self, const std::string& path, const std::string& from, const Texts& columns,
              const std::string& encoding, const std::string& format, size_t nbest, bool marginals,
              std::pair<size_t, size_t> shard, const nb::callable& write, size_t threads) {
  const FileOptions file{.path = path, .from = from, .encoding = encoding, .columns = columns};
  const TagOptions options{
      .format = format, .shown = {nbest, marginals}, .shard = shard.first, .shards = shard.second};
  interruptible(threads, [&](const Observer& observer) {
    const auto pass_on = [&](std::string_view piece) {
      observer.progress("tagging", 0);
      const nb::gil_scoped_acquire lock;
      write(nb::bytes(piece.data(), piece.size()));
    };
    tag_file(self.model(), file, options, pass_on, observer);
  });
}

std::vector<Texts> tokenise(const LoadedModel& self, const std::string& text) {
  return mapped(Tokeniser(self.model().tokeniser.value_or(TokenRules())).sentences(text),
                [](const Tokens& tokens) { return Texts(tokens.begin(), tokens.end()); });
}

/// Each task with whether it is of spans, and what its column may hold.
std::vector<std::pair<std::string, std::pair<bool, Texts>>> tasks(const LoadedModel& self) {
  return mapped(self.model().stages, [](const auto& stage) {
    Texts labels;
    for (const std::string& label : stage->labels.texts()) add_unique(labels, label);
    return std::pair(stage->name(), std::pair(stage->labels.task().kind == TaskKind::spans, labels));
  });
}

std::shared_ptr<LoadedModel> loaded(const std::function<Model()>& load) {
  const nb::gil_scoped_release release;
  return std::make_shared<LoadedModel>(std::make_shared<const Model>(load()));
}

}  // namespace

std::vector<StageResult> LoadedModel::tag(Corpus& batch, const Request& request) {
  std::unique_ptr<Tagger> tagger;
  if (const std::lock_guard lock(mutex_); !idle_.empty()) {
    tagger = std::move(idle_.back());
    idle_.pop_back();
  }
  if (!tagger) tagger = std::make_unique<Tagger>(*model_);
  // One that fails is dropped, with whatever state it was left in.
  std::vector<StageResult> results = tagger->tag(batch, request);
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(tagger));
  return results;
}

void bind_model(nb::module_& module) {
  using nb::arg;
  nb::class_<LoadedModel>(module, "Model")
      .def_static("load", [](const std::string& path) { return loaded([&] { return load_model(path); }); })
      .def_static("from_bytes",
                  [](const nb::bytes& bytes) {
                    const std::string_view view(bytes.c_str(), bytes.size());
                    return loaded([&] { return decode_model(view, "<bytes>"); });
                  })
      .def("to_bytes",
           [](const LoadedModel& self) {
             const std::string bytes = encode_model(self.model());
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("save",
           [](const LoadedModel& self, const std::string& path) {
             require_replaceable(path);
             write_atomically(path, encode_model(self.model()));
           })
      .def("inputs", [](const LoadedModel& self) { return self.model().inputs; })
      .def("tasks", tasks)
      .def("tag", tag, arg(), arg().none(), arg(), arg())
      .def("analyse", analyse, arg(), arg().none(), arg(), arg(), arg())
      .def("answer", answer)
      .def("tag_file", tag_path)
      .def("tokenise", tokenise);
}

}  // namespace hint::python
