#include "fuzz/generator/types.h"

#include <algorithm>
#include <bit>

namespace addrfuzz::generator {
namespace {

using Kind = Type::Kind;

Type vectorOf(Kind kind, std::string element, unsigned bits, unsigned count) {
  const unsigned bytes = bits / 8 * count;
  // No scalar integer needs more than 8 bytes.
  const unsigned limit = count == 1 && kind == Kind::Integer ? 8 : UINT32_MAX;
  return {.kind = kind,
          .text = count == 1 ? element : fmt::format("<{} x {}>", count, element),
          .element = std::move(element),
          .elementBits = bits,
          .count = count,
          .bytes = bytes,
          .alignment = std::min(std::bit_ceil(bytes), limit)};
}

Type floats(unsigned bits, unsigned count) {
  return vectorOf(Kind::Float, bits == 16 ? "half" : bits == 32 ? "float" : "double", bits, count);
}

Type pointers(Draft &draft) {
  using enum AddressSpace;
  const AddressSpace space =
      draft.choices.pick(std::array{Flat, Global, Global, Lds, Private, Fat});
  if (space == Fat && draft.may(Feature::FatPtr))
    return vectorOf(Kind::Pointer, pointerType(Fat), pointerBits(Fat), 1);
  const AddressSpace plain = space == Fat ? Constant : space;
  return vectorOf(Kind::Pointer, pointerType(plain), indexWidth(plain),
                  draft.choices.pick(std::array{1U, 1U, 1U, 2U}));
}

Type oddType(Choices &choices) {
  if (choices.below(4) == 0)
    return integers(choices.pick(std::array{24U, 40U, 48U, 56U, 96U, 128U}));
  const unsigned bits = choices.pick(std::array{8U, 16U, 16U, 32U, 32U, 64U});
  return integers(bits, choices.pick(std::array{3U, 3U, 3U, 5U, 6U, 7U}));
}

Type plainType(Draft &draft) {
  Choices &choices = draft.choices;
  if (draft.tries(Feature::OddTypes))
    return oddType(choices);
  if (draft.tries(Feature::PointerData))
    return pointers(draft);
  unsigned bits = choices.below(4) == 0 ? 64 : 32, count = 1;
  if (draft.tries(Feature::SubDword))
    bits = choices.coin() ? 8 : 16;
  if (draft.tries(Feature::Wide))
    count = std::min(choices.pick(std::array{2U, 2U, 3U, 3U, 4U, 4U, 8U, 16U}), 512 / bits);
  return bits > 8 && draft.tries(Feature::Floats) ? floats(bits, count) : integers(bits, count);
}

Type aggregate(Draft &draft) {
  const auto member = [&] {
    // Odd members are what gives an aggregate padding.
    Type type = draft.choices.coin() ? oddType(draft.choices) : plainType(draft);
    return type.allocationBytes() <= 16 ? type : integers(32);
  };
  const Type first = member();
  if (draft.choices.coin()) {
    const unsigned count = draft.choices.between(2, 4);
    return {.kind = Kind::Array,
            .text = fmt::format("[{} x {}]", count, first.text),
            .count = count,
            .bytes = count * first.allocationBytes(),
            .alignment = first.alignment,
            .members = {first}};
  }
  const Type second = member();
  Type type{.kind = Kind::Struct,
            .text = fmt::format("{{ {}, {} }}", first.text, second.text),
            .bytes = ((first.allocationBytes() + second.alignment - 1) & -second.alignment) +
                     second.allocationBytes(),
            .alignment = std::max(first.alignment, second.alignment),
            .members = {first, second}};
  type.bytes = type.allocationBytes();
  return type;
}

Type bufferType(Draft &draft, Via via) {
  Choices &choices = draft.choices;
  const bool isScalar = via == Via::ScalarBuffer;
  if ((!isScalar || draft.isOn(GenerationSet::from(Generation::Gfx12))) &&
      draft.tries(Feature::SubDword))
    return integers(choices.coin() ? 8 : 16);
  unsigned count = 1;
  if (draft.tries(Feature::Wide))
    count = isScalar ? choices.pick(std::array{2U, 2U, 3U, 4U, 8U, 16U}) : choices.between(2, 4);
  if (count == 3 && draft.isOn({Generation::Gfx6}))
    count = 2;
  return draft.tries(Feature::Floats) ? floats(32, count) : integers(32, count);
}

std::string scalarConstant(const Type &type, Choices &choices) {
  const unsigned bits = std::min(type.elementBits, 64U);
  std::string number = std::to_string(signExtend(mixBits(choices.bits()), bits));
  if (type.kind == Kind::Integer)
    return number;
  return fmt::format("{} (i{} {} to {})", type.kind == Kind::Float ? "bitcast" : "inttoptr",
                     type.elementBits, number, type.element);
}

} // namespace

Type integers(unsigned bits, unsigned count) {
  return vectorOf(Kind::Integer, integerType(bits), bits, count);
}

bool Type::hasPadding() const {
  unsigned dense = 0;
  for (const Type &member : members)
    dense += count * member.bytes;
  return isAggregate() && dense != bytes;
}

std::string Type::mangled() const {
  return fmt::format("{}{}{}", count > 1 ? "v" + std::to_string(count) : "",
                     kind == Kind::Float ? 'f' : 'i', elementBits);
}

Type chooseType(Draft &draft, Via via) {
  if (via != Via::Pointer)
    return bufferType(draft, via);
  return draft.tries(Feature::Aggregates) ? aggregate(draft) : plainType(draft);
}

std::string constantOf(const Type &type, Choices &choices) {
  if (!type.isAggregate() && !type.isVector())
    return scalarConstant(type, choices);
  const std::string_view brackets = type.isVector() ? "<>" : type.kind == Kind::Array ? "[]" : "{}";
  std::string text(1, brackets[0]);
  for (size_t index = 0; index < std::max<size_t>(type.count, type.members.size()); ++index) {
    text += index == 0 ? "" : ", ";
    if (type.isVector()) {
      text += type.element + " " + scalarConstant(type, choices);
    } else {
      const Type &member = type.members[index % type.members.size()];
      text += member.text + " " + constantOf(member, choices);
    }
  }
  return text + brackets[1];
}

} // namespace addrfuzz::generator
