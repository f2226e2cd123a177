// How the stand-in for HIP behaves. ADDRFUZZ_STAND_IN holds the settings as "name=value,...".
#pragma once

#include "oracle/rules.h"

namespace addrfuzz::device {

struct StandInSettings {
  std::string gpu = "gfx1100"; ///< A target id.
  int devices = 1;
  int release = 603;                    ///< Of ROCm: 502 is 5.2.
  uint64_t memory = uint64_t{16} << 30; ///< Bytes.
  bool grantsHints = false;    ///< Whether a reservation gets the address that it asks for.
  bool survivesFaults = false; ///< A fault gives a lasting error instead of ending the process.
  bool hangs = false;          ///< A fault hangs instead.
  Readings readings;           ///< Any name that is not a setting is a rule's.

  // What goes wrong with each kernel whose name starts with this, if it is not empty.
  std::string fault, flake, corrupt;
  /// If set, a fault creates this file, and while it exists every kernel faults.
  std::string wreck;
};

const StandInSettings &standInSettings();

} // namespace addrfuzz::device
