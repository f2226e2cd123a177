#include "fuzz/report/site.h"

#include "fuzz/campaign/folders.h"
#include "fuzz/report/pages.h"
#include "support/files.h"
#include "support/installation.h"

#include <set>

namespace addrfuzz {

std::filesystem::path writeSite(const CampaignStore &store, const Summary &summary,
                                const Gate &gate) {
  namespace fs = std::filesystem;
  const fs::path site = store.folder() / "report", pages = site / "findings";
  createFolder(pages);
  for (const char *asset : {"report.css", "report.js"})
    writeFileAtomically(site / asset, readFile(dataFolder() / "report" / asset));

  std::set<std::string> written;
  const auto write = [&](const std::string &name, std::string_view contents) {
    // Most pages stay as they are, and some disks take milliseconds to replace a file.
    if (!fs::exists(pages / name) || readFile(pages / name) != contents)
      writeFileAtomically(pages / name, contents);
    written.insert(name);
  };
  const std::vector<SummaryFinding> &findings = summary.findings;
  for (size_t index = 0; index < findings.size(); ++index) {
    const std::string &id = findings[index].id;
    const FindingFiles files = store.filesOf(id);
    for (const std::string_view name : downloads)
      if (const auto file = files.find(name); file != files.end())
        write(downloadName(id, name), file->second);
    const Neighbours neighbours{index > 0 ? findings[index - 1].id : "",
                                index + 1 < findings.size() ? findings[index + 1].id : ""};
    write(id + ".html", findingPage(findings[index], files, gate, neighbours).markup);
  }
  const std::string name = fs::canonical(store.folder()).filename();
  writeFileAtomically(site / "index.html", indexPage(name, summary, gate).markup);

  // The pages of findings that have since turned out to be duplicates.
  for (const std::string &page : namesIn(pages))
    if (!written.contains(page))
      fs::remove(pages / page);
  removeUnfinishedIn(pages);
  return site / "index.html";
}

} // namespace addrfuzz
