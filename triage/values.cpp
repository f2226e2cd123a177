// Finds values by interpreting a copy of the module that stores each one into a table.
#include "triage/values.h"

#include "triage/retry.h"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace addrfuzz {
namespace {

constexpr std::string_view tableName = "addrfuzz.values";
/// A value, then a byte that says it was written.
constexpr uint64_t cellBytes = 16;

/// 0 if the value cannot be recorded.
unsigned recordedBits(llvm::Instruction &instruction) {
  if (baseOfOffsets(instruction))
    return 32;
  const llvm::Type *type = instruction.getType();
  if (type->isPointerTy())
    return llvm::is_contained({0U, 1U, 4U}, type->getPointerAddressSpace()) ? 64 : 0;
  const bool fits = type->isIntegerTy() && type->getIntegerBitWidth() <= 64;
  return fits && !instruction.isTerminator() ? type->getIntegerBitWidth() : 0;
}

llvm::Value *bitsOf(llvm::Instruction &instruction, llvm::IRBuilder<> &builder) {
  if (!instruction.getType()->isPointerTy())
    return &instruction;
  const llvm::Value *base = baseOfOffsets(instruction);
  if (!base)
    return builder.CreatePtrToInt(&instruction, builder.getInt64Ty());
  llvm::Value *offset = builder.getInt32(0);
  for (llvm::Value *next = &instruction; next != base;) {
    auto *step = llvm::cast<llvm::GEPOperator>(next);
    offset = builder.CreateAdd(
        offset, llvm::emitGEPOffset(&builder, instruction.getDataLayout(), step, true));
    next = step->getPointerOperand();
  }
  return offset;
}

/// Each lane has a row of the table, so that none races with another.
llvm::Value *rowOfLane(llvm::Function &function, llvm::Value *table, const Dim3 &size,
                       uint64_t rowBytes) {
  llvm::IRBuilder<> builder(&*function.getEntryBlock().getFirstInsertionPt());
  llvm::Value *flat = builder.getInt32(0);
  using namespace llvm::Intrinsic;
  for (const auto &[id, extent] : {std::pair{amdgcn_workitem_id_z, size[2]},
                                   {amdgcn_workitem_id_y, size[1]},
                                   {amdgcn_workitem_id_x, size[0]}})
    if (extent > 1)
      flat = builder.CreateAdd(builder.CreateMul(flat, builder.getInt32(extent)),
                               builder.CreateIntrinsic(id, {}));
  return builder.CreatePtrAdd(table, builder.CreateMul(flat, builder.getInt32(rowBytes)));
}

void instrument(llvm::Module &module, const std::vector<llvm::Instruction *> &all,
                const Dim3 &size) {
  const uint64_t rowBytes = all.size() * cellBytes;
  auto *type = llvm::ArrayType::get(llvm::Type::getInt8Ty(module.getContext()),
                                    rowBytes * size[0] * size[1] * size[2]);
  auto *table = new llvm::GlobalVariable(module, type, false, llvm::GlobalValue::InternalLinkage,
                                         llvm::Constant::getNullValue(type), tableName, nullptr,
                                         llvm::GlobalValue::NotThreadLocal, 1);
  llvm::DenseMap<llvm::Function *, llvm::Value *> rows;
  for (const auto [position, instruction] : llvm::enumerate(all)) {
    if (recordedBits(*instruction) == 0)
      continue;
    llvm::Value *&row = rows[instruction->getFunction()];
    if (!row)
      row = rowOfLane(*instruction->getFunction(), table, size, rowBytes);
    llvm::IRBuilder<> builder(&**instruction->getInsertionPointAfterDef());
    llvm::Value *bits = builder.CreateZExt(bitsOf(*instruction, builder), builder.getInt64Ty());
    llvm::Value *cell = builder.CreatePtrAdd(row, builder.getInt64(position * cellBytes));
    builder.CreateAlignedStore(bits, cell, llvm::Align(1));
    builder.CreateStore(builder.getInt8(1), builder.CreatePtrAdd(cell, builder.getInt64(8)));
  }
}

/// A pointer is told by the nearest object, since on its way it may lie outside all.
Word asPointer(uint64_t address, const Launch &launch) {
  const auto distance = [&](const MemoryObject &object) {
    return address < object.address
               ? object.address - address
               : address - object.address - std::min(address - object.address, object.size);
  };
  const auto nearest = std::ranges::min_element(launch.objects, {}, distance);
  if (nearest == launch.objects.end() || distance(*nearest) >> 36 != 0 || address == 0)
    return {8, address};
  return {8, address - nearest->address, static_cast<unsigned>(nearest - launch.objects.begin())};
}

} // namespace

std::vector<llvm::Instruction *> instructionsOf(llvm::Module &module) {
  std::vector<llvm::Instruction *> all;
  for (llvm::Function &function : module)
    llvm::append_range(all, llvm::make_pointer_range(llvm::instructions(function)));
  return all;
}

llvm::Value *baseOfOffsets(llvm::Instruction &instruction) {
  if (!llvm::isa<llvm::GetElementPtrInst>(instruction) || !instruction.getType()->isPointerTy() ||
      instruction.getDataLayout().getIndexTypeSizeInBits(instruction.getType()) != 32)
    return nullptr;
  llvm::Value *base = &instruction;
  // Unreachable code may go round in a circle.
  for (unsigned steps = 0; steps < 32 && llvm::isa<llvm::GetElementPtrInst>(base); ++steps)
    base = llvm::cast<llvm::GetElementPtrInst>(base)->getPointerOperand();
  return base;
}

std::vector<std::optional<Word>> valuesInLane(const llvm::Module &module, const Target &target,
                                              Launch launch, Dim3 group, unsigned lane) {
  const std::unique_ptr<llvm::Module> copy = llvm::CloneModule(module);
  const std::vector<llvm::Instruction *> all = instructionsOf(*copy);
  std::vector<std::optional<Word>> values(all.size());
  instrument(*copy, all, launch.groupSize);
  launch.groups = {group};
  const Kernel kernel(*copy->getFunction(launch.kernel), target);
  const std::vector<Trial> trials = validTrials(kernel, {&launch, 1});
  if (trials.empty())
    return values;

  const Expectation &run = trials[0].expectation;
  const auto table = std::ranges::find(run.placed, tableName, &PlacedObject::name);
  if (table == run.placed.end())
    return values;
  for (const auto [position, instruction] : llvm::enumerate(all)) {
    const uint64_t cell = table->address + (lane * all.size() + position) * cellBytes;
    const auto read = [](const Memory &memory, uint64_t address, unsigned bytes) {
      return memory.load(u64(address), bytes, bit(true)).lane(0);
    };
    if (read(*run.memory, cell + 8, 1) != 1 || read(*run.unspecified, cell, 8) != 0)
      continue;
    const uint64_t bits = read(*run.memory, cell, 8);
    values[position] = instruction->getType()->isPointerTy() && !baseOfOffsets(*instruction)
                           ? asPointer(bits, launch)
                           : Word{std::bit_ceil((recordedBits(*instruction) + 7) / 8), bits};
  }
  return values;
}

std::vector<const llvm::Value *> narrowIndicesOf(const llvm::Instruction &instruction) {
  std::vector<const llvm::Value *> narrow;
  if (const auto *gep = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction))
    for (const llvm::Value *index : gep->indices())
      if (index->getType()->getScalarSizeInBits() <
          gep->getDataLayout().getIndexTypeSizeInBits(gep->getType()))
        narrow.push_back(index);
  return narrow;
}

} // namespace addrfuzz
