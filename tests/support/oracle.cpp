#include "tests/support/oracle.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "runtime/base/lists.h"

namespace hint::testing {

const char* const oracle_declarations = R"(
alphabet Pos { N, V }
alphabet Ent { PER, LOC }
alphabet Chunk { NP }
task pos: tags Pos
task ent: spans Ent
task chunk: spans Chunk
lexicon known = { "a b", "a", "b b c" }
)";

namespace {

/// A sample, and the label that the innermost `forall` has chosen.
struct World {
  const Sample& sample;
  std::string chosen;

  int size() const { return static_cast<int>(sample.at("word").size()); }
  std::string at(const char* column, int t) const { return t >= 0 && t < size() ? sample.at(column)[t] : ""; }
};
using Spans = std::vector<std::pair<int, int>>;

template <class Signature>
struct Part {
  std::string text;
  std::function<Signature> meaning;
};
using SpanPart = Part<Spans(const World&)>;
using TokenPart = Part<bool(const World&, int)>;
/// Where a match that starts at a position can end.
using PatternPart = Part<std::set<int>(const World&, int)>;
using WholePart = Part<Verdict(const World&)>;

Spans spans_in(const World& w, const char* column, const std::string& type) {
  Spans spans;
  for (int t = 0; t < w.size(); ++t) {
    const std::string tag = w.at(column, t);
    if (tag == "O" || (!type.empty() && tag.substr(2) != type)) continue;
    if (tag[0] == 'B') spans.emplace_back(t, t);
    spans.back().second = t + 1;
  }
  return spans;
}

Spans known_phrases(const World& w) {
  Spans spans;
  for (int t = 0; t < w.size(); ++t) {
    const std::string ahead = w.at("word", t) + w.at("word", t + 1) + w.at("word", t + 2);
    const int length = ahead == "bbc" ? 3 : ahead.starts_with("ab") ? 2 : ahead.starts_with("a") ? 1 : 0;
    if (length > 0) spans.emplace_back(t, t + length);
    t += std::max(length - 1, 0);
  }
  return spans;
}

bool connect(const std::string& op, bool a, bool b) {
  return op == "and" ? a && b : op == "implies" ? !a || b : op == "iff" ? a == b : a || b;
}

bool compares(const std::string& op, int a, int b) {
  return op == "<"    ? a < b
         : op == "<=" ? a <= b
         : op == "==" ? a == b
         : op == "!=" ? a != b
         : op == ">=" ? a >= b
                      : a > b;
}

Verdict one_unless(bool holds) { return {holds ? 0U : 1U}; }

class Generator {
 public:
  explicit Generator(Random& random) : random_(random) {}

  WholePart whole(int depth) {
    const size_t choice = random_.below(depth > 0 ? 13 : 9);
    if (choice < 2) return always(token(depth + 1), choice == 0);
    if (choice < 4) return counted(depth);
    if (choice < 7) return each_span(depth);
    if (choice == 7) return before();
    if (choice == 8) {
      const PatternPart p = pattern(2);
      return {"sequence(" + p.text + ")",
              [=](const World& w) { return one_unless(p.meaning(w, 0).contains(w.size())); }};
    }
    if (choice == 9) return for_all(depth);
    const WholePart a = whole(depth - 1);
    if (choice == 10)
      return {"not (" + a.text + ")",
              [=](const World& w) { return one_unless(a.meaning(w).violations > 0); }};
    const WholePart b = whole(depth - 1);
    const std::string op = pick({"and", "and", "or", "implies", "iff", "unless"});
    return {fmt::format("({}) {} ({})", a.text, op, b.text), [=](const World& w) {
              return op == "and" ? sum(a.meaning(w), b.meaning(w))
                                 : one_unless(connect(op, a.meaning(w).violations == 0,
                                                      b.meaning(w).violations == 0));
            }};
  }

 private:
  std::string pick(const Labels& options) { return options[random_.below(options.size())]; }

  static Verdict sum(Verdict a, const Verdict& b) {
    append(a.blamed, b.blamed);
    return {a.violations + b.violations, a.blamed};
  }

  SpanPart spans() {
    const std::string text = quantified_ && random_.below(2) == 0
                                 ? "t"
                                 : pick({"ent", "PER", "ent.LOC", "ent.{PER, LOC}", "NP", "chunk", "known"});
    return {text, [=](const World& w) {
              if (text == "known") return known_phrases(w);
              if (text == "NP" || text == "chunk") return spans_in(w, "chunk", "");
              return spans_in(w, "ent",
                              text == "t"         ? w.chosen
                              : text == "PER"     ? "PER"
                              : text == "ent.LOC" ? "LOC"
                                                  : "");
            }};
  }

