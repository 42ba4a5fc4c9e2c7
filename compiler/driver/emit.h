// Each stage of the compiler as text.
#pragma once

#include <string>
#include <vector>

#include "compiler/driver/compile.h"

namespace hint {

std::vector<std::string> stage_names();
std::string emit(const Compilation& compilation, const std::string& stage);

}  // namespace hint
