// The report's first page: totals, the findings with their filters, and how the campaign went.
#include "fuzz/campaign/wording.h"
#include "fuzz/report/charts.h"
#include "fuzz/report/pages.h"

#include <algorithm>
#include <set>

namespace addrfuzz {
namespace {

constexpr size_t shownRuns = 12, shownReasons = 8;

Html tile(std::string_view value, std::string_view label) {
  return html(R"(<div class="card tile"><b>{}</b><span>{}</span></div>)", value, label);
}

Html tiles(const Summary &summary, const Gate &gate) {
  const uint64_t fresh =
      std::ranges::count_if(summary.findings, [&](const SummaryFinding &finding) {
        return statusOf(finding, gate) == "new";
      });
  const Tally &tally = summary.tally;
  return html(R"(<div class="tiles">{}{}{}{}{}{}</div>)", tile(grouped(fresh), "new findings"),
              tile(grouped(summary.findings.size()), "findings in all"),
              tile(grouped(tally.kernels), "kernels judged"),
              tile(grouped(tally.accesses), "accesses judged"),
              tile(percent(tally.inconclusiveRate()), "inconclusive"),
              tile(duration(summary.seconds), "in " + counted(summary.runs.size(), "run")));
}

/// What a finding can be filtered by: for each filter, its values.
using Facets = std::vector<std::pair<std::string_view, std::vector<std::string>>>;

Facets facetsOf(const SummaryFinding &finding, const Gate &gate) {
  std::set<std::string> selectors;
  for (const auto &[sighting, hits] : finding.sightings)
    selectors.emplace(partsOfSighting(sighting)[1]);
  return {{"verdict", {std::string(nameOf(finding.verdict))}},
          {"status", {std::string(statusOf(finding, gate))}},
          {"family", {std::string(nameOf(finding.family))}},
          {"gpu", gpusOf(finding)},
          {"selector", {selectors.begin(), selectors.end()}}};
}

Html findingRow(const SummaryFinding &finding, const Facets &facets, const Gate &gate) {
  Html attributes;
  for (const auto &[name, values] : facets)
    attributes += html(R"( data-{}="{}")", name, fmt::to_string(fmt::join(values, " ")));
  return html(R"(<li{0}><div>{1}</div><div><a href="findings/{2}.html">{3}</a> {4}
<p><code>{2}</code> · {5} · {6} · {7}</p></div><div class="hits">{8}<p>{9}</p></div></li>
)",
              attributes, verdictBadge(finding.verdict), finding.id, finding.title,
              statusBadges(finding, gate), nameOf(finding.family),
              fmt::to_string(fmt::join(facets.back().second, ", ")),
              fmt::to_string(fmt::join(gpusOf(finding), " ")), counted(finding.hits, "hit"),
              dateOf(finding.time));
}

Html findingList(const Summary &summary, const Gate &gate) {
  if (summary.findings.empty())
    return html(R"(<p class="card empty">No findings so far.</p>)");
  Html rows, filters;
  std::map<std::string_view, Counts> choices;
  for (const SummaryFinding &finding : summary.findings) {
    const Facets facets = facetsOf(finding, gate);
    rows += findingRow(finding, facets, gate);
    for (const auto &[name, values] : facets)
      for (const std::string &value : values)
        ++choices[name][value];
  }
  for (const auto &[name, values] : facetsOf(summary.findings.front(), gate)) {
    Html options;
    for (const auto &[value, count] : choices[name])
      options += html(R"(<option value="{0}">{0} ({1})</option>)", value, count);
    filters +=
        html(R"(<select name="{0}" aria-label="{0}"><option value="">Any {1}</option>{2}</select>)",
             name, name == "gpu" ? "GPU" : name, options);
  }
  return html(R"html(<form id="filters" hidden>
<input name="q" type="search" placeholder="Search (press /)" aria-label="Search">{}
<button type="reset">Clear</button><output></output></form>
<ol id="list" class="card">{}</ol>
<p id="none" class="card empty" hidden>No finding matches.</p>)html",
              filters, rows);
}

Html reasonTable(const Tally &tally) {
  auto reasons = ranked(tally.inconclusiveReasons);
  if (reasons.empty())
    return {};
  reasons.resize(std::min(reasons.size(), shownReasons));
  Html rows;
  for (const auto &[reason, count] : reasons)
    rows += html(R"(<tr><td>{}</td><td class="wrap">{}</td></tr>)", grouped(count), reason);
  return html("<h3>Why kernels were inconclusive</h3>{}", table({"Kernels", "Reason"}, rows));
}

Html runTable(const Summary &summary) {
  Html rows;
  for (size_t back = 1; back <= std::min(summary.runs.size(), shownRuns); ++back) {
    const RunRecord &run = summary.runs[summary.runs.size() - back];
    rows += html("<tr><td>{}</td><td>{}</td><td>{}</td><td>{}</td><td>{}</td><td>{}</td></tr>",
                 dateOf(run.started), run.host, duration(run.seconds), run.jobs, run.seed,
                 grouped(run.tally.kernels));
  }
  return table({"Started", "Host", "Time", "Jobs", "Seed", "Kernels"}, rows);
}

} // namespace

Html indexPage(std::string_view campaign, const Summary &summary, const Gate &gate) {
  const Html navigation = html(R"(<a href="#findings">Findings</a><a href="#time">Over time</a>)"
                               R"(<a href="#modes">Modes</a><a href="#runs">Runs</a>)");
  const Html body = html(R"(<h1>{}</h1>{}
<h2 id="findings">Findings</h2>{}
<h2 id="time">Over time</h2><p class="note">Pauses between runs are left out.</p>{}
<h2 id="modes">Addressing modes</h2>
<p class="note">Memory instructions in the kernels that were judged, on a logarithmic scale. An empty
cell is a mode that the generation lacks or that llc has not emitted.</p>{}
<h2 id="runs">Runs</h2><h3>Where the time went</h3>{}{}<h3>The latest runs</h3>{})",
                         campaign, tiles(summary, gate), findingList(summary, gate),
                         timeCharts(summary), heatMap(summary.tally), timeSplitBar(summary.tally),
                         reasonTable(summary.tally), runTable(summary));
  return page(campaign, "", navigation, body);
}

} // namespace addrfuzz
