// The state of one interpretation, which the steps act on.
//
// Steps never branch on data, except to skip work that cannot change a result, so that they run
// alike on concrete lanes and on solver terms.
#pragma once

#include "oracle/interpreter/objects.h"
#include "oracle/interpreter/races.h"
#include "value/lanes.h"

#include <deque>

namespace addrfuzz::interpreter {

/// Thrown to end a run. The reason completes a sentence about the step's instruction.
struct Failure {
  Rejection rejection;
  const Step *step = nullptr;
  std::optional<unsigned> workItem;
  Dim3 group{};
};

struct Frame {
  const Function *function;
  uint32_t next = 0; ///< The step to run.
  std::vector<Cell> registers;
  std::vector<Value> waiting; ///< For each block, the lanes that are to run it.
  Value entered, active;
  std::vector<Cell> results;
  std::vector<Object *> allocas, dynamicAllocas;
  Value stackAtEntry;
  /// Where rounding decides a branch, lanes take both ways. Until the ways meet, such a lane is
  /// `doubtful`: it may not be here at all.
  bool hasForked = false;
  Value doubtful = bit(false), doubtfulAtEntry = bit(false), returned = bit(false);
};

struct Wave {
  const WaveSlot *slot;
  Moment moment;
  std::vector<Frame> frames; ///< Empty once the wave has ended.
  bool atBarrier = false;
  uint64_t stackTop = 0;       ///< Of the interpreter's layout of allocas.
  Value dynamicStack = u32(0); ///< The bytes that dynamic allocas may take at present.
};

class Run;

/// Watches a concrete run.
class Observer {
public:
  virtual ~Observer() = default;
  /// Not called for a call, which changes the frame.
  virtual void afterStep(Run &run) = 0;
};

class Run {
public:
  /// `contention` comes from an earlier run of the same launch, and this run adds to it.
  Run(const Program &lowered, const Dispatch &launched, Contention &contended, uint64_t maxSteps);

  /// Throws Failure.
  Expectation toEnd(Observer *observer);

  Cell &operator[](Slot slot) { return frame->registers[slot.index]; }
  const Value &active() const { return frame->active; }
  /// Clears concrete lanes that are not active, so that their leftovers cause no work.
  Value inActive(const Value &condition) const {
    return condition.is(0) || !condition.isConcrete() || dispatch.symbolic ? condition
                                                                           : condition & active();
  }
  /// In a symbolic run one lane stands for all, so these two give its own value.
  Value inAnyLane(const Value &condition) const;
  Value largest(const Value &number, const Value &lanes) const;

  /// The launch is rejected if `lanes` holds anywhere.
  void forbid(const Value &lanes, std::string_view reason,
              Rejection::Kind kind = Rejection::Kind::Undefined);
  [[noreturn]] void fail(const Value &lanes, Rejection rejection) const;
  /// Rejects the launch if the cell is poison or opaque. A placed pointer passes.
  void requireUntainted(const Cell &cell, const char *role);
  /// The bits of a number that must be known exactly.
  const Value &definite(const Cell &cell, const char *role);
  void spend(uint64_t steps);

  Object &addObject(Object object, bool placed);
  /// Calls `visit(object, lanes)` for each object that `origin` may name in `lanes`.
  template <typename Visit>
  void forEachObject(const Value &origin, Value lanes, const Visit &visit);
  /// The pointer's origin or, if it has none, that of the launch's object at its address.
  Value resolve(const Cell &pointer, AddressSpace addressSpace, const Value &lanes);
  /// 64 bits: how far the pointer lies above the object's start.
  Value offsetIn(const Object &object, const Value &pointer) const;
  Storage &storageOf(Object &object);

  void enter(const Function &function, std::vector<Cell> arguments, const Value &lanes);
  void log(const Object &object, LoggedAccess access);

  const Program &program;
  const Dispatch &dispatch;
  Contention &contention;
  Expectation expectation;
  const bool followsSources;
  std::deque<Object> objects;
  Wave *wave = nullptr;
  Frame *frame = nullptr;
  const Step *step = nullptr;

private:
  void addObjects();
  void addVariables();
  void initialise(Object &object);
  void checkGrid();
  Cell input(size_t index, const WaveSlot &slot);
  void claimArgumentObjects();
  void splitAbsoluteLds();
  void runGroup(unsigned group);
  void resume();
  void leave();
  void checkRaces(bool global);
  void checkObjects();
  void collectOpaqueResults();

  uint64_t maxSteps_;
  Observer *observer_ = nullptr;
  std::shared_ptr<Storage> global_;
  size_t firstLaunchObject_ = 0;
  std::vector<uint64_t> ldsArgumentOrigins_; ///< By input, where each has a window of its own.
  std::map<uint64_t, std::vector<LoggedAccess>> logs_; ///< By the object's number.
};

template <typename Visit>
void Run::forEachObject(const Value &origin, Value lanes, const Visit &visit) {
  if (!origin.isConcrete() || !lanes.isConcrete()) {
    for (size_t number = 1; number < objects.size(); ++number)
      if (const Value there = lanes & eq(origin, objects[number].origin); mayHold(there))
        visit(objects[number], there);
    return;
  }
  while (mayHold(lanes)) {
    const uint64_t named = origin.lane(*lanesOf(lanes));
    const Value there = lanes & eq(origin, named);
    if (named != NoObject)
      visit(objects[named & ~placedBit], there);
    lanes = lanes & ~there;
  }
}

// integers.cpp
void execute(Run &run, const Integer &integer);
void execute(Run &run, const Compare &compare);
void execute(Run &run, const Select &choice);
void execute(Run &run, const Splice &splice);
void execute(Run &run, const Freeze &freeze);
void execute(Run &run, const PoisonIf &poisonIf);
// floats.cpp
void execute(Run &run, const Float &operation);
void execute(Run &run, const Opaque &opaque);
Cell computeFloat(Run &run, const Float &operation, const std::array<const Cell *, 3> &operands);
// pointers.cpp
void execute(Run &run, const Offset &offset);
void execute(Run &run, const CastPointer &cast);
void execute(Run &run, const IsInSpace &test);
/// Gives `result` the origin that its operands leave it, or makes it opaque.
void followOrigin(Run &run, const Integer &integer, const Cell &left, const Cell &right,
                  Cell &result);
/// Where a comparison's result depends on placement.
Value dependsOnPlacement(Run &run, Predicate predicate, const Cell &left, const Cell &right);
// accesses.cpp
void execute(Run &run, const Load &load);
void execute(Run &run, const Store &store);
void execute(Run &run, const Copy &copy);
void execute(Run &run, const SetBytes &set);
// atomics.cpp
void execute(Run &run, const Atomic &atomic);
// stack.cpp
void execute(Run &run, const Alloca &alloca);
void execute(Run &run, const Lifetime &lifetime);
void execute(Run &run, const SaveStack &save);
void execute(Run &run, const RestoreStack &restore);
// preconditions.cpp
void execute(Run &run, const Require &require);
void execute(Run &run, const RequireDistinct &require);

} // namespace addrfuzz::interpreter
