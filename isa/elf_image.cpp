#include "isa/elf_image.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Object/ELFObjectFile.h>

#include <stdexcept>

namespace addrfuzz {
namespace {

using namespace llvm::ELF;
using Elf = llvm::object::ELF64LEFile;

constexpr uint64_t maxImageBytes = uint64_t{1} << 36;
constexpr uint64_t pageBytes = 4096;
constexpr uint64_t undefinedSymbolBytes = uint64_t{1} << 24;

struct Malformed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <typename T>
T orThrow(llvm::Expected<T> result) {
  if (!result)
    throw Malformed(llvm::toString(result.takeError()));
  return std::move(*result);
}

class Loader {
public:
  Loader(const Elf &elf, uint64_t base, const Externals &externals)
      : elf_(elf), base_(base), externals_(externals), sections_(orThrow(elf.sections())),
        linked_(elf.getHeader().e_type != ET_REL), addresses_(sections_.size()), end_(base) {}

  ElfImage load() && {
    for (size_t index = 0; index < sections_.size(); ++index)
      loadSection(index);
    const bool hasFullTable = llvm::any_of(
        sections_, [](const Elf::Elf_Shdr &section) { return section.sh_type == SHT_SYMTAB; });
    offsetTable_.address = reserve(undefinedSymbolBytes, pageBytes);
    for (const Elf::Elf_Shdr &section : sections_) {
      if (section.sh_type == (hasFullTable ? SHT_SYMTAB : SHT_DYNSYM))
        listSymbols(section);
      if (section.sh_type == SHT_RELA || section.sh_type == SHT_REL)
        relocate(section);
    }
    offsetTable_.size = offsetTable_.bytes.size();
    if (offsetTable_.size > 0)
      image_.segments.push_back(std::move(offsetTable_));
    return std::move(image_);
  }

private:
  uint64_t reserve(uint64_t size, uint64_t alignment) {
    if (size > maxImageBytes || alignment > maxImageBytes || end_ - base_ > maxImageBytes)
      throw Malformed("it is too large to load");
    const uint64_t address = llvm::alignTo(end_, std::max(alignment, pageBytes));
    end_ = address + size;
    return address;
  }

  void loadSection(size_t index) {
    const Elf::Elf_Shdr &section = sections_[index];
    const auto contents = [&] {
      return llvm::toStringRef(orThrow(elf_.getSectionContents(section))).str();
    };
    if (section.sh_type == SHT_NOTE)
      readNotes(section);
    else if (orThrow(elf_.getSectionName(section)) == ".AMDGPU.config")
      image_.configSection = contents();
    if ((section.sh_flags & SHF_ALLOC) == 0 ||
        (section.sh_type != SHT_PROGBITS && section.sh_type != SHT_NOBITS))
      return;
    if (section.sh_addr > maxImageBytes || section.sh_size > maxImageBytes)
      throw Malformed("it is too large to load");
    addresses_[index] =
        linked_ ? base_ + section.sh_addr : reserve(section.sh_size, section.sh_addralign);
    end_ = std::max<uint64_t>(end_, addresses_[index] + section.sh_size);
    image_.segments.push_back(
        {addresses_[index], section.sh_size, section.sh_type == SHT_NOBITS ? "" : contents(),
         (section.sh_flags & SHF_WRITE) != 0, (section.sh_flags & SHF_EXECINSTR) != 0});
  }

  void readNotes(const Elf::Elf_Shdr &section) {
    llvm::Error error = llvm::Error::success();
    for (const Elf::Elf_Note &note : elf_.notes(section, error))
      if (note.getType() == NT_AMDGPU_METADATA)
        image_.metadataNote = note.getDescAsStringRef(4).str();
    if (error)
      throw Malformed(llvm::toString(std::move(error)));
  }

  std::optional<uint64_t> definedAddress(const Elf::Elf_Sym &symbol) const {
    if (symbol.st_shndx >= addresses_.size() || addresses_[symbol.st_shndx] == 0)
      return std::nullopt;
    return (linked_ ? base_ : addresses_[symbol.st_shndx]) + symbol.st_value;
  }

  void listSymbols(const Elf::Elf_Shdr &table) {
    const llvm::StringRef names = orThrow(elf_.getStringTableForSymtab(table));
    for (const Elf::Elf_Sym &symbol : orThrow(elf_.symbols(&table)))
      if (const auto address = definedAddress(symbol); address && symbol.getType() != STT_SECTION)
        image_.symbols.push_back(
            {orThrow(symbol.getName(names)).str(), *address, symbol.st_size,
             symbol.getType() == STT_FUNC || symbol.getType() == STT_AMDGPU_HSA_KERNEL});
  }

  uint64_t addressOf(const Elf::Elf_Shdr &table, uint32_t index, uint64_t place) {
    if (index == 0)
      return 0;
    const Elf::Elf_Sym &symbol = *orThrow(elf_.getSymbol(&table, index));
    if (const auto address = definedAddress(symbol))
      return *address;
    if (symbol.st_shndx == SHN_AMDGPU_LDS) {
      image_.unplacedLdsUses.push_back(
          {place, index, symbol.st_size, std::max<uint64_t>(symbol.st_value, 1)});
      return 0;
    }
    if (symbol.st_shndx == SHN_ABS)
      return symbol.st_value;
    const std::string name =
        orThrow(symbol.getName(orThrow(elf_.getStringTableForSymtab(table)))).str();
    if (const auto external = externals_.find(name); external != externals_.end())
      return external->second;
    if (const auto known = std::ranges::find(image_.undefinedSymbols, name, &Symbol::name);
        known != image_.undefinedSymbols.end())
      return known->address;
    const uint64_t address = reserve(undefinedSymbolBytes, pageBytes);
    image_.undefinedSymbols.push_back({name, address, undefinedSymbolBytes});
    image_.segments.push_back({address, undefinedSymbolBytes, "", /*writable=*/true});
    return address;
  }

