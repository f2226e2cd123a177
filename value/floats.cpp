#include "value/floats.h"

#include "value/solver.h"

#include <algorithm>
#include <bit>
#include <cassert>

namespace addrfuzz {

double decodeFloat(unsigned width, uint64_t bits) {
  if (width == 16)
    return static_cast<double>(std::bit_cast<_Float16>(static_cast<uint16_t>(bits)));
  return width == 32 ? std::bit_cast<float>(static_cast<uint32_t>(bits))
                     : std::bit_cast<double>(bits);
}

uint64_t encodeFloat(unsigned width, double number) {
  if (width == 16)
    return std::bit_cast<uint16_t>(static_cast<_Float16>(number));
  return width == 32 ? std::bit_cast<uint32_t>(static_cast<float>(number))
                     : std::bit_cast<uint64_t>(number);
}

Value mapLanes(unsigned resultWidth, std::initializer_list<Value> operands,
               const LaneFunction &function) {
  std::array<uint64_t, 4> inputs{};
  assert(operands.size() <= inputs.size());
  if (!std::ranges::all_of(operands, &Value::isConcrete))
    return freshVariable(resultWidth);
  const auto inLane = [&](unsigned lane) {
    std::ranges::transform(operands, inputs.begin(),
                           [lane](const Value &operand) { return operand.lane(lane); });
    return function(std::span(inputs).first(operands.size()));
  };
  if (std::ranges::all_of(operands,
                          [](const Value &operand) { return operand.asConstant().has_value(); }))
    return Value::constant(resultWidth, inLane(0));
  LaneArray lanes;
  for (unsigned lane = 0; lane < maxLanes; ++lane)
    lanes[lane] = inLane(lane);
  return Value::ofLanes(resultWidth, lanes);
}

} // namespace addrfuzz
