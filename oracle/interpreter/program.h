// A kernel and its callees, lowered to steps over scalars of at most 64 bits. Vectors and
// aggregates are gone, and nothing here needs LLVM's IR.
#pragma once

#include "oracle/interpreter/float_format.h"
#include "oracle/kernel.h"

#include <llvm/ADT/SmallVector.h>

#include <functional>
#include <variant>

namespace llvm {
class Instruction;
} // namespace llvm

namespace addrfuzz::interpreter {

enum AddressSpace : uint8_t {
  Flat,
  Global,
  Gds,
  Lds,
  Constant,
  Private,
  Constant32,
  FatPointer,
  Resource,
};

/// A register of a function.
struct Slot {
  uint32_t index = 0;
  uint8_t width = 0; ///< 0 if there is none.

  explicit operator bool() const { return width != 0; }
};

/// The parts of one IR value. An integer has 64 bits in each but the last, lowest first. A fat
/// pointer is its offset and then the two halves of its descriptor.
using Slots = llvm::SmallVector<Slot, 2>;

/// What makes a result poison if it does not hold.
struct Flags {
  bool noUnsignedWrap = false, noSignedWrap = false, exact = false, disjoint = false;
  bool nonNegative = false, sameSign = false, inBounds = false;
};

// clang-format off
enum class IntegerOp : uint8_t {
  Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor,
  Trunc, ZExt, SExt, CountOnes, LeadingZeros, TrailingZeros,
};
enum class Predicate : uint8_t {
  Eq, Ne, Ult, Ule, Slt, Sle,
  UAddOverflows, SAddOverflows, SSubOverflows, UMulOverflows, SMulOverflows,
};
enum class FloatOp : uint8_t {
  Add, Sub, Mul, MulAdd, Min, Max, Negate, Abs, CopySign, Keep, Floor, Ceil, Trunc, RoundEven,
  Convert, FromSigned, FromUnsigned, ToSigned, ToUnsigned, Compare,
  // Never exact.
  Divide, Reciprocal, Root, ReciprocalRoot, Exp, Exp2, Log, Log2,
};
enum class AtomicOp : uint8_t {
  None, Exchange, CompareExchange, Add, Sub, And, Nand, Or, Xor, SMin, SMax, UMin, UMax,
  Increment, Decrement, SubIfGreater, SubSaturating, FloatAdd, FloatSub, FloatMin, FloatMax,
};
// clang-format on

/// What the compiler may assume or change about a float result.
struct FastMath {
  bool noInfinities = false, noSignedZeros = false, reassociate = false;
};

// Arithmetic.

struct Integer {
  IntegerOp op;
  Flags flags;
  Slots result, left, right;
};
struct Compare {
  Predicate predicate;
  bool sameSign;
  Slot result;
  Slots left, right;
};
struct Select {
  Slot result, condition, ifTrue, ifFalse;
};
/// Puts bit ranges side by side, lowest first.
struct Splice {
  struct Piece {
    Slot from;
    uint8_t lowBit, width;
  };
  Slot result;
  std::vector<Piece> pieces;
};
struct Float {
  FloatOp op;
  FloatFormat from, to;
  FastMath fastMath;
  uint8_t relations; ///< For Compare: bits 0, 1 and 2 accept equal, greater and less.
  Slot result;
  Slots operands;
};
/// A result that is not computed. It depends on `sources`.
struct Opaque {
  Slots results, sources;
  bool acrossLanes = false; ///< On those of all lanes, as a matrix product does.
};
struct Freeze {
  Slot result, value;
};
struct PoisonIf {
  Slot result, value, condition;
};
/// Changes `to` in the active lanes only, where every other step may overwrite all lanes.
struct Move {
  Slot to, from;
};

// Pointers.

struct Offset {
  struct Term {
    Slot index;
    uint64_t scale;
  };
  AddressSpace addressSpace;
  Flags flags;
  Slot result;
  Slots base;
  std::vector<Term> terms;
};
struct CastPointer {
  AddressSpace from, to;
  Slot result, pointer;
};
struct IsInSpace {
  Space space;
  Slot result, pointer;
};

// Memory.

/// Where an access goes.
struct Place {
  enum class Buffer : uint8_t { None, Fat, Raw, Structured, Scalar };

