// The small changes that a reduction tries. None need keep the kernel's meaning.
#pragma once

#include "oracle/launch.h"

#include <memory>
#include <span>

namespace llvm {
class Module;
} // namespace llvm

namespace addrfuzz {

/// In the order in which they are tried: those that remove the most come first.
enum class EditKind : uint8_t {
  DropOtherFunctions,
  DropMetadata,
  DropEffect,      ///< Deletes a store, or a call or atomic whose result is unused.
  FoldBranch,      ///< Always takes one successor.
  DropLoad,        ///< Replaces a load, atomic or call by a constant.
  UseOperand,      ///< Replaces an instruction by one of its operands.
  UseArgument,     ///< Replaces it by a new argument that has its value.
  UseConstant,     ///< Replaces it by its value.
  UseLaneArgument, ///< Replaces it by a new argument plus the lane's id, which stays divergent.
  UseOffset,       ///< Replaces a chain of GEPs by one, at a new argument that may stay divergent.
  StoreEarlier,    ///< Stores a value from which the stored one is computed.
  Inline,
  DropParameters, ///< Those that the callee does not use.
  UsePlainType,   ///< Accesses an i32 instead.
  UsePlainAccess, ///< Replaces an atomic or an intrinsic by a load or a store at its pointer.
  DropFlags,      ///< Wrap flags, `volatile`, metadata and call attributes.
  DropDebugRecord,
  DropAttribute,
};

inline constexpr unsigned editKindCount = static_cast<unsigned>(EditKind::DropAttribute) + 1;

struct Edit {
  EditKind kind;
  unsigned position = 0; ///< In `instructionsOf`; for an attribute, that of its function's first.
  unsigned choice = 0;

  bool operator==(const Edit &) const = default;
};

/// A module with its kernel's launch, which edits keep in step. A crash needs no launch.
struct Specimen {
  std::unique_ptr<llvm::Module> module;
  std::string kernel;
  std::optional<Launch> launch;
};

using LaneValues = std::vector<std::optional<Word>>;

/// Lists in which the edits, of one kind and choice each, may be applied together.
std::vector<std::vector<Edit>> listEdits(const Specimen &specimen, EditKind kind,
                                         const LaneValues &values);

/// A copy with the edits made, and without the code and the arguments that they leave unused.
/// Nothing if that is not valid IR.
std::optional<Specimen> applyEdits(const Specimen &specimen, std::span<const Edit> edits,
                                   const LaneValues &values);

/// Less is simpler.
using Complexity = std::array<size_t, 3>;
Complexity complexityOf(const llvm::Module &module, size_t textBytes);

} // namespace addrfuzz
