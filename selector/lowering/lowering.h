// Turns LLVM IR into a Program, choosing a mode for each access on the way.
#pragma once

#include "selector/bit_string.h"
#include "selector/chooser.h"
#include "selector/families/stack.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

namespace llvm {
class Argument;
class CallInst;
class Constant;
class DataLayout;
class GEPOperator;

class LoadInst;
class Operator;
class Type;
class User;
class Value;
} // namespace llvm

namespace addrfuzz {

/// An IR value's scalars in order, each in pieces of at most 64 bits, lowest first. A fat pointer
/// is its offset and then the two halves of its descriptor.
using Parts = llvm::SmallVector<const Node *, 4>;
using PartsRef = llvm::ArrayRef<const Node *>;

/// Where a part lies in the memory image of its type.
struct Slot {
  unsigned offset, width; ///< In bits.
};

/// Where an access goes, before it is cut into instructions.
struct Location {
  using Select = bool (*)(Chooser &, Operation &);

  Family family = Family::Global;
  Select select = selectGlobal;
  Operation operation; ///< All that its instructions have in common.
  bool uniformResult = false;
  int64_t placement = 0; ///< As in AccessSelection.
};

class Lowering {
public:
  Lowering(const llvm::Function &function, const Target &target, const SelectorOptions &options);
  virtual ~Lowering() = default;
  /// The lowering that suits the target's instruction set.
  static std::unique_ptr<Lowering> make(const llvm::Function &function, const Target &target,
                                        const SelectorOptions &options);

  /// Throws NotSupported.
  void lower(const llvm::Instruction &instruction);
  /// Stands for a value that is not lowered, with the bits that are known to be clear in it.
  void assumeUnknown(const llvm::Value &value, bool uniform);
  bool isLowered(const llvm::Value &value) const { return values_.contains(&value); }
  /// Accesses on either side are not merged.
  void endBlock() { pairable_ = {}; }

  std::vector<AccessSelection> takeAccesses();

  Program program;

protected:
  // What another instruction set does in its own way.
  virtual Location locate(const llvm::Value *pointer, uint64_t alignment);
  virtual BitString loadRuntimeMemory(Input pointer, unsigned offset, unsigned bytes);
  virtual Parts lowerCall(const llvm::CallInst &call);

  const Node *scalarOf(const llvm::Value *value) { return partsOf(value).front(); }
  /// A load that is no access of the IR.
  BitString loadUnrecorded(const Location &location, unsigned bytes);

private:
  // lowering.cpp: arguments, variables and constants.
  void layOutArguments();
  void layOutVariables();
  Parts partsOf(const llvm::Value *value);
  Parts lowerArgument(const llvm::Argument &argument);
  Parts lowerConstant(const llvm::Constant &constant);
  llvm::SmallVector<Slot, 4> slotsOf(llvm::Type *type) const;
  BitString imageOf(PartsRef parts, llvm::Type *type);
  Parts partsFrom(const BitString &image, llvm::Type *type, int offset = 0) const;

  // arithmetic.cpp
  Parts lowerOperator(const llvm::Operator &op);
  /// Calls `lowerOne` with each operand's parts for each element. Scalar operands are repeated.
  Parts elementwise(const llvm::User &user, unsigned operands,
                    llvm::function_ref<Parts(llvm::ArrayRef<Parts>)> lowerOne);
  Parts lowerBinary(const llvm::Operator &op, PartsRef left, PartsRef right);
  const Node *lowerComparison(const llvm::Operator &op, PartsRef left, PartsRef right);
  Parts lowerCast(const llvm::Operator &op, PartsRef source);
  Parts frozen(const llvm::Value *value);
  Parts lowerRearrangement(const llvm::Operator &op);

  // pointers.cpp
  Parts lowerGep(const llvm::GEPOperator &gep, llvm::ArrayRef<Parts> operands);
  Parts castPointer(PartsRef pointer, unsigned from, unsigned to);
  const Node *apertureOf(unsigned addressSpace);
  const Node *isInAperture(const Node *flat, unsigned addressSpace);
  Parts makeDescriptor(PartsRef operands);

  // accesses.cpp
  Parts lowerAccess(const llvm::Instruction &instruction);
  Parts lowerLoad(const llvm::LoadInst &instruction);
  bool mayUseScalarLoad(const llvm::LoadInst &load) const;
  void beginAccess(const llvm::Instruction &instruction, const Location &location);

  /// Selects one instruction and appends it. Null if none will do.
  const Node *perform(const Location &location, Operation operation);
  BitString load(const Location &location, unsigned bytes);
  void store(const Location &location, const BitString &image, unsigned bytes);
  /// Gives the old value. `expected` is set for a compare-and-swap.
  const Node *atomic(const Location &location, AtomicOp op, const Node *operand,
                     const Node *expected);
  const Node *atomicByLoadAndStore(const Location &location, AtomicOp op, const Node *operand,
                                   const Node *expected);

  // intrinsics.cpp
  Parts lowerPureIntrinsic(const llvm::CallInst &call);
  Parts lowerBufferIntrinsic(const llvm::CallInst &call, std::string_view fullName);
  Parts lowerScalarBufferLoad(const llvm::CallInst &call);
  Parts lowerCounter(const llvm::CallInst &call, Action action);
  void lowerMemoryIntrinsic(const llvm::CallInst &call);
  void lowerTransfer(const llvm::CallInst &call, Location location, Action action, unsigned bytes,
                     const llvm::Value *offset);
  Descriptor descriptorOf(const llvm::Value *value);

  /// The last operation that may touch LDS, if it could still become half of a pair.
  struct Pairable {
    const Node *effect = nullptr;
    size_t access = 0;
  };

  const llvm::Function &function_;
  const llvm::DataLayout &layout_;
  const Target &target_;
  Graph &graph_;
  Chooser chooser_;
  Stack stack_;
  llvm::DenseMap<const llvm::Value *, Parts> values_;
  std::vector<AccessSelection> accesses_;
  std::array<const Node *, 2> apertures_{};
  Pairable pairable_;
  bool isKernel_;
};

} // namespace addrfuzz
