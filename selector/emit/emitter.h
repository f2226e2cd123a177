// Turns a program into instructions, node by node. All arithmetic is done by the vector ALU; a
// uniform value is read from its first lane where an instruction wants it in a scalar register.
#pragma once

#include "selector/emit/writer.h"
#include "selector/program.h"

namespace addrfuzz {

/// The scalar registers in which a wave finds what the kernel's descriptor asks for.
struct EntryRegisters {
  std::optional<Place> scratchDescriptor, dispatch, queue, flatScratchInit, waveOffset;
  Place kernarg;
  unsigned userCount = 0; ///< The workgroup's ids follow, where they are not in ttmp registers.
  bool idsInTrapRegisters = false;

  EntryRegisters(const Program &program, const Target &target);
};

class Emitter {
public:
  Emitter(const Program &program, const Target &target);

  /// Throws NotSupported.
  void run();

  const EntryRegisters entry;
  Writer writer;

private:
  /// The low and the high dword. Bits above a node's width are zero.
  using Words = std::array<Place, 2>;

  // emitter.cpp
  void setUpScratch();
  Words emitInput(Input which);
  const Words &wordsOf(const Node *node) const { return words_[node->id]; }

  // alu.cpp
  Words emitArithmetic(const Node &node);
  Words emitSum(const Node &node);
  Words emitProduct(const Node &node);
  Words emitShift(const Node &node);
  Place emitComparison(const Node &node);
  Words signExtended(const Node *node);
  Words masked(Words words, unsigned width);
  Place bitwise(Node::Kind kind, Place left, Place right);
  /// Moves sources to vector registers where the encoding needs that. `isShort` says that the
  /// instruction has a 32-bit encoding, whose first source may be a literal.
  Place valu(std::string_view mnemonic, std::initializer_list<Place> sources, bool isShort = true,
             std::optional<Place> result = std::nullopt);
  void compare(std::string_view mnemonic, Place left, Place right);
  Place inVector(Place word);
  /// In consecutive registers. If `fresh`, never in those of a node.
  Place inVectors(std::span<const Place> words, bool fresh = false);

  // memory.cpp
  /// An instruction's operands, gathered before it is written.
  struct Pending;
  Place emitOperation(const Operation &operation);
  Place inScalars(std::span<const Place> words, Pending &pending);
  Place scalarOperand(const Node *node, unsigned count, Pending &pending);
  Place vectorOperand(const Node *node, unsigned count);
  Place dataOperand(std::span<const Node *const> data, bool fresh = false);
  Place descriptorOperand(const Operation &operation, Pending &pending);
  void prepareScalarLoad(const Operation &operation, Pending &pending);
  void prepareBuffer(const Operation &operation, Pending &pending);
  void prepareFlat(const Operation &operation, Pending &pending);
  void prepareDs(const Operation &operation, Pending &pending);
  void issue(const Operation &operation, Pending &pending);

  const Program &program_;
  const Target &target_;
  std::vector<Words> words_;
  std::vector<std::vector<Place>> results_; ///< Of each operation, by dword.
};

} // namespace addrfuzz
