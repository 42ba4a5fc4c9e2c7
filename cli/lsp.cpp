// hint lsp: the language server, on standard input and output.
#include <unistd.h>

#include "cli/commands.h"
#include "cli/terminal.h"
#include "tools/editor/server.h"

namespace hint::cli {

// The protocol asks for status 1 when the editor leaves without a shutdown.
int lsp(const Flags& /*flags*/) { return hint::lsp::serve(STDIN_FILENO, write_out) ? fine : faulty; }

}  // namespace hint::cli
