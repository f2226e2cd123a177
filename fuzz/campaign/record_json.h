// The JSON form of a campaign's records.
#pragma once

#include "fuzz/campaign/records.h"

namespace addrfuzz {

/// What marks a folder as a campaign.
struct CampaignMarker {
  std::string format;
  uint64_t version = 0;
};

/// For CampaignMarker, FindingRecord, Retry, GpuResult and RunRecord.
template <typename Record>
std::string printRecord(const Record &record);

/// Unknown fields are skipped and missing ones keep their defaults. Throws InputError with one line
/// that starts with `name`.
template <typename Record>
Record parseRecord(std::string_view json, std::string_view name);

} // namespace addrfuzz
