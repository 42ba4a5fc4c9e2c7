// hint tag: streams a file through a model.
#include "cli/input.h"
#include "cli/terminal.h"
#include "runtime/model/model_file.h"
#include "runtime/tagging/tag_file.h"

namespace hint::cli {

int tag(const Flags& flags) {
  tag_file(load_model(flags.model), file_options(flags),
           {flags.format, {flags.nbest, flags.marginals}, flags.candidates}, write_out, terminal_observer());
  return fine;
}

}  // namespace hint::cli
