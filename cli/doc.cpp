// hint doc: a library's manual.
#include <llvm/Support/FileSystem.h>

#include "cli/spec.h"
#include "cli/terminal.h"
#include "compiler/libraries/libraries.h"
#include "runtime/base/files.h"
#include "tools/manual/manual.h"

namespace hint::cli {

int doc(const Flags& flags) {
  using llvm::sys::fs::is_regular_file;
  Flags library = flags;
  if (!is_regular_file(flags.spec)) library.spec = Libraries("").find(flags.spec).value_or(flags.spec);
  const std::optional<Compilation> compilation = load_spec(library, /*analyse=*/false);
  if (!compilation) return failed;
  const page::Page manual = manual_of(library.spec, flags.spec, *compilation);
  const bool html = flags.format.empty() ? flags.out.ends_with(".html") : flags.format == "html";
  const std::string text = html ? page::html(manual) : page::markdown(manual);
  if (flags.out.empty() || flags.out == "-") {
    write_out(text);
  } else if (is_regular_file(flags.out) && !page::is_page(map_file(flags.out)->getBuffer())) {
    fail("foreign-file", {flags.out},
         "hint doc did not write this file, so it will not be replaced; choose another name, or remove it");
  } else {
    write_atomically(flags.out, text);
  }
  return fine;
}

}  // namespace hint::cli
