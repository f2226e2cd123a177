// What addrfuzz asks of the runner and what the runner answers, as lines of text.
// Like all of the runner this is plain C++17, for the compiler of any machine that has ROCm.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace addrfuzz::device {

/// The runner's exit statuses.
inline constexpr int runnerOk = 0, runnerStopped = 1, runnerBadInput = 2, runnerNoDevice = 125;

/// The folders of a bundle that the runner uses, and the names of the files in them.
inline constexpr const char *jobFolder = "jobs", *canaryFolder = "canaries",
                            *resultFolder = "results", *jobSuffix = ".job",
                            *resultSuffix = ".result";

/// Bytes in or around an object. Offsets count from the object's address.
struct Bytes {
  size_t object = 0;
  int64_t offset = 0;
  std::string data;

  bool operator==(const Bytes &other) const {
    return object == other.object && offset == other.offset && data == other.data;
  }
};

/// Memory that must exist. It is patterned before each launch and read back after it.
struct Span {
  size_t object = 0;
  int64_t offset = 0;
  uint64_t size = 0;

  bool holds(size_t ofObject, int64_t first, uint64_t bytes) const {
    return ofObject == object && first >= offset && first - offset + bytes <= size;
  }
};

/// A little-endian field that moves as far as the object `pointee` does.
struct Pointer {
  size_t object = 0; ///< Where the field lies; not used for arguments.
  int64_t offset = 0;
  unsigned bytes = 8;
  size_t pointee = 0;
};

struct JobObject {
  uint64_t address = 0;  ///< Where the case has it.
  unsigned keptBits = 0; ///< How many low bits of that its real address must share.
};

struct Job {
  std::string cpu, kernel;
  std::string code; ///< A linked code object.
  std::array<uint32_t, 3> groupSize{1, 1, 1}, groupCount{1, 1, 1};
  uint32_t dynamicLdsBytes = 0, dynamicStackBytes = 0;
  bool mayFault = false;
  std::string arguments; ///< Laid out as in the kernarg segment.
  std::vector<Pointer> argumentPointers;
  std::vector<JobObject> objects;
  std::vector<Span> spans;     ///< Each object has at least one. Those of one object are disjoint.
  std::vector<Bytes> contents; ///< Each lies within one span.
  std::vector<Pointer> pointers;
  std::vector<Bytes> expected; ///< For a canary: the changes that a healthy device makes.
};

/// What a span holds where the job has no contents. No two dwords near each other are equal.
char patternByte(size_t object, int64_t offset);

struct DeviceInfo {
  std::string host, index, name;
  std::string targetId; ///< Such as gfx90a:sramecc+:xnack-.
  std::string driverVersion, runtimeVersion;
  std::string disguise; ///< HSA_OVERRIDE_GFX_VERSION, if it is set.

  std::string cpu() const { return targetId.substr(0, targetId.find(':')); }
};

/// Such as "host-0". It is one plain name, whatever the host is called.
std::string folderNameOf(const DeviceInfo &device);

enum class Ending : uint8_t { Completed, Skipped, Faulted, TimedOut };

struct JobResult {
  std::string jobDigest;
  DeviceInfo device;
  std::vector<uint64_t> addresses; ///< Where the objects really lay.
  bool launched = false;
  /// For each launch that ended, the runs of bytes that differ from before it.
  std::vector<std::vector<Bytes>> launches;
  Ending ending = Ending::Skipped;
  std::string reason;
};

/// Ties a result to the text of its job.
std::string digestOf(std::string_view text);

// The parsers throw std::runtime_error with one line, also for a newer format.
std::string printJob(const Job &job);
Job parseJob(const std::string &text);
std::string printResult(const JobResult &result);
JobResult parseResult(const std::string &text);
std::string printDevices(const std::vector<DeviceInfo> &devices);
std::vector<DeviceInfo> parseDevices(const std::string &text);

} // namespace addrfuzz::device
