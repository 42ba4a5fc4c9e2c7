#include "runtime/experiment/operations.h"

#include "runtime/base/lists.h"
#include "runtime/base/unicode.h"
#include "runtime/constraints/audit.h"
#include "runtime/data/operations.h"
#include "runtime/data/similar.h"
#include "runtime/features/label_table.h"
#include "runtime/model/tagger.h"
#include "runtime/strategies/choice.h"
#include "runtime/strategies/pool.h"

namespace hint {
namespace {

using Texts = std::vector<std::string>;

/// A step's arguments, with inputs resolved to their values.
struct Inputs : StepContext {
  const Arguments& arguments = step.arguments;

  const Dataset& data(const char* name = "data") const {
    return std::get<Dataset>(values[arguments.get<StepId>(name)]);
  }
  const System& system(const char* name) const {
    return *std::get<std::shared_ptr<const System>>(values[arguments.get<StepId>(name)]);
  }
  std::vector<Constraint> constraints(const char* name) const {
    return arguments.get_or<std::vector<Constraint>>(name, {});
  }
  std::string text(const char* name) const { return arguments.get_or<std::string>(name, ""); }
  FileFormat format() const { return {files, text("encoding")}; }

  Lexicons lexicons() const {
    Lexicons result;
    const auto names = arguments.get_or<Texts>("lexicon_names", {});
    for (size_t i = 0; i < names.size(); ++i) {
      result[names[i]] =
          std::get<std::shared_ptr<const Lexicon>>(values[arguments.get<std::vector<StepId>>("lexicons")[i]]);
    }
    return result;
  }
};

template <class Fill>
StepValue make_lexicon(const Inputs& in, Fill fill) {
  auto lexicon = std::make_shared<Lexicon>(in.text("case") == "ignore");
  fill(*lexicon);
  return lexicon;
}

StepValue read_lexicon(const Inputs& in, void (*read)(LineReader&, Lexicon&)) {
  return make_lexicon(in, [&](Lexicon& lexicon) {
    for (const std::string& path : in.files) {
      LineReader lines(path, in.text("encoding"));
      read(lines, lexicon);
    }
  });
}

StepValue words_step(const Inputs& in) {
  return make_lexicon(in, [&](Lexicon& lexicon) {
    for (const std::string& entry : in.arguments.get<Texts>("entries")) lexicon.add(entry);
  });
}

StepValue seen_step(const Inputs& in) {
  return make_lexicon(in, [&](Lexicon& table) {
    add_labels_seen(table, in.data(), in.arguments.get<Attribute>("key"),
                    in.arguments.get<std::vector<Task>>("task")[0], in.arguments.count_of("min_count"));
  });
}

StepValue conll_step(const Inputs& in) {
  return remembered(column_files(in.format(), in.arguments.get<Texts>("columns"),
                                 in.arguments.get<std::vector<Task>>("tasks"),
                                 {in.text("unknown"), in.text("either")}));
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

/// A system's model with every stage hidden.
ModelRef as_upstream(Model model) {
  for (auto& stage : model.stages) {
    auto copy = std::make_shared<Stage>(*stage);
    copy->hidden = true;
    stage = std::move(copy);
  }
  return std::make_shared<const Model>(std::move(model));
}

StepValue supervised_step(const Inputs& in) {
  Recipe recipe{in.arguments.get<std::vector<StagePlan>>("stages"),
                in.constraints("enforce"),
                in.data(),
                in.lexicons(),
                in.arguments.get<std::vector<Task>>("tasks"),
                in.arguments.contains("dev") ? in.data("dev") : nullptr};
  if (in.arguments.contains("given")) {
    const System& upstream = in.system("given");
    recipe.upstream = as_upstream(*upstream.trained.model);
    recipe.labelled = jackknifed(recipe.labelled, upstream);
    if (recipe.development) recipe.development = jackknifed(recipe.development, upstream);
  }
  Trained trained = in.cached([&] { return supervised(recipe, in.observer); });
  return std::make_shared<const System>(System{std::move(recipe), std::move(trained)});
}

PoolOptions pool_options(const Inputs& in) {
  using Weighting = PoolOptions::Weighting;
  PoolOptions options{{in.constraints("hints"), in.lexicons()}, in.arguments.count_of("rounds")};
  if (in.arguments.contains("top")) options.top = in.arguments.count_of("top");
  if (in.arguments.contains("weighting"))
    options.weighting = in.text("weighting") == "equal" ? Weighting::equal : Weighting::confidence;
  options.factor = static_cast<float>(in.arguments.get_or("factor", 1.0));
  options.seed = in.arguments.count_of("seed");
  return options;
}

StepValue one_sided_step(const Inputs& in) {
  const System& base = in.system("base");
  PoolOptions options = pool_options(in);
  Trained trained = in.cached([&] {
    if (in.step.operation == "self_training" && !options.top)
      options.top = std::min(most_from_pool, (count_sequences(in.data("pool")) + 1) / 2);
    return one_sided(base, in.data("pool"), options, in.observer);
  });
  return std::make_shared<const System>(
      System{base.recipe, std::move(trained), options.hints, {base.trained.model}});
}

/// A system made of two cannot be trained again, but its training text can be looked at.
Recipe words_of_both(const System& first, const System& second) {
  return {.labelled = concatenate({first.recipe.labelled, second.recipe.labelled}, {"word"})};
}

StepValue two_sided_step(const Inputs& in) {
  const System& first = in.system("first");
  const System& second = in.system("second");
  const PoolOptions options = pool_options(in);
  Trained trained =
      in.cached([&] { return two_sided(first, second, in.data("pool"), options, in.observer); });
  return std::make_shared<const System>(System{words_of_both(first, second),
                                               std::move(trained),
                                               options.hints,
                                               {first.trained.model, second.trained.model}});
}

StepValue joint_step(const Inputs& in) {
  const System& first = in.system("first");
  const System& second = in.system("second");
  return std::make_shared<const System>(
      System{words_of_both(first, second),
             joint(first.trained, second.trained, {in.constraints("enforce"), in.lexicons()},
                   in.arguments.get<std::vector<Task>>("tasks"))});
}

StepValue best_step(const Inputs& in) {
  const auto systems = mapped(in.arguments.get<std::vector<StepId>>("systems"), [&](StepId id) {
    return std::get<std::shared_ptr<const System>>(in.values[id]).get();
  });
  return std::make_shared<const System>(best_of(systems, in.data("on")));
}

using Operation = StepValue (*)(const Inputs&);

const std::map<std::string_view, Operation> operations{
    {"words", words_step},
    {"file", [](const Inputs& in) { return read_lexicon(in, read_list); }},
    {"table", [](const Inputs& in) { return read_lexicon(in, read_table); }},
    {"seen", seen_step},
    {"conll", conll_step},
    {"text", [](const Inputs& in) -> StepValue { return remembered(text_files(in.format())); }},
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
    {"supervised", supervised_step},
    {"one_sided", one_sided_step},
    {"self_training", one_sided_step},
    {"two_sided", two_sided_step},
    {"joint", joint_step},
    {"best", best_step},
};

}  // namespace

StepValue run_step(const StepContext& context) {
  return operations.at(context.step.operation)(Inputs{context});
}

}  // namespace hint
