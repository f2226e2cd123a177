// The parts of the grammar that are switched on and off for each kernel (swarm testing).
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <string_view>

namespace addrfuzz {

enum class Feature : uint8_t {
  // The families, in the order of Family.
  Smem,
  Global,
  Flat,
  Scratch,
  Ds,
  Buffer,
  FatPtr,
  Stack,
  R600,
  // What is accessed.
  SubDword,
  Wide,
  OddTypes,
  Floats,
  PointerData,
  Aggregates,
  PartialUses,
  IndexedElements,

  // How.
  Related,
  Unaligned,
  Volatile,
  Invariant,
  Atomics,
  CompareExchanges,
  OrderedAccesses,
  MemoryIntrinsics,
  LdsCopies,
  AsyncCopies,
  OtherCopies,

  SpecialLoads,
  Prefetches,

  Counters,
  UniformAddresses,
  PlainAddresses,

  // Through what.
  Constant32,
  ScalarBuffers,
  StructBuffers,
  ResourcePointers,
  MadeResources,
  MaskedResources,
  ScalarOffsets,
  OutOfRange,
  Gds,
  FlatToLds,
  FlatToPrivate,
  IndexedRegisters,
  ConstantBuffers,
  AbsoluteAddresses,
  // Integers in addresses.
  WrapFlags,
  NarrowIntegers,
  BitOperations,
  Selects,
  LiteralConditions,
  FreeIndices,
  WrappedIndices,

  Arithmetic,
  LoadedValues,
  MisalignedTerms,
  NegativeTerms,
  // Pointers.
  PointerFlags,
  Casts,
  PointerSelects,
  IntegerPointers,
  PointerMasks,
  Freezes,
  PointerVectors,
  PointerAggregates,
  StoredPointers,
  ExposedPointers,
  OpaqueCopies,
  // Control flow and frames.
  Branches,
  Phis,
  Loops,
  Calls,
  StackArguments,

  FramePointer,
  LargeObjects,
  OverAligned,
  DynamicLds,
  VariableAllocas,
  LaneSizedAllocas,
  StackRestores,
  RegisterPressure,
  DebugInfo,
  DebugRecords,

  SmallGroups,
  Count,
};

inline constexpr size_t featureCount = static_cast<size_t>(Feature::Count);

using FeatureSet = std::bitset<featureCount>;
using FeatureWeights = std::array<float, featureCount>;

constexpr FeatureWeights evenWeights() {
  FeatureWeights weights{};
  weights.fill(1);
  return weights;
}

std::string_view nameOf(Feature feature);

} // namespace addrfuzz
