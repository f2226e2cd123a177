// Lowers everything that touches memory.
#include "isa/r600.h"
#include "oracle/interpreter/lowering.h"
#include "oracle/r600/constant_buffers.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>

namespace addrfuzz::interpreter {
namespace {

uint8_t excludedSpacesOf(const llvm::Instruction *instruction) {
  const llvm::MDNode *ranges =
      instruction ? instruction->getMetadata(llvm::LLVMContext::MD_noalias_addrspace) : nullptr;
  uint8_t excluded = 0;
  for (unsigned at = 0; ranges && at + 1 < ranges->getNumOperands(); at += 2) {
    const auto bound = [&](unsigned index) {
      return llvm::mdconst::extract<llvm::ConstantInt>(ranges->getOperand(index))->getValue();
    };
    const llvm::ConstantRange range(bound(at), bound(at + 1));
    const auto names = [&](unsigned addressSpace) {
      return range.contains(llvm::APInt(range.getBitWidth(), addressSpace));
    };
    // Constant memory is global memory by another name.
    for (const auto &[space, isExcluded] :
         {std::pair(Space::Global, names(Global) && names(Constant)),
          {Space::Lds, names(Lds)},
          {Space::Private, names(Private)}})
      excluded |= (isExcluded ? 1 : 0) << static_cast<unsigned>(space);
  }
  return excluded;
}

namespace intrinsic = llvm::Intrinsic;

Family familyOf(unsigned addressSpace) {
  constexpr std::array families = {Family::Flat, Family::Global,  Family::Ds,   Family::Ds,
                                   Family::Smem, Family::Scratch, Family::Smem, Family::FatPtr};
  if (addressSpace >= families.size())
    throw Unsupported{"an access to address space " + std::to_string(addressSpace)};
  return families[addressSpace];
}

bool comesFromDynamicAlloca(const llvm::Value *pointer) {
  while (llvm::isa<llvm::GetElementPtrInst>(pointer))
    pointer = llvm::cast<llvm::User>(pointer)->getOperand(0);
  const auto *alloca = llvm::dyn_cast<llvm::AllocaInst>(pointer);
  return alloca && !alloca->isStaticAlloca();
}

/// By the name that atomicrmw or a buffer intrinsic gives it.
AtomicOp atomicOpNamed(llvm::StringRef name) {
  using enum AtomicOp;
  const AtomicOp op = llvm::StringSwitch<AtomicOp>(name)
                          .Cases({"xchg", "swap"}, Exchange)
                          .Case("cmpswap", CompareExchange)
                          .Case("add", Add)
                          .Case("sub", Sub)
                          .Case("and", And)
                          .Case("nand", Nand)
                          .Case("or", Or)
                          .Case("xor", Xor)
                          .Cases({"min", "smin"}, SMin)
                          .Cases({"max", "smax"}, SMax)
                          .Case("umin", UMin)
                          .Case("umax", UMax)
                          .Cases({"uinc_wrap", "inc"}, Increment)
                          .Cases({"udec_wrap", "dec"}, Decrement)
                          .Cases({"usub_cond", "cond.sub.u32"}, SubIfGreater)
                          .Cases({"usub_sat", "sub.clamp.u32"}, SubSaturating)
                          .Case("fadd", FloatAdd)
                          .Case("fsub", FloatSub)
                          .Cases({"fmin", "fminimum"}, FloatMin)
                          .Cases({"fmax", "fmaximum"}, FloatMax)
                          .Default(None);
  if (op == None)
    throw Unsupported{"this atomic operation"};
  return op;
}

bool isByteAligned(const Shape &shape) {
  return std::ranges::all_of(shape, [](Span span) { return span.bitOffset % 8 == 0; });
}

/// Elements that share bytes are moved as one integer.
Shape inMemory(const Shape &shape, llvm::Type *type) {
  if (isByteAligned(shape))
    return shape;
  if (!type->isVectorTy())
    throw Unsupported{"an aggregate that holds a vector of bits"};
  return integerShape(shape.back().bitOffset + shape.back().width);
}

std::vector<Part> partsOf(const Slots &slots, const Shape &shape) {
  std::vector<Part> parts;
  parts.reserve(slots.size());
  for (size_t index = 0; index < slots.size(); ++index)
    parts.push_back({shape[index].bitOffset / 8, slots[index]});
  return parts;
}

} // namespace

uint64_t immediate(const llvm::CallBase &call, unsigned index) {
  return llvm::cast<llvm::ConstantInt>(call.getArgOperand(index))->getZExtValue();
}

unsigned FunctionLowering::addAccess(AccessKind kind, Family family) {
  module_.program.accesses.push_back({kind, target_.isIn(allAmdgcn) ? family : Family::R600});
  module_.program.accessInstructions.push_back(instruction);
  module_.storedValues.push_back(nullptr);
  return module_.program.accesses.size() - 1;
}

Place FunctionLowering::placeInConstantBuffer(const Slots &offset, unsigned buffer, uint64_t align,
                                              AccessKind kind) {
  if (buffer >= platform::constantBufferCount)
    throw Unsupported{"an access to this address space"};
  emit(Require{Require::That::Holds,
               compare(Predicate::Ult, offset, platform::constantBufferBytes)[0],
               "the offset is outside its constant buffer"});
  const Slot start =
      literal(64, {.bits = buffer * platform::constantBufferBytes, .object = ConstantBuffers});
  return displaced(placeAt({start}, Constant, align, kind), offset);
}

Place FunctionLowering::placeAt(const Slots &pointer, unsigned addressSpace, uint64_t align,
                                AccessKind kind) {
  // R600 numbers its constant buffers from the address space that amdgcn has for resources.
  if (target_.isIn(allR600) && addressSpace > Resource)
    return placeInConstantBuffer(pointer, addressSpace - Resource, align, kind);
  Place place{.addressSpace = static_cast<AddressSpace>(addressSpace),
              .invariant =
                  addressSpace == Constant || addressSpace == Constant32 ||
                  (instruction && instruction->hasMetadata(llvm::LLVMContext::MD_invariant_load)),
              .excludedSpaces = excludedSpacesOf(instruction),
              .align = static_cast<uint32_t>(std::min<uint64_t>(align, 1U << 31)),
              .access = addAccess(kind, familyOf(addressSpace)),
              .pointer = pointer[0]};
  if (addressSpace == FatPointer) {
    place.buffer = Place::Buffer::Fat;
    place.descriptorLow = pointer[1];
    place.descriptorHigh = pointer[2];
  }
  return place;
}

Place FunctionLowering::placeOf(const llvm::Value *pointer, uint64_t align, AccessKind kind,
                                const llvm::Value *stored) {
  const Place place =
      placeAt(slotsOf(pointer), pointer->getType()->getPointerAddressSpace(), align, kind);
  module_.storedValues.back() = stored;
  if (comesFromDynamicAlloca(pointer))
    module_.program.accesses.back().family = Family::Stack;
  return place;
}

Slots FunctionLowering::load(const Place &place, llvm::Type *type) {
  const Shape wanted = shape(type), moved = inMemory(wanted, type);
  const Slots slots = fresh(moved);
  if (!slots.empty())
    emit(Load{place, static_cast<uint32_t>(layout_.getTypeStoreSize(type)), partsOf(slots, moved)});
  return reshape(slots, moved, wanted);
}

void FunctionLowering::store(const Place &place, const Slots &value, llvm::Type *type) {
  const Shape given = shape(type), moved = inMemory(given, type);
  const auto bytes = static_cast<uint32_t>(layout_.getTypeStoreSize(type));
  const std::vector<Part> filled = partsOf(reshape(value, given, moved), moved);
  // Padding becomes undefined.
  std::vector<Part> parts;
  uint32_t end = 0;
  const auto padTo = [&](uint32_t next) {
    for (; end < next; end += parts.back().slot.width / 8)
      parts.push_back({end, literal(8 * std::min(8U, next - end), {.opaque = true})});
  };
  for (const Part &part : filled) {
    padTo(part.byteOffset);
    parts.push_back(part);
    end += (part.slot.width + 7) / 8;
  }
  padTo(bytes);
  if (!parts.empty())
    emit(Store{place, bytes, std::move(parts)});
}

Slots FunctionLowering::atomic(const Place &place, AtomicOp op, llvm::Type *type,
                               const Slots &operand, const Slots &expected, bool weak) {
  const Shape given = shape(type), whole = integerShape(layout_.getTypeStoreSizeInBits(type));
  if (whole.size() != 1)
    throw Unsupported{"an atomic of more than 64 bits"};
  const Atomic step{
      .place = place,
      .op = op,
      .format = {static_cast<uint8_t>(type->getScalarSizeInBits()), type->isBFloatTy()},
      .weak = weak,
      .old = fresh(whole[0].width),
      .succeeded = fresh(1),
      .operand = reshape(operand, given, whole)[0],
      .expected = expected.empty() ? Slot() : reshape(expected, given, whole)[0]};
  emit(step);
  module_.program.hasFloats |= op >= AtomicOp::FloatAdd;
  Slots result = reshape({step.old}, whole, given);
  if (llvm::isa<llvm::AtomicCmpXchgInst>(instruction))
    result.push_back(step.succeeded);
  return result;
}

Slots FunctionLowering::allocate(const Slots &count, uint64_t elementBytes, uint64_t align,
                                 const llvm::AllocaInst *alloca) {
  const auto startsLifetime = [](const llvm::User *user) {
    const auto *call = llvm::dyn_cast<llvm::CallBase>(user);
    return call && call->getIntrinsicID() == intrinsic::lifetime_start;
  };
  if (alloca && alloca->getAddressSpace() != Private)
    throw Unsupported{"an alloca outside address space 5"};
  module_.program.hasAllocas = true;
  const Slot result = fresh(32);
  emit(Alloca{result, count[0], elementBytes, static_cast<uint32_t>(align),
              alloca && !alloca->isStaticAlloca(),
              alloca && llvm::any_of(alloca->users(), startsLifetime),
              alloca && alloca->hasName() ? alloca->getName().str() : "an alloca"});
  return {result};
}

std::optional<Slots> FunctionLowering::lowerMemoryInstruction(const llvm::Instruction &access) {
  if (const auto *read = llvm::dyn_cast<llvm::LoadInst>(&access))
    return load(placeOf(read->getPointerOperand(), read->getAlign().value(), AccessKind::Load),
                read->getType());
  if (const auto *write = llvm::dyn_cast<llvm::StoreInst>(&access)) {
    const llvm::Value *value = write->getValueOperand();
    store(placeOf(write->getPointerOperand(), write->getAlign().value(), AccessKind::Store, value),
          slotsOf(value), value->getType());
    return Slots();
  }
  if (const auto *update = llvm::dyn_cast<llvm::AtomicRMWInst>(&access))
    return atomic(placeOf(update->getPointerOperand(), update->getAlign().value(),
                          AccessKind::Atomic, update->getValOperand()),
                  atomicOpNamed(llvm::AtomicRMWInst::getOperationName(update->getOperation())),
                  update->getType(), slotsOf(update->getValOperand()));
  if (const auto *swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&access))
    return atomic(placeOf(swap->getPointerOperand(), swap->getAlign().value(), AccessKind::Atomic,
                          swap->getNewValOperand()),
                  AtomicOp::CompareExchange, swap->getNewValOperand()->getType(),
                  slotsOf(swap->getNewValOperand()), slotsOf(swap->getCompareOperand()),
                  swap->isWeak());
  if (const auto *alloca = llvm::dyn_cast<llvm::AllocaInst>(&access))
    return allocate(slotsOf(alloca->getArraySize()),
                    layout_.getTypeAllocSize(alloca->getAllocatedType()),
                    alloca->getAlign().value(), alloca);
  return llvm::isa<llvm::FenceInst>(access) ? std::optional(Slots()) : std::nullopt;
}

