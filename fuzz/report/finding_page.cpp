// One finding's page: what is wrong, the IR beside the assembly, and where it was seen.
#include "fuzz/campaign/wording.h"
#include "fuzz/report/pages.h"

#include <llvm/ADT/StringExtras.h>

#include <functional>
#include <set>

namespace addrfuzz {
namespace {

/// The whole of a longer file is in the campaign folder.
constexpr size_t maxLines = 3000;

using LineMarker = std::function<bool(size_t number, llvm::StringRef line)>;

Html codePane(std::string_view title, const FindingFiles &files, std::string_view name,
              const LineMarker &isMarked) {
  const auto file = files.find(name);
  const llvm::StringRef text = file == files.end() ? llvm::StringRef() : file->second;
  Html lines;
  size_t number = 0;
  for (const llvm::StringRef line : llvm::split(text.rtrim('\n'), '\n')) {
    if (++number > maxLines) {
      lines += html("<span>…</span>");
      break;
    }
    lines += html("<{0}>{1}\n</{0}>",
                  isMarked(number, line) ? "mark" : (line.starts_with(";") ? "i" : "span"), line);
  }
  return html(
      R"(<figure class="card"><figcaption>{}</figcaption><pre tabindex="0"><code>{}</code></pre></figure>)",
      title, lines);
}

Html codePanes(const SummaryFinding &finding, const FindingFiles &files) {
  // The access may be followed by its source line, and the IR's line by its metadata.
  const llvm::StringRef access = llvm::StringRef(finding.access).split(", align").first.trim();
  return html(
      R"(<div class="panes">{}{}</div>)",
      codePane("IR", files, finding_file::testCase,
               [&](size_t, llvm::StringRef line) {
                 return !access.empty() && line.split(", align").first.trim() == access;
               }),
      codePane(finding.verdict == Verdict::Crash ? "What llc printed"
                                                 : fmt::format("Assembly for {}", finding.mcpu),
               files, finding_file::listing,
               [&](size_t number, llvm::StringRef) { return number == finding.listingLine; }));
}

Html facts(const SummaryFinding &finding) {
  Html list;
  const auto add = [&](std::string_view name, const Html &value) {
    if (!value.markup.empty())
      list += html("<div><dt>{}</dt><dd>{}</dd></div>", name, value);
  };
  const auto text = [](std::string_view value) { return html("{}", value); };
  add("Compiler", html("{} ({}), {}", finding.llc, finding.version, finding.isel));
  add("Family", text(nameOf(finding.family)));
  add("Pass", text(finding.pass));
  add("Hardware rule", text(finding.rule));
  add("First seen", text(dateOf(finding.time)));
  add("Known as", finding.upstream.starts_with("https://")
                      ? html(R"(<a href="{}">{}</a>)", finding.upstream, finding.knownAs)
                      : text(finding.knownAs));
  if (finding.retry.state != FindingState::Open)
    add("Last tried", html("{} with {}, {}", nameOf(finding.retry.state), finding.retry.llc,
                           dateOf(finding.retry.time)));
  add("Also reported as", text(fmt::to_string(fmt::join(finding.duplicates, ", "))));
  return html(R"(<dl class="card">{}</dl>)", list);
}

Html releaseStrip(const SummaryFinding &finding) {
  if (finding.releases.empty())
    return html(R"(<p class="card empty">No other release has been tried.</p>)");
  Html releases;
  for (const auto &[version, outcome, note] : finding.releases)
    releases += html(R"(<li class="card" data-outcome="{1}" title="{2}"><b>{0}</b> {1}</li>)",
                     version, outcome, note);
  return html(R"(<ul class="releases">{}</ul>)", releases);
}

Html sightingTable(const SummaryFinding &finding) {
  std::map<std::pair<std::string_view, std::string_view>, Html> places;
  for (const auto &[sighting, hits] : ranked(finding.sightings)) {
    const auto [mcpu, isel, llc] = partsOfSighting(finding.sightings.find(sighting)->first);
    places[{llc, isel}] += html(R"(<span class="chip">{} <b>{}</b></span> )", mcpu, grouped(hits));
  }
  Html rows;
  for (const auto &[compiler, gpus] : places)
    rows += html(R"(<tr><td>{}</td><td>{}</td><td class="wrap">{}</td></tr>)", compiler.first,
                 compiler.second, gpus);
  return table({"llc", "Selector", "GPUs and hits"}, rows);
}

Html gpuTable(const SummaryFinding &finding) {
  if (finding.gpuResults.empty())
    return html(
        R"(<p class="card empty">Not run on a GPU. <code>addrfuzz replay</code> does that.</p>)");
  Html rows;
  for (const GpuResult &result : finding.gpuResults)
    rows += html(
        R"(<tr><td><b>{}</b></td><td>{} ({})</td><td>{}</td><td>{}, {}</td><td>{}</td><td class="wrap">{}</td></tr>)",
        nameOf(result.verdict), result.device, result.targetId, result.host, result.driverVersion,
        result.runtimeVersion, dateOf(result.time), result.detail);
  return table({"Verdict", "Device", "Host", "Driver, runtime", "When", "Detail"}, rows);
}

Html navigationOf(const Neighbours &neighbours) {
  Html links = html(R"(<a href="../index.html#findings">All findings</a>)");
  if (!neighbours.previous.empty())
    links += html(R"(<a rel="prev" href="{}.html">← Previous</a>)", neighbours.previous);
  if (!neighbours.next.empty())
    links += html(R"(<a rel="next" href="{}.html">Next →</a>)", neighbours.next);
  return links;
}

} // namespace

Html findingPage(const SummaryFinding &finding, const FindingFiles &files, const Gate &gate,
                 const Neighbours &neighbours) {
  Html links;
  for (const std::string_view name : downloads)
    if (files.contains(name))
      links += html(R"(<a class="button" href="{}" download>{}</a>)",
                    downloadName(finding.id, name), name);
  const Html body = html(
      R"(<p class="lead">{}{}<code>{}</code></p><h1>{}</h1>{}
<h2>What goes wrong</h2><pre class="card witness">{}</pre>
<div class="card command"><code>{}</code><button class="copy" hidden>Copy</button>{}</div>
<h2>Code</h2>{}
<h2>Releases</h2>{}
<h2>Where this campaign hit it</h2>{}
<h2>GPU verdict</h2>{})",
      verdictBadge(finding.verdict), statusBadges(finding, gate), finding.id, finding.title,
      facts(finding), llvm::StringRef(finding.description).rtrim(),
      reproducerOf("addrfuzz", finding,
                   std::filesystem::path("findings") / finding.id / finding_file::testCase),
      links, codePanes(finding, files), releaseStrip(finding), sightingTable(finding),
      gpuTable(finding));
  return page(finding.title, "../", navigationOf(neighbours), body);
}

} // namespace addrfuzz
