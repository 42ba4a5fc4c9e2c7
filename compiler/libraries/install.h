// Puts libraries into a project. Only this, and so only `hint add` and `hint fetch`, uses the network.
#pragma once

#include "compiler/libraries/libraries.h"
#include "runtime/base/observer.h"

namespace hint {

struct LibraryRequest {
  std::string url;
  /// By default the repository's own name, and its default branch.
  std::string name, revision;
};

struct AddedLibrary {
  std::string name, commit;
  /// What to import.
  std::vector<std::string> imports;
};

/// Pins a library, or moves its pin, and writes its files and the manifest.
AddedLibrary add_library(Manifest manifest, const LibraryRequest& request, const Observer& observer);

/// Makes a library's folder what the manifest says. Returns whether there was anything to do.
bool restore_library(const Manifest& manifest, const std::string& name, const Observer& observer);

}  // namespace hint
