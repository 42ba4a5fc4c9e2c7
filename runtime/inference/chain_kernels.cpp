// The kernels on chains: Viterbi, and forward-backward.
#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/inference/kernels.h"
#include "runtime/inference/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/inference/chain_kernels.cpp"
#include <hwy/foreach_target.h>  // must come before the other headers of Highway

#include "runtime/inference/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hint::kernels::HWY_NAMESPACE {

/// Treats denormal numbers as zero while it lives; some processors take a hundred times as long over them.
class FlushDenormals {
#if HWY_ARCH_X86 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
 public:
  FlushDenormals() { _mm_setcsr(saved_ | 0x8040U); }
  ~FlushDenormals() { _mm_setcsr(saved_); }

 private:
  unsigned saved_ = _mm_getcsr();
#endif
};

/// Where Viterbi keeps a token's best scores, before and after its emissions.
struct Arrival {
  const float* emissions;
  float *entering, *leaving;
};

HWY_INLINE void store(Vector values, float* out, size_t at) { hn::Store(values, d, out + at); }
HWY_INLINE void store(Vector values, Arrival out, size_t at) {
  hn::Store(hn::Add(values, hn::Load(d, out.emissions + at)), d, out.leaving + at);
  hn::Store(values, d, out.entering + at);
}

/// out[b] = the sum over i of factors[i * skip] * matrix[i][b], in the semiring that `Ring` gives. Odd and
/// even rows run apart, which halves the chain of dependent instructions.
template <class Ring>
struct Product {
  template <size_t count, class Out>
  static HWY_INLINE void run(size_t at, size_t stride, const float* factors, size_t skip, const float* matrix,
                             size_t rows, Out out) {
    const Ring ring;
    Vector even[count];
    Vector odd[count];
    HINT_EACH(k) even[k] = odd[k] = hn::Set(d, Ring::zero);
    const float* row = matrix + at;
    size_t i = 0;
    for (; i + 1 < rows; i += 2, row += 2 * stride) {
      HINT_EACH(k) even[k] = ring.step(hn::Set(d, factors[i * skip]), hn::Load(d, row + k * lanes), even[k]);
      HINT_EACH(k)
      odd[k] = ring.step(hn::Set(d, factors[(i + 1) * skip]), hn::Load(d, row + stride + k * lanes), odd[k]);
    }
    if (i < rows)
      HINT_EACH(k) even[k] = ring.step(hn::Set(d, factors[i * skip]), hn::Load(d, row + k * lanes), even[k]);
    HINT_EACH(k) store(Ring::join(even[k], odd[k]), out, at + k * lanes);
  }
};

/// out[b] = the maximum over some rows a of before[a] + matrix[a][b].
struct BestOfRows {
  template <size_t count>
  static HWY_INLINE void run(size_t at, size_t stride, const float* before, const float* matrix,
                             const Rows& rows, Arrival out) {
    Vector best[count];
    HINT_EACH(k) best[k] = hn::Set(d, forbidden);
    for (size_t i = 0; i < rows.count; ++i) {
      const float* row = matrix + rows.ids[i] * stride + at;
      HINT_EACH(k)
      best[k] = hn::Max(hn::Add(hn::Set(d, before[rows.ids[i]]), hn::Load(d, row + k * lanes)), best[k]);
    }
    HINT_EACH(k) store(best[k], out, at + k * lanes);
  }
};

struct MaxPlus {
  static constexpr float zero = forbidden;
  static HWY_INLINE Vector join(Vector a, Vector b) { return hn::Max(a, b); }
  HWY_INLINE Vector step(Vector a, Vector b, Vector so_far) const {
    return hn::Max(HWY_NATIVE_FMA ? hn::MulAdd(a, hn::Set(d, one), b) : hn::Add(a, b), so_far);
  }

  /// Sums and maxima compete for the same units of some processors, while those that multiply lie idle. This
  /// is a 1 that the compiler cannot see through.
  static inline const volatile float hidden_one = 1;
  float one = hidden_one;
};

struct PlusTimes {
  static constexpr float zero = 0;
  static HWY_INLINE Vector join(Vector a, Vector b) { return hn::Add(a, b); }
  static HWY_INLINE Vector step(Vector a, Vector b, Vector so_far) { return hn::MulAdd(a, b, so_far); }
};

/// out = a * b * factor; returns the sum.
HWY_INLINE float multiply(const float* a, const float* b, float factor, size_t size, float* out) {
  Vector sum = hn::Zero(d);
  for (size_t i = 0; i < size; i += lanes) {
    const Vector product = hn::Mul(hn::Mul(hn::Load(d, a + i), hn::Set(d, factor)), hn::Load(d, b + i));
    hn::Store(product, d, out + i);
    sum = hn::Add(sum, product);
  }
  return hn::GetLane(hn::SumOfLanes(d, sum));
}

HWY_INLINE void scale(float* row, float factor, size_t size) {
  for (size_t i = 0; i < size; i += lanes)
    hn::Store(hn::Mul(hn::Load(d, row + i), hn::Set(d, factor)), d, row + i);
}

/// With many labels, most are too far behind to precede any: even their best step is worse than the leader's
/// worst. This finds the others, whose maxima are exactly those of all.
class Contenders {
 public:
  static constexpr size_t least_labels = 64;

