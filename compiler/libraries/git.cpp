#include "compiler/libraries/git.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>
#include <re2/re2.h>
#include <unistd.h>

#include <optional>

#include "runtime/base/diagnostic.h"
#include "runtime/base/files.h"
#include "runtime/base/lists.h"
#include "runtime/base/unicode.h"
#include "runtime/base/wording.h"

namespace hint {
namespace {

using llvm::StringRef;
using Words = std::vector<StringRef>;

/// Every compilation hashes the libraries that it imports.
constexpr size_t most_megabytes = 100, most_files = 10'000;

/// Inside a git hook, the variables that are left out would point git at the user's own repository.
Words environment() {
  Words kept{"GIT_ALLOW_PROTOCOL=https:http:ssh:git:file", "GIT_NO_REPLACE_OBJECTS=1"};
  const Words dropped{"GIT_ALLOW_PROTOCOL", "GIT_DIR",       "GIT_WORK_TREE",       "GIT_INDEX_FILE",
                      "GIT_COMMON_DIR",     "GIT_NAMESPACE", "GIT_OBJECT_DIRECTORY"};
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!contains(dropped, StringRef(*variable).split('=').first)) kept.emplace_back(*variable);
  }
  return kept;
}

/// A bare clone in a temporary folder.
class Clone {
 public:
  Clone() {
    const auto program = llvm::sys::findProgramByName("git");
    if (!program) fail("no-git", {}, "this needs git, which is not on the PATH");
    program_ = *program;
    if (const auto error = llvm::sys::fs::createUniqueDirectory("hint-git", folder_))
      fail("cannot-write", {}, "cannot make a temporary folder: {}", error.message());
    llvm::sys::fs::setPermissions(folder_, llvm::sys::fs::owner_all);
  }
  Clone(const Clone&) = delete;
  ~Clone() { llvm::sys::fs::remove_directories(folder_); }

  bool fill_from(const std::string& url) {
    return run({"clone", "--bare", "--quiet", "--no-local", "--template=", "--", url, file("objects.git")})
        .has_value();
  }

  /// What the command prints, or nothing if it fails.
  std::optional<std::string> git(Words arguments, const std::string& input = "") {
    const std::string repository = "--git-dir=" + file("objects.git");
    arguments.insert(arguments.begin(), repository);
    return run(arguments, input);
  }

  /// Why the last command failed.
  std::string complaint() const {
    std::string text = map_file(file("err"))->getBuffer().trim().str();
    RE2::GlobalReplace(&text, "://[^/ ]*@", "://");
    RE2::GlobalReplace(&text, R"(\s+)", " ");
    return text;
  }

 private:
  std::string file(const char* name) const { return path_under(folder_.str().str(), name); }

  std::optional<std::string> run(Words arguments, const std::string& input = "") {
    const std::string in = file("in"), out = file("out"), err = file("err");
    write_atomically(in, input);
    // A redirection does not shorten a file that exists.
    for (const std::string& old : {out, err}) write_atomically(old, "");
    arguments.insert(arguments.begin(), "git");
    const Words variables = environment();
    if (llvm::sys::ExecuteAndWait(program_, arguments, llvm::makeArrayRef(variables),
                                  {StringRef(in), StringRef(out), StringRef(err)}) != 0)
      return std::nullopt;
    return map_file(out)->getBuffer().str();
  }

  std::string program_;
  llvm::SmallString<128> folder_;
};

std::optional<std::string> commit_of(Clone& clone, const std::string& url, const std::string& revision) {
  const auto resolve = [&](const std::string& name) {
    return clone.git({"rev-parse", "--verify", "--quiet", "--end-of-options", name + "^{commit}"});
  };
  std::optional<std::string> commit = resolve(revision);
  // After a tag has moved, a server may still have the commit although nothing leads to it.
  if (!commit && RE2::FullMatch(revision, "[0-9a-f]{40,64}") &&
      clone.git({"fetch", "--quiet", "--no-tags", "--", url, revision}))
    commit = resolve(revision);
  return commit ? std::optional(StringRef(*commit).trim().str()) : std::nullopt;
}

