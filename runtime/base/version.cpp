#include "runtime/base/version.h"

#include <dlfcn.h>
#include <link.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/xxhash.h>

#include "runtime/base/files.h"

namespace hint {

const char* version() { return HINT_VERSION; }

std::string build_identity() {
  // This code lies in a shared object, such as the Python module, or else in the program, which has no name.
  auto* const code = reinterpret_cast<void*>(&version);
  Dl_info symbol{};
  link_map* object = nullptr;
  dladdr1(code, &symbol, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  const std::string path = object != nullptr && *object->l_name != '\0'
                               ? object->l_name
                               : llvm::sys::fs::getMainExecutable("hint", code);
  return std::to_string(llvm::xxHash64(map_file(path)->getBuffer()));
}

}  // namespace hint
