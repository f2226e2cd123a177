// Puts findings to a GPU, which has the last word on them.
#pragma once

#include "compiler/llc.h"
#include "device-tests/bundle.h"
#include "fuzz/campaign/store.h"

namespace addrfuzz::device {

/// The findings that a path names: all of a campaign, one of its folders, or a case file.
class Findings {
public:
  /// Throws InputError.
  explicit Findings(const std::filesystem::path &path);

  /// Compiles and judges each again, so that the bytes that run are bytes that were judged.
  /// Without `llc`, each finding's own is used.
  std::vector<Item> stage(const std::shared_ptr<const Llc> &llc) const;
  /// Whether the item is one of these findings.
  bool has(const Item &item) const;
  /// Keeps the result with the finding, if that is part of a campaign.
  void record(const Item &item, const GpuResult &result) const;

private:
  std::filesystem::path path_;
  std::optional<CampaignStore> store_;
  std::vector<StoredFinding> stored_;
};

/// What one device says of a finding, which is at `index` in its bundle. For the stand-in, what it
/// would say if it were hardware.
GpuResult verdictOf(const Item &item, const DeviceResults &results, size_t index);

/// What may be recorded: the stand-in's verdicts become skips that say what was simulated.
GpuResult withoutSimulation(GpuResult result, const DeviceInfo &device);

} // namespace addrfuzz::device
