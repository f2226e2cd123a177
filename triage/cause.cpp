// What tells one bug from another, once a case is reduced and a pass is blamed.
//
// Reduced cases of one bug differ in their leftovers, so a cause names only the one construct that
// says most about the case. GPUs, constants, symptoms and verdicts are no part of it.
#include "triage/cause.h"

#include "oracle/ir_module.h"
#include "triage/values.h"

#include <fmt/format.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/Module.h>

namespace addrfuzz {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;

struct Construct {
  std::string_view name;
  bool (*isIn)(const Instruction &);
};

template <unsigned... opcodes>
bool isOneOf(const Instruction &instruction) {
  return ((instruction.getOpcode() == opcodes) || ...);
}

template <unsigned... spaces>
bool usesSpace(const Instruction &instruction) {
  return llvm::any_of(instruction.operand_values(), [](const llvm::Value *operand) {
    const llvm::Type *type = operand->getType()->getScalarType();
    return type->isPointerTy() && ((type->getPointerAddressSpace() == spaces) || ...);
  });
}

const llvm::Type *accessedType(const Instruction &instruction) {
  return isa<llvm::LoadInst, llvm::StoreInst>(instruction)
             ? llvm::getLoadStoreType(&instruction)
             : llvm::Type::getVoidTy(instruction.getContext());
}

bool isDynamicAlloca(const Instruction &instruction) {
  const auto *alloca = dyn_cast<llvm::AllocaInst>(&instruction);
  return alloca && !alloca->isStaticAlloca();
}

template <llvm::Intrinsic::ID id>
bool callsIntrinsic(const Instruction &instruction) {
  const auto *call = dyn_cast<llvm::IntrinsicInst>(&instruction);
  return call && call->getIntrinsicID() == id;
}

/// A narrow index is sign-extended, whether the IR spells that out or not.
bool extendsSign(const Instruction &instruction) {
  const auto *gep = dyn_cast<llvm::GetElementPtrInst>(&instruction);
  return isa<llvm::SExtInst>(instruction) ||
         (gep && llvm::any_of(gep->indices(), [&](const llvm::Value *index) {
            return isa<llvm::BinaryOperator>(index) &&
                   index->getType()->getScalarSizeInBits() <
                       gep->getDataLayout().getIndexTypeSizeInBits(gep->getType());
          }));
}

/// Reduction brings in an xor of the lane's id with an argument, to stand for any divergent value.
bool isXorWithConstant(const Instruction &instruction) {
  return instruction.getOpcode() == Instruction::Xor &&
         llvm::any_of(instruction.operand_values(), llvm::IsaPred<llvm::Constant>);
}

constexpr Construct dynamicAlloca{"a dynamic alloca", isDynamicAlloca},
    scalarBufferLoad{"s.buffer.load", callsIntrinsic<llvm::Intrinsic::amdgcn_s_buffer_load>},
    loadIntoLds{"global.load.lds", callsIntrinsic<llvm::Intrinsic::amdgcn_global_load_lds>},
    narrowConstantPointer{"a 32-bit constant pointer", usesSpace<6>};

/// The less likely one is to outlast a reduction by chance, the earlier it comes.
constexpr Construct constructs[] = {
    loadIntoLds,
    {"cmpxchg", isOneOf<Instruction::AtomicCmpXchg>},
    {"atomicrmw", isOneOf<Instruction::AtomicRMW>},
    {"an aggregate", [](const Instruction &one) { return accessedType(one)->isAggregateType(); }},
    {"registers held by inline asm",
     [](const Instruction &one) {
       return isa<llvm::CallInst>(one) && llvm::cast<llvm::CallInst>(one).isInlineAsm() &&
              one.getType()->isStructTy();
     }},
    narrowConstantPointer,
    {"a select of stack objects",
     [](const Instruction &one) { return isa<llvm::SelectInst>(one) && usesSpace<5>(one); }},
    {"trunc", isOneOf<Instruction::Trunc>},
    {"xor", isXorWithConstant},
    {"or", isOneOf<Instruction::Or>},
    {"and", isOneOf<Instruction::And>},
    {"a right shift", isOneOf<Instruction::LShr, Instruction::AShr>},
    {"a sign extension", extendsSign},
    {"sub", isOneOf<Instruction::Sub>},
    dynamicAlloca,
    {"a call",
     [](const Instruction &one) {
       const auto *call = dyn_cast<llvm::CallInst>(&one);
       return call && call->getCalledFunction() && !call->getCalledFunction()->isDeclaration();
     }},
    {"a branch",
     [](const Instruction &one) { return one.isTerminator() && one.getNumSuccessors() > 1; }},
    {"a memory intrinsic", [](const Instruction &one) { return isa<llvm::MemIntrinsic>(one); }},
    {"a vector",
     [](const Instruction &one) {
       return one.getType()->isVectorTy() || accessedType(one)->isVectorTy();
     }},
    {"select", isOneOf<Instruction::Select>},
    {"a zero extension", isOneOf<Instruction::ZExt>},
};

/// One rule may be broken by the lowering of each of these apart.
constexpr Construct ownLowerings[] = {dynamicAlloca, scalarBufferLoad};
constexpr Construct pointerKinds[] = {
    narrowConstantPointer, {"a buffer pointer", usesSpace<7, 8, 9>}, dynamicAlloca};

/// ", with" the first of them that the module has.
std::string withFirst(std::span<const Construct> candidates, llvm::Module &module) {
  const std::vector<Instruction *> all = instructionsOf(module);
  for (const Construct &construct : candidates)
    if (llvm::any_of(all, [&](const Instruction *one) { return construct.isIn(*one); }))
      return fmt::format(", with {}", construct.name);
  return "";
}

Family familyOfCrash(llvm::Module &module) {
  constexpr std::pair<bool (*)(const Instruction &), Family> signs[] = {
      {usesSpace<7, 9>, Family::FatPtr}, {usesSpace<8>, Family::Buffer},
      {isDynamicAlloca, Family::Stack},  {usesSpace<5>, Family::Scratch},
      {usesSpace<2, 3>, Family::Ds},     {usesSpace<4, 6>, Family::Smem}};
  const std::vector<Instruction *> all = instructionsOf(module);
  for (const auto &[isSign, family] : signs)
    if (llvm::any_of(llvm::make_pointee_range(all), isSign))
      return family;
  return Family::Global;
}

void nameCrash(Finding &finding, llvm::Module &module) {
  const CompileFailure &failure = *finding.result.failure;
  finding.family = familyOfCrash(module);
  finding.cause = signatureOf(failure);
  if (failure.message.starts_with("broken IR"))
    finding.cause += ", after " + finding.blame.pass;
  // A message with no pass, or a signal with no telling frame, is shared by all that leads to it.
  else if (finding.blame.pass == selectionOrLater ||
           (failure.message.starts_with("killed") && !finding.cause.contains(", at ")))
    finding.cause += withFirst(pointerKinds, module);
  finding.title = "llc fails: " + finding.cause.substr(finding.cause.find(' ') + 1);
}

/// ", in sdag" unless the other selector has the bug too. Frames are lowered by code that both
/// share.
std::string selectorOf(const Finding &finding, const Suspect &suspect, const Llc &llc) {
  Case other = finding.reduced;
  other.isel = other.isel == Isel::GlobalIsel ? Isel::SelectionDag : Isel::GlobalIsel;
  const bool isInFrame = finding.family == Family::Scratch || finding.family == Family::Stack;
  return isInFrame || suspect.under(other, llc, false).isSame
             ? ""
             : fmt::format(", in {}", nameOf(*finding.reduced.isel));
}

} // namespace

