// The layout of private memory: the fixed frame from address 0, and dynamic allocas above it.
//
// Each lane has its own stack pointer, counted in bytes of that lane. A kernel without calls needs
// no pointer for the whole wave, so nothing is scaled by the wave size or reduced over the lanes.
#pragma once

#include "selector/program.h"

namespace addrfuzz {

class Stack {
public:
  explicit Stack(Program &program) : program_(program) {}

  /// All of these come before the first use of the stack pointer.
  const Node *allocateFixed(uint64_t bytes, uint64_t alignment);
  const Node *allocateDynamic(const Node *bytes, uint64_t alignment);
  const Node *save();
  void restore(const Node *pointer) { pointer_ = pointer; }

private:
  Program &program_;
  const Node *pointer_ = nullptr;
};

} // namespace addrfuzz
