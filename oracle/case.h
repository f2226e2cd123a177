// The one stored form: IR that llc reads as it is, with settings and launches in comment lines.
// docs/case-format.md describes the lines.
#pragma once

#include "isa/compile_options.h"
#include "oracle/launch.h"

#include <filesystem>

namespace addrfuzz {

inline constexpr unsigned caseFormatVersion = 1;
inline constexpr uint64_t maxCaseBytes = 64 << 20;

struct Case {
  /// Text that LLVM 22 reads, without the case's own comment lines.
  std::string ir;
  /// The settings that reproduce it. A user's file may have none, or take them from its function
  /// attributes or a RUN line.
  std::optional<Target> target;
  std::optional<Isel> isel;
  std::vector<std::string> flags;
  std::vector<Launch> launches; ///< For any of its kernels.

  /// For messages: the file that it was read from. Not stored.
  std::string name = "input";
  /// The OS of the IR's triple, if it has one. Not stored.
  std::optional<Os> os;
  /// The GPU and the features that the IR fixes, so that no others may be asked for. Not stored.
  std::string fixedCpu, fixedFeatures;

  /// `wanted` with the file's OS and fixed features. Throws InputError if they conflict.
  Target resolve(Target wanted) const;
  /// Needs `target`.
  CompileOptions options() const { return {*target, isel.value_or(Isel::SelectionDag), flags}; }
  std::vector<Launch> launchesOf(std::string_view kernel) const;
};

Case makeCase(std::string ir, const CompileOptions &options, std::vector<Launch> launches);

/// Takes a case, or a user's IR as text or bitcode. Throws InputError with one line that starts
/// with `name`.
Case parseCase(std::string_view contents, std::string_view name = "input");
/// "-" is standard input.
Case readCase(const std::filesystem::path &path);

std::string printCase(const Case &testCase);

/// The lines that a case holds for one launch, without the comment marker.
std::vector<std::string> printLaunch(const Launch &launch);

} // namespace addrfuzz
