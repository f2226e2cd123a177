// The comment lines of a case, printed and read.
#include "oracle/case/case_lines.h"

#include "oracle/case/stated_target.h"
#include "support/input_error.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace addrfuzz {
namespace {

using llvm::StringRef;

constexpr std::array<std::string_view, 10> fillNames = {
    "random",    "zero",      "small-i8",   "small-i16", "small-i32",
    "small-i64", "small-f16", "small-bf16", "small-f32", "small-f64"};

bool isNameCharacter(char character) {
  return llvm::isAlnum(character) || character == '_' || character == '.' || character == '$';
}

std::string escaped(StringRef text) {
  std::string result = "\"";
  for (const char character : text) {
    const bool plain = llvm::isPrint(character) && character != '"' && character != '\\';
    result += plain ? std::string(1, character) : "\\" + llvm::toHex(StringRef(&character, 1));
  }
  return result + '"';
}

std::string printName(StringRef name) {
  const bool bare = !name.empty() && !llvm::isDigit(name[0]) && llvm::all_of(name, isNameCharacter);
  return bare ? name.str() : escaped(name);
}

/// By name where that is unambiguous, and else by position.
std::string printReference(const Launch &launch, size_t object) {
  const auto sameName = [&](const MemoryObject &other) {
    return other.name == launch.objects[object].name;
  };
  const bool named =
      object < launch.objects.size() && llvm::count_if(launch.objects, sameName) == 1;
  return named ? printName(launch.objects[object].name) : std::to_string(object);
}

std::string printNumber(uint64_t number) {
  return number < 0x10000 ? std::to_string(number) : fmt::format("{:#x}", number);
}

std::string printBits(uint64_t bits, unsigned bytes) {
  const int64_t asSigned = llvm::SignExtend64(bits, bytes * 8);
  if (asSigned < 0 && asSigned > -0x10000)
    return std::to_string(asSigned);
  return printNumber(bits & llvm::maskTrailingOnes<uint64_t>(bytes * 8));
}

std::string printWords(const Launch &launch, const std::vector<Word> &words) {
  std::vector<std::string> printed;
  for (const Word &word : words) {
    std::string value = printBits(word.bits, word.bytes);
    if (word.object)
      value = fmt::format("&{}{}{}", printReference(launch, *word.object),
                          value == "0" || value[0] == '-' ? "" : "+", value == "0" ? "" : value);
    if (word.laneStep != 0)
      value += " step " + printBits(word.laneStep, 8);
    printed.push_back(fmt::format("i{} {}", word.bytes * 8, value));
  }
  return llvm::join(printed, ", ");
}

/// A cursor over one line. Errors name the file and the line.
class Line {
public:
  Line(StringRef text, std::string place) : rest_(text.trim()), place_(std::move(place)) {}

  [[noreturn]] void refuse(std::string_view why) const {
    throw InputError(fmt::format("{}: {}", place_, why));
  }
  [[noreturn]] void expected(std::string_view what) const {
    refuse(fmt::format("expected {}, but found {}", what,
                       atEnd() ? "the end of the line" : escaped(rest_.take_front(24))));
  }
  bool atEnd() const { return rest_.empty(); }
  bool atDigit() const { return !atEnd() && llvm::isDigit(rest_[0]); }

  bool take(StringRef text) {
    const bool found = rest_.consume_front_insensitive(text);
    rest_ = rest_.ltrim();
    return found;
  }
  void expect(StringRef text) {
    if (!take(text))
      expected(fmt::format("'{}'", text.str()));
  }
  std::string keyword() { return advance(rest_.take_until(llvm::isSpace).size()).lower(); }
  std::string restOfLine() {
    return rest_.starts_with("\"") ? name() : advance(rest_.size()).str();
  }

  uint64_t number(uint64_t largest = UINT64_MAX) {
    StringRef digits = rest_.take_while(llvm::isAlnum);
    const size_t length = digits.size();
    const unsigned radix = digits.consume_front_insensitive("0x") ? 16 : 10;
    uint64_t value = 0;
    if (digits.getAsInteger(radix, value) || value > largest)
      expected(largest == UINT64_MAX ? "a number" : fmt::format("a number up to {}", largest));
    advance(length);
    return value;
  }
  /// Signed or not, it must fit.
  uint64_t bits(unsigned bytes) {
    const auto mask = llvm::maskTrailingOnes<uint64_t>(bytes * 8);
    return take("-") ? (0 - number(mask / 2 + 1)) & mask : number(mask);
  }
  Dim3 dimensions(uint32_t omitted) {
    Dim3 result{static_cast<uint32_t>(number(UINT32_MAX)), omitted, omitted};
    for (size_t axis = 1; axis < result.size() && !atEnd(); ++axis)
      result[axis] = number(UINT32_MAX);
    return result;
  }

