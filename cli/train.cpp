// hint train: one system, saved as a model file.
#include "cli/spec.h"
#include "cli/terminal.h"
#include "runtime/base/files.h"
#include "runtime/model/model_file.h"

namespace hint::cli {
int train(const Flags& flags) {
  const std::optional<Compilation> compilation = load_spec(flags, /*analyse=*/true);
  if (!compilation) return failed;
  const Program& program = compilation->program;
  const StepId step = located(
      {flags.spec}, [&] { return the_trial(program, chosen_trials(program, flags), flags.system).step; });
  require_replaceable(flags.model);
  const std::string bytes = encode_model(*trained_model(program, step, run_options(flags, flags.out)));
  clear_progress();
  flags.model == "-" ? write_out(bytes) : write_atomically(flags.model, bytes);
  return fine;
}

}  // namespace hint::cli
