// A linear-chain CRF: minimises the weighted losses + l1 * |w| + l2 * |w|^2, by AdaGrad or by L-BFGS.
#include <algorithm>
#include <cmath>
#include <limits>

#include "runtime/base/lists.h"
#include "runtime/base/match.h"
#include "runtime/base/random.h"
#include "runtime/learners/crf_loss.h"
#include "runtime/learners/lbfgs.h"
#include "runtime/learners/online.h"

namespace hint {
namespace {

float setting(const Settings& settings, const char* name, double fallback) {
  return static_cast<float>(settings.get_or(name, fallback));
}

/// Each feature is dropped with probability `rate`, and the rest are scaled up to make up for it.
kernels::RowLists thin_out(const kernels::RowLists& rows, size_t length, float rate, Random& random,
                           FeatureLists& kept) {
  size_t most = 0;
  for (size_t t = 0; t < length; ++t) most += rows[t].count;
  room(kept.starts, length + 1);
  uint32_t* ids = room(kept.ids, most + 1);
  float* values = room(kept.values, most + 1);
  const auto limit = static_cast<uint64_t>(double{rate} * 0x1p64);
  const float factor = 1 / (1 - rate);
  uint32_t size = 0;
  for (size_t t = 0; t < length; ++t) {
    const kernels::Rows here = rows[t];
    for (size_t i = 0; i < here.count; ++i) {
      ids[size] = here.ids[i];
      values[size] = here.value(i) * factor;
      size += random.bits() >= limit ? 1 : 0;
    }
    kept.starts[t + 1] = size;
  }
  return row_lists(kept);
}

/// The penalties count as one more example in each epoch, taken as a proximal step at each weight's own rate.
void shrink(Floats& weights, const Floats& squares, float step, float l1, float l2) {
  for (size_t i = 0; i < weights.size(); ++i) {
    if (weights[i] == 0) continue;
    const float rate = step / std::sqrt(squares[i] + kernels::adagrad_floor);
    weights[i] =
        std::copysign(std::max(0.0F, std::abs(weights[i]) - rate * l1), weights[i]) / (1 + 2 * rate * l2);
  }
}

Floats fit_online(ChainSpace& space, const Lesson& lesson, const Settings& settings) {
  double tokens = 0;
  for (size_t e = 0; e < lesson.examples.size(); ++e)
    tokens += lesson.examples[e].weight > 0 ? static_cast<double>(space.length(e)) : 0;
  // Little data needs more passes, and can afford them.
  const double epochs = settings.get_or(
      "epochs", std::round(std::clamp(1e6 / tokens, 5.0, std::clamp(4e4 / tokens, 40.0, 100.0))));
  const float dropout = setting(settings, "dropout", epochs >= 15 ? 0.3 : 0);
  const float step = setting(settings, "step", 0.1);
  const float l1 = setting(settings, "l1", 0);
  const float l2 = setting(settings, "l2", 0);
  const auto seed = static_cast<uint64_t>(settings.get_or("seed", 1.0));

  Floats weights = starting_weights(lesson);
  Floats squares(weights.size());
  const float margin = setting(settings, "margin", epochs >= 15 ? 4 : 3);
  CrfLoss loss(space, margin, 0.01F);
  const auto take = [&, stride = space.layout().stride()](const kernels::Rows& rows, const float* gradient,
                                                          size_t width) {
    kernels::adagrad(weights.data(), squares.data(), stride, rows, gradient, width, step);
  };
  const CrfLoss::Sink descend{take, squares.data()};
  Random random(seed + 1);
  FeatureLists kept;
  const auto visit = [&](size_t e) {
    const kernels::RowLists rows =
        dropout > 0 ? thin_out(space.rows(e), space.length(e), dropout, random, kept) : space.rows(e);
    loss(e, lesson.examples[e], weights, rows, descend);
  };
  const auto end_epoch = [&] {
    if (l1 > 0 || l2 > 0) shrink(weights, squares, step, l1, l2);
  };
  const auto usual_scale = [&] { return margin > 0 ? 0.7F : 1.0F; };
  // The usual scale is held firmly: it varies less between tasks than an estimate from a few sentences does.
  return run_online(lesson, settings, epochs,
                    {.weights = weights,
                     .visit = visit,
                     .usual_scale = usual_scale,
                     .firmness = 100,
                     .end_epoch = end_epoch,
                     .negligible = setting(settings, "prune", 0.07)});
}

/// The weights that L-BFGS trains: the backbone, and each feature with the labels that it may occur with. It
/// would otherwise spend most of its time on millions of weights that stay near zero.
std::vector<uint32_t> supported_weights(ChainSpace& space, const Lesson& lesson) {
  const ChainLayout& layout = space.layout();
  const size_t stride = layout.stride();
  std::vector<bool> used(space.dimension());
  for (size_t e = 0; e < lesson.examples.size(); ++e) {
    if (lesson.examples[e].weight == 0) continue;
    const auto may_have = [&](size_t t, size_t y) {
      return match(
          lesson.examples[e].target, [&](const Output& gold) { return gold[t] == y; },
          [&](const PartialLabels& partial) { return partial.allowed[t * layout.labels + y] != 0; },
          [&](const SoftLabels& soft) { return soft.tokens[t * layout.labels + y] > 0.01F; });
    };
    const auto mark = [&](const kernels::Rows& rows, size_t offset) {
      for (size_t i = 0; i < rows.count; ++i) used[rows.ids[i] * stride + offset] = true;
    };
    for (size_t t = 0; t < space.length(e); ++t) {
      for (size_t y = 0; y < layout.labels; ++y) {
        if (!may_have(t, y)) continue;
        mark(space.rows(e)[t], y);
        for (size_t a = 0; t > 0 && layout.pair_features > 0 && a < layout.labels; ++a) {
          if (may_have(t - 1, a)) mark(space.pair_rows(e, t), a * stride + y);
        }
      }
    }
  }
  std::vector<uint32_t> indices;
  for (size_t i = 0; i < used.size(); ++i) {
    const bool in_backbone = i < layout.feature_row(0) * stride && i % stride < layout.labels;
    if (used[i] || in_backbone || (lesson.warm_start != nullptr && (*lesson.warm_start)[i] != 0))
      indices.push_back(static_cast<uint32_t>(i));
  }
  return indices;
}

Floats fit_batch(ChainSpace& space, const Lesson& lesson, const Settings& settings) {
  const std::vector<uint32_t> indices = supported_weights(space, lesson);
  const float l2 = setting(settings, "l2", 1);
  Floats weights = starting_weights(lesson);
  Floats sums(weights.size());
  CrfLoss loss(space, setting(settings, "margin", 0), 0);
  const auto take = [&](const kernels::Rows& rows, const float* gradient, size_t width) {
    kernels::add_to_rows(sums.data(), space.layout().stride(), rows, gradient, width);
  };
  const CrfLoss::Sink collect{take, sums.data()};
  const auto place = [&](std::span<const float> point) {
    for (size_t i = 0; i < indices.size(); ++i) weights[indices[i]] = point[i];
  };
  const auto objective = [&](std::span<const float> point, std::span<float> gradient) {
    place(point);
    double total = 0;
    for (size_t e = 0; e < lesson.examples.size(); ++e) {
      for (uint32_t copy = 0; lesson.examples[e].weight > 0 && copy < lesson.examples[e].copies; ++copy) {
        total += loss(e, lesson.examples[e], weights, space.rows(e), collect)
                     .value_or(std::numeric_limits<double>::infinity());
      }
    }
    for (size_t i = 0; i < indices.size(); ++i) {
      total += double{l2} * point[i] * point[i];
      gradient[i] = std::exchange(sums[indices[i]], 0) + 2 * l2 * point[i];
    }
    return total;
  };
  std::vector<float> point = mapped(indices, [&](uint32_t index) { return weights[index]; });
  minimise_lbfgs(objective, point,
                 {.l1 = settings.get_or("l1", 0.0),
                  .iterations = static_cast<size_t>(settings.get_or("epochs", 500.0)),
                  .progress = lesson.progress});
  place(point);
  return weights;
}

}  // namespace

Floats fit_crf(const Lesson& lesson, const Settings& settings) {
  auto& space = static_cast<ChainSpace&>(lesson.space);
  const bool batch = settings.get_or<std::string>("optimiser", "adagrad") == "lbfgs";
  if (batch && lesson.development > 0)
    fail("unsuitable-learner", {}, "the optimiser lbfgs runs to convergence, and has no use for dev:");
  return batch ? fit_batch(space, lesson, settings) : fit_online(space, lesson, settings);
}

}  // namespace hint
