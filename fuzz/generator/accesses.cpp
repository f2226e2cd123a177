#include "fuzz/generator/accesses.h"

#include "fuzz/generator/objects.h"
#include "fuzz/generator/output.h"
#include "fuzz/generator/pointers.h"

#include <algorithm>
#include <bit>

namespace addrfuzz::generator {
namespace {

using Operands = std::vector<std::pair<std::string, std::string>>;

const Pointer &pointerTo(Draft &draft, const Site &site) {
  return pointerAt(draft, *site.route.object, site.route.space, site.offset, site.recipe);
}

uint64_t trueAlignment(const Site &site) {
  return site.offset.alignment(site.route.object->alignment);
}

/// Mostly the type's own, if that holds.
uint64_t statedAlignment(Draft &draft, const Site &site) {
  const uint64_t known = trueAlignment(site);
  const uint64_t usual = std::min<uint64_t>(known, site.type.alignment);
  if (draft.choices.chance(policy::lowerAlignment))
    return draft.tries(Feature::Unaligned)
               ? std::max<uint64_t>(usual >> draft.choices.between(1, 2), 1)
               : std::min<uint64_t>(usual, 4);
  return draft.choices.below(4) == 0 ? known : usual;
}

bool lanesKeepApart(const Site &site) {
  const Object &object = *site.route.object;
  return object.kind == Object::Kind::Private || (object.laneTerm && object.laneTerm->variable);
}

/// Zero, or a multiple of `unit` that is at most the least of `limit`.
uint64_t constantWithin(Choices &choices, const Linear &limit, uint64_t most, uint64_t unit) {
  for (unsigned launch = 0; launch < launchCount; ++launch)
    most = std::min(most, limit.least(launch));
  return choices.coin() ? choices.magnitude(most, unit) : 0;
}

/// The descriptor, then the index if there is one, the offset and the scalar offset.
Operands bufferOperands(Draft &draft, const Site &site) {
  const Object &buffer = *site.route.object;
  Recipe recipe = site.recipe;
  Operands operands = {
      {buffer.rootIsPointer ? pointerType(AddressSpace::Resource) : "<4 x i32>", buffer.root}};
  const auto add = [&](const Linear &value, uint64_t stride) {
    operands.emplace_back("i32", solve(draft, 32, value, recipe.forIndex(stride)).text);
  };
  Linear offset = site.offset;
  if (const int64_t record = buffer.recordBytes; record != 0) {
    const Linear terms{.terms = offset.terms};
    const bool indexVaries = terms.slopesDivideBy(record);
    const auto part = [&](auto operation) {
      return perLaunch([&](unsigned at) { return operation(site.offset.least(at), record); });
    };
    add((indexVaries ? terms / record : Linear{}).startingAt(part(std::divides())), recipe.unit);
    offset = (indexVaries ? Linear{} : terms).startingAt(part(std::modulus()));
  }
  if (site.route.via == Via::ScalarBuffer) {
    add(offset, 1);
    return operands;
  }
  // Whether the range check counts the scalar offset is disputed, so only accesses in range get
  // one.
  Linear scalar;
  if (site.offset.liesIn(0, buffer.size, site.type.bytes) &&
      draft.tries(Feature::ScalarOffsets, recipe.choices)) {
    const uint64_t unit = std::min(std::bit_ceil(site.type.bytes), 8U);
    scalar = recipe.choices.coin()
                 ? Linear::constant(constantWithin(recipe.choices, offset, UINT32_MAX, unit))
                 : Linear{perLaunch([&](unsigned at) {
                     return recipe.choices.magnitude(offset.least(at), unit);
                   })};
  }
  add(offset - scalar, 1);
  recipe.hidesConstants = false;
  add(scalar, 1);
  return operands;
}

std::string bufferIntrinsic(const Site &site, std::string_view operation) {
  const Object &buffer = *site.route.object;
  if (site.route.via == Via::ScalarBuffer)
    return fmt::format("amdgcn.s.buffer.{}", operation);
  return fmt::format("amdgcn.{}{}.buffer.{}", buffer.recordBytes != 0 ? "struct" : "raw",
                     buffer.rootIsPointer ? ".ptr" : "", operation);
}

std::string callBuffer(Draft &draft, const Site &site, std::string_view operation, Operands data) {
  std::ranges::move(bufferOperands(draft, site), std::back_inserter(data));
  data.emplace_back("i32", "0");
  return draft.call(operation == "store" ? "void" : site.type.text,
                    bufferIntrinsic(site, fmt::format("{}.{}", operation, site.type.mangled())),
                    data);
}

/// What follows `load` or `store`, and what follows the pointer.
std::pair<std::string_view, std::string> qualifiers(Draft &draft, const Site &site) {
  if (suitsAtomics(draft, site) && draft.tries(Feature::OrderedAccesses))
    return {" atomic",
            fmt::format(" {}, align {}", draft.choices.coin() ? "unordered" : "monotonic",
                        site.type.bytes)};
  std::string tail = fmt::format(", align {}", statedAlignment(draft, site));
  if (draft.tries(Feature::Volatile))
    return {" volatile", tail};
  if (!site.route.object->writable && draft.tries(Feature::Invariant))
    tail += ", !invariant.load !{}";
  return {"", tail};
}

void copy(Draft &draft, const Pointer &to, uint64_t toAlignment, const Pointer &from,
          uint64_t fromAlignment, unsigned bytes) {
  const auto operand = [](const Pointer &pointer, uint64_t alignment) {
    return std::pair(pointerType(pointer.space),
                     fmt::format("align {} {}", alignment, pointer.text));
  };
  // LLVM says that it has no memmove for fat pointers.
  const bool moves = draft.choices.below(4) == 0 && to.space != AddressSpace::Fat &&
                     from.space != AddressSpace::Fat;
  draft.call("void",
             fmt::format("{}.p{}.p{}.i32", moves ? "memmove" : "memcpy", static_cast<int>(to.space),
                         static_cast<int>(from.space)),
             {operand(to, toAlignment),
              operand(from, fromAlignment),
              {"i32", std::to_string(bytes)},
              {"i1", "false"}});
}

void storeByIntrinsic(Draft &draft, const Site &site, const Pointer &pointer) {
  const uint64_t alignment = statedAlignment(draft, site);
  if (draft.choices.coin()) {
    const Pointer &source = newArgumentObject(draft, AddressSpace::Global);
    source.object->cover(source.offset, site.type.bytes);
    return copy(draft, pointer, alignment, source, 4, site.type.bytes);
  }
  draft.call("void", fmt::format("memset.p{}.i32", static_cast<int>(pointer.space)),
             {{pointerType(pointer.space), fmt::format("align {} {}", alignment, pointer.text)},
              {"i8", makeData(draft, integers(8), lanesKeepApart(site))},
              {"i32", std::to_string(site.type.bytes)},
              {"i1", "false"}});
}

std::string readModifyWrite(Draft &draft, const Pointer &pointer, std::string_view operation,
                            const Type &type, const std::string &data) {
  return draft.emit(type.text, R"(atomicrmw {} {}, {} {} syncscope("agent") monotonic, align {})",
                    operation, pointer.operand(), type.text, data, type.bytes);
}

void exchange(Draft &draft, const Site &site) {
  const Type &type = site.type;
  const Pointer &pointer = pointerTo(draft, site);
  // A weak exchange of equal values may fail or not, so only strong ones get the right value.
  const bool weak = draft.choices.chance(policy::weakExchange);
  const std::string expected =
      !weak && draft.choices.chance(policy::exchangeSucceeds)
          ? draft.emit(type.text, "load {}, {}, align {}", type.text, pointer.operand(), type.bytes)
          : constantOf(type, draft.choices);
  const std::string data = makeData(draft, type, true),
                    pair = fmt::format("{{ {}, i1 }}", type.text);
  const std::string both = draft.emit(
      pair, R"(cmpxchg{0} {1}, {2} {3}, {2} {4} syncscope("agent") monotonic monotonic, align {5})",
      weak ? " weak" : "", pointer.operand(), type.text, expected, data, type.bytes);
  observe(draft, type, draft.emit(type.text, "extractvalue {} {}, 0", pair, both));
  const std::string succeeded = draft.emit("i1", "extractvalue {} {}, 1", pair, both);
  const Type word = integers(32);
  const std::string ifSo = constantOf(word, draft.choices), ifNot = constantOf(word, draft.choices);
  observe(draft, word, draft.emit("i32", "select i1 {}, i32 {}, i32 {}", succeeded, ifSo, ifNot));
}

/// Loads with one of gfx1250's intrinsics, if one suits the site.
bool loadsSpecially(Draft &draft, const Site &site, const Pointer &pointer) {
  const Type &type = site.type;
  const bool isFlat = pointer.space == AddressSpace::Flat;
  if (type.element != "i32" || !std::has_single_bit(type.count) || type.count > 4 ||
      trueAlignment(site) < 4 || site.route.object->kind != Object::Kind::Global ||
      (!isFlat && pointer.space != AddressSpace::Global) || !draft.tries(Feature::SpecialLoads))
    return false;
  Operands operands = {{pointerType(pointer.space), pointer.text}, {"i32", "0"}};
  const bool inCluster = !isFlat && draft.choices.coin();
  if (inCluster)
    operands.emplace_back("i32", "0");
  const std::string_view kind = inCluster ? "cluster.load"
                                : isFlat  ? "flat.load.monitor"
                                          : "global.load.monitor";
  observe(draft, type,
          draft.call(type.text,
                     fmt::format("amdgcn.{}.b{}.{}", kind, 8 * type.bytes, type.mangled()),
                     operands));
  return true;
}

/// Nothing shows a wrong address here, but llc must select it.
void prefetch(Draft &draft, const Pointer &pointer) {
  if (pointerBits(pointer.space) == 64 && draft.tries(Feature::Prefetches))
    draft.call("void", fmt::format("prefetch.p{}", static_cast<int>(pointer.space)),
               {{pointerType(pointer.space), pointer.text},
                {"i32", "0"},
                {"i32", std::to_string(draft.choices.below(4))},
                {"i32", "1"}});
}

void barrier(Draft &draft) {
  draft.line(R"(fence syncscope("workgroup") release)");
  draft.call("void", "amdgcn.wave.barrier", {});
  draft.line(R"(fence syncscope("workgroup") acquire)");
}

} // namespace

void load(Draft &draft, const Site &site) {
  ++draft.accesses;
  if (site.route.via != Via::Pointer)
    return observe(draft, site.type, callBuffer(draft, site, "load", {}));
  const Pointer &pointer = pointerTo(draft, site);
  prefetch(draft, pointer);
  if (loadsSpecially(draft, site, pointer))
    return;
  if (draft.tries(Feature::MemoryIntrinsics)) {
    const Pointer slot{outputSlot(draft, site.type.bytes)};
    return copy(draft, slot, std::bit_ceil(site.type.bytes), pointer, statedAlignment(draft, site),
                site.type.bytes);
  }
  const auto [head, tail] = qualifiers(draft, site);
  observe(
      draft, site.type,
      draft.emit(site.type.text, "load{} {}, {}{}", head, site.type.text, pointer.operand(), tail));
}

void store(Draft &draft, const Site &site) {
  ++draft.accesses;
  if (site.route.via != Via::Pointer) {
    callBuffer(draft, site, "store",
               {{site.type.text, makeData(draft, site.type, lanesKeepApart(site))}});
    return;
  }
  const Pointer &pointer = pointerTo(draft, site);
  if (pointer.space == AddressSpace::Gds) {
    readModifyWrite(draft, pointer, "xchg", site.type, makeData(draft, site.type, true));
    return;
  }
  if (draft.objects.size() < policy::maxObjects && draft.tries(Feature::MemoryIntrinsics))
    return storeByIntrinsic(draft, site, pointer);
  const std::string data = makeData(draft, site.type, lanesKeepApart(site));
  const auto [head, tail] = qualifiers(draft, site);
  draft.line("store{} {} {}, {}{}", head, site.type.text, data, pointer.operand(), tail);
}

bool suitsAtomics(const Draft &draft, const Site &site) {
  const Type &type = site.type;
  const Object &object = *site.route.object;
  const bool fits = type.bytes == 4 || (type.bytes == 8 && site.route.via == Via::Pointer);
  return object.kind != Object::Kind::Private &&
         (lanesKeepApart(site) || (draft.groupSize == 1 && object.writable)) &&
         type.kind == Type::Kind::Integer && !type.isVector() && fits &&
         trueAlignment(site) >= type.bytes;
}

void update(Draft &draft, const Site &site, bool exchanges) {
  ++draft.accesses;
  const Type &type = site.type;
  if (exchanges && site.route.via == Via::Pointer)
    return exchange(draft, site);
  constexpr std::pair<std::string_view, std::string_view> operations[] = {
      {"add", "add"}, {"add", "add"}, {"sub", "sub"},   {"xchg", "swap"}, {"and", "and"},
      {"or", "or"},   {"xor", "xor"}, {"umax", "umax"}, {"min", "smin"}};
  const auto [inIr, inBuffers] = draft.choices.pick(operations);
  const std::string data = makeData(draft, type, true);
  std::string old;
  if (site.route.via == Via::Pointer) {
    old = readModifyWrite(draft, pointerTo(draft, site), inIr, type, data);
  } else {
    Operands operands = {{type.text, data}};
    if (exchanges)
      operands.emplace_back(type.text, constantOf(type, draft.choices));
    old = callBuffer(draft, site, fmt::format("atomic.{}", exchanges ? "cmpswap" : inBuffers),
                     operands);
  }
  if (site.route.object->isPlaced() || !draft.choices.chance(policy::dropsAtomicResult))
    observe(draft, type, old);
}

void copyWithLds(Draft &draft, const Site &site, Object &lds, const Linear &target) {
  ++draft.accesses;
  const bool isAsync = draft.may(Feature::AsyncCopies);
  const uint64_t pitch = lds.laneTerm->steepness();
  // The immediate counts for both addresses.
  Site source = site;
  uint64_t immediate = constantWithin(draft.choices, target, 2047, pitch);
  if (const Object &from = *site.route.object;
      from.recordBytes != 0 || !(site.offset - immediate).liesIn(0, from.size))
    immediate = 0;
  source.offset = site.offset - immediate;
  Recipe recipe = newRecipe(draft, pitch);
  recipe.depth = isAsync ? recipe.depth : 0;
  // But for async copies, the hardware adds the lane's part itself.
  const Linear start = (isAsync ? target : Linear{target.base}) - immediate;
  const std::pair destination(pointerType(AddressSpace::Lds),
                              pointerAt(draft, lds, AddressSpace::Lds, start, recipe).text);
  const std::pair<std::string, std::string> size("i32", std::to_string(site.type.bytes));
  Operands operands;
  if (site.route.via == Via::Buffer) {
    operands = bufferOperands(draft, source);
    operands.insert(operands.begin() + 1, {destination, size});
  } else {
    operands = {{pointerType(AddressSpace::Global), pointerTo(draft, source).text}, destination};
    if (!isAsync)
      operands.push_back(size);
  }
  operands.insert(operands.end(), {{"i32", std::to_string(immediate)}, {"i32", "0"}});
  std::string intrinsic = "amdgcn.global.load.lds";
  if (site.route.via == Via::Buffer) {
    intrinsic = bufferIntrinsic(site, "load.lds");
  } else if (isAsync && site.route.object->writable) {
    intrinsic = fmt::format("amdgcn.global.store.async.from.lds.b{}", 8 * site.type.bytes);
  } else if (isAsync) {
    const bool inCluster = draft.tries(Feature::SpecialLoads);
    if (inCluster)
      operands.emplace_back("i32", "0"); // No other workgroup gets the data.
    intrinsic = fmt::format("amdgcn.{}.load.async.to.lds.b{}", inCluster ? "cluster" : "global",
                            8 * site.type.bytes);
  } else if (draft.release() >= 21 && draft.tries(Feature::OtherCopies)) {
    intrinsic = "amdgcn.load.to.lds.p1";
  }
  draft.call("void", intrinsic, operands);
}

void count(Draft &draft, const Site &site) {
  ++draft.accesses;
  const Pointer &pointer = pointerTo(draft, site);
  barrier(draft);
  observe(draft, site.type,
          draft.call("i32", draft.choices.coin() ? "amdgcn.ds.append.p3" : "amdgcn.ds.consume.p3",
                     {{pointerType(pointer.space), pointer.text}, {"i1", "false"}}));
  barrier(draft);
}

} // namespace addrfuzz::generator
