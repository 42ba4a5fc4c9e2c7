// Which build of hint is running.
#pragma once

#include <string>

namespace hint {

const char* version();

/// A hash of the running program, so that a cache never serves another build's results.
std::string build_identity();

}  // namespace hint
