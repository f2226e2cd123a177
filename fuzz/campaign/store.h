// The campaign folder: plain files that any number of processes may share and any may be killed in.
// Each file has one writer or is replaced whole, so nothing is ever locked for reading.
#pragma once

#include "fuzz/campaign/records.h"

#include <filesystem>

namespace addrfuzz {

/// What lies in a finding's folder beside its records, by file name.
using FindingFiles = std::map<std::string, std::string, std::less<>>;

namespace finding_file {
inline constexpr std::string_view testCase = "case.ll"; ///< Always there.
inline constexpr std::string_view listing = "listing.s";
inline constexpr std::string_view report = "report.md"; ///< After triage.
inline constexpr std::string_view litTest = "test.ll";  ///< After triage.
} // namespace finding_file

inline constexpr unsigned campaignFormatVersion = 1;

/// Every method throws InputError if a file cannot be read or written.
class CampaignStore {
public:
  /// Refuses, untouched, a folder that is not a campaign or has a newer format.
  static CampaignStore open(const std::filesystem::path &folder);
  /// The same, but a missing or empty folder becomes a campaign.
  static CampaignStore openOrCreate(const std::filesystem::path &folder);
  static bool isCampaign(const std::filesystem::path &folder);

  const std::filesystem::path &folder() const { return folder_; }
  std::filesystem::path corpusFolder() const { return folder_ / "corpus"; }
  std::filesystem::path folderOf(std::string_view id) const { return folder_ / "findings" / id; }
  std::filesystem::path caseOf(std::string_view id) const {
    return folderOf(id) / finding_file::testCase;
  }

  /// Ordered by id. Duplicates of one cause are all here; `summarise` in summary.h folds them.
  std::vector<StoredFinding> findings() const;
  std::vector<std::string> findingIds() const;
  std::optional<StoredFinding> finding(std::string_view id) const;
  FindingFiles filesOf(std::string_view id) const;
  /// Ordered by their start.
  std::vector<RunRecord> runs() const;

  /// All or nothing. False if the finding is there already, which then stays as it is.
  bool addFinding(const FindingRecord &record, const FindingFiles &files) const;
  void replaceFinding(const FindingRecord &record, const FindingFiles &files) const;
  void recordRetry(std::string_view id, const Retry &retry) const;
  /// Replaces the earlier result from the same host and device. `refreshSummary` in summary.h
  /// then brings summary.json up to date.
  void recordGpuResult(std::string_view id, const GpuResult &result) const;
  void saveRun(const RunRecord &run) const;

  /// Removes what killed processes left half written.
  void removeLeftovers() const;

private:
  explicit CampaignStore(std::filesystem::path folder) : folder_(std::move(folder)) {}

  std::filesystem::path folder_;
};

} // namespace addrfuzz