  TokenPart atom() {
    const std::vector<TokenPart> fixed{
        {"N", [](const World& w, int t) { return w.at("pos", t) == "N"; }},
        {"pos[1] == \"V\"", [](const World& w, int t) { return w.at("pos", t + 1) == "V"; }},
        {"pos matches /N|X/", [](const World& w, int t) { return w.at("pos", t) == "N"; }},
        {"word == \"a\"", [](const World& w, int t) { return w.at("word", t) == "a"; }},
        {"word[-1] != \"b\"", [](const World& w, int t) { return t > 0 && w.at("word", t - 1) != "b"; }},
        {R"(lower(word[2]) in {"a", "c"})",
         [](const World& w, int t) { return w.at("word", t + 2) == "a" || w.at("word", t + 2) == "c"; }},
        {"word in known", [](const World& w, int t) { return w.at("word", t) == "a"; }},
        {"word matches /[bc]/", [](const World& w, int t) { return w.at("word", t) != "a"; }},
        {"first", [](const World&, int t) { return t == 0; }},
        {"last", [](const World& w, int t) { return t + 1 == w.size(); }},
    };
    if (random_.below(2) == 0) return fixed[random_.below(fixed.size())];
    const SpanPart s = spans();
    const std::string op = pick({"", "inside ", "begins ", "ends "});
    return {op + s.text, [=](const World& w, int t) {
              return std::ranges::any_of(s.meaning(w), [&](const auto& span) {
                return op == "begins " ? t == span.first
                       : op == "ends " ? t + 1 == span.second
                                       : span.first <= t && t < span.second;
              });
            }};
  }

  TokenPart token(int depth) {
    const size_t choice = depth > 0 ? random_.below(6) : 0;
    if (choice == 0) return atom();
    const TokenPart a = token(depth - 1);
    if (choice == 1) return {"not (" + a.text + ")", [=](const World& w, int t) { return !a.meaning(w, t); }};
    if (choice == 2)
      return {"prev (" + a.text + ")", [=](const World& w, int t) { return t > 0 && a.meaning(w, t - 1); }};
    if (choice == 3)
      return {"next (" + a.text + ")",
              [=](const World& w, int t) { return t + 1 < w.size() && a.meaning(w, t + 1); }};
    const TokenPart b = token(depth - 1);
    const std::string op = pick({"and", "or", "implies", "iff", "unless"});
    return {fmt::format("({}) {} ({})", a.text, op, b.text),
            [=](const World& w, int t) { return connect(op, a.meaning(w, t), b.meaning(w, t)); }};
  }

  static std::set<int> after(const PatternPart& p, const World& w, const std::set<int>& starts) {
    std::set<int> ends;
    for (const int start : starts) ends.merge(p.meaning(w, start));
    return ends;
  }

  PatternPart pattern(int depth) {
    const size_t choice = depth > 0 ? random_.below(5) : 0;
    if (choice == 0) {
      const bool any = random_.below(4) == 0;
      const TokenPart f = token(1);
      return {any ? "_" : "[" + f.text + "]", [=](const World& w, int t) {
                return t < w.size() && (any || f.meaning(w, t)) ? std::set{t + 1} : std::set<int>();
              }};
    }
    const PatternPart a = pattern(depth - 1);
    if (choice < 3) {
      const std::vector<std::tuple<const char*, int, int>> repeats{
          {"*", 0, 9}, {"+", 1, 9}, {"?", 0, 1}, {"{2}", 2, 2}, {"{1,3}", 1, 3}, {"{2,}", 2, 9}};
      const auto repeat = repeats[random_.below(repeats.size())];
      return {"(" + a.text + ")" + std::get<0>(repeat), [=](const World& w, int t) {
                std::set<int> ends;
                std::set<int> reached{t};
                for (int n = 0; n <= std::get<2>(repeat); ++n, reached = after(a, w, reached)) {
                  if (n >= std::get<1>(repeat)) ends.insert(reached.begin(), reached.end());
                }
                return ends;
              }};
    }
    const PatternPart b = pattern(depth - 1);
    if (choice == 3)
      return {a.text + " " + b.text, [=](const World& w, int t) { return after(b, w, a.meaning(w, t)); }};
    return {"(" + a.text + " | " + b.text + ")", [=](const World& w, int t) {
              std::set<int> ends = a.meaning(w, t);
              ends.merge(b.meaning(w, t));
              return ends;
            }};
  }

  static WholePart always(const TokenPart& f, bool wanted) {
    return {(wanted ? "always (" : "never (") + f.text + ")", [=](const World& w) {
              Verdict verdict;
              for (int t = 0; t < w.size(); ++t) {
                if (f.meaning(w, t) != wanted) verdict = sum(verdict, {1, {static_cast<uint32_t>(t)}});
              }
              return verdict;
            }};
  }

  std::pair<std::string, int> comparison() {
    const std::string op = pick({"<", "<=", "==", "!=", ">=", ">"});
    return {op, static_cast<int>(random_.below(3)) + (op == "<" ? 1 : 0)};
  }

