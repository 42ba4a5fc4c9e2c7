#include "tests/support/workspace.h"

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "runtime/base/files.h"
#include "runtime/base/lists.h"

namespace hint::testing {
namespace fs = std::filesystem;

std::vector<Json> Outcome::json_lines() const {
  return mapped(lines_of(out), [](const std::string& line) { return Json::parse(line); });
}

std::string read_file(const std::string& path) { return map_file(path)->getBuffer().str(); }

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

std::vector<std::string> source_files(const std::string& folder, const std::string& extension) {
  std::vector<std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator(fs::path(HINT_SOURCE_DIR) / folder)) {
    if (entry.path().extension() == extension) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  EXPECT_FALSE(files.empty()) << folder;
  return files;
}

Workspace::Workspace() : folder_(fs::temp_directory_path() / "hint-test-XXXXXX") {
  if (mkdtemp(folder_.data()) == nullptr) throw std::runtime_error("cannot make a temporary folder");
}

Workspace::~Workspace() { fs::remove_all(folder_); }

void Workspace::write(const std::string& name, const std::string& text) const {
  write_atomically(path(name), text);
}

Outcome Workspace::run(const std::string& command) const {
  setenv("HINT_TEST_FOLDER", folder_.c_str(), 1);
  setenv("HINT_TEST_BIN", folder_of(HINT_BINARY).c_str(), 1);
  setenv("SOURCE", HINT_SOURCE_DIR, 1);
  write(".command", command);
  const int status = std::system(
      R"(cd "$HINT_TEST_FOLDER" && PATH="$HINT_TEST_BIN:$PATH" bash -eo pipefail .command </dev/null >.out 2>.err)");
  return {WEXITSTATUS(status), read(".out"), read(".err")};
}

std::string Workspace::output(const std::string& command) const {
  const Outcome outcome = run(command);
  EXPECT_EQ(outcome.status, 0) << command << "\n" << outcome.err;
  return outcome.out;
}

std::string Workspace::refusal(const std::string& command) const {
  const Outcome outcome = run(command);
  EXPECT_EQ(outcome.status, 2) << command << "\n" << outcome.err;
  EXPECT_THAT(outcome.err, Not(HasSubstr("a fault in hint itself")));
  return outcome.err;
}

}  // namespace hint::testing
