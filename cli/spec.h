// What the commands that take a spec share.
#pragma once

#include "cli/commands.h"
#include "compiler/driver/compile.h"
#include "runtime/experiment/runner.h"
#include "runtime/program/selection.h"

namespace hint::cli {

CompileOptions compile_options(const Flags& flags);

/// Prints the spec's diagnostics, and gives nothing if there are errors among them.
std::optional<Compilation> load_spec(const Flags& flags, bool analyse);

/// The cache lies in `out_folder` unless the flags say otherwise; with no folder there is none.
RunOptions run_options(const Flags& flags, const std::string& out_folder = "");

/// The trials that `--only` names, or all.
std::vector<size_t> chosen_trials(const Program& program, const Flags& flags);

/// The constraints that `--constraints` names, or the spec's own, in the order of their declarations.
std::vector<Constraint> chosen_constraints(const Program& program, const Flags& flags);

}  // namespace hint::cli
