// How often each feature is used, and who supports it.
#include "fuzz/generator/policy.h"

#include "isa/r600.h"

#include <algorithm>

namespace addrfuzz {
namespace {

using enum Feature;
using enum Generation;

constexpr bool llcOnly = false, both = true;

constexpr std::array<policy::FeatureRow, featureCount> rows = {{
    {Smem, "smem", 40, 10},
    {Global, "global", 40, 12},
    {Flat, "flat", 30, 10, both, 15, GenerationSet::from(Gfx7)},
    {Scratch, "scratch", 35, 12},
    {Ds, "ds", 30, 10},
    {Buffer, "buffer", 30, 10},
    {FatPtr, "fatptr", 25, 10, both, 19},
    {Stack, "stack", 12, 8},
    {R600, "r600", 100, 10, both, 15, allR600},

    {SubDword, "sub-dword", 50, 30, both, 15, allGenerations},
    {Wide, "wide", 50, 30, both, 15, allGenerations},
    {OddTypes, "odd types", 25, 30, both, 15, allGenerations},
    {Floats, "floats", 15, 30, llcOnly},
    {PointerData, "pointer data", 15, 20},
    {Aggregates, "aggregates", 15, 25, both, 15, allGenerations},
    {PartialUses, "partial uses", 30, 40, both, 15, allGenerations},
    {IndexedElements, "indexed elements", 20, 50, llcOnly},

    {Related, "related accesses", 70, 65, both, 15, allGenerations},
    {Unaligned, "unaligned", 25, 30, both, 15, allGenerations},
    {Volatile, "volatile", 25, 35, both, 15, allGenerations},
    {Invariant, "invariant loads", 30, 50, both, 15, allGenerations},
    {Atomics, "atomics", 25, 35},
    {CompareExchanges, "cmpxchg", 20, 30},
    {OrderedAccesses, "atomic loads and stores", 10, 25},
    {MemoryIntrinsics, "memcpy and memset", 12, 20, llcOnly},
    {LdsCopies, "loads into LDS", 15, 30, both, 15, GenerationSet::between(Gfx9, Gfx10_3)},
    {AsyncCopies, "async copies", 30, 50, both, 22, {Gfx1250}},
    {OtherCopies, "other widths and directions of copies", 50, 60, llcOnly},
    {SpecialLoads, "cluster and monitor loads", 25, 50, llcOnly, 22, {Gfx1250}},
    {Prefetches, "prefetches", 6, 30, llcOnly, 18},
    {Counters, "ds_append and ds_consume", 5, 25},
    {UniformAddresses, "uniform addresses", 60, 40, both, 15, allGenerations},
    {PlainAddresses, "constant offsets alone", 25, 45, both, 15, allGenerations},

    {Constant32, "32-bit constant pointers", 30, 40},
    {ScalarBuffers, "s_buffer_load", 50, 40},
    {StructBuffers, "structured buffers", 40, 40},
    {ResourcePointers, "resource pointers", 50, 70, both, 17},
    {MadeResources, "make.buffer.rsrc", 25, 50, both, 17},
    {MaskedResources, "ptrmask of resources", 6, 40, llcOnly, 21},
    {ScalarOffsets, "soffset", 50, 50},
    {OutOfRange, "out of range", 20, 25},
    // On gfx11 it serves only one lane.
    {Gds, "GDS", 8, 40, both, 15,
     GenerationSet::between(Gfx6, Gfx9) | GenerationSet{Gfx10_1, Gfx10_3}},
    {FlatToLds, "flat into LDS", 55, 45},
    {FlatToPrivate, "flat into private", 45, 45},
    {IndexedRegisters, "indexed registers", 45, 40, both, 15, allR600},
    {ConstantBuffers, "constant buffers", 25, 35, both, 15, allR600},
    {AbsoluteAddresses, "absolute addresses", 40, 35, both, 15, allR600},

    {WrapFlags, "wrap flags", 75, 100, both, 15, allGenerations},
    {NarrowIntegers, "narrow integers", 60, 100, both, 15, allGenerations},
    {BitOperations, "bit operations", 55, 100, both, 15, allGenerations},
    {Selects, "selects", 30, 100, both, 15, allGenerations},
    {LiteralConditions, "literal conditions", 25, 35, both, 15, allGenerations},
    {FreeIndices, "free indices", 55, 50, both, 15, allGenerations},
    {WrappedIndices, "indices that wrap between accesses", 15, 40, both},
    {Arithmetic, "min, max and division", 15, 100, llcOnly},
    {LoadedValues, "loaded values", 20, 25},
    {MisalignedTerms, "misaligned terms", 30, 35, both, 15, allGenerations},
    {NegativeTerms, "negative terms", 70, 100, both, 15, allGenerations},

    {PointerFlags, "pointer flags", 70, 100, both, 15, allGenerations},
    {Casts, "address-space casts", 25, 15},
    {PointerSelects, "pointer selects", 30, 25, both, 15, allGenerations},
    {IntegerPointers, "inttoptr", 15, 20, both, 15, allGenerations},
    {PointerMasks, "ptrmask", 10, 20},
    {Freezes, "freeze", 8, 15, both, 15, allGenerations},
    {PointerVectors, "pointer vectors", 8, 15, both, 15, allGenerations},
    {PointerAggregates, "pointers in aggregates", 6, 15, both, 15, allGenerations},
    {StoredPointers, "stored pointers", 10, 15},
    {ExposedPointers, "exposed pointers", 20, 60},
    {OpaqueCopies, "inline asm copies", 8, 15, llcOnly},

    {Branches, "branches", 25, 30, llcOnly},
    {Phis, "pointer phis", 12, 15, llcOnly},
    {Loops, "loops", 15, 35, llcOnly},
    {Calls, "calls", 15, 35, llcOnly},
    {StackArguments, "arguments on the stack", 40, 70, llcOnly},

    {FramePointer, "frame pointer", 20, 100},
    {LargeObjects, "large objects", 55, 60, both, 15, allGenerations},
    {OverAligned, "over-aligned objects", 15, 40},
    {DynamicLds, "dynamic LDS", 15, 40},
    {VariableAllocas, "variable alloca sizes", 90, 70, both, 20},
    {LaneSizedAllocas, "per-lane alloca sizes", 40, 40, both, 20},
    {StackRestores, "stacksave", 20, 30, both, 18},
    {RegisterPressure, "register pressure", 10, 35, llcOnly},
    {DebugInfo, "debug info", 15, 100, llcOnly},
    {DebugRecords, "debug records", 40, 40, llcOnly},

    {SmallGroups, "small workgroups", 15, 100, both, 15, allGenerations},
}};

static_assert(std::ranges::all_of(rows, [](const policy::FeatureRow &row) {
  return &row == &rows[static_cast<size_t>(row.feature)];
}));

} // namespace

const policy::FeatureRow &policy::rowOf(Feature feature) {
  return rows[static_cast<size_t>(feature)];
}

std::string_view nameOf(Feature feature) { return policy::rowOf(feature).name; }

} // namespace addrfuzz
