// One way to run a kernel: the grid, the arguments, the objects and their contents. Plain data.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace addrfuzz {

/// Objects lie in this range; the runtime's own memory and the apertures lie above it.
inline constexpr uint64_t lowestObjectAddress = 0x1'0000;
inline constexpr uint64_t objectAddressLimit = 0x6e00'0000'0000;
/// They may also lie where Linux puts mappings, so that a GPU run is judged at its real addresses.
inline constexpr uint64_t lowestMappedAddress = 0x7000'0000'0000;
inline constexpr uint64_t mappedAddressLimit = 0x8000'0000'0000;

/// 1 to 8 little-endian bytes of an argument or of memory.
struct Word {
  unsigned bytes = 4;
  uint64_t bits = 0;
  /// If set, this object's address is added to `bits`, and the word has its provenance. So a
  /// pointer survives the object's moving, also in the first 8 bytes of a buffer descriptor.
  std::optional<unsigned> object;
  /// Added once for each lane. Only for the per-lane arguments of shaders and functions.
  uint64_t laneStep = 0;

  bool operator==(const Word &) const = default;
};

/// What an object holds where nothing was put: a function of the seed, the object's position in
/// the launch and the offset.
enum class Fill : uint8_t {
  Random,
  Zero,
  SmallI8,
  SmallI16,
  SmallI32,
  SmallI64, ///< 0 to 15: fit for indices.
  SmallF16,
  SmallBf16,
  SmallF32,
  SmallF64, ///< Whole numbers from 1 to 8: sums stay exact.
};

struct Content {
  uint64_t offset = 0;
  std::vector<Word> words;

  bool operator==(const Content &) const = default;
};

/// An allocation in global memory. Objects do not overlap.
struct MemoryObject {
  std::string name;
  uint64_t address = 0, size = 0;
  Fill fill = Fill::Random;
  std::vector<Content> contents;

  bool operator==(const MemoryObject &) const = default;
};

using Dim3 = std::array<uint32_t, 3>;

struct Launch {
  std::string kernel;
  Dim3 groupSize{1, 1, 1};
  Dim3 groupCount{1, 1, 1};
  std::vector<Dim3> groups; ///< The workgroups that are run; all of them if empty.
  /// One for each parameter: its bytes in memory layout, padding included.
  std::vector<std::vector<Word>> arguments;
  std::vector<MemoryObject> objects;
  uint32_t dynamicLdsBytes = 0;
  /// Granted to each lane beyond the fixed frame. If 0, what the interpreter finds necessary.
  uint32_t dynamicStackBytes = 0;
  uint64_t seed = 0;

  bool operator==(const Launch &) const = default;
};

} // namespace addrfuzz
