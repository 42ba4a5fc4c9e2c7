#include "compiler/automata/pattern.h"

#include <fmt/core.h>

#include "runtime/base/lists.h"
#include "runtime/base/match.h"
#include "runtime/base/wording.h"

namespace hint {

std::string to_text(const Pattern& pattern) {
  const auto grouped = [](const Pattern& part) {
    const bool several =
        std::holds_alternative<Concatenation>(part->form) || std::holds_alternative<Alternation>(part->form);
    return several ? "(" + to_text(part) + ")" : to_text(part);
  };
  return match(
      pattern->form,
      [](const Formula& token) { return to_text(token) == "true" ? "_" : "[" + to_text(token) + "]"; },
      [&](const Concatenation& p) { return join(mapped(p.parts, grouped), " "); },
      [&](const Alternation& p) { return join(mapped(p.options, grouped), " | "); },
      [&](const Repetition& p) {
        if (!p.most && p.least < 2) return grouped(p.body) + (p.least == 0 ? "*" : "+");
        return fmt::format("{}{{{},{}}}", grouped(p.body), p.least, p.most ? std::to_string(*p.most) : "");
      });
}

Matcher::Matcher(const Pattern& pattern, Budget& budget) : budget_(budget) {
  closure({build(pattern, accepting)});
}

uint32_t Matcher::add(Node node) {
  budget_.spend(1000);
  nodes_.push_back(std::move(node));
  return static_cast<uint32_t>(nodes_.size() - 1);
}

uint32_t Matcher::build(const Pattern& pattern, uint32_t then) {
  budget_.spend(50);
  return match(
      pattern->form,
      [&](const Formula& token) {
        budget_.spend(200 * token->size);
        const size_t mark = add_unique(mark_texts_, to_text(token));
        if (mark == marks_.size()) marks_.push_back(token);
        return add({mark, {then}});
      },
      [&](const Concatenation& p) {
        for (size_t i = p.parts.size(); i-- > 0;) then = build(p.parts[i], then);
        return then;
      },
      [&](const Alternation& p) {
        return add({{}, mapped(p.options, [&](const Pattern& option) { return build(option, then); })});
      },
      [&](const Repetition& p) {
        uint32_t start = then;
        if (p.most) {
          for (size_t i = p.least; i < *p.most; ++i) start = add({{}, {build(p.body, start), then}});
        } else {
          start = add({{}, {then}});
          const uint32_t body = build(p.body, start);
          nodes_[start].next.push_back(body);
        }
        for (size_t i = 0; i < p.least; ++i) start = build(p.body, start);
        return start;
      });
}

uint32_t Matcher::closure(std::vector<uint32_t> pending) {
  std::vector<bool> seen(nodes_.size());
  std::vector<uint32_t> subset;
  budget_.spend(100 + nodes_.size() / 16);
  while (!pending.empty()) {
    const uint32_t node = pending.back();
    pending.pop_back();
    if (seen[node]) continue;
    seen[node] = true;
    budget_.spend(30);
    if (node == accepting || nodes_[node].mark) {
      subset.push_back(node);
    } else {
      append(pending, nodes_[node].next);
    }
  }
  sort_unique(subset);
  return subsets_.intern(subset);
}

uint32_t Matcher::step(uint32_t state, uint64_t truths) {
  std::vector<uint32_t> moved;
  for (const uint32_t index : subsets_[state]) {
    const Node& node = nodes_[index];
    if (node.mark && (truths >> *node.mark & 1U) != 0) moved.push_back(node.next[0]);
  }
  return closure(std::move(moved));
}

}  // namespace hint
