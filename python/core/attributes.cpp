// Training and tagging on python-crfsuite's features: for each token a dict or a list of names.
#include "runtime/strategies/attributes.h"

#include <nanobind/stl/variant.h>

#include "python/core/arrays.h"
#include "python/core/calls.h"
#include "python/core/sentences.h"
#include "runtime/base/wording.h"

namespace hint::python {
namespace {

/// Names attributes as python-crfsuite does: the keys on the way to a number, or to a string, which counts as
/// a last key with the value 1, joined by colons.
template <class Find>
class AttributeReader {
 public:
  /// `find` gives an attribute's id, if it has one.
  AttributeReader(nb::handle sentences, Find find) : find_(find) {
    const Items all(sentences, "a list of sentences");
    for (size_t s = 0; s < all.size(); ++s) {
      const Items tokens(all[s], "a sentence as a list with the features of each token");
      const auto begin = static_cast<uint32_t>(features.size());
      for (size_t t = 0; t < tokens.size(); ++t) {
        located({in_memory_name, s + 1, t + 1}, [&] { add_group(tokens[t], 0); });
        features.end_list();
      }
      if (features.ids.size() > UINT32_MAX)
        fail("too-large", {}, "there are over 4 billion feature occurrences");
      sequences.push_back({begin, static_cast<uint32_t>(features.size())});
    }
    if (std::ranges::all_of(features.values, [](float value) { return value == 1; })) features.values = {};
  }

  FeatureLists features;
  std::vector<Sequence> sequences;

 private:
  void add_part(nb::handle part) {
    const nb::object decoded = PyBytes_Check(part.ptr()) ? part.attr("decode")() : nb::object();
    name_ += utf8(decoded.is_valid() ? decoded.ptr() : part.ptr(), "a string as a feature's name");
  }

  void add(double value) {
    if (!(std::abs(value) <= 1e9))
      fail("not-a-number", {}, "{} is {}, but must be a number of at most 1e9", excerpt(name_), value);
    const std::optional<uint32_t> id = value != 0 ? find_(name_) : std::nullopt;
    if (!id) return;
    features.ids.push_back(*id);
    features.values.push_back(static_cast<float>(value));
  }

