#include "fuzz/targets/linked_llvm.h"

#include "oracle/ir_module.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/CrashRecoveryContext.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

namespace addrfuzz {
namespace {

void noteDiagnostic(const llvm::DiagnosticInfo *diagnostic, void *message) {
  if (diagnostic->getSeverity() != llvm::DS_Error)
    return;
  llvm::raw_string_ostream stream(*static_cast<std::string *>(message));
  llvm::DiagnosticPrinterRawOStream printer(stream);
  diagnostic->print(printer);
  stream << '\n';
}

void noteFatalError(void *message, const char *reason, bool /*wantsCrashReport*/) {
  *static_cast<std::string *>(message) = reason;
  std::abort();
}

} // namespace

LinkedLlvm::LinkedLlvm() {
  LLVMInitializeAMDGPUTargetInfo();
  LLVMInitializeAMDGPUTarget();
  LLVMInitializeAMDGPUTargetMC();
  LLVMInitializeAMDGPUAsmPrinter();
  LLVMInitializeAMDGPUAsmParser();
  llvm::CrashRecoveryContext::Enable();
}

LinkedLlvm::~LinkedLlvm() = default;

unsigned LinkedLlvm::majorVersion() const { return LLVM_VERSION_MAJOR; }

llvm::TargetMachine &LinkedLlvm::machineFor(const CompileOptions &options) const {
  const Target &target = options.target;
  const char level = options.flags.empty() ? '2' : options.flags.front().back();
  auto &machine = machines_[target.id() + level + std::string(nameOf(options.isel))];
  if (!machine) {
    const llvm::Triple triple(target.triple());
    llvm::TargetOptions settings;
    settings.EnableGlobalISel = options.isel == Isel::GlobalIsel;
    settings.GlobalISelAbort = llvm::GlobalISelAbortMode::Enable;
    std::string error;
    machine.reset(llvm::TargetRegistry::lookupTarget(triple, error)
                      ->createTargetMachine(triple, target.cpu, target.features, settings, {}, {},
                                            llvm::CodeGenOpt::parseLevel(level).value()));
  }
  return *machine;
}

CompileResult LinkedLlvm::compile(std::string_view ir, const CompileOptions &options) const {
  const Code::Form form = preferredForm(options.target);
  llvm::TargetMachine &machine = machineFor(options);
  auto module = std::make_unique<IrModule>(ir, options.target);
  std::string message;
  module->module().getContext().setDiagnosticHandlerCallBack(noteDiagnostic, &message);
  const llvm::ScopedFatalErrorHandler handler(noteFatalError, &message);

  llvm::SmallString<0> bytes;
  const bool survived = llvm::CrashRecoveryContext().RunSafely([&] {
    llvm::raw_svector_ostream stream(bytes);
    llvm::legacy::PassManager passes;
    machine.addPassesToEmitFile(passes, stream, nullptr,
                                form == Code::Form::Object ? llvm::CodeGenFileType::ObjectFile
                                                           : llvm::CodeGenFileType::AssemblyFile);
    passes.run(module->module());
  });
  if (survived && message.empty())
    return Code{form, std::string(bytes)};
  // After a crash the module may be in no state to be destroyed.
  if (!survived)
    llvm::BuryPointer(std::move(module));
  return std::unexpected(CompileFailure{
      .message = message.empty() ? "killed by a signal" : message.substr(0, message.find('\n')),
      .log = message});
}

} // namespace addrfuzz
