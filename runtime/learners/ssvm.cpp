#include "runtime/learners/ssvm.h"

#include <algorithm>

namespace hint {

MarginProblem ssvm_problem(OutputSpace& space, std::span<const Example> examples, const Settings& settings) {
  // With much data the last few percent of the objective take most of the time, and change no score.
  const auto size =
      std::ranges::count_if(examples, [](const Example& example) { return example.weight > 0; });
  const double usual_tolerance = std::clamp(static_cast<double>(size) / 100'000, 0.01, 0.1);
  MarginProblem problem{.space = space,
                        .tolerance = settings.get_or("tolerance", usual_tolerance),
                        .seed = static_cast<uint64_t>(settings.get_or("seed", 1.0))};
  for (size_t e = 0; e < examples.size(); ++e) {
    const Example& example = examples[e];
    if (example.weight > 0)
      problem.structures.push_back(
          {e, std::get<Output>(example.target), ssvm_cost(settings) * example.weight * example.copies});
  }
  return problem;
}

Floats fit_ssvm(const Lesson& lesson, const Settings& settings) {
  MarginProblem problem = ssvm_problem(lesson.space, lesson.examples, settings);
  problem.progress = lesson.progress;
  return minimise_margin(problem, starting_weights(lesson)).weights;
}

}  // namespace hint
