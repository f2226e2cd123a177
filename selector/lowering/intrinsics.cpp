// Calls of intrinsics: ids, buffers, counters, copies, and transfers between memory and LDS.
#include "selector/lowering/lowering.h"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/Support/AMDGPUAddrSpace.h>

namespace addrfuzz {
namespace {

namespace as = llvm::AMDGPUAS;
namespace id = llvm::Intrinsic;
using Kind = Node::Kind;

/// A longer copy wants a loop.
constexpr uint64_t maxCopyBytes = 1024;

std::optional<Input> inputOf(id::ID intrinsic) {
  switch (intrinsic) {
  case id::amdgcn_workitem_id_x: return Input::WorkitemX;
  case id::amdgcn_workitem_id_y: return Input::WorkitemY;
  case id::amdgcn_workitem_id_z: return Input::WorkitemZ;
  case id::amdgcn_workgroup_id_x: return Input::WorkgroupX;
  case id::amdgcn_workgroup_id_y: return Input::WorkgroupY;
  case id::amdgcn_workgroup_id_z: return Input::WorkgroupZ;
  case id::amdgcn_kernarg_segment_ptr: return Input::Kernarg;
  case id::amdgcn_dispatch_ptr: return Input::Dispatch;
  case id::amdgcn_queue_ptr: return Input::Queue;
  default: return std::nullopt;
  }
}

std::optional<AtomicOp> atomicOpNamed(llvm::StringRef name) {
  const auto *found = llvm::find(atomicNames, std::string_view(name));
  return found == std::end(atomicNames) ? std::nullopt
                                        : std::optional(static_cast<AtomicOp>(found - atomicNames));
}

/// How many lanes of one half of the wave come before each lane.
const Node *lanesBelow(Graph &graph, unsigned waveSize, bool upperHalf) {
  const Node *lane = graph.input(Input::LaneId), *inHalf = graph.binary(Kind::And, lane, 31);
  const Node *isLow = graph.binary(Kind::Ult, waveSize == 32 ? graph.constant(32, 0) : lane, 32);
  return upperHalf ? graph.select(isLow, graph.constant(32, 0), inHalf)
                   : graph.select(isLow, inHalf, graph.constant(32, 32));
}

uint64_t numberIn(const llvm::Value *value) {
  return llvm::cast<llvm::ConstantInt>(value)->getZExtValue();
}

[[noreturn]] void refuse(const llvm::CallInst &call) {
  const llvm::Function *callee = call.getCalledFunction();
  throw NotSupported(callee ? "a call of " + callee->getName().str()
                            : "an indirect call or inline assembly");
}

} // namespace

Descriptor Lowering::descriptorOf(const llvm::Value *value) {
  const BitString image = imageOf(partsOf(value), value->getType());
  return {image.read(0, 64), image.read(64, 64)};
}

Parts Lowering::lowerPureIntrinsic(const llvm::CallInst &call) {
  return elementwise(call, call.arg_size(), [&](llvm::ArrayRef<Parts> in) -> Parts {
    const auto pick = [&](Kind less, const Node *left, const Node *right, bool smaller) -> Parts {
      if (in[0].size() != 1)
        refuse(call);
      return {graph_.select(graph_.binary(less, left, right), smaller ? left : right,
                            smaller ? right : left)};
    };
    switch (call.getIntrinsicID()) {
    case id::umin: return pick(Kind::Ult, in[0][0], in[1][0], true);
    case id::umax: return pick(Kind::Ult, in[0][0], in[1][0], false);
    case id::smin: return pick(Kind::Slt, in[0][0], in[1][0], true);
    case id::smax: return pick(Kind::Slt, in[0][0], in[1][0], false);
    case id::abs:
      return pick(Kind::Slt, in[0][0],
                  graph_.binary(Kind::Sub, graph_.constant(in[0][0]->width, 0), in[0][0]), false);
    case id::ptrmask: {
      // The mask covers the address: a fat pointer's offset, or a descriptor's base.
      Parts pointer = in[0];
      const Node *mask = in[1][0];
      pointer[0] = graph_.binary(
          Kind::And, pointer[0],
          graph_.binary(Kind::Or, graph_.zext(mask, pointer[0]->width), ~lowBits(mask->width)));
      return pointer;
    }
    case id::amdgcn_readfirstlane: {
      Parts parts;
      for (const Node *part : in[0])
        parts.push_back(graph_.firstLane(part));
      return parts;
    }
    case id::amdgcn_mbcnt_lo:
    case id::amdgcn_mbcnt_hi:
      if (!in[0][0]->is(UINT32_MAX))
        refuse(call);
      return {graph_.add(
          lanesBelow(graph_, target_.waveSize, call.getIntrinsicID() == id::amdgcn_mbcnt_hi),
          in[1][0])};
    case id::amdgcn_is_shared: return {isInAperture(in[0][0], as::LOCAL_ADDRESS)};
    case id::amdgcn_is_private: return {isInAperture(in[0][0], as::PRIVATE_ADDRESS)};
    case id::amdgcn_addrspacecast_nonnull:
      return castPointer(in[0], call.getArgOperand(0)->getType()->getPointerAddressSpace(),
                         call.getType()->getPointerAddressSpace());
    case id::amdgcn_make_buffer_rsrc: {
      const Parts descriptor = makeDescriptor({in[0][0], in[1][0], in[2][0], in[3][0]});
      const unsigned space = call.getType()->getPointerAddressSpace();
      return space == as::BUFFER_RESOURCE ? descriptor
                                          : castPointer(descriptor, as::BUFFER_RESOURCE, space);
    }
    default: refuse(call);
    }
  });
}

void Lowering::lowerTransfer(const llvm::CallInst &call, Location location, Action action,
                             unsigned bytes, const llvm::Value *offset) {
  // The intrinsic's own offset counts on both sides.
  const int64_t both = llvm::cast<llvm::ConstantInt>(offset)->getSExtValue();
  Operation &operation = location.operation;
  operation.action = action;
  operation.bytes = bytes;
  operation.alignment = std::min(bytes, 4U);
  operation.address = graph_.add(operation.address, both);
  operation.ldsAddress =
      graph_.add(scalarOf(call.getArgOperand(1)), both, {.noUnsignedWrap = both >= 0});
  beginAccess(call, location);
  const bool asynchronous = call.getCalledFunction()->getName().contains("async");
  const bool exists =
      target_.isIn(asynchronous ? GenerationSet{Generation::Gfx1250}
                                : GenerationSet::between(Generation::Gfx9, Generation::Gfx10_3));
  if (!exists || (location.select != selectGlobal && location.select != selectBuffer) ||
      !perform(location, operation))
    refuse(call);
}

Parts Lowering::lowerBufferIntrinsic(const llvm::CallInst &call, std::string_view fullName) {
  llvm::StringRef name = fullName;
  const bool indexed = name.starts_with("struct.");
  name = name.split("buffer.").second;
  const bool toLds = name == "load.lds";
  const std::optional<AtomicOp> op =
      name.consume_front("atomic.") ? atomicOpNamed(name) : std::nullopt;
  if (!op && !toLds && name != "load" && name != "store")
    refuse(call);

  // The operands are: data, descriptor, LDS address and size, index, voffset, soffset.
  unsigned next = op == AtomicOp::CompareSwap ? 2 : op || name == "store" ? 1 : 0;
  Location location{Family::Buffer, selectBuffer};
  Operation &operation = location.operation;
  operation.descriptor = descriptorOf(call.getArgOperand(next));
  next += toLds ? 3 : 1;
  if (indexed)
    operation.index = scalarOf(call.getArgOperand(next++));
  operation.address = scalarOf(call.getArgOperand(next++));
  operation.soffset = scalarOf(call.getArgOperand(next++));
  operation.alignment = 4;
  if (toLds) {
    lowerTransfer(call, location, Action::LoadToLds, numberIn(call.getArgOperand(2)),
                  call.getArgOperand(next));
    return {};
  }

  llvm::Type *type = name == "load" ? call.getType() : call.getArgOperand(0)->getType();
  const unsigned bytes = layout_.getTypeStoreSize(type);
  if (type->isStructTy() || (op && slotsOf(type).size() != 1))
    refuse(call);
  const Parts data = name == "load" ? Parts() : partsOf(call.getArgOperand(0));
  const Node *expected = op == AtomicOp::CompareSwap ? scalarOf(call.getArgOperand(1)) : nullptr;
  beginAccess(call, location);
  if (op) {
    program.coherent = true;
    return {atomic(location, *op, data[0], expected)};
  }
  if (name == "load")
    return partsFrom(load(location, bytes), type);
  store(location, imageOf(data, type), bytes);
  return {};
}

Parts Lowering::lowerScalarBufferLoad(const llvm::CallInst &call) {
  Location location{Family::Smem, selectScalarBufferLoad};
  Operation &operation = location.operation;
  operation.descriptor = descriptorOf(call.getArgOperand(0));
  operation.address = scalarOf(call.getArgOperand(1));
  operation.alignment = 4;
  const unsigned bytes = layout_.getTypeStoreSize(call.getType());
  location.uniformResult = operation.address->uniform && operation.descriptor[0]->uniform &&
                           operation.descriptor[1]->uniform;
  if (!location.uniformResult ||
      (bytes % 4 != 0 && !target_.isIn(GenerationSet::from(Generation::Gfx12)))) {
    location.family = Family::Buffer;
    location.select = selectBuffer;
  }
  beginAccess(call, location);
  return partsFrom(load(location, bytes), call.getType());
}

Parts Lowering::lowerCounter(const llvm::CallInst &call, Action action) {
  Location location = locate(call.getArgOperand(0), 4);
  if (location.family != Family::Ds)
    refuse(call);
  location.operation.address = graph_.firstLane(location.operation.address);
  beginAccess(call, location);
  Operation operation = location.operation;
  operation.action = action;
  operation.bytes = 4;
  if (const Node *effect = perform({Family::Ds, selectDsCounter}, operation))
    return {graph_.result(effect, 0, 32, true)};

  // The first lane counts for all. Without branches, that is lane 0.
  const Node *count = graph_.input(Input::ActiveLanes);
  location.operation.guard = graph_.binary(Kind::Eq, graph_.input(Input::LaneId), uint64_t{0});
  return {graph_.firstLane(
      atomic(location, action == Action::Append ? AtomicOp::Add : AtomicOp::Sub, count, nullptr))};
}

void Lowering::lowerMemoryIntrinsic(const llvm::CallInst &call) {
  const auto &intrinsic = llvm::cast<llvm::MemIntrinsic>(call);
  const Node *length = scalarOf(intrinsic.getLength());
  if (!length->isConstant() || length->number > maxCopyBytes)
    throw NotSupported("a copy or fill of unknown length or of more than 1024 bytes");
  const unsigned bytes = length->number;
  const Location to = locate(intrinsic.getRawDest(), intrinsic.getDestAlign().valueOrOne().value());
  BitString image(graph_);
  if (const auto *copy = llvm::dyn_cast<llvm::MemTransferInst>(&call)) {
    const Location from = locate(copy->getRawSource(), copy->getSourceAlign().valueOrOne().value());
    beginAccess(call, from);
    image = load(from, bytes);
  } else {
    const Node *byte = graph_.zext(scalarOf(call.getArgOperand(1)), 32);
    for (unsigned at = 0; at < bytes; at += 4)
      image.put(8 * at, graph_.binary(Kind::Mul, byte, 0x01010101));
  }
  beginAccess(call, to);
  store(to, image, bytes);
}

Parts Lowering::lowerCall(const llvm::CallInst &call) {
  const id::ID intrinsic = call.getIntrinsicID();
  if (intrinsic == id::not_intrinsic) {
    const auto *assembly = llvm::dyn_cast<llvm::InlineAsm>(call.getCalledOperand());
    // Empty assembly whose result is tied to its operand is a copy.
    if (assembly && assembly->getAsmString().empty() && call.arg_size() == 1 &&
        assembly->getConstraintString().ends_with(",0"))
      return frozen(call.getArgOperand(0));
    pairable_ = {};
    refuse(call);
  }
  if (const std::optional<Input> input = inputOf(intrinsic)) {
    const Node *node = graph_.input(*input);
    return {*input < Input::LaneId
                ? graph_.opaque(node, lowBits(std::bit_width(program.maxGroupSize - 1)))
                : node};
  }
  if (llvm::isa<llvm::MemIntrinsic>(call)) {
    lowerMemoryIntrinsic(call);
    return {};
  }

  llvm::StringRef name = id::getBaseName(intrinsic);
  name.consume_front("llvm.amdgcn.");
  if (name.starts_with("raw.") || name.starts_with("struct."))
    return lowerBufferIntrinsic(call, name);
  if (const bool loads = name.consume_front("global.load.async.to.lds.b");
      loads || name.consume_front("global.store.async.from.lds.b")) {
    lowerTransfer(call, locate(call.getArgOperand(0), 1),
                  loads ? Action::LoadToLds : Action::StoreFromLds, std::stoi(name.str()) / 8,
                  call.getArgOperand(2));
    return {};
  }
  switch (intrinsic) {
  case id::amdgcn_load_to_lds:
  case id::amdgcn_global_load_lds:
    lowerTransfer(call, locate(call.getArgOperand(0), 1), Action::LoadToLds,
                  numberIn(call.getArgOperand(2)), call.getArgOperand(3));
    return {};
  case id::amdgcn_s_buffer_load: return lowerScalarBufferLoad(call);
  case id::amdgcn_ds_append: return lowerCounter(call, Action::Append);
  case id::amdgcn_ds_consume: return lowerCounter(call, Action::Consume);
  case id::stacksave: return {stack_.save()};
  case id::stackrestore: stack_.restore(scalarOf(call.getArgOperand(0))); return {};
  case id::amdgcn_s_barrier:
    program.coherent = true;
    pairable_ = {};
    graph_.effect(program.operations.size());
    program.operations.push_back({.action = Action::Barrier});
    return {};
  // Every access is waited for at once, so the IR's own waits have nothing left to do.
  case id::amdgcn_s_waitcnt:
  case id::amdgcn_s_wait_asynccnt:
  case id::amdgcn_wave_barrier:
  case id::assume:
  case id::experimental_noalias_scope_decl:
  case id::lifetime_start:
  case id::lifetime_end: return {};
  default: return lowerPureIntrinsic(call);
  }
}

} // namespace addrfuzz
