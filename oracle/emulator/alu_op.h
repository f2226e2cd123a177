// What a vector instruction computes, apart from how its operands are fetched and modified.
#pragma once

#include "oracle/emulator/wave.h"

#include <llvm/ADT/StringMap.h>

namespace addrfuzz::emulator {

struct Type {
  unsigned width = 0; ///< 1 for a mask of lanes; 0 for no operand.
  Number number = Number::Unsigned;

  bool isFloat() const { return number >= Number::Float; }
};

/// From a mnemonic's suffix, such as "u16", "b64" or "f32".
Type typeNamed(std::string_view name);

struct AluInputs {
  Value a, b, c;
  Wave &wave;
  const Instruction &instruction;
  bool clamp = false;
  Value *carry = nullptr; ///< Where the second result goes, for those that have one.
};

struct AluOp {
  Type result;
  std::array<Type, 3> sources;
  std::function<Value(const AluInputs &)> compute;
  bool hasCarry = false;    ///< May have a mask as its second operand, which it writes.
  bool accumulates = false; ///< Its last source is its destination.
};

class AluTable {
public:
  /// `types` is the result's and then the sources', such as "u64 u32 u32 u64"; "m" is a mask.
  AluOp &add(const std::string &name, std::string_view types,
             std::function<Value(const AluInputs &)> compute);
  void alias(std::initializer_list<std::string> names, const std::string &meant);
  /// By the mnemonic without its "v_". Null if there is none.
  const AluOp *find(std::string_view name) const;

private:
  llvm::StringMap<AluOp> ops_;
};

void addIntegerOps(AluTable &table);
void addFloatOps(AluTable &table);

/// The scalar unit's float instructions are the vector unit's, on one value.
Action scalarFloatAction(const Instruction &instruction);

} // namespace addrfuzz::emulator
