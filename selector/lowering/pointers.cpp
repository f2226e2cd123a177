// Pointer arithmetic, casts between address spaces, and the descriptors of fat pointers.
#include "selector/lowering/lowering.h"

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/AMDGPUAddrSpace.h>

namespace addrfuzz {
namespace {

namespace as = llvm::AMDGPUAS;
using enum Node::Kind;

constexpr uint32_t segmentNull = 0xffffffff;
/// Where the HSA queue holds the high half of each aperture.
constexpr unsigned queueSharedAperture = 0x40, queuePrivateAperture = 0x44;

bool isSegment(unsigned space) {
  return space == as::LOCAL_ADDRESS || space == as::PRIVATE_ADDRESS;
}

bool isWide(unsigned space) {
  return space == as::FLAT_ADDRESS || space == as::GLOBAL_ADDRESS || space == as::CONSTANT_ADDRESS;
}

} // namespace

Parts Lowering::lowerGep(const llvm::GEPOperator &gep, llvm::ArrayRef<Parts> operands) {
  if (gep.getPointerAddressSpace() >= as::BUFFER_RESOURCE && operands[0].size() > 1)
    throw NotSupported("getelementptr in address space 8 or above");
  // A fat pointer's first part is its offset, and no carry leaves it.
  Parts pointer = operands.front();
  const unsigned width = pointer[0]->width;
  const bool noUnsignedWrap = gep.hasNoUnsignedWrap(), noSignedWrap = gep.hasNoUnsignedSignedWrap();
  auto step = llvm::gep_type_begin(gep);
  for (const Parts &index : operands.drop_front()) {
    const Node *offset =
        step.isStruct()
            ? graph_.constant(
                  width,
                  layout_.getStructLayout(step.getStructType())->getElementOffset(index[0]->number))
            : graph_.binary(Mul, graph_.sext(index[0], width),
                            step.getSequentialElementStride(layout_),
                            {noUnsignedWrap, noSignedWrap});
    const bool forwards = signExtend(offset->mayBeSet, width) >= 0;
    pointer[0] = graph_.add(pointer[0], offset,
                            {.noUnsignedWrap = noUnsignedWrap || (noSignedWrap && forwards),
                             .inBounds = gep.isInBounds()});
    ++step;
  }
  return pointer;
}

const Node *Lowering::apertureOf(unsigned addressSpace) {
  if (target_.generation == Generation::Gfx6)
    throw NotSupported("flat pointers on gfx6");
  const bool shared = addressSpace == as::LOCAL_ADDRESS;
  if (target_.isIn(GenerationSet::from(Generation::Gfx9)))
    return graph_.input(shared ? addrfuzz::Input::SharedAperture
                               : addrfuzz::Input::PrivateAperture);
  const Node *&aperture = apertures_[shared ? 0 : 1];
  if (!aperture)
    aperture = loadRuntimeMemory(addrfuzz::Input::Queue,
                                 shared ? queueSharedAperture : queuePrivateAperture, 4)
                   .read(0, 32);
  return aperture;
}

const Node *Lowering::isInAperture(const Node *flat, unsigned addressSpace) {
  if (addressSpace == as::LOCAL_ADDRESS || target_.generation != Generation::Gfx1250)
    return graph_.binary(Eq, graph_.extract(flat, 32, 32), apertureOf(addressSpace));
  return graph_.binary(Eq, graph_.extract(flat, 58, 6),
                       graph_.extract(graph_.input(addrfuzz::Input::FlatScratchBase), 58, 6));
}

Parts Lowering::castPointer(PartsRef pointer, unsigned from, unsigned to) {
  const Node *address = pointer[0];
  if (isWide(from) && isWide(to))
    return {address};
  if (isWide(from) && to == as::CONSTANT_ADDRESS_32BIT)
    return {graph_.zext(address, 32)};
  if (from == as::CONSTANT_ADDRESS_32BIT && isWide(to))
    return {graph_.concat(graph_.constant(32, function_.getFnAttributeAsParsedInteger(
                                                  "amdgpu-32bit-address-high-bits")),
                          address)};
  if (from == as::BUFFER_RESOURCE && to == as::BUFFER_FAT_POINTER)
    return {graph_.constant(32, 0), pointer[0], pointer[1]};

  // On gfx1250 a flat address names one lane's scratch among those of all waves.
  const bool globalScratch = target_.generation == Generation::Gfx1250 &&
                             (from == as::PRIVATE_ADDRESS || to == as::PRIVATE_ADDRESS);
  const Node *scratchBase =
      globalScratch ? graph_.input(addrfuzz::Input::FlatScratchBase) : graph_.constant(64, 0);
  if (isSegment(from) && to == as::FLAT_ADDRESS) {
    const Node *high = globalScratch ? graph_.binary(Shl, graph_.input(addrfuzz::Input::LaneId), 20)
                                     : apertureOf(from);
    return {graph_.select(graph_.binary(Eq, address, segmentNull), graph_.constant(64, 0),
                          graph_.add(scratchBase, graph_.concat(high, address)))};
  }
  if (from == as::FLAT_ADDRESS && isSegment(to))
    return {
        graph_.select(graph_.binary(Eq, address, uint64_t{0}), graph_.constant(32, segmentNull),
                      graph_.binary(Sub, graph_.zext(address, 32), graph_.zext(scratchBase, 32)))};
  throw NotSupported("a cast from address space " + std::to_string(from) + " to " +
                     std::to_string(to));
}

Parts Lowering::makeDescriptor(PartsRef operands) {
  // Base, stride, number of records and flags.
  constexpr std::array<Slot, 4> usual = {{{0, 48}, {48, 16}, {64, 32}, {96, 32}}};
  constexpr std::array<Slot, 4> gfx1250 = {{{0, 57}, {108, 16}, {57, 45}, {124, 4}}};
  BitString image(graph_);
  for (const auto [field, operand] :
       llvm::zip_equal(target_.generation == Generation::Gfx1250 ? gfx1250 : usual, operands))
    image.put(field.offset, graph_.zext(operand, field.width));
  return {image.read(0, 64), image.read(64, 64)};
}

} // namespace addrfuzz
