// The steps that yield examples for structures, and systems that learn from them or from yes and no.
#include "runtime/base/lists.h"
#include "runtime/base/unicode.h"
#include "runtime/data/operations.h"
#include "runtime/data/relations.h"
#include "runtime/experiment/measure.h"
#include "runtime/experiment/step_inputs.h"
#include "runtime/formats/example_formats.h"
#include "runtime/strategies/structured.h"

namespace hint {
namespace {

ExampleFormat format_of(const Inputs& in) {
  const Arguments& arguments = in.arguments;
  const std::string name = in.text("format");
  if (name == "table")
    return table_format(arguments.get<Texts>("columns"), arguments.get<bool>("header"),
                        in.text("separator")[0]);
  if (name == "xml") return xml_format(in.text("element"), arguments.get<Texts>("sources"));
  if (name == "blocks") return block_format(arguments.get<Texts>("sources"));
  return name == "trees" ? tree_format(arguments.count_of("longest")) : aligned_rows_format();
}

StepValue examples_step(const Inputs& in) {
  const bool stated = in.arguments.contains("yes");
  const AnswerWords usual;
  return example_files(
      in.format(), in.arguments.get<Texts>("columns"),
      {in.arguments.get_or("yes", usual.yes), in.arguments.get_or("no", stated ? Texts() : usual.no)},
      format_of(in));
}

StepValue select_step(const Inputs& in) {
  return transformed(in.data(), [name = in.text("column"), among = in.value<std::shared_ptr<const Lexicon>>(
                                                               "among")](const Corpus& batch) {
    std::vector<size_t> chosen;
    for (size_t e = 0; e < batch.sequences.size(); ++e) {
      if (among->find(batch.column(name).text(e))) chosen.push_back(e);
    }
    return batch.select(chosen);
  });
}

StepValue mismatch_step(const Inputs& in) {
  return mismatched(in.data(), in.arguments.get<Texts>("columns"), in.text("column"),
                    in.arguments.get<double>("rate"), in.arguments.count_of("size"),
                    in.arguments.count_of("seed"));
}

StepValue wordnet_step(const Inputs& in) {
  auto table = std::make_shared<Lexicon>(Casing::ignore);
  read_wordnet(in.files, in.text("relation"), *table);
  return table;
}

StepValue captured_step(const Inputs& in) {
  auto lexicon = std::make_shared<Lexicon>(in.text("case") == "ignore" ? Casing::ignore : Casing::exact);
  for (const std::string& path : in.files) {
    LineReader lines(path, in.text("encoding"));
    read_captures(lines, in.text("pattern"), *lexicon);
  }
  return lexicon;
}

Settings settings_of(const Inputs& in) {
  Settings settings;
  for (const auto& [name, argument] : in.arguments) {
    if (const auto* number = std::get_if<double>(&argument)) settings[name] = *number;
  }
  settings["method"] = in.text("method");
  return settings;
}

/// A system that learned from gold structures has a stage in its recipe, and passes both on.
StructurePlan plan_of(const Inputs& in) {
  StructurePlan plan{
      with_hints(*in.arguments.get<StructureRef>("structure"), in.arguments.get<Texts>("enforce")),
      in.lexicons(), in.arguments.get<Texts>(in.step.operation == "two_stage" ? "heuristic" : "hints")};
  const auto stages = in.arguments.get_or<std::vector<StagePlan>>("stages", {{.learner = {"ssvm"}}});
  plan.learner = stages[0].learner;
  plan.settings = settings_of(in);
  if (in.step.operation == "structured") plan.labelled = in.data();
  if (!in.arguments.contains("base")) return plan;
  const System& base = in.system("base");
  plan.start = base.trained.model->structure.get();
  plan.structure = plan.start->structure;
  if (!base.recipe.stages.empty())
    std::tie(plan.labelled, plan.learner) = std::tie(base.recipe.labelled, base.recipe.stages[0].learner);
  return plan;
}

StepValue structure_step(const Inputs& in) {
  const std::string& operation = in.step.operation;
  const StructurePlan plan = plan_of(in);
  Dataset data = operation == "indirect" ? with_column(in.data("yes"), answer_column, "yes")
                                         : in.data(operation == "relabelled" ? "pool" : "data");
  if (in.arguments.contains("no")) {
    Texts columns = field_names(plan.structure);
    columns.emplace_back(answer_column);
    data = concatenate({data, with_column(in.data("no"), answer_column, "no")}, columns);
  }
  const Judge judge = [&](const Corpus& examples, size_t example, const std::string& output) {
    return in.executor.is_right(plan.structure.name, examples, example, output);
  };
  Trained trained = in.cached([&] {
    if (operation == "structured") return structured(plan, in.observer);
    if (operation == "from_responses") return from_responses(plan, data, judge, in.observer);
    return (operation == "relabelled"  ? relabelled
            : operation == "two_stage" ? two_stage
                                       : latent)(plan, data, in.observer);
  });
  Recipe recipe{.labelled = plan.labelled ? plan.labelled : data};
  if (plan.labelled) recipe.stages.push_back({.learner = plan.learner});
  return std::make_shared<const System>(System{std::move(recipe), std::move(trained)});
}

StepValue best_step(const Inputs& in) {
  std::optional<System> best;
  double position = 0;
  for (const StepId id : in.arguments.get<std::vector<StepId>>("systems")) {
    System system = *std::get<std::shared_ptr<const System>>(in.values[id]);
    std::string unused;
    const Measurements measured = measure_structure(system, in.arguments.get<std::vector<Task>>("tasks")[0],
                                                    in.data("on"), in.executor, unused);
    system.trained.facts["chosen"] = ++position;
    const double score = system.trained.facts["dev_f1"] = measured.tally.all.f1();
    if (!best || score > best->trained.facts["dev_f1"]) best = std::move(system);
  }
  return std::make_shared<const System>(std::move(*best));
}

StepValue indirect_step(const Inputs& in) {
  const System* base = in.arguments.contains("base") ? &in.system("base") : nullptr;
  Recipe recipe = base != nullptr ? base->recipe
                                  : Recipe{in.arguments.get<std::vector<StagePlan>>("stages"),
                                           {},
                                           in_memory({}),
                                           in.lexicons(),
                                           in.arguments.get<std::vector<Task>>("tasks")};
  Trained trained = in.cached([&] {
    return indirect(recipe, base != nullptr ? base->trained.model.get() : nullptr, in.data("yes"),
                    in.arguments.contains("no") ? in.data("no") : nullptr,
                    {in.constraints("hints"), in.lexicons()}, settings_of(in), in.observer);
  });
  return std::make_shared<const System>(System{std::move(recipe), std::move(trained)});
}

}  // namespace

Operations structure_steps() {
  Operations all{
      {"examples", examples_step},
      {"mark",
       [](const Inputs& in) -> StepValue {
         return with_column(in.data(), in.text("column"), in.text("value"));
       }},
      {"noisy",
       [](const Inputs& in) -> StepValue {
         return with_noise(in.data(), in.text("column"), in.arguments.get<double>("rate"),
                           in.arguments.count_of("seed"));
       }},
      {"scramble",
       [](const Inputs& in) -> StepValue {
         return scrambled(in.data(), in.text("column"), in.arguments.count_of("seed"));
       }},
      {"replace",
       [](const Inputs& in) -> StepValue {
         return with_replaced(in.data(), in.text("column"), in.text("pattern"), in.text("with"));
       }},
      {"shuffle",
       [](const Inputs& in) -> StepValue { return shuffled(in.data(), in.arguments.count_of("seed")); }},
      {"mismatch", mismatch_step},
      {"select", select_step},
      {"wordnet", wordnet_step},
      {"captured", captured_step},
      {"best_structure", best_step},
      {"indirect_sequences", stored(indirect_step)}};
  for (const char* name : {"structured", "relabelled", "two_stage", "latent", "indirect", "from_responses"})
    all.emplace(name, stored(structure_step));
  return all;
}

}  // namespace hint
