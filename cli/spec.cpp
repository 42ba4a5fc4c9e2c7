#include "cli/spec.h"

#include "cli/terminal.h"
#include "runtime/base/files.h"

namespace hint::cli {
CompileOptions compile_options(const Flags& flags) {
  CompileOptions options;
  for (const std::string& setting : flags.set) {
    const size_t equals = setting.find('=');
    if (equals == std::string::npos) fail("bad-override", {}, "--set takes NAME=VALUE, not {}", setting);
    options.overrides[setting.substr(0, equals)] = setting.substr(equals + 1);
  }
  return options;
}

std::optional<Compilation> load_spec(const Flags& flags, bool analyse) {
  CompileOptions options = compile_options(flags);
  options.analyse = analyse;
  Compilation compilation = compile_file(flags.spec, options);
  for (const Diagnostic& diagnostic : compilation.diagnostics) print(diagnostic);
  return compilation.failed ? std::nullopt : std::optional(std::move(compilation));
}

RunOptions run_options(const Flags& flags, const std::string& out_folder) {
  const std::string cache =
      !flags.cache.empty() || out_folder.empty() ? flags.cache : path_under(out_folder, "cache");
  return {
      flags.data, flags.no_cache ? "" : cache, terminal_observer(), {flags.executor, flags.executor_timeout}};
}

std::vector<size_t> chosen_trials(const Program& program, const Flags& flags) {
  return located({flags.spec}, [&] { return hint::chosen_trials(program, flags.only); });
}

std::vector<Constraint> chosen_constraints(const Program& program, const Flags& flags) {
  return located({flags.spec}, [&] { return hint::chosen_constraints(program, flags.constraints); });
}

}  // namespace hint::cli
