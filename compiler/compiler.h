// One interface for all compilers: IR in, and code or a failure out.
#pragma once

#include "isa/code.h"
#include "isa/compile_options.h"

namespace addrfuzz {

struct CompileFailure {
  enum class Kind : uint8_t {
    Crash,       ///< It died, hung, ran out of memory or failed on valid IR.
    Unsupported, ///< It said cleanly that it lacks this GPU or feature.
    Unreadable,  ///< It could not read the IR, which is too new for it.
  };

  Kind kind = Kind::Crash;
  std::string message;                ///< One line.
  std::string log;                    ///< All that it printed.
  std::string function;               ///< Where it failed, if it said so.
  std::vector<CompileFailure> others; ///< In other functions of the same module.
  std::optional<Code>
      rest; ///< If it went on to the end: code that is valid for all other functions.

  /// Whether no IR at all would compile for this target.
  bool lacksTarget() const { return message.contains("is not a recognized"); }
  bool isHang() const { return message.starts_with("hang"); }
};

using CompileResult = std::expected<Code, CompileFailure>;

/// May be called from several threads.
class Compiler {
public:
  virtual ~Compiler() = default;

  /// What verdicts call it: the path of an llc as the user gave it, or "reference".
  virtual std::string name() const = 0;
  /// The LLVM release whose IR it reads.
  virtual unsigned majorVersion() const = 0;
  /// False if the choice of selector means nothing to it.
  virtual bool hasSelectors() const { return true; }
  virtual CompileResult compile(std::string_view ir, const CompileOptions &options) const = 0;
  /// For a module of many kernels: the same, but it goes on after a failure if it can.
  virtual CompileResult compileMany(std::string_view ir, const CompileOptions &options) const {
    return compile(ir, options);
  }
};

} // namespace addrfuzz
