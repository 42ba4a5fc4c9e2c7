#include "runtime/inference/scores.h"

namespace hint {

Scores scores_of(const Lattice& lattice) {
  const size_t labels = lattice.labels();
  Scores scores{lattice.length(), labels};
  scores.matrix_of_step.resize(scores.length);
  for (size_t t = 0; t < scores.length; ++t) {
    scores.emissions.insert(scores.emissions.end(), lattice.emissions(t), lattice.emissions(t) + labels);
    if (t == 0) continue;
    if (t == 1 || &lattice.step(t) != &lattice.step(t - 1)) {
      std::vector<double>& matrix = scores.matrices.emplace_back();
      for (size_t a = 0; a < labels; ++a) {
        const float* row = lattice.step(t).scores() + a * lattice.stride();
        matrix.insert(matrix.end(), row, row + labels);
      }
    }
    scores.matrix_of_step[t] = static_cast<uint32_t>(scores.matrices.size() - 1);
  }
  return scores;
}

Scores joint_scores(const Scores& first, const Scores& second) {
  Scores joint{first.length, first.labels * second.labels};
  const auto add_sums = [&](const double* a, const double* b, std::vector<double>& out) {
    for (size_t y = 0; y < joint.labels; ++y) out.push_back(a[y / second.labels] + b[y % second.labels]);
  };
  for (size_t t = 0; t < joint.length; ++t) {
    add_sums(first.emissions.data() + t * first.labels, second.emissions.data() + t * second.labels,
             joint.emissions);
  }
  if (first.matrices.empty()) return joint;
  std::vector<double>& matrix = joint.matrices.emplace_back();
  for (size_t from = 0; from < joint.labels; ++from) {
    add_sums(first.step(0) + from / second.labels * first.labels,
             second.step(0) + from % second.labels * second.labels, matrix);
  }
  return joint;
}

}  // namespace hint
