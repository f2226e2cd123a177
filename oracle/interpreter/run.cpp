// Runs workgroups, waves and control flow.
#include "oracle/interpreter/run.h"

#include "oracle/interpreter/tolerances.h"

#include <algorithm>

namespace addrfuzz::interpreter {
namespace {

/// Lanes outside the call need no care, so a value that all of it gets stays as simple as it is.
void assignIn(const Frame &frame, Cell &cell, const Cell &value, const Value &lanes) {
  if (lanes.isIdenticalTo(frame.entered))
    cell = value;
  else
    assign(cell, value, lanes);
}

/// Lanes in `again` have given the cell a value on another way that they may have taken.
void merge(const Frame &frame, Cell &cell, const Cell &value, const Value &lanes,
           const Value &again) {
  if (frame.hasForked && mayHold(again) && cell.bits.width() != 0)
    assign(cell, select(again, oneOf(cell, value), value), lanes);
  else
    assignIn(frame, cell, value, lanes);
}

void execute(Run &run, const Move &move) {
  merge(*run.frame, run[move.to], run[move.from], run.active(), run.frame->doubtful);
}

void execute(Run &run, const Stop &stop) { run.fail(run.active(), {stop.kind, stop.reason}); }

void execute(Run &run, const EnterBlock &enter) {
  Frame &frame = *run.frame;
  frame.active = std::exchange(frame.waiting[enter.block], bit(false));
  if (!mayHold(frame.active)) {
    frame.next = enter.end;
  } else if (frame.hasForked) {
    Value elsewhere = frame.doubtfulAtEntry | frame.returned;
    for (const Value &waiting : frame.waiting)
      elsewhere = either(elsewhere, waiting);
    frame.doubtful = frame.active & elsewhere;
  }
}

void execute(Run &run, const Branch &branch) {
  Value undecided = run.active();
  std::vector<Cell> incoming;
  for (const Branch::Edge &edge : branch.edges) {
    Value lanes = undecided;
    if (edge.condition) {
      const Cell &condition = run[edge.condition];
      const Value both = run.followsSources ? undecided & condition.opaque : bit(false);
      run.requireUntainted(run.followsSources ? Cell{.poison = condition.poison} : condition,
                           "condition");
      run.frame->hasForked |= mayHold(both);
      lanes = (undecided & condition.bits) | both;
      undecided = (undecided & ~condition.bits) | both;
    }
    if (!mayHold(lanes))
      continue;
    // Phis change all at once.
    incoming.clear();
    for (const Move &phi : edge.phis)
      incoming.push_back(run[phi.from]);
    for (size_t index = 0; index < incoming.size(); ++index)
      merge(*run.frame, run[edge.phis[index].to], incoming[index], lanes,
            run.frame->waiting[edge.block]);
    run.frame->waiting[edge.block] = either(run.frame->waiting[edge.block], lanes);
    if (!mayHold(undecided))
      return;
  }
}

void execute(Run &run, const Repeat &repeat) {
  for (const unsigned block : repeat.blocks) {
    if (!mayHold(run.frame->waiting[block]))
      continue;
    // A symbolic run unrolls a short loop of a constant length.
    constexpr uint64_t maxSymbolicSteps = 2000;
    if (run.dispatch.symbolic &&
        (run.frame->waiting[block].term() || run.expectation.steps > maxSymbolicSteps))
      run.fail(bit(true), {Rejection::Kind::TooLong, "the kernel has a loop"});
    run.frame->next = repeat.start;
  }
}

void execute(Run &run, const Call &call) {
  const Function &callee = run.program.functions[call.callee];
  if (std::ranges::count(run.wave->frames, &callee, &Frame::function) != 0)
    run.fail(run.active(), {Rejection::Kind::Unmodelled, "recursion is not modelled"});
  std::vector<Cell> arguments;
  arguments.reserve(call.arguments.size());
  for (const Slot slot : call.arguments)
    arguments.push_back(run[slot]);
  const Value lanes = run.active(), doubtful = run.frame->doubtful;
  run.enter(callee, std::move(arguments), lanes);
  run.frame->doubtfulAtEntry = run.frame->doubtful = doubtful;
}

void execute(Run &run, const Return &done) {
  run.frame->results.resize(done.values.size());
  for (size_t index = 0; index < done.values.size(); ++index)
    merge(*run.frame, run.frame->results[index], run[done.values[index]], run.active(),
          run.frame->returned);
  run.frame->returned = either(run.frame->returned, run.active());
}

void execute(Run &run, const ReadSpecial &read) {
  const WaveSlot &slot = *run.wave->slot;
  using enum ReadSpecial::Which;
  run[read.result] = {read.which == LocalId ? slot.localId[read.axis]
                      : read.which == GroupId
                          ? run.dispatch.groups[run.wave->moment.group][read.axis]
                      : read.which == Lane ? slot.lane
                                           : slot.index};
}

void execute(Run &run, const Ballot &vote) {
  const Cell &condition = run[vote.condition];
  run[vote.result] = {.bits = zext(ballot(condition.bits & run.active()), vote.result.width),
                      .opaque =
                          run.inAnyLane((condition.vague() | run.frame->doubtful) & run.active())};
}

void execute(Run &run, const ReadLane &read) {
  const Cell &value = run[read.value], &lane = run[read.lane];
  Cell result{readLane(value.bits, lane.bits),    readLane(value.poison, lane.bits),
              readLane(value.opaque, lane.bits),  readLane(value.origin, lane.bits),
              readLane(value.sources, lane.bits), readLane(value.tolerance, lane.bits)};
  const Value unknown =
      either(lane.vague(), run.inActive(~readLane(run.active() & ~run.frame->doubtful, lane.bits)));
  result.opaque = either(result.opaque, unknown);
  result.sources = select(unknown, u32(0), result.sources);
  result.tolerance = select(unknown, u32(0), result.tolerance);
  run[read.result] = std::move(result);
}

void execute(Run &run, const LaneFormula &step) {
  Cell result{step.formula(run.wave->slot->lane, run[step.operand].bits)};
  result.inheritVagueness(run[step.operand]);
  run[step.result] = std::move(result);
}

void execute(Run &run, const Barrier &barrier) {
  run.forbid(run.frame->doubtful, "rounding decides whether it is reached",
             Rejection::Kind::Opaque);
  run.forbid(run.wave->slot->active & ~run.active() & run.inAnyLane(run.active()) &
                 bit(barrier.wholeGroup),
             "a work-item misses a barrier");
  ++run.wave->moment.waveEpoch;
  run.wave->atBarrier = barrier.wholeGroup;
}

} // namespace

Run::Run(const Program &lowered, const Dispatch &launched, Contention &contended, uint64_t maxSteps)
    : program(lowered), dispatch(launched), contention(contended),
      expectation{.valid = bit(true), .undecided = bit(false), .dynamicStackBytes = u32(0)},
      followsSources(program.hasFloats && !dispatch.symbolic), maxSteps_(maxSteps),
      global_(
          std::make_shared<Storage>(*dispatch.memories, Storage::Kind::Global, followsSources)) {
  expectation.reached.resize(program.accesses.size());
  expectation.sourcesMayCancel = program.sourcesMayCancel;
}

Expectation Run::toEnd(Observer *observer) {
  observer_ = observer;
  checkGrid();
  addObjects();
  for (unsigned group = 0; group < dispatch.groups.size(); ++group)
    runGroup(group);
  checkObjects();
  checkRaces(true);
  if (followsSources)
    collectOpaqueResults();
  global_->handOver(expectation);
  return std::move(expectation);
}

Value Run::inAnyLane(const Value &condition) const {
  return dispatch.symbolic ? condition : bit(mayHold(condition));
}

Value Run::largest(const Value &number, const Value &lanes) const {
  if (dispatch.symbolic)
    return select(lanes, number, 0);
  uint64_t found = 0;
  for (const unsigned lane : lanesOf(lanes))
    found = std::max(found, number.lane(lane));
  return Value::constant(number.width(), found);
}

void Run::forbid(const Value &lanes, std::string_view reason, Rejection::Kind kind) {
  if (!mayHold(lanes))
    return;
  if (!dispatch.symbolic)
    fail(lanes, {kind, std::string(reason)});
  if (kind != Rejection::Kind::Undefined)
    expectation.undecided = expectation.undecided | (expectation.valid & lanes);
  expectation.valid = expectation.valid & ~lanes;
}

void Run::fail(const Value &lanes, Rejection rejection) const {
  if (wave && !wave->frames.empty() && rejection.kind == Rejection::Kind::Undefined &&
      mayHold(lanes) && !mayHold(lanes & ~frame->doubtful))
    rejection = {Rejection::Kind::Opaque, "on a way that rounding decides, " + rejection.reason,
                 rejection.access};
  Failure failure{std::move(rejection), step};
  failure.rejection.steps = expectation.steps;
  if (wave && !dispatch.symbolic && mayHold(lanes)) {
    failure.workItem = wave->moment.wave * program.target.waveSize + *lanesOf(lanes);
    for (unsigned axis = 0; axis < 3; ++axis)
      failure.group[axis] = dispatch.groups[wave->moment.group][axis].lane(0);
  }
  throw std::move(failure);
}

void Run::requireUntainted(const Cell &cell, const char *role) {
  if (const Value poison = cell.poison & active(); mayHold(poison))
    forbid(poison, std::string("the ") + role + " is poison");
  if (const Value opaque = cell.opaque & active(); mayHold(opaque))
    forbid(opaque,
           std::string("the ") + role + " depends on rounding, placement or an undefined value",
           Rejection::Kind::Opaque);
}

const Value &Run::definite(const Cell &cell, const char *role) {
  if (!cell.poison.is(0) || !cell.opaque.is(0) || !cell.origin.is(0))
    requireUntainted({.poison = cell.poison, .opaque = either(cell.opaque, isPlaced(cell.origin))},
                     role);
  return cell.bits;
}

void Run::spend(uint64_t steps) {
  expectation.steps += steps;
  if (expectation.steps > maxSteps_)
    fail(bit(false), {Rejection::Kind::TooLong,
                      "the IR has not ended after " + std::to_string(maxSteps_) + " steps"});
}

void Run::enter(const Function &function, std::vector<Cell> arguments, const Value &lanes) {
  frame = &wave->frames.emplace_back(Frame{.function = &function,
                                           .registers = std::vector<Cell>(function.slotCount),
                                           .waiting = std::vector(function.blockCount, bit(false)),
                                           .entered = lanes,
                                           .active = lanes,
                                           .stackAtEntry = wave->dynamicStack});
  frame->waiting[0] = lanes;
  for (const Literal &literal : function.literals) {
    Cell &cell = (*this)[literal.slot];
    cell.bits = Value::constant(literal.slot.width, literal.bits);
    cell.poison = bit(literal.poison);
    cell.opaque = bit(literal.opaque);
    if (literal.object != NoObject) {
      cell.bits = cell.bits + trunc(objects[literal.object].base, literal.slot.width);
      cell.origin = originNumber(objects[literal.object].origin);
    }
  }
  for (size_t index = 0; index < arguments.size(); ++index)
    (*this)[function.parameters[index]] = std::move(arguments[index]);
}

void Run::leave() {
  for (Object *alloca : frame->allocas) {
    alloca->live = bit(false);
    alloca->storage.reset();
  }
  wave->dynamicStack = frame->stackAtEntry;
  std::vector<Cell> results = std::move(frame->results);
  wave->frames.pop_back();
  if (wave->frames.empty()) {
    auto &returned =
        expectation.returned[wave->moment.group * dispatch.waves.size() + wave->moment.wave];
    for (const Cell &cell : results)
      returned.push_back({cell.bits, ~cell.vague()});
    return;
  }
  frame = &wave->frames.back();
  const auto &call = std::get<Call>(frame->function->steps[frame->next - 1].operation);
  for (size_t index = 0; index < call.results.size(); ++index)
    (*this)[call.results[index]] =
        index < results.size() ? std::move(results[index])
                               : Cell{Value::constant(call.results[index].width, 0), bit(true)};
}

void Run::resume() {
  frame = &wave->frames.back();
  while (!wave->atBarrier && !wave->frames.empty()) {
    if (frame->next == frame->function->steps.size()) {
      leave();
      continue;
    }
    step = &frame->function->steps[frame->next++];
    spend(1);
    std::visit([this](const auto &operation) { execute(*this, operation); }, step->operation);
    if (observer_ && !std::holds_alternative<Call>(step->operation))
      observer_->afterStep(*this);
  }
}

void Run::runGroup(unsigned group) {
  std::vector<Wave> waves;
  waves.reserve(dispatch.waves.size());
  for (const WaveSlot &slot : dispatch.waves) {
    wave = &waves.emplace_back(Wave{&slot, {group, static_cast<uint32_t>(waves.size())}});
    std::vector<Cell> arguments;
    arguments.reserve(program.inputs.size());
    for (size_t index = 0; index < program.inputs.size(); ++index)
      arguments.push_back(input(index, slot));
    enter(program.functions[0], std::move(arguments), slot.active);
    expectation.returned.emplace_back();
  }
  for (size_t waiting = waves.size(); waiting != 0;) {
    const Step *barrier = nullptr;
    waiting = 0;
    for (Wave &next : waves) {
      wave = &next;
      resume();
      if (std::exchange(next.atBarrier, false)) {
        barrier = step;
        ++waiting;
        ++next.moment.groupEpoch;
      }
    }
    if (waiting != 0 && waiting != waves.size()) {
      step = barrier;
      fail(bit(false),
           {Rejection::Kind::Undefined, "a wave ends while another waits at a barrier"});
    }
  }
  wave = nullptr;
  step = nullptr;
  checkRaces(false);
  for (Object &object : objects)
    if (object.space == Space::Lds)
      object.storage.reset();
}

void Run::log(const Object &object, LoggedAccess access) {
  if (dispatch.symbolic || object.space == Space::Private)
    return;
  access.moment = wave->moment;
  access.step = step;
  logs_[object.origin & ~placedBit].push_back(std::move(access));
}

void Run::checkRaces(bool global) {
  for (auto &[number, accesses] : logs_) {
    if ((objects[number].space != Space::Lds) != global)
      continue;
    if (const auto race = findRace(accesses, contention)) {
      Wave racing{.moment = race->access->moment};
      wave = &racing;
      step = race->access->step;
      fail(Value::ofMask(uint64_t{1} << race->lane),
           {Rejection::Kind::Undefined,
            "it races with another work-item in " + std::string(objects[number].name),
            race->access->access, std::nullopt, true});
    }
    if (!global)
      accesses.clear();
  }
}

void Run::collectOpaqueResults() {
  for (const auto &[number, accesses] : logs_) {
    for (const LoggedAccess &access : accesses) {
      if (access.kind == AccessKind::Load || access.vague.is(0) || !objects[number].inLaunch)
        continue;
      const Bytes last = global_->read(access.address, access.bytes, access.lanes);
      for (const unsigned lane : lanesOf(access.lanes & ne(last.vague, 0) & ne(last.sources, 0)))
        expectation.opaqueResults[access.address.lane(lane)] = last.sources.lane(lane);
      for (const unsigned lane : lanesOf(access.lanes & ne(last.tolerance, 0)))
        if (const auto range = rangeOf(last.data.lane(lane), last.tolerance.lane(lane)))
          expectation.roundedResults.insert_or_assign(access.address.lane(lane), *range);
    }
  }
}

} // namespace addrfuzz::interpreter
