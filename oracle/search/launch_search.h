// Finds valid launches for a kernel that comes with none: ordinary ones first, then the edges that
// the kernel's own constants and widths suggest.
#pragma once

#include "oracle/judge.h"

#include <map>

namespace addrfuzz {

/// What the user fixed. A parameter is named as in the IR, without %, or by its position from 0.
struct Pins {
  /// Numbers as the user wrote them, one for each field and separated by commas.
  std::map<std::string, std::string> arguments;
  /// The bytes of the object that a pointer parameter points to the start of.
  std::map<std::string, uint64_t> objectSizes;
  std::optional<Dim3> groupSize, groupCount;
  std::optional<uint32_t> dynamicLdsBytes;
};

struct SearchOptions {
  Pins pins;
  uint64_t seed = 0;
  unsigned maxLaunches = 48;
  uint64_t maxSteps = 400'000; ///< Interpreter steps, for all attempts together.
};

struct SearchResult {
  std::vector<Trial> trials; ///< The valid launches, the most ordinary first.
  unsigned attempts = 0;
  std::vector<unsigned> unreached; ///< The accesses that no valid launch executed.
  /// If there is no valid launch: the most telling reason. With pins, a rejection of the kind
  /// Undefined means that the IR is at fault on the pinned launch.
  std::optional<Rejection> rejection;
  /// Set if some launch reached what is not modelled, so that the valid ones cover only the rest.
  std::optional<std::string> unmodelled;
};

/// The same kernel and options give the same launches. Throws InputError for a pin that does not
/// fit the kernel.
SearchResult searchLaunches(const Kernel &kernel, const SearchOptions &options = {});

} // namespace addrfuzz
