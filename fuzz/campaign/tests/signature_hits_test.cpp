#include "fuzz/campaign/signature_hits.h"
#include "oracle/ir_module.h"

#include <gtest/gtest.h>

namespace addrfuzz {
namespace {

Hit hitWith(Traits traits) { return {.traits = std::move(traits)}; }

TEST(SignatureHits, CountsAHitForTheFindingThatExplainsMostOfIt) {
  SignatureHits hits("first");
  hits.learn({"add", "trunc"}, "narrow");
  hits.learn({"add"}, "plain");
  EXPECT_EQ(hits.count(hitWith({"add", "or", "trunc"}), true), "narrow");
  EXPECT_EQ(hits.count(hitWith({"add", "or"}), true), "plain");
  EXPECT_EQ(hits.count(hitWith({"or"}), true), "first");
  EXPECT_FALSE(hits.forget("narrow"));
  EXPECT_EQ(hits.count(hitWith({"add", "trunc"}), true), "plain");
}

TEST(SignatureHits, KeepsARareStrangerAmongHitsOfAKnownBug) {
  SignatureHits hits("first");
  hits.learn({"trunc"}, "first");
  hits.count(hitWith({"or", "select"}), true);
  hits.count(hitWith({"or"}), true);
  // In a kernel with a known bug, it may only follow from that.
  hits.count(hitWith({}), false);
  for (int hit = 0; hit < 100; ++hit)
    hits.count(hitWith({"trunc"}), false);
  EXPECT_TRUE(hits.keepsStranger());
  EXPECT_EQ(hits.takeKept().traits, Traits{"or"});
  EXPECT_FALSE(hits.keepsStranger());
}

TEST(SignatureHits, TriagesExplainedHitsEverMoreRarely) {
  SignatureHits known("first");
  known.learn({}, "first");

  std::vector<int> triaged;
  for (int hit = 2; hit < 40; ++hit) {
    known.count(hitWith({"or"}), false);
    if (known.isDue()) {
      known.takeKept();
      triaged.push_back(hit);
    }
  }
  EXPECT_EQ(triaged, (std::vector{2, 4, 8, 16, 32}));
}

TEST(Traits, NameWhatFeedsTheAddressThroughACall) {
  const Target target = Target::parse("gfx900");
  const IrModule module(R"(
    define void @f(ptr addrspace(1) %p, i32 %v) {
      %data = mul i32 %v, 3
      store i32 %data, ptr addrspace(1) %p
      ret void
    }
    define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %i) {
      %n = trunc i32 %i to i8
      %unrelated = xor i32 %i, 1
      %q = getelementptr i32, ptr addrspace(1) %p, i8 %n
      call void @f(ptr addrspace(1) %q, i32 %i)
      ret void
    })",
                        target);
  const Kernel kernel(*module.function("k"), target);
  EXPECT_EQ(traitsOf(kernel, {.symptom = "wrong store address", .access = 0}, {target}),
            (Traits{"call in the kernel", "sext", "trunc"}));
  EXPECT_EQ(traitsOf(kernel, {.symptom = "wrong value", .access = 0},
                     {target, Isel::SelectionDag, {"-O0"}}),
            (Traits{"-O0", "call in the kernel", "mul", "sext", "trunc"}));
}

} // namespace
} // namespace addrfuzz
