// Constraints applied to arrays of scores.
#include "python/core/arrays.h"
#include "python/core/calls.h"
#include "python/core/sentences.h"
#include "python/core/spec.h"
#include "runtime/base/lists.h"
#include "runtime/base/wording.h"
#include "runtime/inference/outside.h"
#include "runtime/program/selection.h"

namespace hint::python {
namespace {

std::vector<double> checked(const Matrix& matrix, const char* name, size_t width) {
  if (matrix.shape(1) != width)
    fail("bad-scores", {}, "{} has {}, but there are {}", name, counted(matrix.shape(1), "column"),
         counted(width, "label"));
  std::vector<double> values(matrix.data(), matrix.data() + matrix.size());
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i] == forbidden || std::abs(values[i]) <= OutsideScores::largest) continue;
    fail("bad-scores", {}, "row {} of {} has {}; a score is a number up to 1e300, or -inf", i / width, name,
         values[i]);
  }
  return values;
}

class ArrayDecoder {
 public:
  ArrayDecoder(const Spec& spec, const std::string& task, Texts labels, const Texts& names)
      : ArrayDecoder(spec, located({spec.path}, [&] { return the_task(spec.program, task); }),
                     std::move(labels),
                     located({spec.path}, [&] { return chosen_constraints(spec.program, names); })) {}

  /// Each output as the positions of its labels and its score, what the first breaks, and the marginals.
  nb::tuple decode(const Matrix& emissions, const std::optional<Matrix>& transitions,
                   const std::map<std::string, Texts>& columns, size_t nbest, bool marginals) {
    const size_t width = labels_.size();
    std::vector<OutsideScores> scores(1, {labels_, checked(emissions, "scores", width)});
    if (transitions) scores[0].transitions = checked(*transitions, "transitions", width);
    if (transitions && transitions->shape(0) != width)
      fail("bad-scores", {}, "transitions must have {}, one for each label", counted(width, "row"));
    OutsideResult result;
    unlocked(0, [&](const Observer& observer) {
      const std::lock_guard lock(mutex_);
      result = decoder_.decode(given(columns, emissions.shape(0)), scores, {nbest, marginals}, observer);
    });
    const auto outputs = mapped(result.outputs, [](const OutsideOutput& output) {
      return std::pair(std::vector<uint32_t>(output.labels[0].begin(), output.labels[0].end()), output.score);
    });
    return nb::make_tuple(outputs, result.violated,
                          result.marginals.empty() ? nb::none() : as_array(result.marginals[0], width));
  }

 private:
  ArrayDecoder(const Spec& spec, const Task& task, Texts labels, const std::vector<Constraint>& constraints)
      : labels_(std::move(labels)),
        tasks_(spec.program.tasks),
        decoder_({task}, constraints, spec.lexicons_for(constraints)) {
    if (labels_.empty()) fail("bad-label", {}, "there are no labels");
  }

  Corpus given(const std::map<std::string, Texts>& columns, size_t length) const {
    for (const auto& [name, values] : columns) {
      if (values.size() != length)
        fail("bad-scores", {}, "{} has {}, but the scores are for {}", name, counted(values.size(), "token"),
             length);
    }
    return given_sequence(mapped(decoder_.given_columns(),
                                 [&](const std::string& name) {
                                   if (!columns.contains(name))
                                     fail("missing-column", {},
                                          "a constraint reads the column {}, which was not given", name);
                                   return std::pair(name, columns.at(name));
                                 }),
                          length, tasks_);
  }

  Texts labels_;
  std::vector<Task> tasks_;
  std::mutex mutex_;
  OutsideDecoder decoder_;
};

}  // namespace

void bind_decoder(nb::module_& module) {
  using nb::arg;
  nb::class_<ArrayDecoder>(module, "Decoder")
      .def(nb::init<const Spec&, const std::string&, Texts, const Texts&>())
      .def("decode", &ArrayDecoder::decode, arg(), arg().none(), arg(), arg(), arg());
}

}  // namespace hint::python
