#include "support/junit.h"
#include "support/markup.h"

#include <gtest/gtest.h>

namespace addrfuzz {
namespace {

TEST(Junit, CountsOutcomesAndKeepsTextText) {
  using enum JunitCase::Outcome;
  const JunitCase cases[] = {{"a", "fine"},
                             {"a", "<2 x i8>", Failed, "\"x\" & 'y'", "</failure>\x1b\xff"},
                             {"b", "later", Skipped, "no GPU"}};
  EXPECT_EQ(printJunit("suite", cases, 1.5), R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="suite" tests="3" failures="1" errors="0" skipped="1" time="1.500">
    <testcase classname="a" name="fine"></testcase>
    <testcase classname="a" name="&lt;2 x i8&gt;"><failure message="&quot;x&quot; &amp; &#39;y&#39;">&lt;/failure&gt;��</failure></testcase>
    <testcase classname="b" name="later"><skipped message="no GPU"></skipped></testcase>
  </testsuite>
</testsuites>
)");
}

TEST(Markup, QuotesForTheShellOnlyWhereItMust) {
  EXPECT_EQ(shellWord("-mattr=+a,-b/c.ll"), "-mattr=+a,-b/c.ll");
  EXPECT_EQ(shellWord(""), "''");
  EXPECT_EQ(shellWord("it's `x`;$y"), R"('it'\''s `x`;$y')");
}

} // namespace
} // namespace addrfuzz
