#include "runtime/inference/kernels.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

// Rows are padded to 8 floats, so wider vectors would only add copies of the AVX2 code.
#define HWY_DISABLED_TARGETS (~(HWY_AVX2 | HWY_SSE4 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/inference/kernels.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h

#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace hint::kernels::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, 8> d;
using Vector = hn::Vec<decltype(d)>;
constexpr size_t lanes = hn::MaxLanes(d);
constexpr float forbidden = -std::numeric_limits<float>::infinity();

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

/// Covers a row with blocks of up to four vectors, whose running results stay in registers.
template <class Block, class... Args>
HWY_INLINE void in_blocks(size_t stride, const Args&... args) {
  size_t at = 0;
  for (; at + 4 * lanes <= stride; at += 4 * lanes) Block::template run<4>(at, stride, args...);
  if (stride - at == 3 * lanes) Block::template run<3>(at, stride, args...);
  if (stride - at == 2 * lanes) Block::template run<2>(at, stride, args...);
  if (stride - at == lanes) Block::template run<1>(at, stride, args...);
}

#define HINT_EACH(k) _Pragma("GCC unroll 4") for (size_t k = 0; (k) < count; ++(k))

struct SumRows {
  template <size_t count>
  static HWY_INLINE void run(size_t at, size_t stride, const float* matrix, const Rows& rows,
                             const float* base, float* out) {
    Vector sum[count];
    HINT_EACH(k) sum[k] = hn::Load(d, base + at + k * lanes);
    if (rows.values == nullptr) {
      for (size_t i = 0; i < rows.count; ++i) {
        const float* row = matrix + rows.ids[i] * stride + at;
        HINT_EACH(k) sum[k] = hn::Add(sum[k], hn::Load(d, row + k * lanes));
      }
    } else {
      for (size_t i = 0; i < rows.count; ++i) {
        const float* row = matrix + rows.ids[i] * stride + at;
        HINT_EACH(k) sum[k] = hn::MulAdd(hn::Set(d, rows.values[i]), hn::Load(d, row + k * lanes), sum[k]);
      }
    }
    HINT_EACH(k) hn::Store(sum[k], d, out + at + k * lanes);
  }
};

/// out[b] = the sum over i of factors[i * skip] * matrix[i][b], in the semiring that `Ring` gives. Odd and
/// even rows run apart, which halves the chain of dependent instructions.
template <class Ring>
struct Product {
  template <size_t count>
  static HWY_INLINE void run(size_t at, size_t stride, const float* factors, size_t skip, const float* matrix,
                             size_t rows, float* out) {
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
    HINT_EACH(k) hn::Store(Ring::join(even[k], odd[k]), d, out + at + k * lanes);
  }
};

/// out[b] = the maximum over some rows a of before[a] + matrix[a][b].
struct BestOfRows {
  template <size_t count>
  static HWY_INLINE void run(size_t at, size_t stride, const float* before, const float* matrix,
                             const Rows& rows, float* out) {
    Vector best[count];
    HINT_EACH(k) best[k] = hn::Set(d, forbidden);
    for (size_t i = 0; i < rows.count; ++i) {
      const float* row = matrix + rows.ids[i] * stride + at;
      HINT_EACH(k)
      best[k] = hn::Max(hn::Add(hn::Set(d, before[rows.ids[i]]), hn::Load(d, row + k * lanes)), best[k]);
    }
    HINT_EACH(k) hn::Store(best[k], d, out + at + k * lanes);
  }
};
#undef HINT_EACH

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

HWY_INLINE float largest(const float* in, size_t size) {
  Vector most = hn::Load(d, in);
  for (size_t i = lanes; i < size; i += lanes) most = hn::Max(most, hn::Load(d, in + i));
  return hn::GetLane(hn::MaxOfLanes(d, most));
}

HWY_INLINE uint32_t argmax(const float* in, size_t size) {
  // Highway's Iota goes through the stack, which stalls.
  alignas(32) static constexpr float lane_numbers[8] = {0, 1, 2, 3, 4, 5, 6, 7};
  const Vector most = hn::Set(d, largest(in, size));
  Vector first = hn::Set(d, static_cast<float>(size - 1));
  for (size_t i = 0; i < size; i += lanes) {
    const Vector places =
        hn::Add(hn::Load(d, lane_numbers), hn::Set(d, static_cast<float>(static_cast<int>(i))));
    first = hn::Min(first, hn::IfThenElse(hn::Eq(hn::Load(d, in + i), most), places, first));
  }
  return static_cast<uint32_t>(hn::GetLane(hn::MinOfLanes(d, first)));
}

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

const char* target_name() { return hwy::TargetName(HWY_TARGET); }

void sum_rows(const float* matrix, size_t stride, const RowLists& lists, size_t tokens, const float* base,
              float* out) {
  constexpr size_t ahead = 8;
  for (size_t t = 0; t < tokens + ahead; ++t) {
    if (t < tokens && tokens > 1) prefetch_rows(matrix, stride, lists[t]);
    if (t >= ahead) in_blocks<SumRows>(stride, matrix, lists[t - ahead], base, out + (t - ahead) * stride);
  }
}

void add_scaled(const float* a, const float* b, float factor, size_t size, float* out) {
  for (size_t i = 0; i < size; i += lanes) {
    hn::Store(hn::MulAdd(hn::Load(d, b + i), hn::Set(d, factor), hn::Load(d, a + i)), d, out + i);
  }
}

float exp_shifted(const float* in, size_t size, float* out) {
  const float most = largest(in, size);
  const Vector shift = hn::Set(d, most == forbidden ? 0 : most);
  for (size_t i = 0; i < size; i += lanes)
    hn::Store(hn::Exp(d, hn::Sub(hn::Load(d, in + i), shift)), d, out + i);
  return most;
}

