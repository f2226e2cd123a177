// Lowers functions: their blocks, their constants and what their attributes promise.
#include "oracle/interpreter/lowering.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>

namespace addrfuzz::interpreter {

/// Reverse post-order with each loop in one piece, so that lanes meet again as early as they can.
struct FunctionLowering::BlockOrder {
  explicit BlockOrder(const llvm::Function &function) {
    if (function.size() > 1)
      loops.analyze(llvm::DominatorTree(const_cast<llvm::Function &>(function)));
    const llvm::ReversePostOrderTraversal<const llvm::Function *> traversal(&function);
    add(nullptr, {traversal.begin(), traversal.end()});
    for (const llvm::BasicBlock *block : blocks)
      for (const llvm::BasicBlock *next : llvm::successors(block))
        if (positions.at(next) <= positions.at(block) &&
            !(loops.isLoopHeader(next) && loops.getLoopFor(next)->contains(block)))
          irreducibleTargets.push_back(positions.at(next));
  }

  void add(const llvm::Loop *loop, const std::vector<const llvm::BasicBlock *> &all) {
    for (const llvm::BasicBlock *block : all) {
      const llvm::Loop *own = loops.getLoopFor(block);
      if (own == loop) {
        positions[block] = blocks.size();
        blocks.push_back(block);
      } else if (own && own->getHeader() == block && own->getParentLoop() == loop) {
        add(own, all);
      }
    }
  }

  /// Whether lanes may use the value in `where` after its block has run again without them.
  bool outlivesIteration(const llvm::Instruction &value, const llvm::BasicBlock *where) const {
    const llvm::Loop *loop = loops.getLoopFor(value.getParent());
    return irreducibleTargets.empty() ? loop && !loop->contains(where) : where != value.getParent();
  }

  bool outlivesIteration(const llvm::Instruction &value) const {
    if (blocks.size() == 1)
      return false;
    return llvm::any_of(value.uses(), [&](const llvm::Use &use) {
      const auto *phi = llvm::dyn_cast<llvm::PHINode>(use.getUser());
      const llvm::BasicBlock *where =
          phi ? phi->getIncomingBlock(use)
              : llvm::cast<llvm::Instruction>(use.getUser())->getParent();
      return outlivesIteration(value, where);
    });
  }

