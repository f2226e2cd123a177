#include "oracle/interpreter/builder.h"

#include <algorithm>

namespace addrfuzz::interpreter {

using enum IntegerOp;

unsigned widthOf(const Slots &integer) {
  unsigned width = 0;
  for (const Slot slot : integer)
    width += slot.width;
  return width;
}

void append(Slots &to, const Slots &more) { to.insert(to.end(), more.begin(), more.end()); }

Slots Builder::fresh(const Shape &shape) {
  Slots slots;
  for (const Span span : shape)
    slots.push_back(fresh(span.width));
  return slots;
}

Slot Builder::literal(unsigned width, Literal contents) {
  contents.slot = fresh(width);
  return function.literals.emplace_back(contents).slot;
}

Slots Builder::number(unsigned width, uint64_t bits) {
  Slots slots;
  for (const Span span : integerShape(width)) {
    const uint64_t part = span.bitOffset == 0 ? bits & lowBits(span.width) : 0;
    Slot &slot = numbers_[{span.width, part}];
    if (!slot) {
      slot = literal(span.width, {.bits = part});
      numberInSlot_[slot.index] = part;
    }
    slots.push_back(slot);
  }
  return slots;
}

std::optional<uint64_t> Builder::constantIn(const Slots &integer) const {
  const auto found =
      integer.size() == 1 ? numberInSlot_.find(integer[0].index) : numberInSlot_.end();
  return found == numberInSlot_.end() ? std::nullopt : std::optional(found->second);
}

Slots Builder::compute(IntegerOp op, const Slots &left, const Slots &right, Flags flags) {
  Slots result = fresh(integerShape(widthOf(left)));
  emit(Integer{op, flags, result, left, right});
  return result;
}

Slots Builder::compute(IntegerOp op, const Slots &left, uint64_t right) {
  return compute(op, left, number(widthOf(left), right));
}

Slots Builder::resize(const Slots &value, unsigned width, IntegerOp extension, Flags flags) {
  const unsigned from = widthOf(value);
  if (from == width)
    return value;
  if (const auto bits = constantIn(value);
      bits && from < width && width <= 64 && !flags.nonNegative)
    return number(width, extension == SExt ? signExtend(*bits, from) : *bits);
  Slots result = fresh(integerShape(width));
  emit(Integer{width < from ? Trunc : extension, flags, result, value});
  return result;
}

Slots Builder::compare(Predicate predicate, const Slots &left, const Slots &right, bool sameSign) {
  const Slot result = fresh(1);
  emit(Compare{predicate, sameSign, result, left, right});
  return {result};
}

Slots Builder::compare(Predicate predicate, const Slots &left, uint64_t right) {
  return compare(predicate, left, number(widthOf(left), right));
}

Slots Builder::choose(const Slots &condition, const Slots &ifTrue, const Slots &ifFalse) {
  Slots result;
  for (size_t index = 0; index < ifTrue.size(); ++index)
    emit(Select{result.emplace_back(fresh(ifTrue[index].width)), condition[0], ifTrue[index],
                ifFalse[index]});
  return result;
}

Slots Builder::poisonIf(const Slots &condition, const Slots &value) {
  Slots result;
  for (const Slot part : value)
    emit(PoisonIf{result.emplace_back(fresh(part.width)), part, condition[0]});
  return result;
}

Slots Builder::reshape(const Slots &value, const Shape &from, const Shape &to) {
  Slots result;
  for (const Span wanted : to) {
    std::vector<Splice::Piece> pieces;
    const unsigned end = wanted.bitOffset + wanted.width;
    for (unsigned at = wanted.bitOffset; at < end; at += pieces.back().width) {
      const auto span = std::ranges::partition_point(
          from, [at](Span before) { return before.bitOffset + before.width <= at; });
      const bool gap = span == from.end() || span->bitOffset > at;
      const unsigned stop = span == from.end() ? end : span->bitOffset + (gap ? 0 : span->width);
      const auto width = static_cast<uint8_t>(std::min(end, stop) - at);
      pieces.push_back({gap ? number(width, 0)[0] : value[span - from.begin()],
                        static_cast<uint8_t>(gap ? 0 : at - span->bitOffset), width});
    }
    if (pieces.size() == 1 && pieces[0].from.width == wanted.width)
      result.push_back(pieces[0].from);
    else
      emit(Splice{result.emplace_back(fresh(wanted.width)), std::move(pieces)});
  }
  return result;
}

Slots Builder::bitsOf(const Slots &integer, unsigned lowBit, unsigned width) {
  return reshape(integer, integerShape(widthOf(integer)), integerShape(width, lowBit));
}

Slots Builder::join(std::span<const Slots> pieces) {
  Slots all;
  Shape shape;
  unsigned width = 0;
  for (const Slots &piece : pieces) {
    for (const Slot slot : piece) {
      all.push_back(slot);
      shape.push_back({width, slot.width});
      width += slot.width;
    }
  }
  return reshape(all, shape, integerShape(width));
}

Slots Builder::minOrMax(Predicate less, bool greater, const Slots &left, const Slots &right) {
  return choose(compare(less, left, right), greater ? right : left, greater ? left : right);
}

Slots Builder::overflows(IntegerOp op, bool isSigned, const Slots &left, const Slots &right) {
  using enum Predicate;
  if (op == Shl)
    return compare(Ne, compute(isSigned ? AShr : LShr, compute(Shl, left, right), right), left);
  return compare(op == Add   ? (isSigned ? SAddOverflows : UAddOverflows)
                 : op == Sub ? (isSigned ? SSubOverflows : Ult)
                             : (isSigned ? SMulOverflows : UMulOverflows),
                 left, right);
}

Slots Builder::saturating(IntegerOp op, bool isSigned, const Slots &left, const Slots &right) {
  const unsigned width = widthOf(left);
  Slots limit = resize(number(1, op == Sub && !isSigned ? 0 : 1), width, SExt);
  if (isSigned)
    limit = compute(Xor, compute(LShr, limit, 1), compute(AShr, left, width - 1));
  return choose(overflows(op, isSigned, left, right), limit, compute(op, left, right));
}

Slots Builder::funnelShift(bool left, const Slots &high, const Slots &low, const Slots &amount) {
  const unsigned width = widthOf(high);
  if (width == 1)
    return left ? high : low;
  // Shifting in two goes keeps each amount below the width.
  const Slots by = compute(URem, amount, width), rest = compute(Sub, number(width, width - 1), by);
  return left ? compute(Or, compute(Shl, high, by), compute(LShr, compute(LShr, low, 1), rest))
              : compute(Or, compute(LShr, low, by), compute(Shl, compute(Shl, high, 1), rest));
}

Slots Builder::reverse(const Slots &value, unsigned unitBits) {
  std::vector<Slots> units;
  for (unsigned top = widthOf(value); top != 0; top -= unitBits)
    units.push_back(bitsOf(value, top - unitBits, unitBits));
  return join(units);
}

Slots Builder::bitField(bool isSigned, const Slots &value, const Slots &offset,
                        const Slots &width) {
  const unsigned bits = widthOf(value);
  const IntegerOp down = isSigned ? AShr : LShr;
  const Slots size = compute(And, resize(width, bits), bits - 1);
  const Slots above = compute(Sub, number(bits, bits), size);
  const Slots low = compute(down, value, compute(And, resize(offset, bits), bits - 1));
  return choose(compare(Predicate::Eq, size, 0), number(bits, 0),
                compute(down, compute(Shl, low, above), above));
}

Slots Builder::permuteBytes(const Slots &high, const Slots &low, const Slots &selectors) {
  const Slots both = join(std::array{low, high});
  std::vector<Slots> bytes;
  for (unsigned at = 0; at < 32; at += 8) {
    const Slots selector = resize(bitsOf(selectors, at, 8), 64);
    const auto shifted = [&](const Slots &by, unsigned width) {
      return resize(compute(LShr, both, by), width);
    };
    const Slots sign =
        resize(shifted(compute(Add, compute(Shl, compute(And, selector, 3), 4), 15), 1), 8, SExt);
    const Slots constant = resize(compare(Predicate::Ne, selector, 12), 8, SExt);
    bytes.push_back(choose(compare(Predicate::Ult, selector, 8),
                           shifted(compute(Shl, selector, 3), 8),
                           choose(compare(Predicate::Ult, selector, 12), sign, constant)));
  }
  return join(bytes);
}

Slots Builder::special(ReadSpecial::Which which, unsigned axis) {
  const Slot result = fresh(32);
  emit(ReadSpecial{which, static_cast<uint8_t>(axis), result});
  return {result};
}

Slots Builder::ballot(const Slots &condition, unsigned width) {
  const Slot result = fresh(width);
  emit(Ballot{result, condition[0]});
  return {result};
}

Slots Builder::readLane(const Slots &value, const Slots &lane) {
  Slots result;
  for (const Slot part : value)
    emit(ReadLane{result.emplace_back(fresh(part.width)), part, lane[0]});
  return result;
}

Slots Builder::readFirstLane(const Slots &value) {
  return readLane(value, resize(compute(TrailingZeros, ballot(number(1, 1), 64)), 32));
}

void Builder::requireUniform(const Slots &value) {
  for (const Slot part : value)
    emit(Require{Require::That::Uniform, part, "an operand that must be uniform is not"});
}

} // namespace addrfuzz::interpreter
