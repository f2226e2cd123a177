// The tests that a device has to pass.
#pragma once

#include "compiler/compiler.h"
#include "device-tests/bundle.h"

#include <memory>

namespace addrfuzz::device {

/// One of several equal parts of a suite.
struct Shard {
  unsigned number = 1, count = 1;

  /// Takes "2/4". Throws InputError.
  static Shard parse(std::string_view text);
};

struct SuiteOptions {
  std::filesystem::path corpus; ///< Every .ll file under it is compiled by the reference.
  /// If set, it also compiles the corpus, and `count` kernels generated from `seed`.
  std::shared_ptr<const Compiler> llc;
  uint64_t seed = 0, count = 0;
  /// The probes all go to the first shard, since a profile needs them together.
  Shard shard;
};

/// Cases on which the oracle does not say `agree` are skipped: a GPU is expected to pass the rest.
std::vector<Item> buildSuite(const Target &target, const SuiteOptions &options);

} // namespace addrfuzz::device
