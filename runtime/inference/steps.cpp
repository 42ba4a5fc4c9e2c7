#include "runtime/inference/steps.h"

#include <Eigen/Core>
#include <algorithm>

namespace hint {

template <class Merge>
Steps<Merge>::Steps(const Scores& scores)
    : scores_(scores), prepared_(scores.labels * scores.labels), row_(scores.labels) {}

template <class Merge>
void Steps<Merge>::prepare(const double* matrix, bool reversed) {
  const size_t labels = scores_.labels;
  matrix_ = matrix;
  reversed_ = reversed;
  shift_ = std::max(*std::max_element(matrix, matrix + labels * labels), -1e300);
  for (size_t a = 0; a < labels; ++a) {
    for (size_t b = 0; b < labels; ++b) {
      const double score = matrix[reversed ? b * labels + a : a * labels + b];
      prepared_[a * labels + b] = std::is_same_v<Merge, Total> ? std::exp(score - shift_) : score;
    }
  }
}

// Only the inputs with the fewest violations matter where one of them can take the step, so those are carried
// as plain numbers, and sums with one exp and one log for each label. Where that leaves nothing, or too
// little for a double to hold well, all inputs are merged one by one.
template <class Merge>
void Steps<Merge>::carry(const double* matrix, bool reversed, const Merit* in, Merit* out) {
  constexpr bool sums = std::is_same_v<Merge, Total>;
  const size_t labels = scores_.labels;
  if (matrix != matrix_ || reversed != reversed_) prepare(matrix, reversed);
  Merit top = Merit::impossible();
  for (size_t a = 0; a < labels; ++a) offer<Best>(top, in[a]);
  Eigen::Map<Eigen::ArrayXd> row(row_.data(), static_cast<Eigen::Index>(labels));
  row.setConstant(sums ? 0 : forbidden);
  bool level = true;
  for (size_t a = 0; a < labels; ++a) {
    if (!in[a].possible()) continue;
    const Eigen::Map<const Eigen::ArrayXd> step(&prepared_[a * labels], row.size());
    if (in[a].violations != top.violations) {
      level = false;
    } else if (sums) {
      row += std::exp(in[a].score - top.score) * step;
    } else {
      row = row.max(in[a].score + step);
    }
  }
  for (size_t b = 0; b < labels; ++b) {
    if (sums ? row_[b] > 1e-200 : row_[b] > forbidden) {
      out[b] = {top.violations, sums ? top.score + shift_ + std::log(row_[b]) : row_[b]};
      continue;
    }
    out[b] = Merit::impossible();
    for (size_t a = 0; (sums || !level) && a < labels; ++a) {
      offer<Merge>(out[b],
                   {in[a].violations, in[a].score + matrix[reversed ? b * labels + a : a * labels + b]});
    }
  }
}

template class Steps<Best>;
template class Steps<Total>;

}  // namespace hint
