// The steps that yield corpora.
#include "runtime/base/unicode.h"
#include "runtime/constraints/audit.h"
#include "runtime/data/operations.h"
#include "runtime/data/similar.h"
#include "runtime/experiment/step_inputs.h"
#include "runtime/formats/reader.h"
#include "runtime/model/tagger.h"

namespace hint {
namespace {

/// The columns that a file would have given, with their labels checked in the same way.
Corpus as_if_read(const Corpus& given, const ReadOptions& options, const std::string& name) {
  Corpus corpus{.sequences = given.sequences};
  for (const FileField& field : options.fields) {
    if (field.column != "_") corpus.columns.push_back(given.column(field.column));
  }
  clean_labels(corpus, options.tasks, by_sequence(name), options.marks);
  return corpus;
}

StepValue read_step(const Inputs& in) {
  ReadOptions options{.format = in.text("format"),
                      .encoding = in.text("encoding"),
                      .tasks = in.arguments.get<std::vector<Task>>("tasks"),
                      .marks = {in.text("unknown"), in.text("either")},
                      .tokeniser = in.tokeniser(),
                      .cut = in.arguments.get_or("cut", false),
                      .sequence = in.text("sequence")};
  for (const std::string& column : in.arguments.get<Texts>("columns")) {
    options.fields.push_back({column, in.arguments.get<Texts>("keys")[options.fields.size()],
                              in.arguments.get_or<Texts>("labels of " + column, {})});
  }
  if (in.stand_in != nullptr)
    return in_memory(as_if_read(*in.stand_in, options, in.arguments.get<FileName>("file").path));
  return remembered(read_files(in.files, std::move(options)));
}

StepValue concatenate_step(const Inputs& in) {
  return concatenate({in.data("first"), in.data("second")}, in.arguments.get<Texts>("columns"));
}

StepValue fold_step(const Inputs& in) {
  return fold(in.data(), in.arguments.count_of("k") - 1, in.arguments.count_of("of"),
              in.step.operation == "other_folds");
}

StepValue lowercase_step(const Inputs& in) {
  return transformed(in.data(), [](Corpus batch) {
    batch.set(rewritten(batch.column("word"), lower));
    return batch;
  });
}

StepValue keep_step(const Inputs& in) {
  return transformed(in.data(), [rules = hardened(in.constraints("meeting")),
                                 lexicons = in.lexicons()](const Corpus& batch) {
    return batch.select(Auditor(rules, lexicons).compatible(batch));
  });
}

StepValue relabel_step(const Inputs& in) {
  const auto& tasks = in.arguments.get<std::vector<Task>>("tasks");
  const auto& old_names = in.arguments.get<Texts>("old");
  std::map<std::string, std::string, std::less<>> names;
  for (size_t i = 0; i < old_names.size(); ++i) names[old_names[i]] = in.arguments.get<Texts>("new")[i];
  return relabel(in.data(), tasks[0], tasks[1], std::move(names));
}

StepValue shuffle_step(const Inputs& in) {
  return shuffle_tokens(in.data(), in.arguments.get<std::vector<Task>>("tasks"),
                        in.arguments.count_of("seed"));
}

StepValue similar_step(const Inputs& in) {
  return similar(in.data(), in.data("to"), in.arguments.count_of("size"));
}

}  // namespace

Operations data_steps() {
  return {
      {"read", read_step},
      {"take", [](const Inputs& in) -> StepValue { return take(in.data(), in.arguments.count_of("n")); }},
      {"drop", [](const Inputs& in) -> StepValue { return drop(in.data(), in.arguments.count_of("n")); }},
      {"sample",
       [](const Inputs& in) -> StepValue {
         return sample(in.data(), in.arguments.count_of("n"), in.arguments.count_of("seed"));
       }},
      {"weight",
       [](const Inputs& in) -> StepValue {
         return weighted(in.data(), static_cast<float>(in.arguments.get<double>("factor")));
       }},
      {"fold", fold_step},
      {"other_folds", fold_step},
      {"relabel", relabel_step},
      {"shuffle_tokens", shuffle_step},
      {"similar", similar_step},
      {"concatenate", concatenate_step},
      {"lowercase", lowercase_step},
      {"keep", keep_step},
      {"annotate",
       [](const Inputs& in) -> StepValue { return annotated(in.data(), in.system("with").trained.model); }},
  };
}

}  // namespace hint
