// Flaws that can be read off machine code.
#include "triage/code_flaws.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <algorithm>
#include <set>
#include <utility>

namespace addrfuzz {
namespace {

using llvm::Regex;

bool endsBlock(const ListingLine &line) {
  static const Regex jump("^s_(branch|endpgm|set_?pc|swap_?pc)");
  return jump.match(line.text);
}

/// Nothing has a use for the SCC that is left by computing an address from SP, FP or BP.
bool readsSccOfFrameAddress(std::span<const ListingLine> listing) {
  static const Regex frameAddress("^s_(add_i32|add_co_i32|lshr_b32) [a-z_0-9]+, s3[234],"),
      reads("^s_(cselect|cbranch_scc|cmov|addc_|subb_|add_co_ci_|sub_co_ci_)"),
      writes("^s_(add[ck]?_(co_)?(ci_)?[iu]32|subb?_(co_)?(ci_)?[iu]32|cmp|bitcmp|and|n?or|xn?or|"
             "nand|not|lshl|lshr|ashr|bfe|min|max|abs|bcnt|wqm)");
  bool isFromFrameAddress = false;
  for (const ListingLine &line : listing) {
    if (isFromFrameAddress && reads.match(line.text))
      return true;
    if (writes.match(line.text) || endsBlock(line))
      isFromFrameAddress = frameAddress.match(line.text);
  }
  return false;
}

/// Code that falls out of a loop on EXEC has no lanes until it sets EXEC again.
bool usesStackWithoutLanes(std::span<const ListingLine> listing) {
  static const Regex takesAllLanes("^s_x?or_saveexec_b[0-9]+ .*, -1$"),
      setsExec("^s_[a-z0-9_]+ exec|_saveexec_"), usesStack("^(buffer|scratch)_(load|store)");
  bool hasNoLanes = false, hasAllForNow = false, dropsLanes = false;
  for (const ListingLine &line : listing) {
    dropsLanes |= setsExec.match(line.text);
    if (line.text.starts_with("s_cbranch_execnz"))
      hasNoLanes = dropsLanes;
    else if (takesAllLanes.match(line.text))
      hasAllForNow = true;
    else if (setsExec.match(line.text) || endsBlock(line))
      hasNoLanes &= std::exchange(hasAllForNow, false);
    else if (hasNoLanes && !hasAllForNow && usesStack.match(line.text))
      return true;
  }
  return false;
}

/// Without a trap handler, a trap is s_endpgm, for which a function that returns has no other use.
bool endsWaveInCallee(std::span<const ListingLine> listing) {
  static const Regex returns("^s_set_?pc_[bi]64 s.30:31");
  return std::ranges::any_of(listing,
                             [](const ListingLine &line) { return returns.match(line.text); }) &&
         std::ranges::count(listing, "s_endpgm", &ListingLine::text) != 0;
}

bool loadsFromAddressOfFirstLane(std::span<const ListingLine> listing) {
  static const Regex written("^([a-z0-9_]+) s\\[?([0-9]+)"), base("^s_load_[^,]*, s\\[([0-9]+):");
  std::set<llvm::StringRef> fromFirstLane;
  for (const ListingLine &line : listing) {
    llvm::SmallVector<llvm::StringRef> groups;
    if (base.match(line.text, &groups) && fromFirstLane.contains(groups[1]))
      return true;
    if (!written.match(line.text, &groups))
      continue;
    if (groups[1] == "v_readfirstlane_b32")
      fromFirstLane.insert(groups[2]);
    else
      fromFirstLane.erase(groups[2]);
  }
  return false;
}

} // namespace

std::string_view flawIn(std::span<const ListingLine> listing, unsigned wrongLane) {
  if (endsWaveInCallee(listing))
    return "the code traps";
  if (readsSccOfFrameAddress(listing))
    return "a frame address overwrites SCC";
  if (usesStackWithoutLanes(listing))
    return "a register is spilled or reloaded while EXEC is zero";
  if (wrongLane != 0 && loadsFromAddressOfFirstLane(listing))
    return "a scalar load takes a divergent address from the first lane";
  return {};
}

} // namespace addrfuzz
