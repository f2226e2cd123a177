#include "isa/unassembled.h"

#include "isa/code_object.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>

namespace addrfuzz {
namespace {

using llvm::StringRef;
using namespace llvm::support::endian;

constexpr uint64_t descriptorBytes = 64;

struct Field {
  StringRef name;
  unsigned dword, lowBit = 0; ///< The dword as a byte offset.
};

// Those that a wave's first state depends on. They lie at the same offsets in an HSA descriptor and
// in Mesa's header, but for the sizes.
constexpr unsigned resources1 = 48, resources2 = 52, properties = 56;
constexpr Field fields[] = {{".amdhsa_group_segment_fixed_size", 0},
                            {".amdhsa_private_segment_fixed_size", 4},
                            {".amdhsa_enable_private_segment", resources2},
                            {".amdhsa_system_sgpr_private_segment_wavefront_offset", resources2},
                            {".amdhsa_user_sgpr_count", resources2, 1},
                            {".amdhsa_system_sgpr_workgroup_id_y", resources2, 8},
                            {".amdhsa_system_sgpr_workgroup_id_z", resources2, 9},
                            {".amdhsa_system_vgpr_workitem_id", resources2, 11},
                            {".amdhsa_user_sgpr_private_segment_buffer", properties},
                            {".amdhsa_user_sgpr_dispatch_ptr", properties, 1},
                            {".amdhsa_user_sgpr_queue_ptr", properties, 2},
                            {".amdhsa_user_sgpr_kernarg_segment_ptr", properties, 3},
                            {".amdhsa_user_sgpr_flat_scratch_init", properties, 5},
                            {".amdhsa_wavefront_size32", properties, 10},
                            {".amdhsa_uses_dynamic_stack", properties, 11},
                            {"enable_sgpr_private_segment_wave_byte_offset", resources2},
                            {"user_sgpr_count", resources2, 1},
                            {"enable_sgpr_workgroup_id_x", resources2, 7},
                            {"enable_sgpr_workgroup_id_y", resources2, 8},
                            {"enable_sgpr_workgroup_id_z", resources2, 9},
                            {"enable_vgpr_workitem_id", resources2, 11},
                            {"enable_sgpr_private_segment_buffer", properties},
                            {"enable_sgpr_dispatch_ptr", properties, 1},
                            {"enable_sgpr_queue_ptr", properties, 2},
                            {"enable_sgpr_kernarg_segment_ptr", properties, 3},
                            {"is_dynamic_callstack", properties, 20},
                            {"workitem_private_segment_byte_size", 60},
                            {"workgroup_group_segment_byte_size", kernelHeaderLdsSize}};

class Layout {
public:
  Layout(const Target &target, uint64_t baseAddress, size_t lines)
      : target_(target), parsed_(lines) {
    code_.instructions.reserve(lines);
    text_ = {.address = baseAddress, .executable = true};
  }

  /// Gives whether the line was understood.
  bool add(StringRef line) {
    if (line.starts_with(".") || block_)
      return addDirective(line);
    if (line == "1:")
      loopStart_ = here();
    else if (line.consume_back(":"))
      code_.image.symbols.push_back({line.str(), here(), 0, true});
    else if (!line.empty())
      return addInstruction(line);
    return true;
  }

  UnassembledCode finish() && {
    text_.size = text_.bytes.size();
    code_.image.segments.push_back(std::move(text_));
    return std::move(code_);
  }

private:
  uint64_t here() const { return text_.address + text_.bytes.size(); }

  bool addInstruction(StringRef line) {
    const bool branchesBack = line.ends_with(" 1b");
    std::shared_ptr<Instruction> &parsed = parsed_[line];
    if (!parsed || branchesBack) {
      std::optional<Instruction> instruction = parseInstruction(line);
      if (!instruction)
        return false;
      parsed = std::make_shared<Instruction>(*std::move(instruction));
      parsed->size = 4;
      if (branchesBack)
        parsed->operands = {{.kind = Operand::Kind::Integer,
                             .number = static_cast<int64_t>(loopStart_ - here()) / 4 - 1}};
    }
    code_.instructions[here()] = parsed;
    text_.bytes.append(4, '\0');
    return true;
  }

  void openBlock(uint64_t bytes) {
    block_ = text_.bytes.size();
    text_.bytes.append(bytes, '\0');
  }

  void set(unsigned dword, uint32_t bits) {
    char *place = &text_.bytes[*block_ + dword];
    write32le(place, read32le(place) | bits);
  }

  void openDescriptor(const Symbol &kernel) {
    using enum Generation;
    const uint64_t entryOffset = kernel.address - here();
    code_.image.symbols.push_back({kernel.name + ".kd", here(), descriptorBytes});
    openBlock(descriptorBytes);
    set(16, entryOffset);
    set(20, entryOffset >> 32);
    // The assembler's defaults: the workgroup's first id, and WGP mode.
    set(resources2, 1 << 7);
    if (target_.isIn(GenerationSet::between(Gfx10_1, Gfx12)) && target_.feature("cumode") != true)
      set(resources1, 1 << 29);
  }

  bool addDirective(StringRef line) {
    const auto [name, rest] = line.split(' ');
    std::vector<Symbol> &symbols = code_.image.symbols;
    if (name.starts_with(".end_")) {
      block_.reset();
    } else if (block_) {
      const Field *field = std::ranges::find(fields, name, &Field::name);
      uint32_t number = 0;
      if (!llvm::to_integer(rest.ltrim("= "), number))
        return false;
      if (field != std::end(fields) && *block_ + field->dword < text_.bytes.size())
        set(field->dword, number << field->lowBit);
    } else if (name == ".amd_kernel_code_t") {
      openBlock(kernelHeaderBytes);
      set(0, 1);
      set(16, kernelHeaderBytes);
    } else if (name == ".size" && !symbols.empty()) {
      symbols.back().size = here() - symbols.back().address;
    } else if (name == ".amdhsa_kernel" && !symbols.empty()) {
      openDescriptor(Symbol(symbols.back()));
    } else {
      return llvm::is_contained({".text", ".rodata", ".globl", ".p2align", ".type",
                                 ".amdgpu_hsa_kernel", ".amdhsa_code_object_version"},
                                name);
    }
    return true;
  }

  const Target &target_;
  UnassembledCode code_;
  Segment text_;
  std::optional<size_t> block_; ///< Where the descriptor or header that is being read starts.
  uint64_t loopStart_ = 0;
  /// Equal lines share one instruction, and so its action in the emulator.
  llvm::DenseMap<StringRef, std::shared_ptr<Instruction>> parsed_;
};

} // namespace

std::expected<UnassembledCode, std::string>
layOutUnassembled(std::string_view assembly, const Target &target, uint64_t baseAddress) {
  Layout layout(target, baseAddress, std::ranges::count(assembly, '\n'));
  for (const StringRef line : llvm::split(assembly, '\n'))
    if (!layout.add(line.ltrim('\t')))
      return std::unexpected("only the assembler reads this line: " + line.trim().str());
  return std::move(layout).finish();
}

} // namespace addrfuzz
