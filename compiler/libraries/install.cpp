#include "compiler/libraries/install.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/FileSystem.h>

#include <filesystem>

#include "compiler/libraries/git.h"
#include "runtime/base/files.h"
#include "runtime/base/lists.h"
#include "runtime/base/wording.h"

namespace hint {
namespace {

namespace fs = std::filesystem;

FileHashes hashes_of(const Snapshot& snapshot) {
  FileHashes hashes;
  for (const auto& [path, bytes] : snapshot.files) hashes[path] = digest(bytes);
  return hashes;
}

/// A new folder beside the libraries, on the same file system, that no library can be named like.
std::string hidden_folder(const Manifest& manifest, const std::string& purpose) {
  const std::string pattern = manifest.folder_for("." + purpose + "-XXXXXX");
  std::string folder = pattern;
  if (mkdtemp(folder.data()) == nullptr)
    fail("cannot-write", {pattern}, "cannot make this folder: {}", std::generic_category().message(errno));
  return folder;
}

void move(const std::string& from, const std::string& to) {
  if (const auto error = llvm::sys::fs::rename(from, to))
    fail("cannot-write", {to}, "cannot move {} here: {}", from, error.message());
}

/// Replaces the library's folder. Unless that is as the manifest has it, it may hold someone's work, and is
/// kept.
void place_files(const Manifest& manifest, const std::string& name, const Snapshot& snapshot,
                 const Observer& observer) {
  const std::string folder = manifest.folder_for(name);
  std::error_code ignored;
  if (fs::is_symlink(folder_of(folder), ignored))
    fail("cannot-write", {folder_of(folder)},
         "this is a link, and libraries stay inside the project; remove it");
  // So that a project can commit its libraries, and any checkout has the same bytes.
  write_atomically(manifest.folder_for(".gitattributes"), "* -text -filter -ident -working-tree-encoding\n");
  write_atomically(manifest.folder_for(".gitignore"), "/.*/\n");

  const std::string staging = hidden_folder(manifest, "new");
  const auto tidy = llvm::make_scope_exit([&] { fs::remove_all(staging, ignored); });
  for (const auto& [path, bytes] : snapshot.files) write_atomically(staging + "/new/" + path, bytes);
  if (fs::exists(fs::symlink_status(folder, ignored))) {
    const std::string present = library_hash(hash_files(folder));
    if (present == library_hash(hashes_of(snapshot))) return;
    const auto pin = manifest.libraries.find(name);
    const bool intact = pin != manifest.libraries.end() && pin->second.sha256 == present &&
                        !fs::exists(folder + "/.git", ignored);
    const std::string aside =
        path_under(intact ? staging : hidden_folder(manifest, "replaced"), name + ".old");
    move(folder, aside);
    if (!intact) observer.warn("altered-library", fmt::format("what was in {} is now in {}", folder, aside));
  }
  move(staging + "/new", folder);
}

std::string name_in(llvm::StringRef url) {
  url = url.rtrim('/');
  for (const char* ending : {".git", "/", ".hint"}) url.consume_back(ending);
  return url.substr(url.find_last_of("/:") + 1).str();
}

/// A relative folder is recorded from the manifest's, which is the same for everyone.
std::string recorded_url(const Manifest& manifest, const std::string& url) {
  std::string shown = public_url(url);
  if (!is_local(url) || url.starts_with('/')) return shown;
  const std::string path = fs::proximate(url, manifest.folder.empty() ? "." : manifest.folder);
  return path.starts_with("../") ? path : "./" + path;
}

/// Their addresses are someone else's choice, so they are named and not fetched.
void name_dependencies(const Manifest& manifest, const std::string& name, const Observer& observer) {
  try {
    for (const auto& [other, pin] : read_manifest(manifest.folder_for(name)).libraries) {
      const auto own = manifest.libraries.find(other);
      if (own != manifest.libraries.end() && own->second.sha256 == pin.sha256) continue;
      observer.warn(
          "library-needs",
          fmt::format(
              "{0} was written against {1} from {2}; to get that, run `hint add URL --name {1} --rev {3}`",
              name, other, quote(public_url(pin.url)), pin.commit));
    }
  } catch (const Error& error) {
    observer.warn("library-needs",
                  fmt::format("cannot tell which libraries {} needs: {}", name, error.what()));
  }
}

}  // namespace

AddedLibrary add_library(Manifest manifest, const LibraryRequest& request, const Observer& observer) {
  const std::string url = recorded_url(manifest, request.url);
  const std::string name = request.name.empty() ? name_in(url) : request.name;
  if (!is_library_name(name)) {
    fail("bad-name", {},
         "{} cannot name a library; give --name one of letters, digits, - and _, other than std",
         quote(name));
  }
  if (request.name.empty() && manifest.libraries.contains(name) && manifest.libraries[name].url != url) {
    fail("duplicate-name", {manifest.path()},
         "there is a library {0} from another address; choose another --name, or replace it with --name {0}",
         name);
  }
  const Snapshot snapshot = download(request.url, request.revision.empty() ? "HEAD" : request.revision);
  const FileHashes files = hashes_of(snapshot);
  if (!snapshot.left_out.empty())
    observer.warn("left-out", "links and submodules are left out: " + listing(snapshot.left_out));
  if (specs_among(files).empty())
    fail("no-library", {}, "{} has no .hint file at commit {}", url, snapshot.commit);
  if (!is_local(url) && url != request.url)
    observer.warn("credentials",
                  "the credentials in the address are not recorded; git will need them to fetch");

  place_files(manifest, name, snapshot, observer);
  manifest.libraries[name] = {url, snapshot.commit, library_hash(files)};
  write_manifest(manifest);
  name_dependencies(manifest, name, observer);
  return {name, snapshot.commit,
          main_spec(name, files)
              ? std::vector{name}
              : mapped(specs_among(files), [&](const std::string& path) { return name + "/" + path; })};
}

bool restore_library(const Manifest& manifest, const std::string& name, const Observer& observer) {
  const Pin& pin = manifest.libraries.at(name);
  if (library_hash(hash_files(manifest.folder_for(name))) == pin.sha256) return false;
  const Snapshot snapshot = located({manifest.path()}, [&] {
    return download(is_local(pin.url) ? path_under(manifest.folder, pin.url) : pin.url, pin.commit);
  });
  if (library_hash(hashes_of(snapshot)) != pin.sha256) {
    fail("altered-library", {manifest.path()},
         "commit {} of {} does not have the recorded sha256; if you trust it, run `hint add` for it again",
         pin.commit, name);
  }
  place_files(manifest, name, snapshot, observer);
  return true;
}

}  // namespace hint
