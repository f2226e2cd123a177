#include "fuzz/targets/block_coverage.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCDisassembler/MCDisassembler.h>
#include <llvm/MC/MCInstrAnalysis.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/TargetSelect.h>

#include <csignal>
#include <elf.h>
#include <link.h>
#include <map>
#include <set>
#include <sys/mman.h>
#include <unistd.h>

namespace addrfuzz {
namespace {

constexpr uint8_t breakpoint = 0xcc;

/// The methods of both selectors that match or build an address.
constexpr llvm::StringLiteral addressFunctions =
    "^llvm::(AMDGPU(DAGToDAGISel|InstructionSelector)::[a-z0-9_]*"
    "(SMRD|MUBUF|BUFSOffset|SOffsetLegal|Addr64|Flat|Global(Offset|SAddr|LoadLds)|BufferLoadLds|"
    "Scratch|DS(1Addr|ReadWrite|64Bit|128Bit|Offset|Append)|ScaleOffset|WithConstantOffset|"
    "Expand32Bit|foldFrameIndex|AddrModeInfo|hasVgprParts|StackRestore|Wave_?Address|PTRMASK|"
    "initM0|glueCopyToM0|MOVRELOffset)[a-z0-9_]*)\\(";

constexpr llvm::StringLiteral plumbingFunctions =
    "^(__stack_chk_fail|free|_ZdaPv|_ZNK?4llvm5APInt.*SlowCase.*|_ZN4llvm15SmallVectorBase.*grow_"
    "pod.*)$";

std::vector<Block> blocks;
std::span<uint8_t> blockCounters;

class BlockFinder {
public:
  BlockFinder() {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86Disassembler();
    std::string error;
    const llvm::Target &host = *llvm::TargetRegistry::lookupTarget(triple_, error);
    registers_.reset(host.createMCRegInfo(triple_));
    syntax_.reset(host.createMCAsmInfo(*registers_, triple_, {}));
    subtarget_.reset(host.createMCSubtargetInfo(triple_, "", ""));
    instructions_.reset(host.createMCInstrInfo());
    analysis_.reset(host.createMCInstrAnalysis(instructions_.get()));
    context_ = std::make_unique<llvm::MCContext>(triple_, syntax_.get(), registers_.get(),
                                                 subtarget_.get());
    disassembler_.reset(host.createMCDisassembler(*subtarget_, *context_));
  }

  /// A block starts at the entry, at a branch's target, and after a branch and its padding.
  /// Gives each start with the last function that its block calls, or 0. All count from the code's
  /// first byte.
  std::map<uint64_t, uint64_t> blocksIn(llvm::ArrayRef<uint8_t> code) const {
    std::map<uint64_t, uint64_t> starts, calls;
    bool begins = true;
    for (uint64_t at = 0, size = 0; at < code.size(); at += size) {
      llvm::MCInst instruction;
      if (disassembler_->getInstruction(instruction, size, code.drop_front(at), at,
                                        llvm::nulls()) != llvm::MCDisassembler::Success)
        break;
      if (instructions_->getName(instruction.getOpcode()).starts_with("NOOP"))
        continue;
      if (begins)
        starts.emplace(at, 0);
      if (uint64_t target = 0; analysis_->isCall(instruction) &&
                               analysis_->evaluateBranch(instruction, at, size, target))
        calls.emplace(at, target);
      begins = analysis_->isBranch(instruction) || analysis_->isReturn(instruction);
      if (uint64_t target = 0; begins && analysis_->evaluateBranch(instruction, at, size, target) &&
                               target < code.size())
        starts.emplace(target, 0);
    }
    for (const auto &[at, target] : calls)
      std::prev(starts.upper_bound(at))->second = target;
    return starts;
  }

