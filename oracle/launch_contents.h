// What a launch's objects hold before the kernel runs.
#pragma once

#include "oracle/launch.h"
#include "oracle/sparse_memory.h"

namespace addrfuzz {

/// The word's number, with its object's address added.
uint64_t resolve(const Word &word, const std::vector<MemoryObject> &objects);

/// Global memory at the start of a launch. Outside the objects it is a function of the address.
class LaunchContents final : public Background {
public:
  explicit LaunchContents(const Launch &launch);

  uint64_t cellAt(uint64_t address) const override;
  /// For the runtime's memory, which starts as zeros.
  SparseMemory &runtime() { return runtime_; }

private:
  struct Filled {
    uint64_t address, size, key;
    Fill fill;
  };

  uint64_t fillAt(uint64_t address) const;

  std::vector<Filled> objects_;
  SparseMemory given_, runtime_;
};

} // namespace addrfuzz
