// Prints a module so that an older release of LLVM can read it.
#include "compiler/dialect.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace addrfuzz {
namespace {

using llvm::Attribute;
using llvm::StringRef;

/// With the first release that reads each in every form that LLVM 22 prints.
constexpr std::pair<Attribute::AttrKind, unsigned> newAttributes[] = {
    {Attribute::NoFPClass, 17},
    {Attribute::DeadOnUnwind, 18},
    {Attribute::Writable, 18},
    {Attribute::Range, 19},
    {Attribute::Initializes, 19},
    {Attribute::Captures, 21},
    {Attribute::DeadOnReturn, 21},
    {Attribute::Memory, 22},
    {Attribute::NoCreateUndefOrPoison, 22}};

struct Respelling {
  unsigned firstRelease;
  StringRef now, before;
};

constexpr Respelling respellings[] = {
    {18, " or disjoint ", " or "},
    {18, " zext nneg ", " zext "},
    {18, "@llvm.stacksave.p5(", "@llvm.stacksave("},
    {18, "@llvm.stackrestore.p5(", "@llvm.stackrestore("},
    {19, " uitofp nneg ", " uitofp "},
    {19, " trunc nuw ", " trunc "},
    {19, " trunc nsw ", " trunc "},
    {19, "getelementptr nusw ", "getelementptr "},
    {19, "getelementptr nuw ", "getelementptr "},
    {19, "getelementptr inbounds nuw ", "getelementptr inbounds "},
    {19, ".readfirstlane.i32(", ".readfirstlane("},
    {19, ".readlane.i32(", ".readlane("},
    {19, ".writelane.i32(", ".writelane("},
    {20, " icmp samesign ", " icmp "},
    {21, ".make.buffer.rsrc.p8.", ".make.buffer.rsrc."},
};

template <typename Holder>
void dropAttributes(Holder &holder, const llvm::AttributeMask &mask) {
  llvm::AttributeList list = holder.getAttributes();
  for (const unsigned index : holder.getAttributes().indexes())
    list = list.removeAttributesAtIndex(holder.getContext(), index, mask);
  holder.setAttributes(list);
}

/// Before 22, the size of a buffer is an i32.
void narrowBufferSize(llvm::CallBase &call) {
  constexpr unsigned sizeOperand = 2;
  llvm::Function *old = call.getCalledFunction();
  llvm::Type *narrow = llvm::Type::getInt32Ty(call.getContext());
  llvm::SmallVector<llvm::Type *> types(old->getFunctionType()->params());
  types[sizeOperand] = narrow;
  const std::string name = "narrow." + old->getName().str();
  call.setCalledFunction(call.getModule()->getOrInsertFunction(
      name, llvm::FunctionType::get(call.getType(), types, false)));
  llvm::Value *size = call.getArgOperand(sizeOperand);
  if (const auto *constant = llvm::dyn_cast<llvm::ConstantInt>(size))
    size = llvm::ConstantInt::get(narrow, constant->getValue().trunc(32));
  else
    size = new llvm::TruncInst(size, narrow, "", call.getIterator());
  call.setArgOperand(sizeOperand, size);
}

void downgrade(llvm::Module &module, unsigned major) {
  llvm::AttributeMask mask;
  for (const auto &[kind, first] : newAttributes)
    if (major < first)
      mask.addAttribute(kind);
  if (major < 19)
    llvm::StripDebugInfo(module);
  for (llvm::Function &function : module) {
    dropAttributes(function, mask);
    for (llvm::Instruction &instruction :
         llvm::make_early_inc_range(llvm::instructions(function))) {
      auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (!call)
        continue;
      dropAttributes(*call, mask);
      if (call->isLifetimeStartOrEnd())
        call->eraseFromParent();
      else if (call->getCalledOperand()->getName().starts_with("llvm.amdgcn.make.buffer.rsrc"))
        narrowBufferSize(*call);
    }
  }
}

void replaceAll(std::string &text, StringRef from, StringRef to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at))
    text.replace(at, from.size(), to);
}

/// `splat (i32 1)` becomes `<i32 1, i32 1>`, by the nearest vector type of that element before it.
void expandSplats(std::string &text) {
  constexpr StringRef opening = "splat (";
  for (size_t at = text.find(opening); at != std::string::npos; at = text.find(opening, at + 1)) {
    const std::string element = StringRef(text).substr(at + opening.size()).split(')').first.str();
    const size_t type = text.rfind(" x " + element.substr(0, element.find(' ')) + ">", at);
    unsigned count = 0;
    if (type == std::string::npos ||
        StringRef(text).take_front(type).rsplit('<').second.getAsInteger(10, count))
      continue;
    text.replace(at, opening.size() + element.size() + 1,
                 fmt::format("<{}>", fmt::join(std::vector(count, element), ", ")));
  }
}

} // namespace

std::string printForRelease(llvm::Module &module, unsigned majorVersion) {
  if (majorVersion < LLVM_VERSION_MAJOR)
    downgrade(module, majorVersion);
  // Each release supplies its own data layout, and its own attributes for intrinsics.
  module.setDataLayout("");
  for (llvm::Function &function : llvm::make_early_inc_range(module)) {
    if (function.isDeclaration() && function.use_empty())
      function.eraseFromParent();
    else if (function.isIntrinsic())
      function.setAttributes({});
  }
  std::string text = printModule(module);
  replaceAll(text, "@narrow.llvm.", "@llvm.");
  for (const Respelling &respelling : respellings)
    if (majorVersion < respelling.firstRelease)
      replaceAll(text, respelling.now, respelling.before);
  if (majorVersion < 19)
    expandSplats(text);
  return text;
}

} // namespace addrfuzz
