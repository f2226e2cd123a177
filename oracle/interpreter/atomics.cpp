// Atomics. They run in the order of the lanes, and whatever another order would change is opaque.
#include "oracle/interpreter/reach.h"

namespace addrfuzz::interpreter {
namespace {

Value updateInteger(AtomicOp op, const Value &old, const Value &operand) {
  switch (op) {
  case AtomicOp::Add: return old + operand;
  case AtomicOp::Sub: return old - operand;
  case AtomicOp::And: return old & operand;
  case AtomicOp::Nand: return ~(old & operand);
  case AtomicOp::Or: return old | operand;
  case AtomicOp::Xor: return old ^ operand;
  case AtomicOp::SMin: return smin(old, operand);
  case AtomicOp::SMax: return smax(old, operand);
  case AtomicOp::UMin: return umin(old, operand);
  case AtomicOp::UMax: return umax(old, operand);
  case AtomicOp::Increment: return select(ult(old, operand), old + 1, 0);
  case AtomicOp::Decrement: return select(eq(old, 0) | ugt(old, operand), operand, old - 1);
  case AtomicOp::SubIfGreater: return select(uge(old, operand), old - operand, old);
  case AtomicOp::SubSaturating: return select(uge(old, operand), old - operand, 0);
  default: std::unreachable();
  }
}

Cell updateFloat(Run &run, const Atomic &atomic, const Cell &old, const Cell &operand) {
  // A packed pair.
  if (atomic.format.width != atomic.old.width)
    return {.bits = old.bits, .opaque = bit(true)};
  const FloatOp op = atomic.op == AtomicOp::FloatAdd   ? FloatOp::Add
                     : atomic.op == AtomicOp::FloatSub ? FloatOp::Sub
                     : atomic.op == AtomicOp::FloatMin ? FloatOp::Min
                                                       : FloatOp::Max;
  return computeFloat(
      run, {op, atomic.format, atomic.format, {.noSignedZeros = true}, 0, atomic.old, Slots(2)},
      {&old, &operand});
}

Cell matches(Run &run, const Atomic &atomic, const Cell &old) {
  const Cell &expected = run[atomic.expected];
  Cell result{eq(old.bits, expected.bits)};
  result.inheritVagueness(old);
  result.inheritVagueness(expected);
  // A weak exchange may fail for no reason.
  if (atomic.weak)
    result.opaque = either(result.opaque, result.bits);
  return result;
}

Cell update(Run &run, const Atomic &atomic, const Cell &old) {
  const Cell &operand = run[atomic.operand];
  if (atomic.op == AtomicOp::Exchange)
    return operand;
  if (atomic.op >= AtomicOp::FloatAdd)
    return updateFloat(run, atomic, old, operand);
  if (atomic.op == AtomicOp::CompareExchange) {
    const Cell matched = matches(run, atomic, old);
    Cell result = select(matched.bits, operand, old);
    result.inheritTaint(matched);
    result.sources = u32(0);
    return result;
  }
  Cell result{updateInteger(atomic.op, old.bits, operand.bits)};
  result.inheritVagueness(old);
  result.inheritVagueness(operand);
  return result;
}

/// The lowest of the lanes at each address.
Value firstAtEachAddress(const Run &run, const Value &address, const Value &lanes) {
  if (run.dispatch.symbolic)
    return lanes;
  uint64_t first = 0;
  for (uint64_t rest = lanes.mask(); rest != 0;) {
    const unsigned lane = std::countr_zero(rest);
    first |= uint64_t{1} << lane;
    rest &= ~eq(address, address.lane(lane)).mask();
  }
  return Value::ofMask(first);
}

struct Contended {
  Value any = bit(false), orderMatters = bit(false);
};

Contended contendedLanes(const Run &run, const Value &key, const Value &lanes, unsigned bytes) {
  if (run.contention.empty())
    return {};
  uint64_t any = 0, orderMatters = 0;
  for (const unsigned lane : lanesOf(lanes)) {
    for (unsigned at = 0; at < bytes; ++at) {
      if (const auto found = run.contention.find(key.lane(lane) + at);
          found != run.contention.end()) {
        any |= uint64_t{1} << lane;
        orderMatters |= uint64_t{!found->second} << lane;
      }
    }
  }
  return {Value::ofMask(any), Value::ofMask(orderMatters)};
}

} // namespace

void execute(Run &run, const Atomic &atomic) {
  const unsigned width = atomic.old.width, bytes = width / 8;
  const bool reads = atomic.op != AtomicOp::Exchange;
  Reach reach(run, atomic.place, AccessKind::Atomic, bytes,
              atomic.oncePerWave ? firstAtEachAddress(run, u32(0), run.active()) : run.active());
  // What an atomic outside its buffer's range returns is not documented.
  Cell result{.bits = Value::constant(width, 0), .opaque = bit(true)};
  for (const Destination &to : reach.destinations()) {
    Storage &storage = *to.object->storage;
    const Contended contended = contendedLanes(run, to.address, to.lanes, bytes);
    for (Value left = to.lanes; mayHold(left);) {
      const Value lanes = firstAtEachAddress(run, to.address, left);
      const Bytes before = storage.read(to.address, bytes, lanes);
      if (reads)
        run.forbid(lanes & before.uninitialised, "it reads uninitialised memory");
      Cell old = before.asCell(width);
      Cell updated = update(run, atomic, old);
      updated = select(run.frame->doubtful, {.bits = old.bits, .opaque = bit(true)}, updated);
      updated.opaque = either(updated.opaque, contended.orderMatters);
      if (atomic.op != AtomicOp::FloatAdd)
        updated.sources = select(contended.any, u32(0), updated.sources);
      updated.tolerance = select(contended.any, u32(0), updated.tolerance);
      storage.write(to.address, Bytes::of(updated), lanes);
      old.opaque = either(old.opaque, contended.any);
      old.sources = old.tolerance = u32(0);
      result = select(lanes, old, result);
      left = run.dispatch.symbolic ? bit(false) : left & ~lanes;
    }
    reach.trace(to, run[atomic.operand].bits);
    run.log(*to.object, {.kind = AccessKind::Atomic,
                         .atomicOp = atomic.op,
                         .bytes = bytes,
                         .address = to.address,
                         .lanes = to.lanes,
                         .vague = Value::constant(width, 1),
                         .access = atomic.place.access});
  }
  result.opaque = run.inActive(result.opaque);
  if (atomic.op == AtomicOp::CompareExchange)
    run[atomic.succeeded] = matches(run, atomic, result);
  run[atomic.old] = std::move(result);
}

} // namespace addrfuzz::interpreter
