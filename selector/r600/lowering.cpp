// Where R600 keeps what a kernel reads and writes.
#include "selector/r600/r600.h"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicsR600.h>
#include <llvm/Support/AMDGPUAddrSpace.h>

namespace addrfuzz::r600 {
namespace {

namespace as = llvm::AMDGPUAS;

/// Nine dwords that describe the grid come before the arguments in constant buffer 0.
constexpr unsigned firstArgumentByte = 36;

class R600Lowering final : public Lowering {
public:
  using Lowering::Lowering;

private:
  Location inConstantBuffer(unsigned buffer, Operation operation) {
    operation.index = program.graph.constant(32, buffer);
    return {Family::R600, selectConstantRead, std::move(operation)};
  }

  Location locate(const llvm::Value *pointer, uint64_t alignment) override {
    const unsigned space = pointer->getType()->getPointerAddressSpace();
    const Operation operation{.alignment = alignment, .address = scalarOf(pointer)};
    if (space == as::GLOBAL_ADDRESS || space == as::CONSTANT_ADDRESS)
      return {Family::R600, selectGlobalAccess, operation};
    if (space == as::PRIVATE_ADDRESS)
      return {Family::R600, selectRegister, operation};
    if (space < as::CONSTANT_BUFFER_0 || space > as::CONSTANT_BUFFER_15)
      throw NotSupported("an access to address space " + std::to_string(space));
    return inConstantBuffer(space - as::CONSTANT_BUFFER_0, operation);
  }

  BitString loadRuntimeMemory(Input pointer, unsigned offset, unsigned bytes) override {
    if (pointer != Input::Kernarg)
      throw NotSupported("a cast of a pointer between address spaces");
    return loadUnrecorded(
        inConstantBuffer(
            0, {.alignment = 4, .address = program.graph.constant(32, firstArgumentByte + offset)}),
        bytes);
  }

  Parts lowerCall(const llvm::CallInst &call) override {
    namespace id = llvm::Intrinsic;
    constexpr std::pair<id::ID, Input> inputs[] = {
        {id::r600_read_tidig_x, Input::WorkitemX}, {id::r600_read_tidig_y, Input::WorkitemY},
        {id::r600_read_tidig_z, Input::WorkitemZ}, {id::r600_read_tgid_x, Input::WorkgroupX},
        {id::r600_read_tgid_y, Input::WorkgroupY}, {id::r600_read_tgid_z, Input::WorkgroupZ}};
    for (const auto &[intrinsic, input] : inputs)
      if (call.getIntrinsicID() == intrinsic)
        return {program.graph.input(input)};
    return Lowering::lowerCall(call);
  }
};

} // namespace

std::unique_ptr<Lowering> makeLowering(const llvm::Function &function, const Target &target,
                                       const SelectorOptions &options) {
  return std::make_unique<R600Lowering>(function, target, options);
}

} // namespace addrfuzz::r600
