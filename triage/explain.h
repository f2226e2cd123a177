// For each access of a file: what the reference selector chooses and why, beside what a compiler
// made of it.
#pragma once

#include "compiler/compiler.h"
#include "oracle/case.h"
#include "selector/selector.h"

namespace addrfuzz {

struct ExplainedAccess {
  std::string text;          ///< As the IR prints it.
  AccessSelection selection; ///< Its pointer into the IR is null.
  std::string instruction;   ///< The compiler's; empty if none could be paired with the access.
  /// The compiler made a fold that the reference refused. That is no verdict: it may know more.
  bool madeRefusedFold = false;
  /// The compiler's instruction that adds a constant which the access could have held.
  std::string needlessAdd;
};

struct Explanation {
  std::string function;
  std::string problem; ///< Why no instructions are shown, if none are.
  std::vector<ExplainedAccess> accesses;
};

/// One for each function that has accesses, or for each of `functions` if that is not empty.
/// Throws InputError.
std::vector<Explanation> explain(const Case &testCase, const Compiler &compiler,
                                 const CompileOptions &options,
                                 std::span<const std::string> functions = {});

/// For example "global saddr, offset 64".
std::string describeMode(Mode mode, const Folds &folds);
/// Several lines for people. `compiler` is what they call it.
std::string describe(const Explanation &explanation, std::string_view compiler);

} // namespace addrfuzz
