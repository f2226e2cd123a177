// Results in the JUnit XML that CI services read.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace addrfuzz {

struct JunitCase {
  enum class Outcome : uint8_t { Passed, Failed, Skipped };

  std::string group, name;
  Outcome outcome = Outcome::Passed;
  std::string message; ///< One line on why it failed or was skipped.
  std::string details;
};

std::string printJunit(std::string_view suite, std::span<const JunitCase> cases, double seconds);

} // namespace addrfuzz
