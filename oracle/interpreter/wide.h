// Integers of any width, with the operations of Value, so that one template serves both.
#pragma once

#include "value/value.h"

#include <vector>

namespace addrfuzz::interpreter {

class Wide {
public:
  /// Lowest first. All but the last are 64 bits wide.
  explicit Wide(std::vector<Value> limbs) : limbs_(std::move(limbs)) {}

  unsigned width() const { return 64 * (limbs_.size() - 1) + limbs_.back().width(); }
  const std::vector<Value> &limbs() const { return limbs_; }

  friend Wide operator+(const Wide &left, const Wide &right);
  friend Wide operator-(const Wide &left, const Wide &right);
  friend Wide operator*(const Wide &left, const Wide &right);
  friend Wide operator&(const Wide &left, const Wide &right);
  friend Wide operator|(const Wide &left, const Wide &right);
  friend Wide operator^(const Wide &left, const Wide &right);
  friend Wide udiv(const Wide &left, const Wide &right);
  friend Wide urem(const Wide &left, const Wide &right);
  friend Wide sdiv(const Wide &left, const Wide &right);
  friend Wide srem(const Wide &left, const Wide &right);
  /// The amount must be less than the width.
  friend Wide shl(const Wide &value, const Wide &amount);
  friend Wide lshr(const Wide &value, const Wide &amount);
  friend Wide ashr(const Wide &value, const Wide &amount);
  friend Wide zext(const Wide &value, unsigned width);
  friend Wide sext(const Wide &value, unsigned width);
  friend Wide countOnes(const Wide &value);
  friend Wide countLeadingZeros(const Wide &value);
  friend Wide countTrailingZeros(const Wide &value);
  friend Value eq(const Wide &left, const Wide &right);
  friend Value ult(const Wide &left, const Wide &right);
  friend Value slt(const Wide &left, const Wide &right);
  friend Value isNegative(const Wide &value);
  friend Value addOverflowsUnsigned(const Wide &left, const Wide &right);
  friend Value addOverflowsSigned(const Wide &left, const Wide &right);
  friend Value subOverflowsSigned(const Wide &left, const Wide &right);
  friend Value mulOverflowsUnsigned(const Wide &left, const Wide &right);
  friend Value mulOverflowsSigned(const Wide &left, const Wide &right);

private:
  std::vector<Value> limbs_;
};

/// A constant as wide as `model`.
Wide numberLike(const Wide &model, int64_t number);
inline Value numberLike(const Value &model, int64_t number) {
  return Value::constant(model.width(), number);
}

} // namespace addrfuzz::interpreter
