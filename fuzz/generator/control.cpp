#include "fuzz/generator/control.h"

#include "fuzz/generator/free_index.h"
#include "fuzz/generator/output.h"
#include "fuzz/generator/pointer_uses.h"

#include <algorithm>

namespace addrfuzz::generator {
namespace {

void inRegion(Draft &draft, const Writer &write) {
  const InnerScope scope(draft);
  Debts outer = std::exchange(draft.debts, {});
  ++draft.nesting;
  write();
  settleDebts(draft);
  --draft.nesting;
  draft.debts = std::move(outer);
}

/// Turns each name that `text` takes from other functions into a parameter. LDS variables become
/// parameters too: older releases allocate those that a callee names in every kernel of a module.
void findParameters(const Draft &draft, std::string &text, std::string &parameters,
                    std::string &arguments) {
  const std::string lds = "@" + draft.name + ".lds";
  std::vector<size_t> seen;
  for (size_t at = 0; (at = text.find_first_of("%@", at)) != std::string::npos; ++at) {
    const bool isLds = text.compare(at, lds.size(), lds) == 0;
    if (!isLds && (text[at] == '@' || text.compare(at, 6, "%entry") == 0))
      continue;
    const size_t digits = at + (isLds ? lds.size() : 2);
    const size_t end = text.find_first_not_of("0123456789", digits);
    const size_t number = std::stoul(text.substr(digits, end - digits));
    const Symbol &symbol = draft.symbols[number];
    if (symbol.function == draft.function.number)
      continue;
    const std::string outside = text.substr(at, end - at);
    const std::string inside = isLds ? fmt::format("%l{}", number) : outside;
    text.replace(at, end - at, inside);
    if (std::ranges::count(seen, number) != 0)
      continue;
    const std::string_view comma = seen.empty() ? "" : ", ";
    parameters += fmt::format("{}{} {}", comma, symbol.type, inside);
    arguments += fmt::format("{}{} {}", comma, symbol.type, outside);
    seen.push_back(number);
  }
}

const Integer &countOfIterations(Draft &draft, const std::string &name, unsigned width,
                                 uint64_t first, unsigned trips) {
  std::vector<Value> samples;
  for (unsigned trip = 0; trip < trips; ++trip)
    samples.insert(samples.end(), launchCount, Value::constant(width, first + trip));
  return adopt(draft, name, width, std::move(samples));
}

} // namespace

void settleDebts(Draft &draft) {
  for (const Writer &readBack : std::exchange(draft.debts.readsBack, {}))
    readBack();
  storeChecksum(draft);
}

void leaveEntryBlock(Draft &draft) {
  const Integer &zero = input(draft, 32, {});
  const Integer &goesOn = compare(draft, Predicate::Eq, zero, constant(draft, 32, 0));
  const std::string rest = draft.newBlock(), exit = draft.newBlock();
  draft.line("br i1 {}, label {}, label {}", goesOn.text, rest, exit);
  draft.startBlock(exit);
  draft.line("ret void");
  draft.startBlock(rest);
}

void inBranch(Draft &draft, const Writer &write) {
  Choices &choices = draft.choices;
  const bool hasElse = choices.chance(policy::elseBranch);
  const Integer &condition = choices.coin() || hasElse
                                 ? anyCondition(draft, choices.fork())
                                 : conditionThatIs(draft, true, choices.fork());
  const std::string first = draft.newBlock(), join = draft.newBlock();
  const std::string second = hasElse ? draft.newBlock() : join;
  draft.line("br i1 {}, label {}, label {}", condition.text, first, second);
  for (const std::string &arm : {first, second}) {
    if (arm == join)
      continue;
    draft.startBlock(arm);
    inRegion(draft, write);
    draft.line("br label {}", join);
  }
  draft.startBlock(join);
}

void inCallee(Draft &draft, const Writer &write) {
  const std::string name = draft.newName("", "@" + draft.name + ".f");
  FunctionText caller = std::exchange(draft.function, {.number = draft.serial()});
  inRegion(draft, write);
  std::string blocks = draft.function.entry + draft.function.body, parameters, arguments;
  findParameters(draft, blocks, parameters, arguments);
  // The first 31 dwords go in registers.
  if (!parameters.empty() && draft.tries(Feature::StackArguments)) {
    const std::string padding = integers(32, draft.choices.pick(policy::argumentPaddings)).text;
    parameters.insert(0, padding + ", ");
    arguments.insert(0, padding + " zeroinitializer, ");
  }
  draft.function = std::move(caller);
  draft.callees.push_back(
      {fmt::format("define internal void {}({}) noinline", name, parameters), std::move(blocks)});
  draft.line("call void {}({})", name, arguments);
}

void inStackScope(Draft &draft, const Writer &write) {
  const std::string type = pointerType(AddressSpace::Private);
  const std::string saved = draft.call(type, "stacksave.p5", {});
  inRegion(draft, write);
  draft.call("void", "stackrestore.p5", {{type, saved}});
}

void inLoop(Draft &draft, unsigned trips, Induction induction,
            const std::function<void(const Linear &)> &write) {
  Choices &choices = draft.choices;
  const unsigned width = choices.below(4) == 0 ? 64 : 32;
  const uint64_t first = choices.chance(policy::countsUpToZero) ? -uint64_t{trips}
                         : choices.coin()                       ? 0
                                                                : choices.magnitude(1 << 30);
  const Integer &end = input(draft, width, Linear::constant(first + trips).base);
  const std::string type = integerType(width), next = draft.newName(type);
  const std::string before = draft.function.block, header = draft.newBlock(),
                    latch = draft.newBlock();
  draft.line("br label {}", header);
  draft.startBlock(header);
  const auto phi = [&](const std::string &of, const std::string &start, const std::string &later) {
    return draft.emit(of, "phi {} [ {}, {} ], [ {}, {} ]", of, start, before, later, latch);
  };
  const Integer &counter = countOfIterations(
      draft, phi(type, constant(draft, width, first).text, next), width, first, trips);
  const Linear iteration =
      Linear{.terms = {Term{}, {&asVariable(draft, counter, true), 1}}} - first;

  std::string advance;
  inRegion(draft, [&] {
    if (const Pointer *start = induction.start) {
      const std::string pointer = pointerType(start->space), later = draft.newName(pointer);
      const Pointer &carried =
          adoptPointer(draft, {phi(pointer, start->text, later), start->space, start->object,
                               start->offset + iteration * induction.step});
      advance = fmt::format("{} = getelementptr i8, {}, i{} {}", later, carried.operand(),
                            indexWidth(start->space), induction.step);
    }
    const Integer &low = resize(draft, counter, 32, true);
    draft.iteration = first == 0 ? &low : &binary(draft, Binary::Sub, low, first);
    write(iteration);
  });
  draft.iteration = nullptr;

  draft.line("br label {}", latch);
  draft.startBlock(latch);
  if (!advance.empty())
    draft.line("{}", advance);
  draft.line("{} = add{} {} {}, 1", next, choices.coin() ? " nsw" : "", type, counter.text);
  const std::string again =
      draft.emit("i1", "icmp {} {} {}, {}", choices.coin() ? "ne" : "slt", type, next, end.text);
  const std::string after = draft.newBlock();
  draft.line("br i1 {}, label {}, label {}", again, header, after);
  draft.startBlock(after);
}

void underPressure(Draft &draft, const Writer &write) {
  if (!draft.tries(Feature::RegisterPressure))
    return write();
  struct Held {
    std::string type, constraint, value;
  };
  std::vector<Held> held;
  const bool scalars = draft.choices.chance(policy::holdsScalars) || draft.vectorBudget == 0;
  const unsigned budget = !scalars                  ? draft.vectorBudget
                          : draft.scalarBudget != 0 ? draft.scalarBudget
                                                    : policy::allScalars;
  // Ever smaller pieces fill the gaps that the larger ones leave.
  for (unsigned left = budget; left > 0;) {
    const unsigned count = 3 * left > 2 * budget ? 8 : 3 * left > budget ? 2 : 1;
    held.push_back({integers(32, count).text, scalars ? "s" : "v"});
    left -= count;
  }
  if (scalars && draft.options.target.waveSize == 64)
    held.push_back({"i64", "{vcc}"});
  else if (scalars)
    held.push_back({"i32", "{vcc_lo}"});
  for (Held &piece : held)
    piece.value = draft.emit(piece.type, R"(call {} asm sideeffect "", "={}"())", piece.type,
                             piece.constraint);
  write();
  for (const Held &piece : held)
    draft.line(R"(call void asm sideeffect "", "{}"({} {}))", piece.constraint, piece.type,
               piece.value);
}

} // namespace addrfuzz::generator
