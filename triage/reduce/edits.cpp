// The small changes that a reduction tries. None need keep the kernel's meaning.
#include "triage/reduce/edits.h"

#include "triage/module_parts.h"
#include "triage/values.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

namespace addrfuzz {
namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::isa;

constexpr unsigned maxChoices = 4;
constexpr uint32_t plainData = 0x5a6b7c1d;

/// The values that `value` is computed from, nearest first, as far as `wanted` takes them.
std::vector<llvm::Value *> ancestorsOf(llvm::Value *value,
                                       llvm::function_ref<bool(llvm::Value *)> wanted) {
  constexpr size_t mostVisited = 24;
  std::vector<llvm::Value *> visited = {value}, found;
  for (size_t next = 0; next < std::min(visited.size(), mostVisited); ++next) {
    auto *instruction = dyn_cast<Instruction>(visited[next]);
    if (!instruction ||
        (next > 0 && (isa<llvm::PHINode>(instruction) || instruction->mayReadOrWriteMemory())))
      continue;
    for (llvm::Value *operand : instruction->operand_values()) {
      if (llvm::is_contained(visited, operand) ||
          isa<llvm::Function, llvm::BasicBlock, llvm::InlineAsm, llvm::MetadataAsValue>(operand))
        continue;
      visited.push_back(operand);
      if (wanted(operand))
        found.push_back(operand);
    }
  }
  return found;
}

/// What an edit of one of the two kinds that look back may put in.
llvm::Value *substitute(Instruction &instruction, const Edit &edit) {
  std::vector<llvm::Value *> options;
  auto *store = dyn_cast<llvm::StoreInst>(&instruction);
  if (edit.kind == EditKind::UseOperand)
    options = ancestorsOf(&instruction, [&](llvm::Value *value) {
      return value->getType() == instruction.getType() && !isa<llvm::ConstantData>(value);
    });
  else if (store)
    options = ancestorsOf(store->getValueOperand(),
                          [](llvm::Value *value) { return isa<Instruction>(value); });
  if (store && options.size() > 1)
    std::ranges::partition(options, [](llvm::Value *value) {
      return llvm::cast<Instruction>(value)->mayReadFromMemory();
    });
  return edit.choice < options.size() ? options[edit.choice] : nullptr;
}

bool hasOddType(const Instruction &instruction) {
  return isa<llvm::LoadInst, llvm::StoreInst>(instruction) &&
         !llvm::getLoadStoreType(&instruction)->isIntegerTy(32);
}

bool isSpecialAccess(const Instruction &instruction) {
  return isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst, llvm::IntrinsicInst>(instruction) &&
         instruction.mayReadOrWriteMemory();
}

/// Null if there are not so many. A buffer resource cannot be loaded from.
llvm::Value *pointerOperand(Instruction &instruction, unsigned choice) {
  for (llvm::Value *operand : instruction.operand_values())
    if (operand->getType()->isPointerTy() && !isa<llvm::Function>(operand) &&
        operand->getType()->getPointerAddressSpace() != 8 && choice-- == 0)
      return operand;
  return nullptr;
}

/// Its position among the attribute sets, and the attribute.
std::vector<std::pair<unsigned, llvm::Attribute>> attributesOf(const llvm::Function &function) {
  std::vector<std::pair<unsigned, llvm::Attribute>> all;
  for (const unsigned index : function.getAttributes().indexes())
    for (const llvm::Attribute attribute : function.getAttributes().getAttributes(index))
      all.emplace_back(index, attribute);
  return all;
}

bool applies(Instruction &instruction, const Edit &edit, const Specimen &specimen,
             const std::optional<Word> &value) {
  const bool isInKernel = instruction.getFunction()->getName() == specimen.kernel;
  const bool isUsed = !instruction.use_empty() && !instruction.getType()->isTokenTy();
  const bool canBeArgument =
      isUsed && isInKernel && instruction.getFunction()->use_empty() && (value || !specimen.launch);
  switch (edit.kind) {
  case EditKind::FoldBranch:
    return instruction.isTerminator() && instruction.getNumSuccessors() > 1 &&
           edit.choice < instruction.getNumSuccessors();
  case EditKind::DropDebugRecord:
    return edit.choice < std::ranges::distance(instruction.getDbgRecordRange());
  case EditKind::UseOffset: return edit.choice < 2 && canBeArgument && baseOfOffsets(instruction);
  case EditKind::UsePlainAccess:
    return isSpecialAccess(instruction) && pointerOperand(instruction, edit.choice);
  case EditKind::UseOperand:
  case EditKind::StoreEarlier:
    return (isUsed || edit.kind == EditKind::StoreEarlier) && substitute(instruction, edit);
  default: break;
  }
  if (edit.choice > 0)
    return false;
  const auto *call = dyn_cast<llvm::CallInst>(&instruction);
  const llvm::Function *callee = call ? call->getCalledFunction() : nullptr;
  if (callee && (callee->isDeclaration() || callee == call->getFunction()))
    callee = nullptr;
  switch (edit.kind) {
  case EditKind::DropEffect: return instruction.use_empty() && !instruction.isTerminator();
  case EditKind::DropLoad: return isUsed && instruction.mayReadOrWriteMemory();
  case EditKind::UseConstant: return isUsed && !instruction.getType()->isPointerTy();
  case EditKind::UseArgument: return canBeArgument && !(value && baseOfOffsets(instruction));
  case EditKind::UseLaneArgument:
    return canBeArgument && instruction.getType()->isIntegerTy() && !call;
  case EditKind::Inline: return callee != nullptr;
  case EditKind::DropParameters:
    return callee && callee->hasOneUse() && !callee->isVarArg() &&
           llvm::any_of(callee->args(),
                        [](const llvm::Argument &argument) { return argument.use_empty(); });
  case EditKind::UsePlainType: return hasOddType(instruction);
  case EditKind::DropFlags:
    return instruction.hasPoisonGeneratingFlags() || instruction.isVolatile() ||
           instruction.hasMetadataOtherThanDebugLoc() || (call && !call->getAttributes().isEmpty());
  default: return false;
  }
}

/// All but what says how the code is launched.
void dropMetadata(llvm::Module &module) {
  llvm::StripDebugInfo(module);
  llvm::Metadata *version = module.getModuleFlag("amdhsa_code_object_version");
  for (llvm::NamedMDNode &node : llvm::make_early_inc_range(module.named_metadata()))
    node.eraseFromParent();
  if (version)
    module.addModuleFlag(llvm::Module::Error, "amdhsa_code_object_version", version);
  for (llvm::Function &function : module)
    function.eraseMetadataIf([&](unsigned kind, llvm::MDNode *) {
      return kind != module.getMDKindID("reqd_work_group_size");
    });
}

/// Whether each block leads to a return. An endless loop may crash llc too, but makes a poor
/// report.
bool returns(const llvm::Module &module) {
  return llvm::all_of(module, [](const llvm::Function &function) {
    llvm::df_iterator_default_set<const llvm::BasicBlock *> ending;
    for (const llvm::BasicBlock &block : function)
      if (isa<llvm::ReturnInst>(block.back()))
        llvm::for_each(llvm::inverse_depth_first_ext(&block, ending), [](const auto *) {});
    return ending.size() == function.size();
  });
}

std::vector<llvm::Argument *> usedArguments(llvm::Function &function) {
  std::vector<llvm::Argument *> used;
  for (llvm::Argument &argument : function.args())
    if (!argument.use_empty())
      used.push_back(&argument);
  return used;
}

/// Moves the body and the name into a new function that has these parameters.
llvm::Function &withParameters(llvm::Function &old, const std::vector<llvm::Argument *> &kept) {
  const llvm::AttributeList before = old.getAttributes();
  std::vector<llvm::Type *> types;
  std::vector<llvm::AttributeSet> attributes;
  for (const llvm::Argument *argument : kept) {
    types.push_back(argument->getType());
    attributes.push_back(argument->getParent() ? before.getParamAttrs(argument->getArgNo())
                                               : llvm::AttributeSet());
  }
  llvm::Function &made =
      *llvm::Function::Create(llvm::FunctionType::get(old.getReturnType(), types, false),
                              old.getLinkage(), old.getAddressSpace());
  old.getParent()->getFunctionList().insert(old.getIterator(), &made);
  made.copyAttributesFrom(&old);
  made.setAttributes(llvm::AttributeList::get(made.getContext(), before.getFnAttrs(),
                                              before.getRetAttrs(), attributes));
  made.copyMetadata(&old, 0);
  made.takeName(&old);
  made.splice(made.begin(), &old);
  for (const auto [argument, successor] : llvm::zip(kept, made.args())) {
    argument->replaceAllUsesWith(&successor);
    successor.setName(argument->getName());
  }
  return made;
}

class Editor {
public:
  explicit Editor(Specimen &specimen)
      : specimen_(specimen), builder_(specimen.module->getContext()) {}

