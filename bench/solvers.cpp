// Times the recognised solvers of a structure's model against CBC, on the same examples and scores. Features
// and grounding are outside both timings.
//
//   hint_bench_solvers MODEL TABLE
#include <cmath>

#include "runtime/base/stopwatch.h"
#include "runtime/formats/example_formats.h"
#include "runtime/model/model_file.h"
#include "runtime/structures/structure_model.h"

namespace hint {
namespace {

/// The shortest solves are too short for the clock.
constexpr int repeats = 10;

struct Contestant {
  Solver solver;
  double seconds = 0;

  double best_score(Scene& scene, std::span<const double> scores) {
    const Problem problem = solver.pose(scene);
    Output output;
    const Stopwatch stopwatch;
    for (int r = 0; r < repeats; ++r) solver.solve(problem, scores, output);
    seconds += stopwatch.seconds() / repeats;
    double total = problem.offset_of(output);
    for (size_t c = 0; c < output.size(); ++c) total += output[c] != 0 ? scores[c] : 0;
    return total;
  }
};

void compare(const Model& model, const std::string& path) {
  const StructureModel& learned = *model.structure;
  Scene scene(learned.structure, model.lexicons);
  Contestant special{Solver(learned.structure)};
  Contestant general{Solver(learned.structure, /*general=*/true)};
  size_t differing = 0;
  LineReader lines(path);
  table_format(model.inputs, false, '\t')(lines, [&](const std::vector<std::string>& cells, size_t line) {
    scene.read(std::vector<std::string_view>(cells.begin(), cells.begin() + std::ssize(model.inputs)), line);
    std::vector<double> scores = score_features(scene, learned.keys, learned.weights);
    scores.pop_back();
    differing +=
        std::abs(special.best_score(scene, scores) - general.best_score(scene, scores)) > 1e-5 ? 1 : 0;
  });
  fmt::print("{{\"hint\": {}, \"cbc\": {}, \"differing\": {}}}\n", special.seconds, general.seconds,
             differing);
}

}  // namespace
}  // namespace hint

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  hint::compare(hint::load_model(argv[1]), argv[2]);
}
