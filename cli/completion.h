// hint completion: a shell's completion script, made from the definitions that parse the command line.
#pragma once

#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace hint::cli {

std::vector<std::string> shell_names();
std::string completion_script(const CLI::App& app, const std::string& shell);

}  // namespace hint::cli
