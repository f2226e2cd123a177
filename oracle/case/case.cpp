// From the bytes of a user's file to a case, or to one line on why they are none.
#include "oracle/case.h"

#include "oracle/case/case_lines.h"
#include "oracle/case/stated_target.h"
#include "support/files.h"
#include "support/input_error.h"

#include <fmt/core.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Regex.h>

namespace addrfuzz {
namespace {

using llvm::StringRef;

/// UTF-8 with no byte order mark, and lines that end in a line feed.
std::string plainText(StringRef contents) {
  std::string converted;
  const llvm::ArrayRef bytes(contents.data(), contents.size());
  if (llvm::hasUTF16ByteOrderMark(bytes) && llvm::convertUTF16ToUTF8String(bytes, converted))
    contents = converted;
  contents.consume_front("\xef\xbb\xbf");
  std::string text;
  text.reserve(contents.size());
  for (size_t index = 0; index < contents.size(); ++index)
    if (contents[index] != '\r')
      text += contents[index];
    else if (!contents.substr(index + 1).starts_with("\n"))
      text += '\n';
  return text;
}

bool matches(StringRef pattern, StringRef text,
             llvm::SmallVectorImpl<StringRef> *groups = nullptr) {
  return llvm::Regex(pattern, llvm::Regex::Newline).match(text, groups);
}

/// Says what a file is, where that tells more than the parser's complaint.
std::string explainUnreadable(StringRef contents, std::string_view name, std::string complaint) {
  constexpr size_t searchedBytes = 1 << 18;
  const std::string ends =
      (contents.take_front(searchedBytes) + contents.take_back(searchedBytes)).str();
  if (matches("^---( \\|)?[ \t]*$", ends) && matches("^(name|body):", ends))
    return fmt::format("{}: this is MIR; addrfuzz needs the LLVM IR that it was made from", name);
  if (contents.starts_with("\177ELF") || contents.starts_with("__CLANG_OFFLOAD_BUNDLE__") ||
      matches("^[ \t]*(\\.amdgcn_target|s_endpgm)", ends))
    return fmt::format("{}: this is machine code; give its IR as the file, and this with --code",
                       name);
  if (complaint.contains(": invalid IR: "))
    return complaint;
  llvm::SmallVector<StringRef> groups;
  unsigned producer = 0;
  if (matches("(clang version |LLVM version |Producer: 'LLVM)([0-9]+)", ends + complaint, &groups))
    groups[2].getAsInteger(10, producer);
  if (producer > LLVM_VERSION_MAJOR || matches("^target triple = \"amdgpu", ends))
    return fmt::format("{} (the IR is too new: addrfuzz reads that of LLVM {} and older)",
                       complaint, LLVM_VERSION_MAJOR);
  return fmt::format("{} (broken IR, or too new for LLVM {})", complaint, LLVM_VERSION_MAJOR);
}

IrModule parseModule(std::string_view contents, std::string_view name) {
  try {
    // Which GPU it is for makes no difference to reading it.
    return {contents, representativeOf(Generation::Gfx9), name};
  } catch (const InputError &error) {
    throw InputError(explainUnreadable(contents, name, error.what()));
  }
}

} // namespace

std::vector<Launch> Case::launchesOf(std::string_view kernel) const {
  std::vector<Launch> found;
  llvm::copy_if(launches, std::back_inserter(found),
                [&](const Launch &launch) { return launch.kernel == kernel; });
  return found;
}

Case makeCase(std::string ir, const CompileOptions &options, std::vector<Launch> launches) {
  return {.ir = std::move(ir),
          .target = options.target,
          .isel = options.isel,
          .flags = options.flags,
          .launches = std::move(launches),
          .os = options.target.os};
}

Case parseCase(std::string_view contents, std::string_view name) {
  Case result{.name = std::string(name)};
  const bool isBitcode = llvm::identify_magic(contents) == llvm::file_magic::bitcode;
  const std::string source = isBitcode ? std::string(contents) : plainText(contents);
  if (!isBitcode)
    readCaseLines(source, result);
  const IrModule module = parseModule(source, name);
  try {
    readStatedTarget(module, result);
  } catch (const InputError &error) {
    throw InputError(fmt::format("{}: {}", name, error.what()));
  }
  if (result.target)
    result.target = result.resolve(*result.target);
  if (isBitcode) {
    if (!module.writtenTriple().empty())
      module.module().setTargetTriple(llvm::Triple(module.writtenTriple()));
    result.ir = printModule(module.module());
  }
  for (const Launch &launch : result.launches)
    if (!module.function(launch.kernel))
      throw InputError(fmt::format("{}: a launch is for {:?}, which the IR does not define", name,
                                   launch.kernel));
  return result;
}

Case readCase(const std::filesystem::path &path) {
  return parseCase(readFile(path, maxCaseBytes), path == "-" ? "<stdin>" : path.string());
}

} // namespace addrfuzz
