// hint fetch: every library of the project, as the manifest pins it.
#include <llvm/Support/FileSystem.h>

#include "cli/commands.h"
#include "cli/terminal.h"
#include "compiler/libraries/install.h"

namespace hint::cli {

int fetch(const Flags& /*flags*/) {
  const Manifest manifest = find_manifest("");
  if (!llvm::sys::fs::exists(manifest.path()))
    fail("no-manifest", {}, "there is no {} here or above; `hint add GIT_URL` starts one", manifest_name);
  int status = fine;
  for (const auto& [name, pin] : manifest.libraries) {
    try {
      const bool fetched = restore_library(manifest, name, terminal_observer());
      write_out(fmt::format("{} {} {}\n", name, pin.commit, fetched ? "fetched" : "in place"));
    } catch (const Error& error) {
      print(error.diagnostic());
      status = failed;
    }
  }
  return status;
}

}  // namespace hint::cli
