// hint run: the experiments, with tables for each, results.json and the report.
#include "runtime/report/run.h"
#include "cli/spec.h"
#include "cli/terminal.h"
#include "compiler/driver/emit.h"
#include "runtime/base/files.h"
#include "runtime/report/tables.h"

namespace hint::cli {

int run(const Flags& flags) {
  constexpr size_t most_comparisons = 24;
  const std::optional<Compilation> compilation = load_spec(flags, /*analyse=*/true);
  if (!compilation) return failed;
  const Program& program = compilation->program;
  const std::string out = !flags.out.empty() ? flags.out : usual_out_folder(flags.spec);
  const Results results =
      run_into(out, flags.spec, program, chosen_trials(program, flags), run_options(flags, out));
  clear_progress();
  write_out(solvers_text(program));
  for (const ExperimentResults& experiment : by_experiment(results)) {
    write_out("experiment " + printable(experiment.name) + "\n");
    for (const Table& table : experiment.tables) {
      const bool shown = table.name == "scores" || table.name == "wins" ||
                         (table.name == "comparisons" && table.rows.size() <= most_comparisons);
      if (shown) write_out(table_text(table.rows, table.first_number) + "\n");
    }
  }
  write_out(fmt::format("The report is {}\n", printable(path_under(out, "report.html"))));
  return fine;
}

}  // namespace hint::cli
