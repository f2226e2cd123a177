// How the values of an LLVM type are cut into parts of at most 64 bits.
#pragma once

#include "oracle/signature.h"

#include <llvm/ADT/SmallVector.h>

namespace llvm {
class DataLayout;
class Type;
} // namespace llvm

namespace addrfuzz::interpreter {

/// Thrown while lowering what the interpreter does not model.
struct Unsupported {
  std::string what;
};

/// Where a part lies in the value's memory layout.
struct Span {
  unsigned bitOffset, width;
};
using Shape = llvm::SmallVector<Span, 4>;

/// The scalars of a type, in order. All three throw Unsupported.
std::vector<Field> fieldsOf(llvm::Type *type, const llvm::DataLayout &layout);
Shape shapeOf(llvm::Type *type, const llvm::DataLayout &layout);
/// A fat pointer is passed to and from anything but a kernel as its descriptor and then its offset.
llvm::Type *passedAs(llvm::Type *type);
Shape integerShape(unsigned width, unsigned bitOffset = 0);

} // namespace addrfuzz::interpreter
