// The averaged structured perceptron, for any output space.
#include "runtime/learners/online.h"

namespace hint {

Floats fit_perceptron(const Lesson& lesson, const Settings& settings) {
  Averaged model(starting_weights(lesson));
  Output guess;
  SparseVector update;
  const auto visit = [&](size_t e) {
    const Example& example = lesson.examples[e];
    const auto& gold = std::get<Output>(example.target);
    lesson.space.best(e, model.weights, nullptr, guess);
    if (guess != gold) {
      update.clear();
      lesson.space.features(e, gold, &guess, example.weight, update);
      lesson.space.features(e, guess, &gold, -example.weight, update);
      model.add(update);
    }
    model.pass(1);
  };
  return run_online(lesson, settings, 10,
                    {.weights = model.weights,
                     .visit = visit,
                     .usual_scale = [] { return 0.2F; },
                     .show_result = [&](bool mean) { model.show_mean(mean); },
                     .negligible = 5e-4F});
}

}  // namespace hint