std::optional<Slots> FunctionLowering::lowerMemoryIntrinsic(const llvm::CallBase &call) {
  const auto operandPlace = [&](unsigned index, AccessKind kind) {
    return placeOf(call.getArgOperand(index), call.getParamAlign(index).valueOrOne().value(), kind);
  };
  switch (const intrinsic::ID id = call.getIntrinsicID()) {
  case intrinsic::memcpy:
  case intrinsic::memcpy_inline:
  case intrinsic::memmove: {
    const Place from = operandPlace(1, AccessKind::Load);
    emit(Copy{operandPlace(0, AccessKind::Store), from, argument(call, 2)[0],
              id == intrinsic::memmove});
    break;
  }
  case intrinsic::memset:
  case intrinsic::memset_inline:
    emit(SetBytes{operandPlace(0, AccessKind::Store), argument(call, 1)[0], argument(call, 2)[0]});
    break;
  case intrinsic::masked_load:
  case intrinsic::masked_gather: return maskedAccess(call, AccessKind::Load);
  case intrinsic::masked_store:
  case intrinsic::masked_scatter: return maskedAccess(call, AccessKind::Store);
  case intrinsic::lifetime_start:
  case intrinsic::lifetime_end:
    emit(Lifetime{argument(call, call.arg_size() - 1)[0], id == intrinsic::lifetime_start});
    break;
  case intrinsic::stacksave: {
    const Slot saved = fresh(layout_.getTypeSizeInBits(call.getType()));
    if (saved.width != 32)
      return std::nullopt;
    emit(SaveStack{saved});
    return Slots{saved};
  }
  case intrinsic::stackrestore:
    if (llvm::isa<llvm::Argument, llvm::Constant>(call.getArgOperand(0)))
      return std::nullopt;
    emit(RestoreStack{argument(call, 0)[0]});
    break;
  case intrinsic::amdgcn_ds_append:
  case intrinsic::amdgcn_ds_consume: {
    requireUniform(argument(call, 0));
    const Slots lanes = resize(compute(IntegerOp::CountOnes, ballot(number(1, 1), 64)), 32);
    const Slots old = atomic(placeOf(call.getArgOperand(0), 4, AccessKind::Atomic),
                             id == intrinsic::amdgcn_ds_append ? AtomicOp::Add : AtomicOp::Sub,
                             call.getType(), lanes);
    std::get<Atomic>(function.steps.back().operation).oncePerWave = true;
    return readFirstLane(old);
  }
  case intrinsic::amdgcn_global_load_lds:
  case intrinsic::amdgcn_load_to_lds:
    loadIntoLds(
        placeOf(call.getArgOperand(0), std::min<uint64_t>(immediate(call, 2), 4), AccessKind::Load),
        call.getArgOperand(1), immediate(call, 2), argument(call, 3));
    break;
    // No launch has clusters, and a monitor only wakes a sleeping wave.
  case intrinsic::amdgcn_cluster_load_b32:
  case intrinsic::amdgcn_cluster_load_b64:
  case intrinsic::amdgcn_cluster_load_b128:
  case intrinsic::amdgcn_flat_load_monitor_b32:
  case intrinsic::amdgcn_flat_load_monitor_b64:
  case intrinsic::amdgcn_flat_load_monitor_b128:
  case intrinsic::amdgcn_global_load_monitor_b32:
  case intrinsic::amdgcn_global_load_monitor_b64:
  case intrinsic::amdgcn_global_load_monitor_b128:
    return load(placeOf(call.getArgOperand(0), 4, AccessKind::Load), call.getType());
  case intrinsic::amdgcn_cluster_load_async_to_lds_b8:
  case intrinsic::amdgcn_global_load_async_to_lds_b8: copyAsync(call, 1, true); break;
  case intrinsic::amdgcn_cluster_load_async_to_lds_b32:
  case intrinsic::amdgcn_global_load_async_to_lds_b32: copyAsync(call, 4, true); break;
  case intrinsic::amdgcn_cluster_load_async_to_lds_b64:
  case intrinsic::amdgcn_global_load_async_to_lds_b64: copyAsync(call, 8, true); break;
  case intrinsic::amdgcn_cluster_load_async_to_lds_b128:
  case intrinsic::amdgcn_global_load_async_to_lds_b128: copyAsync(call, 16, true); break;
  case intrinsic::amdgcn_global_store_async_from_lds_b8: copyAsync(call, 1, false); break;
  case intrinsic::amdgcn_global_store_async_from_lds_b32: copyAsync(call, 4, false); break;
  case intrinsic::amdgcn_global_store_async_from_lds_b64: copyAsync(call, 8, false); break;
  case intrinsic::amdgcn_global_store_async_from_lds_b128: copyAsync(call, 16, false); break;
  case intrinsic::amdgcn_make_buffer_rsrc: return makeDescriptor(call);
  default: return lowerBufferIntrinsic(call);
  }
  return Slots();
}

