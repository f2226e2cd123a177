// What of a kernel's IR decides whether, and how, one arbitrary lane can stand for a launch.
#pragma once

#include "oracle/kernel.h"

namespace addrfuzz::proof {

struct Scope {
  bool usesThreeAxes = false;
  /// Why a proof would not cover the kernel, if it would not. It may still be refuted.
  std::optional<std::string> obstacle;
};

Scope scopeOf(const Kernel &kernel);

} // namespace addrfuzz::proof
