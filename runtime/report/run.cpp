#include "runtime/report/run.h"

#include <llvm/Support/Path.h>

#include "runtime/experiment/results_file.h"
#include "runtime/report/report.h"

namespace hint {

Results run_into(const std::string& folder, const std::string& spec, const Program& program,
                 const std::vector<size_t>& trials, const RunOptions& options) {
  OutFolder out(folder);
  for (const char* name : {"results.json", "report.html"}) out.claim(name);
  Results results = run_trials(program, trials, out, options);
  out.write("results.json", results_text(program, results));
  write_report(out, llvm::sys::path::stem(spec).str(), by_experiment(results));
  return results;
}

std::string usual_out_folder(const std::string& spec) {
  return "hint-out/" + llvm::sys::path::stem(spec).str();
}

}  // namespace hint
