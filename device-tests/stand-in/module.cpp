#include "device-tests/stand-in/module.h"

#include <llvm/BinaryFormat/MsgPackDocument.h>
#include <llvm/Object/ELF.h>

namespace addrfuzz::device {
namespace {

using Elf = llvm::object::ELF64LEFile;

LoadedKernel kernelOf(llvm::msgpack::MapDocNode &fields) {
  const auto number = [](llvm::msgpack::DocNode &node) {
    return static_cast<unsigned>(node.getUInt());
  };
  llvm::msgpack::DocNode &dynamicStack = fields[".uses_dynamic_stack"];
  LoadedKernel kernel{.name = fields[".name"].getString().str(),
                      .maxGroupSize = number(fields[".max_flat_workgroup_size"]),
                      .frameBytes = number(fields[".private_segment_fixed_size"]),
                      .ldsBytes = number(fields[".group_segment_fixed_size"]),
                      .hasDynamicStack = !dynamicStack.isEmpty() && dynamicStack.getBool()};
  for (llvm::msgpack::DocNode &node : fields[".args"].getArray(true)) {
    llvm::msgpack::MapDocNode &entry = node.getMap();
    const KernelArgument argument{number(entry[".offset"]), number(entry[".size"]),
                                  entry[".value_kind"].getString().str()};
    if (argument.kind.starts_with("hidden_"))
      continue;
    kernel.argumentBytes = argument.offset + argument.size;
    kernel.arguments.push_back(argument);
  }
  return kernel;
}

llvm::StringRef metadataOf(const Elf &elf) {
  llvm::StringRef metadata;
  for (const Elf::Elf_Phdr &segment : llvm::cantFail(elf.program_headers())) {
    if (segment.p_type != llvm::ELF::PT_NOTE)
      continue;
    llvm::Error error = llvm::Error::success();
    for (const Elf::Elf_Note note : elf.notes(segment, error))
      if (note.getType() == llvm::ELF::NT_AMDGPU_METADATA)
        metadata = note.getDescAsStringRef(segment.p_align);
    llvm::cantFail(std::move(error));
  }
  return metadata;
}

} // namespace

std::optional<LoadedModule> loadModule(const void *image) {
  // HIP is given no size, and takes the section headers to come last.
  const auto &header = *static_cast<const Elf::Elf_Ehdr *>(image);
  if (!header.checkMagic() || header.e_type != llvm::ELF::ET_DYN ||
      header.e_ident[llvm::ELF::EI_OSABI] != llvm::ELF::ELFOSABI_AMDGPU_HSA)
    return std::nullopt;
  const Elf::Elf_Shdr *sections =
      reinterpret_cast<const Elf::Elf_Shdr *>(static_cast<const char *>(image) + header.e_shoff);
  uint64_t size = header.e_shoff + header.e_shnum * sizeof(Elf::Elf_Shdr);
  for (const Elf::Elf_Shdr &section : llvm::ArrayRef(sections, header.e_shnum))
    if (section.sh_type != llvm::ELF::SHT_NOBITS)
      size = std::max<uint64_t>(size, section.sh_offset + section.sh_size);
  const llvm::StringRef bytes(static_cast<const char *>(image), size);

  llvm::msgpack::Document document;
  const llvm::StringRef metadata = metadataOf(llvm::cantFail(Elf::create(bytes)));
  if (metadata.empty() || !document.readFromBlob(metadata, false))
    return std::nullopt;
  llvm::msgpack::MapDocNode &root = document.getRoot().getMap();
  LoadedModule module{.target =
                          Target::parse(root["amdhsa.target"].getString().split("--").second.str()),
                      .version = header.e_ident[llvm::ELF::EI_ABIVERSION] + 2U};
  for (llvm::msgpack::DocNode &node : root["amdhsa.kernels"].getArray()) {
    module.kernels.push_back(kernelOf(node.getMap()));
    if (node.getMap()[".wavefront_size"].getUInt() != module.target.waveSize)
      module.target = module.target.withFeatures("+wavefrontsize64");
  }
  auto code = loadMachineCode({Code::Form::Object, bytes.str()}, module.target);
  if (!code)
    return std::nullopt;
  module.code = std::move(*code);
  return module;
}

} // namespace addrfuzz::device
