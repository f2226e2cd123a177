// LLVM's description of one target, which the assembler and the disassembler need.
#pragma once

#include "isa/target.h"

#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/MC/TargetRegistry.h>

namespace addrfuzz {

struct McTools {
  McTools(const Target &target, std::string_view moreFeatures);

  llvm::Triple triple;
  llvm::MCTargetOptions options;
  const llvm::Target *backEnd;
  std::unique_ptr<llvm::MCRegisterInfo> registers;
  std::unique_ptr<llvm::MCAsmInfo> syntax;
  std::unique_ptr<llvm::MCInstrInfo> instructions;
  std::unique_ptr<llvm::MCSubtargetInfo> subtarget;
};

} // namespace addrfuzz
