#include "oracle/ir_module.h"

#include "isa/target.h"
#include "support/input_error.h"

#include <fmt/core.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/TargetParser/Triple.h>

namespace addrfuzz {
namespace {

/// While it upgrades debug info, LLVM's reader aborts the process on a module that is invalid.
void keepReaderFromAborting() {
  [[maybe_unused]] static const bool done =
      llvm::cl::getRegisteredOptions()["disable-auto-upgrade-debug-info"]->addOccurrence(0, "",
                                                                                         "1");
}

/// Before LLVM 22 a buffer's size had 32 bits, and the reader does not upgrade that.
void widenBufferSizes(llvm::Module &module) {
  constexpr unsigned size = 2;
  for (llvm::Function &old : llvm::make_early_inc_range(module)) {
    if (old.getIntrinsicID() != llvm::Intrinsic::amdgcn_make_buffer_rsrc || old.arg_size() != 4 ||
        !old.getArg(size)->getType()->isIntegerTy(32))
      continue;
    old.setName("");
    llvm::Function *current =
        llvm::Intrinsic::getOrInsertDeclaration(&module, llvm::Intrinsic::amdgcn_make_buffer_rsrc,
                                                {old.getReturnType(), old.getArg(0)->getType()});
    for (llvm::User *user : llvm::make_early_inc_range(old.users())) {
      auto *call = llvm::dyn_cast<llvm::CallInst>(user);
      if (!call || call->getCalledFunction() != &old)
        continue;
      call->setArgOperand(size, new llvm::ZExtInst(call->getArgOperand(size),
                                                   current->getArg(size)->getType(), "",
                                                   call->getIterator()));
      call->setCalledFunction(current);
    }
    if (old.use_empty())
      old.eraseFromParent();
  }
}

} // namespace

IrModule::IrModule(std::string_view contents, const Target &target, std::string_view name)
    : context_(std::make_unique<llvm::LLVMContext>()) {
  keepReaderFromAborting();
  const llvm::Triple triple(target.triple());
  const auto layout = [&](llvm::StringRef, llvm::StringRef) {
    return std::optional(triple.computeDataLayout());
  };
  // The parser reads one byte past the text, so it needs a copy that ends in a NUL.
  const auto buffer = llvm::MemoryBuffer::getMemBufferCopy(contents, name);
  llvm::SMDiagnostic diagnostic;
  module_ = llvm::parseIR(*buffer, diagnostic, *context_, llvm::ParserCallbacks(layout));
  if (!module_) {
    const int line = diagnostic.getLineNo();
    throw InputError(fmt::format("{}{}: {}", name, line > 0 ? fmt::format(":{}", line) : "",
                                 diagnostic.getMessage().split('\n').first.str()));
  }
  writtenTriple_ = module_->getTargetTriple().str();
  module_->setTargetTriple(triple);
  widenBufferSizes(*module_);

  std::string problems;
  llvm::raw_string_ostream stream(problems);

  if (llvm::verifyModule(*module_, &stream, &hadBrokenDebugInfo_))
    throw InputError(
        fmt::format("{}: invalid IR: {}", name, problems.substr(0, problems.find('\n'))));
  if (hadBrokenDebugInfo_)
    llvm::StripDebugInfo(*module_);
}

IrModule::IrModule(IrModule &&) noexcept = default;
IrModule::~IrModule() = default;

const llvm::Function *IrModule::function(std::string_view name) const {
  const llvm::Function *found = module_->getFunction(name);
  return found && !found->isDeclaration() ? found : nullptr;
}

std::string printModule(const llvm::Module &module) {
  std::string printed;
  llvm::raw_string_ostream stream(printed);
  module.print(stream, nullptr);
  // The module's name is where it was read from, which is no part of its meaning.
  llvm::StringRef rest = printed;
  while (rest.starts_with("; ModuleID") || rest.starts_with("source_filename"))
    rest = rest.split('\n').second;
  return rest.str();
}

} // namespace addrfuzz
