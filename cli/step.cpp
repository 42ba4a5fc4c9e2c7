// hint step: one step of the graph, into a shared cache.
#include "cli/spec.h"
#include "cli/terminal.h"
#include "runtime/experiment/plan.h"

namespace hint::cli {

int step(const Flags& flags) {
  const std::optional<Compilation> compilation = load_spec(flags, /*analyse=*/false);
  if (!compilation) return failed;
  located({flags.spec}, [&] { run_alone(compilation->program, flags.step, run_options(flags)); });
  clear_progress();
  return fine;
}

}  // namespace hint::cli
