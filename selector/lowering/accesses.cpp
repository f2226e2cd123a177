// Loads, stores and atomics: finds the family of each, and cuts it into instructions.
#include "selector/lowering/lowering.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/AMDGPUAddrSpace.h>

namespace addrfuzz {
namespace {

namespace as = llvm::AMDGPUAS;
using enum Node::Kind;

constexpr unsigned instructionSizes[] = {64, 32, 16, 12, 8, 4, 2, 1};

AtomicOp atomicOpOf(const llvm::AtomicRMWInst &atomic) {
  using Ir = llvm::AtomicRMWInst;
  switch (atomic.getOperation()) {
  case Ir::Xchg: return AtomicOp::Swap;
  case Ir::Add: return AtomicOp::Add;
  case Ir::Sub: return AtomicOp::Sub;
  case Ir::Min: return AtomicOp::SignedMin;
  case Ir::UMin: return AtomicOp::UnsignedMin;
  case Ir::Max: return AtomicOp::SignedMax;
  case Ir::UMax: return AtomicOp::UnsignedMax;
  case Ir::And: return AtomicOp::And;
  case Ir::Or: return AtomicOp::Or;
  case Ir::Xor: return AtomicOp::Xor;
  case Ir::UIncWrap: return AtomicOp::Increment;
  case Ir::UDecWrap: return AtomicOp::Decrement;
  default: throw NotSupported("atomicrmw " + Ir::getOperationName(atomic.getOperation()).str());
  }
}

const Node *updated(Graph &graph, AtomicOp op, const Node *old, const Node *operand,
                    const Node *expected) {
  const auto pick = [&](Node::Kind less, const Node *ifLess, const Node *otherwise) {
    return graph.select(graph.binary(less, old, operand), ifLess, otherwise);
  };
  switch (op) {
  case AtomicOp::Swap: return operand;
  case AtomicOp::CompareSwap: return graph.select(graph.binary(Eq, old, expected), operand, old);
  case AtomicOp::Add: return graph.add(old, operand);
  case AtomicOp::Sub: return graph.binary(Sub, old, operand);
  case AtomicOp::SignedMin: return pick(Slt, old, operand);
  case AtomicOp::UnsignedMin: return pick(Ult, old, operand);
  case AtomicOp::SignedMax: return pick(Slt, operand, old);
  case AtomicOp::UnsignedMax: return pick(Ult, operand, old);
  case AtomicOp::And: return graph.binary(And, old, operand);
  case AtomicOp::Or: return graph.binary(Or, old, operand);
  case AtomicOp::Xor: return graph.binary(Xor, old, operand);
  case AtomicOp::Increment: return pick(Ult, graph.add(old, 1), graph.constant(old->width, 0));
  case AtomicOp::Decrement: {
    const Node *less = graph.binary(Sub, old, 1);
    return graph.select(graph.binary(Ult, less, operand), less, operand);
  }
  }
  std::unreachable();
}

/// The instruction for `bytes` bytes at `offset` within an access, which neither wraps nor leaves
/// its object.
Operation pieceOf(Graph &graph, const Location &location, Action action, unsigned offset,
                  unsigned bytes) {
  Operation piece = location.operation;
  piece.action = action;
  piece.bytes = bytes;
  piece.alignment = llvm::MinAlign(piece.alignment, offset);
  piece.address = graph.add(piece.address, offset, {.noUnsignedWrap = true, .inBounds = true});
  return piece;
}

/// The pointer through which an instruction writes, or null if that is not known.
const llvm::Value *writtenPointer(const llvm::Instruction &write) {
  if (const auto *store = llvm::dyn_cast<llvm::StoreInst>(&write))
    return store->getPointerOperand();
  return llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst, llvm::MemIntrinsic>(write)
             ? write.getOperand(0)
             : nullptr;
}

bool mayOverwrite(const llvm::Instruction &write, const llvm::Value *object) {
  const llvm::Value *pointer = writtenPointer(write);
  if (!pointer)
    return true;
  const unsigned space = pointer->getType()->getPointerAddressSpace();
  if (space == as::LOCAL_ADDRESS || space == as::REGION_ADDRESS || space == as::PRIVATE_ADDRESS)
    return false;
  const llvm::Value *written = llvm::getUnderlyingObject(pointer);
  const auto isKnown = [](const llvm::Value *value) {
    return llvm::isa<llvm::Argument>(value) || llvm::isIdentifiedObject(value);
  };
  return written == object || !isKnown(written) || !isKnown(object) ||
         !(llvm::isIdentifiedFunctionLocal(written) || llvm::isIdentifiedFunctionLocal(object));
}

} // namespace

/// The scalar cache does not see vector stores, so the memory must not have been written.
bool Lowering::mayUseScalarLoad(const llvm::LoadInst &load) const {
  const unsigned space = load.getPointerAddressSpace();
  if (space == as::CONSTANT_ADDRESS || space == as::CONSTANT_ADDRESS_32BIT)
    return true;
  if (space != as::GLOBAL_ADDRESS || !load.isSimple())
    return false;
  if (load.hasMetadata(llvm::LLVMContext::MD_invariant_load))
    return true;
  const llvm::Value *object = llvm::getUnderlyingObject(load.getPointerOperand());
  return isKernel_ && llvm::none_of(llvm::instructions(function_), [&](const auto &write) {
           return write.mayWriteToMemory() && llvm::isPotentiallyReachable(&write, &load) &&
                  mayOverwrite(write, object);
         });
}

Location Lowering::locate(const llvm::Value *pointer, uint64_t alignment) {
  const Parts parts = partsOf(pointer);
  const unsigned space = pointer->getType()->getPointerAddressSpace();
  Location location{.operation = {.alignment = alignment, .address = parts[0]},
                    .uniformResult = llvm::all_of(parts, std::mem_fn(&Node::uniform))};
  const llvm::Value *object = llvm::getUnderlyingObject(pointer);
  if (const auto placed = values_.find(object);
      placed != values_.end() && placed->second[0]->isConstant())
    location.placement = placed->second[0]->number;
  const auto in = [&](Family family, Location::Select select) {
    location.family = family;
    location.select = select;
    return location;
  };
  switch (space) {
  case as::CONSTANT_ADDRESS_32BIT:
    location.operation.address = castPointer(parts, space, as::CONSTANT_ADDRESS)[0];
    return location;
  case as::CONSTANT_ADDRESS:
  case as::GLOBAL_ADDRESS: return location;
  case as::FLAT_ADDRESS: location.uniformResult = false; return in(Family::Flat, selectFlat);
  case as::REGION_ADDRESS:
    if (!target_.isIn(GenerationSet::between(Generation::Gfx6, Generation::Gfx9) |
                      GenerationSet{Generation::Gfx10_1, Generation::Gfx10_3}))
      throw NotSupported("GDS on a GPU that lacks it or serves only one lane");
    location.operation.gds = true;
    return in(Family::Ds, selectDs);
  case as::LOCAL_ADDRESS: return in(Family::Ds, selectDs);
  case as::PRIVATE_ADDRESS: {
    program.usesPrivate = true;
    location.uniformResult = false;
    const auto *slot = llvm::dyn_cast<llvm::AllocaInst>(object);
    return in(slot && !slot->isStaticAlloca() ? Family::Stack : Family::Scratch, selectScratch);
  }
  case as::BUFFER_FAT_POINTER:
    location.operation.descriptor = {parts[1], parts[2]};
    location.operation.isRawBuffer = true;
    return in(Family::FatPtr, selectBuffer);
  default: throw NotSupported("an access to address space " + std::to_string(space));
  }
}

void Lowering::beginAccess(const llvm::Instruction &instruction, const Location &location) {
  accesses_.push_back(
      {.access = &instruction, .family = location.family, .placement = location.placement});
  chooser_.recordIn(&accesses_.back());
}

std::vector<AccessSelection> Lowering::takeAccesses() {
  std::erase_if(accesses_, [](const AccessSelection &access) { return access.instructions == 0; });
  return std::move(accesses_);
}

const Node *Lowering::perform(const Location &location, Operation operation) {
  if (!location.select(chooser_, operation))
    return nullptr;
  if (operation.ldsAddress)
    operation.ldsAddress = graph_.binary(Sub, operation.ldsAddress, operation.addressing.immediate);
  AccessSelection *record = chooser_.record();
  if (record && record->instructions++ == 0) {
    record->mode = operation.addressing.mode;
    record->folds = foldsOf(operation, operation.addressing);
  }

  // Volatile and atomic accesses keep their place and their size.
  const bool ordered = record && (record->access->isVolatile() || record->access->isAtomic());
  if (location.family == Family::Ds && pairable_.effect && !ordered) {
    Operation &first = program.operations[pairable_.effect->number];
    if (mergeDsPair(chooser_, first, operation)) {
      accesses_[pairable_.access].mode = record->mode = first.addressing.mode;
      const Node *effect = std::exchange(pairable_.effect, nullptr);
      // A load joins the earlier one, and a store waits for the later one's data.
      if (first.action == Action::Load)
        return effect;
      operation = std::exchange(first, {.action = Action::Nothing});
    }
  }
  const Node *effect = graph_.effect(program.operations.size());
  if (location.family == Family::Ds && !ordered)
    pairable_ = {effect, accesses_.size() - 1};
  else if (ordered || location.family == Family::Ds || location.family == Family::Flat ||
           operation.ldsAddress)
    pairable_ = {};
  program.operations.push_back(std::move(operation));
  return effect;
}

BitString Lowering::load(const Location &location, unsigned bytes) {
  const bool scalar = location.family == Family::Smem;
  BitString image(graph_);
  for (unsigned done = 0; done < bytes;) {
    const Node *effect = nullptr;
    const size_t earlierOperations = program.operations.size();
    const unsigned *size = llvm::find_if(instructionSizes, [&](unsigned candidate) {
      return candidate <= std::min(bytes - done, scalar ? 64U : 16U) &&
             (effect = perform(location, pieceOf(graph_, location, Action::Load, done, candidate)));
    });
    if (!effect)
      throw NotSupported("a load for which the target has no instruction");
    const unsigned firstDword = effect->number < earlierOperations ? *size / 4 : 0;
    for (unsigned at = 0; at < *size; at += 4)
      image.put(8 * (done + at), graph_.result(effect, firstDword + at / 4, 8 * std::min(*size, 4U),
                                               location.uniformResult));
    done += *size;
  }
  return image;
}

void Lowering::store(const Location &location, const BitString &image, unsigned bytes) {
  for (unsigned done = 0; done < bytes;) {
    const unsigned *size = llvm::find_if(instructionSizes, [&](unsigned candidate) {
      if (candidate > std::min(bytes - done, 16U))
        return false;
      Operation piece = pieceOf(graph_, location, Action::Store, done, candidate);
      for (unsigned at = 0; at < candidate; at += 4)
        piece.data.push_back(image.read(8 * (done + at), 8 * std::min(candidate, 4U)));
      return perform(location, std::move(piece)) != nullptr;
    });
    if (size == std::end(instructionSizes))
      throw NotSupported("a store for which the target has no instruction");
    done += *size;
  }
}

const Node *Lowering::atomicByLoadAndStore(const Location &location, AtomicOp op,
                                           const Node *operand, const Node *expected) {
  const Node *old = load(location, operand->width / 8).read(0, operand->width);
  BitString image(graph_);
  image.put(0, updated(graph_, op, old, operand, expected));
  store(location, image, operand->width / 8);
  return old;
}

const Node *Lowering::atomic(const Location &location, AtomicOp op, const Node *operand,
                             const Node *expected) {
  // No other lane sees private memory, and no atomic instruction reaches it.
  if (location.select == selectScratch)
    return atomicByLoadAndStore(location, op, operand, expected);
  const unsigned bytes = operand->width / 8;
  if (bytes < 4)
    throw NotSupported("an atomic of less than 4 bytes, which needs a loop");

  Operation operation = pieceOf(graph_, location, Action::Atomic, 0, bytes);
  operation.atomic = op;
  for (const Node *value : {operand, expected})
    for (unsigned at = 0; value && at < value->width; at += 32)
      operation.data.push_back(graph_.extract(value, at, 32));
  Location privately = location;
  privately.operation.guard = nullptr;
  if (location.family == Family::Flat && bytes == 8 && program.usesPrivate) {
    privately.operation.guard = isInAperture(operation.address, as::PRIVATE_ADDRESS);
    operation.guard = graph_.binary(Xor, privately.operation.guard, 1);
  }
  const Node *effect = perform(location, std::move(operation));
  if (!effect)
    throw NotSupported("an atomic for which the target has no instruction");
  const Node *old = graph_.result(effect, 0, 32, false);
  if (bytes == 8)
    old = graph_.concat(graph_.result(effect, 1, 32, false), old);
  const Node *isPrivate = privately.operation.guard;
  return isPrivate
             ? graph_.select(isPrivate, atomicByLoadAndStore(privately, op, operand, expected), old)
             : old;
}

BitString Lowering::loadUnrecorded(const Location &location, unsigned bytes) {
  AccessSelection *interrupted = chooser_.record();
  chooser_.recordIn(nullptr);
  BitString image = load(location, bytes);
  chooser_.recordIn(interrupted);
  return image;
}

BitString Lowering::loadRuntimeMemory(addrfuzz::Input pointer, unsigned offset, unsigned bytes) {
  const Operation operation{.alignment = 4, .address = graph_.add(graph_.input(pointer), offset)};
  return loadUnrecorded({Family::Smem, selectScalarLoad, operation, true}, bytes);
}

Parts Lowering::lowerLoad(const llvm::LoadInst &instruction) {
  const uint64_t alignment = instruction.getAlign().value();
  Location location = locate(instruction.getPointerOperand(), alignment);
  unsigned bytes = layout_.getTypeStoreSize(instruction.getType());
  const bool hasNarrowScalarLoads = target_.isIn(GenerationSet::from(Generation::Gfx12));
  if (location.uniformResult && (alignment >= 4 || (hasNarrowScalarLoads && alignment >= bytes)) &&
      mayUseScalarLoad(instruction)) {
    location.family = Family::Smem;
    location.select = selectScalarLoad;
    // The rest of an aligned dword lies in the same page.
    if (!hasNarrowScalarLoads)
      bytes = llvm::alignTo(bytes, 4);
  }
  beginAccess(instruction, location);
  return partsFrom(load(location, bytes), instruction.getType());
}

Parts Lowering::lowerAccess(const llvm::Instruction &instruction) {
  program.coherent = program.coherent || instruction.isAtomic() || instruction.isVolatile();
  if (const auto *read = llvm::dyn_cast<llvm::LoadInst>(&instruction))
    return lowerLoad(*read);
  if (const auto *write = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
    llvm::Type *type = write->getValueOperand()->getType();
    const BitString image = imageOf(partsOf(write->getValueOperand()), type);
    const Location location = locate(write->getPointerOperand(), write->getAlign().value());
    beginAccess(instruction, location);
    store(location, image, layout_.getTypeStoreSize(type));
    return {};
  }

  const auto *update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction);
  const Parts operand = partsOf(instruction.getOperand(update ? 1 : 2));
  const llvm::Align alignment =
      update ? update->getAlign() : llvm::cast<llvm::AtomicCmpXchgInst>(instruction).getAlign();
  if (operand.size() != 1 || 8 * alignment.value() < operand[0]->width)
    throw NotSupported("an atomic that is unaligned, or on a vector or more than 8 bytes");
  const AtomicOp op = update ? atomicOpOf(*update) : AtomicOp::CompareSwap;
  const Node *expected = update ? nullptr : scalarOf(instruction.getOperand(1));
  const Location location = locate(instruction.getOperand(0), alignment.value());
  beginAccess(instruction, location);
  const Node *old = atomic(location, op, operand[0], expected);
  return update ? Parts{old} : Parts{old, graph_.binary(Eq, old, expected)};
}

} // namespace addrfuzz
