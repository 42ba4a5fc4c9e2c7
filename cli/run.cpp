// hint run: the experiments, with tables for each.
#include <llvm/Support/Path.h>

#include "cli/spec.h"
#include "cli/tables.h"
#include "cli/terminal.h"

namespace hint::cli {

int run(const Flags& flags) {
  const std::optional<Compilation> compilation = load_spec(flags, /*analyse=*/true);
  if (!compilation) return failed;
  const Program& program = compilation->program;
  const std::string out =
      !flags.out.empty() ? flags.out : "hint-out/" + llvm::sys::path::stem(flags.spec).str();
  const Results results = run_trials(program, chosen_trials(program, flags), out, run_options(flags, out));
  clear_progress();
  write_out(fmt::format("{}Models, predictions and results.json are in {}\n", results_text(results),
                        printable(out)));
  return fine;
}

}  // namespace hint::cli
