#include "support/junit.h"

#include "support/markup.h"

#include <fmt/core.h>

#include <algorithm>

namespace addrfuzz {

std::string printJunit(std::string_view suite, std::span<const JunitCase> cases, double seconds) {
  using enum JunitCase::Outcome;
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"{}\" "
      "time=\"{:.3f}\">\n",
      escapeMarkup(suite), cases.size(), std::ranges::count(cases, Failed, &JunitCase::outcome),
      std::ranges::count(cases, Skipped, &JunitCase::outcome), seconds);
  for (const JunitCase &test : cases) {
    xml += fmt::format(R"(    <testcase classname="{}" name="{}">)", escapeMarkup(test.group),
                       escapeMarkup(test.name));
    if (test.outcome != Passed)
      xml += fmt::format(R"(<{0} message="{1}">{2}</{0}>)",
                         test.outcome == Failed ? "failure" : "skipped", escapeMarkup(test.message),
                         escapeMarkup(test.details));
    else if (!test.details.empty())
      xml += fmt::format("<system-out>{}</system-out>", escapeMarkup(test.details));
    xml += "</testcase>\n";
  }
  return xml + "  </testsuite>\n</testsuites>\n";
}

} // namespace addrfuzz
