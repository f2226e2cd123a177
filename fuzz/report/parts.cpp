// The parts that the report's pages share.
#include "fuzz/report/pages.h"

#include <ctime>

namespace addrfuzz {
namespace {

Html badge(std::string_view kind, std::string_view text) {
  return html(R"(<span class="badge {}">{}</span> )", kind, text);
}

} // namespace

std::string downloadName(std::string_view id, std::string_view file) {
  return fmt::format("{}-{}", id, file);
}

Html page(std::string_view title, std::string_view root, const Html &navigation, const Html &body) {
  return html(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0} · addrfuzz</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="{1}report.css">
<script defer src="{1}report.js"></script>
</head>
<body>
<header><a class="brand" href="{1}index.html">addr<b>fuzz</b></a><nav>{2}</nav></header>
<main>
{3}
</main>
<footer>Verdicts come from addrfuzz's model of the hardware. Only a GPU verdict comes from a GPU.</footer>
</body>
</html>
)",
              title, root, navigation, body);
}

Html table(std::initializer_list<std::string_view> headings, const Html &rows) {
  Html head;
  for (const std::string_view heading : headings)
    head += html("<th>{}</th>", heading);
  return html(
      R"(<div class="card scroll"><table><thead><tr>{}</tr></thead><tbody>{}</tbody></table></div>)",
      head, rows);
}

std::string_view statusOf(const SummaryFinding &finding, const Gate &gate) {
  if (!finding.counts())
    return finding.retry.state == FindingState::Fixed ? "fixed" : "refuted";
  if (gate.lists(finding))
    return "baseline";
  if (finding.cause.empty())
    return "untriaged"; // Without a cause, nobody can say whether it is new.
  return finding.knownAs.empty() ? "new" : "known";
}

Html verdictBadge(Verdict verdict) { return badge(nameOf(verdict), nameOf(verdict)); }

Html statusBadges(const SummaryFinding &finding, const Gate &gate) {
  const std::string_view status = statusOf(finding, gate);
  Html badges = badge(status, status);
  if (finding.regression)
    badges += badge("alert", "regression");
  if (finding.retry.state == FindingState::BackAgain)
    badges += badge("alert", nameOf(finding.retry.state));
  if (finding.gpuVerdict() > GpuVerdict::Refuted)
    badges += badge("alert", fmt::format("{} on a GPU", nameOf(*finding.gpuVerdict())));
  return badges;
}

std::string dateOf(Timestamp time) {
  const std::time_t seconds = time / 1000;
  std::tm parts{};
  gmtime_r(&seconds, &parts);
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%Y-%m-%d %H:%M UTC", &parts);
  return text.data();
}

} // namespace addrfuzz
