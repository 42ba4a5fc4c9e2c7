// Carries a row of merits over one step of a chain, in either direction.
#pragma once

#include <vector>

#include "runtime/inference/merit.h"
#include "runtime/inference/scores.h"

namespace hint {

/// `Merge` is `Best` or `Total`.
template <class Merge>
class Steps {
 public:
  explicit Steps(const Scores& scores);

  /// out[b] = the merge over a of in[a] + the step into token t from a to b.
  void forward(size_t t, const Merit* in, Merit* out) { carry(scores_.step(t), false, in, out); }
  /// out[a] = the merge over b of the step into token t from a to b + in[b].
  void backward(size_t t, const Merit* in, Merit* out) { carry(scores_.step(t), true, in, out); }

 private:
  void carry(const double* matrix, bool reversed, const Merit* in, Merit* out);
  void prepare(const double* matrix, bool reversed);

  const Scores& scores_;
  /// The matrix last used, as [in][out]. For `Total` it holds exp(score - shift_).
  const double* matrix_ = nullptr;
  bool reversed_ = false;
  Aligned<double> prepared_, row_;
  double shift_ = 0;
};

}  // namespace hint
