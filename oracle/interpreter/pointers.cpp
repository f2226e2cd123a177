// Pointer arithmetic, casts and comparisons. A pointer into a placed object is right only if it is
// right wherever the compiler puts the object.
#include "oracle/buffer_descriptor.h"
#include "oracle/interpreter/run.h"

namespace addrfuzz::interpreter {
namespace {

/// No LDS variable or alloca lies higher in its segment, and no module variable in flat memory.
constexpr uint64_t highestSegmentAddress = 1 << 24;
constexpr uint64_t highestFlatAddress = uint64_t{1} << 62;
constexpr uint64_t segmentNull = UINT32_MAX;

/// Whether adding `step` to `address` breaks the flags.
Value wraps(const Value &address, const Value &step, bool unsignedFlag, bool signedFlag) {
  Value broken = bit(false);
  if (unsignedFlag)
    broken = addOverflowsUnsigned(address, step);
  if (signedFlag)
    broken = either(broken, ult(address + step, address) ^ isNegative(step));
  return broken;
}

/// The steps of one getelementptr, and where their own arithmetic breaks its flags.
struct Steps {
  std::vector<Value> each;
  Value total, nonZero = bit(false), broken = bit(false);
};

Steps stepsOf(Run &run, const Offset &offset, Cell &result) {
  const Flags &flags = offset.flags;
  Steps steps{.total = Value::constant(offset.result.width, 0)};
  for (const Offset::Term &term : offset.terms) {
    const Cell &index = run[term.index];
    result.inheritVagueness(index);
    const Value step = index.bits * term.scale;
    if (flags.noSignedWrap && term.scale != 1)
      steps.broken = either(steps.broken, mulOverflowsSigned(index.bits, term.scale));
    if (flags.noUnsignedWrap && term.scale != 1)
      steps.broken = either(steps.broken, mulOverflowsUnsigned(index.bits, term.scale));
    if (flags.noSignedWrap && !steps.total.is(0))
      steps.broken = either(steps.broken, addOverflowsSigned(steps.total, step));
    if (flags.inBounds)
      steps.nonZero = either(steps.nonZero, ne(index.bits, 0));
    steps.total = steps.total + step;
    steps.each.push_back(step);
  }
  return steps;
}

Value anyStepWraps(Value address, const Steps &steps, bool unsignedFlag, bool signedFlag) {
  Value broken = bit(false);
  if (unsignedFlag || signedFlag) {
    for (const Value &step : steps.each) {
      broken = either(broken, wraps(address, step, unsignedFlag, signedFlag));
      address = address + step;
    }
  }
  return broken;
}

Value staysWithin(Value offset, const Value &size, const Steps &steps) {
  Value within = ule(offset, size);
  for (const Value &step : steps.each) {
    offset = offset + sext(step, offset.width());
    within = within & ule(offset, size);
  }
  return within;
}

/// Where the pointer is placed and at most `slack` bytes past its object's last byte.
Value placedWithin(Run &run, const Cell &pointer, uint64_t slack) {
  Value within = bit(false);
  run.forEachObject(
      pointer.origin, run.active() & isPlaced(pointer.origin),
      [&](const Object &object, const Value &lanes) {
        // Half of an address tells nothing.
        if (pointer.bits.width() == 64 || object.space != Space::Global)
          within = within | (lanes & ult(run.offsetIn(object, pointer.bits), object.size + slack));
      });
  return within;
}

/// The low bits of a placed pointer that no placement changes.
Value fixedBits(Run &run, const Cell &pointer) {
  Value mask = Value::constant(pointer.bits.width(), 0);
  run.forEachObject(pointer.origin, run.active() & isPlaced(pointer.origin),
                    [&](const Object &object, const Value &lanes) {
                      mask = select(lanes, Value::constant(mask.width(), object.align - 1), mask);
                    });
  return mask;
}

Value inSegment(Run &run, const Value &origin, Space space) {
  Value found = bit(false);
  run.forEachObject(origin, run.active(), [&](const Object &object, const Value &lanes) {
    if (object.space == space)
      found = found | lanes;
  });
  return found;
}

/// What an operation leaves of a placed pointer.
struct Fate {
  Value staysPlaced = bit(false), becomesNumber = bit(false);
};

/// `other` is a plain number.
Fate fateOf(Run &run, const Integer &integer, const Cell &pointer, const Value &other,
            bool pointerIsLeft) {
  const Flags &flags = integer.flags;
  const Value mayWrap = bit(!flags.noSignedWrap && !flags.noUnsignedWrap);
  const auto onlyFixed = [&](const Value &bits) { return eq(bits & ~fixedBits(run, pointer), 0); };
  const auto staysInside = [&](const Value &moved) {
    return placedWithin(run, pointer, 1) &
           placedWithin(run, {.bits = moved, .origin = pointer.origin}, 1);
  };
  switch (integer.op) {
  case IntegerOp::Add: return {mayWrap | (staysInside(pointer.bits + other) & ~isNegative(other))};
  case IntegerOp::Sub:
    return {bit(pointerIsLeft) &
            (mayWrap | (staysInside(pointer.bits - other) & ~isNegative(other)))};
  case IntegerOp::And: return {onlyFixed(~other), onlyFixed(other)};
  case IntegerOp::Or:
  case IntegerOp::Xor: return {onlyFixed(other)};
  case IntegerOp::URem:
    return {.becomesNumber =
                bit(pointerIsLeft) & onlyFixed(other - 1) & eq(other & (other - 1), 0)};
  case IntegerOp::Trunc: {
    const unsigned width = integer.result[0].width;
    return {.becomesNumber = mayWrap & onlyFixed(Value::constant(other.width(), lowBits(width)))};
  }
  default: return {};
  }
}

} // namespace

void followOrigin(Run &run, const Integer &integer, const Cell &left, const Cell &right,
                  Cell &result) {
  using enum IntegerOp;
  const IntegerOp op = integer.op;
  const bool unary = integer.right.empty();
  const Value rightOrigin = unary ? originNumber(NoObject) : right.origin;
  if (op == Add || op == And || op == Or || op == Xor)
    result.origin = select(eq(left.origin, NoObject), rightOrigin,
                           select(eq(rightOrigin, NoObject), left.origin, NoObject));
  else if (op == Sub || op == ZExt || (op == Trunc && result.bits.width() >= 32))
    result.origin = select(eq(rightOrigin, NoObject), left.origin, NoObject);

  const Value leftPlaced = isPlaced(left.origin), rightPlaced = isPlaced(rightOrigin);
  const Value placed = either(leftPlaced, rightPlaced);
  if (!mayHold(placed))
    return;
  Value known = bit(false);
  result.origin = select(placed, originNumber(NoObject), result.origin);
  const auto follow = [&](const Cell &pointer, const Cell &other, const Value &lanes) {
    if (!mayHold(lanes))
      return;
    const Fate fate = fateOf(run, integer, pointer, other.bits, &pointer == &left);
    result.origin = select(lanes & fate.staysPlaced, pointer.origin, result.origin);
    known = known | (lanes & (fate.staysPlaced | fate.becomesNumber));
  };
  follow(left, right, leftPlaced & ~rightPlaced);
  follow(right, left, rightPlaced & ~leftPlaced);
  if (op == Sub) {
    const bool mayWrap = !integer.flags.noSignedWrap && !integer.flags.noUnsignedWrap;
    known = known | (eq(left.origin, rightOrigin) &
                     (bit(mayWrap) | (placedWithin(run, left, 1) & placedWithin(run, right, 1))));
  }
  // Within its object, a segment address widens without a wrap.
  if ((op == ZExt || op == SExt) && left.bits.width() == 32 && result.bits.width() == 64) {
    known = placedWithin(run, left, 1);
    result.origin = left.origin;
  }
  if (op == Trunc && result.bits.width() == 32 && !integer.flags.noSignedWrap &&
      !integer.flags.noUnsignedWrap) {
    const Value inLds = inSegment(run, left.origin, Space::Lds) | eq(lshr(left.bits, 32), 0);
    known = known | inLds;
    result.origin = select(inLds, left.origin, result.origin);
  }
  result.opaque = either(result.opaque, run.inActive(placed & ~known));
}

Value dependsOnPlacement(Run &run, Predicate predicate, const Cell &left, const Cell &right) {
  const Value leftPlaced = isPlaced(left.origin), rightPlaced = isPlaced(right.origin);
  const Value placed = either(leftPlaced, rightPlaced);
  if (!mayHold(placed) || predicate >= Predicate::UAddOverflows)
    return run.inActive(placed);
  const Value sameObject = eq(left.origin, right.origin);
  if (predicate != Predicate::Eq && predicate != Predicate::Ne)
    return run.inActive(placed &
                        ~(sameObject & placedWithin(run, left, 1) & placedWithin(run, right, 1)));
  // What no placement makes equal to a pointer into another object.
  const auto apart = [&](const Cell &cell) {
    const Value unreachable = cell.bits.width() == 64
                                  ? ult(cell.bits, mappedAddressLimit) & ne(cell.origin, NoObject)
                                  : ugt(cell.bits, 2 * highestSegmentAddress);
    const Value isNull = eq(cell.bits, 0) & bit(cell.bits.width() == 64);
    const Value isFlat = bit(cell.bits.width() != 64) | ne(lshr(cell.bits, 32), 0);
    return select(isPlaced(cell.origin), placedWithin(run, cell, 0) & isFlat, unreachable | isNull);
  };
  return run.inActive(placed & ~sameObject &
                      ~(apart(left) & apart(right) & ne(left.bits, right.bits)));
}

void execute(Run &run, const Offset &offset) {
  const Flags &flags = offset.flags;
  const Cell &base = run[offset.base[0]];
  Cell result{.poison = base.poison, .opaque = base.opaque, .origin = base.origin};
  const Steps steps = stepsOf(run, offset, result);
  result.bits = base.bits + steps.total;

  // Staying in bounds rules out a signed wrap, except where an object may fill half the addresses.
  const bool checkSigned =
      flags.noSignedWrap && (!flags.inBounds || offset.addressSpace >= Constant32);
  const Value placed = isPlaced(base.origin);
  Value broken = steps.broken;
  if (mayHold(~placed))
    broken =
        either(broken, ~placed & anyStepWraps(base.bits, steps, flags.noUnsignedWrap, checkSigned));
  if (flags.noUnsignedWrap || checkSigned) {
    run.forEachObject(
        base.origin, run.active() & placed, [&](const Object &object, const Value &lanes) {
          const unsigned width = base.bits.width();
          const Value lowest = trunc(run.offsetIn(object, base.bits), width);
          const uint64_t range = width == 64 ? highestFlatAddress : highestSegmentAddress;
          // An aperture is never at the edge of the flat address space.
          const Value start =
              lowest + (width == 64 && object.space != Space::Global ? range / 2 : 0);
          const Value mayWrap =
              (addOverflowsUnsigned(start, range) & ne(steps.total, 0)) |
              anyStepWraps(start, steps, flags.noUnsignedWrap, checkSigned) |
              anyStepWraps(start + range, steps, flags.noUnsignedWrap, checkSigned);
          broken = broken | (lanes & mayWrap);
        });
  }

  if (const Value moves = run.active() & steps.nonZero; mayHold(moves)) {
    Value within = bit(false);
    if (offset.addressSpace == FatPointer) {
      const BufferDescriptor descriptor = BufferDescriptor::decode(
          run.program.target, run[offset.base[1]].bits, run[offset.base[2]].bits);
      within = staysWithin(zext(base.bits, 64), descriptor.records, steps);
    } else {
      result.origin = run.resolve(base, offset.addressSpace, moves);
      run.forEachObject(result.origin, moves, [&](const Object &object, const Value &lanes) {
        const Value stays = staysWithin(run.offsetIn(object, base.bits), object.size, steps);
        within = either(within, result.origin.asConstant() ? stays : lanes & stays);
      });
    }
    broken = either(broken, steps.nonZero & ~within);
  }
  if (mayHold(broken))
    result.poison = either(result.poison, run.inActive(broken & ~result.opaque));
  run[offset.result] = std::move(result);
}

void execute(Run &run, const CastPointer &cast) {
  const auto isSegment = [](AddressSpace space) { return space == Lds || space == Private; };
  const Cell &pointer = run[cast.pointer];
  const Value placed = isPlaced(pointer.origin);
  Cell result = pointer;
  Value known = bit(true);
  if (isSegment(cast.from)) {
    const uint64_t aperture =
        cast.from == Lds ? platform::sharedAperture : platform::privateAperture;
    const Value isNull = ~placed & eq(pointer.bits, segmentNull);
    result.bits = select(isNull, u64(0), zext(pointer.bits, 64) | aperture);
    result.origin =
        select(isNull, originNumber(NoObject), run.resolve(pointer, cast.from, run.active()));
    // Below its object a pointer may or may not have wrapped.
    Value above = bit(false);
    run.forEachObject(result.origin, run.active(), [&](const Object &object, const Value &lanes) {
      if (object.space == (cast.from == Lds ? Space::Lds : Space::Private))
        above = above | (lanes & (~placed | ult(run.offsetIn(object, pointer.bits), INT32_MAX)));
    });
    known = isNull | above;
  } else if (isSegment(cast.to)) {
    const Value isNull = ~placed & eq(pointer.bits, 0);
    result.bits = select(isNull, u32(segmentNull), trunc(pointer.bits, 32));
    // A pointer has no meaning in a segment that its object is not in.
    const Value fits =
        isNull | inSegment(run, pointer.origin, cast.to == Lds ? Space::Lds : Space::Private);
    result.poison = either(result.poison, run.inActive(~fits));
  } else if (cast.from == Constant32) {
    result.bits = concat(u32(run.frame->function->constant32HighBits), pointer.bits);
  } else if (cast.to == Constant32) {
    result.bits = trunc(pointer.bits, 32);
    known = ~placed;
  } else if (cast.from == Flat) {
    known = ~(inSegment(run, pointer.origin, Space::Lds) |
              inSegment(run, pointer.origin, Space::Private));
  }
  result.opaque = either(result.opaque, run.inActive(~known));
  run[cast.result] = std::move(result);
}

void execute(Run &run, const IsInSpace &test) {
  const Cell &pointer = run[test.pointer];
  const auto inAperture = [&](uint64_t aperture) {
    return eq(lshr(pointer.bits, 32), aperture >> 32);
  };
  Cell result{
      inAperture(test.space == Space::Lds ? platform::sharedAperture : platform::privateAperture)};
  result.inheritTaint(pointer);
  // The compiler answers from where the pointer comes from, the hardware from its bits.
  const Value known = select(isPlaced(pointer.origin), placedWithin(run, pointer, 1),
                             eq(result.bits, inSegment(run, pointer.origin, test.space)) &
                                 (result.bits | ult(pointer.bits, mappedAddressLimit)));
  result.opaque = either(result.opaque, run.inActive(~known));
  run[test.result] = std::move(result);
}

} // namespace addrfuzz::interpreter
