// corpus/known-bugs against every llc that is installed. Only this file reads the headers.
#include "support/files.h"
#include "triage/baseline.h"
#include "triage/finding.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <sstream>

namespace addrfuzz {
namespace {

struct KnownBugFile {
  std::map<std::string, std::string> header;
  Case stripped;

  explicit KnownBugFile(const std::string &name) {
    std::istringstream lines(readFile("corpus/known-bugs/" + name + ".ll"));
    std::string ir;
    for (std::string line; std::getline(lines, line);) {
      if (!line.starts_with(";"))
        ir += line + "\n";
      else if (const size_t colon = line.find(": "); colon != std::string::npos)
        header[line.substr(2, colon - 2)] = line.substr(colon + 2);
    }
    stripped = makeCase(ir, {Target::parse(header["mcpu"]), iselNamed(header["isel"]).value()}, {});
    if (header["flags"] != "none")
      stripped.flags = {header["flags"]};
  }

  bool lists(const std::string &key, const Llc &llc) const {
    return header.at(key).contains(std::to_string(llc.majorVersion()));
  }
};

const std::vector<std::shared_ptr<const Llc>> &releases() {
  static const auto installed = installedLlcs({.cpuSeconds = 2});
  return installed;
}

std::vector<std::string> knownBugNames() {
  std::vector<std::string> names;
  std::error_code elsewhere;
  for (const auto &entry : std::filesystem::directory_iterator("corpus/known-bugs", elsewhere))
    if (entry.path().extension() == ".ll")
      names.push_back(entry.path().stem());
  std::ranges::sort(names);
  return names;
}

class KnownBugs : public testing::TestWithParam<std::string> {};

TEST_P(KnownBugs, BadReleasesFailAndGoodOnesAgree) {
  const KnownBugFile file(GetParam());
  for (const auto &llc : releases()) {
    const bool isBad = file.lists("bad", *llc);
    if (!isBad && !file.lists("good", *llc))
      continue;
    const KernelResult result =
        check(file.stripped,
              {.compilers = {llc}, .solverSteps = isBad ? CheckOptions().solverSteps : 0})
            .at(0);
    const bool isScaled = GetParam().starts_with("dynalloca") && llc->majorVersion() >= 20;
    if (isBad) {
      EXPECT_TRUE(isFinding(result.verdict())) << "missed, or the bug has gone:\n"
                                               << describe(result);
      EXPECT_EQ(result.verdict() == Verdict::Crash, file.header.at("kind") == "crash")
          << describe(result);
    } else if (!isScaled) {
      EXPECT_EQ(result.verdict(), Verdict::Agree) << describe(result);
    }
  }
}

// Each cause in the list names its pass or its rule, so this tests the blame too.
TEST(KnownBugList, RecognisesEachBugOfTheNewestRelease) {
  const Llc &llc = *releases().back();
  std::set<std::string> causes;
  for (const std::string &name : knownBugNames()) {
    const KnownBugFile file(name);
    if (!file.lists("bad", llc))
      continue;
    const Finding finding = diagnose(file.stripped, llc).value();
    const KnownBug *known = knownBugs().find(finding.cause, llc.version());
    ASSERT_TRUE(known) << name << ": " << finding.cause << "\n" << finding.reduced.ir;
    EXPECT_TRUE(file.header.at("source").starts_with(known->link.empty() ? "none" : known->link))
        << name;
    EXPECT_TRUE(causes.insert(finding.cause).second) << name;
  }
  EXPECT_FALSE(causes.empty());
}

INSTANTIATE_TEST_SUITE_P(Corpus, KnownBugs, testing::ValuesIn(knownBugNames()),
                         [](const auto &named) {
                           std::string name = named.param;
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

} // namespace
} // namespace addrfuzz
