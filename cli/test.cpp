// hint test: a spec's accept and reject examples.
#include "cli/spec.h"
#include "cli/terminal.h"
#include "runtime/base/lists.h"
#include "runtime/base/wording.h"
#include "runtime/constraints/audit.h"

namespace hint::cli {
namespace {

/// Why the example fails, or nothing.
std::string complaint(const Program& program, const ConstraintExample& example, const Flags& flags) {
  Corpus corpus = make_sequence(example.columns);
  clean_labels(corpus, example.tasks, [&](const Sequence&, size_t) { return example.place; });
  const std::vector<Offence> offences =
      Auditor(example.constraints, load_lexicons(program, example.constraints, run_options(flags)))
          .offences(corpus);
  size_t count = 0;
  for (const Offence& offence : offences) count += offence.count;
  if (example.accept && count > 0) {
    const auto describe = [&](const Offence& offence) {
      const auto positions = mapped(offence.tokens, [](uint32_t t) { return std::to_string(t + 1); });
      return example.constraints[offence.constraint].name +
             (positions.empty() ? "" : " at token " + listing(positions));
    };
    return "this example should be accepted, but it breaks " + join(mapped(offences, describe), "; ");
  }
  if (!example.accept && count == 0) return "this example should be rejected, but it breaks nothing";
  if (example.violations && count != *example.violations)
    return fmt::format("this example should have {}, but has {}", counted(*example.violations, "violation"),
                       count);
  return "";
}

}  // namespace

int test(const Flags& flags) {
  const std::optional<Compilation> compilation = load_spec(flags, /*analyse=*/false);
  if (!compilation) return failed;
  const Program& program = compilation->program;
  if (program.examples.empty())
    print({Severity::warning, "no-examples", {flags.spec}, "this spec has no accept or reject examples"});
  size_t failures = 0;
  for (const ConstraintExample& example : program.examples) {
    const std::string message = complaint(program, example, flags);
    if (message.empty()) continue;
    ++failures;
    print({Severity::error, "failed-example", example.place, message});
  }
  write_out(fmt::format("{}: {} held, {} did not\n", counted(program.examples.size(), "example"),
                        program.examples.size() - failures, failures));
  return failures == 0 ? fine : faulty;
}

}  // namespace hint::cli
