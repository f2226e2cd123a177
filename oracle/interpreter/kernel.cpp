// The interpreter's public face: runs a lowered function, and words its rejections.
#include "oracle/interpreter/run.h"

#include <fmt/core.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/ModuleSlotTracker.h>

namespace addrfuzz {

struct Kernel::Lowered {
  const llvm::Function &function;
  interpreter::Program program;
  /// Printing is slow, and a search is rejected at the same few instructions again and again.
  std::unordered_map<const llvm::Instruction *, std::string> descriptions;
  std::optional<llvm::ModuleSlotTracker> numbering;

  const std::string &describe(const llvm::Instruction &instruction);
  Rejection word(interpreter::Failure failure);
};

const std::string &Kernel::Lowered::describe(const llvm::Instruction &instruction) {
  std::string &description = descriptions[&instruction];
  if (!description.empty())
    return description;
  if (!numbering)
    numbering.emplace(function.getParent(), false);
  std::string text;
  llvm::raw_string_ostream stream(text);
  instruction.print(stream, *numbering);
  description = llvm::StringRef(text).split('\n').first.split(", !").first.trim();
  if (const llvm::DILocation *location = instruction.getDebugLoc();
      location && location->getLine() != 0)
    description += fmt::format(" ({}:{})", location->getFilename().str(), location->getLine());
  return description;
}

Rejection Kernel::Lowered::word(interpreter::Failure failure) {
  Rejection &rejection = failure.rejection;
  if (const llvm::Instruction *instruction = failure.step ? failure.step->instruction : nullptr) {
    rejection.reason = fmt::format("`{}`: {}", describe(*instruction), rejection.reason);
    const auto &accesses = program.accessInstructions;
    if (const auto found = std::ranges::find(accesses, instruction);
        !rejection.access && found != accesses.end())
      rejection.access = found - accesses.begin();
  }
  if (failure.workItem && rejection.kind != Rejection::Kind::Unmodelled)
    rejection.reason += fmt::format(", in lane {} of workgroup ({}, {}, {})", *failure.workItem,
                                    failure.group[0], failure.group[1], failure.group[2]);
  return std::move(rejection);
}

Kernel::Kernel(const llvm::Function &function, const Target &target)
    : lowered_(std::make_unique<Lowered>(function, interpreter::lower(function, target))) {}
Kernel::Kernel(Kernel &&) noexcept = default;
Kernel &Kernel::operator=(Kernel &&) noexcept = default;
Kernel::~Kernel() = default;

const llvm::Function &Kernel::function() const { return lowered_->function; }
const Target &Kernel::target() const { return lowered_->program.target; }
const Signature &Kernel::signature() const { return lowered_->program.signature; }
const std::vector<Access> &Kernel::accesses() const { return lowered_->program.accesses; }

const interpreter::Program &Kernel::program() const { return lowered_->program; }

std::string Kernel::describeAccess(unsigned access) const {
  return lowered_->describe(instructionOf(access));
}

const llvm::Instruction &Kernel::instructionOf(unsigned access) const {
  return *lowered_->program.accessInstructions[access];
}

std::expected<Expectation, Rejection> Kernel::interpret(const Dispatch &dispatch, uint64_t maxSteps,
                                                        interpreter::Observer *observer) const {
  // Which atomics contend shows only at the end of a run, and the next run knows it from the start.
  interpreter::Contention contention;
  try {
    for (;;) {
      const interpreter::Contention known = contention;
      Expectation expectation =
          interpreter::Run(lowered_->program, dispatch, contention, maxSteps).toEnd(observer);
      if (contention == known)
        return expectation;
    }
  } catch (interpreter::Failure &failure) {
    return std::unexpected(lowered_->word(std::move(failure)));
  }
}

} // namespace addrfuzz
