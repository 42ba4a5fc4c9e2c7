// Finds the files that a spec names.
#pragma once

#include <string>
#include <vector>

#include "runtime/program/step.h"

namespace hint {

/// The files that a name, which may be a glob, stands for, sorted. A relative name is taken from
/// `data_folder` when there is one, else from the spec's folder; with `either`, the spec's folder is tried as
/// well. A library's names are always taken from its own folder.
std::vector<std::string> locate(const FileName& file, const std::string& data_folder, bool either);

}  // namespace hint
