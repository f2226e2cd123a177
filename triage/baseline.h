// Bugs that are already known, as data: the project's own list and users' baseline files.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace addrfuzz {

inline constexpr unsigned baselineFormatVersion = 1;

struct KnownBug {
  std::string cause; ///< As in Finding::cause.
  std::string title;
  std::string link; ///< The upstream report; may be empty.

  /// The releases that have it. In others, a finding with this cause is another bug.
  uint64_t firstRelease = 0, lastRelease = UINT64_MAX;

  bool operator==(const KnownBug &) const = default;
};

struct Baseline {
  std::vector<KnownBug> bugs;

  /// Null if the cause is not listed, or not for the release of this version, such as "22.1.8".
  const KnownBug *find(std::string_view cause, std::string_view version = {}) const;
  /// The listed bugs that are not among `causes`.
  std::vector<KnownBug> missingFrom(std::span<const std::string> causes) const;
};

/// corpus/known-bugs.json.
const Baseline &knownBugs();
/// Throws InputError, also if the format is newer than ours.
Baseline readBaseline(const std::filesystem::path &path);
std::string printBaseline(const Baseline &baseline);

} // namespace addrfuzz
