// Which basic blocks of LLVM's address selection have run, with no rebuild of LLVM: the program
// finds those functions in its own symbol table and puts a one-shot breakpoint on each block.
// For x86-64 and a statically linked LLVM.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace addrfuzz {

inline constexpr size_t maxBlocks = 1 << 14;

struct Block {
  std::string function; ///< Without namespace and parameters.
  uint64_t offset = 0;  ///< In the function.
  uint8_t *code = nullptr;
  uint8_t firstByte = 0;
  /// It calls the handler for a smashed stack, or manages the heap storage of a wide integer or a
  /// long vector. The C++ compiler inlines those paths, whether or not any input takes them.
  bool isPlumbing = false;
};

/// Call once, after all else that handles SIGTRAP. The blocks are in the order of their addresses.
/// The first time that block i runs, `counters[i]` is set.
std::span<const Block> watchAddressSelection(std::span<uint8_t, maxBlocks> counters);

} // namespace addrfuzz
