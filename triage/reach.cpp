// How far a bug reaches: which releases, selectors, optimisation levels and generations have it.
#include "triage/reach.h"

#include "triage/parallel.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/VersionTuple.h>

namespace addrfuzz {
namespace {

struct Variant {
  std::string where;
  std::shared_ptr<const Llc> llc;
  CompileOptions options;
};

std::vector<Sighting> tryEach(const Finding &finding, const std::vector<Variant> &variants,
                              const Profiles &profiles, unsigned jobs) {
  const Suspect suspect{FailureKind::of(finding.result), finding.result.kernel, profiles};
  std::vector<Sighting> sightings(variants.size());
  forEachInParallel(variants.size(), jobs, [&](size_t index) {
    const auto &[where, llc, options] = variants[index];
    sightings[index] = {
        where, llc,
        suspect.under(makeCase(finding.reduced.ir, options, finding.reduced.launches), *llc, true)};
  });
  return sightings;
}

llvm::VersionTuple orderOf(const std::shared_ptr<const Llc> &llc) {
  llvm::VersionTuple version(llc->majorVersion());
  std::ignore =
      version.tryParse(llc->version().substr(0, llc->version().find_first_not_of("0123456789.")));
  return version;
}

} // namespace

std::string_view Sighting::outcome() const {
  if (attempt.isSame)
    return "fails";
  return attempt.verdict == Verdict::Agree ? "right"
         : isFinding(attempt.verdict)      ? "fails in another way"
                                           : "cannot tell";
}

const Sighting *Reach::firstBad() const {
  const auto found = std::ranges::find_if(
      releases, [](const Sighting &release) { return release.attempt.isSame; });
  return found == releases.end() ? nullptr : &*found;
}

const Sighting *Reach::firstFixed() const {
  const Sighting *fixed = nullptr;
  bool wasBad = false;
  for (const Sighting &release : releases) {
    if (release.attempt.isSame)
      fixed = nullptr;
    else if (wasBad && !fixed && release.attempt.verdict == Verdict::Agree)
      fixed = &release;
    wasBad |= release.attempt.isSame;
  }
  return fixed;
}

std::vector<Sighting> tryReleases(const Finding &finding,
                                  const std::vector<std::shared_ptr<const Llc>> &llcs,
                                  const Profiles &profiles, unsigned jobs) {
  std::multimap<llvm::VersionTuple, std::shared_ptr<const Llc>> ordered;
  for (const std::shared_ptr<const Llc> &llc : llcs)
    ordered.emplace(orderOf(llc), llc);
  std::vector<Variant> variants;
  variants.reserve(ordered.size());
  for (const auto &[version, llc] : ordered)
    variants.push_back({llc->version(), llc, finding.reduced.options()});
  return tryEach(finding, variants, profiles, jobs);
}

Reach surveyReach(const Finding &finding, const std::shared_ptr<const Llc> &llc,
                  const std::vector<std::shared_ptr<const Llc>> &releases, const Profiles &profiles,
                  unsigned jobs) {
  const CompileOptions own = finding.reduced.options();
  Reach reach{tryReleases(finding, releases, profiles, jobs)};
  // Each hang would cost the whole time limit.
  if (finding.result.failure && finding.result.failure->isHang())
    return reach;

  std::vector<Variant> selectors, levels, generations;
  for (const Isel isel : {Isel::SelectionDag, Isel::GlobalIsel})
    selectors.push_back({std::string(nameOf(isel)), llc, {own.target, isel, own.flags}});
  for (const char *level : {"-O0", "-O1", "-O2", "-O3"}) {
    std::vector<std::string> &flags = levels.emplace_back(Variant{level, llc, own}).options.flags;
    std::erase_if(flags, [](const std::string &flag) { return flag.starts_with("-O"); });
    flags.emplace_back(level);
  }
  const bool isBound = finding.reduced.ir.contains("\"target-") || !own.target.isIn(allAmdgcn);
  for (const Generation generation :
       isBound ? std::span<const Generation>() : amdgcnGenerations()) {
    Target target = generation == own.target.generation ? own.target : representativeOf(generation);
    if (own.target.os == Os::AmdPal)
      target.os = Os::AmdPal;
    generations.push_back({target.id(), llc, {target, own.isel, own.flags}});
  }
  reach.selectors = tryEach(finding, selectors, profiles, jobs);
  reach.levels = tryEach(finding, levels, profiles, jobs);
  reach.generations = tryEach(finding, generations, profiles, jobs);
  return reach;
}

} // namespace addrfuzz
