// A program that is run many times. Loading llc takes longer than compiling a small kernel, so a
// copy is kept that has stopped just before its `main`, and each run is a fork of that copy.
#pragma once

#include "compiler/process.h"

namespace addrfuzz {

/// May be used from several threads. Each thread keeps one copy, of what it has lately run most.
class WarmProgram {
public:
  WarmProgram(std::string path, ProcessLimits limits, std::vector<std::string> environment);

  /// As `runProcess`, which is what a statically linked program gets.
  ProcessResult run(const std::vector<std::string> &arguments, std::string_view input) const;

private:
  std::string path_;
  ProcessLimits limits_;
  std::vector<std::string> environment_;
  uint64_t id_;
};

} // namespace addrfuzz
