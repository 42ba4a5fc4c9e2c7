// The vector loops, compiled for several instruction sets and chosen at run time. They know nothing of
// features or labels: only rows of floats, each `stride` long and aligned, where `stride` is a multiple of 8.
#pragma once

#include <cstddef>
#include <cstdint>

namespace hint::kernels {

constexpr size_t stride_for(size_t labels) { return (labels + 7) / 8 * 8; }
constexpr size_t max_stride = 4096;

/// Added to the sum of squared gradients, or the first tiny gradient of a weight would move it a whole step.
constexpr float adagrad_floor = 0.01F;

/// Rows of a matrix, each with a factor; null `values` are all 1.
struct Rows {
  const uint32_t* ids = nullptr;
  const float* values = nullptr;
  size_t count = 0;

  float value(size_t i) const { return values != nullptr ? values[i] : 1; }
};

/// A list of rows per token: from `starts[t]` up to `starts[t + 1]`, or with null `starts`, `width` each.
struct RowLists {
  const uint32_t* starts = nullptr;
  const uint32_t* ids = nullptr;
  const float* values = nullptr;
  size_t width = 0;

  Rows operator[](size_t t) const {
    const size_t begin = starts != nullptr ? starts[t] : t * width;
    return {ids + begin, values != nullptr ? values + begin : nullptr,
            starts != nullptr ? starts[t + 1] - begin : width};
  }
};

/// `steps[t]`, for t from 1, is the matrix [from][to] that leads into token t.
struct Chain {
  size_t length = 0, labels = 0, stride = 0;
  const float* emissions = nullptr;
  const float* const* steps = nullptr;
};

/// Each `length` rows. The marginal of a pair is alpha[t - 1][a] * exp_step[a][b] * ahead[t][b].
struct Sums {
  float* alpha = nullptr;
  float* ahead = nullptr;
  float* marginals = nullptr;
};

/// The processor follows a long row by itself. GCC drops a call that only prefetches, unless it is inlined
/// early.
[[gnu::always_inline]] inline void prefetch_rows(const float* matrix, size_t stride, const Rows& rows) {
  for (size_t i = 0; i < rows.count; ++i) {
    __builtin_prefetch(matrix + rows.ids[i] * stride);
    __builtin_prefetch(matrix + rows.ids[i] * stride + stride - 1);
  }
}

/// The instruction set in use. Results differ in their last bits from one to another.
const char* target_name();

/// out[t] = base + the sum of token t's rows.
void sum_rows(const float* matrix, size_t stride, const RowLists& lists, size_t tokens, const float* base,
              float* out);

/// out = a + factor * b. The arrays may be the same.
void add_scaled(const float* a, const float* b, float factor, size_t size, float* out);

/// out = exp(in - m), where m is the largest input; returns m.
float exp_shifted(const float* in, size_t size, float* out);

/// Multiplies by `factor`, and zeroes the results that are smaller than `negligible`.
void scale_and_prune(float* values, size_t size, float factor, float negligible);

float largest_magnitude(const float* in, size_t size);

/// The position of the first of the largest.
uint32_t first_largest(const float* in, size_t size);

/// Writes the best path and returns true, unless every path is forbidden. `work` has 2 * length rows.
bool viterbi(const Chain& chain, float* work, uint32_t* path);

/// The chain's steps are exponentiated, and `transposed` holds the same matrices as [to][from]. Returns the
/// log of the total mass, or minus infinity where that is too small for scaled floats.
double forward_backward(const Chain& chain, const float* const* transposed, const Sums& sums);

/// Adds `factor` times the pair marginals of the steps from `first` up to `last`, which share one matrix.
void add_pair_marginals(const Chain& chain, const Sums& sums, size_t first, size_t last, float factor,
                        float* out);

/// One AdaGrad step on the `width` weights that start at each of the rows, all with the same gradient.
void adagrad(float* weights, float* squares, size_t stride, const Rows& rows, const float* gradient,
             size_t width, float step);

/// Adds `gradient` to the `width` floats that start at each of the rows.
void add_to_rows(float* matrix, size_t stride, const Rows& rows, const float* gradient, size_t width);

}  // namespace hint::kernels
