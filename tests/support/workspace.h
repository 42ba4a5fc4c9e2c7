// A temporary folder in which tests write files and run the hint command.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace hint::testing {

using Json = nlohmann::json;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

struct Outcome {
  int status = 0;
  std::string out, err;

  Json json() const { return Json::parse(out); }
  std::vector<Json> json_lines() const;
};

std::string read_file(const std::string& path);
std::vector<std::string> lines_of(const std::string& text);
/// The files under a folder of the source tree with this extension, sorted.
std::vector<std::string> source_files(const std::string& folder, const std::string& extension);

class Workspace : public ::testing::Test {
 protected:
  Workspace();
  ~Workspace() override;

  std::string path(const std::string& name) const { return folder_ + "/" + name; }
  void write(const std::string& name, const std::string& text) const;
  std::string read(const std::string& name) const { return read_file(path(name)); }

  /// Runs a shell command in the folder, with `hint` on the path and the source tree in $SOURCE.
  Outcome run(const std::string& command) const;
  /// The standard output of a command that must succeed.
  std::string output(const std::string& command) const;
  /// The standard error of a command that must end with status 2.
  std::string refusal(const std::string& command) const;

 private:
  std::string folder_;
};

}  // namespace hint::testing
