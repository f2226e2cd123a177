// Allocas and their lifetimes.
#include "oracle/interpreter/run.h"

namespace addrfuzz::interpreter {
namespace {

/// Well within the scratch that every GPU can give a lane.
constexpr uint64_t maxDynamicStackBytes = 1 << 16;
constexpr uint64_t stackAlignment = 16;
/// Each lifetime of an alloca gets storage of its own, and so starts uninitialised.
constexpr uint64_t lifetimeStride = uint64_t{1} << 40;

void growStack(Run &run, const Alloca &alloca, const Value &largestSize) {
  const Value size = (trunc(largestSize, 32) + (stackAlignment - 1)) & -stackAlignment;
  Value &stack = run.wave->dynamicStack;
  stack = stack + select(run.inAnyLane(run.active()), size + alloca.align, 0);
  run.forbid(run.active() & ugt(stack, maxDynamicStackBytes), "dynamic allocas exhaust the stack");
  run.expectation.dynamicStackBytes = umax(run.expectation.dynamicStackBytes, stack);
}

} // namespace

void execute(Run &run, const Alloca &alloca) {
  const Value count = zext(run.definite(run[alloca.count], "size"), 64);
  const Value size = count * alloca.elementBytes;
  const Value largestSize = size.asConstant() ? size : run.largest(size, run.active());
  if (alloca.dynamic) {
    run.forbid(run.active() & (ugt(count, maxDynamicStackBytes) | ugt(size, maxDynamicStackBytes)),
               "the alloca is larger than the stack");
    growStack(run, alloca, largestSize);
  }
  const uint64_t extent = largestSize.asConstant().value_or(maxDynamicStackBytes);
  const uint64_t start = (run.wave->stackTop + alloca.align - 1) & -uint64_t{alloca.align};
  run.wave->stackTop = start + extent;
  const Value lane = run.dispatch.symbolic ? u64(0) : zext(run.wave->slot->lane, 64);
  Object &object = run.addObject({.name = alloca.name,
                                  .space = Space::Private,
                                  .base = u64(platform::privateAperture + start),
                                  .size = size,
                                  .align = alloca.align,
                                  .storageOffset = lane * ((extent + 7) & -uint64_t{8}),
                                  .live = bit(!alloca.startsDead),
                                  .wave = run.wave->moment.wave},
                                 true);
  run.frame->allocas.push_back(&object);
  if (alloca.dynamic)
    run.frame->dynamicAllocas.push_back(&object);
  run[alloca.result] = {.bits = u32(start), .origin = originNumber(object.origin)};
}

void execute(Run &run, const Lifetime &lifetime) {
  run.forEachObject(
      run[lifetime.pointer].origin, run.active(), [&](Object &object, const Value &lanes) {
        if (object.space != Space::Private)
          return;
        object.live = select(lanes, bit(lifetime.starts), object.live);
        if (lifetime.starts && object.accessed)
          object.storageOffset =
              select(lanes, object.storageOffset + lifetimeStride, object.storageOffset);
      });
}

// A saved stack pointer holds the bytes in use and, above them, the number of dynamic allocas. Its
// opaque bits keep the kernel from making anything else of it.
constexpr unsigned savedBytesWidth = 17;

void execute(Run &run, const SaveStack &save) {
  run[save.result] = {.bits = run.wave->dynamicStack | run.frame->dynamicAllocas.size()
                                                           << savedBytesWidth,
                      .opaque = bit(true)};
}

void execute(Run &run, const RestoreStack &restore) {
  const Value &saved = run[restore.saved].bits;
  const Value common = run.largest(saved, run.active());
  run.forbid(run.active() & ne(saved, common), "the stack pointer differs between lanes");
  // The wave has one stack pointer, so the allocas of lanes that wait elsewhere end too.
  const Value restores = run.inAnyLane(run.active());
  const auto &allocas = run.frame->dynamicAllocas;
  const Value kept = lshr(common, savedBytesWidth);
  for (size_t index = kept.asConstant().value_or(0); index < allocas.size(); ++index)
    allocas[index]->live = allocas[index]->live & ~(restores & ule(kept, index));
  run.wave->dynamicStack =
      select(restores, common & lowBits(savedBytesWidth), run.wave->dynamicStack);
}

} // namespace addrfuzz::interpreter
