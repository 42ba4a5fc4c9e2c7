// The seconds that a C++ program takes to load a model and tag batches that it holds in memory: a median
// of 9.
#include "runtime/base/stopwatch.h"
#include "runtime/model/model_file.h"
#include "runtime/model/tagger.h"
#include "runtime/tagging/tag_file.h"

#include <tbb/global_control.h>

int main(int argc, char** argv) {
  using namespace hint;
  if (argc != 3) return 2;
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, 1);
  std::vector<Corpus> batches;
  Reader reader(argv[2], model_input(load_model(argv[1]), {argv[2]}));
  while (const std::optional<Batch> batch = reader.next()) batches.push_back(batch->corpus);
  std::vector<double> times;
  while (times.size() < 9) {
    const Stopwatch stopwatch;
    const Model model = load_model(argv[1]);
    Tagger tagger(model);
    for (Corpus& batch : batches) tagger.tag(batch);
    times.push_back(stopwatch.seconds());
  }
  std::ranges::sort(times);
  fmt::print("{}\n", times[times.size() / 2]);
}
