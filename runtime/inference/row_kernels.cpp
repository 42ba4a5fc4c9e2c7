// The kernels on rows of weights.
#include <algorithm>
#include <cmath>
#include <utility>

#include "runtime/inference/kernels.h"
#include "runtime/inference/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/inference/row_kernels.cpp"
#include <hwy/foreach_target.h>  // must come before the other headers of Highway

#include "runtime/inference/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hint::kernels::HWY_NAMESPACE {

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

const char* target_name() { return hwy::TargetName(HWY_TARGET); }

void sum_rows(const float* matrix, size_t stride, const RowLists& lists, size_t tokens, const float* base,
              float* out) {
  constexpr size_t ahead = 8;
  for (size_t t = 0; t < tokens + ahead; ++t) {
    if (t < tokens && tokens > 1) prefetch_rows(matrix, stride, lists[t]);
    if (t >= ahead) in_blocks<SumRows>(stride, matrix, lists[t - ahead], base, out + (t - ahead) * stride);
  }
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
void adagrad(float* weights, float* squares, size_t stride, const Rows& rows, const float* gradient,
             size_t width, float step) {
  HINT_DISPATCH(adagrad)(weights, squares, stride, rows, gradient, width, step);
}
void add_to_rows(float* matrix, size_t stride, const Rows& rows, const float* gradient, size_t width) {
  HINT_DISPATCH(add_to_rows)(matrix, stride, rows, gradient, width);
}

}  // namespace hint::kernels
#endif
