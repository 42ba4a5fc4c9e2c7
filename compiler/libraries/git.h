// Gets the files of one commit with the user's own git, which knows their keys and proxies. Nothing is
// checked out: the bytes come straight from git's objects, so no hook, filter or line-end setting has a say.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace hint {

/// Whether git takes the address for a folder on this machine.
bool is_local(const std::string& url);

/// The address without a password or token. Fails for one that git could take as an option or a command.
std::string public_url(const std::string& url);

struct Snapshot {
  std::string commit;
  /// Contents by path, without hidden files.
  std::map<std::string, std::string> files;
  /// Links and submodules, which could stand for other bytes on another machine.
  std::vector<std::string> left_out;
};

/// `revision` is a branch, a tag or a commit.
Snapshot download(const std::string& url, const std::string& revision);

}  // namespace hint
