// What of a kernel's IR decides whether, and how, one arbitrary lane can stand for a launch.
#pragma once

#include "oracle/kernel.h"

namespace addrfuzz::proof {

struct Scope {
  bool usesThreeAxes = false;
  /// What makes a lane depend on other lanes or on the loader, if anything does.
  std::optional<std::string> obstacle;
};

Scope scopeOf(const Kernel &kernel);

} // namespace addrfuzz::proof
