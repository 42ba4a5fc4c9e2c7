// The tables that `hint run` prints: scores, averaged over repeats, and comparisons.
#pragma once

#include <string>

#include "runtime/experiment/results.h"

namespace hint::cli {

std::string results_text(const Results& results);

}  // namespace hint::cli