  std::string name() {
    if (!rest_.consume_front("\"")) {
      const StringRef bare = rest_.take_while(
          [](char character) { return isNameCharacter(character) || !llvm::isASCII(character); });
      if (bare.empty())
        expected("a name");
      return advance(bare.size()).str();
    }
    std::string result;
    while (!rest_.starts_with("\"")) {
      if (atEnd())
        expected("a closing quote");
      uint8_t byte = rest_[0];
      const bool isEscape = byte == '\\';
      if (isEscape && (rest_.size() < 3 || !llvm::tryGetHexFromNibbles(rest_[1], rest_[2], byte)))
        expected("two hex digits after the backslash");
      result += static_cast<char>(byte);
      rest_ = rest_.drop_front(isEscape ? 3 : 1);
    }
    advance(1);
    return result;
  }

private:
  StringRef advance(size_t length) {
    const StringRef taken = rest_.take_front(length);
    rest_ = rest_.drop_front(length).ltrim();
    return taken;
  }

  StringRef rest_;
  std::string place_;
};

unsigned readReference(Line &line, const Launch &launch) {
  if (line.atDigit() && !launch.objects.empty())
    return line.number(launch.objects.size() - 1);
  const std::string name = line.name();
  const auto named = [&](const MemoryObject &object) { return object.name == name; };
  if (llvm::count_if(launch.objects, named) != 1)
    line.refuse(fmt::format("exactly one object above must be named {}", printName(name)));
  return llvm::find_if(launch.objects, named) - launch.objects.begin();
}

Word readWord(Line &line, const Launch &launch) {
  if (!line.take("i"))
    line.expected("a type from i8 to i64");
  const unsigned width = line.number(64);
  if (width == 0 || width % 8 != 0)
    line.refuse("a word is a whole number of bytes, from i8 to i64");
  Word word{.bytes = width / 8};
  if (line.take("&")) {
    word.object = readReference(line, launch);
    if (line.take("+"))
      word.bits = line.bits(word.bytes);
    else if (line.take("-"))
      word.bits = (0 - line.bits(word.bytes)) & llvm::maskTrailingOnes<uint64_t>(width);
  } else {
    word.bits = line.bits(word.bytes);
  }
  if (line.take("step"))
    word.laneStep = line.bits(8);
  return word;
}

std::vector<Word> readWords(Line &line, const Launch &launch) {
  line.expect("=");
  std::vector<Word> words;
  for (bool more = !line.atEnd(); more; more = line.take(","))
    words.push_back(readWord(line, launch));
  return words;
}

MemoryObject readObject(Line &line) {
  MemoryObject object{.name = line.name()};
  line.expect("at");
  object.address = line.number();
  line.expect("size");
  object.size = line.number();
  if (line.take("fill")) {
    const auto *fill = llvm::find(fillNames, line.keyword());
    if (fill == fillNames.end())
      line.refuse(fmt::format("the fill must be one of {}", fmt::join(fillNames, ", ")));
    object.fill = static_cast<Fill>(fill - fillNames.begin());
  }
  return object;
}

void readLaunchLine(const std::string &keyword, Line &line, Launch &launch) {
  if (keyword == "group-size") {
    launch.groupSize = line.dimensions(1);
  } else if (keyword == "group-count") {
    launch.groupCount = line.dimensions(1);
  } else if (keyword == "run-group") {
    launch.groups.push_back(line.dimensions(0));
  } else if (keyword == "dynamic-lds") {
    launch.dynamicLdsBytes = line.number(UINT32_MAX);
  } else if (keyword == "dynamic-stack") {
    launch.dynamicStackBytes = line.number(UINT32_MAX);
  } else if (keyword == "seed") {
    launch.seed = line.number();
  } else if (keyword == "object") {
    launch.objects.push_back(readObject(line));
  } else if (keyword == "memory") {
    MemoryObject &object = launch.objects[readReference(line, launch)];
    const uint64_t offset = line.take("+") ? line.number() : 0;
    object.contents.push_back({offset, readWords(line, launch)});
  } else if (keyword == "argument") {
    if (line.number() != launch.arguments.size())
      line.refuse(fmt::format("argument {} must come next", launch.arguments.size()));
    launch.arguments.push_back(readWords(line, launch));
  } else {
    line.refuse(fmt::format("a case has no line {}", escaped(keyword)));
  }
}

/// Cases come from strangers, so their flags must not make llc load or write a file.
bool mayTouchFiles(StringRef flag) {
  const StringRef name = flag.ltrim('-').split('=').first;
  const auto inName = [&](StringRef part) { return name.contains(part); };
  return !flag.starts_with("-") || flag.contains('/') || name == "o" || name == "load" ||
         llvm::any_of(std::array{"plugin", "file", "output", "path", "directory"}, inName);
}

void readSetting(Line &line, Case &into) {
  const std::string keyword = line.keyword();
  const auto atLine = [&](auto read) {
    const std::string text = line.restOfLine();
    try {
      return read(text);
    } catch (const InputError &error) {
      line.refuse(error.what());
    }
  };
  if (keyword == "mtriple") {
    into.os = atLine(parseTriple).os;
  } else if (keyword == "mcpu") {
    into.target = atLine(Target::parse);
  } else if (keyword == "isel") {
    into.isel = iselNamed(line.keyword());
    if (!into.isel)
      line.refuse("the selector must be sdag or gisel");
  } else if (keyword == "flag") {
    into.flags.push_back(line.restOfLine());
    if (mayTouchFiles(into.flags.back()))
      line.refuse("a case may hold only llc flags that name no file; use --llc-flag for others");
  } else if (keyword == "launch") {
    line.take("@");
    into.launches.push_back({.kernel = line.name()});
  } else if (into.launches.empty()) {
    line.expected("mtriple, mcpu, isel, flag or launch, not " + escaped(keyword));
  } else {
    readLaunchLine(keyword, line, into.launches.back());
  }
}

void readVersion(Line &line) {
  if (!line.take("addrfuzz") || !line.take("case"))
    line.refuse(fmt::format("the first '{0}' line must be '{0} addrfuzz case {1}'", caseLineMarker,
                            caseFormatVersion));
  if (const uint64_t version = line.number(); version > caseFormatVersion)
    line.refuse(fmt::format("the case has format {}, and this addrfuzz reads up to {}", version,
                            caseFormatVersion));
}

} // namespace