Slots FunctionLowering::maskedAccess(const llvm::CallBase &call, AccessKind kind) {
  const unsigned pointerAt = kind == AccessKind::Load ? 0 : 1;
  const llvm::Value *pointer = call.getArgOperand(pointerAt),
                    *mask = call.getArgOperand(pointerAt + 1);
  const llvm::Value *data = call.getArgOperand(kind == AccessKind::Load ? 2 : 0);
  llvm::Type *element = data->getType()->getScalarType();
  if (!layout_.typeSizeEqualsStoreSize(element))
    throw Unsupported{"a masked access to bits"};
  const uint64_t stride =
      pointer->getType()->isVectorTy() ? 0 : layout_.getTypeStoreSize(element).getFixedValue();
  uint64_t next = 0;
  return eachElement(data->getType(), {pointer, mask, data}, [&](const auto &in) {
    const uint64_t offset = std::exchange(next, next + stride);
    const uint64_t align =
        llvm::commonAlignment(call.getParamAlign(pointerAt).valueOrOne(), offset).value();
    Place place =
        displaced(placeAt(in[0], pointer->getType()->getPointerAddressSpace(), align, kind),
                  number(32, offset));
    place.enabled = in[1][0];
    if (kind == AccessKind::Load)
      return choose(in[1], load(place, element), in[2]);
    store(place, in[2], element);
    return Slots();
  });
}

