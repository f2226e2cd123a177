#include "fuzz/campaign/evidence.h"

#include "fuzz/campaign/traits.h"
#include "oracle/ir_module.h"
#include "triage/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

namespace addrfuzz {
namespace {

constexpr size_t maxLogBytes = 16 << 10;

/// The verdict is always shown beside a title.
std::string titleOf(const std::string &text, Verdict verdict) {
  const bool repeats = text.starts_with(nameOf(verdict)) && text.contains(' ');
  return repeats ? text.substr(text.find(' ') + 1) : text;
}

/// The functions that printed IR defines.
std::vector<std::string> functionsIn(const std::string &ir) {
  std::vector<std::string> names;
  std::istringstream lines(ir);
  for (std::string line; std::getline(lines, line);)
    if (const size_t at = line.find('@'); line.starts_with("define ") && at != std::string::npos)
      names.push_back(line.substr(at + 1, line.find('(', at) - at - 1));
  return names;
}

/// The code as the oracle read it, or what llc said instead.
std::string listingOf(const Case &testCase, const Llc &llc, std::optional<uint64_t> wrongPc,
                      uint64_t &wrongLine) {
  const CompileResult code = llc.compile(testCase.ir, testCase.options());
  if (!code)
    return code.error().log.substr(0, maxLogBytes);
  const auto machine = loadMachineCode(*code, *testCase.target);
  if (!machine)
    return machine.error();
  std::string listing;
  uint64_t lines = 0;
  for (const std::string &function : functionsIn(testCase.ir)) {
    listing += function + ":\n";
    ++lines;
    for (const ListingLine &line : (*machine)->listing(function)) {
      listing += fmt::format("  {}\n", line.text);
      ++lines;
      if (line.pc == wrongPc)
        wrongLine = lines;
    }
  }
  return listing;
}

} // namespace

std::vector<std::string> signaturesOf(const KernelResult &result) {
  std::vector<std::string> signatures;
  if (result.failure && isFinding(result.verdict()))
    signatures.push_back(signatureOf(*result.failure));
  for (const Discrepancy &discrepancy : result.judgement.discrepancies)
    signatures.push_back(signatureOf(discrepancy, result.options.isel));
  return signatures;
}

Evidence gatherEvidence(const Case &testCase, const KernelResult &result, std::string signature,
                        const Llc &llc) {
  FindingRecord record{.description = describe(result),
                       .verdict = result.verdict(),
                       .llc = llc.name(),
                       .version = llc.version(),
                       .build = llc.identity(),
                       .mcpu = result.options.target.id(),
                       .isel = std::string(nameOf(result.options.isel))};
  std::optional<uint64_t> wrongPc;
  if (const auto &all = result.judgement.discrepancies; !all.empty()) {
    const auto same = std::ranges::find(all, signature, [&](const Discrepancy &discrepancy) {
      return signatureOf(discrepancy, result.options.isel);
    });
    const Discrepancy &wrong = same == all.end() ? all.front() : *same;
    record.verdict = wrong.verdict;
    record.family = wrong.family;
    record.access = wrong.accessText;
    record.instruction = wrong.instruction;
    record.rule = wrong.rule ? wrong.rule->name : "";
    wrongPc = wrong.pc;
    const IrModule module(testCase.ir, result.options.target);
    record.traits = traitsOf(Kernel(*module.function(result.kernel), result.options.target), wrong,
                             result.options);
  }
  record.title = titleOf(signature, record.verdict);
  record.signature = std::move(signature);
  FindingFiles files;
  files.emplace(finding_file::listing, listingOf(testCase, llc, wrongPc, record.listingLine));
  record.id = findingId(files.emplace(finding_file::testCase, printCase(testCase)).first->second +
                        record.signature + record.version);
  return {std::move(record), std::move(files)};
}

Evidence gatherEvidence(const Finding &finding, const Reach &reach, std::string signature,
                        const Llc &llc) {
  Evidence evidence = gatherEvidence(finding.reduced, finding.result, std::move(signature), llc);
  evidence.record.cause = finding.cause;
  evidence.record.title = titleOf(finding.title, evidence.record.verdict);
  evidence.record.family = finding.family;
  evidence.record.pass = finding.blame.pass;
  evidence.files.emplace(
      finding_file::report,
      draftReport(finding, llc, reach, knownBugs().find(finding.cause, llc.version())));
  evidence.files.emplace(finding_file::litTest, draftLitTest(finding, llc, reach));
  for (const Sighting &release : reach.releases)
    evidence.record.releases.push_back(
        {release.where, std::string(release.outcome()), release.attempt.note});
  return evidence;
}

} // namespace addrfuzz
