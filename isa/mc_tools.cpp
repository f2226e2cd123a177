#include "isa/mc_tools.h"

#include <llvm-c/Target.h>

namespace addrfuzz {
namespace {

const llvm::Target *amdgpuBackEnd(const llvm::Triple &triple) {
  [[maybe_unused]] static const bool registered = [] {
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTargetMC();
    LLVMInitializeAMDGPUAsmParser();
    LLVMInitializeAMDGPUDisassembler();
    return true;
  }();
  std::string error;
  return llvm::TargetRegistry::lookupTarget(triple, error);
}

/// Only the features that change how code is written: LLVM warns about any that it does not know.
std::string encodingFeatures(const Target &target) {
  std::string features = target.waveSize == 32 ? "+wavefrontsize32" : "+wavefrontsize64";
  for (const char *name : {"xnack", "sramecc", "cumode", "tgsplit", "real-true16"})
    if (const auto on = target.feature(name))
      features += std::string(*on ? ",+" : ",-") + name;
  return features;
}

} // namespace

McTools::McTools(const Target &target, std::string_view moreFeatures)
    : triple(llvm::Triple::normalize(target.triple())), backEnd(amdgpuBackEnd(triple)),
      registers(backEnd->createMCRegInfo(triple)),
      syntax(backEnd->createMCAsmInfo(*registers, triple, options)),
      instructions(backEnd->createMCInstrInfo()),
      subtarget(backEnd->createMCSubtargetInfo(triple, target.cpu,
                                               encodingFeatures(target).append(moreFeatures))) {}

} // namespace addrfuzz
