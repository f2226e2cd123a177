// Writes a probe's kernel. Speed does not matter here, so every instruction is followed by a wait
// that is enough for whatever comes next.
#pragma once

#include "device-tests/probes/probe.h"
#include "oracle/signature.h"

#include <fmt/core.h>

#include <functional>

namespace addrfuzz::device {

/// A probe has one vast object. `in` points to its middle, and results go to `out` nearby.
Launch probeLaunch();
const Signature &probeSignature();

/// The fields of a buffer descriptor whose base is `in`.
struct BufferShape {
  uint32_t records = 0xffff'ffff;
  unsigned stride = 0;
  bool swizzled = false; ///< Also adds the lane to the index, where the hardware can.
  bool hasFormat = true;
  bool checksStride = false; ///< From gfx10 on: OOB_SELECT 0 instead of the raw mode.
};

/// Instructions are spelt as for gfx9; the assembler takes those names for later GPUs too.
/// They find their operands in fixed registers, which the `set` methods fill:
///
///   s[16:19] a descriptor   s[20:21] a base   s22 an offset   s24 a scalar result
///   v0 the lane   v[4:5] an address, or an index and an offset   v[6:7] a result   v8 data
class KernelText {
public:
  static constexpr std::string_view vectorOffset = "v4", result = "v6", data = "v8";
  static constexpr uint32_t scratchBytes = 8448;

  explicit KernelText(Target target) : target_(std::move(target)) {}

  bool isIn(GenerationSet generations) const { return target_.isIn(generations); }

  template <typename... Arguments>
  void emit(fmt::format_string<Arguments...> format, Arguments &&...arguments) {
    append(body_, fmt::format(format, std::forward<Arguments>(arguments)...));
  }

  void setVector(std::string_view name, int64_t number);
  void setScalarOffset(int64_t number);
  /// Both of these are relative to `in`.
  void setBase(int64_t offset);
  void setAddress(int64_t offset);
  /// The flat address of this offset in LDS.
  void setSharedAddress(int64_t offset);
  void setDescriptor(const BufferShape &shape);

  /// Each puts a value of its own at each offset, by the plainest address mode.
  void markLds(uint32_t allocation, std::initializer_list<uint32_t> offsets);
  void markScratch(std::initializer_list<uint32_t> offsets);

  /// Stores a register of each lane in the next free place of `out`.
  void report(std::string_view name = result);
  void reportScalar();

  std::string finish() const;

private:
  void append(std::string &text, const std::string &instruction) const;
  std::string prologue() const;
  std::string descriptor() const;
  std::string metadata() const;
  bool setsUpScratch() const;

  Target target_;
  std::string body_;
  unsigned reports_ = 0;
  uint32_t ldsBytes_ = 0;
  bool usesScratch_ = false;
};

struct ProbeRow {
  std::string_view name;
  GenerationSet generations;
  std::function<void(KernelText &)> write;
  bool risky = false;
};

std::vector<Probe> probesOf(std::span<const ProbeRow> rows, std::string_view group,
                            const Target &target);

} // namespace addrfuzz::device