  Rows among(const float* before, const float* matrix, size_t labels, size_t stride) {
    if (std::exchange(matrix_, matrix) != matrix) {
      for (size_t a = 0; a < labels; ++a) best_step_[a] = largest(matrix + a * stride, stride);
    }
    const uint32_t leader = std::min<uint32_t>(argmax(before, stride), labels - 1);
    const float* steps = matrix + leader * stride;
    Vector worst = hn::LoadU(d, steps + labels - lanes);
    for (size_t b = 0; b + lanes <= labels; b += lanes) worst = hn::Min(worst, hn::Load(d, steps + b));
    const float floor = before[leader] + hn::GetLane(hn::MinOfLanes(d, worst));
    size_t count = 0;
    for (uint32_t a = 0; a < labels; ++a) {
      ids_[count] = a;
      count += before[a] + best_step_[a] >= floor ? 1 : 0;
    }
    return {ids_, nullptr, count};
  }

 private:
  const float* matrix_ = nullptr;
  float best_step_[max_stride];
  uint32_t ids_[max_stride];
};

/// Keeps no back pointers. Going back, the predecessor is a label that reproduces the maximum taken going
/// forward, and nearly always the best label of its token.
bool viterbi(const Chain& chain, float* work, uint32_t* path) {
  const auto [length, labels, stride, emissions, steps] = chain;
  float* entering = work + length * stride;
  std::copy_n(emissions, stride, work);
  Contenders contenders;
  for (size_t t = 1; t < length; ++t) {
    float* before = work + (t - 1) * stride;
    if (t % 32 == 0) {  // keeps the sums of a long sequence small enough for floats
      const float most = largest(before, stride);
      if (most == forbidden) return false;
      for (size_t y = 0; y < stride; ++y) before[y] -= most;
    }
    const Arrival arrival{emissions + t * stride, entering + t * stride, work + t * stride};
    if (labels < Contenders::least_labels) {
      in_blocks<Product<MaxPlus>>(stride, before, size_t{1}, steps[t], labels, arrival);
    } else {
      in_blocks<BestOfRows>(stride, before, steps[t], contenders.among(before, steps[t], labels, stride),
                            arrival);
    }
  }
  uint32_t label = path[length - 1] = argmax(work + (length - 1) * stride, stride);
  if (!std::isfinite(work[(length - 1) * stride + label]) || label >= labels) return false;
  for (size_t t = length - 1; t > 0; --t) {
    const float* before = work + (t - 1) * stride;
    const float* into = steps[t] + label;
    const float wanted = entering[t * stride + label];
    label = argmax(before, stride);
    if (label >= labels || before[label] + into[label * stride] != wanted) {
      for (label = 0; label + 1 < labels && before[label] + into[label * stride] != wanted;) ++label;
    }
    path[t - 1] = label;
  }
  return true;
}

double forward_backward(const Chain& chain, const float* const* transposed, const Sums& sums) {
  constexpr float least_mass = 1e-24F;
  [[maybe_unused]] const FlushDenormals flush;
  const auto [length, labels, stride, emissions, steps] = chain;
  double log_mass = 0;
  for (size_t t = 0; t < length; ++t)
    log_mass += exp_shifted(emissions + t * stride, stride, sums.ahead + t * stride);
  double mass = 1;
  for (size_t t = 0; t < length; ++t) {
    float* alpha = sums.alpha + t * stride;
    float* emission = sums.ahead + t * stride;
    if (t == 0) {
      std::fill_n(alpha, stride, 1.0F);
    } else {
      in_blocks<Product<PlusTimes>>(stride, alpha - stride, size_t{1}, steps[t], labels, alpha);
    }
    const float total = multiply(alpha, emission, 1, stride, alpha);
    if (!(total > least_mass)) return forbidden;
    scale(alpha, 1 / total, stride);
    scale(emission, 1 / total, stride);
    mass *= total;
    if (mass < 1e-200 || mass > 1e200) log_mass += std::log(std::exchange(mass, 1));
  }
  for (size_t t = length; t-- > 0;) {
    float* beta = sums.marginals + t * stride;
    float* ahead = sums.ahead + t * stride;
    if (t + 1 == length) {
      std::fill_n(beta, stride, 1.0F);
    } else {
      in_blocks<Product<PlusTimes>>(stride, ahead + stride, size_t{1}, transposed[t + 1], labels, beta);
    }
    multiply(ahead, beta, 1, stride, ahead);
    const float total = multiply(beta, sums.alpha + t * stride, 1, stride, beta);
    if (!(std::abs(total - 1) < 0.01F)) return forbidden;
    if (t % 64 == 63) scale(ahead, 1 / total, stride);  // stops rounding errors from piling up
  }
  return log_mass + std::log(mass);
}

void add_pair_marginals(const Chain& chain, const Sums& sums, size_t first, size_t last, float factor,
                        float* out) {
  [[maybe_unused]] const FlushDenormals flush;
  const size_t stride = chain.stride;
  HWY_ALIGN float row[max_stride];
  for (size_t a = 0; a < chain.labels; ++a) {
    in_blocks<Product<PlusTimes>>(stride, sums.alpha + (first - 1) * stride + a, stride,
                                  sums.ahead + first * stride, last - first, +row);
    multiply(row, chain.steps[first] + a * stride, 1, stride, row);
    add_scaled(out + a * stride, row, factor, stride, out + a * stride);
  }
}

}  // namespace hint::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hint::kernels {

bool viterbi(const Chain& chain, float* work, uint32_t* path) {
  return HINT_DISPATCH(viterbi)(chain, work, path);
}
double forward_backward(const Chain& chain, const float* const* transposed, const Sums& sums) {
  return HINT_DISPATCH(forward_backward)(chain, transposed, sums);
}
void add_pair_marginals(const Chain& chain, const Sums& sums, size_t first, size_t last, float factor,
                        float* out) {
  HINT_DISPATCH(add_pair_marginals)(chain, sums, first, last, factor, out);
}

}  // namespace hint::kernels
#endif
