// A compiled spec, with the folder of its data.
#pragma once

#include "python/core/module.h"
#include "runtime/experiment/runner.h"

namespace hint::python {

struct Spec {
  std::string path, data_folder;
  Program program;

  Lexicons lexicons_for(const std::vector<Constraint>& constraints) const {
    return load_lexicons(program, constraints, {data_folder});
  }
};

}  // namespace hint::python
