#include "compiler/automata/minimise.h"

#include <numeric>
#include <queue>

#include "runtime/base/tuples.h"

namespace hint {
namespace {

/// The states with an arc into each state on each letter.
class Predecessors {
 public:
  explicit Predecessors(const Automaton& automaton)
      : letters_(automaton.letters), starts_(automaton.arcs.size() + 1), sources_(automaton.arcs.size()) {
    const auto key = [&](size_t arc) {
      return size_t{automaton.arcs[arc].target} * letters_ + arc % letters_;
    };
    for (size_t arc = 0; arc < sources_.size(); ++arc) ++starts_[key(arc)];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (size_t arc = 0; arc < sources_.size(); ++arc) sources_[--starts_[key(arc)]] = State(arc / letters_);
  }

  std::span<const State> of(size_t state, size_t letter) const {
    const size_t key = state * letters_ + letter;
    return {sources_.data() + starts_[key], starts_[key + 1] - starts_[key]};
  }

 private:
  size_t letters_;
  std::vector<uint32_t> starts_;
  std::vector<State> sources_;
};

/// Blocks of states, each a range of `order` with its marked states in front.
struct Partition {
  struct Block {
    size_t begin = 0, marked = 0, end = 0;
  };
  std::vector<Block> blocks;
  std::vector<size_t> order, position, block_of, touched;

  explicit Partition(size_t states) : blocks{{0, 0, states}}, order(states), block_of(states) {
    std::iota(order.begin(), order.end(), 0);
    position = order;
  }

  /// At most once for a state between splits.
  void mark(size_t state) {
    Block& block = blocks[block_of[state]];
    if (block.marked == block.begin) touched.push_back(block_of[state]);
    const size_t other = order[block.marked++];
    std::swap(order[position[state]], order[position[other]]);
    std::swap(position[state], position[other]);
  }

  /// Parts the marked states from the others. The smaller part becomes a new block, at the end.
  void split() {
    for (const size_t b : touched) {
      const auto [begin, middle, end] = blocks[b];
      blocks[b].marked = begin;
      if (middle == end) continue;
      const Block front{begin, begin, middle};
      const Block back{middle, middle, end};
      const bool front_smaller = middle - begin <= end - middle;
      blocks[b] = front_smaller ? back : front;
      const Block& added = blocks.emplace_back(front_smaller ? front : back);
      for (size_t i = added.begin; i < added.end; ++i) block_of[order[i]] = blocks.size() - 1;
    }
    touched.clear();
  }
};

Partition by_violations(const Automaton& automaton) {
  Tuples signatures;
  std::vector<std::vector<size_t>> groups;
  std::vector<uint32_t> signature;
  for (size_t s = 0; s < automaton.states(); ++s) {
    signature.assign(automaton.tail_of(State(s)).begin(), automaton.tail_of(State(s)).end());
    for (uint32_t letter = 0; letter < automaton.letters; ++letter)
      signature.push_back(automaton.arc(State(s), letter).violations);
    const uint32_t group = signatures.intern(signature);
    groups.resize(signatures.size());
    groups[group].push_back(s);
  }
  Partition partition(automaton.states());
  for (const std::vector<size_t>& group : groups) {
    for (const size_t state : group) partition.mark(state);
    partition.split();
  }
  return partition;
}

/// Shortest paths to the end, by Dijkstra's algorithm.
std::vector<uint32_t> unavoidable_violations(const Automaton& automaton) {
  const Predecessors predecessors(automaton);
  std::vector<uint32_t> least;
  using Entry = std::pair<uint32_t, size_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  for (size_t s = 0; s < automaton.states(); ++s)
    queue.emplace(least.emplace_back(automaton.at_end(State(s))), s);
  while (!queue.empty()) {
    const auto [violations, state] = queue.top();
    queue.pop();
    for (uint32_t letter = 0; violations == least[state] && letter < automaton.letters; ++letter) {
      for (const State source : predecessors.of(state, letter)) {
        const uint32_t through = violations + automaton.arc(source, letter).violations;
        if (through < least[source]) queue.emplace(least[source] = through, source);
      }
    }
  }
  return least;
}

}  // namespace

Automaton minimised(const Automaton& automaton) {
  const Predecessors predecessors(automaton);
  Partition partition = by_violations(automaton);
  for (size_t b = 0; b < partition.blocks.size(); ++b) {
    const std::vector<size_t> splitter(partition.order.data() + partition.blocks[b].begin,
                                       partition.order.data() + partition.blocks[b].end);
    for (size_t letter = 0; letter < automaton.letters; ++letter) {
      for (const size_t state : splitter) {
        for (const State source : predecessors.of(state, letter)) partition.mark(source);
      }
      partition.split();
    }
  }

  Automaton result{automaton.letters, automaton.delay};
  std::vector<State> members{State()};
  std::vector<uint32_t> number(partition.blocks.size(), UINT32_MAX);
  number[partition.block_of[0]] = 0;
  for (size_t i = 0; i < members.size(); ++i) {
    for (uint32_t letter = 0; letter < automaton.letters; ++letter) {
      const Arc& arc = automaton.arc(members[i], letter);
      uint32_t& target = number[partition.block_of[arc.target]];
      if (target == UINT32_MAX) {
        target = static_cast<uint32_t>(members.size());
        members.push_back(arc.target);
      }
      result.arcs.push_back({State(target), arc.violations});
    }
    for (const uint32_t violations : automaton.tail_of(members[i])) result.tail.push_back(violations);
  }
  result.unavoidable = unavoidable_violations(result);
  return result;
}

}  // namespace hint
