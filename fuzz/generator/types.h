// The types that are loaded and stored.
#pragma once

#include "fuzz/generator/draft.h"

namespace addrfuzz::generator {

struct Type {
  enum class Kind : uint8_t { Integer, Float, Pointer, Array, Struct };

  Kind kind = Kind::Integer;
  std::string text;
  std::string element; ///< Of a vector; for a scalar, its own text.
  unsigned elementBits = 0;
  unsigned count = 1;        ///< Elements of a vector or an array.
  unsigned bytes = 0;        ///< That an access touches.
  unsigned alignment = 1;    ///< In the data layout.
  std::vector<Type> members; ///< Of an aggregate; an array has one.

  bool isAggregate() const { return !members.empty(); }
  bool isVector() const { return count > 1 && !isAggregate(); }
  unsigned allocationBytes() const { return (bytes + alignment - 1) & -alignment; }
  /// Whether a store leaves some of its bytes undefined.
  bool hasPadding() const;
  /// As the name of an intrinsic spells it.
  std::string mangled() const;
};

Type integers(unsigned bits, unsigned count = 1);

/// How an access reaches memory, which limits its types.
enum class Via : uint8_t { Pointer, Buffer, ScalarBuffer };

Type chooseType(Draft &draft, Via via);
/// Random bits.
std::string constantOf(const Type &type, Choices &choices);

} // namespace addrfuzz::generator
