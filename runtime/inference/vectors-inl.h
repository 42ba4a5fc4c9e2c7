// What the kernels share. As Highway requires, this is read once for each instruction set.
#if defined(HINT_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HINT_VECTORS_INL
#undef HINT_VECTORS_INL
#else
#define HINT_VECTORS_INL
#endif

#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

#include <limits>

HWY_BEFORE_NAMESPACE();
namespace hint::kernels::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, 8> d;
using Vector = hn::Vec<decltype(d)>;
constexpr size_t lanes = hn::MaxLanes(d);
constexpr float forbidden = -std::numeric_limits<float>::infinity();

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

HWY_INLINE void add_scaled(const float* a, const float* b, float factor, size_t size, float* out) {
  for (size_t i = 0; i < size; i += lanes) {
    hn::Store(hn::MulAdd(hn::Load(d, b + i), hn::Set(d, factor), hn::Load(d, a + i)), d, out + i);
  }
}

HWY_INLINE float exp_shifted(const float* in, size_t size, float* out) {
  const float most = largest(in, size);
  const Vector shift = hn::Set(d, most == forbidden ? 0 : most);
  for (size_t i = 0; i < size; i += lanes)
    hn::Store(hn::Exp(d, hn::Sub(hn::Load(d, in + i), shift)), d, out + i);
  return most;
}

}  // namespace hint::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
