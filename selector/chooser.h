// Tries modes against the rules, and keeps the record of what held and what did not.
#pragma once

#include "selector/program.h"
#include "selector/rules.h"

#include <functional>

namespace addrfuzz {

/// An address as `rest + constant`.
struct Split {
  const Node *rest;
  int64_t constant = 0;
  bool noWrap = false, inBounds = false; ///< As in Facts.
  bool whole = true;                     ///< No constant is left in `rest`.

  /// An addressing with the constant as its immediate, and no registers yet.
  Addressing in(Mode mode) const {
    return {.mode = mode, .immediate = constant, .noWrap = noWrap, .inBounds = inBounds};
  }
};

class Chooser {
public:
  /// Proposes, through `accept`, the modes for one split, best first. Returns whether one held.
  using Proposals = std::function<bool(const Split &)>;

  Chooser(Graph &graph, const Target &target, const SelectionRule *brokenRule)
      : graph(graph), target(target), limits(limitsOf(target.generation)), brokenRule_(brokenRule) {
  }

  /// From now on, reasons go to `record`. Null drops them.
  void recordIn(AccessSelection *record) { record_ = record; }
  AccessSelection *record() const { return record_; }

  /// Offers ever more modest splits of the operation's address, until a proposal holds. A constant
  /// outside `range` is also offered in two parts.
  bool choose(const Operation &operation, OffsetRange range, const Proposals &propose);
  /// Gives the operation this addressing, if the target has the mode and its rules hold.
  bool accept(Operation &operation, const Addressing &addressing);
  /// Whether a step may be taken through an operation on these two operands.
  bool allowsStep(Mode step, bool promised, const Node *left, const Node *right);

  Graph &graph;
  const Target &target;
  const Limits &limits;

private:
  bool rulesHold(Mode mode, const Facts &facts, const Folds &folds);

  const SelectionRule *brokenRule_;
  AccessSelection *record_ = nullptr;
};

Folds foldsOf(const Operation &operation, const Addressing &addressing);

// One for each family. Each sets the operation's addressing, or returns false if no instruction
// can make an access of this size and alignment.
bool selectScalarLoad(Chooser &chooser, Operation &operation);
bool selectScalarBufferLoad(Chooser &chooser, Operation &operation);
bool selectGlobal(Chooser &chooser, Operation &operation);
bool selectFlat(Chooser &chooser, Operation &operation);
bool selectBuffer(Chooser &chooser, Operation &operation);
bool selectScratch(Chooser &chooser, Operation &operation);
bool selectDs(Chooser &chooser, Operation &operation);
/// For ds_append and ds_consume.
bool selectDsCounter(Chooser &chooser, Operation &operation);
/// Makes `first` a pair that also does the work of `second`. Both have their modes.
bool mergeDsPair(Chooser &chooser, Operation &first, const Operation &second);

/// The modes that global and flat instructions share: a scalar base with an offset register that
/// may be scaled.
bool proposeScalarBase(Chooser &chooser, Operation &operation, const Split &split, Mode plain,
                       Mode scaled);

} // namespace addrfuzz
