// Flaws that can be read off machine code.
#include "triage/code_flaws.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <algorithm>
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

} // namespace

std::string_view flawIn(std::span<const ListingLine> listing) {
  if (endsWaveInCallee(listing))
    return "the code traps";
  if (readsSccOfFrameAddress(listing))
    return "a frame address overwrites SCC";
  if (usesStackWithoutLanes(listing))
    return "a register is spilled or reloaded while EXEC is zero";
  return {};
}

} // namespace addrfuzz
