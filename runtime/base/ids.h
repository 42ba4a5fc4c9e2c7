// Distinct index types. Each converts to an integer for subscripting, but none converts to another.
#pragma once

#include <cstdint>

namespace hint {

enum Label : uint32_t {};
enum FeatureId : uint32_t {};
enum State : uint32_t {};
enum StepId : uint32_t {};

}  // namespace hint
