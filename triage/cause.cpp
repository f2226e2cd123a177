// What tells one bug from another, once a case is reduced and a pass is blamed.
//
// Reduced cases of one bug differ in their leftovers, so a cause names only the one construct that
// says most about the case. GPUs, constants, symptoms and verdicts are no part of it.
#include "triage/cause.h"

#include "oracle/ir_module.h"
#include "triage/code_flaws.h"
#include "triage/values.h"

#include <fmt/format.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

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

bool isInCallee(const Instruction &instruction) { return !instruction.getFunction()->use_empty(); }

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

/// An asm statement that makes a value out of nothing is there to keep registers busy.
bool holdsRegisters(const Instruction &instruction) {
  const auto *call = dyn_cast<llvm::CallInst>(&instruction);
  return call && call->isInlineAsm() && call->arg_empty() && !call->getType()->isVoidTy();
}

bool isScalarBufferLoadAtSum(const Instruction &instruction) {
  const auto *sum = callsIntrinsic<llvm::Intrinsic::amdgcn_s_buffer_load>(instruction)
                        ? dyn_cast<llvm::AddOperator>(instruction.getOperand(1))
                        : nullptr;
  return sum && llvm::none_of(sum->operand_values(), llvm::IsaPred<llvm::Constant>);
}

constexpr Construct dynamicAlloca{"a dynamic alloca", isDynamicAlloca},
    loadIntoLds{"global.load.lds", callsIntrinsic<llvm::Intrinsic::amdgcn_global_load_lds>},
    narrowConstantPointer{"a 32-bit constant pointer", usesSpace<6>};

bool isCopyFromLds(const Instruction &instruction) {
  const auto *call = dyn_cast<llvm::IntrinsicInst>(&instruction);
  return call && call->getCalledFunction()->getName().contains(".from.lds");
}

constexpr Construct copyFromLds{"a copy from LDS", isCopyFromLds};
constexpr Construct copies[] = {copyFromLds, loadIntoLds};