  WholePart counted(int depth) {
    const TokenPart f = token(depth);
    const SpanPart s = spans();
    const size_t kind = random_.below(3);
    const auto limit = kind == 0 ? std::pair<std::string, int>{">=", 1} : comparison();
    const std::string number = kind == 1 ? "count(" + s.text + ")" : "tokens(" + f.text + ")";
    return {
        kind == 0 ? "exists (" + f.text + ")" : fmt::format("{} {} {}", number, limit.first, limit.second),
        [=](const World& w) {
          int n = kind == 1 ? static_cast<int>(s.meaning(w).size()) : 0;
          for (int t = 0; kind != 1 && t < w.size(); ++t) n += f.meaning(w, t) ? 1 : 0;
          int distance = 99;
          for (int m = 0; m < 20; ++m)
            distance =
                compares(limit.first, m, limit.second) ? std::min(distance, std::abs(m - n)) : distance;
          return Verdict{static_cast<size_t>(distance)};
        }};
  }

  WholePart each_span(int depth) {
    const SpanPart s = spans();
    const SpanPart other = spans();
    const TokenPart f = token(depth);
    const PatternPart p = pattern(2);
    const auto limit = comparison();
    const std::string op = pick({"within", "aligns", "avoids", "covers", "has", "is", "length"});
    const auto fine = [=](const World& w, int begin, int end) {
      if (op == "length") return compares(limit.first, end - begin, limit.second);
      if (op == "is") return p.meaning(w, begin).contains(end);
      bool any = false;
      for (int t = begin; op == "has" && t < end; ++t) any = any || f.meaning(w, t);
      for (const auto& [b, e] : op == "has" ? Spans() : other.meaning(w)) {
        any = any || (op == "within"   ? b <= begin && end <= e
                      : op == "aligns" ? b == begin && e == end
                      : op == "covers" ? begin <= b && e <= end
                                       : b < end && begin < e);
      }
      return any != (op == "avoids");
    };
    const std::string text =
        op == "length"              ? fmt::format("length({}) {} {}", s.text, limit.first, limit.second)
        : op == "has" || op == "is" ? fmt::format("each {} {} ({})", s.text, op, op == "is" ? p.text : f.text)
                                    : fmt::format("{} {} {}", s.text, op, other.text);
    return {text, [=](const World& w) {
              Verdict verdict;
              for (const auto& [begin, end] : s.meaning(w)) {
                if (fine(w, begin, end)) continue;
                ++verdict.violations;
                for (int t = begin; t < end; ++t) verdict.blamed.push_back(t);
              }
              return verdict;
            }};
  }

  WholePart before() {
    const SpanPart a = spans();
    const SpanPart b = spans();
    return {a.text + " before " + b.text, [=](const World& w) {
              return one_unless(a.meaning(w).empty() || b.meaning(w).empty() ||
                                a.meaning(w).back().second <= b.meaning(w).front().first);
            }};
  }

  WholePart for_all(int depth) {
    const bool outer = std::exchange(quantified_, true);
    const WholePart body = whole(depth - 1);
    quantified_ = outer;
    return {"forall t in labels(ent): " + body.text, [=](const World& w) {
              return sum(body.meaning({w.sample, "PER"}), body.meaning({w.sample, "LOC"}));
            }};
  }

  Random& random_;
  bool quantified_ = false;
};

bool may_follow(const Labels& before, const std::string& value) {
  return !value.starts_with("I-") || (!before.empty() && before.back().substr(1) == value.substr(1));
}

}  // namespace

Labels values_of(const std::string& column) {
  if (column == "word") return {"a", "b", "c"};
  if (column == "pos") return {"N", "V"};
  return column == "ent" ? Labels{"O", "B-PER", "I-PER", "B-LOC", "I-LOC"} : Labels{"O", "B-NP", "I-NP"};
}

std::vector<Labels> all_columns(const std::string& column, size_t length) {
  if (length == 0) return {{}};
  std::vector<Labels> all;
  for (const Labels& shorter : all_columns(column, length - 1)) {
    for (const std::string& value : values_of(column)) {
      if (may_follow(shorter, value)) all.emplace_back(shorter).push_back(value);
    }
  }
  return all;
}

Sample random_sample(Random& random, size_t length) {
  Sample sample;
  for (const char* column : {"word", "pos", "ent", "chunk"}) {
    const Labels values = values_of(column);
    for (Labels& labels = sample[column]; labels.size() < length;) {
      if (const std::string& value = values[random.below(values.size())]; may_follow(labels, value))
        labels.push_back(value);
    }
  }
  return sample;
}

RandomFormula random_formula(Random& random, int depth) {
  const WholePart whole = Generator(random).whole(depth);
  return {whole.text, [=](const Sample& sample) {
            Verdict verdict = whole.meaning({sample, ""});
            sort_unique(verdict.blamed);
            return verdict;
          }};
}

}  // namespace hint::testing
