// A code object as HIP sees it: through its ELF header and its metadata note alone.
#pragma once

#include "oracle/machine.h"

namespace addrfuzz::device {

struct KernelArgument {
  unsigned offset = 0, size = 0;
  std::string kind; ///< Such as "by_value" or "global_buffer".
};

struct LoadedKernel {
  std::string name;
  std::vector<KernelArgument> arguments; ///< Without the hidden ones.
  unsigned argumentBytes = 0, maxGroupSize = 0, frameBytes = 0, ldsBytes = 0;
  bool hasDynamicStack = false;
};

struct LoadedModule {
  Target target;
  unsigned version = 0;
  std::vector<LoadedKernel> kernels;
  std::unique_ptr<MachineCode> code;
};

/// Nothing unless the image is a linked HSA code object with metadata.
std::optional<LoadedModule> loadModule(const void *image);

} // namespace addrfuzz::device
