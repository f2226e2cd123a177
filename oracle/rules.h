// What the hardware does where it matters to addresses, as data with a source.
#pragma once

#include "isa/target.h"

#include <map>
#include <vector>

namespace addrfuzz {

enum class Confidence : uint8_t {
  Manual,       ///< An AMD ISA manual says so.
  Measured,     ///< A third party reports it from hardware.
  Corroborated, ///< LLVM and an independent compiler agree.
  LlvmOnly,     ///< Only the compiler under test says so.
  Unsettled,    ///< Sources disagree or are silent.
};

std::string_view nameOf(Confidence confidence);

/// A rule may have several rows, for different generations.
struct HardwareRule {
  std::string_view name;
  GenerationSet generations;
  std::string_view statement;
  std::string_view source;
  Confidence confidence = Confidence::Manual;
  /// What the hardware may do on these generations. A settled rule has one; the first is the
  /// default.
  std::vector<std::string_view> readings;
  bool hasDefault = true;
};

/// The reading under which code that meets the rule's condition is a hazard.
inline constexpr std::string_view undefinedReading = "undefined";

std::span<const HardwareRule> hardwareRules();
/// Null if the rule does not apply to the generation.
const HardwareRule *findRule(std::string_view name, Generation generation);

/// Rules that are fixed to one reading, by name: a device profile.
using Readings = std::map<std::string, std::string, std::less<>>;

} // namespace addrfuzz
