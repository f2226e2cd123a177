// Numbers and findings in words, for the terminal and for the report.
#pragma once

#include "fuzz/campaign/summary.h"

namespace addrfuzz {

/// "12,345"
std::string grouped(uint64_t number);
/// "1 finding", "2,000 findings"
std::string counted(uint64_t number, std::string_view one, std::string_view several = {});
/// "42 s", "3 min 5 s", "2 h 10 min", "3 d 4 h"
std::string duration(double seconds);
/// "0.4%"
std::string percent(double share);
/// The distinct GPUs on which it was hit.
std::vector<std::string> gpusOf(const SummaryFinding &finding);
/// The command that shows the finding again.
std::string reproducerOf(std::string_view program, const FindingRecord &finding,
                         const std::filesystem::path &testCase);

} // namespace addrfuzz