Place FunctionLowering::displaced(Place place, const Slots &offset) {
  if (constantIn(offset) == 0)
    return place;
  const Offset step{place.addressSpace,
                    {},
                    fresh(place.pointer.width),
                    {place.pointer},
                    {{resize(offset, place.pointer.width, IntegerOp::SExt)[0], 1}}};
  emit(step);
  place.pointer = step.result;
  return place;
}

/// Each lane fills its own dword, or four, above a base that all share.
void FunctionLowering::loadIntoLds(const Place &from, const llvm::Value *base, uint64_t bytes,
                                   const Slots &offset) {
  llvm::LLVMContext &context = base->getContext();
  const unsigned stored = 8 * std::max<uint64_t>(bytes, 4);
  Place source = displaced(from, offset);
  source.mustBeInRange = true;
  const Slots data = resize(load(source, llvm::Type::getIntNTy(context, 8 * bytes)), stored);
  requireUniform(slotsOf(base));
  const Slots slot =
      compute(IntegerOp::Mul, special(ReadSpecial::Which::Lane), bytes <= 4 ? 4 : 16);
  store(displaced(placeOf(base, 4, AccessKind::Store), compute(IntegerOp::Add, slot, offset)), data,
        llvm::Type::getIntNTy(context, stored));
}

void FunctionLowering::copyAsync(const llvm::CallBase &call, uint64_t bytes, bool toLds) {
  llvm::Type *type = llvm::Type::getIntNTy(call.getContext(), 8 * bytes);
  const auto place = [&](bool lds, AccessKind kind) {
    return displaced(placeOf(call.getArgOperand(lds ? 1 : 0), std::min<uint64_t>(bytes, 4), kind),
                     argument(call, 2));
  };
  const Slots data = load(place(!toLds, AccessKind::Load), type);
  store(place(toLds, AccessKind::Store), data, type);
}

