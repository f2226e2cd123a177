#include "fuzz/campaign/store.h"

#include "fuzz/campaign/folders.h"
#include "fuzz/campaign/record_json.h"
#include "support/files.h"
#include "support/input_error.h"

#include <fmt/core.h>
#include <llvm/Support/xxhash.h>

#include <algorithm>

namespace addrfuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view formatName = "addrfuzz campaign";
constexpr std::string_view markerFile = "campaign.json", recordFile = "finding.json",
                           retryFile = "retry.json", gpuPrefix = "gpu-", recordExtension = ".json";

template <typename Record>
Record readRecord(const fs::path &path) {
  return parseRecord<Record>(readFile(path), path.string());
}

/// Ids become parts of paths and links, so nothing else passes for one.
bool isId(std::string_view name) {
  return !name.empty() && name.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

/// The record goes last: it vouches for the files.
void writeFinding(const fs::path &folder, const FindingRecord &record, const FindingFiles &files) {
  for (const auto &[name, contents] : files)
    writeFileAtomically(folder / name, contents);
  writeFileAtomically(folder / recordFile, printRecord(record));
}

} // namespace

bool CampaignStore::isCampaign(const fs::path &folder) {
  std::error_code error;
  return fs::exists(folder / markerFile, error);
}

CampaignStore CampaignStore::open(const fs::path &folder) {
  if (!isCampaign(folder))
    throw InputError(
        fmt::format("{} is not a campaign: it has no {}", folder.string(), markerFile));
  const auto marker = readRecord<CampaignMarker>(folder / markerFile);
  if (marker.format != formatName)
    throw InputError(
        fmt::format("{} is not a campaign: its {} is not addrfuzz's", folder.string(), markerFile));
  if (marker.version > campaignFormatVersion)
    throw InputError(fmt::format("{} has campaign format {}, and this addrfuzz reads up to {}",
                                 folder.string(), marker.version, campaignFormatVersion));
  return CampaignStore(folder);
}

CampaignStore CampaignStore::openOrCreate(const fs::path &folder) {
  if (folder.empty())
    throw InputError("the name of the campaign folder is empty");
  createFolder(folder);
  // Processes that start together write the same marker, and write nothing else before it.
  std::vector<std::string> names = namesIn(folder);
  std::erase(names, "lost+found");
  if (names.empty())
    writeFileAtomically(folder / markerFile, printRecord(CampaignMarker{std::string(formatName),
                                                                        campaignFormatVersion}));
  return open(folder);
}

std::vector<std::string> CampaignStore::findingIds() const {
  std::vector<std::string> ids = namesIn(folder_ / "findings");
  std::erase_if(ids, std::not_fn(isId));
  return ids;
}

std::optional<StoredFinding> CampaignStore::finding(std::string_view id) const {
  const fs::path folder = folderOf(id);
  const std::vector<std::string> names = namesIn(folder);
  if (!std::ranges::binary_search(names, recordFile))
    return std::nullopt;
  StoredFinding finding{readRecord<FindingRecord>(folder / recordFile)};
  finding.id = id;
  for (const std::string &name : names) {
    if (name == retryFile)
      finding.retry = readRecord<Retry>(folder / name);
    else if (name.starts_with(gpuPrefix) && name.ends_with(recordExtension))
      finding.gpuResults.push_back(readRecord<GpuResult>(folder / name));
  }
  return finding;
}

std::vector<StoredFinding> CampaignStore::findings() const {
  std::vector<StoredFinding> findings;
  for (const std::string &id : findingIds())
    if (std::optional<StoredFinding> stored = finding(id))
      findings.push_back(std::move(*stored));
  return findings;
}

FindingFiles CampaignStore::filesOf(std::string_view id) const {
  FindingFiles files;
  const fs::path folder = folderOf(id);
  for (const std::string &name : namesIn(folder))
    if (!name.ends_with(recordExtension) && fs::is_regular_file(fs::symlink_status(folder / name)))
      files[name] = readFile(folder / name);
  return files;
}

std::vector<RunRecord> CampaignStore::runs() const {
  std::vector<RunRecord> runs;
  for (const fs::path name : namesIn(folder_ / "runs")) {
    if (name.extension() != recordExtension || !isId(name.stem().string()))
      continue;
    runs.push_back(readRecord<RunRecord>(folder_ / "runs" / name));
    runs.back().id = name.stem();
  }
  std::ranges::sort(runs, {}, [](const RunRecord &run) { return std::tie(run.started, run.id); });
  return runs;
}

bool CampaignStore::addFinding(const FindingRecord &record, const FindingFiles &files) const {
  const fs::path unfinished = folderOf(uniqueName() + std::string(unfinishedExtension));
  std::error_code error, ignored;
  createFolder(unfinished);
  try {
    writeFinding(unfinished, record, files);
  } catch (const InputError &) {
    fs::remove_all(unfinished, ignored);
    throw;
  }
  fs::rename(unfinished, folderOf(record.id), error);
  if (!error)
    return true;
  fs::remove_all(unfinished, ignored);
  if (error == std::errc::directory_not_empty || error == std::errc::file_exists)
    return false;
  throw InputError(
      fmt::format("cannot create {}: {}", folderOf(record.id).string(), error.message()));
}

void CampaignStore::replaceFinding(const FindingRecord &record, const FindingFiles &files) const {
  createFolder(folderOf(record.id));
  writeFinding(folderOf(record.id), record, files);
}

void CampaignStore::recordRetry(std::string_view id, const Retry &retry) const {
  writeFileAtomically(folderOf(id) / retryFile, printRecord(retry));
}

void CampaignStore::recordGpuResult(std::string_view id, const GpuResult &result) const {
  const uint64_t place = llvm::xxh3_64bits(result.host + '\n' + result.device);
  writeFileAtomically(folderOf(id) / fmt::format("{}{:016x}{}", gpuPrefix, place, recordExtension),
                      printRecord(result));
}

void CampaignStore::saveRun(const RunRecord &run) const {
  createFolder(folder_ / "runs");
  writeFileAtomically(folder_ / "runs" / (run.id + std::string(recordExtension)), printRecord(run));
}

void CampaignStore::removeLeftovers() const {
  for (const fs::path &folder : {folder_, folder_ / "runs", folder_ / "findings", corpusFolder()})
    removeUnfinishedIn(folder);
  for (const std::string &id : findingIds())
    removeUnfinishedIn(folderOf(id));
}

} // namespace addrfuzz
