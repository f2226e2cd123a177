#include "selector/emit/kernel_file.h"

#include "selector/emit/emitter.h"

#include <fmt/format.h>

#include <algorithm>

namespace addrfuzz {
namespace {

using enum Generation;

constexpr GenerationSet rdna = GenerationSet::from(Gfx10_1);
constexpr GenerationSet cdna2 = {Gfx90a, Gfx942, Gfx950};

/// gfx6 has no HSA. Its header stands before the code.
std::string mesaHeader(const Program &program, const Emitter &emitter) {
  const EntryRegisters &entry = emitter.entry;
  std::string text = "\t.amd_kernel_code_t\n";
  const auto set = [&](std::string_view name, unsigned value) {
    fmt::format_to(std::back_inserter(text), "\t\t{} = {}\n", name, value);
  };
  set("granulated_workitem_vgpr_count", (emitter.writer.vectorsUsed() - 1) / 4);
  set("granulated_wavefront_sgpr_count", (Writer::scalarCount + 1) / 8);
  set("granulated_lds_size", (program.ldsBytes + 255) / 256);
  set("workitem_vgpr_count", emitter.writer.vectorsUsed());
  set("wavefront_sgpr_count", Writer::scalarCount + 2);
  set("user_sgpr_count", entry.userCount);
  set("enable_sgpr_private_segment_buffer", entry.scratchDescriptor.has_value());
  set("enable_sgpr_dispatch_ptr", entry.dispatch.has_value());
  set("enable_sgpr_queue_ptr", entry.queue.has_value());
  set("enable_sgpr_private_segment_wave_byte_offset", program.usesPrivate);
  for (const char *name : {"enable_sgpr_kernarg_segment_ptr", "enable_sgpr_workgroup_id_x",
                           "enable_sgpr_workgroup_id_y", "enable_sgpr_workgroup_id_z", "is_ptr64",
                           "private_element_size"})
    set(name, 1);
  set("enable_vgpr_workitem_id", 2);
  set("is_dynamic_callstack", program.dynamicStack);
  set("workitem_private_segment_byte_size", program.frameBytes);
  set("workgroup_group_segment_byte_size", program.ldsBytes);
  set("gds_segment_byte_size", program.gdsBytes);
  set("kernarg_segment_byte_size", program.kernargBytes);
  return text + "\t.end_amd_kernel_code_t\n";
}

std::string hsaDescriptor(const Program &program, const Emitter &emitter, const Target &target) {
  const EntryRegisters &entry = emitter.entry;
  std::string text = fmt::format("\t.rodata\n\t.p2align 6\n\t.amdhsa_kernel {}\n", program.name);
  // What is not set is 0, but for the workgroup's first id, which is on.
  const auto set = [&](std::string_view name, unsigned value) {
    if (value != 0)
      fmt::format_to(std::back_inserter(text), "\t\t.amdhsa_{} {}\n", name, value);
  };
  set("group_segment_fixed_size", program.ldsBytes);
  set("private_segment_fixed_size", program.frameBytes);
  set("kernarg_size", program.kernargBytes);
  set("user_sgpr_count", entry.userCount);
  set("user_sgpr_private_segment_buffer", entry.scratchDescriptor.has_value());
  set("user_sgpr_dispatch_ptr", entry.dispatch.has_value());
  set("user_sgpr_queue_ptr", entry.queue.has_value());
  set("user_sgpr_kernarg_segment_ptr", 1);
  set("user_sgpr_flat_scratch_init", entry.flatScratchInit.has_value());
  set("uses_dynamic_stack", program.dynamicStack);
  set(entry.waveOffset ? "system_sgpr_private_segment_wavefront_offset" : "enable_private_segment",
      program.usesPrivate);
  set("system_sgpr_workgroup_id_y", 1);
  set("system_sgpr_workgroup_id_z", 1);
  set("system_vgpr_workitem_id", 2);
  set("next_free_vgpr", emitter.writer.vectorsUsed());
  set("next_free_sgpr", Writer::scalarCount);
  set("accum_offset", target.isIn(cdna2) ? (emitter.writer.vectorsUsed() + 3) / 4 * 4 : 0);
  set("wavefront_size32", target.waveSize == 32);
  return text + "\t.end_amdhsa_kernel\n";
}

/// A workgroup's waves share the registers of four SIMDs, which have at least 256 each.
unsigned largestGroup(const Program &program, unsigned vectors) {
  return std::min(program.maxGroupSize, 4 * 64 * (256 / ((vectors + 15) / 16 * 16)));
}

std::string metadataOf(const Program &program, unsigned vectors, const Target &target) {
  std::string text = fmt::format(
      "  - .name: !str \"{0}\"\n    .symbol: \"{0}.kd\"\n    .kernarg_segment_size: {1}\n"
      "    .kernarg_segment_align: {2}\n    .group_segment_fixed_size: {3}\n"
      "    .private_segment_fixed_size: {4}\n    .uses_dynamic_stack: {5}\n"
      "    .max_flat_workgroup_size: {6}\n    .wavefront_size: {7}\n    .sgpr_count: {8}\n"
      "    .vgpr_count: {9}\n    .args:{10}\n",
      program.name, program.kernargBytes, program.kernargAlignment, program.ldsBytes,
      program.frameBytes, program.dynamicStack, largestGroup(program, vectors), target.waveSize,
      Writer::scalarCount + 6, vectors, program.arguments.empty() ? " []" : "");
  constexpr std::string_view kinds[] = {
      "by_value", "global_buffer, .address_space: global",
      "dynamic_shared_pointer, .address_space: local, .pointee_align: 16"};
  for (const KernelArgument &argument : program.arguments)
    text += fmt::format("      - {{.offset: {}, .size: {}, .value_kind: {}}}\n", argument.offset,
                        argument.bytes, kinds[static_cast<size_t>(argument.kind)]);
  return text;
}

std::string targetId(const Target &target) {
  std::string id = target.triple() + "--" + target.cpu;
  for (const char *feature : {"sramecc", "xnack"})
    if (const std::optional<bool> on = target.feature(feature))
      id += fmt::format(":{}{}", feature, *on ? '+' : '-');
  return id;
}

} // namespace

KernelFile::KernelFile(const Target &target, bool withMetadata)
    : target_(target), withMetadata_(withMetadata && target.os == Os::AmdHsa) {
  // Generic targets came with version 6.
  if (target.os == Os::AmdHsa)
    text_ =
        fmt::format("\t.amdhsa_code_object_version {}\n", target.cpu.ends_with("generic") ? 6 : 5);
}

void KernelFile::add(const Program &program) {
  const auto isPlain = [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '.'; };
  if (program.name.empty() || std::isdigit(program.name[0]) ||
      !std::ranges::all_of(program.name, isPlain))
    throw NotSupported("a kernel whose name needs quotes");
  Emitter emitter(program, target_);
  emitter.run();

  const bool hsa = target_.os == Os::AmdHsa;
  const auto out = std::back_inserter(text_);
  fmt::format_to(out, "\t.text\n\t.globl {0}\n\t.p2align 8\n\t.type {0},@function\n", program.name);
  if (!hsa)
    fmt::format_to(out, "\t.amdgpu_hsa_kernel {}\n", program.name);
  fmt::format_to(out, "{0}:\n{1}{2}\t.size {0}, .-{0}\n{3}", program.name,
                 hsa ? "" : mesaHeader(program, emitter), emitter.writer.text,
                 hsa ? hsaDescriptor(program, emitter, target_) : "");
  if (withMetadata_)
    metadata_ += metadataOf(program, emitter.writer.vectorsUsed(), target_);
}

std::string KernelFile::finish() {
  if (!withMetadata_ || metadata_.empty())
    return std::move(text_);
  // Instructions are fetched ahead of the last one, which must not reach an unmapped page.
  if (target_.isIn(rdna | cdna2))
    text_ += fmt::format("\t.text\n\t.fill 256, 4, {}\n",
                         target_.isIn(rdna) ? "0xbf9f0000 ; s_code_end" : "0xbf800000 ; s_nop");
  return fmt::format("{}\t.amdgpu_metadata\n---\namdhsa.version: [1, 2]\namdhsa.target: \"{}\"\n"
                     "amdhsa.kernels:\n{}...\n\t.end_amdgpu_metadata\n",
                     text_, targetId(target_), metadata_);
}

} // namespace addrfuzz
