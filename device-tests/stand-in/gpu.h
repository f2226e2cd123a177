// The simulated GPU behind the stand-in: its memory, and our emulator for its processor.
#pragma once

#include "device-tests/stand-in/module.h"
#include "oracle/sparse_memory.h"

namespace addrfuzz::device {

struct KernelCall {
  Dim3 groupCount, groupSize;
  uint32_t dynamicLdsBytes = 0, stackBytes = 0;
  std::string arguments;
};

class SimulatedGpu {
public:
  /// Addresses only. As under Linux, they come from the top of user space downward.
  uint64_t reserve(uint64_t size, uint64_t hint = 0);
  /// False if the device has too little left.
  bool takeMemory(uint64_t size);
  void makeAccessible(uint64_t address, uint64_t size);
  /// Whether the range lies within one accessible allocation.
  bool isAccessible(uint64_t address, uint64_t size) const;
  SparseMemory &memory() { return memory_; }

  /// False if the kernel faulted. Does not return if it hangs.
  bool run(const LoadedModule &module, const LoadedKernel &kernel, const KernelCall &call);

private:
  std::vector<MemoryObject> allocations_;
  SparseMemory memory_;
  uint64_t lowestReserved_ = 0x7f9c'3a65'b000;
  uint64_t taken_ = 0;
  unsigned launches_ = 0;
};

} // namespace addrfuzz::device