/// The less likely one is to outlast a reduction by chance, the earlier it comes.
constexpr Construct constructs[] = {
    copyFromLds,
    loadIntoLds,
    {"cmpxchg", isOneOf<Instruction::AtomicCmpXchg>},
    {"atomicrmw", isOneOf<Instruction::AtomicRMW>},
    {"an aggregate", [](const Instruction &one) { return accessedType(one)->isAggregateType(); }},
    {"registers held by inline asm", holdsRegisters},
    narrowConstantPointer,
    {"a cast to flat in a called function",
     [](const Instruction &one) {
       return isa<llvm::AddrSpaceCastInst>(one) && usesSpace<3, 5>(one) && isInCallee(one);
     }},
    {"a phi", isOneOf<Instruction::PHI>},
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
constexpr Construct ownLowerings[] = {
    dynamicAlloca,
    loadIntoLds,
    {"GDS in a called function",
     [](const Instruction &one) { return one.isAtomic() && usesSpace<2>(one) && isInCallee(one); }},
    {"s.buffer.load at a sum of two variables", isScalarBufferLoadAtSum},
    {"s.buffer.load", callsIntrinsic<llvm::Intrinsic::amdgcn_s_buffer_load>}};
constexpr Construct pointerKinds[] = {narrowConstantPointer,
                                      {"a buffer pointer", usesSpace<7, 8, 9>},
                                      dynamicAlloca,
                                      {"GDS", usesSpace<2>}};

bool isSelectOfBuffers(const Instruction &instruction) {
  return isa<llvm::SelectInst>(instruction) && usesSpace<7, 8>(instruction);
}

bool isSubDwordLoadOfNarrowPointer(const Instruction &instruction) {
  const auto *load = dyn_cast<llvm::LoadInst>(&instruction);
  return load && usesSpace<6>(instruction) &&
         (load->getAlign() < 4 || load->getDataLayout().getTypeStoreSize(load->getType()) % 4 != 0);
}

/// A selector takes these for legal and makes nonsense of them, on which any later step may fail.
constexpr std::pair<Isel, Construct> mishandled[] = {
    {Isel::GlobalIsel, {"GlobalISel mishandles a select of buffer pointers", isSelectOfBuffers}},
    {Isel::SelectionDag,
     {"SelectionDAG mishandles a narrow or unaligned load through a 32-bit constant pointer",
      isSubDwordLoadOfNarrowPointer}}};

bool has(llvm::Module &module, const Construct &construct) {
  const std::vector<Instruction *> all = instructionsOf(module);
  return llvm::any_of(llvm::make_pointee_range(all), construct.isIn);
}

/// ", with" the first of them that the module has.
std::string withFirst(std::span<const Construct> candidates, llvm::Module &module) {
  for (const Construct &construct : candidates)
    if (has(module, construct))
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

std::string causeOfCrash(const Finding &finding, llvm::Module &module) {
  const CompileFailure &failure = *finding.result.failure;
  const std::string signature = signatureOf(failure);
  const Blame &blame = finding.blame;
  if (failure.message.starts_with("broken IR"))
    return signature + ", after " + blame.pass;
  if (!blame.isIrPass && blame.pass != "legalizer")
    for (const auto &[isel, construct] : mishandled)
      if (finding.reduced.isel == isel && has(module, construct))
        return fmt::format("crash: {}", construct.name);
  // A message with no pass, or a signal with no telling frame, is shared by all that leads to it.
  const bool isBareSignal = failure.message.starts_with("killed") && !signature.contains(", at ");
  if (!isBareSignal && blame.pass != selectionOrLater)
    return signature;
  const std::string pointers = withFirst(pointerKinds, module);
  // An instruction that the GPU lacks kills whichever late pass first asks for its size.
  return isBareSignal && !blame.isIrPass && !pointers.empty()
             ? "crash: " + failure.message + pointers
             : signature + pointers;
}

std::string_view flawInCode(const Finding &finding, const llvm::Module &module, const Llc &llc) {
  const Case &reduced = finding.reduced;
  const unsigned lane = finding.result.judgement.discrepancies.at(0).lane;
  const CompileResult compiled = llc.compile(reduced.ir, reduced.options());
  const auto code = compiled ? loadMachineCode(*compiled, *reduced.target) : std::unexpected("");
  if (code)
    for (const llvm::Function &function : module)
      if (const std::string_view flaw = flawIn((*code)->listing(function.getName()), lane);
          !flaw.empty())
        return flaw;
  return {};
}

/// Where the range check counts soffset, or may, is a detail of the one rule.
std::string_view topicOf(const HardwareRule &rule) {
  return rule.name == "buffer-soffset-checked" ? "buffer-range-check" : rule.name;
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

struct Name {
  std::string cause, title;
};

Name nameOfWrongCode(const Finding &finding, llvm::Module &module, const Suspect &suspect,
                     const Llc &llc) {
  const Discrepancy &wrong = finding.result.judgement.discrepancies.at(0);
  const Blame &blame = finding.blame;
  // Any of the schedulers may act on a dependence that is missing, and none is at fault.
  const bool hasPass = blame.pass != selectionOrLater &&
                       (isCommonSymptom(wrong.symptom) || !blame.pass.contains("sched"));
  if (!blame.isIrPass) {
    std::string flaw(flawInCode(finding, module, llc));
    if (flaw.empty() && !wrong.rule && !hasPass && !isCommonSymptom(wrong.symptom))
      flaw = wrong.symptom + withFirst(copies, module);
    if (!flaw.empty())
      return {"wrong code: " + flaw, "Wrong code: " + flaw};
    if (wrong.rule) {
      // Each kind of pointer has its own code to split unaligned accesses.
      const std::string detail = wrong.rule->name == "vmem-alignment"
                                     ? withFirst(pointerKinds, module)
                                     : withFirst(ownLowerings, module);
      return {fmt::format("rule {}{}{}", topicOf(*wrong.rule), hasPass ? ", in " + blame.pass : "",
                          detail),
              fmt::format("{} breaks the hardware rule {}{}", hasPass ? blame.pass : "Code",
                          wrong.rule->name, detail)};
    }
  }
  if (hasPass) {
    const std::string cause = blame.pass + withFirst(constructs, module);
    return {cause, "Miscompile in " + cause};
  }
  // A constant may be loaded by either unit, and each has its own selection.
  const bool isVectorLoad = wrong.family == Family::Smem && !wrong.instruction.starts_with("s_");
  const std::string code =
      fmt::format("{} code{}{}", nameOf(isVectorLoad ? Family::Global : wrong.family),
                  withFirst(constructs, module), selectorOf(finding, suspect, llc));
  return {"wrong " + code, "Wrong " + code};
}

} // namespace

void nameCause(Finding &finding, const Suspect &suspect, const Llc &llc) {
  const IrModule parsed(finding.reduced.ir, *finding.reduced.target);
  llvm::Module &module = parsed.module();
  if (finding.result.failure) {
    finding.family = familyOfCrash(module);
    finding.cause = causeOfCrash(finding, module);
    finding.title = "llc fails: " + finding.cause.substr(finding.cause.find(' ') + 1);
  } else {
    finding.family = finding.result.judgement.discrepancies.at(0).family;
    Name name = nameOfWrongCode(finding, module, suspect, llc);
    finding.cause = std::move(name.cause);
    finding.title = std::move(name.title);
  }
  finding.id = findingId(finding.cause);
}

} // namespace addrfuzz