void nameCause(Finding &finding, const Suspect &suspect, const Llc &llc) {
  const IrModule parsed(finding.reduced.ir, *finding.reduced.target);
  llvm::Module &module = parsed.module();
  if (finding.result.failure) {
    nameCrash(finding, module);
  } else {
    const Discrepancy &wrong = finding.result.judgement.discrepancies.at(0);
    const Blame &blame = finding.blame;
    const bool hasPass = blame.pass != selectionOrLater;
    finding.family = wrong.family;
    // A misplaced load into LDS may first show at a later access, which names no rule.
    const bool isRuleByChance = hasPass && !withFirst({&loadIntoLds, 1}, module).empty();
    if (wrong.rule && !blame.isIrPass && !isRuleByChance) {
      const std::string detail = withFirst(ownLowerings, module);
      finding.cause =
          fmt::format("rule {}{}{}", wrong.rule->name, hasPass ? ", in " + blame.pass : "", detail);
      finding.title = fmt::format("{} breaks the hardware rule {}{}", hasPass ? blame.pass : "Code",
                                  wrong.rule->name, detail);
    } else if (!hasPass && !isCommonSymptom(wrong.symptom)) {
      finding.cause = "wrong code: " + wrong.symptom;
      finding.title = "Wrong code: " + wrong.symptom;
    } else {
      // A constant may be loaded by either unit, and each has its own selection.
      const bool isVectorLoad =
          wrong.family == Family::Smem && !wrong.instruction.starts_with("s_");
      const std::string_view family = nameOf(isVectorLoad ? Family::Global : wrong.family);
      const std::string detail =
          withFirst(constructs, module) + (hasPass ? "" : selectorOf(finding, suspect, llc));
      finding.cause = (hasPass ? blame.pass : fmt::format("wrong {} code", family)) + detail;
      finding.title =
          (hasPass ? "Miscompile in " + blame.pass : fmt::format("Wrong {} code", family)) + detail;
    }
  }
  finding.id = findingId(finding.cause);
}

} // namespace addrfuzz
