// The hand-written tables and the pruned Viterbi, against plain ones.
#include <gtest/gtest.h>

#include <map>

#include "runtime/base/key_table.h"
#include "runtime/data/vocabulary.h"
#include "runtime/inference/lattice.h"
#include "runtime/model/bytes.h"

namespace hint::testing {
namespace {

TEST(KeyTable, AgreesWithAMapAlsoWhenKeysCrowdTogether) {
  Random random(1);
  KeyTable table;
  std::map<uint64_t, uint32_t> plain;
  for (uint32_t i = 0; i < 20'000; ++i) {
    const uint64_t key = i % 20 == 0 ? random.below(50) - 25 : scramble(random.below(10'000));
    ASSERT_EQ(table.find(key), plain.contains(key) ? plain[key] : KeyTable::absent);
    ASSERT_EQ(table.find_or_add(key, [&] { return i; }), plain.emplace(key, i).first->second);
  }
}

TEST(Vocabulary, TellsApartTextsOfEveryLengthThatDifferInOneByte) {
  std::vector<std::string> texts;
  for (size_t length = 0; length <= 20; ++length) {
    texts.emplace_back(length, '\0');
    for (size_t at = 0; at < length; ++at) texts.emplace_back(length, '\0')[at] = '\x80';
  }
  Vocabulary vocabulary;
  std::vector<uint32_t> ids;
  vocabulary.intern(std::vector<std::string_view>(texts.begin(), texts.end()), ids);
  for (uint32_t i = 0; i < texts.size(); ++i) {
    EXPECT_EQ(ids[i], i);
    EXPECT_EQ(vocabulary.find(texts[i]), i);
    EXPECT_EQ(vocabulary[i], texts[i]);
  }
}

TEST(Bytes, NumbersOfEveryWidthComeBack) {
  ByteWriter out;
  for (unsigned bits = 63; bits-- > 0;) {
    for (const uint64_t less : {0, 1}) out.number((uint64_t{1} << bits) - less);
  }
  ByteReader in(out.bytes());
  for (unsigned bits = 63; bits-- > 0;) {
    EXPECT_EQ(in.number(UINT64_MAX), uint64_t{1} << bits);
    EXPECT_EQ(in.small_number(UINT64_MAX), (uint64_t{1} << bits) - 1);
  }
  EXPECT_TRUE(in.at_end());
}

TEST(Viterbi, FindsTheBestPathAmongManyLabels) {
  constexpr size_t labels = 70;
  Random random(1);
  for (size_t round = 0; round < 30; ++round) {
    const auto fill = [&](float* row, size_t range) {
      for (size_t y = 0; y < kernels::stride_for(labels); ++y) {
        const bool banned = y >= labels || (round % 3 == 0 && random.below(100) == 0);
        row[y] = banned ? forbidden : static_cast<float>(random.below(range));
      }
    };
    Lattice lattice(labels);
    Transitions shared;
    float* steps = shared.rewrite(labels * lattice.stride());
    for (size_t a = 0; a < labels; ++a) fill(steps + a * lattice.stride(), 20);
    lattice.reset(40, shared);
    fill(lattice.own_step(7), 100);
    std::vector<float> best(labels);
    for (size_t t = 0; t < lattice.length(); ++t) {
      fill(lattice.emissions(t), 100);
      std::vector<float> next(labels, t == 0 ? 0 : forbidden);
      for (size_t b = 0; b < labels; ++b) {
        for (size_t a = 0; t > 0 && a < labels; ++a)
          next[b] = std::max(next[b], best[a] + lattice.step(t).scores()[a * lattice.stride() + b]);
        next[b] += lattice.emissions(t)[b];
      }
      best = next;
    }
    Output path;
    ASSERT_TRUE(lattice.best(path));
    EXPECT_EQ(lattice.score(path), std::ranges::max(best));
  }
}

}  // namespace
}  // namespace hint::testing
