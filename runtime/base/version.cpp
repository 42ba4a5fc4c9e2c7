#include "runtime/base/version.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/xxhash.h>

#include "runtime/base/files.h"

namespace hint {

const char* version() { return HINT_VERSION; }

std::string build_identity() {
  const std::string path = llvm::sys::fs::getMainExecutable("hint", reinterpret_cast<void*>(&version));
  return std::to_string(llvm::xxHash64(map_file(path)->getBuffer()));
}

}  // namespace hint
