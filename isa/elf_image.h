// Lays an AMDGPU ELF file out in memory and applies its relocations, as a linker and loader would.
#pragma once

#include <cstdint>
#include <expected>
#include <map>
#include <string>
#include <vector>

namespace addrfuzz {

struct Symbol {
  std::string name;
  uint64_t address = 0, size = 0;
  bool isFunction = false;
};

struct Segment {
  uint64_t address = 0, size = 0;
  std::string bytes; ///< Zeros follow, up to `size`.
  bool writable = false, executable = false;
};

/// Values for symbols that the file leaves to its loader.
using Externals = std::map<std::string, uint64_t, std::less<>>;

/// A dword that refers to an LDS variable which a linker has yet to lay out, as if that lay at 0.
struct LdsUse {
  uint64_t place;
  uint32_t symbol;
  uint64_t size, alignment;
};

struct ElfImage {
  std::vector<Segment> segments;
  std::vector<Symbol> symbols;
  /// Symbols that relocations name and nothing defines. Each has a segment of zeros.
  std::vector<Symbol> undefinedSymbols;
  std::vector<LdsUse> unplacedLdsUses;
  std::string configSection; ///< Register values, where the OS is not HSA or PAL.
  std::string metadataNote;  ///< MessagePack.
  std::string cpu;           ///< Empty if the file names none.

  /// Empty unless the whole range is backed by the file.
  std::string_view bytesAt(uint64_t address, uint64_t size) const;
  /// Null unless the whole range is backed by the file.
  char *changeableBytesAt(uint64_t address, uint64_t size) {
    return const_cast<char *>(bytesAt(address, size).data());
  }
};

/// The error is one line.
std::expected<ElfImage, std::string> loadElf(std::string_view file, uint64_t baseAddress,
                                             const Externals &externals);

} // namespace addrfuzz