  void apply(Instruction &instruction, const Edit &edit, const std::optional<Word> &value) {
    builder_.SetInsertPoint(isa<llvm::PHINode>(instruction)
                                ? instruction.getParent()->getFirstInsertionPt()
                                : instruction.getIterator());
    llvm::Type *type = instruction.getType();
    switch (edit.kind) {
    case EditKind::DropEffect: return replace(instruction, nullptr);
    case EditKind::FoldBranch: return foldBranch(instruction, edit.choice);
    case EditKind::DropLoad:
    case EditKind::UseConstant:
      return replace(instruction, value && type->isIntegerTy()
                                      ? llvm::ConstantInt::get(type, value->bits)
                                      : llvm::Constant::getNullValue(type));
    case EditKind::UseOperand: return replace(instruction, substitute(instruction, edit));
    case EditKind::UseArgument: return replace(instruction, addArgument(type, instruction, value));
    case EditKind::UseLaneArgument:
      return replace(instruction, makeDivergent(addArgument(type, instruction, value)));
    case EditKind::UseOffset: {
      llvm::Value *offset = addArgument(builder_.getInt32Ty(), instruction, value);
      return replace(instruction, builder_.CreatePtrAdd(
                                      baseOfOffsets(instruction),
                                      edit.choice == 0 ? offset : makeDivergent(offset), "at"));
    }
    case EditKind::StoreEarlier: return instruction.setOperand(0, substitute(instruction, edit));
    case EditKind::Inline: {
      llvm::InlineFunctionInfo information;
      llvm::InlineFunction(llvm::cast<llvm::CallBase>(instruction), information, false, nullptr,
                           false);
      return;
    }
    case EditKind::DropParameters: return dropParameters(llvm::cast<llvm::CallInst>(instruction));
    case EditKind::UsePlainType: return usePlainType(instruction);
    case EditKind::UsePlainAccess:
      return usePlainAccess(instruction, pointerOperand(instruction, edit.choice));
    case EditKind::DropFlags: return dropFlags(instruction);
    case EditKind::DropDebugRecord:
      return std::next(instruction.getDbgRecordRange().begin(), edit.choice)->eraseFromParent();
    default: return;
    }
  }

