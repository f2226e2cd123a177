#include "oracle/emulator/wave.h"

#include "support/hash.h"
#include "value/floats.h"
#include "value/solver.h"

#include <algorithm>
#include <bit>

namespace addrfuzz::emulator {

using enum Operand::Kind;

const Operand Wave::execRegister{.kind = Scalar, .first = sreg::exec, .count = 2};
const Operand Wave::vccRegister{.kind = Scalar, .first = sreg::vcc, .count = 2};

namespace {

Value integerConstant(const Operand &operand, unsigned width, Number number) {
  const auto bits = static_cast<uint64_t>(operand.number);
  const bool isNarrowLiteral = operand.count != 2 && bits > 64 && bits <= UINT32_MAX;
  if (width == 64 && isNarrowLiteral && number == Number::Float)
    return u64(bits << 32);
  if (width == 64 && isNarrowLiteral && number == Number::Signed)
    return sext(u32(bits), 64);
  return Value::constant(width, bits);
}

} // namespace

Wave::Wave(Run &owner, Workgroup &ownGroup, unsigned position)
    : run(owner), group(ownGroup), index(position), scalars_(sreg::count) {
  scratch.bytes = run.dispatch.memories->uninitialised();
  const Value &lanes = run.dispatch.waves[index].active;
  const Value mask = run.dispatch.symbolic ? maskWithSymbolicLane() : ballot(lanes);
  write(execRegister, zext(trunc(mask, size()), 64));
}

Wave::Register &Wave::registerOf(Operand::Kind kind, unsigned number) {
  if (kind == Scalar && number >= scalars_.size())
    throw Unmodelled{"a scalar register out of range"};
  std::vector<Register> &file = kind == Scalar   ? scalars_
                                : kind == Vector ? vectors_
                                                 : accumulators_;
  if (number >= file.size())
    file.resize(std::bit_ceil(number + 17));
  Register &found = file[number];
  if (found.bits.width() == 0) {
    // A register that nothing wrote holds what an earlier wave left there.
    const uint64_t junk = mixBits(number * 4 + static_cast<unsigned>(kind));
    found.sources = u32(0);
    found.bits = !run.dispatch.symbolic ? u32(junk)
                 : kind == Scalar       ? variable("s" + std::to_string(number), 32)
                                        : freshVariable(32);
  }
  return found;
}

const Value &Wave::use(Register &used) {
  if (run.options.followSources)
    sources = run.observation.sources.unite(sources, used.sources);
  return used.bits;
}

Value Wave::scalar(unsigned number) { return use(registerOf(Scalar, number)); }

void Wave::setScalar(unsigned number, const Value &dword) {
  Register &written = registerOf(Scalar, number);
  written.bits = dword;
  if (run.options.followSources)
    written.sources = run.observation.sources.uniteLanes(sources, Value::ofMask(lowBits(size())));
  if (number == sreg::exec || number == sreg::exec + 1)
    restoreActive();
}

void Wave::restoreActive() {
  const Value &low = registerOf(Scalar, sreg::exec).bits;
  active_ = laneBit(size() == 32 ? low : concat(registerOf(Scalar, sreg::exec + 1).bits, low));
}

Value Wave::readNamed(const Operand &operand, unsigned width) {
  const std::string &name = operand.name;
  constexpr std::pair<std::string_view, uint64_t> constants[] = {
      {"src_shared_base", platform::sharedAperture},
      {"src_shared_limit", platform::sharedAperture + UINT32_MAX},
      {"src_private_base", platform::privateAperture},
      {"src_private_limit", platform::privateAperture + UINT32_MAX},
      {"src_flat_scratch_base_lo", flatScratchBase},
      {"src_flat_scratch_base_hi", flatScratchBase >> 32}};
  for (const auto &[known, bits] : constants)
    if (name == known)
      return Value::constant(width, bits);
  if (name == "src_scc")
    return zext(scc, width);
  if (name == "src_execz" || name == "src_vccz")
    return zext(~anyLane(read(name == "src_execz" ? execRegister : vccRegister, size())), width);
  throw Unmodelled{"the operand " + name};
}

Value Wave::read(const Operand &operand, unsigned width, Number number) {
  switch (operand.kind) {
  case Off: return Value::constant(width, 0);
  case Integer: return integerConstant(operand, width, number);
  case Float:
    return Value::constant(width, encodeFloat(width, std::bit_cast<double>(operand.number)));
  case Named: return readNamed(operand, width);
  default: break;
  }
  Value low = readDword(operand, 0);
  return width == 64 ? concat(readDword(operand, 1), low) : low;
}

Value Wave::readDword(const Operand &operand, unsigned dword) {
  if (operand.kind > Accumulator)
    return read(operand, 32);
  return use(registerOf(operand.kind, operand.first + dword));
}

void Wave::write(const Operand &operand, const Value &value) {
  writeDword(operand, 0, trunc(value, 32));
  if (value.width() == 64)
    writeDword(operand, 1, extract(value, 32, 32));
}

void Wave::writeDword(const Operand &operand, unsigned dword, const Value &value) {
  writeDword(operand, dword, value, active_);
}

void Wave::writeDword(const Operand &operand, unsigned dword, const Value &value,
                      const Value &lanes) {
  if (operand.kind == Off)
    return;
  if (operand.kind == Scalar) {
    setScalar(operand.first + dword, value);
    return;
  }
  if (operand.kind > Accumulator)
    throw Unmodelled{"a write to " + operand.name};
  Register &written = registerOf(operand.kind, operand.first + dword);
  // Lanes that a wave32 lacks may hold anything, which spares blending them.
  const Value changed = lanes.isConcrete() ? Value::ofMask(lanes.mask() | ~lowBits(size())) : lanes;
  written.bits = select(changed, value, written.bits);
  if (run.options.followSources)
    written.sources = select(changed, sources, written.sources);
}

void Wave::writeCondition(const Operand &mask, const Value &condition) {
  const Value kept = std::exchange(sources, u32(0));
  const Value enabled =
      active_.isConcrete() && !run.dispatch.symbolic ? trunc(ballot(active_), size()) : exec();
  write(mask, trunc(ballot(condition), size()) & enabled);
  sources = kept;
}

Value Wave::anyLane(const Value &mask) const {
  return mask.term() && laneBit(mask).is(1) ? bit(true) : ne(mask, 0);
}

bool Wave::decide(const Value &uniformCondition) const {
  return uniformCondition.isConcrete() ? uniformCondition.lane(0) != 0
                                       : run.options.explorer->decide(uniformCondition, pc);
}

Value Wave::simplify(const Value &condition) const {
  return condition.isConcrete() ? condition : run.options.explorer->simplify(condition);
}

Value Wave::canonicalAddress(Space space, const Value &address, const Value &lanes) const {
  return address.isConcrete() ? address
                              : run.options.explorer->canonicalAddress(space, address, lanes);
}

void Wave::report(Incident incident) {
  std::vector<Incident> &incidents = run.observation.incidents;
  const auto isSame = [&](const Incident &earlier) {
    return earlier.pc == pc && earlier.kind == incident.kind && earlier.rule == incident.rule;
  };
  if (!mayHold(incident.lanes) ||
      (!run.dispatch.symbolic && std::ranges::any_of(incidents, isSame)))
    return;
  incident.pc = pc;
  incident.group = group.index;
  incident.wave = index;
  incidents.push_back(std::move(incident));
}

void Wave::runAway(std::string what) {
  report({.kind = Incident::Kind::Runaway,
          .lanes = bit(true),
          .address = u64(pc),
          .what = std::move(what)});
  state = State::Done;
}

} // namespace addrfuzz::emulator
