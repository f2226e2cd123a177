#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace addrfuzz {

/// In rising rank: of several verdicts, the greatest stands for all.
enum class Verdict : uint8_t { Agree, Inconclusive, Disputed, Hazard, Crash, Miscompile };

inline constexpr std::array<std::string_view, 6> verdictNames = {
    "agree", "inconclusive", "disputed", "hazard", "crash", "miscompile"};

constexpr std::string_view nameOf(Verdict verdict) {
  return verdictNames[static_cast<size_t>(verdict)];
}

constexpr std::optional<Verdict> verdictNamed(std::string_view name) {
  for (size_t index = 0; index < verdictNames.size(); ++index)
    if (verdictNames[index] == name)
      return static_cast<Verdict>(index);
  return std::nullopt;
}

constexpr bool isFinding(Verdict verdict) { return verdict > Verdict::Inconclusive; }

} // namespace addrfuzz