  /// Removes dead code, and gives the kernel just the arguments that it now uses.
  void finish() {
    for (llvm::Function &function : *specimen_.module)
      if (!function.isDeclaration())
        removeDeadCode(function);
    rebuildKernel();
    // A debug record may still name an argument that no instruction uses.
    added_.clear();
  }

private:
  static void replace(Instruction &instruction, llvm::Value *by) {
    if (by)
      instruction.replaceAllUsesWith(by);
    instruction.eraseFromParent();
  }

  void foldBranch(Instruction &branch, unsigned taken) {
    for (unsigned successor = 0; successor < branch.getNumSuccessors(); ++successor)
      if (successor != taken)
        branch.getSuccessor(successor)->removePredecessor(branch.getParent(), true);
    builder_.CreateBr(branch.getSuccessor(taken));
    branch.eraseFromParent();
  }

  /// The argument belongs to no function until `rebuildKernel`.
  llvm::Value *addArgument(llvm::Type *type, const Instruction &instruction,
                           const std::optional<Word> &value) {
    added_.emplace_back(std::make_unique<llvm::Argument>(type, instruction.getName()),
                        value.value_or(Word{}));
    return added_.back().first.get();
  }

  llvm::Value *makeDivergent(llvm::Value *value) {
    llvm::Value *lane =
        builder_.CreateIntrinsic(llvm::Intrinsic::amdgcn_workitem_id_x, {}, {}, "lane");
    return builder_.CreateXor(builder_.CreateZExtOrTrunc(lane, value->getType()), value);
  }

