// What legality rules are stated over. The facts are values, so that a rule is evaluated on
// numbers when selecting, and on solver terms when it is proved.
#pragma once

#include "selector/selector.h"
#include "value/value.h"

namespace addrfuzz {

/// The immediates that an instruction can hold, in bytes.
struct OffsetRange {
  int64_t min = 0, max = 0;
};

struct Limits {
  OffsetRange smem, sbuffer, buffer, flat;
  OffsetRange segment; ///< Of global_ and scratch_ instructions.
  OffsetRange ds;
};

const Limits &limitsOf(Generation generation);

/// What is known when compiling about one proposed instruction. Its address in the IR is
/// base + scalar + vector + immediate, wrapping at the pointer's width; in a scaled mode the offset
/// register counts `bytes` times. Numbers are 64 bits wide.
struct Facts {
  Value immediate;
  Value secondImmediate; ///< Of the other half of a pair.
  Value bytes;
  Value alignment; ///< That the IR promises for the whole address.
  /// The bits that may be set in each part. 0 if the mode has no such part.
  Value baseBits, scalarBits, vectorBits;
  /// The LDS address of a transfer between memory and LDS is at least this.
  Value ldsFloor;

  Value noWrap; ///< The parts add up exactly. For a step: the IR's flag says so.
  /// The address without its immediate, or the base in a descriptor, is in the same object.
  Value inBounds;
  Value signExtended; ///< The vector part is a 32-bit number, extended with its sign.
  Value isAtomic, isTransfer;
};

inline Value within(const Value &immediate, OffsetRange range) {
  return sge(immediate, range.min) & sle(immediate, range.max);
}

/// `unit` is a power of two.
inline Value isMultiple(const Value &bits, const Value &unit) { return eq(bits & (unit - 1), 0); }

inline Value fitsIn(const Value &bits, unsigned width) { return eq(lshr(bits, width), 0); }

/// The access is aligned to its size, or to `atMost` if that is less.
inline Value isAligned(const Facts &facts, unsigned atMost) {
  return uge(facts.alignment, umin(facts.bytes, atMost));
}

/// The 32-bit parts of an address add up to less than 2^32.
inline Value staysBelow4GiB(const Facts &facts) {
  return facts.noWrap | fitsIn(facts.scalarBits + facts.vectorBits + smax(facts.immediate, 0), 32);
}

// One list for each file that states rules.
std::span<const SelectionRule> splitRules();
std::span<const SelectionRule> smemRules();
std::span<const SelectionRule> globalRules();
std::span<const SelectionRule> flatRules();
std::span<const SelectionRule> bufferRules();
std::span<const SelectionRule> scratchRules();
std::span<const SelectionRule> dsRules();
std::span<const SelectionRule> r600Rules();

/// Those that must all hold before `mode` is used on `generation`.
std::span<const SelectionRule *const> rulesFor(Mode mode, Generation generation);

} // namespace addrfuzz
