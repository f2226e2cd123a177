#include "fuzz/report/charts.h"

#include "fuzz/campaign/wording.h"
#include "fuzz/report/timeline.h"
#include "isa/target.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace addrfuzz {
namespace {

constexpr size_t chartSteps = 80;

/// The next round number whose half is whole.
double axisTop(double greatest) {
  const double power = std::pow(10, std::floor(std::log10(std::max(greatest, 1.0))));
  return std::max(std::ceil(greatest / (2 * power)), 1.0) * 2 * power;
}

std::string rounded(double value) { return grouped(std::llround(value)); }

Html chart(std::string_view title, const std::vector<double> &values, double seconds) {
  const double top = axisTop(std::ranges::max(values));
  const double stepSeconds = seconds / static_cast<double>(values.size());
  std::string line;
  Html readings;
  for (size_t step = 0; step < values.size(); ++step) {
    line += fmt::format("{0},{2:.1f} {1},{2:.1f} ", step, step + 1, 100 - 100 * values[step] / top);
    readings += html(R"(<rect x="{}" width="1" height="100"><title>{} at {}</title></rect>)", step,
                     rounded(values[step]), duration(static_cast<double>(step + 1) * stepSeconds));
  }
  return html(R"(<figure class="card chart"><figcaption>{0}</figcaption>
<div class="y"><span>{1}</span><span>{2}</span><span>0</span></div>
<svg viewBox="0 0 {3} 100" preserveAspectRatio="none" role="img" aria-label="{0}">
<path d="M0 0H{3}M0 50H{3}M0 100H{3}"/><polygon points="0,100 {4}{3},100"/><polyline points="{4}"/>{5}</svg>
<div class="x"><span>0</span><span>{6}</span><span>{7}</span></div></figure>
)",
              title, rounded(top), rounded(top / 2), values.size(), line, readings,
              duration(seconds / 2), duration(seconds));
}

/// "950", "12k", "3M"
std::string brief(uint64_t count) {
  for (const char *unit : {"", "k", "M"}) {
    if (count < 1000)
      return std::to_string(count) + unit;
    count /= 1000;
  }
  return fmt::format("{}G", count);
}

} // namespace

Html timeCharts(const Summary &summary) {
  const Timeline timeline = timelineOf(summary, chartSteps);
  return html(R"(<div class="charts">{}{}{}</div>)",
              chart("Findings", timeline.findings, timeline.seconds),
              chart("Coverage: modes by generation", timeline.modes, timeline.seconds),
              chart("Speed: accesses a second", timeline.accessesPerSecond, timeline.seconds));
}

Html heatMap(const Tally &tally) {
  std::vector<std::string_view> generations;
  std::set<std::string_view> modes;
  uint64_t greatest = 1;
  Html head, rows;
  for (const Generation generation : amdgcnGenerations()) {
    const auto counts = tally.modes.find(nameOf(generation));
    if (counts == tally.modes.end())
      continue;
    generations.push_back(counts->first);
    head += html("<th>{}</th>", counts->first);
    for (const auto &[mode, count] : counts->second) {
      modes.insert(mode);
      greatest = std::max(greatest, count);
    }
  }
  if (modes.empty())
    return html(R"(<p class="card empty">No amdgcn code has been judged yet.</p>)");

  std::string_view lastUnit;
  for (const std::string_view mode : modes) {
    const std::string_view unit = mode.substr(0, mode.find(' '));
    Html cells;
    for (const std::string_view generation : generations) {
      const uint64_t count = countOf(tally.modes.find(generation)->second, mode);
      cells += count == 0 ? html("<td></td>")
                          : html(R"(<td style="--heat:{:.2f}" title="{} on {}: {}">{}</td>)",
                                 std::log1p(count) / std::log1p(greatest), mode, generation,
                                 grouped(count), brief(count));
    }
    rows += html(R"(<tr class="{}"><th><b>{}</b>{}</th>{}</tr>)", unit == lastUnit ? "" : "first",
                 unit, mode.substr(unit.size()), cells);
    lastUnit = unit;
  }
  return html(R"(<div class="card scroll"><table class="heat"><thead><tr><th></th>{}</tr></thead>)"
              "<tbody>{}</tbody></table></div>",
              head, rows);
}

Html timeSplitBar(const Tally &tally) {
  Html bar, legend;
  for (size_t index = 0; index < activityNames.size(); ++index) {
    const double share = tally.shareOf(static_cast<Activity>(index));
    bar += html(R"(<i class="{}" style="flex:{:.4f}"></i>)", activityNames[index], share);
    legend +=
        html(R"(<li><i class="{0}"></i>{0} <b>{1}</b></li>)", activityNames[index], percent(share));
  }
  return html(R"(<div class="card split"><div>{}</div><ul>{}</ul></div>)", bar, legend);
}

} // namespace addrfuzz
