// The model file; docs/outputs.md describes it. Every later version must still read what this one writes.
#pragma once

#include <string>
#include <string_view>

#include "runtime/model/model.h"

namespace hint {

constexpr uint32_t model_format = 1;

std::string encode_model(const Model& model);
/// `name` is the file's, for errors.
Model decode_model(std::string_view bytes, const std::string& name);

/// Fails if saving a model there would replace a file that is not one.
void require_replaceable(const std::string& path);

Model load_model(const std::string& path);

}  // namespace hint
