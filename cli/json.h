// JSON output.
#pragma once

#include "runtime/formats/json_line.h"

namespace hint::cli {

using Json = OrderedJson;

}  // namespace hint::cli
