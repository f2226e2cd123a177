#include "fuzz/generator/integers.h"

#include "fuzz/generator/objects.h"

#include <algorithm>
#include <bit>

namespace addrfuzz::generator {
namespace {

using Compute = Value (*)(const Value &, RightSide);

/// A flag, and in which lanes it would make the result poison.
struct Flag {
  std::string_view text;
  Compute fails = nullptr;
  unsigned firstRelease = 15;
};

struct BinaryRow {
  std::string_view name;
  Compute compute;
  std::array<Flag, 2> flags{};
  bool isIntrinsic = false;
};

template <Compute shift, Compute back>
Value losesBits(const Value &value, RightSide amount) {
  return ne(back(shift(value, amount), amount), value);
}

Value sharesBits(const Value &left, RightSide right) { return ne(left & right, 0); }

constexpr BinaryRow binaryRows[] = {
    {"add", operator+, {{{" nuw", addOverflowsUnsigned}, {" nsw", addOverflowsSigned}}}},
    {"sub", operator-, {{{" nuw", ult}, {" nsw", subOverflowsSigned}}}},
    {"mul", operator*, {{{" nuw", mulOverflowsUnsigned}, {" nsw", mulOverflowsSigned}}}},
    {"shl", shl, {{{" nuw", losesBits<shl, lshr>}, {" nsw", losesBits<shl, ashr>}}}},
    {"lshr", lshr, {{{" exact", losesBits<lshr, shl>}}}},
    {"ashr", ashr, {{{" exact", losesBits<ashr, shl>}}}},
    {"and", operator& }, {"or", operator|, {{{" disjoint", sharesBits, 18}}}},
     {
         "xor",
         operator^ },
         {"udiv", udiv},
         {"urem", urem},
         {"umin", umin, {}, true},
         {"smax", smax, {}, true},
    };

constexpr std::pair<std::string_view, Compute> predicateRows[] = {
    {"eq", eq}, {"ne", ne}, {"ult", ult}, {"uge", uge}, {"slt", slt}, {"sge", sge}};

template <typename Make>
std::vector<Value> sampled(size_t count, Make make) {
  std::vector<Value> samples;
  samples.reserve(count);
  for (size_t index = 0; index < count; ++index)
    samples.push_back(make(index));
  return samples;
}

std::vector<Value> computed(Compute compute, const Integer &left, const Integer &right) {
  return sampled(std::max(left.samples.size(), right.samples.size()),
                 [&](size_t index) { return compute(left.sample(index), right.sample(index)); });
}

/// Whether to write a flag that `fails` in no lane of any sample.
template <typename Fails>
bool setsFlag(Draft &draft, unsigned firstRelease, size_t samples, Fails fails) {
  if (!draft.may(Feature::WrapFlags) || !draft.choices.chance(draft.flagChance) ||
      draft.release() < firstRelease)
    return false;
  for (size_t index = 0; index < samples; ++index)
    if (mayHold(fails(index)))
      return false;
  draft.note(Feature::WrapFlags);
  return true;
}

} // namespace

std::vector<Value> uniformSamples(unsigned width, const PerLaunch &numbers) {
  return sampled(launchCount, [&](size_t index) { return Value::constant(width, numbers[index]); });
}

const Integer &adopt(Draft &draft, std::string text, unsigned width, std::vector<Value> samples) {
  return draft.integers.emplace_back(std::move(text), width, std::move(samples));
}

const Integer &constant(Draft &draft, unsigned width, uint64_t bits) {
  std::string text = width > 1         ? std::to_string(signExtend(bits, width))
                     : (bits & 1) != 0 ? "true"
                                       : "false";
  return adopt(draft, std::move(text), width, {Value::constant(width, bits)});
}

std::string loadFromTable(Draft &draft, const std::string &type, const InputWord &word) {
  if (!draft.tablePointer)
    draft.tablePointer = &newArgumentObject(draft, AddressSpace::Constant);
  const uint64_t offset = 8 * draft.table.size();
  draft.table.push_back(word);
  draft.tablePointer->object->cover(draft.tablePointer->offset + offset, 8);
  const std::string slot =
      draft.emit(pointerType(AddressSpace::Constant), "getelementptr inbounds i8, {}, i64 {}",
                 draft.tablePointer->operand(), offset);
  return draft.emit(type, "load {}, ptr addrspace(4) {}, align 8", type, slot);
}

const Integer &input(Draft &draft, unsigned width, const PerLaunch &numbers) {
  const InputWord word{std::bit_ceil(width / 8),
                       perLaunch([&](unsigned at) { return numbers[at] & lowBits(width); })};
  std::string text = draft.tries(Feature::LoadedValues)
                         ? loadFromTable(draft, integerType(width), word)
                         : draft.addArgument(integerType(width), {word});
  return adopt(draft, std::move(text), width, uniformSamples(width, numbers));
}

const Integer &binary(Draft &draft, Binary operation, const Integer &left, const Integer &right) {
  const BinaryRow &row = binaryRows[static_cast<size_t>(operation)];
  std::vector<Value> samples = computed(row.compute, left, right);
  const std::string type = integerType(left.width);
  std::string flags;
  for (const Flag &flag : row.flags) {
    const auto fails = [&](size_t at) { return flag.fails(left.sample(at), right.sample(at)); };
    if (flag.fails && setsFlag(draft, flag.firstRelease, samples.size(), fails))
      flags += flag.text;
  }
  std::string text = row.isIntrinsic ? draft.call(type, fmt::format("{}.{}", row.name, type),
                                                  {{type, left.text}, {type, right.text}})
                                     : draft.emit(type, "{}{} {} {}, {}", row.name, flags, type,
                                                  left.text, right.text);
  return adopt(draft, std::move(text), left.width, std::move(samples));
}

const Integer &binary(Draft &draft, Binary operation, const Integer &left, uint64_t right) {
  return binary(draft, operation, left, constant(draft, left.width, right));
}

const Integer &resize(Draft &draft, const Integer &value, unsigned width, bool isSigned) {
  if (width == value.width)
    return value; // NOLINT(bugprone-return-const-ref-from-parameter): the draft owns it.
  const std::vector<Value> &from = value.samples;
  std::vector<Value> to = sampled(from.size(), [&](size_t at) {
    return isSigned ? sext(from[at], width) : zext(from[at], width);
  });
  std::string operation = width < value.width ? "trunc" : isSigned ? "sext" : "zext";
  if (width < value.width) {
    for (const auto &[flag, extend] : {std::pair(" nuw", &zext), std::pair(" nsw", &sext)})
      if (setsFlag(draft, 19, to.size(),
                   [&](size_t at) { return ne(extend(to[at], value.width), from[at]); }))
        operation += flag;
  } else if (!isSigned &&
             setsFlag(draft, 18, to.size(), [&](size_t at) { return isNegative(from[at]); })) {
    operation += " nneg";
  }
  std::string text =
      draft.emit(integerType(width), "{} i{} {} to i{}", operation, value.width, value.text, width);
  return adopt(draft, std::move(text), width, std::move(to));
}

const Integer &compare(Draft &draft, Predicate predicate, const Integer &left,
                       const Integer &right) {
  const auto &[name, compute] = predicateRows[static_cast<size_t>(predicate)];
  return adopt(draft,
               draft.emit("i1", "icmp {} i{} {}, {}", name, left.width, left.text, right.text), 1,
               computed(compute, left, right));
}

const Integer &choose(Draft &draft, const Integer &condition, const Integer &ifTrue,
                      const Integer &ifFalse) {
  const size_t count =
      std::max({condition.samples.size(), ifTrue.samples.size(), ifFalse.samples.size()});
  std::string text = draft.emit(integerType(ifTrue.width), "select i1 {0}, i{1} {2}, i{1} {3}",
                                condition.text, ifTrue.width, ifTrue.text, ifFalse.text);
  return adopt(draft, std::move(text), ifTrue.width, sampled(count, [&](size_t at) {
                 return select(condition.sample(at), ifTrue.sample(at), ifFalse.sample(at));
               }));
}

const Variable &asVariable(Draft &draft, const Integer &value, bool isSigned) {
  // With the sign bit flipped, signed numbers are ordered like unsigned ones.
  const uint64_t bias = isSigned ? uint64_t{1} << (value.width - 1) : 0;
  Variable variable{&value, isSigned};
  variable.low.fill(UINT64_MAX);
  for (size_t index = 0; index < std::max<size_t>(value.samples.size(), launchCount); ++index) {
    const Value &sample = value.sample(index);
    uint64_t &low = variable.low[index % launchCount], &high = variable.high[index % launchCount];
    const unsigned lanes = sample.asConstant() ? 1 : draft.groupSize;
    for (unsigned lane = 0; lane < lanes; ++lane) {
      low = std::min(low, sample.lane(lane) ^ bias);
      high = std::max(high, sample.lane(lane) ^ bias);
    }
  }
  for (unsigned launch = 0; launch < launchCount; ++launch) {
    variable.low[launch] -= bias;
    variable.high[launch] -= bias;
  }
  return draft.variables.emplace_back(variable);
}

} // namespace addrfuzz::generator
