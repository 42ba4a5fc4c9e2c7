// JSON output.
#pragma once

#include <nlohmann/json.hpp>

namespace hint::cli {

using Json = nlohmann::ordered_json;

/// On one line. Only a file's name can be invalid UTF-8.
inline std::string json_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace hint::cli
