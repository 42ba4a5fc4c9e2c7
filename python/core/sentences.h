// Python's lists of lists of strings, to corpora and back.
#pragma once

#include <span>

#include "python/core/module.h"

namespace hint::python {

/// What messages call sentences in memory. Their lines are sentences and their columns tokens, both from 1.
inline const std::string in_memory_name = "<sentences>";

/// The items of any iterable but a string, whose characters nobody means.
class Items {
 public:
  /// `what` says what was expected.
  Items(nb::handle iterable, const char* what);

  size_t size() const { return PySequence_Fast_GET_SIZE(items_.ptr()); }
  /// Checked, since Python code that ran meanwhile may have shortened a list.
  nb::handle operator[](size_t i) const {
    if (i >= size()) throw nb::index_error("a list is shorter than those that go with it");
    return PySequence_Fast_ITEMS(items_.ptr())[i];
  }

 private:
  nb::object items_;
};

/// Valid while the string lives.
std::string_view utf8(nb::handle text, const char* what);

struct Sentences {
  /// They leave out the empty sentences. A sequence's `line` is its position among all, from 1.
  std::vector<Corpus> batches;
  size_t count = 0;
};

/// `columns` has a list of sentences for each name. `documents` is None, or has a value for each sentence
/// that its neighbours in a document share. A batch ends at the first document's end after `most_tokens`.
Sentences read_sentences(const nb::dict& columns, nb::handle documents, size_t most_tokens);

/// The same as one batch.
Corpus read_corpus(const nb::dict& columns, nb::handle documents = nb::none());

/// A list of the column's texts for each sentence.
nb::list column_lists(const Sentences& sentences, const std::string& name);

}  // namespace hint::python