  void add_value(nb::handle value, int depth) {
    PyObject* const object = value.ptr();
    if (PyUnicode_Check(object) || PyBytes_Check(object)) {
      name_ += ':';
      add_part(value);
      add(1);
    } else if (PyBool_Check(object)) {
      add(object == Py_True ? 1 : 0);
    } else if (PyDict_Check(object) || PyList_Check(object) || PyAnySet_Check(object)) {
      name_ += ':';
      add_group(value, depth + 1);
    } else {
      const double number = PyFloat_AsDouble(object);
      if (number == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
      add(number);
    }
  }

  void add_group(nb::handle group, int depth) {
    if (depth > 100) fail("too-deep", {}, "these features nest more than 100 deep");
    const size_t prefix = name_.size();
    if (PyDict_Check(group.ptr())) {
      for (const auto [key, value] : nb::borrow<nb::dict>(group)) {
        add_part(key);
        add_value(value, depth);
        name_.resize(prefix);
      }
      return;
    }
    // A set's order differs from run to run, and would change the model.
    const nb::object ordered = PyAnySet_Check(group.ptr())
                                   ? nb::module_::import_("builtins").attr("sorted")(group)
                                   : nb::borrow(group);
    const Items names(ordered, "a token's features as a dict or a list");
    for (size_t i = 0; i < names.size(); ++i) {
      add_part(names[i]);
      add(1);
      name_.resize(prefix);
    }
  }

  Find find_;
  std::string name_;
};

std::shared_ptr<LoadedModel> fit(nb::handle sentences, nb::handle labels, const std::string& learner,
                                 const std::map<std::string, Scalar>& settings) {
  Vocabulary names;
  AttributeReader read(sentences, [&](std::string_view name) { return std::optional(names.intern(name)); });
  nb::dict columns;
  columns["label"] = labels;
  Sentences tags = read_sentences(columns, nb::none(), SIZE_MAX);
  if (tags.count != read.sequences.size())
    fail("wrong-columns", {}, "X has {}, but y has {}", counted(read.sequences.size(), "sentence"),
         tags.count);
  const Corpus labelled = tags.batches.empty() ? Corpus() : std::move(tags.batches[0]);
  std::vector<size_t> lengths(tags.count);
  for (const Sequence& sequence : labelled.sequences) lengths[sequence.line - 1] = sequence.size();
  for (size_t s = 0; s < lengths.size(); ++s) {
    if (lengths[s] == read.sequences[s].size()) continue;
    fail("wrong-columns", {in_memory_name, s + 1}, "this sentence has {} but {}",
         counted(read.sequences[s].size(), "token"), counted(lengths[s], "label"));
  }
  LearnerPlan plan{learner};
  plan.settings.insert(settings.begin(), settings.end());
  ModelRef model;
  interruptible(0, [&](const Observer& observer) {
    model = std::make_shared<const Model>(
        fit_attributes(plan, names, std::move(read.features), labelled, observer));
  });
  return std::make_shared<LoadedModel>(model);
}

const Stage& stage_of(const LoadedModel& self) {
  const Model& model = self.model();
  if (model.stages.size() != 1 ||
      model.stages[0]->features.size() != model.stages[0]->features.texts().size())
    fail("bad-model", {}, "this model was not trained on lists of features");
  return *model.stages[0];
}

/// For each sentence, its labels; or with `marginals`, an array of their probabilities.
nb::list predict(const LoadedModel& self, nb::handle sentences, bool marginals) {
  const Stage& stage = stage_of(self);
  const AttributeReader read(sentences,
                             [&](std::string_view name) { return stage.features.texts().find(name); });
  Corpus tagged{{{"label", stage.labels.vocabulary(), std::vector<uint32_t>(read.features.size())}}};
  std::vector<std::vector<double>> probabilities(read.sequences.size());
  unlocked(0, [&](const Observer&) {
    AttributeScorer scorer(stage);
    Decoder decoder({}, choices_of(stage.labels), true);
    const Corpus tokens{.sequences = read.sequences};
    Evidence evidence({});
    evidence.read(tokens);
    decoder.read(evidence);
    Prediction prediction;
    for (size_t s = 0; s < read.sequences.size(); ++s) {
      const Sequence& sequence = tagged.sequences.emplace_back(read.sequences[s]);
      tagged.sequences.back().line = s + 1;
      if (sequence.size() == 0) continue;
      decoder.decode(scorer.lattice(read.features, sequence), sequence, {0, marginals}, prediction);
      std::ranges::copy(prediction.labels, &tagged.columns[0].values[sequence.begin]);
      probabilities[s] = std::move(prediction.posterior.marginals);
    }
  });
  if (!marginals) return column_lists({{std::move(tagged)}, read.sequences.size()}, "label");
  nb::list arrays;
  for (const std::vector<double>& values : probabilities)
    arrays.append(as_array(values, stage.labels.size()));
  return arrays;
}

/// The weights of label pairs and of attributes, each by its first part and its label.
nb::tuple weights(const LoadedModel& self) {
  const Stage& stage = stage_of(self);
  const Texts labels = stage.labels.texts();
  const auto add = [&](const nb::dict& into, std::string_view name, size_t row) {
    const nb::str first(name.data(), name.size());
    for (const auto& [label, weight] : stage.weights[row])
      into[nb::make_tuple(first, labels[label])] = weight;
  };
  const nb::dict transitions;
  const nb::dict states;
  for (size_t from = 0; from < labels.size(); ++from) add(transitions, labels[from], from);
  for (size_t f = 0; f < stage.features.size(); ++f)
    add(states, stage.features.texts()[f], stage.layout().feature_row(f));
  return nb::make_tuple(transitions, states);
}

}  // namespace

void bind_attributes(nb::module_& module) {
  module.def("fit_attributes", fit).def("predict_attributes", predict).def("attribute_weights", weights);
}

}  // namespace hint::python
