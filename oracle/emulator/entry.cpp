#include "oracle/emulator/entry.h"

#include "oracle/emulator/wave.h"

#include <llvm/BinaryFormat/MsgPackDocument.h>
#include <llvm/Support/AMDHSAKernelDescriptor.h>
#include <llvm/Support/Endian.h>

#include <algorithm>
#include <cstring>
#include <set>

namespace addrfuzz::emulator {
namespace {

using enum Generation;
using llvm::support::endian::read32le;

/// More than any generation has.
constexpr uint32_t unboundedLdsBytes = 1 << 19;
constexpr uint32_t userRegisterBits = 0x7f;
constexpr uint32_t workgroupProcessorMode = 1 << 29;

// The addresses of the registers that configure a dispatch.
constexpr uint32_t computeResources1 = 0xb848, computeResources2 = 0xb84c, computeScratch = 0xb860,
                   graphicsScratch = 0x286e8, pixelInputAddress = 0x286d0;
using Registers = std::map<uint32_t, uint32_t>;

void readDescriptor(Entry &entry, const CodeObject &object, const Symbol &symbol,
                    const Target &target) {
  using namespace llvm::amdhsa;
  kernel_descriptor_t descriptor{};
  const std::string_view bytes = object.bytesAt(symbol.address, sizeof descriptor);
  if (bytes.empty())
    throw Unmodelled{"a truncated kernel descriptor"};
  std::memcpy(&descriptor, bytes.data(), sizeof descriptor);
  const uint32_t properties = descriptor.kernel_code_properties;
  const bool isWave32 = (properties & KERNEL_CODE_PROPERTY_ENABLE_WAVEFRONT_SIZE32) != 0;
  if (isWave32 != (target.waveSize == 32) && target.generation != Gfx1250)
    throw Unmodelled{"code for another wave size than the target's"};
  entry.pc = symbol.address + descriptor.kernel_code_entry_byte_offset;
  entry.ldsBytes = descriptor.group_segment_fixed_size;
  entry.scratchBytes = descriptor.private_segment_fixed_size;
  entry.stackIsDynamic = (properties & KERNEL_CODE_PROPERTY_USES_DYNAMIC_STACK) != 0;
  entry.spansTwoUnits = (descriptor.compute_pgm_rsrc1 & workgroupProcessorMode) != 0;
  entry.userRegisters = properties & userRegisterBits;
  entry.programResources = descriptor.compute_pgm_rsrc2;
  entry.preloadedDwords = AMDHSA_BITS_GET(descriptor.kernarg_preload, KERNARG_PRELOAD_SPEC_LENGTH);
  entry.firstPreloadedDword =
      AMDHSA_BITS_GET(descriptor.kernarg_preload, KERNARG_PRELOAD_SPEC_OFFSET);
  // Firmware that preloads arguments skips the prologue that would load them.
  if (entry.preloadedDwords != 0 && target.generation != Gfx1250)
    entry.pc += 256;
}

void readKernelHeader(Entry &entry, const CodeObject &object) {
  const std::string_view header = object.bytesAt(entry.pc, kernelHeaderBytes);
  if (header.empty())
    throw Unmodelled{"a truncated kernel header"};
  const auto dwordAt = [&](unsigned offset) { return read32le(&header[offset]); };
  entry.pc += kernelHeaderBytes;
  entry.spansTwoUnits = (dwordAt(48) & workgroupProcessorMode) != 0;
  entry.programResources = dwordAt(52);
  entry.userRegisters = dwordAt(56) & userRegisterBits;
  entry.stackIsDynamic = (dwordAt(56) >> 20 & 1) != 0;
  entry.scratchBytes = dwordAt(60);
  entry.ldsBytes = dwordAt(kernelHeaderLdsSize);
}

size_t countFunctionsBelow(const CodeObject &object, uint64_t address) {
  return std::ranges::count_if(object.symbols(), [&](const Symbol &symbol) {
    return symbol.isFunction && symbol.address < address;
  });
}

/// The section has a run of registers for each function in order, which ends with the key 8.
Registers configuredRegisters(const CodeObject &object, uint64_t function) {
  const std::string &section = object.image().configSection;
  std::vector<Registers> runs(1);
  for (size_t at = 0; at + 8 <= section.size(); at += 8) {
    runs.back()[read32le(&section[at])] = read32le(&section[at + 4]);
    if (read32le(&section[at]) == 8)
      runs.emplace_back();
  }
  if (runs.size() - 1 != countFunctionsBelow(object, UINT64_MAX))
    throw Unmodelled{"code that does not say how it is started"};
  return runs[countFunctionsBelow(object, function)];
}

/// PAL's metadata has one set of registers, into which those of all functions are or-ed.
Registers palRegisters(const CodeObject &object) {
  llvm::msgpack::Document document;
  Registers registers;
  if (!document.readFromBlob(object.image().metadataNote, /*Multi=*/false) ||
      !document.getRoot().isMap())
    return registers;
  llvm::msgpack::DocNode pipelines = document.getRoot().getMap()["amdpal.pipelines"];
  if (!pipelines.isArray() || !pipelines.getArray()[0].isMap())
    return registers;
  if (llvm::msgpack::DocNode listed = pipelines.getArray()[0].getMap()[".registers"];
      listed.isMap())
    for (auto &[key, value] : listed.getMap())
      if (key.getKind() == llvm::msgpack::Type::UInt &&
          value.getKind() == llvm::msgpack::Type::UInt)
        registers[key.getUInt() * 4] = value.getUInt();
  return registers;
}

/// The first register of the pointer that the code first loads from, if it has not yet written it.
std::optional<unsigned> firstLoadedPointer(const std::vector<ListedInstruction> &listing) {
  std::set<unsigned> written;
  for (const auto &[offset, instruction] : listing) {
    const std::vector<Operand> &operands = instruction->operands;
    if (instruction->mnemonic.starts_with("s_load") && operands.size() > 1)
      return written.contains(operands[1].first) ? std::nullopt : std::optional(operands[1].first);
    if (!operands.empty() && operands[0].kind == Operand::Kind::Scalar)
      for (unsigned dword = 0; dword < operands[0].count; ++dword)
        written.insert(operands[0].first + dword);
  }
  return std::nullopt;
}

/// Without a descriptor only their number is given, which tells them if they are all there or few.
/// Some gfx11 GPUs pad that number to fill 16 with the system SGPRs, so there the code has to tell.
uint32_t userRegistersByCount(unsigned count, const Signature &signature,
                              std::optional<unsigned> firstLoaded) {
  const auto bitOf = [](UserRegister wanted) { return 1U << static_cast<unsigned>(wanted); };
  using enum UserRegister;
  constexpr unsigned paddedWithAllGroupIds = 13;
  const bool isPadded = count >= paddedWithAllGroupIds;
  if (count == 0)
    return 0;
  if (count == 8 || (isPadded && firstLoaded == 4))
    return bitOf(DispatchPacket) | bitOf(Queue) | bitOf(Kernarg) | bitOf(DispatchId);
  if (count == 2 && !signature.parameters.empty())
    return bitOf(Kernarg);
  throw Unmodelled{"a kernel with no descriptor and " + std::to_string(count) + " user SGPRs"};
}

/// Mesa and PAL pass the scratch descriptor in memory that only their drivers lay out.
bool needsDriverScratch(const CodeObject &object, const Signature &signature, const Target &target,
                        Registers registers) {
  if (target.os == Os::Mesa3d && !target.flatScratch)
    return registers[graphicsScratch] != 0 || registers[computeScratch] != 0;
  const std::vector<ListedInstruction> listing = object.listing(signature.name);
  return std::ranges::any_of(listing, [&](const ListedInstruction &listed) {
    const std::string &mnemonic = listed.instruction->mnemonic;
    const bool setsFlatScratch = listed.instruction->text.contains("flat_scratch_") ||
                                 listed.instruction->text.contains("FLAT_SCR");
    return setsFlatScratch ||
           (target.os == Os::AmdPal && mnemonic == "s_getpc_b64" && !target.flatScratch);
  });
}

void readRegisters(Entry &entry, const CodeObject &object, const Signature &signature,
                   const Target &target) {
  const bool isPal = target.os == Os::AmdPal,
             isShared = isPal && countFunctionsBelow(object, UINT64_MAX) > 1;
  Registers registers = isPal ? palRegisters(object) : configuredRegisters(object, entry.pc);
  if (needsDriverScratch(object, signature, target, registers))
    throw Unmodelled{"scratch that a graphics driver sets up"};
  if (!isShared && registers.contains(pixelInputAddress))
    entry.pixelInputs = registers[pixelInputAddress];
  if (signature.kind != EntryKind::Kernel)
    return;
  if (!registers.contains(computeResources2))
    throw Unmodelled{"a kernel that does not say how it is started"};
  entry.spansTwoUnits = (registers[computeResources1] & workgroupProcessorMode) != 0;
  entry.programResources = registers[computeResources2];
  const unsigned count = entry.userRegisterCount(target);
  constexpr uint32_t laterGroupIds = 0x300;
  if (isShared && count < 8 && (entry.programResources & laterGroupIds) != 0)
    throw Unmodelled{"PAL kernels that may differ in their system SGPRs"};
  entry.userRegisters =
      userRegistersByCount(count, signature, firstLoadedPointer(object.listing(signature.name)));
}

} // namespace

unsigned Entry::userRegisterCount(const Target &target) const {
  return programResources >> 1 & (target.generation == Gfx1250 ? 63 : 31);
}

Entry entryOf(const CodeObject &object, const Signature &signature, const Target &target) {
  const Symbol *function = object.symbol(signature.name);
  if (!function)
    throw Unmodelled{"code that has no symbol " + signature.name};
  Entry entry{.pc = function->address,
              .end = function->address + function->size,
              .ldsBytes = unboundedLdsBytes,
              .scratchBytes = unboundedScratchBytes};
  if (signature.kind == EntryKind::Function || signature.kind == EntryKind::GfxFunction)
    return entry;
  if (const Symbol *descriptor = object.symbol(signature.name + ".kd"))
    readDescriptor(entry, object, *descriptor, target);
  else if (object.hasKernelHeader(*function))
    readKernelHeader(entry, object);
  else
    readRegisters(entry, object, signature, target);
  return entry;
}

} // namespace addrfuzz::emulator
