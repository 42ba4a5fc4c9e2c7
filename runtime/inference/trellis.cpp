#include "runtime/inference/trellis.h"

#include <algorithm>
#include <queue>

namespace hint {
namespace {

constexpr uint32_t no_slot = UINT32_MAX;

}  // namespace

template <class Merge>
Trellis<Merge>::Trellis(const Scores& scores, const std::vector<Merit>& tokens)
    : scores_(scores),
      tokens_(tokens),
      labels_(scores.labels),
      steps_(scores),
      ahead_(tokens.size()),
      layers_(scores.length) {
  std::vector<Merit> after(labels_);
  for (size_t t = scores.length; t-- > 0;) {
    for (size_t y = 0; y < labels_; ++y) after[y] = tokens[t * labels_ + y] + ahead_[t * labels_ + y];
    if (t > 0) steps_.backward(t, after.data(), &ahead_[(t - 1) * labels_]);
  }
  for (const Merit& merit : after) offer<Merge>(bound_, merit);
}

template <class Merge>
void Trellis<Merge>::advance(Product& product, size_t token, State from, const std::vector<Merit>& entering,
                             const Merit& threshold) {
  Layer& layer = layers_[token];
  for (size_t y = 0; y < labels_; ++y) {
    const auto survives = [&](const Merit& merit) {
      const Merit bound = merit + ahead_[token * labels_ + y];
      if (!bound.possible()) return false;
      if (threshold > bound) Merge::merge(dropped_, bound);
      return !(threshold > bound);
    };
    const Merit merit = entering[y] + tokens_[token * labels_ + y];
    if (!survives(merit)) continue;
    const auto [cost, target] = product.move(from, token, y);
    if (!survives(merit + cost)) continue;
    if (target >= slot_of_state_.size()) slot_of_state_.resize(product.states(), no_slot);
    uint32_t& slot = slot_of_state_[target];
    if (slot == no_slot) {
      slot = static_cast<uint32_t>(layer.states.size());
      layer.states.push_back(target);
      layer.merits.resize(layer.merits.size() + labels_, Merit::impossible());
    }
    Merge::merge(layer.merits[slot * labels_ + y], merit + cost);
  }
}

template <class Merge>
bool Trellis<Merge>::sweep(Product& product, const Merit& threshold, size_t budget) {
  kept_ = dropped_ = Merit::impossible();
  slot_of_state_.clear();
  std::vector<Merit> entering(labels_, product.at_start());
  size_t bytes = 0;
  for (size_t t = 0; t < layers_.size(); ++t) {
    Layer& layer = layers_[t];
    layer.states.clear();
    layer.merits.clear();
    if (t == 0) advance(product, 0, State(), entering, threshold);
    for (size_t slot = 0; t > 0 && slot < layers_[t - 1].states.size(); ++slot) {
      steps_.forward(t, &layers_[t - 1].merits[slot * labels_], entering.data());
      advance(product, t, layers_[t - 1].states[slot], entering, threshold);
      if (bytes + 2 * (layer.merits.size() * sizeof(Merit) + product.bytes()) > budget) return false;
    }
    if (layer.states.size() > 64) layer.merits.shrink_to_fit();
    bytes += layer.merits.size() * sizeof(Merit);
    for (const State state : layer.states) slot_of_state_[state] = no_slot;
  }
  const Layer& last = layers_.back();
  for (size_t slot = 0; slot < last.states.size(); ++slot) {
    const Merit ending = product.at_end(last.states[slot]);
    for (size_t y = 0; y < labels_; ++y) offer<Merge>(kept_, last.merits[slot * labels_ + y] + ending);
  }
  return true;
}

// An output is traced from its end along the best predecessors. Every other predecessor on the way starts a
// new output, worse by a known amount, and the least worse of those is traced next.
template <class Merge>
std::vector<Decoded> Trellis<Merge>::best(Product& product, size_t count) const {
  struct Branch {
    Merit merit;
    size_t order = 0, parent = 0, token = 0, cell = 0;
    bool operator<(const Branch& other) const {
      return other.merit > merit || (!(merit > other.merit) && order > other.order);
    }
  };
  std::priority_queue<Branch> branches;
  std::vector<Decoded> outputs;
  std::vector<std::pair<Merit, size_t>> options;
  size_t order = 0;
  // Returns the cell of the best option, and queues the others.
  const auto choose = [&](const Merit& whole, size_t token) {
    const auto best =
        std::ranges::min_element(options, [](const auto& a, const auto& b) { return a.first > b.first; });
    for (auto other = options.begin(); outputs.size() < count && other != options.end(); ++other) {
      if (other == best || other->first.violations != best->first.violations) continue;
      const Merit merit{whole.violations, whole.score - (best->first.score - other->first.score)};
      branches.push({merit, order++, outputs.size() - 1, token, other->second});
    }
    return best->second;
  };

  if (!kept_.possible()) return outputs;
  const size_t last = layers_.size() - 1;
  for (size_t slot = 0; slot < layers_[last].states.size(); ++slot) {
    const Merit ending = product.at_end(layers_[last].states[slot]);
    for (size_t cell = slot * labels_; cell < (slot + 1) * labels_; ++cell) {
      const Merit merit = layers_[last].merits[cell] + ending;
      if (merit.possible() && merit.violations == kept_.violations)
        branches.push({merit, order++, 0, last, cell});
    }
  }
  while (outputs.size() < count && !branches.empty()) {
    const Branch branch = branches.top();
    branches.pop();
    outputs.push_back(
        {branch.token == last ? Output(last + 1) : outputs[branch.parent].labels, branch.merit});
    for (size_t t = branch.token, cell = branch.cell;; --t) {
      const size_t label = cell % labels_;
      outputs.back().labels[t] = Label(label);
      if (t == 0) break;
      const Layer& before = layers_[t - 1];
      options.clear();
      for (size_t slot = 0; slot < before.states.size(); ++slot) {
        const auto [cost, target] = product.move(before.states[slot], t, label);
        for (size_t from = 0; target == layers_[t].states[cell / labels_] && from < labels_; ++from) {
          const Merit merit =
              before.merits[slot * labels_ + from] + cost + Merit{0, scores_.step(t)[from * labels_ + label]};
          if (merit.possible()) options.emplace_back(merit, slot * labels_ + from);
        }
      }
      cell = choose(branch.merit, t - 1);
    }
  }
  return outputs;
}

template <class Merge>
std::vector<double> Trellis<Merge>::marginals(Product& product) {
  std::vector<double> result(tokens_.size());
  std::vector<Merit> behind;
  std::vector<Merit> later;
  std::vector<Merit> after(labels_);
  llvm::DenseMap<uint32_t, size_t> later_slots;
  for (size_t t = layers_.size(); t-- > 0;) {
    const Layer& layer = layers_[t];
    const bool is_last = t + 1 == layers_.size();
    behind.assign(layer.merits.size(), Merit::impossible());
    std::vector<Merit> through(labels_, Merit::impossible());
    for (size_t slot = 0; slot < layer.states.size(); ++slot) {
      for (size_t y = 0; !is_last && y < labels_; ++y) {
        const auto [cost, target] = product.move(layer.states[slot], t + 1, y);
        const auto found = later_slots.find(target);
        after[y] = found == later_slots.end()
                       ? Merit::impossible()
                       : cost + tokens_[(t + 1) * labels_ + y] + later[found->second * labels_ + y];
      }
      Merit* rest = &behind[slot * labels_];
      if (is_last) {
        std::fill_n(rest, labels_, product.at_end(layer.states[slot]));
      } else {
        steps_.backward(t + 1, after.data(), rest);
      }
      for (size_t y = 0; y < labels_; ++y) {
        const Merit& before = layer.merits[slot * labels_ + y];
        if (!before.possible()) rest[y] = Merit::impossible();
        offer<Merge>(through[y], before + rest[y]);
      }
    }
    // Dividing by the sum, not subtracting its log, stays right when the scores are too large to add 1 to.
    Merit top = Merit::impossible();
    for (const Merit& merit : through) offer<Best>(top, merit);
    double total = 0;
    for (size_t y = 0; y < labels_; ++y) {
      if (through[y].violations == top.violations)
        total += result[t * labels_ + y] = std::exp(through[y].score - top.score);
    }
    for (size_t y = 0; y < labels_; ++y) result[t * labels_ + y] /= total;
    later.swap(behind);
    later_slots.clear();
    for (size_t slot = 0; slot < layer.states.size(); ++slot) later_slots[layer.states[slot]] = slot;
  }
  return result;
}

template class Trellis<Best>;
template class Trellis<Total>;

}  // namespace hint
