#include "device-tests/probes/accesses.h"

namespace addrfuzz::device {
namespace {

std::string modifiersOf(const Parts &parts) {
  return (parts.immediate != 0 ? fmt::format(" offset:{}", parts.immediate) : "") +
         (parts.scaled ? " scale_offset" : "");
}

void setRegisters(KernelText &kernel, const Parts &parts) {
  if (parts.index)
    kernel.setVector("v4", *parts.index);
  if (parts.vector)
    kernel.setVector(parts.index ? "v5" : "v4", *parts.vector);
  if (parts.scalar)
    kernel.setScalarOffset(*parts.scalar);
}

void emitScalar(KernelText &kernel, std::string_view operation, const Parts &parts) {
  setRegisters(kernel, parts);
  if (parts.scalar)
    kernel.emit("{}, s22{}", operation, modifiersOf(parts));
  else
    kernel.emit("{}, {}", operation, parts.immediate);
  kernel.reportScalar();
}

void emitBuffer(KernelText &kernel, std::string_view descriptor, Parts parts) {
  parts.scalar = parts.scalar.value_or(0);
  setRegisters(kernel, parts);
  const int registers = parts.index.has_value() + parts.vector.has_value();
  kernel.emit("buffer_load_dword v6, {}, {}, s22{}{}{}",
              std::array{"off", "v4", "v[4:5]"}[registers], descriptor, parts.index ? " idxen" : "",
              parts.vector ? " offen" : "", modifiersOf(parts));
  kernel.report();
}

void emitSegment(KernelText &kernel, std::string_view segment, const Parts &parts) {
  if (parts.vector) {
    kernel.setBase(parts.base);
    setRegisters(kernel, parts);
  } else {
    kernel.setAddress(parts.base);
  }
  kernel.emit("{}_load_dword v6, {}{}", segment,
              parts.vector        ? "v4, s[20:21]"
              : segment == "flat" ? "v[4:5]"
                                  : "v[4:5], off",
              modifiersOf(parts));
  kernel.report();
}

} // namespace

void loadScalar(KernelText &kernel, const Parts &parts) {
  kernel.setBase(parts.base);
  emitScalar(kernel, "s_load_dword s24, s[20:21]", parts);
}

void loadScalarBuffer(KernelText &kernel, const BufferShape &shape, const Parts &parts) {
  kernel.setDescriptor(shape);
  emitScalar(kernel, "s_buffer_load_dword s24, s[16:19]", parts);
}

void loadBuffer(KernelText &kernel, const BufferShape &shape, const Parts &parts) {
  kernel.setDescriptor(shape);
  emitBuffer(kernel, "s[16:19]", parts);
}

void loadScratchBuffer(KernelText &kernel, const Parts &parts) {
  emitBuffer(kernel, "s[0:3]", parts);
}

void loadGlobal(KernelText &kernel, const Parts &parts) { emitSegment(kernel, "global", parts); }
void loadFlat(KernelText &kernel, const Parts &parts) { emitSegment(kernel, "flat", parts); }

void loadFlatShared(KernelText &kernel, const Parts &parts) {
  kernel.setSharedAddress(parts.base);
  kernel.emit("flat_load_dword v6, v[4:5]{}", modifiersOf(parts));
  kernel.report();
}

void loadScratch(KernelText &kernel, const Parts &parts) {
  setRegisters(kernel, parts);
  kernel.emit("scratch_load_dword v6, {}, {}{}", parts.vector ? "v4" : "off",
              parts.scalar ? "s22" : "off", modifiersOf(parts));
  kernel.report();
}

void loadLds(KernelText &kernel, const Parts &parts) {
  setRegisters(kernel, parts);
  kernel.emit("ds_read_b32 v6, v4{}", modifiersOf(parts));
  kernel.report();
}

void loadLdsPair(KernelText &kernel, std::string_view operation, int64_t address,
                 std::string_view offsets) {
  kernel.setVector("v4", address);
  kernel.emit("{} v[6:7], v4 {}", operation, offsets);
  kernel.report();
  kernel.report("v7");
}

} // namespace addrfuzz::device
