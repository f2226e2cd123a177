// Types as parts and as the fields of a signature.
#include "oracle/interpreter/shapes.h"

#include "oracle/interpreter/program.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

namespace addrfuzz::interpreter {
namespace {

constexpr size_t maxFields = 1 << 13;

void addFields(llvm::Type *type, const llvm::DataLayout &layout, unsigned at,
               std::vector<Field> &fields) {
  if (fields.size() > maxFields)
    throw Unsupported{"a value of more than " + std::to_string(maxFields) + " scalars"};
  if (auto *structure = llvm::dyn_cast<llvm::StructType>(type)) {
    for (unsigned index = 0; index < structure->getNumElements(); ++index)
      addFields(structure->getElementType(index), layout,
                at + layout.getStructLayout(structure)->getElementOffsetInBits(index), fields);
  } else if (auto *array = llvm::dyn_cast<llvm::ArrayType>(type)) {
    const uint64_t stride = layout.getTypeAllocSizeInBits(array->getElementType());
    for (uint64_t index = 0; stride != 0 && index < array->getNumElements(); ++index)
      addFields(array->getElementType(), layout, at + index * stride, fields);
  } else if (auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(type)) {
    const uint64_t stride = layout.getTypeSizeInBits(vector->getElementType());
    for (unsigned index = 0; index < vector->getNumElements(); ++index) {
      addFields(vector->getElementType(), layout, at + index * stride, fields);
      fields.back().element = index;
      fields.back().vectorSize = vector->getNumElements();
    }
  } else if (type->isIntOrPtrTy() || type->isFloatingPointTy()) {
    fields.push_back({type->isPointerTy()   ? Field::Kind::Pointer
                      : type->isIntegerTy() ? Field::Kind::Integer
                      : type->isBFloatTy()  ? Field::Kind::BFloat
                                            : Field::Kind::Float,
                      at, static_cast<unsigned>(layout.getTypeSizeInBits(type)),
                      type->isPointerTy() ? type->getPointerAddressSpace() : 0});
  } else if (!type->isVoidTy() && !type->isTokenTy()) {
    throw Unsupported{"a value of this type"};
  }
}

Parameter parameterOf(llvm::Type *type, const llvm::DataLayout &layout,
                      llvm::AttributeSet attributes) {
  Parameter parameter{.inRegister = attributes.hasAttribute(llvm::Attribute::InReg),
                      .signExtended = attributes.hasAttribute(llvm::Attribute::SExt),
                      .zeroExtended = attributes.hasAttribute(llvm::Attribute::ZExt)};
  llvm::raw_string_ostream(parameter.type) << *type;
  if (type->isSized() && !type->isScalableTy())
    parameter.bytes = layout.getTypeAllocSize(type);
  try {
    parameter.fields = fieldsOf(type, layout);
  } catch (const Unsupported &) {
    // The lowering meets the same type, and reports it.
    parameter.fields.clear();
  }
  return parameter;
}

struct Convention {
  llvm::CallingConv::ID id;
  const char *name;
  EntryKind kind;
  bool oneWave = false;
};

constexpr std::array conventions = std::to_array<Convention>({
    {llvm::CallingConv::AMDGPU_KERNEL, "amdgpu_kernel", EntryKind::Kernel},
    {llvm::CallingConv::SPIR_KERNEL, "spir_kernel", EntryKind::Kernel},
    {llvm::CallingConv::C, "ccc", EntryKind::Function},
    {llvm::CallingConv::Fast, "fastcc", EntryKind::Function},
    {llvm::CallingConv::Cold, "coldcc", EntryKind::Function},
    {llvm::CallingConv::AMDGPU_Gfx, "amdgpu_gfx", EntryKind::GfxFunction},
    {llvm::CallingConv::AMDGPU_CS, "amdgpu_cs", EntryKind::Shader},
    {llvm::CallingConv::AMDGPU_PS, "amdgpu_ps", EntryKind::Shader, true},
    {llvm::CallingConv::AMDGPU_VS, "amdgpu_vs", EntryKind::Shader, true},
    {llvm::CallingConv::AMDGPU_GS, "amdgpu_gs", EntryKind::Shader, true},
    {llvm::CallingConv::AMDGPU_HS, "amdgpu_hs", EntryKind::Shader, true},
    {llvm::CallingConv::AMDGPU_LS, "amdgpu_ls", EntryKind::Shader, true},
    {llvm::CallingConv::AMDGPU_ES, "amdgpu_es", EntryKind::Shader, true},
});

void readGroupSizes(const llvm::Function &function, Signature &signature) {
  const auto [least, most] =
      function.getFnAttribute("amdgpu-flat-work-group-size").getValueAsString().split(',');
  if (unsigned low = 0, high = 0;
      !least.trim().getAsInteger(0, low) && !most.trim().getAsInteger(0, high) && low <= high) {
    signature.minGroupSize = std::max(low, 1U);
    signature.maxGroupSize = std::min(high, 1024U);
  }
  if (const llvm::MDNode *node = function.getMetadata("reqd_work_group_size");
      node && node->getNumOperands() == 3) {
    signature.requiredGroupSize.emplace();
    for (unsigned axis = 0; axis < 3; ++axis)
      if (const auto *size = llvm::mdconst::dyn_extract<llvm::ConstantInt>(node->getOperand(axis)))
        (*signature.requiredGroupSize)[axis] = size->getZExtValue();
  }
}

} // namespace

std::vector<Field> fieldsOf(llvm::Type *type, const llvm::DataLayout &layout) {
  std::vector<Field> fields;
  addFields(type, layout, 0, fields);
  return fields;
}

llvm::Type *passedAs(llvm::Type *type) {
  if (!type->isPointerTy() || type->getPointerAddressSpace() != FatPointer)
    return type;
  llvm::LLVMContext &context = type->getContext();
  return llvm::StructType::get(llvm::PointerType::get(context, Resource),
                               llvm::Type::getInt32Ty(context));
}

Shape integerShape(unsigned width, unsigned bitOffset) {
  Shape shape;
  for (unsigned low = 0; low < width; low += 64)
    shape.push_back({bitOffset + low, std::min(64U, width - low)});
  return shape;
}

Shape shapeOf(llvm::Type *type, const llvm::DataLayout &layout) {
  if (type->isIntegerTy() || (type->isPointerTy() && type->getPointerAddressSpace() < FatPointer))
    return integerShape(layout.getTypeSizeInBits(type));
  Shape shape;
  for (const Field &field : fieldsOf(type, layout)) {
    const bool pointer = field.kind == Field::Kind::Pointer;
    if (pointer && field.addressSpace > Resource && field.bits != 32)
      throw Unsupported{"address space " + std::to_string(field.addressSpace)};
    const unsigned offsetBits = pointer && field.addressSpace == FatPointer ? 32 : 0;
    if (offsetBits != 0)
      shape.push_back({field.bitOffset, offsetBits});
    for (const Span span : integerShape(field.bits - offsetBits, field.bitOffset + offsetBits))
      shape.push_back(span);
  }
  return shape;
}

Signature signatureOf(const llvm::Function &function, const Target &target) {
  const llvm::DataLayout &layout = function.getDataLayout();
  Signature signature{.name = function.getName().str(), .kind = EntryKind::Function};
  if (const auto *known =
          std::ranges::find(conventions, function.getCallingConv(), &Convention::id);
      known != conventions.end()) {
    signature.kind = known->kind;
    signature.callingConvention = known->name;
    signature.maxGroupSize = known->oneWave ? target.waveSize : 1024;
  }
  const bool kernel = signature.kind == EntryKind::Kernel;
  const unsigned gridPrefix = target.os == Os::Unknown ? 36 : 0;
  uint64_t end = 0;
  for (const llvm::Argument &argument : function.args()) {
    const bool byReference = kernel && argument.hasByRefAttr();
    llvm::Type *type = byReference ? argument.getParamByRefType()
                       : kernel    ? argument.getType()
                                   : passedAs(argument.getType());
    Parameter &parameter = signature.parameters.emplace_back(
        parameterOf(type, layout, function.getAttributes().getParamAttrs(argument.getArgNo())));
    parameter.name =
        argument.hasName() ? argument.getName().str() : std::to_string(argument.getArgNo());
    if (kernel && type->isSized()) {
      end = llvm::alignTo(end, layout.getValueOrABITypeAlignment(
                                   byReference ? argument.getParamAlign() : std::nullopt, type));
      parameter.kernargOffset = gridPrefix + end;
      end += parameter.bytes;
    }
  }
  if (kernel)
    signature.hiddenArgumentOffset =
        gridPrefix + llvm::alignTo(end, target.os == Os::AmdHsa ? 8 : 4);
  signature.result = parameterOf(passedAs(function.getReturnType()), layout,
                                 function.getAttributes().getRetAttrs());
  for (const char *flag : {"amdgpu_code_object_version", "amdhsa_code_object_version"})
    if (const auto *version = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(
            function.getParent()->getModuleFlag(flag)))
      signature.codeObjectVersion = version->getZExtValue() / 100;
  readGroupSizes(function, signature);
  return signature;
}

} // namespace addrfuzz::interpreter
