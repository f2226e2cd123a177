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

  bool operator==(const KnownBug &) const = default;
};

struct Baseline {
  std::vector<KnownBug> bugs;

  /// Null if the cause is not listed.
  const KnownBug *find(std::string_view cause) const;
  /// The listed bugs that are not among `causes`.
  std::vector<KnownBug> missingFrom(std::span<const std::string> causes) const;
};

/// corpus/known-bugs.json.
const Baseline &knownBugs();
/// Throws InputError, also if the format is newer than ours.
Baseline readBaseline(const std::filesystem::path &path);
std::string printBaseline(const Baseline &baseline);

} // namespace addrfuzz
