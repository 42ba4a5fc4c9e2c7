#include "python/core/sentences.h"

#include <llvm/ADT/SmallVector.h>

#include "runtime/base/lists.h"
#include "runtime/base/wording.h"

namespace hint::python {
namespace {

[[noreturn]] void wrong_type(nb::handle found, const char* what) {
  throw nb::type_error(fmt::format("expected {}, not {}", what, nb::inst_name(found).c_str()).c_str());
}

/// Appends a sentence, and returns its length.
size_t add_tokens(nb::handle sentence, Vocabulary& vocabulary, std::vector<uint32_t>& values) {
  const Items tokens(sentence, "a sentence as a list of tokens");
  for (size_t t = 0; t < tokens.size(); ++t) __builtin_prefetch(tokens[t].ptr());
  llvm::SmallVector<std::string_view, 64> texts;
  for (size_t t = 0; t < tokens.size(); ++t) texts.push_back(utf8(tokens[t], "a string for each token"));
  vocabulary.intern({texts.data(), texts.size()}, values);
  return tokens.size();
}

}  // namespace

Items::Items(nb::handle iterable, const char* what) {
  if (PyUnicode_Check(iterable.ptr()) || PyBytes_Check(iterable.ptr()) || PyDict_Check(iterable.ptr()))
    wrong_type(iterable, what);
  items_ = nb::steal(PySequence_Fast(iterable.ptr(), ""));
  if (items_.is_valid()) return;
  if (PyErr_ExceptionMatches(PyExc_TypeError) == 0 || nb::hasattr(iterable, "__iter__"))
    throw nb::python_error();
  PyErr_Clear();
  wrong_type(iterable, what);
}

std::string_view utf8(nb::handle text, const char* what) {
  if (!PyUnicode_Check(text.ptr())) wrong_type(text, what);
  if (PyUnicode_IS_COMPACT_ASCII(text.ptr()))
    return {static_cast<const char*>(PyUnicode_DATA(text.ptr())),
            static_cast<size_t>(PyUnicode_GET_LENGTH(text.ptr()))};
  Py_ssize_t size = 0;
  const char* bytes = PyUnicode_AsUTF8AndSize(text.ptr(), &size);
  if (bytes == nullptr) throw nb::python_error();
  return {bytes, static_cast<size_t>(size)};
}

Sentences read_sentences(const nb::dict& columns, nb::handle documents, size_t most_tokens) {
  Texts names;
  std::vector<Items> lists;
  for (const auto [name, sentences] : columns) {
    names.emplace_back(utf8(name, "a string as a column's name"));
    lists.emplace_back(sentences, "a list of sentences");
  }
  if (names.empty()) fail("missing-column", {in_memory_name}, "there are no columns");
  Sentences result{.count = lists[0].size()};
  if (!documents.is_none()) lists.emplace_back(documents, "a list with the document of each sentence");
  for (size_t c = 1; c < lists.size(); ++c) {
    if (lists[c].size() == result.count) continue;
    fail("wrong-columns", {in_memory_name}, "{} has {}, but {} has {}", names[0],
         counted(result.count, "sentence"), c < names.size() ? names[c] : "documents", lists[c].size());
  }
  std::vector<std::shared_ptr<Vocabulary>> vocabularies;
  for (size_t s = 0, document = 0; s < result.count; ++s) {
    const bool opens = s == 0 || documents.is_none() || !lists.back()[s].equal(lists.back()[s - 1]);
    document += opens ? 1 : 0;
    if (s == 0 || (opens && result.batches.back().tokens() >= most_tokens)) {
      vocabularies.clear();
      result.batches.push_back({mapped(names, [&](const std::string& name) {
        return Column{name, vocabularies.emplace_back(std::make_shared<Vocabulary>())};
      })});
    }
    Corpus& batch = result.batches.back();
    const size_t length = add_tokens(lists[0][s], *vocabularies[0], batch.columns[0].values);
    for (size_t c = 1; c < names.size(); ++c) {
      if (const size_t size = add_tokens(lists[c][s], *vocabularies[c], batch.columns[c].values);
          size != length) {
        fail("wrong-columns", {in_memory_name, s + 1}, "{} has {} in this sentence, but {} has {}", names[0],
             counted(length, "token"), names[c], size);
      }
    }
    const size_t begin = batch.tokens();
    if (begin + length > UINT32_MAX) fail("too-large", {in_memory_name}, "there are over 4 billion tokens");
    if (length > 0)
      batch.sequences.push_back(
          {static_cast<uint32_t>(begin), static_cast<uint32_t>(begin + length), 1, s + 1, document});
  }
  std::erase_if(result.batches, [](const Corpus& batch) { return batch.sequences.empty(); });
  return result;
}

Corpus read_corpus(const nb::dict& columns, nb::handle documents) {
  Sentences sentences = read_sentences(columns, documents, SIZE_MAX);
  if (sentences.batches.empty()) fail("no-sentences", {in_memory_name}, "there are no sentences");
  return std::move(sentences.batches[0]);
}

nb::list column_lists(const Sentences& sentences, const std::string& name) {
  nb::list all;
  std::vector<nb::str> texts;
  const Vocabulary* converted = nullptr;
  for (const Corpus& batch : sentences.batches) {
    const Column& column = batch.column(name);
    if (std::exchange(converted, column.vocabulary.get()) != column.vocabulary.get()) {
      texts.clear();
      for (size_t id = 0; id < converted->size(); ++id)
        texts.emplace_back((*converted)[id].data(), (*converted)[id].size());
    }
    for (const Sequence& sequence : batch.sequences) {
      while (all.size() + 1 < sequence.line) all.append(nb::list());
      const nb::object list = nb::steal(PyList_New(static_cast<Py_ssize_t>(sequence.size())));
      if (!list.is_valid()) throw nb::python_error();
      for (uint32_t t = sequence.begin; t < sequence.end; ++t)
        PyList_SET_ITEM(list.ptr(), t - sequence.begin, texts[column.values[t]].inc_ref().ptr());
      all.append(list);
    }
  }
  while (all.size() < sentences.count) all.append(nb::list());
  return all;
}

}  // namespace hint::python
