// hint plan and hint step: the graph, run one step at a time.
#include <fmt/core.h>

#include "tests/support/workspace.h"

namespace hint::testing {
namespace {

using Plan = Workspace;

TEST_F(Plan, StepsRunAloneLeaveARunNothingToTrain) {
  output("cp \"$SOURCE\"/examples/harbour/* .");
  const Json plan = run("hint plan harbour.hint --set n=10").json();
  std::vector<std::string> keys;
  std::vector<size_t> done;
  for (const Json& step : plan["steps"]) {
    EXPECT_THAT(step["after"].get<std::vector<size_t>>(), ::testing::IsSubsetOf(done));
    if (!step["cached"]) continue;
    output(fmt::format("hint step harbour.hint {} --set n=10 --cache shared", done.emplace_back(step["id"])));
    keys.push_back(step["key"]);
    EXPECT_THAT(lines_of(output("ls shared")), ::testing::UnorderedElementsAreArray(keys));
  }
  EXPECT_EQ(keys.size(), 4);  // three systems, and the one that gives the labelled data its syntax
  EXPECT_EQ(plan["trials"][1]["title"], "few_labels.hints n=10");

  const std::string entries = "ls -i shared | grep -v note";
  const std::string before = output(entries);
  output(
      "hint run harbour.hint --set n=10 --cache shared --out far; hint run harbour.hint --set n=10 --out "
      "near");
  EXPECT_EQ(output(entries), before);
  output("diff -r far/models near/models");
  EXPECT_THAT(refusal("hint step harbour.hint 99 --cache shared"), HasSubstr("there is no step 99"));
}

TEST_F(Plan, WhatAnExecutorJudgesIsNotCached) {
  const Json plan = run("hint plan \"$SOURCE\"/examples/sums/sums.hint").json();
  ASSERT_EQ(plan["trials"].size(), 2);
  for (const char* list : {"steps", "trials"}) {
    for (const Json& node : plan[list]) EXPECT_EQ(node["cached"], false);
  }
}

}  // namespace
}  // namespace hint::testing
