// results.json; docs/formats.md describes it.
#pragma once

#include <string>

#include "runtime/experiment/results.h"

namespace hint {

/// Fails if the file exists and some other program wrote it.
void check_results_file(const std::string& path);
void write_results_file(const std::string& path, const Program& program, const Results& results);

}  // namespace hint
