#include "fuzz/generator/pointer_uses.h"

#include "fuzz/generator/output.h"

#include <algorithm>

namespace addrfuzz::generator {

const Pointer &adoptPointer(Draft &draft, Pointer pointer) {
  pointer.serial = draft.serial();
  const Pointer &kept = draft.pointers.emplace_back(std::move(pointer));
  draft.scope.pointers.push_back(&kept);
  if (draft.function.number == 0 && draft.may(Feature::DebugInfo) &&
      draft.tries(Feature::DebugRecords)) {
    const std::string variable = fmt::format(
        R"(!DILocalVariable(name: "p{}", scope: {}, type: !DIBasicType(name: "pointer", size: {}, encoding: DW_ATE_address)))",
        kept.serial, subprogramMark, pointerBits(kept.space));
    const std::string location =
        fmt::format("!DILocation(line: {}, scope: {})", kept.serial, subprogramMark);
    if (draft.release() >= 19) {
      draft.line("  #dbg_value({}, {}, !DIExpression(), {})", kept.operand(), variable, location);
    } else {
      draft.call(
          "void", "dbg.value",
          {{"metadata", kept.operand()}, {"metadata", variable}, {"metadata", "!DIExpression()"}});
      draft.function.body.insert(draft.function.body.size() - 1, ", !dbg " + location);
    }
  }
  return kept;
}

void exposePointer(Draft &draft) {
  if (!draft.may(Feature::ExposedPointers))
    return;
  // Where the compiler puts an object is its own business.
  std::vector<const Pointer *> all;
  std::ranges::copy_if(draft.scope.pointers, std::back_inserter(all),
                       [](const Pointer *pointer) { return !pointer->object->isPlaced(); });
  if (all.empty() || !draft.tries(Feature::ExposedPointers))
    return;
  Choices &choices = draft.choices;
  // The same use twice invites a pass to keep the first result.
  if (!choices.chance(policy::repeatsExposed) || std::ranges::count(all, draft.lastExposed) == 0) {
    draft.lastExposed = choices.pick(all);
    draft.lastExposure = choices.below(4);
  }
  const Pointer &pointer = *draft.lastExposed;
  const unsigned bits = pointerBits(pointer.space);
  std::erase_if(all, [&](const Pointer *other) {
    return other->object != pointer.object || other->space != pointer.space;
  });
  switch (draft.lastExposure) {
  case 0: {
    const Type number = integers(choices.pick(std::array{32U, 64U, bits}));
    return observe(draft, number,
                   draft.emit(number.text, "ptrtoint {} to {}", pointer.operand(), number.text));
  }
  case 1: {
    const std::string_view predicate = choices.pick(std::array{"eq", "ne", "ult", "uge"});
    const std::string holds =
        draft.emit("i1", "icmp {} {}, {}", predicate, pointer.operand(), choices.pick(all)->text);
    return observe(draft, integers(32), draft.emit("i32", "zext i1 {} to i32", holds));
  }
  default:
    return storeToOutput(draft, {.text = pointerType(pointer.space), .bytes = bits / 8},
                         pointer.text);
  }
}

} // namespace addrfuzz::generator
