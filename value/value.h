// The one value type that all semantics are written over: a bit vector for each lane of a wave.
//
// A value is concrete (the same in all lanes, or one number a lane) or a solver term that stands
// for one arbitrary lane. Operations on concrete values give concrete values, so code that uses
// only the operations below, and never branches on `lane()`, runs on both.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <utility>

namespace addrfuzz {

inline constexpr unsigned maxLanes = 64;
using LaneArray = std::array<uint64_t, maxLanes>;

constexpr uint64_t lowBits(unsigned count) {
  return count >= 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1;
}

constexpr int64_t signExtend(uint64_t bits, unsigned width) {
  return static_cast<int64_t>(bits << (64 - width)) >> (64 - width);
}

struct Term;

/// 1 to 64 bits wide; conditions are 1 bit wide. Cheap to copy. A value that differs between lanes
/// belongs to the thread that made it.
class Value {
public:
  Value() = default;
  Value(const Value &other) : payload_(other.payload_), width_(other.width_), kind_(other.kind_) {
    if (kind_ == Kind::Lanes)
      ++payload_.block->references;
  }
  Value(Value &&other) noexcept
      : payload_(other.payload_), width_(other.width_),
        kind_(std::exchange(other.kind_, Kind::Uniform)) {}
  Value &operator=(Value other) noexcept {
    std::swap(payload_, other.payload_);
    std::swap(width_, other.width_);
    std::swap(kind_, other.kind_);
    return *this;
  }
  ~Value() {
    if (kind_ == Kind::Lanes && --payload_.block->references == 0)
      recycle(payload_.block);
  }

  /// The low `width` bits of `bits`, in every lane.
  static Value constant(unsigned width, uint64_t bits) {
    return {Kind::Uniform, width, {.bits = bits & lowBits(width)}};
  }
  static Value ofLanes(unsigned width, const LaneArray &lanes);
  /// A condition that holds in lane i if bit i is set.
  static Value ofMask(uint64_t mask) {
    if (mask == 0 || mask == ~uint64_t{0})
      return constant(1, mask);
    return {Kind::Mask, 1, {.bits = mask}};
  }
  static Value ofTerm(const Term *term);

  /// 0 for a default-constructed value, which must not be computed with.
  unsigned width() const { return width_; }
  bool isConcrete() const { return kind_ != Kind::Symbolic; }
  /// The number, if this is held as one for all lanes. Fit for shortcuts, which must not change
  /// results.
  std::optional<uint64_t> asConstant() const {
    return kind_ == Kind::Uniform ? std::optional(payload_.bits) : std::nullopt;
  }
  bool is(uint64_t bits) const { return kind_ == Kind::Uniform && payload_.bits == bits; }
  const Term *term() const { return kind_ == Kind::Symbolic ? payload_.term : nullptr; }
  /// Whether both are the same constant, lanes or term by construction. False says nothing.
  bool isIdenticalTo(const Value &other) const {
    return kind_ == other.kind_ && width_ == other.width_ && payload_.bits == other.payload_.bits;
  }

  /// Concrete values only.
  uint64_t lane(unsigned index) const {
    if (kind_ == Kind::Lanes)
      return payload_.block->lanes[index];
    return kind_ == Kind::Mask ? (payload_.bits >> index) & 1 : payload_.bits;
  }
  /// Concrete conditions only: bit i is lane i.
  uint64_t mask() const { return kind_ == Kind::Mask ? payload_.bits : -payload_.bits; }

private:
  friend class LaneKernels;

  enum class Kind : uint8_t { Uniform, Mask, Lanes, Symbolic };
  struct Block {
    alignas(64) LaneArray lanes;
    unsigned references;
    Block *nextFree;
  };
  union Payload {
    uint64_t bits;
    Block *block;
    const Term *term;
  };

  Value(Kind kind, unsigned width, Payload payload)
      : payload_(payload), width_(static_cast<uint8_t>(width)), kind_(kind) {}
  static void recycle(Block *block);