  /// A store of a loaded value changes with the load, or else the load would go unused.
  void usePlainType(Instruction &access) {
    auto *load = dyn_cast<llvm::LoadInst>(&access);
    if (!load)
      return access.setOperand(0, builder_.getInt32(plainData));
    llvm::Value *plain =
        builder_.CreateAlignedLoad(builder_.getInt32Ty(), load->getPointerOperand(),
                                   load->getAlign(), load->isVolatile(), load->getName());
    for (llvm::Use &use : llvm::make_early_inc_range(load->uses())) {
      auto *user = llvm::cast<Instruction>(use.getUser());
      if (isa<llvm::StoreInst>(user) && use.getOperandNo() == 0)
        use.set(plain);
      else if (user->getType() == plain->getType())
        user->replaceAllUsesWith(plain);
    }
    replace(*load, llvm::Constant::getNullValue(load->getType()));
  }

  void usePlainAccess(Instruction &access, llvm::Value *pointer) {
    if (access.use_empty()) {
      builder_.CreateStore(builder_.getInt32(plainData), pointer);
      return replace(access, nullptr);
    }
    // A cmpxchg gives a pair, of which the old value comes first.
    auto *pair = dyn_cast<llvm::StructType>(access.getType());
    llvm::Value *old =
        builder_.CreateLoad(pair ? pair->getElementType(0) : access.getType(), pointer, "old");
    replace(access,
            pair ? builder_.CreateInsertValue(llvm::Constant::getNullValue(pair), old, 0) : old);
  }

  static void dropFlags(Instruction &instruction) {
    instruction.dropPoisonGeneratingFlags();
    instruction.dropUnknownNonDebugMetadata();
    if (auto *load = dyn_cast<llvm::LoadInst>(&instruction))
      load->setVolatile(false);
    else if (auto *store = dyn_cast<llvm::StoreInst>(&instruction))
      store->setVolatile(false);
    else if (auto *call = dyn_cast<llvm::CallInst>(&instruction))
      call->setAttributes({});
  }

  /// Not LLVM's own clean-up, which would also fold the constants that a bug may need.
  static void removeDeadCode(llvm::Function &function) {
    llvm::EliminateUnreachableBlocks(function, nullptr, true);
    for (llvm::BasicBlock &block : llvm::make_early_inc_range(function))
      llvm::MergeBlockIntoPredecessor(&block);
    llvm::SmallPtrSet<Instruction *, 32> live;
    std::vector<Instruction *> all, pending;
    for (llvm::BasicBlock &block : function)
      llvm::append_range(all, llvm::make_pointer_range(block));
    llvm::copy_if(all, std::back_inserter(pending), [](Instruction *one) {
      return one->isTerminator() || one->mayHaveSideEffects();
    });
    while (!pending.empty()) {
      Instruction *next = pending.back();
      pending.pop_back();
      if (live.insert(next).second)
        for (llvm::Value *operand : next->operand_values())
          if (auto *used = dyn_cast<Instruction>(operand))
            pending.push_back(used);
    }
    for (Instruction *one : all)
      if (!live.contains(one))
        replace(*one, one->use_empty() ? nullptr : llvm::PoisonValue::get(one->getType()));
  }

  void dropParameters(llvm::CallInst &call) {
    llvm::Function &old = *call.getCalledFunction();
    const std::vector<llvm::Argument *> kept = usedArguments(old);
    std::vector<llvm::Value *> operands;
    operands.reserve(kept.size());
    for (const llvm::Argument *argument : kept)
      operands.push_back(call.getArgOperand(argument->getArgNo()));
    llvm::CallInst *made = builder_.CreateCall(&withParameters(old, kept), operands);
    made->setCallingConv(call.getCallingConv());
    made->setTailCallKind(call.getTailCallKind());
    made->takeName(&call);
    replace(call, made);
    old.eraseFromParent();
  }

