// Learning as search optimisation (Daumé and Marcu, 2005): a beam search over prefixes, with an update
// whenever the beam loses the right prefix or ends on a wrong output. The search then goes on from the right
// prefix.
//
// The large-margin variant is ALMA: the right prefix must win by a margin that shrinks with the number of
// updates, each update is cut to unit length, and the weights are kept in the unit ball. They are stored
// divided by `scale_`, so that the projection costs nothing.
#include <algorithm>
#include <cmath>

#include "runtime/inference/chain_space.h"
#include "runtime/learners/online.h"

namespace hint {
namespace {

class Laso {
 public:
  Laso(const Lesson& lesson, const Settings& settings)
      : model(starting_weights(lesson)),
        space_(static_cast<ChainSpace&>(lesson.space)),
        width_(static_cast<size_t>(settings.get_or("beam", 5.0))),
        large_margin_(settings.get_or<std::string>("update", "perceptron") == "large_margin") {}

  void visit(size_t e, const Example& example) {
    const auto& gold = std::get<Output>(example.target);
    const Lattice* lattice = &space_.lattice(e, model.weights, space_.rows(e));
    nodes_.clear();
    beam_.assign(1, Node{.right = true});
    for (size_t t = 0; t < gold.size(); ++t) {
      expand(*lattice, t, gold[t]);
      const bool lost = t + 1 == gold.size() ? !beam_[0].right : std::ranges::none_of(beam_, &Node::right);
      if (!lost) continue;
      update(e, example, t);
      if (t + 1 < gold.size()) lattice = &space_.lattice(e, model.weights, space_.rows(e));
      nodes_.clear();
      beam_.assign(1, Node{.label = gold[t], .right = true});
    }
    model.pass(scale_);
    ++visits_;
  }

  /// What makes the stored mean comparable to a perceptron's, times the scale that suits that.
  float usual_scale() const {
    return large_margin_ ? static_cast<float>(3 * std::sqrt(updates_) * model.time() / visits_) : 0.3F;
  }

  Averaged model;

 private:
  static constexpr uint32_t root = UINT32_MAX;
  struct Node {
    float score = 0;
    uint32_t parent = root;
    Label label{};
    bool right = false;
  };

  void expand(const Lattice& lattice, size_t t, Label gold) {
    constexpr double approximation = 0.9;
    const auto margin = static_cast<float>(
        large_margin_ ? (1 - approximation) / approximation / std::sqrt(updates_) / scale_ : 0);
    const auto first = static_cast<uint32_t>(nodes_.size());
    nodes_.insert(nodes_.end(), beam_.begin(), beam_.end());
    beam_.clear();
    const float* emissions = lattice.emissions(t);
    float worst = forbidden;
    for (uint32_t n = first; n < nodes_.size(); ++n) {
      const Node& parent = nodes_[n];
      const float* step = t > 0 ? lattice.step(t).scores() + parent.label * lattice.stride() : nullptr;
      for (uint32_t y = 0; y < lattice.labels(); ++y) {
        // Leaving the right path earns the margin, once.
        const float score =
            parent.score + emissions[y] + (t > 0 ? step[y] : 0) + (parent.right && y != gold ? margin : 0);
        if (score <= worst) continue;
        if (beam_.size() == width_) beam_.pop_back();
        beam_.insert(std::ranges::upper_bound(beam_, score, std::greater(), &Node::score),
                     {score, n, Label(y), parent.right && y == gold});
        if (beam_.size() == width_) worst = beam_.back().score;
      }
    }
    if (beam_.empty()) fail("diverged", {}, "training overflowed; scale down the real-valued features");
  }

  /// Towards the right prefix up to token t, and away from the mean of the beam.
  void update(size_t e, const Example& example, size_t t) {
    const auto& gold = std::get<Output>(example.target);
    const Output right(gold.begin(), gold.begin() + static_cast<ptrdiff_t>(t) + 1);
    const float share = 1 / static_cast<float>(beam_.size());
    change_.clear();
    for (const Node& end : beam_) {
      Output prefix = right;
      size_t at = t;
      for (const Node* node = &end; !node->right; node = &nodes_[node->parent]) prefix[at--] = node->label;
      space_.features(e, right, &prefix, share, change_);
      space_.features(e, prefix, &right, -share, change_);
    }
    if (large_margin_) return update_within_ball(example.weight);
    for (const auto& [index, value] : change_) model.add(index, example.weight * value);
  }

  void update_within_ball(float weight) {
    std::ranges::sort(change_);
    double square = 0;
    for (size_t i = 0; i < change_.size(); ++i) {
      if (i + 1 < change_.size() && change_[i + 1].first == change_[i].first)
        change_[i + 1].second += std::exchange(change_[i].second, 0);
      square += double{change_[i].second} * change_[i].second;
    }
    const double step = weight * std::sqrt(2 / updates_++) / std::max(1.0, std::sqrt(square)) / scale_;
    for (const auto& [index, value] : change_) {
      const double change = step * value;
      stored_square_ += change * (2 * model.weights[index] + change);
      model.add(index, static_cast<float>(change));
    }
    scale_ /= std::max(1.0, scale_ * std::sqrt(stored_square_));
  }

  ChainSpace& space_;
  size_t width_;
  bool large_margin_;
  std::vector<Node> nodes_, beam_;
  SparseVector change_;
  double scale_ = 1, stored_square_ = 0, updates_ = 1, visits_ = 0;
};

}  // namespace

Floats fit_laso(const Lesson& lesson, const Settings& settings) {
  Laso laso(lesson, settings);
  return run_online(lesson, settings, 10,
                    {.weights = laso.model.weights,
                     .visit = [&](size_t e) { laso.visit(e, lesson.examples[e]); },
                     .usual_scale = [&] { return laso.usual_scale(); },
                     .show_result = [&](bool mean) { laso.model.show_mean(mean); },
                     .negligible = 1e-6F});
}

}  // namespace hint
