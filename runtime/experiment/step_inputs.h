// A step's arguments with its inputs resolved to their values, and the tables of operations that take them.
#pragma once

#include "runtime/base/lists.h"
#include "runtime/experiment/operations.h"

namespace hint {

struct Inputs : StepContext {
  const Arguments& arguments = step.arguments;

  template <class T>
  const T& value(const char* name) const {
    return std::get<T>(values[arguments.get<StepId>(name)]);
  }
  const Dataset& data(const char* name = "data") const { return value<Dataset>(name); }
  const System& system(const char* name) const { return *value<std::shared_ptr<const System>>(name); }
  const Lexicon& lexicon(const char* name) const { return *value<std::shared_ptr<const Lexicon>>(name); }
  std::vector<Constraint> constraints(const char* name) const {
    return arguments.get_or<std::vector<Constraint>>(name, {});
  }
  std::string text(const char* name) const { return arguments.get_or<std::string>(name, ""); }
  FileFormat format() const { return {files, text("encoding")}; }
  Lexicons lexicons() const;
  std::optional<TokenRules> tokeniser() const;
};

struct Operation {
  template <class Function>
  Operation(Function function) : run(function) {}

  StepValue (*run)(const Inputs&);
  bool stored = false;
};

/// Marks an operation that keeps its result in the cache, and so is worth running on another machine.
inline Operation stored(Operation operation) {
  operation.stored = true;
  return operation;
}

using Operations = std::map<std::string_view, Operation>;

/// Each is defined in the file of its name.
Operations data_steps();
Operations lexicon_steps();
Operations system_steps();
Operations structure_steps();

}  // namespace hint
