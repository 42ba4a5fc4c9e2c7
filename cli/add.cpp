// hint add: a library from a git repository, pinned in the project's manifest.
#include "cli/commands.h"
#include "cli/terminal.h"
#include "compiler/libraries/install.h"
#include "runtime/base/wording.h"

namespace hint::cli {

int add(const Flags& flags) {
  const Manifest manifest = find_manifest("");
  const AddedLibrary added =
      add_library(manifest, {flags.url, flags.name, flags.revision}, terminal_observer());
  write_out(fmt::format("Added {} at commit {} to {}. Use it with:\n\n", added.name, added.commit,
                        manifest.path()));
  for (const std::string& import : added.imports) write_out("  import " + quote(import) + "\n");
  return fine;
}

}  // namespace hint::cli
