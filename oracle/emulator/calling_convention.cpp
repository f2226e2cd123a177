#include "oracle/emulator/calling_convention.h"

#include "oracle/buffer_descriptor.h"

#include <algorithm>

namespace addrfuzz::emulator {
namespace {

using enum Generation;

constexpr unsigned stackPointer = 32, framePointer = 33, returnRegisters = 30,
                   packedIdRegister = 31;
constexpr unsigned callerFrameBytes = 64;

Operand vectorRegister(unsigned number) {
  return {.kind = Operand::Kind::Vector, .first = number, .count = 1};
}

/// Hands out registers in order.
class RegisterCursor {
public:
  RegisterCursor(Wave &wave, Operand::Kind kind, unsigned first)
      : wave_(wave), next_{.kind = kind, .first = first} {}

  void put(const Value &value) {
    wave_.write(next_, zext(value, value.width() > 32 ? 64 : 32));
    next_.first += value.width() > 32 ? 2 : 1;
  }
  Value take() {
    ++next_.first;
    return wave_.readDword({.kind = next_.kind, .first = next_.first - 1}, 0);
  }
  unsigned position() const { return next_.first; }

private:
  Wave &wave_;
  Operand next_;
};

void putScratchDescriptor(RegisterCursor &scalars, const Target &target, uint64_t base) {
  for (const uint32_t dword : BufferDescriptor::forScratch(target, base))
    scalars.put(u32(dword));
}

Value packedIds(const Wave &wave, unsigned axes) {
  const std::array<Value, 3> &ids = wave.run.dispatch.waves[wave.index].localId;
  Value packed = ids[0];
  for (unsigned axis = 1; axis < axes; ++axis)
    packed = packed | shl(ids[axis], 10 * axis);
  return packed;
}

void putTrapTemporaries(Wave &wave) {
  const std::array<Value, 3> &group = wave.run.dispatch.groups[wave.group.index];
  wave.setScalar(sreg::ttmp0 + 6, u32(0));
  wave.setScalar(sreg::ttmp0 + 7, concat(trunc(group[2], 16), trunc(group[1], 16)));
  wave.setScalar(sreg::ttmp0 + 8, shl(wave.run.dispatch.waves[wave.index].index, 25));
  wave.setScalar(sreg::ttmp0 + 9, group[0]);
}

void putUserRegisters(Wave &wave, const Entry &entry) {
  using enum UserRegister;
  const Target &target = wave.run.target;
  RegisterCursor scalars(wave, Operand::Kind::Scalar, 0);
  if (entry.asksFor(ScratchDescriptor))
    putScratchDescriptor(scalars, target, platform::scratch);
  // Up to gfx8, flat scratch is set up from an offset into the pool and a size.
  const Value flatScratch =
      target.generation <= Gfx8 ? shl(wave.scratchBytes, 32) : u64(platform::scratch);
  for (const auto &[wanted, value] : {std::pair(DispatchPacket, u64(platform::dispatchPacket)),
                                      {Queue, u64(platform::queue)},
                                      {Kernarg, u64(platform::kernarg)},
                                      {DispatchId, u64(0)},
                                      {FlatScratchInit, flatScratch},
                                      {PrivateSegmentSize, trunc(wave.scratchBytes, 32)}})
    if (entry.asksFor(wanted))
      scalars.put(value);
  for (unsigned dword = 0; dword < entry.preloadedDwords; ++dword)
    scalars.put(wave.run.global.bytes->load(
        u64(platform::kernarg + 4 * (entry.firstPreloadedDword + dword)), 4, bit(true)));
}

void startKernel(Wave &wave, const Entry &entry) {
  const Dispatch &dispatch = wave.run.dispatch;
  const auto enables = [&](unsigned position) {
    return (entry.programResources >> position & 1) != 0;
  };
  putUserRegisters(wave, entry);
  RegisterCursor scalars(wave, Operand::Kind::Scalar, entry.userRegisterCount(wave.run.target));
  for (unsigned axis = 0; axis < 3; ++axis)
    if (enables(7 + axis))
      scalars.put(dispatch.groups[wave.group.index][axis]);
  if (enables(10))
    scalars.put(shl(zext(eq(dispatch.waves[wave.index].index, 0), 32), 31) | dispatch.waves.size());
  if (enables(0) && !wave.isIn(GenerationSet{Gfx942, Gfx950} | GenerationSet::from(Gfx11)))
    scalars.put(u32(waveScratchOffset));

  const unsigned axes = std::min(3U, (entry.programResources >> 11 & 3) + 1);
  if (wave.isIn(GenerationSet::between(Gfx90a, Gfx950) | GenerationSet::from(Gfx11)))
    wave.write(vectorRegister(0), packedIds(wave, axes));
  else
    for (unsigned axis = 0; axis < axes; ++axis)
      wave.write(vectorRegister(axis), dispatch.waves[wave.index].localId[axis]);
}

/// The registers that a caller fills besides the arguments.
void startCallee(Wave &wave, const Signature &signature) {
  const Target &target = wave.run.target;
  RegisterCursor scalars(wave, Operand::Kind::Scalar, 0);
  putScratchDescriptor(scalars, target, waveScratchBase);
  for (const uint64_t pointer : {platform::dispatchPacket, platform::queue,
                                 platform::kernarg + signature.hiddenArgumentOffset, uint64_t{0}})
    scalars.put(u64(pointer));
  for (const Value &id : wave.run.dispatch.groups[wave.group.index])
    scalars.put(id);
  wave.write(vectorRegister(packedIdRegister), packedIds(wave, 3));
  RegisterCursor(wave, Operand::Kind::Scalar, returnRegisters).put(u64(returnAddress));
  wave.setScalar(stackPointer, u32(callerFrameBytes * (target.flatScratch ? 1 : target.waveSize)));
  wave.setScalar(framePointer, u32(0));
  RegisterCursor(wave, Operand::Kind::Scalar, sreg::flatScratch)
      .put(u64(target.generation <= Gfx8 ? waveScratchOffset >> 8 << 32 : waveScratchBase));
}

/// Whether two elements of this vector share a register.
bool isPacked(const Field &field, const Target &target) {
  const bool isNarrowFloat = field.bits == 16 && field.kind != Field::Kind::Integer;
  // Releases differ in how they pass these.
  if ((isNarrowFloat && target.generation < Gfx8) ||
      (field.vectorSize > 0 && field.bits > 32 && field.bits != 64) ||
      (field.kind == Field::Kind::BFloat && field.vectorSize > 0))
    throw Unmodelled{"how this argument or result type is passed"};
  return field.vectorSize > 1 && field.bits == 16 && target.generation >= Gfx8;
}

std::vector<Value> dwordsOf(const Wave &wave, const Parameter &parameter, unsigned index) {
  std::vector<Value> dwords;
  for (const Field &field : parameter.fields) {
    const bool joinsPrevious = isPacked(field, wave.run.target) && field.element % 2 == 1;
    for (unsigned at = 0; at < field.bits; at += 32) {
      const Value bits = wave.run.dispatch.argumentBits(index, field.bitOffset + at,
                                                        std::min(32U, field.bits - at));
      if (joinsPrevious)
        dwords.back() = concat(bits, trunc(dwords.back(), 16));
      else if (parameter.signExtended || parameter.zeroExtended || bits.width() == 32)
        dwords.push_back((parameter.signExtended ? sext : zext)(bits, 32));
      else
        dwords.push_back(concat(Value::constant(32 - bits.width(), 0xa5a5'a5a5), bits));
    }
  }
  return dwords;
}

/// A pixel shader's first 16 per-lane inputs have registers only if it uses them.
uint32_t pixelInputsOf(const Entry &entry, const Signature &signature) {
  const auto inputs = std::ranges::count(signature.parameters, false, &Parameter::inRegister);
  if (signature.callingConvention != "amdgpu_ps" || inputs == 0)
    return UINT32_MAX;
  const bool areScalars = std::ranges::all_of(signature.parameters, [](const Parameter &parameter) {
    return parameter.inRegister || parameter.fields.size() == 1 ||
           parameter.fields.front().vectorSize == parameter.fields.size();
  });
  if (inputs == 1 && areScalars)
    return UINT32_MAX;
  // Input 0 is also switched on, with two registers, if none of the first seven is used.
  if (!entry.pixelInputs || !areScalars ||
      ((*entry.pixelInputs & 0x7e) == 0 && *entry.pixelInputs >> 7 != 0))
    throw Unmodelled{"which inputs of this pixel shader have registers"};
  return *entry.pixelInputs | 0xffff'0000;
}

void putArguments(Wave &wave, const Entry &entry, const Signature &signature) {
  const bool isShader = signature.kind == EntryKind::Shader;
  const bool isMerged =
      wave.run.target.generation >= Gfx9 &&
      (signature.callingConvention == "amdgpu_hs" || signature.callingConvention == "amdgpu_gs");
  // Under Mesa's triple, the first two registers of a shader point to its scratch descriptor.
  const bool hasBufferPointer = wave.run.target.os == Os::Mesa3d;
  RegisterCursor scalars(wave, Operand::Kind::Scalar,
                         !isShader          ? 4
                         : hasBufferPointer ? 2
                                            : 0),
      vectors(wave, Operand::Kind::Vector, 0);
  const uint32_t inputs = pixelInputsOf(entry, signature);
  unsigned input = 0;
  for (unsigned index = 0; index < signature.parameters.size(); ++index) {
    const Parameter &parameter = signature.parameters[index];
    if (parameter.inRegister && signature.kind == EntryKind::Function)
      throw Unmodelled{"inreg arguments of a plain function"};
    if (!parameter.inRegister && (inputs >> std::min(input++, 31U) & 1) == 0)
      continue;
    for (const Value &dword : dwordsOf(wave, parameter, index))
      (parameter.inRegister ? scalars : vectors).put(dword);
  }
  if (!isShader && (vectors.position() > packedIdRegister || scalars.position() > returnRegisters))
    throw Unmodelled{"arguments on the stack"};
  if (isShader && isMerged && !wave.run.target.flatScratch && scalars.position() <= 5)
    wave.setScalar(5, u32(waveScratchOffset));
  if (isShader)
    scalars.put(u32(waveScratchOffset));
}

} // namespace

void startWave(Wave &wave, const Entry &entry, const Signature &signature) {
  // Scratch is given in blocks for the whole wave.
  const uint64_t block = (wave.run.target.generation >= Gfx11 ? 256 : 1024) / wave.size();
  const Value granted = zext(wave.run.options.dynamicStackBytes, 64);
  wave.scratchBytes = (granted + entry.scratchBytes + (block - 1)) & -block;
  wave.stackIsDynamic = entry.stackIsDynamic;
  wave.pc = entry.pc;
  if (wave.run.target.generation >= Gfx12)
    putTrapTemporaries(wave);
  if (signature.kind == EntryKind::Kernel) {
    startKernel(wave, entry);
    return;
  }
  if (signature.kind != EntryKind::Shader)
    startCallee(wave, signature);
  putArguments(wave, entry, signature);
}

std::vector<Value> returnedValues(Wave &wave, const Signature &signature) {
  RegisterCursor scalars(wave, Operand::Kind::Scalar, 0), vectors(wave, Operand::Kind::Vector, 0);
  std::vector<Value> values;
  Value shared;
  for (const Field &field : signature.result.fields) {
    const bool isShader = signature.kind == EntryKind::Shader;
    if (isShader ? field.bits % 32 != 0 || (field.bits == 64 && field.kind == Field::Kind::Float)
                 : signature.result.inRegister)
      throw Unmodelled{"how this result type is returned"};
    RegisterCursor &registers = isShader && field.kind != Field::Kind::Float ? scalars : vectors;
    if (isPacked(field, wave.run.target) && field.element % 2 == 1) {
      values.push_back(extract(shared, 16, 16));
      continue;
    }
    for (unsigned at = 0; at < field.bits; at += 64) {
      const unsigned bits = std::min(64U, field.bits - at);
      shared = registers.take();
      values.push_back(trunc(bits > 32 ? concat(registers.take(), shared) : shared, bits));
    }
  }
  if (vectors.position() > 32)
    throw Unmodelled{"a result that is returned in memory"};
  return values;
}

} // namespace addrfuzz::emulator
