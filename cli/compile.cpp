// hint compile: one stage of the compiler as text.
#include "cli/spec.h"
#include "cli/terminal.h"
#include "compiler/driver/emit.h"

namespace hint::cli {

int compile(const Flags& flags) {
  const std::optional<Compilation> compilation = load_spec(flags, /*analyse=*/false);
  if (!compilation) return failed;
  write_out(emit(*compilation, flags.emit.empty() ? "automata" : flags.emit));
  return fine;
}

}  // namespace hint::cli