  void rebuildKernel() {
    llvm::Function &old = *specimen_.module->getFunction(specimen_.kernel);
    if (!old.use_empty())
      return;
    std::vector<llvm::Argument *> kept = usedArguments(old);
    std::vector<std::vector<Word>> words;
    if (specimen_.launch)
      for (const llvm::Argument *argument : kept)
        words.push_back(specimen_.launch->arguments[argument->getArgNo()]);
    for (auto &[argument, word] : added_) {
      if (!argument->use_empty()) {
        kept.push_back(argument.get());
        words.push_back({word});
      }
    }
    withParameters(old, kept);
    old.eraseFromParent();
    if (specimen_.launch)
      specimen_.launch->arguments = std::move(words);
  }

  Specimen &specimen_;
  llvm::IRBuilder<> builder_;
  std::vector<std::pair<std::unique_ptr<llvm::Argument>, Word>> added_;
};

} // namespace

std::vector<std::vector<Edit>> listEdits(const Specimen &specimen, EditKind kind,
                                         const LaneValues &values) {
  std::vector<std::vector<Edit>> lists(maxChoices);
  const std::vector<Instruction *> all = instructionsOf(*specimen.module);
  if (kind == EditKind::DropOtherFunctions || kind == EditKind::DropMetadata)
    return {{{kind}}};
  // From the end, since an edit there may take all that it is computed from with it.
  for (unsigned position = all.size(); position-- > 0;) {
    Instruction &instruction = *all[position];
    const llvm::Function &function = *instruction.getFunction();
    if (kind == EditKind::DropAttribute && &instruction == &function.front().front())
      for (unsigned choice = attributesOf(function).size(); choice-- > 0;)
        lists[0].push_back({kind, position, choice});
    if (kind == EditKind::DropDebugRecord) {
      for (unsigned choice = std::ranges::distance(instruction.getDbgRecordRange()); choice-- > 0;)
        lists[0].push_back({kind, position, choice});
      continue;
    }
    for (unsigned choice = 0; choice < maxChoices; ++choice)
      if (applies(instruction, {kind, position, choice}, specimen, values[position]))
        lists[choice].push_back({kind, position, choice});
  }
  std::erase_if(lists, [](const std::vector<Edit> &list) { return list.empty(); });
  return lists;
}

std::optional<Specimen> applyEdits(const Specimen &specimen, std::span<const Edit> edits,
                                   const LaneValues &values) {
  Specimen copy{llvm::CloneModule(*specimen.module), specimen.kernel, specimen.launch};
  llvm::Module &module = *copy.module;
  const std::vector<Instruction *> all = instructionsOf(module);
  const std::vector<llvm::WeakVH> alive(all.begin(), all.end());
  std::vector<std::string> kept = entryPoints(module);
  std::vector<std::tuple<llvm::Function *, unsigned, llvm::Attribute>> doomed;
  std::optional<Editor> editor(copy);
  for (const Edit &edit : edits) {
    if (edit.kind == EditKind::DropOtherFunctions) {
      kept.clear();
    } else if (edit.kind == EditKind::DropMetadata) {
      dropMetadata(module);
    } else if (edit.kind == EditKind::DropAttribute) {
      llvm::Function *function = all[edit.position]->getFunction();
      doomed.push_back(std::tuple_cat(std::tuple(function), attributesOf(*function)[edit.choice]));
    } else if (alive[edit.position] &&
               applies(*all[edit.position], edit, copy, values[edit.position])) {
      editor->apply(*all[edit.position], edit, values[edit.position]);
    }
  }
  for (const auto &[function, index, attribute] : doomed) {
    if (attribute.isStringAttribute())
      function->removeAttributeAtIndex(index, attribute.getKindAsString());
    else
      function->removeAttributeAtIndex(index, attribute.getKindAsEnum());
  }
  editor->finish();
  // Debug records may still name the arguments that it did not add.
  editor.reset();
  kept.push_back(copy.kernel);
  keepOnly(module, kept);
  if (llvm::verifyModule(module) || (returns(*specimen.module) && !returns(module)))
    return std::nullopt;
  return copy;
}

Complexity complexityOf(const llvm::Module &module, size_t textBytes) {
  Complexity complexity{0, 0, textBytes};
  for (const llvm::Function &function : module)
    for (const llvm::BasicBlock &block : function) {
      complexity[0] += block.size();
      complexity[1] +=
          llvm::count_if(block, hasOddType) + 2 * llvm::count_if(block, isSpecialAccess);
    }
  return complexity;
}

} // namespace addrfuzz