  AddressSpace addressSpace = Global;
  Buffer buffer = Buffer::None;
  bool invariant = false; ///< Nothing may write what it reads.
  bool mustBeInRange = false;
  uint8_t excludedSpaces = 0; ///< A bit for each Space that its metadata says it does not reach.
  uint32_t align = 1;
  unsigned access = 0;
  Slot pointer; ///< For a buffer, the offset.
  Slot enabled; ///< If set, lanes in which it is false make no access.
  Slot descriptorLow, descriptorHigh, scalarOffset, index;
};
struct Part {
  uint32_t byteOffset;
  Slot slot;
};
struct Load {
  Place place;
  uint32_t bytes;
  std::vector<Part> parts;
};
struct Store {
  Place place;
  uint32_t bytes;
  std::vector<Part> parts;
};
struct Atomic {
  Place place;
  AtomicOp op;
  FloatFormat format; ///< Of an element, for the float operations.
  bool weak;
  bool oncePerWave; ///< Only the first active lane does it.
  Slot old, succeeded, operand, expected;
};
struct Copy {
  Place to, from;
  Slot length;
  bool mayOverlap;
};
struct SetBytes {
  Place to;
  Slot byte, length;
};
struct Alloca {
  Slot result, count;
  uint64_t elementBytes;
  uint32_t align;
  bool dynamic, startsDead;
  std::string name;
};
struct Lifetime {
  Slot pointer;
  bool starts;
};
struct SaveStack {
  Slot result;
};
struct RestoreStack {
  Slot saved;
};

// The wave.

struct ReadSpecial {
  enum class Which : uint8_t { LocalId, GroupId, Lane, Wave };
  Which which;
  uint8_t axis;
  Slot result;
};
struct Ballot {
  Slot result, condition;
};
/// Reads `value` in another lane, which must be active.
struct ReadLane {
  Slot result, value, lane;
};
/// A function of the lane's number and of an operand.
struct LaneFormula {
  Slot result, operand;
  std::function<Value(const Value &lane, const Value &operand)> formula;
};
struct Barrier {
  bool wholeGroup;
};

// Preconditions.

struct Require {
  enum class That : uint8_t { Holds, Defined, Uniform, Dereferenceable };
  That that;
  Slot value;
  const char *otherwise;
  uint64_t bytes = 0;
  AddressSpace addressSpace = Flat;
};
/// A callee's noalias pointer must not share its object with another of its pointers.
struct RequireDistinct {
  Slot pointer, other;
};
struct Stop {
  Rejection::Kind kind;
  std::string reason;
};

// Control flow. Blocks are in an order in which only a loop's edges go back.

struct EnterBlock {
  unsigned block;
  uint32_t end; ///< Where to go on if no lane waits for this block.
};
struct Branch {
  struct Edge {
    unsigned block;
    Slot condition; ///< The first edge whose condition holds is taken; the last has none.
    std::vector<Move> phis;
  };
  std::vector<Edge> edges;
};
/// Goes back to `start` if a lane waits for one of `blocks`.
struct Repeat {
  uint32_t start;
  std::vector<unsigned> blocks;
};
struct Call {
  unsigned callee;
  Slots arguments, results;
};
struct Return {
  Slots values;
};

using Operation =
    std::variant<Integer, Compare, Select, Splice, Float, Opaque, Freeze, PoisonIf, Move, Offset,
                 CastPointer, IsInSpace, Load, Store, Atomic, Copy, SetBytes, Alloca, Lifetime,
                 SaveStack, RestoreStack, ReadSpecial, Ballot, ReadLane, LaneFormula, Barrier,
                 Require, RequireDistinct, Stop, EnterBlock, Branch, Repeat, Call, Return>;

struct Step {
  Operation operation;
  const llvm::Instruction *instruction; ///< For messages; may be null.
};

/// Objects are numbered in this order, then come the launch's objects and the allocas.
enum FixedObject : uint8_t {
  NoObject,
  Kernarg,
  DispatchPacket,
  ConstantBuffers,
  AbsoluteLds,
  FirstVariable
};

struct Literal {
  Slot slot;
  uint64_t bits = 0;
  bool poison = false, opaque = false;
  unsigned object = NoObject; ///< If set, `bits` is an offset from its start.
};

struct Function {
  std::vector<Step> steps;
  std::vector<Literal> literals;
  Slots parameters;
  uint32_t slotCount = 0, blockCount = 0;
  uint32_t constant32HighBits = 0;
};

/// A variable of the module that the kernel may reach.
struct Variable {
  struct Pointer {
    uint64_t at, bytes, offset;
    unsigned object;
  };

  std::string name;
  Space space = Space::Global;
  uint64_t size = 0, align = 1;
  bool constant = false, dynamicLds = false;
  std::string unmodelled; ///< Why it cannot be accessed.
  /// Its first contents, which of those bytes are undefined, and the pointers among them.
  std::vector<uint8_t> bytes, undefined;
  std::vector<Pointer> pointers;
};

/// A part of an argument of the entry function.
struct Input {
  unsigned argument, bitOffset;
  bool isLdsPointer = false, noAlias = false, readOnly = false;
  bool byReference = false; ///< The part is the argument's address in the kernarg segment.
};

struct Program {
  Target target;
  Signature signature;
  std::vector<Function> functions; ///< The entry first.
  std::vector<Input> inputs;       ///< One for each of the entry's parameter slots.
  std::vector<Variable> variables;
  std::vector<Access> accesses;
  std::vector<const llvm::Instruction *> accessInstructions;
  Dim3 maxGroupCount{UINT32_MAX, UINT32_MAX, UINT32_MAX};
  uint64_t staticLdsAtMost = 0; ///< However the compiler lays it out.
  bool hasFloats = false, hasAllocas = false, sourcesMayCancel = false;
};

Program lower(const llvm::Function &function, const Target &target);
Signature signatureOf(const llvm::Function &function, const Target &target);

} // namespace addrfuzz::interpreter
