#include "value/lane_kernels.h"

// These loops are the oracle's innermost, so they are compiled for each width of vector unit.
#if defined(__x86_64__) && defined(__linux__)
#define VECTORISED [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#else
#define VECTORISED
#endif

namespace addrfuzz {
namespace {

using In = const uint64_t *__restrict;
using Out = uint64_t *__restrict;

VECTORISED void broadcast(uint64_t bits, Out out) {
  for (unsigned lane = 0; lane < maxLanes; ++lane)
    out[lane] = bits;
}

VECTORISED void spread(uint64_t mask, Out out) {
  for (uint64_t lane = 0; lane < maxLanes; ++lane)
    out[lane] = (mask >> lane) & 1;
}

VECTORISED uint64_t gather(In in, unsigned position) {
  uint64_t mask = 0;
  for (uint64_t lane = 0; lane < maxLanes; ++lane)
    mask |= ((in[lane] >> position) & 1) << lane;
  return mask;
}

VECTORISED void computeAll(Op op, unsigned width, In left, In right, Out out) {
  const uint64_t keep = lowBits(width);
  withOp(op, [&]<Op known> [[gnu::always_inline]] () {
    for (unsigned lane = 0; lane < maxLanes; ++lane)
      out[lane] = compute<known>(width, left[lane], right[lane]) & keep;
  });
}

VECTORISED void blend(uint64_t mask, In ifTrue, In ifFalse, Out out) {
  for (uint64_t lane = 0; lane < maxLanes; ++lane) {
    const uint64_t chosen = -((mask >> lane) & 1);
    out[lane] = (ifTrue[lane] & chosen) | (ifFalse[lane] & ~chosen);
  }
}

VECTORISED void slice(In in, unsigned lowBit, uint64_t keep, Out out) {
  for (unsigned lane = 0; lane < maxLanes; ++lane)
    out[lane] = (in[lane] >> lowBit) & keep;
}

VECTORISED void join(In high, In low, unsigned lowWidth, Out out) {
  for (unsigned lane = 0; lane < maxLanes; ++lane)
    out[lane] = high[lane] << lowWidth | low[lane];
}

VECTORISED void widen(In in, unsigned width, uint64_t keep, Out out) {
  for (unsigned lane = 0; lane < maxLanes; ++lane)
    out[lane] = signExtend(in[lane], width) & keep;
}

} // namespace

/// Blocks are reused rather than freed: a run makes and drops one for nearly every operation.
struct LaneKernels::Pool {
  Value::Block *firstFree = nullptr;

  ~Pool() {
    while (firstFree)
      delete std::exchange(firstFree, firstFree->nextFree);
  }
};

LaneKernels::Pool &LaneKernels::pool() {
  thread_local Pool threadPool;
  return threadPool;
}

void Value::recycle(Block *block) {
  block->nextFree = std::exchange(LaneKernels::pool().firstFree, block);
}

Value LaneKernels::allocate(unsigned width) {
  Value::Block *&firstFree = pool().firstFree;
  Value::Block *block =
      firstFree ? std::exchange(firstFree, firstFree->nextFree) : new Value::Block;
  block->references = 1;
  return {Value::Kind::Lanes, width, {.block = block}};
}

const uint64_t *LaneKernels::lanesOf(const Value &value, LaneArray &spare) {
  if (value.kind_ == Value::Kind::Lanes)
    return value.payload_.block->lanes.data();
  if (value.kind_ == Value::Kind::Mask)
    spread(value.payload_.bits, spare.data());
  else
    broadcast(value.payload_.bits, spare.data());
  return spare.data();
}

Value LaneKernels::fromArray(unsigned width, const LaneArray &lanes) {
  if (width == 1)
    return Value::ofMask(gather(lanes.data(), 0));
  Value result = allocate(width);
  slice(lanes.data(), 0, lowBits(width), result.payload_.block->lanes.data());
  return result;
}

Value LaneKernels::binary(Op op, const Value &left, const Value &right) {
  if (left.width() == 1 && op >= Op::And && op <= Op::Xor)
    return Value::ofMask(compute(op, 64, left.mask(), right.mask()));
  alignas(64) LaneArray spareLeft, spareRight;
  Value result = allocate(left.width());
  uint64_t *out = result.payload_.block->lanes.data();
  computeAll(op, left.width(), lanesOf(left, spareLeft), lanesOf(right, spareRight), out);
  return isComparison(op) || left.width() == 1 ? Value::ofMask(gather(out, 0)) : result;
}

Value LaneKernels::select(uint64_t mask, const Value &ifTrue, const Value &ifFalse) {
  if (ifTrue.width() == 1)
    return Value::ofMask((mask & ifTrue.mask()) | (~mask & ifFalse.mask()));
  alignas(64) LaneArray spareTrue, spareFalse;
  Value result = allocate(ifTrue.width());
  blend(mask, lanesOf(ifTrue, spareTrue), lanesOf(ifFalse, spareFalse),
        result.payload_.block->lanes.data());
  return result;
}

Value LaneKernels::extract(const Value &value, unsigned lowBit, unsigned width) {
  const uint64_t *lanes = value.payload_.block->lanes.data();
  if (width == 1)
    return Value::ofMask(gather(lanes, lowBit));
  Value result = allocate(width);
  slice(lanes, lowBit, lowBits(width), result.payload_.block->lanes.data());
  return result;
}

Value LaneKernels::concat(const Value &high, const Value &low) {
  const unsigned width = high.width() + low.width();
  if (high.is(0) && low.kind_ == Value::Kind::Lanes) {
    Value shared = low;
    shared.width_ = width;
    return shared;
  }
  alignas(64) LaneArray spareHigh, spareLow;
  Value result = allocate(width);
  join(lanesOf(high, spareHigh), lanesOf(low, spareLow), low.width(),
       result.payload_.block->lanes.data());
  return result;
}

Value LaneKernels::signExtended(const Value &value, unsigned width) {
  alignas(64) LaneArray spare;
  Value result = allocate(width);
  widen(lanesOf(value, spare), value.width(), lowBits(width), result.payload_.block->lanes.data());
  return result;
}

} // namespace addrfuzz
