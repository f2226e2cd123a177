// Runs a few lines of IR in the interpreter, for tests.
#pragma once

#include "oracle/ir_module.h"
#include "oracle/kernel.h"

#include <string>

namespace addrfuzz::interpreter {

/// A kernel with the parameters %out, %in, i32 %a, i32 %b and i64 %c, in which %t is the work-item
/// and %mine its own 16 bytes of %out. Both objects have 4096 bytes, and byte i of %in is i for the
/// first 64.
struct Experiment {
  std::string body;
  std::string declarations;
  uint32_t a = 0, b = 0;
  uint64_t c = 0;
  uint32_t workItems = 1, groups = 1;
  uint64_t inBytes = 4096;
  Fill fill = Fill::Random;
  std::string cpu = "gfx900";

  static constexpr uint64_t out = 0x10'0000, in = 0x20'0000;

  std::string text() const;
  Launch launch() const;
  std::expected<Expectation, Rejection> run() const;
  /// The first dword of each work-item's bytes, as in "7 ? 9", with ? for one that is unspecified.
  /// Or else the rejection's kind, a colon and its reason.
  std::string outcome() const;
};

} // namespace addrfuzz::interpreter