void read_files(Clone& clone, Snapshot& snapshot) {
  const auto must = [&](const std::optional<std::string>& output) {
    if (!output) fail("git-failed", {}, "git cannot read commit {}: {}", snapshot.commit, clone.complaint());
    return *output;
  };
  const std::string tree = must(clone.git({"ls-tree", "-r", "-z", "--long", snapshot.commit}));
  std::vector<std::pair<std::string, size_t>> sizes;
  std::string objects;
  size_t total = 0;
  for (StringRef rest = tree; !rest.empty(); rest = rest.split('\0').second) {
    // mode, type, object and size; a tab; the path
    const auto [facts, path] = rest.split('\0').first.split('\t');
    const std::vector<std::string_view> fields = split_words(facts);
    if (path.startswith(".") || path.contains("/.")) continue;
    if (path.empty() || path.startswith("/") || path.endswith("/") || path.contains("//") ||
        !fields.at(0).starts_with("100")) {
      snapshot.left_out.push_back(path.str());
      continue;
    }
    total += sizes.emplace_back(path, std::stoull(std::string(fields.at(3)))).second;
    objects.append(fields[2]).push_back('\n');
  }
  if (total > most_megabytes << 20U || sizes.size() > most_files)
    fail("too-large", {}, "a library has at most {} files and {} MB", most_files, most_megabytes);
  // Each object comes as a line about it, its bytes and a line end.
  const std::string contents = must(clone.git({"cat-file", "--batch"}, objects));
  StringRef rest = contents;
  for (const auto& [path, size] : sizes) {
    rest = rest.split('\n').second;
    snapshot.files[path] = rest.take_front(size);
    rest = rest.substr(size + 1);
  }
}

}  // namespace

bool is_local(const std::string& url) { return url.find(':') >= url.find('/'); }

std::string public_url(const std::string& url) {
  // The messages never repeat the address, which may hold a secret.
  if (!RE2::FullMatch(url, R"([^-\p{Cc}]\P{Cc}*)"))
    fail("bad-url", {}, "a library's address must be plain text that does not start with -");
  if (is_local(url) || url.starts_with("file://")) return url;
  const std::string host = R"(((?:\w[\w.-]*|\[[0-9a-fA-F:]+\])))";
  const std::string place = host + R"(((?::\d+)?/[^?#@]*))";
  std::string front, name, rest;
  if (RE2::FullMatch(url, "((?:https?|git)://)(?:[^/]*@)?" + place, &front, &name, &rest))
    return front + name + rest;
  if (RE2::FullMatch(url, R"(ssh://(?:(\w[\w.+-]*)(?::[^/]*)?@)?)" + place, &front, &name, &rest))
    return "ssh://" + front + (front.empty() ? "" : "@") + name + rest;
  if (!StringRef(url).contains("://") && RE2::FullMatch(url, R"((?:\w[\w.+-]*@)?)" + host + ":[^-:@][^@]*"))
    return url;
  fail("bad-url", {},
       "a library's address is a folder, user@host:path, or a URL without a query that starts with https, "
       "http, "
       "ssh, git or file");
}

Snapshot download(const std::string& url, const std::string& revision) {
  const std::string shown = public_url(url);
  Clone clone;
  if (!clone.fill_from(url)) fail("git-failed", {}, "git cannot fetch {}: {}", shown, clone.complaint());
  const std::optional<std::string> commit = commit_of(clone, url, revision);
  if (!commit) {
    fail("unknown-revision", {},
         "{} has no branch, tag or commit {}; choose one with `hint add URL --rev REVISION`", shown,
         revision);
  }
  Snapshot snapshot{*commit};
  read_files(clone, snapshot);
  return snapshot;
}

}  // namespace hint
