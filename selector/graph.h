// A kernel's arithmetic as a graph of integers of 1 to 64 bits. Pointers, vectors and fat pointers
// are all taken apart into these, so one address analysis serves them all.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <utility>
#include <vector>

namespace addrfuzz {

/// What the hardware hands to a wave.
enum class Input : uint8_t {
  WorkitemX,
  WorkitemY,
  WorkitemZ,
  LaneId,
  WorkgroupX,
  WorkgroupY,
  WorkgroupZ,
  ActiveLanes,    ///< Their number.
  SharedAperture, ///< The high half, like the next.
  PrivateAperture,
  Kernarg,
  Dispatch,
  Queue,
  FlatScratchBase,
};

/// What the IR promises about an operation.
struct Promises {
  bool noUnsignedWrap = false; ///< For an `or`: no bit is set on both sides.
  bool noSignedWrap = false;   ///< For a zero extension: the operand is not negative.
  bool inBounds = false;       ///< The left operand and the sum point into one object.

  bool operator==(const Promises &) const = default;
};

struct Node {
  enum class Kind : uint8_t {
    Constant,
    Input,
    Unknown, ///< Only where no code is emitted.
    Effect,  ///< `number` is its position among the program's operations.
    Result,  ///< Dword `number` of what an effect returns.
    Add,
    Sub,
    Mul,
    And,
    Or,
    Xor,
    Shl,
    LShr,
    AShr,
    Eq,
    Ult,
    Slt,
    Select,
    ZExt,
    SExt,
    Trunc,
    High,   ///< All but the low 32 bits.
    Concat, ///< The second operand is the low 32 bits.
    Opaque, ///< Its operand, but no analysis looks through it.
    FirstLane,
  };

  Kind kind = Kind::Constant;
  unsigned width = 0;
  std::array<const Node *, 3> in{};
  uint64_t number = 0;
  Promises promises;
  /// Holds even where the IR gives poison, so masks may be left out on its word.
  uint64_t mayBeSet = 0;
  bool uniform = true;
  unsigned id = 0; ///< Its position in the graph, which is the order of execution.

  bool isConstant() const { return kind == Kind::Constant; }
  bool is(uint64_t bits) const { return isConstant() && number == bits; }
};

/// Folds constants, and gives the same node for the same expression.
class Graph {
public:
  const Node *constant(unsigned width, uint64_t bits);
  const Node *input(Input which);
  const Node *unknown(unsigned width, bool uniform, uint64_t mayBeSet);
  const Node *effect(unsigned operation);
  const Node *result(const Node *effect, unsigned dword, unsigned width, bool uniform);

  const Node *binary(Node::Kind kind, const Node *left, const Node *right, Promises promises = {});
  const Node *binary(Node::Kind kind, const Node *left, uint64_t right, Promises promises = {});
  const Node *add(const Node *left, const Node *right, Promises promises = {});
  const Node *add(const Node *left, uint64_t right, Promises promises = {});
  const Node *select(const Node *condition, const Node *ifTrue, const Node *ifFalse);
  /// These two also truncate, if `width` is the smaller.
  const Node *zext(const Node *node, unsigned width, Promises promises = {});
  const Node *sext(const Node *node, unsigned width);
  const Node *extract(const Node *node, unsigned lowBit, unsigned width);
  const Node *concat(const Node *high, const Node *low);
  const Node *opaque(const Node *node, uint64_t mayBeSet = ~uint64_t{0});
  /// The same number, where nothing that the IR promised about it may be relied on.
  const Node *frozen(const Node *node, unsigned depth = 0);
  const Node *firstLane(const Node *node);

  const std::deque<Node> &nodes() const { return nodes_; }
  bool uses(Input which) const { return ((inputs_ >> static_cast<unsigned>(which)) & 1) != 0; }

private:
  /// Where the expression is in `known_`, or belongs.
  const Node *&slotOf(const Node &node);
  const Node *make(Node node);
  const Node *trunc(const Node *node, unsigned width);

  std::deque<Node> nodes_;
  std::vector<const Node *> known_ = std::vector<const Node *>(2048); ///< An open hash table.
  unsigned inputs_ = 0;
};

} // namespace addrfuzz
