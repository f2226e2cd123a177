#include "isa/code.h"

#include "isa/mc_tools.h"

#include <llvm/MC/MCAsmBackend.h>
#include <llvm/MC/MCCodeEmitter.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCObjectFileInfo.h>
#include <llvm/MC/MCObjectWriter.h>
#include <llvm/MC/MCParser/MCAsmParser.h>
#include <llvm/MC/MCParser/MCTargetAsmParser.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/Support/SourceMgr.h>

#include <map>

namespace addrfuzz {
namespace {

void keepFirstError(const llvm::SMDiagnostic &diagnostic, void *kept) {
  auto &message = *static_cast<std::string *>(kept);
  if (message.empty() && diagnostic.getKind() == llvm::SourceMgr::DK_Error)
    message = ("line " + llvm::Twine(diagnostic.getLineNo()) + ": " + diagnostic.getMessage() +
               ": " + diagnostic.getLineContents().trim())
                  .str();
}

std::expected<std::string, std::string> assembleWith(const McTools &tools,
                                                     std::string_view assembly) {
  std::string error;
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(assembly), llvm::SMLoc());
  sources.setDiagHandler(keepFirstError, &error);
  llvm::MCContext context(tools.triple, tools.syntax.get(), tools.registers.get(),
                          tools.subtarget.get(), &sources, &tools.options);
  context.setDiagnosticHandler([&](const llvm::SMDiagnostic &diagnostic, auto &&...) {
    keepFirstError(diagnostic, &error);
  });
  const std::unique_ptr<llvm::MCObjectFileInfo> layout(
      tools.backEnd->createMCObjectFileInfo(context, /*PIC=*/true));
  context.setObjectFileInfo(layout.get());

  llvm::SmallString<0> object;
  llvm::raw_svector_ostream stream(object);
  std::unique_ptr<llvm::MCAsmBackend> backEnd(
      tools.backEnd->createMCAsmBackend(*tools.subtarget, *tools.registers, tools.options));
  auto writer = backEnd->createObjectWriter(stream);
  const std::unique_ptr<llvm::MCStreamer> streamer(tools.backEnd->createMCObjectStreamer(
      tools.triple, context, std::move(backEnd), std::move(writer),
      std::unique_ptr<llvm::MCCodeEmitter>(
          tools.backEnd->createMCCodeEmitter(*tools.instructions, context)),
      *tools.subtarget));
  const std::unique_ptr<llvm::MCAsmParser> parser(
      llvm::createMCAsmParser(sources, context, *streamer, *tools.syntax));
  const std::unique_ptr<llvm::MCTargetAsmParser> targetParser(tools.backEnd->createMCAsmParser(
      *tools.subtarget, *parser, *tools.instructions, tools.options));
  parser->setTargetParser(*targetParser);
  if (parser->Run(/*NoInitialTextSection=*/false) || context.hadError())
    return std::unexpected(error.empty() ? "the assembler failed" : error);
  return object.str().str();
}

} // namespace

Code::Form preferredForm(const Target &target) {
  return target.generation < Generation::Gfx8 ? Code::Form::Assembly : Code::Form::Object;
}

std::expected<std::string, std::string> assemble(std::string_view assembly, const Target &target) {
  // From gfx11 on, 16-bit operands have two spellings, and the assembler takes one at a time.
  const bool hasHalves = target.isIn(GenerationSet::from(Generation::Gfx11));
  const bool namesHalves = std::ranges::any_of(
      std::array{".l,", ".l\n", ".l ", ".h,", ".h\n", ".h "},
      [&](std::string_view suffix) { return hasHalves && assembly.contains(suffix); });
  const std::string halves = !hasHalves ? "" : namesHalves ? ",+real-true16" : ",-real-true16";
  thread_local std::map<std::string, McTools> cache;
  return assembleWith(
      cache.try_emplace(target.triple() + target.id() + halves, target, halves).first->second,
      assembly);
}

} // namespace addrfuzz