  uint64_t offsetTableEntry(uint64_t address) {
    offsetTable_.bytes.append(8, 0);
    llvm::support::endian::write64le(&offsetTable_.bytes[offsetTable_.bytes.size() - 8], address);
    return offsetTable_.address + offsetTable_.bytes.size() - 8;
  }

  void apply(uint32_t type, uint64_t place, uint64_t symbol,
             std::optional<int64_t> explicitAddend) {
    const bool wide =
        type == R_AMDGPU_ABS64 || type == R_AMDGPU_REL64 || type == R_AMDGPU_RELATIVE64;
    char *bytes = image_.changeableBytesAt(place, wide ? 8 : 4);
    if (!bytes)
      throw Malformed("a relocation lies outside its section");
    using namespace llvm::support::endian;
    const uint64_t addend =
        explicitAddend.value_or(wide ? read64le(bytes) : llvm::SignExtend64<32>(read32le(bytes)));
    uint64_t value = 0;
    switch (type) {
    case R_AMDGPU_ABS32:
    case R_AMDGPU_ABS32_LO:
    case R_AMDGPU_ABS32_HI:
    case R_AMDGPU_ABS64: value = symbol + addend; break;
    case R_AMDGPU_REL32:
    case R_AMDGPU_REL32_LO:
    case R_AMDGPU_REL32_HI:
    case R_AMDGPU_REL64: value = symbol + addend - place; break;
    case R_AMDGPU_GOTPCREL:
    case R_AMDGPU_GOTPCREL32_LO:
    case R_AMDGPU_GOTPCREL32_HI: value = offsetTableEntry(symbol) + addend - place; break;
    case R_AMDGPU_RELATIVE64: value = base_ + addend; break;
    default: throw Malformed("relocation type " + std::to_string(type) + " is not supported");
    }
    if (wide)
      write64le(bytes, value);
    else if (type == R_AMDGPU_ABS32_HI || type == R_AMDGPU_REL32_HI ||
             type == R_AMDGPU_GOTPCREL32_HI)
      write32le(bytes, value >> 32);
    else
      write32le(bytes, value);
  }

  void relocate(const Elf::Elf_Shdr &section) {
    const bool applies =
        linked_ ? (section.sh_flags & SHF_ALLOC) != 0
                : section.sh_info < addresses_.size() && addresses_[section.sh_info] != 0;
    if (!applies)
      return;
    const Elf::Elf_Shdr &table = *orThrow(elf_.getSection(section.sh_link));
    const auto one = [&](const Elf::Elf_Rel &entry, std::optional<int64_t> addend) {
      const uint64_t place = (linked_ ? base_ : addresses_[section.sh_info]) + entry.r_offset;
      apply(entry.getType(false), place, addressOf(table, entry.getSymbol(false), place), addend);
    };
    if (section.sh_type == SHT_RELA)
      for (const Elf::Elf_Rela &entry : orThrow(elf_.relas(section)))
        one(entry, entry.r_addend);
    else
      for (const Elf::Elf_Rel &entry : orThrow(elf_.rels(section)))
        one(entry, std::nullopt);
  }

  const Elf &elf_;
  uint64_t base_;
  const Externals &externals_;
  Elf::Elf_Shdr_Range sections_;
  bool linked_;
  std::vector<uint64_t> addresses_; ///< For each section; 0 if it is not loaded.
  uint64_t end_;
  Segment offsetTable_;
  ElfImage image_;
};

/// The metadata names the target as a triple, two hyphens and the GPU.
std::string cpuOf(llvm::StringRef metadata) {
  return metadata.split("amdgcn-amd-amdhsa--")
      .second.take_while([](char next) { return llvm::isAlnum(next) || next == '-'; })
      .str();
}

} // namespace

std::string_view ElfImage::bytesAt(uint64_t address, uint64_t size) const {
  for (const Segment &segment : segments) {
    const uint64_t offset = address - segment.address;
    if (offset < segment.bytes.size() && size <= segment.bytes.size() - offset)
      return std::string_view(segment.bytes).substr(offset, size);
  }
  return {};
}

std::expected<ElfImage, std::string> loadElf(std::string_view file, uint64_t baseAddress,
                                             const Externals &externals) {
  try {
    const Elf elf = orThrow(Elf::create(file));
    if (!elf.getHeader().checkMagic() || elf.getHeader().getFileClass() != ELFCLASS64 ||
        elf.getHeader().e_machine != EM_AMDGPU)
      throw Malformed("it is not an amdgcn ELF file");
    ElfImage image = Loader(elf, baseAddress, externals).load();
    image.cpu = cpuOf(image.metadataNote);
    return image;
  } catch (const Malformed &problem) {
    return std::unexpected(std::string("cannot load the code object: ") + problem.what());
  }
}

} // namespace addrfuzz
