// Each record is one line: a keyword and its fields. One description of a file's records, `visit`,
// serves both the printer and the parser.
#include "job.h"

#include <algorithm>
#include <iomanip>
#include <sstream>
#include <stdexcept>

namespace addrfuzz::device {
namespace {

constexpr unsigned formatVersion = 1;
constexpr uint64_t maxSpanBytes = uint64_t{1} << 30;
constexpr int64_t maxOffset = int64_t{1} << 48;

/// A string of any bytes, as opposed to one line of text.
struct Hex {
  std::string &bytes;
};

class Printer {
public:
  template <typename... Fields>
  void record(const char *keyword, Fields &&...fields) {
    out_ << keyword;
    ((out_ << ' ', print(fields)), ...);
    out_ << '\n';
  }
  template <typename Item, typename Visit>
  void list(const char * /*keyword*/, std::vector<Item> &items, Visit visitItem) {
    for (Item &item : items)
      visitItem(item);
  }
  std::string text() const { return out_.str(); }

private:
  template <typename Number>
  void print(Number number) {
    out_ << number;
  }
  void print(const std::string &line) { out_ << std::quoted(line); }
  void print(Hex hex) {
    out_ << 'x';
    for (const unsigned char byte : hex.bytes)
      out_ << "0123456789abcdef"[byte >> 4] << "0123456789abcdef"[byte & 15];
  }

  std::ostringstream out_;
};

class Parser {
public:
  explicit Parser(const std::string &text) : in_(text) { in_ >> keyword_; }

  template <typename... Fields>
  void record(const char *keyword, Fields &&...fields) {
    const bool found = keyword_ == keyword;
    if (found)
      (parse(fields), ...);
    if (!found || !in_)
      throw std::runtime_error(std::string("its '") + keyword + "' line is missing or malformed");
    keyword_.clear();
    in_ >> keyword_;
  }
  template <typename Item, typename Visit>
  void list(const char *keyword, std::vector<Item> &items, Visit visitItem) {
    while (keyword_ == keyword)
      visitItem(items.emplace_back());
  }

private:
  template <typename Number>
  void parse(Number &number) {
    in_ >> number;
  }
  void parse(std::string &line) { in_ >> std::quoted(line); }
  void parse(Hex hex) {
    std::string digits;
    in_ >> digits;
    if (digits.size() % 2 != 1 || digits.find_first_not_of("0123456789abcdef", 1) != digits.npos) {
      in_.setstate(std::ios::failbit);
      return;
    }
    const auto nibble = [&](size_t at) { return digits[at] - (digits[at] > '9' ? 'a' - 10 : '0'); };
    for (size_t at = 1; at < digits.size(); at += 2)
      hex.bytes += static_cast<char>(nibble(at) << 4 | nibble(at + 1));
  }

