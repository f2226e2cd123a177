// Reads what llc printed: what went wrong, in which function, and whether it is llc's fault.
#pragma once

#include "compiler/compiler.h"
#include "compiler/process.h"

namespace addrfuzz {

/// Nothing if llc compiled `ir` as it was asked to.
std::optional<CompileFailure> failureOf(const ProcessResult &run, std::string_view ir);

/// The innermost pass that a crash log names; empty if it names none.
std::string crashedPass(std::string_view log);
/// The named functions on a crash log's stack, innermost first, without the crash handlers.
std::vector<std::string> crashFrames(std::string_view log);

} // namespace addrfuzz
