#include "fuzz/generator/output.h"

#include "fuzz/generator/free_index.h"
#include "fuzz/generator/solve.h"

#include <bit>

namespace addrfuzz::generator {
namespace {

std::string resized(Draft &draft, const std::string &value, unsigned from, unsigned to) {
  if (from == to)
    return value;
  const std::string_view operation = to < from ? "trunc" : draft.choices.coin() ? "sext" : "zext";
  return draft.emit(integerType(to), "{} i{} {} to i{}", operation, from, value, to);
}

void fold(Draft &draft, const std::string &word) {
  Debts &debts = draft.debts;
  // Alternating keeps two swapped values from giving the same sum.
  debts.checksum = debts.checksum.empty() ? word
                                          : draft.emit("i32", "{} i32 {}, {}",
                                                       debts.checksumLoads % 2 == 0 ? "xor" : "sub",
                                                       debts.checksum, word);
  if (++debts.checksumLoads == policy::loadsPerOutput)
    storeChecksum(draft);
}

/// Empty if the whole vector is to be used. llc turns a variable index into an address in memory or
/// among registers.
std::string elementIndex(Draft &draft, const Type &type) {
  const auto any = [&](unsigned /*launch*/) { return draft.choices.below(type.count); };
  if (!draft.tries(Feature::IndexedElements))
    return draft.tries(Feature::PartialUses) ? std::to_string(any(0)) : "";
  Linear index{perLaunch(any)};
  if (draft.choices.coin())
    index = Linear{.terms = {Term{&freeIndex(draft, true, type.count - 1), 1}}}.startingAt({});
  return solve(draft, 32, index, newRecipe(draft, 1).forIndex(1)).text;
}

} // namespace

std::string makeData(Draft &draft, const Type &type, bool perLane) {
  std::string data = constantOf(type, draft.choices);
  if (!perLane || type.kind != Type::Kind::Integer)
    return data;
  std::string own = draft.lane->value->text;
  if (draft.iteration)
    own = draft.emit("i32", "sub i32 {}, {}", own, draft.iteration->text);
  own = resized(draft, own, 32, type.elementBits);
  const Type element = integers(type.elementBits);
  own = draft.emit(element.text, "xor {} {}, {}", element.text, own,
                   constantOf(element, draft.choices));
  if (!type.isVector())
    return own;
  return draft.emit(type.text, "insertelement {} {}, {} {}, i32 0", type.text, data, element.text,
                    own);
}

std::string outputSlot(Draft &draft, unsigned bytes) {
  const std::string global = pointerType(AddressSpace::Global);
  const unsigned pitch = std::bit_ceil(bytes), row = pitch * draft.groupSize;
  std::string &column = draft.outputColumns[std::countr_zero(pitch)];
  if (column.empty())
    draft.atKernelEntry([&] {
      column = draft.emit(global, "getelementptr inbounds [{} x i8], {}, i32 {}", pitch,
                          draft.output->operand(), draft.lane->value->text);
    });
  const uint64_t start = (draft.outputBytes + pitch - 1) / pitch * pitch;
  draft.outputBytes = start + row * (draft.iteration ? policy::maxTrips : 1);
  draft.output->object->cover(draft.output->offset, draft.outputBytes);
  std::string slot = column;
  if (draft.iteration)
    slot = draft.emit(global, "getelementptr inbounds [{} x i8], {} {}, i32 {}", row, global, slot,
                      draft.iteration->text);
  if (start == 0)
    return slot;
  return draft.emit(global, "getelementptr inbounds i8, {} {}, i64 {}", global, slot, start);
}

void storeToOutput(Draft &draft, const Type &type, const std::string &value) {
  const std::string slot = outputSlot(draft, type.bytes);
  draft.line("store {} {}, ptr addrspace(1) {}, align {}", type.text, value, slot,
             std::bit_ceil(type.bytes));
}

void observe(Draft &draft, const Type &type, const std::string &value) {
  if (type.isAggregate() && draft.tries(Feature::PartialUses)) {
    const unsigned index = draft.choices.below(std::max<size_t>(type.count, type.members.size()));
    const Type &member = type.members[index % type.members.size()];
    return observe(draft, member,
                   draft.emit(member.text, "extractvalue {} {}, {}", type.text, value, index));
  }
  if (type.kind != Type::Kind::Integer)
    return storeToOutput(draft, type, value);
  if (const std::string index = type.isVector() ? elementIndex(draft, type) : ""; !index.empty())
    return observe(
        draft, integers(type.elementBits),
        draft.emit(type.element, "extractelement {} {}, i32 {}", type.text, value, index));
  if (type.isVector() || type.elementBits > 64)
    return storeToOutput(draft, type, value);
  if (type.elementBits > 32)
    fold(draft, resized(draft, draft.emit(type.text, "lshr {} {}, 32", type.text, value),
                        type.elementBits, 32));
  if (type.elementBits <= 32 || !draft.tries(Feature::PartialUses))
    fold(draft, resized(draft, value, type.elementBits, 32));
}

void storeChecksum(Draft &draft) {
  if (!draft.debts.checksum.empty())
    storeToOutput(draft, integers(32), std::exchange(draft.debts.checksum, {}));
  draft.debts.checksumLoads = 0;
}

} // namespace addrfuzz::generator
