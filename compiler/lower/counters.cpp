#include "compiler/lower/counters.h"

#include <algorithm>

#include "runtime/base/lists.h"
#include "runtime/base/match.h"

namespace hint {
namespace {

bool bit(uint64_t truths, unsigned index) { return (truths >> index & 1U) != 0; }
uint32_t one_if(bool condition) { return condition ? 1 : 0; }
uint32_t nothing_more(uint32_t /*state*/) { return 0; }

/// Follows one span at a time, from state 0.
struct SpanJudge {
  std::vector<Formula> marks;
  std::function<uint32_t(uint32_t state, uint64_t truths, bool first)> step;
  /// `after` are the truths at the token after the span, all false if there is none.
  std::function<bool(uint32_t state, uint64_t after)> offends;
};

/// Of the other span set in a relation, whose marks are `inside` and `begins`.
bool continues(uint64_t truths) { return bit(truths, 0) && !bit(truths, 1); }

SpanJudge covering(const SpanSet& other) {
  enum Phase : uint32_t { none, begun, whole };
  const auto has_whole = [](uint32_t phase, uint64_t next) {
    return phase == whole || (phase == begun && !continues(next));
  };
  const auto step = [=](uint32_t phase, uint64_t truths, bool) -> uint32_t {
    return has_whole(phase, truths) ? whole : phase == begun || bit(truths, 1) ? begun : none;
  };
  return {{other.inside, other.begins}, step, std::not_fn(has_whole)};
}

SpanJudge judge_of(const Relation& relation, Budget& /*budget*/) {
  using Kind = Relation::Kind;
  const Kind kind = relation.kind;
  if (kind == Kind::covers) return covering(relation.other);
  const auto step = [=](uint32_t failed, uint64_t truths, bool first) {
    const bool fine = kind == Kind::avoids ? !bit(truths, 0)
                      : !first             ? continues(truths)
                                           : bit(truths, kind == Kind::aligns ? 1 : 0);
    return failed | one_if(!fine);
  };
  return {{relation.other.inside, relation.other.begins}, step, [=](uint32_t failed, uint64_t after) {
            return failed != 0 || (kind == Kind::aligns && continues(after));
          }};
}

SpanJudge judge_of(const Formula& wanted, Budget& /*budget*/) {
  return {{wanted},
          [](uint32_t found, uint64_t truths, bool) { return found | one_if(bit(truths, 0)); },
          [](uint32_t found, uint64_t) { return found == 0; }};
}

SpanJudge judge_of(const Bounds& bounds, Budget& /*budget*/) {
  return {{},
          [=](uint32_t length, uint64_t, bool) { return length + one_if(length < bounds.horizon()); },
          [=](uint32_t length, uint64_t) { return bounds.distance(length) > 0; }};
}

SpanJudge judge_of(const Pattern& pattern, Budget& budget) {
  const auto matcher = std::make_shared<Matcher>(pattern, budget);
  return {matcher->marks(),
          [=](uint32_t state, uint64_t truths, bool) { return matcher->step(state, truths); },
          [=](uint32_t state, uint64_t) { return !matcher->accepts(state); }};
}

}  // namespace

Counter counter_of(const Always& always, Budget& /*budget*/) {
  return {{always.formula}, [](uint32_t&, uint64_t truths) { return one_if(!bit(truths, 0)); }, nothing_more};
}

Counter counter_of(const Count& count, Budget& /*budget*/) {
  const Bounds bounds = count.bounds;
  const auto step = [=](uint32_t& seen, uint64_t truths) {
    if (!bit(truths, 0)) return 0U;
    if (seen == bounds.most) return 1U;
    seen += one_if(seen < bounds.horizon());
    return 0U;
  };
  return {{count.formula}, step, [=](uint32_t seen) { return static_cast<uint32_t>(bounds.distance(seen)); }};
}

Counter counter_of(const Before& before, Budget& /*budget*/) {
  enum Phase : uint32_t { early, late, broken };
  const auto step = [](uint32_t& phase, uint64_t truths) {
    if (phase == early && bit(truths, 1)) phase = late;
    if (phase != late || !bit(truths, 0)) return 0U;
    phase = broken;
    return 1U;
  };
  return {{before.first.inside, before.second.inside}, step, nothing_more};
}

Counter counter_of(const Follows& follows, Budget& budget) {
  const auto matcher = std::make_shared<Matcher>(follows.pattern, budget);
  const auto step = [=](uint32_t& state, uint64_t truths) {
    state = matcher->step(state, truths);
    return 0U;
  };
  return {matcher->marks(), step, [=](uint32_t state) { return one_if(!matcher->accepts(state)); }};
}

// State 0 is outside any span, and any other is one more than the judge's. A span is counted when it closes.
Counter counter_of(const EachSpan& each, Budget& budget) {
  const SpanJudge judge = match(each.demand, [&](const auto& demand) { return judge_of(demand, budget); });
  const auto close = [=](uint32_t state, uint64_t after) {
    return one_if(state > 0 && judge.offends(state - 1, after));
  };
  const auto step = [=](uint32_t& state, uint64_t truths) {
    const bool goes_on = state > 0 && bit(truths, 0) && !bit(truths, 1);
    const uint32_t violations = goes_on ? 0 : close(state, truths >> 2U);
    state = bit(truths, 0) ? 1 + judge.step(goes_on ? state - 1 : 0, truths >> 2U, !goes_on) : 0;
    return violations;
  };
  Counter counter{
      {each.spans.inside, each.spans.begins}, step, [=](uint32_t state) { return close(state, 0); }};
  append(counter.marks, judge.marks);
  return counter;
}

}  // namespace hint
