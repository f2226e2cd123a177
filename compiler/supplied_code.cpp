// Reads code that another compiler made, and finds out which GPU it is for.
#include "compiler/supplied_code.h"

#include "support/files.h"
#include "support/input_error.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/ELF.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/Endian.h>

namespace addrfuzz {
namespace {

using llvm::StringRef;

constexpr size_t maxCodeBytes = 256 << 20;

/// HSA code, as an object or as assembly, holds a target id such as amdgcn-amd-amdhsa--gfx90a.
std::optional<Target> statedTarget(StringRef code) {
  const size_t at = code.find("amdhsa--gfx");
  if (at == StringRef::npos)
    return std::nullopt;
  const Target target = Target::parse(code.substr(at).split("--").second.take_while(
      [](char character) { return llvm::isAlnum(character) || character == '-'; }));
  // In an object's MessagePack, a small number is the one byte after its key.
  const bool isWave64 =
      code.contains(".wavefront_size\x40") || code.contains(".wavefront_size: 64");
  return isWave64 && target.waveSize != 64 ? target.withFeatures("+wavefrontsize64") : target;
}

bool isForAmdGpu(StringRef elf) {
  return elf.size() >= sizeof(llvm::ELF::Elf64_Ehdr) &&
         llvm::support::endian::read16le(elf.data() + offsetof(llvm::ELF::Elf64_Ehdr, e_machine)) ==
             llvm::ELF::EM_AMDGPU;
}

} // namespace

SuppliedCode::SuppliedCode(const std::filesystem::path &path)
    : name_(path.string()), code_{.bytes = readFile(path, maxCodeBytes)} {
  const StringRef bytes = code_.bytes;
  try {
    if (bytes.starts_with("__CLANG_OFFLOAD_BUNDLE__") || bytes.starts_with("CCOB"))
      throw InputError(
          "it is an offload bundle; extract one GPU's code with clang-offload-bundler");
    if (!bytes.starts_with("\177ELF"))
      code_.form = Code::Form::Assembly;
    else if (!isForAmdGpu(bytes))
      throw InputError(
          "it is not code for an AMD GPU; from a host program, extract the code object");
    target_ = statedTarget(bytes);
  } catch (const InputError &error) {
    throw InputError(fmt::format("{}: {}", name_, error.what()));
  }
}

unsigned SuppliedCode::majorVersion() const { return LLVM_VERSION_MAJOR; }

} // namespace addrfuzz
