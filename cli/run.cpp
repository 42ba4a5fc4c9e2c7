// hint run: the experiments, with a table for each.
#include <llvm/Support/Path.h>

#include <algorithm>

#include "cli/spec.h"
#include "cli/terminal.h"
#include "runtime/base/lists.h"
#include "runtime/experiment/results.h"

namespace hint::cli {
namespace {

std::string experiment_table(std::span<const Result> results) {
  const bool has_pool =
      std::ranges::any_of(results, [](const Result& result) { return result.training.contains("pool"); });
  std::vector<std::vector<std::string>> rows{
      mapped(results[0].trial->cell, [](const auto& entry) { return entry.first; })};
  const size_t first_number = rows[0].size() + 3;
  append(rows[0], std::vector<std::string>{"system", "task", "data", "F1", "precision", "recall", "accuracy",
                                           "labelled"});
  if (has_pool) rows[0].emplace_back("compatible");
  for (const Result& result : results) {
    auto& row = rows.emplace_back(
        mapped(result.trial->cell, [](const auto& entry) { return to_text(entry.second); }));
    append(row,
           std::vector{result.trial->system, result.evaluation->task.name, result.evaluation->data_name});
    const Agreement& all = result.tally.all;
    for (const double score : {all.f1(), all.precision(), all.recall(), result.tally.accuracy()})
      row.push_back(fmt::format("{:.2f}", score));
    const auto& facts = result.training;
    row.push_back(fmt::format("{:.0f}", facts.at("labelled")));
    if (facts.contains("pool"))
      row.push_back(fmt::format("{:.0f} of {:.0f}", facts.at("compatible"), facts.at("pool")));
  }
  return fmt::format("experiment {}\n{}\n", printable(results[0].trial->experiment),
                     table_text(rows, first_number));
}

}  // namespace

int run(const Flags& flags) {
  const std::optional<Compilation> compilation = load_spec(flags, /*analyse=*/true);
  if (!compilation) return failed;
  const Program& program = compilation->program;
  const std::string out =
      !flags.out.empty() ? flags.out : "hint-out/" + llvm::sys::path::stem(flags.spec).str();
  const std::vector<Result> results =
      run_trials(program, chosen_trials(program, flags), out, run_options(flags, out));
  clear_progress();
  for (auto first = results.begin(); first != results.end();) {
    const auto last = std::find_if(first, results.end(), [&](const Result& r) {
      return r.trial->experiment != first->trial->experiment;
    });
    write_out(experiment_table({first, last}));
    first = last;
  }
  write_out(fmt::format("Models, predictions and results.json are in {}\n", printable(out)));
  return fine;
}

}  // namespace hint::cli
