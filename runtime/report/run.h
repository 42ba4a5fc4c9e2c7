// A whole run: trials to a folder with their models, predictions, results.json and report.
#pragma once

#include "runtime/experiment/results.h"

namespace hint {

/// `spec` is the spec's path, whose stem is the report's title.
Results run_into(const std::string& folder, const std::string& spec, const Program& program,
                 const std::vector<size_t>& trials, const RunOptions& options);

/// Where a spec's results go unless the user says.
std::string usual_out_folder(const std::string& spec);

}  // namespace hint
