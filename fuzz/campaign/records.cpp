#include "fuzz/campaign/records.h"

#include <fmt/core.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <chrono>

namespace addrfuzz {
namespace {

void add(uint64_t &sum, uint64_t more) { sum += more; }

template <typename Map>
void add(Map &sum, const Map &more) {
  for (const auto &[name, value] : more)
    add(sum[name], value);
}

double ratio(uint64_t part, uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

} // namespace

Timestamp currentTime() {
  return std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1);
}

std::optional<GpuVerdict> StoredFinding::gpuVerdict() const {
  if (gpuResults.empty())
    return std::nullopt;
  return std::ranges::max(gpuResults, {}, &GpuResult::verdict).verdict;
}

uint64_t countOf(const Counts &counts, std::string_view name) {
  const auto found = counts.find(name);
  return found == counts.end() ? 0 : found->second;
}

uint64_t totalOf(const Counts &counts) {
  uint64_t total = 0;
  for (const auto &[name, count] : counts)
    total += count;
  return total;
}

std::vector<std::pair<std::string, uint64_t>> ranked(const Counts &counts) {
  std::vector<std::pair<std::string, uint64_t>> rows(counts.begin(), counts.end());
  std::ranges::sort(rows, {}, [](const auto &row) {
    return std::pair(~row.second, std::string_view(row.first));
  });
  return rows;
}

std::string sightingOf(std::string_view mcpu, std::string_view isel, std::string_view llc) {
  return fmt::format("{} {} {}", mcpu, isel, llc);
}

std::array<std::string_view, 3> partsOfSighting(std::string_view sighting) {
  const auto [mcpu, rest] = llvm::StringRef(sighting).split(' ');
  const auto [isel, llc] = rest.split(' ');
  return {mcpu, isel, llc};
}

double Tally::inconclusiveRate() const {
  return ratio(countOf(verdicts, nameOf(Verdict::Inconclusive)), totalOf(verdicts));
}

double Tally::wastedRate() const {
  const uint64_t wasted = countOf(events, event::wastedLaunches);
  return ratio(wasted, wasted + launches);
}

double Tally::shareOf(Activity activity) const {
  return ratio(countOf(microseconds, nameOf(activity)), totalOf(microseconds));
}

Tally &Tally::operator+=(const Tally &other) {
  kernels += other.kernels;
  accesses += other.accesses;
  launches += other.launches;
  add(verdicts, other.verdicts);
  add(inconclusiveReasons, other.inconclusiveReasons);
  add(events, other.events);
  add(modes, other.modes);
  add(hits, other.hits);
  add(microseconds, other.microseconds);
  return *this;
}

} // namespace addrfuzz
