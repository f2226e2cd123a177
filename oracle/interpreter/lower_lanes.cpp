// Lowers the intrinsics that move data between lanes.
#include "oracle/interpreter/lowering.h"
#include "oracle/lane_permutations.h"

#include <llvm/IR/IntrinsicsAMDGPU.h>

namespace addrfuzz::interpreter {
namespace {

using namespace llvm::Intrinsic;
using enum IntegerOp;

Slots perLane(Builder &builder, unsigned width, const Slots &operand,
              decltype(LaneFormula::formula) formula) {
  const Slot result = builder.fresh(width);
  builder.emit(LaneFormula{result, operand[0], std::move(formula)});
  return {result};
}

Slots perLane(Builder &builder, unsigned width,
              const std::function<Value(const Value &)> &formula) {
  return perLane(builder, width, builder.number(1, 0),
                 [formula](const Value &lane, const Value &) { return formula(lane); });
}

Slots bitAt(Builder &builder, const Slots &mask, const Slots &lane) {
  const Slots position = builder.resize(builder.compute(And, lane, 63), 64);
  return builder.resize(builder.compute(LShr, builder.resize(mask, 64), position), 1);
}

/// `value` from the lane `source`, or `otherwise` if that lane does not exist or is not active.
Slots readOr(Builder &builder, const Slots &value, const Slots &source, const Slots &exists,
             const Slots &otherwise) {
  const Slots active = bitAt(builder, builder.ballot(builder.number(1, 1), 64), source);
  return builder.choose(builder.compute(And, active, exists), builder.readLane(value, source),
                        otherwise);
}

Slots zerosLike(Builder &builder, const Slots &value) {
  Slots zeros;
  for (const Slot part : value)
    append(zeros, builder.number(part.width, 0));
  return zeros;
}

} // namespace

/// `first` is the position of the control, which the masks and bound_ctrl follow.
Slots FunctionLowering::lowerDpp(const llvm::CallBase &call, const Slots &old, unsigned first) {
  const unsigned control = immediate(call, first), waveSize = target_.waveSize;
  const unsigned rows = immediate(call, first + 1), banks = immediate(call, first + 2);
  if (!dppSource(control, u32(0), waveSize))
    throw Unsupported{"this DPP control"};
  const Slots source = perLane(
      *this, 32, [=](const Value &lane) { return dppSource(control, lane, waveSize)->lane; });
  const Slots exists = perLane(
      *this, 1, [=](const Value &lane) { return dppSource(control, lane, waveSize)->exists; });
  const Slots enabled =
      perLane(*this, 1, [=](const Value &lane) { return dppEnables(rows, banks, lane); });
  const Slots outside = immediate(call, first + 3) != 0 ? zerosLike(*this, old) : old;
  return choose(enabled, readOr(*this, argument(call, first - 1), source, exists, outside), old);
}

std::optional<Slots> FunctionLowering::lowerPermutation(const llvm::CallBase &call) {
  const auto in = [&](unsigned index) { return argument(call, index); };
  switch (const ID id = call.getIntrinsicID()) {
  case amdgcn_update_dpp: return lowerDpp(call, in(0), 2);
  case amdgcn_mov_dpp: return lowerDpp(call, undefined(call.getType(), false), 1);
  case amdgcn_mov_dpp8:
    return readLane(in(0), perLane(*this, 32, [selectors = immediate(call, 1)](const Value &lane) {
                      return dpp8Source(selectors, lane);
                    }));
  case amdgcn_ds_swizzle: {
    const unsigned pattern = immediate(call, 1);
    if (!swizzleSource(pattern, u32(0)))
      return std::nullopt;
    return readLane(in(0), perLane(*this, 32, [=](const Value &lane) {
                      return *swizzleSource(pattern, lane);
                    }));
  }
  case amdgcn_permlane16:
  case amdgcn_permlanex16: {
    const Slots selectors = join(std::array{in(2), in(3)});
    requireUniform(selectors);
    return readLane(in(1), perLane(*this, 32, selectors, [=](const Value &lane, const Value &bits) {
                      return permlane16Source(bits, id == amdgcn_permlanex16, lane);
                    }));
  }
  case amdgcn_permlane64:
    return readLane(
        in(0), compute(Xor, special(ReadSpecial::Which::Lane), target_.waveSize == 64 ? 32 : 0));
  case amdgcn_permlane16_swap:
  case amdgcn_permlane32_swap: {
    const unsigned row = id == amdgcn_permlane16_swap ? 16 : 32;
    const Slots lane = special(ReadSpecial::Which::Lane), partner = compute(Xor, lane, row);
    const Slots odd = compare(Predicate::Ne, compute(And, lane, row), 0);
    Slots both = choose(odd, readLane(in(1), partner), in(0));
    append(both, choose(odd, in(1), readLane(in(0), partner)));
    return both;
  }
  case amdgcn_ds_bpermute: {
    const Slots lane = compute(And, compute(LShr, in(0), 2), target_.waveSize - 1);
    Slots value = readLane(in(1), lane);
    // From gfx10 on, the halves of a 64-lane wave may not reach each other.
    if (target_.generation < Generation::Gfx10_1 || target_.waveSize == 32)
      return value;
    return choose(
        compare(Predicate::Ult, compute(Xor, lane, special(ReadSpecial::Which::Lane)), 32), value,
        undefined(call.getType(), false));
  }
  default: return std::nullopt;
  }
}

std::optional<Slots> FunctionLowering::lowerLaneIntrinsic(const llvm::CallBase &call) {
  const auto in = [&](unsigned index) { return argument(call, index); };
  const auto ownLane = [&] { return special(ReadSpecial::Which::Lane); };
  const auto uniform = [&](unsigned index) {
    requireUniform(in(index));
    return in(index);
  };
  const unsigned lastLane = target_.waveSize - 1, width = call.getType()->getScalarSizeInBits();
  switch (const ID id = call.getIntrinsicID()) {
  case amdgcn_readfirstlane: return readFirstLane(in(0));
  case amdgcn_readlane: return readLane(in(0), compute(And, uniform(1), lastLane));
  case amdgcn_writelane:
    return choose(compare(Predicate::Eq, compute(And, uniform(1), lastLane), ownLane()), uniform(0),
                  in(2));
  case amdgcn_ballot: return ballot(in(0), width);
  case amdgcn_icmp:
  case amdgcn_fcmp: {
    const auto predicate = static_cast<llvm::CmpInst::Predicate>(immediate(call, 2));
    if (id == amdgcn_icmp ? !llvm::CmpInst::isIntPredicate(predicate)
                          : !llvm::CmpInst::isFPPredicate(predicate))
      return std::nullopt;
    return ballot(lowerComparison(predicate, call, in(0), in(1)), width);
  }
  case amdgcn_inverse_ballot: return bitAt(*this, uniform(0), ownLane());
  case amdgcn_mbcnt_lo:
  case amdgcn_mbcnt_hi:
    return compute(Add,
                   perLane(*this, 32, in(0),
                           [=](const Value &lane, const Value &mask) {
                             return countLanesBelow(mask, id == amdgcn_mbcnt_lo ? 0 : 32, lane);
                           }),
                   in(1));
  default: return lowerPermutation(call);
  }
}

} // namespace addrfuzz::interpreter
