// docs/hardware-rules.md is the table of rules. ADDRFUZZ_UPDATE_DOCS=1 rewrites it.
#include "oracle/rules.h"
#include "support/files.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

namespace addrfuzz {
namespace {

constexpr std::string_view path = "docs/hardware-rules.md", tableStart = "| Rule | GPUs |";

std::string table() {
  std::string text =
      std::string(tableStart) +
      " What the hardware does | Readings | Confidence | Source |\n|---|---|---|---|---|---|\n";
  for (const HardwareRule &rule : hardwareRules())
    text +=
        fmt::format("| `{}` | {} | {} | {}{} | {} | {} |\n", rule.name, describe(rule.generations),
                    rule.statement, fmt::join(rule.readings, ", "),
                    rule.hasDefault ? "" : " (no default)", nameOf(rule.confidence), rule.source);
  return text;
}

TEST(HardwareRules, ThePageIsTheTable) {
  const std::string page = readFile(path), wanted = page.substr(0, page.find(tableStart)) + table();
  if (std::getenv("ADDRFUZZ_UPDATE_DOCS"))
    writeFileAtomically(path, wanted);
  EXPECT_EQ(readFile(path), wanted);
}

TEST(HardwareRules, EachGenerationHasAtMostOneRowOfARule) {
  for (const HardwareRule &rule : hardwareRules())
    for (const Generation generation : amdgcnGenerations())
      EXPECT_EQ(findRule(rule.name, generation) == &rule, rule.generations.contains(generation))
          << rule.name;
}

} // namespace
} // namespace addrfuzz
