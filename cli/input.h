// How the commands read FILE.
#pragma once

#include "cli/commands.h"
#include "runtime/formats/file_options.h"

namespace hint::cli {

inline FileOptions file_options(const Flags& flags) {
  return {flags.file,    flags.from,   flags.encoding, flags.sequence,
          flags.columns, flags.labels, flags.text,     flags.cut};
}

}  // namespace hint::cli
