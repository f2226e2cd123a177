// The report's two kinds of page, and the parts that they share.
#pragma once

#include "fuzz/campaign/gate.h"
#include "fuzz/report/html.h"

namespace addrfuzz {

/// A finding's files that are copied beside its page.
inline constexpr std::string_view downloads[] = {finding_file::testCase, finding_file::report,
                                                 finding_file::litTest};
std::string downloadName(std::string_view id, std::string_view file);

/// The ids before and after a finding in the list; empty at its ends.
struct Neighbours {
  std::string previous, next;
};

Html indexPage(std::string_view campaign, const Summary &summary, const Gate &gate);
Html findingPage(const SummaryFinding &finding, const FindingFiles &files, const Gate &gate,
                 const Neighbours &neighbours);

/// `root` leads from the page to the site's top, such as "../".
Html page(std::string_view title, std::string_view root, const Html &navigation, const Html &body);
Html table(std::initializer_list<std::string_view> headings, const Html &rows);
/// One of "new", "untriaged", "known", "baseline", "fixed" and "refuted".
std::string_view statusOf(const SummaryFinding &finding, const Gate &gate);
Html verdictBadge(Verdict verdict);
Html statusBadges(const SummaryFinding &finding, const Gate &gate);
/// In UTC, to the minute.
std::string dateOf(Timestamp time);

} // namespace addrfuzz
