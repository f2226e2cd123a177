#include "oracle/r600/r600.h"

#include "oracle/r600/wavefront.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace addrfuzz::r600 {
namespace {

using llvm::StringRef;

/// From the comment that -show-mc-encoding adds.
std::optional<unsigned> encodedByte(StringRef comment, unsigned position) {
  llvm::SmallVector<StringRef, 16> bytes;
  comment.split("encoding: [").second.split(bytes, ',');
  unsigned byte = 0;
  return position < bytes.size() && llvm::to_integer(bytes[position], byte) ? std::optional(byte)
                                                                            : std::nullopt;
}

/// With single spaces, and with two things that llc puts only in the encoding spelt as in other
/// instructions: the buffer of a constant fetch, and the channels of a wide store on Cayman.
std::string instructionOf(StringRef text, StringRef comment) {
  llvm::SmallVector<StringRef, 8> words;
  llvm::SplitString(text.rtrim(", "), words);
  std::string instruction = llvm::join(words, " ");
  if (text.starts_with("VTX_READ_eg"))
    if (const std::optional<unsigned> buffer = encodedByte(comment, 1))
      instruction += ", #" + std::to_string(*buffer);
  if (words.size() == 4 && words[1] == "STORE_DWORD" && words[2].ends_with(",") &&
      !words[2].contains('.'))
    if (const unsigned mask = encodedByte(comment, 5).value_or(0) >> 4; mask == 3 || mask == 15)
      instruction.insert(instruction.find(','), mask == 3 ? ".XY" : ".XYZW");
  return instruction;
}

/// A line's number in the file serves as its address.
class R600Code final : public MachineCode {
public:
  R600Code(StringRef assembly, Target target) : target_(std::move(target)) {
    Function *current = nullptr;
    uint64_t number = 0;
    for (const StringRef line : llvm::split(assembly, '\n')) {
      ++number;
      const auto [code, comment] = line.split(';');
      const StringRef text = code.trim();
      if (text.empty() || text.starts_with("."))
        continue;
      if (text.ends_with(":") && !text.contains(" clause starting at "))
        current = &functions_[text.drop_back().trim('"').str()];
      else if (current)
        current->lines.push_back({number, instructionOf(text, comment)});
    }
  }

  Observation run(const Signature &signature, const Dispatch &dispatch,
                  const RunOptions &options) const override {
    Observation observation{.memory = dispatch.memories->global()};
    const auto found = functions_.find(signature.name);
    if (found == functions_.end() || signature.kind != EntryKind::Kernel) {
      observation.unmodelled = "R600 code that is not a kernel named " + signature.name;
      return observation;
    }
    Function &function = found->second;
    if (!function.program)
      function.program = parseProgram(function.lines);
    if (!*function.program)
      observation.unmodelled = StringRef(function.program->error()).split(' ').first;
    for (unsigned group = 0; group < dispatch.groups.size(); ++group)
      for (unsigned wave = 0; wave < dispatch.waves.size() && !observation.unmodelled; ++wave)
        runWavefront(**function.program, target_, dispatch, options, group, wave, observation);
    return observation;
  }

  std::vector<ListingLine> listing(std::string_view function) const override {
    const auto found = functions_.find(function);
    return found == functions_.end() ? std::vector<ListingLine>() : found->second.lines;
  }

  std::string instructionText(uint64_t pc) const override {
    for (const auto &[name, function] : functions_)
      if (const auto line = std::ranges::lower_bound(function.lines, pc, {}, &ListingLine::pc);
          line != function.lines.end() && line->pc == pc)
        return line->text;
    return {};
  }

  std::optional<uint64_t> addressOf(std::string_view /*variable*/) const override {
    return std::nullopt;
  }

private:
  struct Function {
    std::vector<ListingLine> lines;
    std::optional<std::expected<std::vector<Step>, std::string>>
        program; ///< Parsed when first run.
  };

  Target target_;
  mutable std::map<std::string, Function, std::less<>> functions_;
};

} // namespace

std::expected<std::unique_ptr<MachineCode>, std::string> loadR600(const Code &code,
                                                                  const Target &target) {
  if (code.form != Code::Form::Assembly)
    return std::unexpected("LLVM cannot disassemble R600 code; give its assembly");
  return std::make_unique<R600Code>(code.bytes, target);
}

} // namespace addrfuzz::r600