Slots FunctionLowering::makeDescriptor(const llvm::CallBase &call) {
  const bool large = target_.generation == Generation::Gfx1250;
  const Slots base = argument(call, 0), stride = argument(call, 1), flags = argument(call, 3);
  const Slots records = resize(argument(call, 2), 64);
  if (widthOf(base) != 64)
    throw Unsupported{"a buffer at a 32-bit address"};
  emit(Require{Require::That::Holds,
               compare(Predicate::Ult, records, uint64_t{1} << (large ? 45 : 32))[0],
               "the buffer's size does not fit its descriptor"});
  const auto low = [&](const Slots &value, unsigned width) { return bitsOf(value, 0, width); };
  Slots descriptor =
      large ? join(std::array{low(base, 57), low(records, 45), number(6, 0), stride, low(flags, 4)})
            : join(std::array{low(base, 48), stride, low(records, 32), flags});
  return call.getType()->getPointerAddressSpace() == FatPointer
             ? castAddressSpace(descriptor, Resource, FatPointer)
             : descriptor;
}

Place FunctionLowering::bufferPlace(const llvm::CallBase &call, Place::Buffer kind,
                                    unsigned descriptor, unsigned offsets, AccessKind access,
                                    uint64_t bytes) {
  const bool scalar = kind == Place::Buffer::Scalar;
  const Slots halves = reshape(argument(call, descriptor),
                               shape(call.getArgOperand(descriptor)->getType()), integerShape(128));
  // Only a compute queue is known to allow unaligned addresses.
  const bool anyAlignment =
      !scalar && target_.os == Os::AmdHsa && target_.generation != Generation::Gfx6;
  Place place{.buffer = kind,
              .invariant = scalar || call.hasMetadata(llvm::LLVMContext::MD_invariant_load),
              .align = static_cast<uint32_t>(access == AccessKind::Atomic ? bytes
                                             : anyAlignment
                                                 ? 1
                                                 : std::bit_floor(std::min<uint64_t>(bytes, 4))),
              .access = addAccess(access, scalar ? Family::Smem : Family::Buffer),
              .descriptorLow = halves[0],
              .descriptorHigh = halves[1]};
  if (kind == Place::Buffer::Structured)
    place.index = argument(call, offsets++)[0];
  place.pointer = argument(call, offsets)[0];
  if (scalar)
    requireUniform(halves);
  else
    place.scalarOffset = argument(call, offsets + 1)[0];
  return place;
}

