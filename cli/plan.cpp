// hint plan: the step graph as JSON.
#include "runtime/experiment/plan.h"

#include "cli/spec.h"
#include "cli/terminal.h"

namespace hint::cli {

int plan(const Flags& flags) {
  const std::optional<Compilation> compilation = load_spec(flags, /*analyse=*/true);
  if (!compilation) return failed;
  const Program& program = compilation->program;
  write_out(json_line(plan_json(program, chosen_trials(program, flags), run_options(flags))));
  return fine;
}

}  // namespace hint::cli
