#include "runtime/experiment/results.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

#include <nlohmann/json.hpp>

#include "runtime/base/files.h"
#include "runtime/base/lists.h"
#include "runtime/base/match.h"
#include "runtime/base/stopwatch.h"
#include "runtime/base/unicode.h"
#include "runtime/base/version.h"
#include "runtime/base/wording.h"
#include "runtime/model/model_file.h"
#include "runtime/model/tagger.h"

namespace hint {
namespace {

using Json = nlohmann::ordered_json;
using SystemRef = std::shared_ptr<const System>;
constexpr int results_format = 1;

/// A safe file name. One that had to be changed ends in a hash, so that different titles stay apart.
std::string file_stem(std::string title) {
  std::ranges::replace(title, ' ', '.');
  std::string stem(first_characters(title, 50));
  if (is_ascii(title)) stem = title.substr(0, 150);
  for (char& c : stem) {
    if (!llvm::isAlnum(c) && llvm::isASCII(c) && !contains(std::string_view("._=-"), c)) c = '_';
  }
  return stem == title ? stem : stem + "-" + digest(title).substr(0, 8);
}

void append_predictions(std::string& text, const Column& words, const Column& gold, const Column& predicted,
                        const std::vector<Sequence>& sequences) {
  for (const Sequence& sequence : sequences) {
    for (size_t t = sequence.begin; t < sequence.end; ++t) {
      // conlleval splits at any space and wants the same number of columns on every line.
      const size_t begin = text.size();
      text += words.text(t).empty() ? "_" : words.text(t);
      std::replace(text.begin() + static_cast<ptrdiff_t>(begin), text.end(), ' ', '_');
      text.append("\t").append(gold.text(t)).append("\t").append(predicted.text(t)).append("\n");
    }
    text += '\n';
  }
}

void evaluate(const Model& model, const Dataset& data, const std::string& out_folder,
              const Observer& observer, Result& result) {
  const Stopwatch stopwatch;
  const Task& task = result.evaluation->task;
  result.tally.units = task.kind == TaskKind::spans ? Tally::Units::spans : Tally::Units::tokens;
  Tagger tagger(model);
  std::string predictions;
  size_t infeasible = 0;
  data([&](Corpus batch) {
    const Column gold = batch.column(task.name);
    for (size_t t = 0; t < gold.values.size(); ++t) {
      if (is_partial(gold.text(t)))
        fail("partial-gold", {}, "{} has partial labels, which cannot be scored",
             result.evaluation->data_name);
    }
    for (const StageResult& stage : tagger.tag(batch)) infeasible += stage.violated.size();
    result.tally.add(gold, batch.column(task.name), batch.sequences);
    append_predictions(predictions, batch.words(), gold, batch.column(task.name), batch.sequences);
    return true;
  });
  if (result.tally.sequences == 0)
    fail("no-sentences", {}, "there are no sentences in {}", result.evaluation->data_name);
  if (infeasible > 0) {
    observer.warn(
        "infeasible",
        fmt::format(
            "{}: for {} of {} no output meets the hard constraints, so the least violating one was scored",
            to_text(*result.trial), counted(infeasible, "sequence"), result.evaluation->data_name));
  }
  write_atomically(path_under(out_folder, result.predictions), predictions);
  result.evaluate_seconds = stopwatch.seconds();
}

Json number(double value) {
  return value == std::floor(value) && std::abs(value) < 1e15 ? Json(static_cast<int64_t>(value))
                                                              : Json(value);
}

Json to_json(const Result& result) {
  Json params = Json::object();
  for (const auto& [name, value] : result.trial->cell) {
    params[name] = match(
        value, [](double x) { return number(x); }, [](const auto& x) { return Json(x); });
  }
  Json training = Json::object();
  for (const auto& [name, value] : result.training) training[name] = number(value);
  const Agreement& all = result.tally.all;
  return {{"experiment", result.trial->experiment},
          {"system", result.trial->system},
          {"params", params},
          {"task", result.evaluation->task.name},
          {"data", result.evaluation->data_name},
          {"metrics",
           {{"f1", all.f1()},
            {"precision", all.precision()},
            {"recall", all.recall()},
            {"accuracy", result.tally.accuracy()}}},
          {"training", training},
          {"seconds", {{"train", result.train_seconds}, {"evaluate", result.evaluate_seconds}}},
          {"model", result.model},
          {"predictions", result.predictions}};
}

/// Refuses a folder whose results.json some other program wrote.
void check_ours(const std::string& results_path) {
  if (!llvm::sys::fs::exists(results_path)) return;
  const Json old =
      Json::parse(map_file(results_path)->getBuffer().str(), nullptr, /*allow_exceptions=*/false);
  if (!old.is_object() || !old.contains("format") || !old.contains("runs")) {
    fail("foreign-file", {results_path},
         "hint did not write this file and will not replace it; choose another folder with --out");
  }
}

}  // namespace

std::vector<Result> run_trials(const Program& program, const std::vector<size_t>& trials,
                               const std::string& out_folder, const RunOptions& options) {
  const std::string results_path = path_under(out_folder, "results.json");
  check_ours(results_path);
  const auto model_path = [](const Trial& trial) { return "models/" + file_stem(to_text(trial)) + ".model"; };
  Runner runner(program, options);
  std::vector<Runner::Goal> goals;
  for (const size_t index : trials) {
    const Trial& trial = program.trials[index];
    goals.push_back({{trial.step}, [&] {
                       write_atomically(path_under(out_folder, model_path(trial)),
                                        encode_model(*runner.value<SystemRef>(trial.step)->trained.model));
                     }});
  }
  std::vector<Result> results;
  for (const Evaluation& evaluation : program.evaluations) {
    if (!contains(trials, evaluation.trial)) continue;
    const Trial& trial = program.trials[evaluation.trial];
    const std::string stem =
        file_stem(fmt::format("{} {} {}", to_text(trial), evaluation.task.name, evaluation.data_name));
    goals.push_back({{trial.step, evaluation.data}, [&, index = results.size()] {
                       const Trained& trained = runner.value<SystemRef>(trial.step)->trained;
                       results[index].training = trained.facts;
                       results[index].train_seconds = runner.training_seconds(trial.step);
                       located(evaluation.place, [&] {
                         evaluate(*trained.model, runner.value<Dataset>(evaluation.data), out_folder,
                                  options.observer, results[index]);
                       });
                     }});
    results.push_back({.trial = &trial,
                       .evaluation = &evaluation,
                       .model = model_path(trial),
                       .predictions = "predictions/" + stem + ".txt"});
  }
  runner.run(goals);
  const Json json{{"format", results_format},
                  {"version", version()},
                  {"runs", mapped(results, [](const Result& result) { return to_json(result); })},
                  {"comparisons", Json::array()}};
  write_atomically(results_path, json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n");
  return results;
}

}  // namespace hint
