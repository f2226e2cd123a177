// Lowers calls: to functions, to empty inline assembly, and to intrinsics that touch no memory.
#include "oracle/interpreter/lowering.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/IntrinsicsR600.h>

namespace addrfuzz::interpreter {
namespace {

using namespace llvm::Intrinsic;
using enum IntegerOp;

bool isOneOf(ID id, std::initializer_list<ID> ids) {
  return std::ranges::find(ids, id) != ids.end();
}

/// Hints, waits and cache control, which change no value.
bool hasNoEffect(const llvm::CallBase &call) {
  const ID id = call.getIntrinsicID();
  const llvm::StringRef name = getBaseName(id);
  return isOneOf(id, {donothing, sideeffect, experimental_noalias_scope_decl, prefetch,
                      experimental_convergence_anchor, experimental_convergence_entry,
                      experimental_convergence_loop, fake_use, amdgcn_s_nop, amdgcn_s_sleep,
                      amdgcn_s_setprio, amdgcn_iglp_opt, amdgcn_sched_barrier,
                      amdgcn_sched_group_barrier, amdgcn_s_barrier_signal}) ||
         name.starts_with("llvm.dbg.") || name.starts_with("llvm.amdgcn.s.wait") ||
         name.starts_with("llvm.amdgcn.s.dcache") || name.starts_with("llvm.amdgcn.buffer.wbinvl1");
}

std::optional<FloatOp> floatOpOf(ID id) {
  if (isOneOf(id, {fma, fmuladd}))
    return FloatOp::MulAdd;
  if (isOneOf(id, {minnum, minimum, minimumnum}))
    return FloatOp::Min;
  if (isOneOf(id, {maxnum, maximum, maximumnum}))
    return FloatOp::Max;
  if (isOneOf(id, {rint, nearbyint, roundeven}))
    return FloatOp::RoundEven;
  switch (id) {
  case sqrt:
  case amdgcn_sqrt: return FloatOp::Root;
  case amdgcn_rcp: return FloatOp::Reciprocal;
  case amdgcn_rsq: return FloatOp::ReciprocalRoot;
  case amdgcn_fdiv_fast: return FloatOp::Divide;
  case exp: return FloatOp::Exp;
  case exp2:
  case amdgcn_exp2: return FloatOp::Exp2;
  case log: return FloatOp::Log;
  case log2:
  case amdgcn_log: return FloatOp::Log2;
  case fabs: return FloatOp::Abs;
  case copysign: return FloatOp::CopySign;
  case canonicalize: return FloatOp::Keep;
  case floor: return FloatOp::Floor;
  case ceil: return FloatOp::Ceil;
  case llvm::Intrinsic::trunc: return FloatOp::Trunc;
  default: return std::nullopt;
  }
}

bool isOnlyComments(llvm::StringRef text) {
  for (; !text.empty(); text = text.split('\n').second)
    if (const llvm::StringRef line = text.split('\n').first.trim(); !line.empty() && line[0] != ';')
      return false;
  return true;
}

} // namespace

Slots FunctionLowering::lowerCall(const llvm::CallBase &call) {
  const auto lowered = [&]() -> Slots {
    if (call.isInlineAsm())
      return lowerAssembly(call);
    const llvm::Function *callee = call.getCalledFunction();
    if (!callee)
      throw Unsupported{"an indirect call"};
    if (!callee->isIntrinsic())
      return callFunction(call, *callee);
    if (call.getIntrinsicID() == not_intrinsic)
      throw Unsupported{"this intrinsic"};
    if (hasNoEffect(call))
      return {};
    for (const auto family :
         {&FunctionLowering::lowerRuntimeIntrinsic, &FunctionLowering::lowerIntegerIntrinsic,
          &FunctionLowering::lowerGpuArithmetic, &FunctionLowering::lowerReduction,
          &FunctionLowering::lowerLaneIntrinsic, &FunctionLowering::lowerMemoryIntrinsic,
          &FunctionLowering::lowerFloatIntrinsic})
      if (auto result = (this->*family)(call))
        return *result;
    throw Unsupported{"this intrinsic"};
  };
  return withAttributes(lowered(), call.getType(), call.getAttributes().getRetAttrs());
}

Slots FunctionLowering::callFunction(const llvm::CallBase &call, const llvm::Function &callee) {
  if (callee.isDeclaration())
    throw Unsupported{"the external function " + callee.getName().str()};
  if (callee.getCallingConv() != call.getCallingConv())
    emit(Require{Require::That::Holds, number(1, 0)[0],
                 "its calling convention is not the callee's"});
  Call step{module_.indexOf(callee), {}, fresh(shape(call.getType()))};
  std::vector<std::pair<unsigned, Slot>> pointers;
  for (unsigned index = 0; index < callee.arg_size(); ++index) {
    llvm::Type *type = call.getArgOperand(index)->getType();
    Slots value = argument(call, index);
    if (call.isByValArgument(index)) {
      const uint64_t bytes = layout_.getTypeAllocSize(call.getParamByValType(index));
      const uint64_t align =
          layout_
              .getValueOrABITypeAlignment(call.getParamAlign(index), call.getParamByValType(index))
              .value();
      const Place from = placeOf(call.getArgOperand(index),
                                 call.getParamAlign(index).valueOrOne().value(), AccessKind::Load);
      value = allocate(number(32, 1), bytes, align, nullptr);
      emit(Copy{placeAt(value, Private, align, AccessKind::Store), from, number(64, bytes)[0],
                false});
    }
    value = withAttributes(value, type, call.getAttributes().getParamAttrs(index));
    if (call.paramHasAttr(index, llvm::Attribute::InReg))
      requireUniform(value);
    if (type->isPointerTy())
      pointers.emplace_back(index, value[0]);
    append(step.arguments, value);
  }
  for (const auto &[index, pointer] : pointers)
    for (const auto &[otherIndex, other] : pointers)
      if (index != otherIndex && call.paramHasAttr(index, llvm::Attribute::NoAlias))
        emit(RequireDistinct{pointer, other});
  emit(step);
  return step.results;
}

/// An output that is tied to an input is that input, and any other is unknown.
Slots FunctionLowering::lowerAssembly(const llvm::CallBase &call) {
  const auto *assembly = llvm::cast<llvm::InlineAsm>(call.getCalledOperand());
  const auto constraints = assembly->ParseConstraints();
  if (!isOnlyComments(assembly->getAsmString()) ||
      llvm::any_of(constraints, [](const auto &constraint) { return constraint.isIndirect; }))
    throw Unsupported{"inline assembly"};
  auto *structure = llvm::dyn_cast<llvm::StructType>(call.getType());
  const unsigned outputs = structure                    ? structure->getNumElements()
                           : call.getType()->isVoidTy() ? 0
                                                        : 1;
  Slots result;
  for (unsigned output = 0; output < outputs; ++output) {
    llvm::Type *type = structure ? structure->getElementType(output) : call.getType();
    const auto &constraint = constraints[output];
    if (!constraint.hasMatchingInput() ||
        call.getArgOperand(constraint.MatchingInput - outputs)->getType() != type) {
      append(result, undefined(type, false));
      continue;
    }
    const Slots input = argument(call, constraint.MatchingInput - outputs);
    if (const llvm::StringRef code = llvm::StringRef(constraint.Codes[0]).ltrim('{');
        code.starts_with("vcc") || (!code.starts_with("v") && !code.starts_with("a")))
      requireUniform(input);
    append(result, input);
  }
  return result;
}

std::optional<Slots> FunctionLowering::lowerIntegerIntrinsic(const llvm::CallBase &call) {
  const ID id = call.getIntrinsicID();
  const auto each = [&](const ElementRule &rule) {
    return eachElement(call, call.arg_size(), rule);
  };
  const unsigned width = call.getType()->getScalarSizeInBits();
  if (const auto *checked = llvm::dyn_cast<llvm::BinaryOpIntrinsic>(&call)) {
    const auto opcode = checked->getBinaryOp();
    const IntegerOp op = opcode == llvm::Instruction::Add   ? Add
                         : opcode == llvm::Instruction::Sub ? Sub
                                                            : Mul;
    if (llvm::isa<llvm::SaturatingInst>(call))
      return each(
          [&](const auto &in) { return saturating(op, checked->isSigned(), in[0], in[1]); });
    const std::array<const llvm::Value *, 2> operands{checked->getLHS(), checked->getRHS()};
    llvm::Type *type = operands[0]->getType();
    Slots result =
        eachElement(type, operands, [&](const auto &in) { return compute(op, in[0], in[1]); });
    append(result, eachElement(type, operands, [&](const auto &in) {
             return overflows(op, checked->isSigned(), in[0], in[1]);
           }));
    return result;
  }
  const Predicate less = isOneOf(id, {llvm::Intrinsic::smin, llvm::Intrinsic::smax, scmp})
                             ? Predicate::Slt
                             : Predicate::Ult;
  if (llvm::isa<llvm::MinMaxIntrinsic>(call))
    return each([&](const auto &in) {
      return minOrMax(less, isOneOf(id, {llvm::Intrinsic::smax, llvm::Intrinsic::umax}), in[0],
                      in[1]);
    });
  switch (id) {
  case scmp:
  case ucmp:
    return each([&](const auto &in) {
      return compute(Sub, resize(compare(less, in[1], in[0]), width),
                     resize(compare(less, in[0], in[1]), width));
    });
  case llvm::Intrinsic::abs:
    return each([&](const auto &in) {
      return choose(
          compare(Predicate::Slt, in[0], 0),
          compute(Sub, number(width, 0), in[0], {.noSignedWrap = immediate(call, 1) != 0}), in[0]);
    });
  case ctpop: return each([&](const auto &in) { return compute(CountOnes, in[0]); });
  case ctlz:
  case cttz:
    return each([&](const auto &in) {
      const Slots count = compute(id == ctlz ? LeadingZeros : TrailingZeros, in[0]);
      return immediate(call, 1) != 0 ? poisonIf(compare(Predicate::Eq, in[0], 0), count) : count;
    });
  case bswap:
  case bitreverse: return each([&](const auto &in) { return reverse(in[0], id == bswap ? 8 : 1); });
  case fshl:
  case fshr:
    return each([&](const auto &in) { return funnelShift(id == fshl, in[0], in[1], in[2]); });
  case sshl_sat:
  case ushl_sat:
    return each([&](const auto &in) { return saturating(Shl, id == sshl_sat, in[0], in[1]); });
  case ptrmask:
    return each([&](const auto &in) {
      Slots masked = in[0];
      const unsigned above = masked[0].width - widthOf(in[1]);
      masked[0] =
          compute(And, {masked[0]},
                  above == 0 ? in[1] : join(std::array{in[1], number(above, UINT64_MAX)}))[0];
      return masked;
    });
  case expect:
  case expect_with_probability:
  case launder_invariant_group:
  case strip_invariant_group:
  case arithmetic_fence: return argument(call, 0);
  case assume:
    if (call.hasOperandBundles())
      return std::nullopt;
    emit(Require{Require::That::Holds, argument(call, 0)[0], "the assumption is false"});
    return Slots();
  default: return std::nullopt;
  }
}

std::optional<Slots> FunctionLowering::lowerGpuArithmetic(const llvm::CallBase &call) {
  const auto in = [&](unsigned index) { return argument(call, index); };
  switch (const ID id = call.getIntrinsicID()) {
  case amdgcn_mul_i24:
  case amdgcn_mul_u24:
  case amdgcn_mulhi_i24:
  case amdgcn_mulhi_u24: {
    const IntegerOp extension = isOneOf(id, {amdgcn_mul_i24, amdgcn_mulhi_i24}) ? SExt : ZExt;
    const Slots product = compute(Mul, resize(resize(in(0), 24), 64, extension),
                                  resize(resize(in(1), 24), 64, extension));
    return bitsOf(product, isOneOf(id, {amdgcn_mul_i24, amdgcn_mul_u24}) ? 0 : 32,
                  call.getType()->getScalarSizeInBits());
  }
  case amdgcn_ubfe:
  case amdgcn_sbfe: return bitField(id == amdgcn_sbfe, in(0), in(1), in(2));
  case amdgcn_alignbyte: return funnelShift(false, in(0), in(1), compute(Shl, in(2), 3));
  case amdgcn_perm: return permuteBytes(in(0), in(1), in(2));
  case amdgcn_addrspacecast_nonnull:
    return castAddressSpace(in(0), call.getArgOperand(0)->getType()->getPointerAddressSpace(),
                            call.getType()->getPointerAddressSpace());
  case amdgcn_is_shared:
  case amdgcn_is_private: {
    const Slot result = fresh(1);
    emit(IsInSpace{id == amdgcn_is_shared ? Space::Lds : Space::Private, result, in(0)[0]});
    return Slots{result};
  }
  default: return std::nullopt;
  }
}

std::optional<Slots> FunctionLowering::lowerReduction(const llvm::CallBase &call) {
  const ID id = call.getIntrinsicID();
  const auto combine = [&](const Slots &left, const Slots &right) -> Slots {
    switch (id) {
    case vector_reduce_add: return compute(Add, left, right);
    case vector_reduce_mul: return compute(Mul, left, right);
    case vector_reduce_and: return compute(And, left, right);
    case vector_reduce_or: return compute(Or, left, right);
    case vector_reduce_xor: return compute(Xor, left, right);
    default:
      return minOrMax(isOneOf(id, {vector_reduce_smin, vector_reduce_smax}) ? Predicate::Slt
                                                                            : Predicate::Ult,
                      isOneOf(id, {vector_reduce_smax, vector_reduce_umax}), left, right);
    }
  };
  if (!getBaseName(id).starts_with("llvm.vector.reduce."))
    return std::nullopt;
  if (!call.getType()->isIntegerTy())
    return opaqueResult(call.getType(), {argument(call, call.arg_size() - 1)});
  Slots total;
  eachElement(call.getArgOperand(0)->getType(), {call.getArgOperand(0)}, [&](const auto &in) {
    return total = total.empty() ? in[0] : combine(total, in[0]);
  });
  return total;
}

std::optional<Slots> FunctionLowering::lowerFloatIntrinsic(const llvm::CallBase &call) {
  const ID id = call.getIntrinsicID();
  llvm::Type *type = call.getType();
  // The instructions for doubles give only a first guess.
  const bool isGuess = type->isDoubleTy() && isOneOf(id, {amdgcn_sqrt, amdgcn_rcp, amdgcn_rsq});
  if (const auto op = floatOpOf(id); op && !isGuess)
    return eachElement(call, call.arg_size(),
                       [&](const auto &in) { return lowerFloat(*op, call, in); });
  const llvm::StringRef name = getBaseName(id);
  if (name.contains(".mfma.") || name.contains(".wmma.")) {
    // All of each factor goes into the instruction, and each sum stays in its place.
    std::vector<Slots> factors;
    for (const llvm::Value *operand : call.args())
      if (factors.size() < 2 && !operand->getType()->isIntegerTy(1) && !name.contains("f8f6f4"))
        factors.push_back(slotsOf(operand));
    const Slots product = opaqueResult(llvm::Type::getInt1Ty(call.getContext()), factors, true);
    const auto *sums =
        llvm::find_if(llvm::drop_begin(call.args(), 2),
                      [&](const llvm::Value *operand) { return operand->getType() == type; });
    if (sums == call.arg_end())
      return opaqueResult(type, {product});
    return eachElement(type, {sums->get()}, [&](const auto &in) {
      return opaqueResult(type->getScalarType(), {product, in[0]});
    });
  }
  // These depend on their first operand whatever the others are.
  if (isGuess ||
      isOneOf(id, {sin, cos, exp10, log10, round, ldexp, amdgcn_sin, amdgcn_cos, amdgcn_fract,
                   amdgcn_frexp_mant, amdgcn_frexp_exp, amdgcn_tanh, fptosi_sat, fptoui_sat}))
    return eachElement(call, 1,
                       [&](const auto &in) { return opaqueResult(type->getScalarType(), in); });
  const auto isFloat = [](const llvm::Value *value) {
    return value->getType()->isFPOrFPVectorTy();
  };
  if ((call.doesNotAccessMemory() || name.starts_with("llvm.experimental.constrained.")) &&
      !call.isConvergent() && (isFloat(&call) || llvm::any_of(call.args(), isFloat)))
    return opaqueResult(type, {});
  return std::nullopt;
}

/// An attribute may promise that a kernel does not use one of its implicit inputs.
void FunctionLowering::requireInput(llvm::StringRef name) {
  if (module_.program.signature.kind == EntryKind::Shader ||
      module_.program.signature.kind == EntryKind::GfxFunction)
    throw Unsupported{"this intrinsic outside a compute kernel"};
  // A kernel is given the first axis whatever its attributes say.
  const bool inKernel =
      &source_ == module_.functions[0] && module_.program.signature.kind == EntryKind::Kernel;
  std::string attribute = "amdgpu-no-" + name.split('.').second.split('.').second.str();
  std::ranges::replace(attribute, '.', '-');
  if (name.ends_with(".x")
          ? !inKernel && source_.hasFnAttribute(attribute)
          : source_.hasFnAttribute(attribute) || module_.functions[0]->hasFnAttribute(attribute))
    emit(Require{Require::That::Holds, number(1, 0)[0], "an attribute says that it is not used"});
}

std::optional<Slots> FunctionLowering::lowerRuntimeIntrinsic(const llvm::CallBase &call) {
  const ID id = call.getIntrinsicID();
  const llvm::StringRef name = getBaseName(id);
  const auto pointerInto = [&](unsigned object, uint64_t offset) {
    requireInput(name);
    return Slots{literal(64, {.bits = offset, .object = object})};
  };
  const bool local = name.contains(".workitem.id.") || name.contains(".read.tidig.");
  if (local || name.starts_with("llvm.amdgcn.workgroup.id.") || name.contains(".read.tgid.")) {
    requireInput(name);
    return special(local ? ReadSpecial::Which::LocalId : ReadSpecial::Which::GroupId,
                   name.back() - 'x');
  }
  const bool hsa = target_.os == Os::AmdHsa;
  switch (id) {
  case amdgcn_kernarg_segment_ptr:
    if (&source_ != module_.functions[0] || module_.program.signature.kind != EntryKind::Kernel)
      return std::nullopt;
    return pointerInto(Kernarg, 0);
  case amdgcn_implicitarg_ptr:
    return hsa ? std::optional(pointerInto(Kernarg, module_.program.signature.hiddenArgumentOffset))
               : std::nullopt;
  case amdgcn_dispatch_ptr:
    return hsa ? std::optional(pointerInto(DispatchPacket, 0)) : std::nullopt;
  case amdgcn_wavefrontsize: return number(32, target_.waveSize);
  case amdgcn_wave_id: return special(ReadSpecial::Which::Wave);
  case amdgcn_groupstaticsize:
  case amdgcn_s_memtime:
  case amdgcn_s_memrealtime:
  case readcyclecounter:
  case readsteadycounter: return undefined(call.getType(), false);
  case amdgcn_s_barrier:
  case amdgcn_s_barrier_wait:
  case amdgcn_wave_barrier: emit(Barrier{id != amdgcn_wave_barrier}); return Slots();
  case trap:
  case ubsantrap: emit(Require{Require::That::Holds, number(1, 0)[0], "it traps"}); return Slots();
  default: return std::nullopt;
  }
}

} // namespace addrfuzz::interpreter
