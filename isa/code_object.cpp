#include "isa/code_object.h"

#include "isa/decoder.h"
#include "isa/unassembled.h"

#include <fmt/core.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>

namespace addrfuzz {
namespace {

bool canDisassemble(const Target &target) { return preferredForm(target) == Code::Form::Object; }

/// Code for another generation would decode as other instructions.
bool isSameGeneration(std::string_view cpu, const Target &target) {
  return cpu.empty() || (std::ranges::count(allCpus(), cpu) != 0 &&
                         Target::parse(cpu).generation == target.generation);
}

bool opensWithKernelHeader(const ElfImage &image, const Symbol &function) {
  // The header opens with its major version, 1, and holds its own size as the entry offset.
  using namespace std::string_view_literals;
  return image.bytesAt(function.address, 4) == "\1\0\0\0"sv &&
         image.bytesAt(function.address + 16, 8) == "\0\1\0\0\0\0\0\0"sv;
}

/// Mesa's linker puts the variables after what the header lists, those of no size last.
void placeLds(ElfImage &image, const Symbol &kernel) {
  using namespace llvm::support::endian;
  char *size = image.changeableBytesAt(kernel.address + kernelHeaderLdsSize, 4);
  if (!size)
    return;
  std::vector<LdsUse> &uses = image.unplacedLdsUses;
  std::ranges::sort(uses, std::greater(),
                    [](const LdsUse &use) { return std::pair(use.size, use.alignment); });
  std::map<uint32_t, uint64_t> addresses;
  std::erase_if(uses, [&](const LdsUse &use) {
    if (use.place - kernel.address >= kernel.size)
      return false;
    const auto [placed, isNew] =
        addresses.try_emplace(use.symbol, llvm::alignTo(read32le(size), use.alignment));
    if (isNew)
      write32le(size, placed->second + use.size);
    char *reference = image.changeableBytesAt(use.place, 4);
    write32le(reference, read32le(reference) + placed->second);
    return true;
  });
}

} // namespace

std::expected<CodeObject, std::string> CodeObject::load(const Code &code, const Target &target,
                                                        uint64_t baseAddress,
                                                        const Externals &externals) {
  if (code.form == Code::Form::Unassembled) {
    auto laidOut = layOutUnassembled(code.bytes, target, baseAddress);
    if (!laidOut)
      return std::unexpected(laidOut.error());
    return CodeObject(target, std::move(laidOut->image), std::move(laidOut->instructions));
  }
  std::optional<ListedAssembly> listed;
  std::expected<std::string, std::string> assembled;
  if (code.form == Code::Form::Assembly) {
    if (!canDisassemble(target))
      listed.emplace(code.bytes);
    assembled = assemble(listed ? listed->labelled() : code.bytes, target);
    if (!assembled)
      return std::unexpected("cannot assemble the code: " + assembled.error());
  } else if (!canDisassemble(target)) {
    return std::unexpected(
        fmt::format("LLVM cannot disassemble {} code: give its assembly instead", target.cpu));
  }
  auto image =
      loadElf(code.form == Code::Form::Assembly ? *assembled : code.bytes, baseAddress, externals);
  if (!image)
    return std::unexpected(image.error());
  if (!isSameGeneration(image->cpu, target))
    return std::unexpected(fmt::format("the code is for {}, not {}", image->cpu, target.cpu));

  for (const Symbol &function : image->symbols)
    if (!image->unplacedLdsUses.empty() && opensWithKernelHeader(*image, function))
      placeLds(*image, function);
  // Only now do the literals hold the addresses of LDS variables.
  InstructionsByAddress instructions =
      listed ? std::move(*listed).locate(*image) : InstructionsByAddress();
  return CodeObject(target, *std::move(image), std::move(instructions));
}

CodeObject::CodeObject(Target target, ElfImage image, InstructionsByAddress instructions)
    : target_(std::move(target)), image_(std::move(image)), instructions_(std::move(instructions)) {
  for (size_t position = 0; position < symbols().size(); ++position)
    symbolPositions_.emplace(symbols()[position].name, position);
}

const Symbol *CodeObject::symbol(std::string_view name) const {
  const auto found = symbolPositions_.find(name);
  return found == symbolPositions_.end() ? nullptr : &symbols()[found->second];
}

const Instruction *CodeObject::instructionAt(uint64_t address) const {
  for (const Segment &segment : segments()) {
    const uint64_t offset = address - segment.address;
    if (!segment.executable || offset >= segment.bytes.size())
      continue;
    const auto [known, isNew] = instructions_.try_emplace(address);
    if (isNew && canDisassemble(target_))
      known->second = decodeInstruction(std::string_view(segment.bytes).substr(offset), target_);
    return known->second.get();
  }
  return nullptr;
}

bool CodeObject::hasKernelHeader(const Symbol &function) const {
  return opensWithKernelHeader(image_, function);
}

std::vector<ListedInstruction> CodeObject::listing(std::string_view function) const {
  std::vector<ListedInstruction> listed;
  const Symbol *found = symbol(function);
  if (!found)
    return listed;
  for (uint64_t offset = hasKernelHeader(*found) ? kernelHeaderBytes : 0;
       offset < found->size && !bytesAt(found->address + offset, 4).empty();) {
    const Instruction *instruction = instructionAt(found->address + offset);
    if (instruction)
      listed.push_back({offset, instruction});
    offset += instruction ? instruction->size : 4;
  }
  return listed;
}

} // namespace addrfuzz