  std::set<uint64_t> plumbingIn(const llvm::object::ELFObjectFileBase &file) const {
    const llvm::Regex pattern(plumbingFunctions);
    std::set<uint64_t> addresses;
    for (const llvm::object::ELFSymbolRef symbol : file.symbols())
      if (const llvm::StringRef name = llvm::cantFail(symbol.getName());
          name.starts_with("_ZN") && pattern.match(name))
        addresses.insert(llvm::cantFail(symbol.getAddress()));
    for (const llvm::object::ELFPltEntry &entry : file.getPltEntries(*subtarget_))
      if (entry.Symbol &&
          pattern.match(llvm::cantFail(llvm::object::SymbolRef(*entry.Symbol, &file).getName())))
        addresses.insert(entry.Address);
    return addresses;
  }

private:
  llvm::Triple triple_{"x86_64-unknown-linux-gnu"};
  std::unique_ptr<llvm::MCRegisterInfo> registers_;
  std::unique_ptr<llvm::MCAsmInfo> syntax_;
  std::unique_ptr<llvm::MCSubtargetInfo> subtarget_;
  std::unique_ptr<llvm::MCInstrInfo> instructions_;
  std::unique_ptr<llvm::MCInstrAnalysis> analysis_;
  std::unique_ptr<llvm::MCContext> context_;
  std::unique_ptr<llvm::MCDisassembler> disassembler_;
};

struct Function {
  std::string name;
  uint64_t size;
};

/// By their addresses in the program's file.
std::map<uint64_t, Function> findFunctions(const llvm::object::ELFObjectFileBase &file) {
  const llvm::Regex pattern(addressFunctions, llvm::Regex::IgnoreCase);
  std::map<uint64_t, Function> functions;
  for (const llvm::object::ELFSymbolRef symbol : file.symbols()) {
    // Lambdas and static variables within a function have names that begin otherwise.
    const llvm::StringRef mangled = llvm::cantFail(symbol.getName());
    if (symbol.getELFType() != STT_FUNC || !mangled.starts_with("_ZN") ||
        !mangled.contains("AMDGPU"))
      continue;
    const std::string name = llvm::demangle(mangled);
    if (llvm::SmallVector<llvm::StringRef> groups; pattern.match(name, &groups))
      functions[llvm::cantFail(symbol.getAddress())] = {groups[1].str(), symbol.getSize()};
  }
  return functions;
}

void onBreakpoint(int /*signal*/, siginfo_t * /*info*/, void *context) {
  greg_t &next = static_cast<ucontext_t *>(context)->uc_mcontext.gregs[REG_RIP];
  const auto addressOf = [](const Block &block) { return reinterpret_cast<greg_t>(block.code); };
  const auto block = std::ranges::lower_bound(blocks, next - 1, {}, addressOf);
  // A trap that is not ours is a crash.
  if (block == blocks.end() || addressOf(*block) != next - 1)
    std::abort();
  *block->code = block->firstByte;
  blockCounters[block - blocks.begin()] = 1;
  --next;
}

} // namespace

std::span<const Block> watchAddressSelection(std::span<uint8_t, maxBlocks> counters) {
  blockCounters = counters;
  const BlockFinder finder;
  const uint64_t pageBytes = sysconf(_SC_PAGESIZE);
  const auto program = llvm::cantFail(llvm::object::ObjectFile::createObjectFile("/proc/self/exe"));
  const auto &file = *llvm::cast<llvm::object::ELFObjectFileBase>(program.getBinary());
  const std::set<uint64_t> plumbing = finder.plumbingIn(file);
  for (const auto &[address, function] : findFunctions(file)) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives the program's place as a number.
    auto *const code = reinterpret_cast<uint8_t *>(_r_debug.r_map->l_addr + address);
    const uint64_t intoPage = address % pageBytes;
    if (mprotect(code - intoPage, intoPage + function.size, PROT_READ | PROT_WRITE | PROT_EXEC) !=
        0)
      llvm::reportFatalUsageError("this system does not let a program write to its own code");
    for (const auto &[offset, callee] : finder.blocksIn({code, function.size}))
      blocks.push_back({function.name, offset, code + offset, code[offset],
                        plumbing.contains(address + callee)});
  }
  if (blocks.size() > maxBlocks)
    llvm::reportFatalUsageError("this LLVM has more blocks than there are counters");
  struct sigaction action{};
  action.sa_sigaction = onBreakpoint;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGTRAP, &action, nullptr);
  for (const Block &block : blocks)
    *block.code = breakpoint;
  return blocks;
}

} // namespace addrfuzz