  std::istringstream in_;
  std::string keyword_;
};

template <typename Io>
void visitHeader(Io &io, const char *format) {
  unsigned version = formatVersion;
  io.record(format, version);
  if (version > formatVersion)
    throw std::runtime_error("its format is newer than this program reads");
}

template <typename Io>
void visitBytes(Io &io, const char *keyword, std::vector<Bytes> &list) {
  io.list(keyword, list,
          [&](Bytes &bytes) { io.record(keyword, bytes.object, bytes.offset, Hex{bytes.data}); });
}

template <typename Io>
void visitDevice(Io &io, DeviceInfo &device) {
  io.record("device", device.host, device.index, device.name, device.targetId, device.driverVersion,
            device.runtimeVersion, device.disguise);
}

template <typename Io>
void visit(Io &io, Job &job) {
  visitHeader(io, "addrfuzz-job");
  io.record("kernel", job.cpu, job.kernel);
  io.record("group-size", job.groupSize[0], job.groupSize[1], job.groupSize[2]);
  io.record("group-count", job.groupCount[0], job.groupCount[1], job.groupCount[2]);
  io.record("dynamic-lds", job.dynamicLdsBytes);
  io.record("dynamic-stack", job.dynamicStackBytes);
  io.record("may-fault", job.mayFault);
  io.record("arguments", Hex{job.arguments});
  io.list("argument-pointer", job.argumentPointers, [&](Pointer &pointer) {
    io.record("argument-pointer", pointer.offset, pointer.bytes, pointer.pointee);
  });
  io.list("object", job.objects,
          [&](JobObject &object) { io.record("object", object.address, object.keptBits); });
  io.list("span", job.spans,
          [&](Span &span) { io.record("span", span.object, span.offset, span.size); });
  visitBytes(io, "contents", job.contents);
  io.list("pointer", job.pointers, [&](Pointer &pointer) {
    io.record("pointer", pointer.object, pointer.offset, pointer.bytes, pointer.pointee);
  });
  visitBytes(io, "expected", job.expected);
  io.record("code", Hex{job.code});
  io.record("end");
}

template <typename Io>
void visit(Io &io, JobResult &result) {
  constexpr std::array<std::string_view, 4> endings = {"completed", "skipped", "faulted",
                                                       "timeout"};
  visitHeader(io, "addrfuzz-result");
  io.record("job", result.jobDigest);
  visitDevice(io, result.device);
  io.list("address", result.addresses, [&](uint64_t &address) { io.record("address", address); });
  io.record("launched", result.launched);
  io.list("launch", result.launches, [&](std::vector<Bytes> &changes) {
    io.record("launch");
    visitBytes(io, "changed", changes);
  });
  std::string ending(endings[static_cast<size_t>(result.ending)]);
  io.record("end", ending, result.reason);
  const auto *found = std::find(endings.begin(), endings.end(), ending);
  if (found == endings.end())
    throw std::runtime_error("it has an unknown ending");
  result.ending = static_cast<Ending>(found - endings.begin());
}

template <typename Io>
void visit(Io &io, std::vector<DeviceInfo> &devices) {
  visitHeader(io, "addrfuzz-devices");
  io.list("device", devices, [&](DeviceInfo &device) { visitDevice(io, device); });
  io.record("end");
}

template <typename File>
std::string print(File file) {
  Printer printer;
  visit(printer, file);
  return printer.text();
}

template <typename File>
File parse(const std::string &text) {
  Parser parser(text);
  File file;
  visit(parser, file);
  return file;
}

bool isSane(int64_t offset) { return offset > -maxOffset && offset < maxOffset; }

/// The runner indexes by these fields without further checks.
bool isConsistent(const Job &job) {
  const auto all = [](const auto &items, auto holds) {
    return std::all_of(items.begin(), items.end(), holds);
  };
  const auto isBacked = [&](size_t object, int64_t offset, uint64_t size) {
    return isSane(offset) && std::any_of(job.spans.begin(), job.spans.end(), [&](const Span &span) {
             return span.holds(object, offset, size);
           });
  };
  const auto isField = [&](const Pointer &pointer) {
    return pointer.bytes <= 8 && pointer.pointee < job.objects.size();
  };
  std::vector<bool> hasSpan(job.objects.size());
  for (const Span &span : job.spans) {
    if (span.object >= hasSpan.size() || !isSane(span.offset) || span.size > maxSpanBytes)
      return false;
    hasSpan[span.object] = true;
  }
  return all(hasSpan, [](bool has) { return has; }) &&
         all(job.objects, [](const JobObject &object) { return object.keptBits <= 64; }) &&
         all(job.contents,
             [&](const Bytes &bytes) {
               return isBacked(bytes.object, bytes.offset, bytes.data.size());
             }) &&
         all(job.pointers,
             [&](const Pointer &pointer) {
               return isField(pointer) && isBacked(pointer.object, pointer.offset, pointer.bytes);
             }) &&
         all(job.argumentPointers, [&](const Pointer &pointer) {
           return isField(pointer) && pointer.offset >= 0 &&
                  static_cast<uint64_t>(pointer.offset) + pointer.bytes <= job.arguments.size();
         });
}

} // namespace

char patternByte(size_t object, int64_t offset) {
  // The dword's own offset, so that a person can tell where a stray load went.
  const auto position = static_cast<uint32_t>(offset);
  const uint32_t dword = (position & 0x00ff'fffc) | static_cast<uint32_t>(0xa0 + object) << 24;
  return static_cast<char>(dword >> 8 * (position & 3));
}

std::string folderNameOf(const DeviceInfo &device) {
  std::string name = device.host + "-" + device.index;
  std::replace(name.begin(), name.end(), '/', '_');
  return name;
}

std::string digestOf(std::string_view text) {
  uint64_t hash = 0xcbf29ce484222325; // FNV-1a
  for (const unsigned char byte : text)
    if (byte != '\r')
      hash = (hash ^ byte) * 0x100000001b3;
  return std::to_string(hash);
}

std::string printJob(const Job &job) { return print(job); }

Job parseJob(const std::string &text) {
  Job job = parse<Job>(text);
  if (!isConsistent(job))
    throw std::runtime_error("it names memory that it does not have");
  return job;
}

std::string printResult(const JobResult &result) { return print(result); }
JobResult parseResult(const std::string &text) { return parse<JobResult>(text); }
std::string printDevices(const std::vector<DeviceInfo> &devices) { return print(devices); }

std::vector<DeviceInfo> parseDevices(const std::string &text) {
  return parse<std::vector<DeviceInfo>>(text);
}

} // namespace addrfuzz::device
