// What the compiler may assume of a launch. docs/oracle.md has the table; the lowering turns
// attributes and metadata into Require steps.
#include "oracle/interpreter/run.h"

#include <algorithm>

namespace addrfuzz::interpreter {

void Run::checkGrid() {
  const Signature &signature = program.signature;
  const auto &size = dispatch.groupSize;
  const Value workItems = size[0] * size[1] * size[2];
  forbid(ult(workItems, signature.minGroupSize) | ugt(workItems, signature.maxGroupSize),
         "the workgroup's size is outside the function's limits");
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (signature.requiredGroupSize)
      forbid(ne(size[axis], (*signature.requiredGroupSize)[axis]),
             "the workgroup's size is not the required one");
    forbid(ugt(dispatch.groupCount[axis], program.maxGroupCount[axis]) |
               mulOverflowsUnsigned(dispatch.groupCount[axis], size[axis]),
           "the grid is too large");
  }
}

Cell Run::input(size_t index, const WaveSlot &slot) {
  const Input &part = program.inputs[index];
  const Parameter &parameter = program.signature.parameters[part.argument];
  const unsigned width = program.functions[0].parameters[index].width;
  if (part.byReference)
    return {.bits = Value::constant(width, platform::kernarg + parameter.kernargOffset),
            .origin = originNumber(Kernarg)};
  Cell cell{dispatch.argumentBits(part.argument, part.bitOffset, width)};
  if (width % 8 != 0 && parameter.fields.size() == 1)
    forbid(slot.active &
               ne(dispatch.argumentBits(part.argument, part.bitOffset + width, -width % 8), 0),
           "an argument has bits set above its width");
  if (part.isLdsPointer) {
    cell.origin = originNumber(ldsArgumentOrigins_.empty() ? uint64_t{AbsoluteLds}
                                                           : ldsArgumentOrigins_[index]);
  } else if (const auto object = dispatch.argumentObject(part.argument, part.bitOffset / 8)) {
    if (width >= 32)
      cell.origin = originNumber(firstLaunchObject_ + *object);
  }
  return cell;
}

/// An object that is reached through a noalias argument and another is good for reading only.
void Run::claimArgumentObjects() {
  for (const Input &part : program.inputs) {
    const auto number = dispatch.argumentObject(part.argument, part.bitOffset / 8);
    if (!number || part.byReference || (!part.noAlias && !part.readOnly))
      continue;
    const bool shared = std::ranges::any_of(program.inputs, [&](const Input &other) {
      return other.argument != part.argument &&
             dispatch.argumentObject(other.argument, other.bitOffset / 8) == number;
    });
    Object &object = objects[firstLaunchObject_ + *number];
    object.noAlias |= part.noAlias;
    if (part.noAlias ? shared || part.readOnly : !shared)
      object.assumedConstant = bit(true);
  }
}

void Run::checkObjects() {
  unsigned dynamicVariables = 0, absoluteWindows = 0;
  for (const Object &object : objects) {
    forbid(object.written & object.assumedConstant,
           "an object is written that is also constant, invariant, read-only or wrongly noalias");
    if (object.isDynamicLds && object.accessed)
      ++(object.variable ? dynamicVariables : absoluteWindows);
  }
  if (dynamicVariables > 0 && dynamicVariables + absoluteWindows > 1)
    fail(bit(false), {Rejection::Kind::Opaque, "dynamic LDS is reached by two names"});
  forbid(ne(dispatch.dynamicStackBytes, 0) &
             ult(dispatch.dynamicStackBytes, expectation.dynamicStackBytes),
         "dynamic allocas need more stack than the launch grants");
}

void execute(Run &run, const Require &require) {
  const Cell &cell = run[require.value];
  switch (require.that) {
  case Require::That::Holds:
    run.forbid(run.active() & ~run.definite(cell, "condition"), require.otherwise);
    break;
  case Require::That::Defined: run.forbid(run.active() & cell.poison, require.otherwise); break;
  case Require::That::Uniform: {
    run.requireUntainted(cell, "uniform operand");
    const Value first = trunc(countTrailingZeros(ballot(run.active())), 32);
    run.forbid(run.active() & ne(cell.bits, readLane(cell.bits, first)), require.otherwise);
    break;
  }
  case Require::That::Dereferenceable: {
    Value outside = run.active();
    run.forEachObject(run.resolve(cell, require.addressSpace, outside), outside,
                      [&](const Object &object, const Value &lanes) {
                        const Value offset = run.offsetIn(object, cell.bits);
                        outside = outside & ~(lanes & ule(offset, object.size) &
                                              uge(object.size - offset, require.bytes));
                      });
    run.forbid(outside, require.otherwise);
    break;
  }
  }
}

void execute(Run &run, const RequireDistinct &require) {
  const Value &origin = run[require.pointer].origin;
  run.forEachObject(origin, run.active() & eq(origin, run[require.other].origin),
                    [&](Object &object, const Value &lanes) {
                      object.assumedConstant = object.assumedConstant | run.inAnyLane(lanes);
                    });
}

} // namespace addrfuzz::interpreter
