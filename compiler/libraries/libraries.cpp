#include "compiler/libraries/libraries.h"

#include <filesystem>

#include "runtime/base/diagnostic.h"
#include "runtime/base/files.h"
#include "runtime/base/lists.h"
#include "runtime/base/wording.h"

namespace hint {
namespace fs = std::filesystem;

std::string library_hash(const FileHashes& files) {
  std::string list;
  for (const auto& [path, hash] : files) list += hash + "  " + path + '\0';
  return digest(list);
}

FileHashes hash_files(const std::string& folder) {
  FileHashes files;
  std::error_code error;
  for (fs::recursive_directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
    const fs::file_type type = at->symlink_status(error).type();
    if (at->path().filename().native().starts_with('.')) {
      at.disable_recursion_pending();
    } else if (type != fs::file_type::directory) {
      files[at->path().lexically_relative(folder)] =
          type == fs::file_type::regular ? digest(map_file(at->path())->getBuffer()) : "";
    }
  }
  if (error && error != std::errc::no_such_file_or_directory && error != std::errc::not_a_directory)
    fail("cannot-read", {folder}, "cannot read this folder: {}", error.message());
  return files;
}

std::vector<std::string> specs_among(const FileHashes& files) {
  std::vector<std::string> specs = mapped(files, [](const auto& file) { return file.first; });
  std::erase_if(specs, [](const std::string& path) { return !path.ends_with(".hint"); });
  return specs;
}

std::optional<std::string> main_spec(const std::string& name, const FileHashes& files) {
  if (files.contains(name + ".hint")) return name + ".hint";
  std::vector<std::string> top = specs_among(files);
  std::erase_if(top, [](const std::string& path) { return contains(path, '/'); });
  return top.size() == 1 ? std::optional(top[0]) : std::nullopt;
}

const Manifest& Libraries::manifest() {
  if (!manifest_) manifest_ = find_manifest(folder_);
  return *manifest_;
}

const FileHashes& Libraries::verified(const std::string& name) {
  if (const auto known = verified_.find(name); known != verified_.end()) return known->second;
  const std::string folder = manifest().folder_for(name);
  FileHashes files = hash_files(folder);
  const std::string command =
      manifest().folder.empty() ? "`hint fetch`" : "`hint fetch` in " + manifest().folder;
  if (files.empty())
    fail("missing-library", {}, "the library {} is not in {}; run {}", name, folder, command);
  if (library_hash(files) != manifest().libraries.at(name).sha256) {
    fail("altered-library", {}, "the files in {} are not those that {} records; to restore them, run {}",
         folder, manifest().path(), command);
  }
  return verified_[name] = std::move(files);
}

std::optional<std::string> Libraries::find(const std::string& import) {
  const std::string name = import.substr(0, import.find('/'));
  if (!is_library_name(name) || !manifest().libraries.contains(name)) return std::nullopt;
  const FileHashes& files = verified(name);
  const std::optional<std::string> file =
      name == import ? main_spec(name, files) : import.substr(name.size() + 1);
  if (file && files.contains(*file)) return path_under(manifest().folder_for(name), *file);
  fail(
      "unknown-import", {}, "the library {} has no {}; it has {}", name, file.value_or(name + ".hint"),
      listing(mapped(specs_among(files), [&](const std::string& path) { return quote(name + "/" + path); })));
}

std::string Libraries::advice(const std::string& import) {
  const std::string name = import.substr(0, import.find('/'));
  if (!is_library_name(name)) return "";
  const std::string near =
      did_you_mean(name, mapped(manifest().libraries, [](const auto& library) { return library.first; }));
  return near.empty() ? fmt::format("; if {} is a library, add it with `hint add GIT_URL`", name) : near;
}

}  // namespace hint
