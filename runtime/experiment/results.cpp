#include "runtime/experiment/results.h"

#include <llvm/ADT/StringExtras.h>
#include <tbb/parallel_for_each.h>

#include "runtime/base/files.h"
#include "runtime/base/lists.h"
#include "runtime/base/stopwatch.h"
#include "runtime/base/unicode.h"
#include "runtime/base/wording.h"
#include "runtime/evaluation/significance.h"
#include "runtime/experiment/results_file.h"
#include "runtime/model/model_file.h"
#include "runtime/model/tagger.h"

namespace hint {
namespace {

using SystemRef = std::shared_ptr<const System>;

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
    result.tally.add(gold, batch.column(task.name), batch.sequences, &result.record);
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

void judge(const Result& ours, const Result& theirs, Verdict& verdict) {
  const Bootstrap bootstrap = paired_bootstrap(ours.record, theirs.record);
  const bool by_tokens = verdict.test == "mcnemar";
  verdict.difference = ours.tally.all.f1() - theirs.tally.all.f1();
  verdict.low = bootstrap.low;
  verdict.high = bootstrap.high;
  verdict.p = by_tokens ? mcnemar(ours.record, theirs.record) : bootstrap.p;
  const bool ahead = by_tokens ? ours.tally.same_tokens > theirs.tally.same_tokens : verdict.difference > 0;
  verdict.outcome = verdict.p >= 0.05 ? "tie" : ahead ? "win" : "lose";
}

/// The comparisons whose two sides were both run.
std::vector<Verdict> compare(const Program& program, const std::vector<Result>& runs) {
  std::map<size_t, size_t> run_of;
  for (size_t r = 0; r < runs.size(); ++r) run_of[runs[r].evaluation - program.evaluations.data()] = r;
  std::vector<Verdict> verdicts;
  for (const auto& [evaluation, against, test] : program.comparisons) {
    if (run_of.contains(evaluation) && run_of.contains(against))
      verdicts.push_back({run_of[evaluation], run_of[against], test});
  }
  tbb::parallel_for_each(verdicts,
                         [&](Verdict& verdict) { judge(runs[verdict.run], runs[verdict.against], verdict); });
  return verdicts;
}

}  // namespace

Results run_trials(const Program& program, const std::vector<size_t>& trials, const std::string& out_folder,
                   const RunOptions& options) {
  const std::string results_path = path_under(out_folder, "results.json");
  check_results_file(results_path);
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
  std::vector<Verdict> comparisons = compare(program, results);
  Results all{std::move(results), std::move(comparisons)};
  write_results_file(results_path, all);
  return all;
}

}  // namespace hint
