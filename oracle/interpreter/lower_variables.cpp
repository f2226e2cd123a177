// Lowers the module's variables and their initialisers.
#include "oracle/interpreter/lowering.h"

#include <llvm/IR/GlobalVariable.h>

namespace addrfuzz::interpreter {
namespace {

constexpr uint64_t maxVariableBytes = 1 << 22;

void writeConstant(const llvm::Constant &value, uint64_t at, const llvm::DataLayout &layout,
                   Variable &variable, ModuleLowering &module) {
  llvm::Type *type = value.getType();
  const uint64_t bytes = layout.getTypeStoreSize(type);
  std::fill_n(variable.undefined.begin() + at, bytes,
              llvm::isa<llvm::UndefValue>(value) || (type->isStructTy() && !value.isNullValue())
                  ? 0xff
                  : 0);
  if (value.isNullValue() || llvm::isa<llvm::UndefValue>(value))
    return;
  if (type->isAggregateType() || (type->isVectorTy() && type->getScalarSizeInBits() % 8 == 0)) {
    auto *structure = llvm::dyn_cast<llvm::StructType>(type);
    for (unsigned index = 0; const llvm::Constant *element = value.getAggregateElement(index);
         ++index)
      writeConstant(*element,
                    at + (structure ? layout.getStructLayout(structure)->getElementOffset(index)
                          : type->isVectorTy()
                              ? index * layout.getTypeStoreSize(element->getType())
                              : index * layout.getTypeAllocSize(element->getType())),
                    layout, variable, module);
  } else if (!type->isVectorTy() && llvm::isa<llvm::ConstantInt, llvm::ConstantFP>(value)) {
    const auto *real = llvm::dyn_cast<llvm::ConstantFP>(&value);
    const llvm::APInt bits =
        (real ? real->getValue().bitcastToAPInt() : value.getUniqueInteger()).zext(8 * bytes);
    for (uint64_t index = 0; index < bytes; ++index)
      variable.bytes[at + index] = bits.extractBitsAsZExtValue(8, 8 * index);
  } else {
    llvm::APInt offset(64, 0);
    const auto *base = type->isPointerTy() && layout.getIndexTypeSizeInBits(type) == 64
                           ? llvm::dyn_cast<llvm::GlobalVariable>(
                                 value.stripAndAccumulateConstantOffsets(layout, offset, true))
                           : nullptr;
    if (!base || layout.getPointerSize(base->getAddressSpace()) != bytes)
      throw Unsupported{"the initialiser of " + variable.name};
    variable.pointers.push_back({at, bytes, offset.getZExtValue(), module.objectOf(*base)});
  }
}

} // namespace

Variable lowerVariable(const llvm::GlobalVariable &variable, ModuleLowering &module) {
  const llvm::DataLayout &layout = variable.getDataLayout();
  const unsigned addressSpace = variable.getAddressSpace();
  llvm::Type *type = variable.getValueType();
  Variable lowered{.name = variable.getName().str(),
                   .space = addressSpace == Lds   ? Space::Lds
                            : addressSpace == Gds ? Space::Gds
                                                  : Space::Global,
                   .constant = variable.isConstant() || addressSpace == Constant};
  try {
    if (!type->isSized() || addressSpace > Constant || variable.isAbsoluteSymbolRef())
      throw Unsupported{"the variable " + lowered.name};
    lowered.size = layout.getTypeAllocSize(type);
    lowered.align = layout.getValueOrABITypeAlignment(variable.getAlign(), type).value();
    lowered.dynamicLds = addressSpace == Lds && lowered.size == 0;
    if (lowered.space != Space::Global && (lowered.dynamicLds || variable.hasInitializer()))
      return lowered;
    if (!variable.hasInitializer() || lowered.size > maxVariableBytes)
      throw Unsupported{"the external or huge variable " + lowered.name};
    lowered.bytes.resize(lowered.size);
    lowered.undefined.resize(lowered.size, 0xff);
    writeConstant(*variable.getInitializer(), 0, layout, lowered, module);
  } catch (const Unsupported &unsupported) {
    lowered.unmodelled = unsupported.what + " is not modelled";
    lowered.size = std::max<uint64_t>(lowered.size, maxVariableBytes);
  }
  return lowered;
}

} // namespace addrfuzz::interpreter
