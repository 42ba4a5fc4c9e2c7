// Finds the libraries of a project by name, on disk alone, and checks that they are what the manifest says.
#pragma once

#include <optional>
#include <vector>

#include "compiler/libraries/manifest.h"

namespace hint {

/// The SHA-256 of each file of a library, by its path in the library.
using FileHashes = std::map<std::string, std::string>;

/// One hash for all names and contents.
std::string library_hash(const FileHashes& files);

/// The files in a library's folder, apart from hidden ones. A link has no hash, and so matches nothing.
FileHashes hash_files(const std::string& folder);

/// The specs among the files.
std::vector<std::string> specs_among(const FileHashes& files);

/// What `import "name"` stands for: name.hint, or else the only spec at the library's top.
std::optional<std::string> main_spec(const std::string& name, const FileHashes& files);

class Libraries {
 public:
  /// Those of the project that the folder belongs to. Nothing is read until it is needed.
  explicit Libraries(std::string folder) : folder_(std::move(folder)) {}

  /// The path of "name" or "name/file.hint", or nothing if no library has that name. Fails if the library is
  /// missing or altered.
  std::optional<std::string> find(const std::string& import);

  /// What to add to the message about an import that was not found.
  std::string advice(const std::string& import);

  const Manifest& manifest();

 private:
  const FileHashes& verified(const std::string& name);

  std::string folder_;
  std::optional<Manifest> manifest_;
  std::map<std::string, FileHashes> verified_;
};

}  // namespace hint