void scale_and_prune(float* values, size_t size, float factor, float negligible) {
  for (size_t i = 0; i < size; i += lanes) {
    const Vector scaled = hn::Mul(hn::Load(d, values + i), hn::Set(d, factor));
    hn::Store(hn::IfThenZeroElse(hn::Lt(hn::Abs(scaled), hn::Set(d, negligible)), scaled), d, values + i);
  }
}

float largest_magnitude(const float* in, size_t size) {
  Vector most = hn::Zero(d);
  for (size_t i = 0; i < size; i += lanes) most = hn::Max(most, hn::Abs(hn::Load(d, in + i)));
  return hn::GetLane(hn::MaxOfLanes(d, most));
}

uint32_t first_largest(const float* in, size_t size) { return argmax(in, size); }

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
    if (labels < Contenders::least_labels) {
      in_blocks<Product<MaxPlus>>(stride, before, size_t{1}, steps[t], labels, entering + t * stride);
    } else {
      in_blocks<BestOfRows>(stride, before, steps[t], contenders.among(before, steps[t], labels, stride),
                            entering + t * stride);
    }
    for (size_t i = t * stride; i < (t + 1) * stride; i += lanes) {
      hn::Store(hn::Add(hn::Load(d, entering + i), hn::Load(d, emissions + i)), d, work + i);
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

/// Within 0.2% of 1 / sqrt(x), by a guess from the bits and one Newton step. A step size needs no more, and
/// unlike the processor's own estimate this is the same on every make.
HWY_INLINE Vector rough_reciprocal_root(Vector x) {
  constexpr hn::RebindToUnsigned<decltype(d)> bits;
  const Vector guess =
      hn::BitCast(d, hn::Sub(hn::Set(bits, 0x5F3759DFU), hn::ShiftRight<1>(hn::BitCast(bits, x))));
  return hn::Mul(guess, hn::NegMulAdd(hn::Mul(x, hn::Set(d, 0.5F)), hn::Mul(guess, guess), hn::Set(d, 1.5F)));
}

void adagrad(float* weights, float* squares, size_t stride, const Rows& rows, const float* gradient,
             size_t width, float step) {
  const Vector floor = hn::Set(d, adagrad_floor);
  const Vector negligible = hn::Set(d, 1e-6F);
  const auto [ids, values, count] = rows;
  for (size_t i = 0; i < width; i += lanes) {
    const Vector raw = hn::Load(d, gradient + i);
    const auto matters = hn::Gt(hn::Abs(raw), negligible);
    if (hn::AllFalse(d, matters)) continue;
    const Vector slope = hn::IfThenElseZero(matters, raw);
    for (size_t r = 0; r < count; ++r) {
      const size_t at = ids[r] * stride + i;
      const Vector g = values != nullptr ? hn::Mul(slope, hn::Set(d, values[r])) : slope;
      const Vector square = hn::MulAdd(g, g, hn::Load(d, squares + at));
      hn::Store(square, d, squares + at);
      const Vector rate = rough_reciprocal_root(hn::Add(square, floor));
      hn::Store(hn::NegMulAdd(hn::Mul(g, hn::Set(d, step)), rate, hn::Load(d, weights + at)), d,
                weights + at);
    }
  }
}

void add_to_rows(float* matrix, size_t stride, const Rows& rows, const float* gradient, size_t width) {
  for (size_t r = 0; r < rows.count; ++r) {
    float* row = matrix + rows.ids[r] * stride;
    add_scaled(row, gradient, rows.value(r), width, row);
  }
}

}  // namespace hint::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hint::kernels {

// Highway's own dispatch lies in a library whose start-up calibrates a timer, for longer than hint takes to
// start. Its vector operations are all in headers.
#if (HWY_TARGETS & HWY_AVX2) && (HWY_TARGETS & HWY_SSE4)
#define HINT_HAS(feature) __builtin_cpu_supports(feature)
#define HINT_DISPATCH(name)                                               \
  (HINT_HAS("avx2") && HINT_HAS("fma") && HINT_HAS("bmi2") ? N_AVX2::name \
   : HINT_HAS("sse4.2")                                    ? N_SSE4::name \
                                                           : HWY_STATIC_DISPATCH(name))
#else
#define HINT_DISPATCH(name) HWY_STATIC_DISPATCH(name)
#endif

const char* target_name() { return HINT_DISPATCH(target_name)(); }

void sum_rows(const float* matrix, size_t stride, const RowLists& lists, size_t tokens, const float* base,
              float* out) {
  HINT_DISPATCH(sum_rows)(matrix, stride, lists, tokens, base, out);
}
void add_scaled(const float* a, const float* b, float factor, size_t size, float* out) {
  HINT_DISPATCH(add_scaled)(a, b, factor, size, out);
}
float exp_shifted(const float* in, size_t size, float* out) {
  return HINT_DISPATCH(exp_shifted)(in, size, out);
}
float largest_magnitude(const float* in, size_t size) { return HINT_DISPATCH(largest_magnitude)(in, size); }
uint32_t first_largest(const float* in, size_t size) { return HINT_DISPATCH(first_largest)(in, size); }
void scale_and_prune(float* values, size_t size, float factor, float negligible) {
  HINT_DISPATCH(scale_and_prune)(values, size, factor, negligible);
}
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
void adagrad(float* weights, float* squares, size_t stride, const Rows& rows, const float* gradient,
             size_t width, float step) {
  HINT_DISPATCH(adagrad)(weights, squares, stride, rows, gradient, width, step);
}
void add_to_rows(float* matrix, size_t stride, const Rows& rows, const float* gradient, size_t width) {
  HINT_DISPATCH(add_to_rows)(matrix, stride, rows, gradient, width);
}

}  // namespace hint::kernels
#endif
