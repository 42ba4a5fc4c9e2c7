// A project's hint.json, which pins each of its libraries to a commit and to the hash of its files.
#pragma once

#include <map>
#include <string>

namespace hint {

constexpr const char* manifest_name = "hint.json";
/// Beside the manifest, with a folder for each library.
constexpr const char* libraries_folder = "hint_libraries";

struct Pin {
  std::string url, commit, sha256;
};

struct Manifest {
  /// Empty for the working folder.
  std::string folder;
  std::map<std::string, Pin> libraries;

  std::string path() const;
  std::string folder_for(const std::string& library) const;
};

/// Letters, digits, - and _, so that it can name nothing but a folder of its own; and not `std`.
bool is_library_name(std::string_view name);

/// Whether the file lies in some project's folder of libraries.
bool is_in_library(const std::string& path);

/// The one in this folder, or an empty one if there is none.
Manifest read_manifest(const std::string& folder);
/// The nearest at or above the folder, or else an empty one in it. Inside a library it is that of the
/// project.
Manifest find_manifest(const std::string& folder);
/// Keeps whatever else the file holds.
void write_manifest(const Manifest& manifest);

}  // namespace hint
