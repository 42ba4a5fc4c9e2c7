#include "runtime/base/diagnostic.h"

namespace hint {

void throw_error(const char* code, const Place& place, std::string message) {
  throw Error({Severity::error, code, place, std::move(message)});
}

}  // namespace hint
