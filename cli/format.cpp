// hint fmt: specs in the one layout.
#include "compiler/syntax/format.h"

#include <llvm/Support/FileSystem.h>

#include "cli/commands.h"
#include "cli/terminal.h"
#include "compiler/sema/modules.h"
#include "runtime/base/files.h"
#include "runtime/data/line_reader.h"

namespace hint::cli {
namespace {

/// A link stays a link, and the file keeps its permissions.
void rewrite(const std::string& path, const std::string& text) {
  namespace fs = llvm::sys::fs;
  const auto permissions = fs::getPermissions(path);
  if (!permissions || (*permissions & fs::all_write) == 0)
    fail("cannot-write", {path}, "this file is read-only");
  write_atomically(identity_of(path_under(".", path)), text);
  fs::setPermissions(path, *permissions);
}

int format_file(const std::string& path, bool only_check) {
  const std::string text = map_file(path)->getBuffer().str();
  const Formatted formatted = format_spec(display_name(path), text);
  for (const Diagnostic& error : formatted.errors) print(error);
  if (!formatted.errors.empty()) return only_check ? faulty : failed;
  if (path == "-" && !only_check) {
    write_out(formatted.text);
  } else if (formatted.text != text && only_check) {
    const size_t line = 1 + std::count(text.begin(), std::ranges::mismatch(text, formatted.text).in1, '\n');
    print({Severity::error,
           "unformatted",
           {display_name(path), line},
           "this is not as `hint fmt` lays it out"});
    return faulty;
  } else if (formatted.text != text) {
    rewrite(path, formatted.text);
  }
  return fine;
}

}  // namespace

int format(const Flags& flags) {
  int status = fine;
  for (const std::string& path : flags.files) {
    try {
      status = std::max(status, format_file(path, flags.check));
    } catch (const Error& error) {
      print(error.diagnostic());
      status = failed;
    }
  }
  return status;
}

}  // namespace hint::cli
