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
  std::set<uint64_t> startsIn(llvm::ArrayRef<uint8_t> code) const {
    std::set<uint64_t> starts;
    bool begins = true;
    for (uint64_t at = 0, size = 0; at < code.size(); at += size) {
      llvm::MCInst instruction;
      if (disassembler_->getInstruction(instruction, size, code.drop_front(at), at,
                                        llvm::nulls()) != llvm::MCDisassembler::Success)
        break;
      if (instructions_->getName(instruction.getOpcode()).starts_with("NOOP"))
        continue;
      if (begins)
        starts.insert(at);
      begins = analysis_->isBranch(instruction) || analysis_->isReturn(instruction);
      if (uint64_t target = 0; begins && analysis_->evaluateBranch(instruction, at, size, target) &&
                               target < code.size())
        starts.insert(target);
    }
    return starts;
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
std::map<uint64_t, Function> findFunctions() {
  const auto file = llvm::cantFail(llvm::object::ObjectFile::createObjectFile("/proc/self/exe"));
  const llvm::Regex pattern(addressFunctions, llvm::Regex::IgnoreCase);
  std::map<uint64_t, Function> functions;
  for (const llvm::object::ELFSymbolRef symbol :
       llvm::cast<llvm::object::ELFObjectFileBase>(file.getBinary())->symbols()) {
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
  for (const auto &[address, function] : findFunctions()) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives the program's place as a number.
    auto *const code = reinterpret_cast<uint8_t *>(_r_debug.r_map->l_addr + address);
    const uint64_t intoPage = address % pageBytes;
    if (mprotect(code - intoPage, intoPage + function.size, PROT_READ | PROT_WRITE | PROT_EXEC) !=
        0)
      llvm::reportFatalUsageError("this system does not let a program write to its own code");
    for (const uint64_t offset : finder.startsIn({code, function.size}))
      blocks.push_back({function.name, offset, code + offset, code[offset]});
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
