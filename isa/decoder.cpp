#include "isa/decoder.h"

#include "isa/mc_tools.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstPrinter.h>

#include <list>

namespace addrfuzz {
namespace {

constexpr size_t maxInstructionBytes = 20;
constexpr size_t maxRemembered = 4096;

/// LLVM does not publish which operand of an MCInst is which, so this reads what LLVM prints.
class Decoder {
public:
  explicit Decoder(const Target &decoded)
      : target(decoded),
        // Without this feature, LLVM reads a register's upper half as another register.
        tools_(decoded,
               decoded.isIn(GenerationSet::from(Generation::Gfx11)) ? ",+real-true16" : ""),
        context_(tools_.triple, tools_.syntax.get(), tools_.registers.get(),
                 tools_.subtarget.get()),
        disassembler_(tools_.backEnd->createMCDisassembler(*tools_.subtarget, context_)),
        printer_(tools_.backEnd->createMCInstPrinter(tools_.triple, 0, *tools_.syntax,
                                                     *tools_.instructions, *tools_.registers)) {}

  std::shared_ptr<const Instruction> decode(llvm::StringRef bytes) {
    // No encoding is a prefix of another, so a remembered prefix is the instruction.
    for (size_t size = 4; size <= std::min<size_t>(12, bytes.size()); size += 4)
      if (const auto known = remembered_.find(bytes.take_front(size)); known != remembered_.end())
        return known->second;

    llvm::MCInst decoded;
    uint64_t size = 0;
    std::string remarks, text;
    llvm::raw_string_ostream remarkStream(remarks), textStream(text);
    if (disassembler_->getInstruction(decoded, size, llvm::arrayRefFromStringRef(bytes), 0,
                                      remarkStream) == llvm::MCDisassembler::Fail)
      return nullptr;
    printer_->printInst(&decoded, 0, "", *tools_.subtarget, textStream);
    std::optional<Instruction> instruction = parseInstruction(text);
    if (!instruction)
      return nullptr;
    instruction->size = size;
    if (remembered_.size() >= maxRemembered)
      remembered_.clear();
    return remembered_[bytes.take_front(size)] =
               std::make_shared<Instruction>(*std::move(instruction));
  }

  const Target target;

private:
  McTools tools_;
  llvm::MCContext context_;
  std::unique_ptr<llvm::MCDisassembler> disassembler_;
  std::unique_ptr<llvm::MCInstPrinter> printer_;
  llvm::StringMap<std::shared_ptr<const Instruction>> remembered_;
};

} // namespace

std::shared_ptr<const Instruction> decodeInstruction(std::string_view bytes, const Target &target) {
  constexpr size_t maxDecoders = 16;
  // The most recently used comes first.
  thread_local std::list<Decoder> decoders;
  const auto found = std::ranges::find_if(decoders, [&](const Decoder &decoder) {
    return decoder.target.cpu == target.cpu && decoder.target.waveSize == target.waveSize;
  });
  if (found == decoders.end())
    decoders.emplace_front(target);
  else
    decoders.splice(decoders.begin(), decoders, found);
  if (decoders.size() > maxDecoders)
    decoders.pop_back();
  return decoders.front().decode(bytes.substr(0, maxInstructionBytes));
}

} // namespace addrfuzz
