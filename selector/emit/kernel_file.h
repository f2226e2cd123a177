// The assembly file around the kernels' code: symbols, descriptors and metadata.
#pragma once

#include "selector/program.h"

namespace addrfuzz {

class KernelFile {
public:
  KernelFile(const Target &target, bool withMetadata);

  /// Throws NotSupported.
  void add(const Program &program);
  std::string finish();

private:
  const Target &target_;
  bool withMetadata_;
  std::string text_, metadata_;
};

} // namespace addrfuzz