void readCaseLines(std::string_view text, Case &into) {
  bool sawVersion = false;
  unsigned number = 0;
  for (StringRef rest = text; !rest.empty();) {
    StringRef whole;
    std::tie(whole, rest) = rest.split('\n');
    ++number;
    StringRef content = whole.ltrim();
    if (!content.consume_front(caseLineMarker)) {
      into.ir.append(whole).push_back('\n');
      continue;
    }
    Line line(content, fmt::format("{}:{}", into.name, number));
    if (line.atEnd())
      continue;
    if (std::exchange(sawVersion, true))
      readSetting(line, into);
    else
      readVersion(line);
    if (!line.atEnd())
      line.expected("the end of the line");
  }
}

std::vector<std::string> printLaunch(const Launch &launch) {
  std::vector<std::string> lines = {
      "launch @" + printName(launch.kernel),
      fmt::format("  group-size {}", fmt::join(launch.groupSize, " ")),
      fmt::format("  group-count {}", fmt::join(launch.groupCount, " "))};
  for (const Dim3 &group : launch.groups)
    lines.push_back(fmt::format("  run-group {}", fmt::join(group, " ")));
  const auto unlessZero = [&](std::string_view keyword, uint64_t number) {
    if (number != 0)
      lines.push_back(fmt::format("  {} {}", keyword, printNumber(number)));
  };
  unlessZero("dynamic-lds", launch.dynamicLdsBytes);
  unlessZero("dynamic-stack", launch.dynamicStackBytes);
  unlessZero("seed", launch.seed);
  for (const MemoryObject &object : launch.objects)
    lines.push_back(fmt::format("  object {} at {:#x} size {} fill {}", printName(object.name),
                                object.address, printNumber(object.size),
                                fillNames[static_cast<size_t>(object.fill)]));
  for (const auto [index, object] : llvm::enumerate(launch.objects))
    for (const Content &content : object.contents)
      lines.push_back(fmt::format("  memory {}+{} = {}", printReference(launch, index),
                                  printNumber(content.offset), printWords(launch, content.words)));
  for (const auto [index, words] : llvm::enumerate(launch.arguments))
    lines.push_back(fmt::format("  argument {} = {}", index, printWords(launch, words)));
  return lines;
}

std::string printCase(const Case &testCase) {
  std::string text;
  const auto add = [&](const std::string &line) {
    text += fmt::format("{} {}\n", caseLineMarker, line);
  };
  add(fmt::format("addrfuzz case {}", caseFormatVersion));
  if (testCase.target) {
    add("mtriple " + testCase.target->triple());
    add("mcpu " + testCase.target->id());
  }
  if (testCase.isel)
    add(fmt::format("isel {}", nameOf(*testCase.isel)));
  for (const std::string &flag : testCase.flags)
    add("flag " + (llvm::any_of(flag, llvm::isSpace) ? escaped(flag) : flag));
  for (const Launch &launch : testCase.launches)
    llvm::for_each(printLaunch(launch), add);
  return text + testCase.ir;
}

} // namespace addrfuzz