std::optional<Slots> FunctionLowering::lowerBufferIntrinsic(const llvm::CallBase &call) {
  llvm::StringRef name = intrinsic::getBaseName(call.getIntrinsicID());
  const Place::Buffer kind = name.consume_front("llvm.amdgcn.raw.")      ? Place::Buffer::Raw
                             : name.consume_front("llvm.amdgcn.struct.") ? Place::Buffer::Structured
                             : name.consume_front("llvm.amdgcn.s.")      ? Place::Buffer::Scalar
                                                                         : Place::Buffer::None;
  name.consume_front("ptr.");
  name.consume_front("atomic.");
  if (kind == Place::Buffer::None || !name.consume_front("buffer."))
    return std::nullopt;
  const auto bytesOf = [&](llvm::Type *type) {
    return layout_.getTypeStoreSize(type).getFixedValue();
  };
  // A struct result carries a status word.
  if (name == "load" && !call.getType()->isStructTy())
    return load(bufferPlace(call, kind, 0, 1, AccessKind::Load, bytesOf(call.getType())),
                call.getType());
  if (name == "load.lds") {
    loadIntoLds(bufferPlace(call, kind, 0, 3, AccessKind::Load, immediate(call, 2)),
                call.getArgOperand(1), immediate(call, 2), argument(call, call.arg_size() - 2));
    return Slots();
  }
  const bool stores = name == "store";
  if (!stores && !name.consume_front("atomic."))
    return std::nullopt;
  const llvm::Value *data = call.getArgOperand(0);
  const bool compares = name == "cmpswap";
  const Place place =
      bufferPlace(call, kind, compares ? 2 : 1, compares ? 3 : 2,
                  stores ? AccessKind::Store : AccessKind::Atomic, bytesOf(data->getType()));
  module_.storedValues.back() = data;
  if (!stores)
    return atomic(place, atomicOpNamed(name), data->getType(), slotsOf(data),
                  compares ? argument(call, 1) : Slots());
  store(place, slotsOf(data), data->getType());
  return Slots();
}

} // namespace addrfuzz::interpreter