  llvm::LoopInfo loops;
  std::vector<const llvm::BasicBlock *> blocks;
  std::unordered_map<const llvm::BasicBlock *, unsigned> positions;
  std::vector<unsigned> irreducibleTargets;
};

namespace {

template <typename Item>
unsigned positionIn(std::vector<const Item *> &items, const Item &item) {
  const size_t position = std::ranges::find(items, &item) - items.begin();
  if (position == items.size())
    items.push_back(&item);
  return position;
}

Stop stopFor(const Unsupported &unsupported) {
  return {Rejection::Kind::Unmodelled, unsupported.what + " is not modelled"};
}

/// Follows a stored value back to the loads that it is computed from.
std::vector<unsigned> loadsBehind(const llvm::Value *stored,
                                  const std::unordered_map<const llvm::Value *, unsigned> &loads) {
  std::vector<unsigned> found;
  llvm::SmallPtrSet<const llvm::Value *, 32> seen;
  llvm::SmallVector<const llvm::Value *, 32> pending{stored};
  while (!pending.empty()) {
    const llvm::Value *value = pending.pop_back_val();
    if (!value || llvm::isa<llvm::Constant>(value) || !seen.insert(value).second)
      continue;
    const auto *call = llvm::dyn_cast<llvm::CallBase>(value);
    if (const auto load = loads.find(value); load != loads.end()) {
      found.push_back(load->second);
    } else if (call && call->getCalledFunction() && !call->getCalledFunction()->empty()) {
      for (const llvm::BasicBlock &block : *call->getCalledFunction())
        if (const auto *exit = llvm::dyn_cast<llvm::ReturnInst>(block.getTerminator()))
          pending.push_back(exit->getReturnValue());
    } else if (const auto *parameter = llvm::dyn_cast<llvm::Argument>(value)) {
      for (const llvm::User *user : parameter->getParent()->users())
        if (parameter->getArgNo() < user->getNumOperands())
          pending.push_back(user->getOperand(parameter->getArgNo()));
    } else if (const auto *user = llvm::dyn_cast<llvm::Instruction>(value)) {
      llvm::append_range(pending, user->operand_values());
    }
  }
  std::ranges::sort(found);
  return found;
}

void linkStoresToLoads(ModuleLowering &module) {
  Program &program = module.program;
  std::unordered_map<const llvm::Value *, unsigned> loads;
  for (unsigned access = 0; access < program.accesses.size(); ++access)
    if (program.accesses[access].kind != AccessKind::Store)
      loads.emplace(program.accessInstructions[access], access);
  for (unsigned access = 0; access < program.accesses.size(); ++access) {
    // A copy stores what the same instruction loads.
    const llvm::Value *stored = module.storedValues[access];
    if (program.accesses[access].kind != AccessKind::Load)
      program.accesses[access].fedBy =
          loadsBehind(stored ? stored : program.accessInstructions[access], loads);
  }
}

} // namespace

unsigned ModuleLowering::indexOf(const llvm::Function &function) {
  return positionIn(functions, function);
}

unsigned ModuleLowering::objectOf(const llvm::GlobalVariable &variable) {
  return FirstVariable + positionIn(variables, variable);
}

FunctionLowering::FunctionLowering(ModuleLowering &module, const llvm::Function &source)
    : module_(module), target_(module.program.target), source_(source),
      layout_(source.getDataLayout()) {
  source.getFnAttribute("amdgpu-32bit-address-high-bits")
      .getValueAsString()
      .getAsInteger(0, function.constant32HighBits);
}

void FunctionLowering::lowerBody() {
  const BlockOrder order(source_);
  order_ = &order;
  function.blockCount = order.blocks.size();
  values_.reserve(source_.arg_size() + source_.getInstructionCount());
  function.steps.reserve(source_.getInstructionCount() * 3 / 2);
  try {
    lowerParameters();
    for (const llvm::BasicBlock *block : order.blocks)
      for (const llvm::PHINode &phi : block->phis())
        values_[&phi] = fresh(shape(phi.getType()));
  } catch (const Unsupported &unsupported) {
    emit(stopFor(unsupported));
    return;
  }
  std::vector<uint32_t> starts;
  for (unsigned position = 0; position < order.blocks.size(); ++position) {
    starts.push_back(function.steps.size());
    emit(EnterBlock{position});
    lowerBlock(*order.blocks[position]);
    std::get<EnterBlock>(function.steps[starts.back()].operation).end = function.steps.size();
    for (const llvm::Loop *loop = order.loops.getLoopFor(order.blocks[position]);
         loop &&
         (position + 1 == order.blocks.size() || !loop->contains(order.blocks[position + 1]));
         loop = loop->getParentLoop()) {
      const unsigned header = order.positions.at(loop->getHeader());
      emit(Repeat{starts[header], {header}});
    }
  }
  if (!order.irreducibleTargets.empty())
    emit(Repeat{starts[0], order.irreducibleTargets});
}

Shape FunctionLowering::passedShape(llvm::Type *type) const {
  for (const Field &field : fieldsOf(passedAs(type), layout_))
    if (field.addressSpace == FatPointer)
      throw Unsupported{"a fat pointer within an argument or a result"};
  return shape(passedAs(type));
}

void FunctionLowering::lowerParameters() {
  const bool entry = &source_ == module_.functions[0];
  const bool kernel = entry && module_.program.signature.kind == EntryKind::Kernel;
  if (source_.isVarArg() || (entry && module_.program.signature.callingConvention.empty()))
    throw Unsupported{"this calling convention"};
  for (const llvm::Argument &parameter : source_.args()) {
    llvm::Type *type = parameter.getType();
    const bool byReference = kernel && parameter.hasByRefAttr();
    if (entry && parameter.hasByValAttr())
      throw Unsupported{"a byval argument of the function under test"};
    const Shape parts = entry && !kernel ? passedShape(type) : shape(type);
    Slots slots = fresh(parts);
    append(function.parameters, slots);
    if (entry && !kernel && passedAs(type) != type)
      slots = {slots[2], slots[0], slots[1]};
    const bool isLds = type->isPointerTy() && type->getPointerAddressSpace() == Lds;
    for (const Span span : entry ? parts : Shape())
      module_.program.inputs.push_back(
          {parameter.getArgNo(), span.bitOffset, isLds, parameter.hasNoAliasAttr(),
           type->isPointerTy() && parameter.onlyReadsMemory(), byReference});
    if (kernel && isLds && target_.generation == Generation::Gfx6)
      emit(Require{Require::That::Holds, compare(Predicate::Ult, slots, 1 << 16)[0],
                   "an LDS argument is too large"});
    values_[&parameter] =
        withAttributes(slots, type, source_.getAttributes().getParamAttrs(parameter.getArgNo()));
  }
}

void FunctionLowering::lowerBlock(const llvm::BasicBlock &block) {
  try {
    for (const llvm::Instruction &next : block) {
      instruction = &next;
      if (next.isTerminator()) {
        lowerTerminator(next);
        break;
      }
      if (!llvm::isa<llvm::PHINode>(next))
        values_[&next] = withMetadata(lowerOperator(llvm::cast<llvm::Operator>(next)), next);
      if (order_->outlivesIteration(next))
        for (const Slot part : values_[&next])
          emit(Move{kept_[&next].emplace_back(fresh(part.width)), part});
    }
  } catch (const Unsupported &unsupported) {
    emit(stopFor(unsupported));
  }
}

void FunctionLowering::lowerTerminator(const llvm::Instruction &terminator) {
  Branch branch;
  const auto addEdge = [&](const llvm::BasicBlock *to, Slot condition) {
    Branch::Edge edge{order_->positions.at(to), condition};
    for (const llvm::PHINode &phi : to->phis()) {
      const Slots incoming = slotsOf(phi.getIncomingValueForBlock(terminator.getParent()));
      for (size_t part = 0; part < incoming.size(); ++part)
        edge.phis.push_back({values_.at(&phi)[part], incoming[part]});
    }
    branch.edges.push_back(std::move(edge));
  };
  if (const auto *jump = llvm::dyn_cast<llvm::BranchInst>(&terminator)) {
    if (jump->isConditional() && llvm::isa<llvm::UndefValue>(jump->getCondition()))
      emit(Require{Require::That::Holds, number(1, 0)[0], "the condition is undefined"});
    if (jump->isConditional())
      addEdge(jump->getSuccessor(0), slotsOf(jump->getCondition())[0]);
    addEdge(jump->getSuccessor(jump->getNumSuccessors() - 1), {});
  } else if (const auto *table = llvm::dyn_cast<llvm::SwitchInst>(&terminator)) {
    const Slots key = slotsOf(table->getCondition());
    for (const auto &row : table->cases())
      addEdge(row.getCaseSuccessor(), compare(Predicate::Eq, key, slotsOf(row.getCaseValue()))[0]);
    addEdge(table->getDefaultDest(), {});
  } else if (const auto *exit = llvm::dyn_cast<llvm::ReturnInst>(&terminator)) {
    llvm::Type *type = source_.getReturnType();
    Slots values;
    if (exit->getReturnValue())
      values = withAttributes(slotsOf(exit->getReturnValue()), type,
                              source_.getAttributes().getRetAttrs());
    if (&source_ == module_.functions[0] && passedShape(type).size() == 3 && passedAs(type) != type)
      values = {values[1], values[2], values[0]};
    emit(Return{values});
    return;
  } else if (llvm::isa<llvm::UnreachableInst>(terminator)) {
    emit(Require{Require::That::Holds, number(1, 0)[0], "it is reached"});
    return;
  } else {
    throw Unsupported{"this instruction"};
  }
  emit(std::move(branch));
}

Slots FunctionLowering::slotsOf(const llvm::Value *value) {
  if (const auto found = kept_.find(value);
      found != kept_.end() &&
      order_->outlivesIteration(*llvm::cast<llvm::Instruction>(value), instruction->getParent()))
    return found->second;
  if (const auto found = values_.find(value); found != values_.end())
    return found->second;
  if (const auto *known = llvm::dyn_cast<llvm::Constant>(value))
    return constant(*known);
  // Its definition stops every run that could get here.
  throw Unsupported{"an operand"};
}

Slots FunctionLowering::undefined(llvm::Type *type, bool poison) {
  Slots slots;
  for (const Span span : shape(type))
    slots.push_back(literal(span.width, {.poison = poison, .opaque = !poison}));
  return slots;
}

Slots FunctionLowering::constant(const llvm::Constant &value) {
  llvm::Type *type = value.getType();
  if (llvm::isa<llvm::UndefValue>(value))
    return undefined(type, llvm::isa<llvm::PoisonValue>(value));
  if (llvm::isa<llvm::ConstantExpr>(value))
    return lowerOperator(llvm::cast<llvm::Operator>(value));
  const Shape parts = shape(type);
  Slots slots;
  if (const auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(&value);
      variable && parts.size() == 1) {
    const EntryKind kind = module_.program.signature.kind;
    if (variable->getAddressSpace() == Lds && kind != EntryKind::Kernel &&
        kind != EntryKind::Shader)
      throw Unsupported{"an LDS variable with no kernel to place it"};
    return values_[&value] = {literal(parts[0].width, {.object = module_.objectOf(*variable)})};
  }
  if (value.isNullValue()) {
    for (const Span span : parts)
      append(slots, number(span.width, 0));
  } else if (type->isAggregateType() || type->isVectorTy()) {
    for (unsigned index = 0; slots.size() < parts.size(); ++index)
      append(slots, slotsOf(value.getAggregateElement(index)));
  } else if (llvm::isa<llvm::ConstantInt, llvm::ConstantFP>(value)) {
    const auto *real = llvm::dyn_cast<llvm::ConstantFP>(&value);
    const llvm::APInt bits = real ? real->getValue().bitcastToAPInt() : value.getUniqueInteger();
    for (const Span span : parts)
      append(slots, number(span.width, bits.extractBitsAsZExtValue(span.width, span.bitOffset)));
  } else {
    throw Unsupported{"the address of a function or an alias"};
  }
  return slots;
}

Slots FunctionLowering::withRanges(const Slots &value, llvm::Type *type,
                                   std::span<const llvm::ConstantRange> ranges) {
  const size_t parts = shape(type->getScalarType()).size();
  const auto asSlots = [&](const llvm::APInt &bits) {
    return constant(*llvm::ConstantInt::get(type->getContext(), bits));
  };
  Slots result;
  for (auto first = value.begin(); first != value.end(); first += parts) {
    const Slots element(first, first + parts);
    Slots outside;
    for (const llvm::ConstantRange &range : ranges) {
      const Slots missed = compare(Predicate::Ule, asSlots(range.getUpper() - range.getLower()),
                                   compute(IntegerOp::Sub, element, asSlots(range.getLower())));
      outside = outside.empty() ? missed : compute(IntegerOp::And, outside, missed);
    }
    append(result, poisonIf(outside, element));
  }
  return result;
}

Slots FunctionLowering::withAttributes(Slots value, llvm::Type *type,
                                       llvm::AttributeSet attributes) {
  if (attributes.hasAttribute(llvm::Attribute::Range))
    value =
        withRanges(value, type, {&attributes.getAttribute(llvm::Attribute::Range).getRange(), 1});
  if (type->isPointerTy() && value.size() == 1) {
    const auto addressSpace = static_cast<AddressSpace>(type->getPointerAddressSpace());
    if (const uint64_t align = attributes.getAlignment().valueOrOne().value(); align > 1)
      value = poisonIf(compare(Predicate::Ne, compute(IntegerOp::And, value, align - 1), 0), value);
    // A variable or an alloca may lie at 0, and its pointer is called nonnull all the same.
    if (attributes.hasAttribute(llvm::Attribute::NonNull) && addressSpace != Lds &&
        addressSpace != Private)
      value = poisonIf(compare(Predicate::Eq, value, 0), value);
    if (const uint64_t bytes = attributes.getDereferenceableBytes(); bytes != 0)
      emit(Require{Require::That::Dereferenceable, value[0],
                   "a pointer is not dereferenceable as promised", bytes, addressSpace});
  }
  if (attributes.hasAttribute(llvm::Attribute::NoUndef))
    for (const Slot part : value)
      emit(
          Require{Require::That::Defined, part,
                  instruction ? "a noundef value is poison" : "an argument breaks its attributes"});
  return value;
}

Slots FunctionLowering::withMetadata(Slots value, const llvm::Instruction &from) {
  if (!from.hasMetadataOtherThanDebugLoc())
    return value;
  const auto integerAt = [](const llvm::MDNode *node, unsigned index) {
    return llvm::mdconst::extract<llvm::ConstantInt>(node->getOperand(index))->getValue();
  };
  if (const llvm::MDNode *node = from.getMetadata(llvm::LLVMContext::MD_range)) {
    std::vector<llvm::ConstantRange> ranges;
    for (unsigned index = 0; index < node->getNumOperands(); index += 2)
      ranges.emplace_back(integerAt(node, index), integerAt(node, index + 1));
    value = withRanges(value, from.getType(), ranges);
  }
  llvm::AttrBuilder promises(from.getContext());
  if (const llvm::MDNode *node = from.getMetadata(llvm::LLVMContext::MD_align))
    promises.addAlignmentAttr(integerAt(node, 0).getZExtValue());
  if (const llvm::MDNode *node = from.getMetadata(llvm::LLVMContext::MD_dereferenceable))
    promises.addDereferenceableAttr(integerAt(node, 0).getZExtValue());
  if (from.hasMetadata(llvm::LLVMContext::MD_nonnull))
    promises.addAttribute(llvm::Attribute::NonNull);
  if (from.hasMetadata(llvm::LLVMContext::MD_noundef))
    promises.addAttribute(llvm::Attribute::NoUndef);
  return withAttributes(std::move(value), from.getType(),
                        llvm::AttributeSet::get(from.getContext(), promises));
}

Program lower(const llvm::Function &function, const Target &target) {
  ModuleLowering module{{.target = target, .signature = signatureOf(function, target)},
                        {&function}};
  Program &program = module.program;
  llvm::StringRef limits = function.getFnAttribute("amdgpu-max-num-workgroups").getValueAsString();
  for (uint32_t &limit : program.maxGroupCount) {
    const auto [first, rest] = limits.split(',');
    if (uint32_t given = 0; !first.trim().getAsInteger(0, given) && given != 0)
      limit = given;
    limits = rest;
  }
  // Both lists grow while they are worked off.
  while (program.functions.size() < module.functions.size()) {
    FunctionLowering lowering(module, *module.functions[program.functions.size()]);
    lowering.lowerBody();
    program.functions.push_back(std::move(lowering.function));
  }
  while (program.variables.size() < module.variables.size())
    program.variables.push_back(lowerVariable(*module.variables[program.variables.size()], module));
  // The compiler may raise a variable's alignment to 16.
  for (const Variable &variable : program.variables)
    if (variable.space == Space::Lds && !variable.dynamicLds)
      program.staticLdsAtMost += variable.size + std::max<uint64_t>(variable.align, 16);
  linkStoresToLoads(module);
  return std::move(program);
}

} // namespace addrfuzz::interpreter