  Payload payload_{};
  uint8_t width_ = 0;
  Kind kind_ = Kind::Uniform;
};

inline Value bit(bool holds) { return Value::constant(1, holds ? 1 : 0); }
inline Value u32(uint64_t bits) { return Value::constant(32, bits); }
inline Value u64(uint64_t bits) { return Value::constant(64, bits); }

/// The right-hand side of an operation: a value, or a number that takes the left side's width.
class RightSide {
public:
  RightSide(const Value &value) : value_(&value) {}
  RightSide(uint64_t bits) : bits_(bits) {}
  Value at(unsigned width) const { return value_ ? *value_ : Value::constant(width, bits_); }

private:
  const Value *value_ = nullptr;
  uint64_t bits_ = 0;
};

// Both sides have the same width, and results wrap.
Value operator+(const Value &left, RightSide right);
Value operator-(const Value &left, RightSide right);
Value operator*(const Value &left, RightSide right);
Value operator&(const Value &left, RightSide right);
Value operator|(const Value &left, RightSide right);
Value operator^(const Value &left, RightSide right);
Value operator~(const Value &value);
Value operator-(const Value &value);
/// The upper half of the double-width product.
Value mulHighUnsigned(const Value &left, RightSide right);
Value mulHighSigned(const Value &left, RightSide right);

// Division by zero follows SMT-LIB: udiv gives all ones and urem the dividend.
Value udiv(const Value &left, RightSide right);
Value urem(const Value &left, RightSide right);
Value sdiv(const Value &left, RightSide right);
Value srem(const Value &left, RightSide right);

// An amount of the width or more shifts everything out.
Value shl(const Value &value, RightSide amount);
Value lshr(const Value &value, RightSide amount);
Value ashr(const Value &value, RightSide amount);

Value eq(const Value &left, RightSide right);
Value ne(const Value &left, RightSide right);
Value ult(const Value &left, RightSide right);
Value ule(const Value &left, RightSide right);
Value ugt(const Value &left, RightSide right);
Value uge(const Value &left, RightSide right);
Value slt(const Value &left, RightSide right);
Value sle(const Value &left, RightSide right);
Value sgt(const Value &left, RightSide right);
Value sge(const Value &left, RightSide right);
Value isNegative(const Value &value);

Value select(const Value &condition, const Value &ifTrue, RightSide ifFalse);
Value umin(const Value &left, RightSide right);
Value umax(const Value &left, RightSide right);
Value smin(const Value &left, RightSide right);
Value smax(const Value &left, RightSide right);

Value extract(const Value &value, unsigned lowBit, unsigned width);
Value concat(const Value &high, const Value &low);
Value trunc(const Value &value, unsigned width);
/// These two also truncate, if `width` is the smaller.
Value zext(const Value &value, unsigned width);
Value sext(const Value &value, unsigned width);

// Counts have the operand's width, and are the width for an operand of zero.
Value countOnes(const Value &value);
Value countLeadingZeros(const Value &value);
Value countTrailingZeros(const Value &value);
Value reverseBits(const Value &value);

// Conditions: whether the exact result does not fit.
Value addOverflowsUnsigned(const Value &left, RightSide right);
Value addOverflowsSigned(const Value &left, RightSide right);
Value subOverflowsSigned(const Value &left, RightSide right);
Value mulOverflowsUnsigned(const Value &left, RightSide right);
Value mulOverflowsSigned(const Value &left, RightSide right);

/// False only if the condition is known to fail in every lane. For skipping work, and on concrete
/// values the same as "holds in some lane".
inline bool mayHold(const Value &condition) { return !condition.is(0); }

// Across lanes.

/// The 64-bit mask of the lanes in which `condition` holds.
Value ballot(const Value &condition);
/// Each lane's own bit of `mask`, which is 32 or 64 bits wide and the same in all lanes.
Value laneBit(const Value &mask);
/// In each lane, what `value` is in lane `sourceLane` modulo 64.
Value readLane(const Value &value, const Value &sourceLane);

} // namespace addrfuzz
