// docs/gpu.md lists what each call is assumed to do.
#include "gpu.h"

#include <hip/hip_runtime_api.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <optional>
#include <set>
#include <stdexcept>
#include <sys/utsname.h>

// ROCm 5.2 has neither this function nor a name for the limit.
extern "C" __attribute__((weak)) hipError_t hipDeviceSetLimit(hipLimit_t limit, size_t value);

namespace addrfuzz::device {
namespace {

constexpr auto stackSizeLimit = static_cast<hipLimit_t>(0);
/// ROCm 5.6 to 6.3 accept a larger limit, report it back, and then grant only this.
constexpr size_t largestSureStack = 16 << 10;
constexpr int firstVersionWithVirtualMemory = 6'01'00000;
/// Up to this size, an allocation wastes too little to be worth mapping page by page.
constexpr uint64_t smallAllocation = 64 << 20;
/// HIP reads 8 bytes for a pointer argument of any size.
constexpr size_t argumentPadding = 8;

void require(hipError_t error, const char *call) {
  if (error != hipSuccess)
    throw std::runtime_error(std::string(call) + " gave " + hipGetErrorName(error));
}

void *pointerTo(uint64_t address) {
  return reinterpret_cast<void *>(address); // NOLINT(performance-no-int-to-ptr)
}

int runtimeVersion() {
  int version = 0;
  require(hipRuntimeGetVersion(&version), "hipRuntimeGetVersion");
  return version;
}

/// hipDriverGetVersion only repeats the runtime's version, so ask the kernel.
std::string driverVersion(const utsname &system) {
  std::string version;
  std::ifstream("/sys/module/amdgpu/version") >> version;
  return version.empty() ? std::string("Linux ") + system.release : "amdgpu " + version;
}

/// Finds room for one object's spans at an address with the wanted low bits.
class Placement {
public:
  Placement(const Job &job, size_t object, int device)
      : wanted_(job.objects[object]), device_(device) {
    int64_t end = INT64_MIN;
    for (const Span &span : job.spans) {
      if (span.object != object)
        continue;
      spans_.push_back(span);
      first_ = std::min(first_, span.offset);
      end = std::max(end, span.offset + static_cast<int64_t>(span.size));
    }
    extent_ = end - first_;
  }

  uint64_t place() const {
    if (isExact() || slack() + extent_ > smallAllocation)
      if (const std::optional<uint64_t> address = mapSparsely())
        return *address;
    if (isExact())
      throw std::runtime_error("an object needs its exact address, which HIP did not grant");
    void *block = nullptr;
    if (hipMalloc(&block, slack() + extent_) != hipSuccess)
      throw std::runtime_error("hipMalloc has no " + std::to_string((slack() + extent_) >> 20) +
                               " MiB to place an object in");
    return addressWithin(reinterpret_cast<uint64_t>(block));
  }

private:
  bool isExact() const { return wanted_.keptBits == 64; }
  uint64_t slack() const { return isExact() ? 0 : (uint64_t{1} << wanted_.keptBits) - 1; }
  uint64_t addressWithin(uint64_t block) const {
    const uint64_t lowest = block - first_;
    return lowest + ((wanted_.address - lowest) & slack());
  }

  std::optional<uint64_t> mapSparsely() const {
    hipMemAllocationProp properties{};
    properties.type = hipMemAllocationTypePinned;
    properties.location = {hipMemLocationTypeDevice, device_};
    size_t page = 0;
    if (runtimeVersion() < firstVersionWithVirtualMemory ||
        hipMemGetAllocationGranularity(&page, &properties, hipMemAllocationGranularityMinimum) !=
            hipSuccess ||
        page == 0)
      return std::nullopt;

    // The address is a hint and the alignment is ignored, so reserve more and look what came.
    const uint64_t hint = isExact() ? (wanted_.address + first_) / page * page : 0;
    const uint64_t size = ((slack() + extent_) / page + 2) * page;
    void *block = nullptr;
    if (hipMemAddressReserve(&block, size, 0, pointerTo(hint), 0) != hipSuccess ||
        (isExact() && block != pointerTo(hint)))
      return std::nullopt;
    const uint64_t address =
        isExact() ? wanted_.address : addressWithin(reinterpret_cast<uint64_t>(block));

    std::set<uint64_t> pages;
    for (const Span &span : spans_)
      for (uint64_t at = (address + span.offset) / page * page;
           at < address + span.offset + span.size; at += page)
        pages.insert(at);
    // One mapping for each run of pages, so that no copy crosses from one into another.
    for (auto next = pages.begin(); next != pages.end();) {
      const uint64_t start = *next;
      uint64_t bytes = 0;
      for (; next != pages.end() && *next == start + bytes; ++next)
        bytes += page;
      hipMemGenericAllocationHandle_t memory{};
      const hipMemAccessDesc access{properties.location, hipMemAccessFlagsProtReadWrite};
      if (hipMemCreate(&memory, bytes, &properties, 0) != hipSuccess ||
          hipMemMap(pointerTo(start), bytes, 0, memory, 0) != hipSuccess ||
          hipMemSetAccess(pointerTo(start), bytes, &access, 1) != hipSuccess)
        return std::nullopt;
    }
    return address;
  }

  JobObject wanted_;
  int device_;
  std::vector<Span> spans_;
  int64_t first_ = INT64_MAX;
  uint64_t extent_ = 0;
};

void grantStack(hipFunction_t kernel, size_t dynamicBytes) {
  if (!hipDeviceSetLimit)
    throw std::runtime_error("this HIP cannot set the size of a dynamic stack");
  // A kernel gets the larger of the limit and its fixed frame, not their sum.
  int frame = 0;
  require(hipFuncGetAttribute(&frame, HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, kernel),
          "hipFuncGetAttribute");
  const size_t needed = frame + dynamicBytes;
  size_t granted = 0;
  require(hipDeviceSetLimit(stackSizeLimit, needed), "hipDeviceSetLimit");
  require(hipDeviceGetLimit(&granted, stackSizeLimit), "hipDeviceGetLimit");
  if (std::min(granted, largestSureStack) < needed)
    throw std::runtime_error("HIP does not grant a stack of " + std::to_string(needed) + " bytes");
}

hipFunction_t loadKernel(const Job &job) {
  hipModule_t module = nullptr;
  if (const hipError_t error = hipModuleLoadData(&module, job.code.data()); error != hipSuccess) {
    constexpr size_t abiVersionByte = 8;
    throw std::runtime_error("this runtime does not load a version " +
                             std::to_string(job.code.at(abiVersionByte) + 2) + " code object for " +
                             job.cpu + " (" + hipGetErrorName(error) + ")");
  }
  hipFunction_t kernel = nullptr;
  require(hipModuleGetFunction(&kernel, module, job.kernel.c_str()), "hipModuleGetFunction");
  if (job.dynamicStackBytes != 0)
    grantStack(kernel, job.dynamicStackBytes);
  return kernel;
}

/// The job's memory and arguments, with its objects at their real addresses.
class Image {
public:
  Image(const Job &job, std::vector<uint64_t> addresses)
      : job_(job), addresses_(std::move(addresses)),
        arguments_(job.arguments + std::string(argumentPadding, '\0')) {
    for (const Span &span : job.spans) {
      std::string &bytes = spans_.emplace_back(span.size, '\0');
      for (size_t at = 0; at < bytes.size(); ++at)
        bytes[at] = patternByte(span.object, span.offset + static_cast<int64_t>(at));
    }
    for (const Bytes &contents : job.contents)
      contents.data.copy(find(contents.object, contents.offset, contents.data.size()),
                         contents.data.size());
    for (const Pointer &pointer : job.pointers)
      move(pointer, find(pointer.object, pointer.offset, pointer.bytes));
    for (const Pointer &pointer : job.argumentPointers)
      move(pointer, &arguments_[pointer.offset]);
  }

  std::string &arguments() { return arguments_; }

  void upload() const {
    for (size_t index = 0; index < spans_.size(); ++index)
      require(hipMemcpy(onDevice(index), spans_[index].data(), spans_[index].size(),
                        hipMemcpyHostToDevice),
              "hipMemcpy");
  }

  std::vector<Bytes> changes() const {
    std::vector<Bytes> runs;
    for (size_t index = 0; index < spans_.size(); ++index) {
      const std::string &before = spans_[index];
      std::string after(before.size(), '\0');
      require(hipMemcpy(after.data(), onDevice(index), after.size(), hipMemcpyDeviceToHost),
              "hipMemcpy");
      const Span &span = job_.spans[index];
      for (size_t at = 0; at < after.size(); ++at) {
        if (after[at] == before[at])
          continue;
        if (at == 0 || after[at - 1] == before[at - 1])
          runs.push_back({span.object, span.offset + static_cast<int64_t>(at), {}});
        runs.back().data += after[at];
      }
    }
    return runs;
  }

private:
  void *onDevice(size_t span) const {
    return pointerTo(addresses_[job_.spans[span].object] + job_.spans[span].offset);
  }

  /// `parseJob` has made sure that some span holds these bytes.
  char *find(size_t object, int64_t offset, uint64_t size) {
    const auto span = std::find_if(job_.spans.begin(), job_.spans.end(), [&](const Span &each) {
      return each.holds(object, offset, size);
    });
    return &spans_[span - job_.spans.begin()][offset - span->offset];
  }

  void move(const Pointer &pointer, char *field) const {
    uint64_t bits = 0;
    std::memcpy(&bits, field, pointer.bytes);
    bits += addresses_[pointer.pointee] - job_.objects[pointer.pointee].address;
    std::memcpy(field, &bits, pointer.bytes);
  }

  const Job &job_;
  std::vector<uint64_t> addresses_;
  std::string arguments_;
  std::vector<std::string> spans_;
};

void launch(const Job &job, hipFunction_t kernel, std::string &arguments) {
  size_t size = job.arguments.size();
  // HIP insists on this order. It copies each argument from here as the metadata describes it.
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  std::array<void *, 5> extra = {HIP_LAUNCH_PARAM_BUFFER_POINTER, arguments.data(),
                                 HIP_LAUNCH_PARAM_BUFFER_SIZE, &size, HIP_LAUNCH_PARAM_END};
  require(hipModuleLaunchKernel(kernel, job.groupCount[0], job.groupCount[1], job.groupCount[2],
                                job.groupSize[0], job.groupSize[1], job.groupSize[2],
                                job.dynamicLdsBytes, nullptr, nullptr, extra.data()),
          "hipModuleLaunchKernel");
}

} // namespace

std::vector<DeviceInfo> listDevices() {
  // Without a GPU, releases differ in which of these fails, and with what.
  int count = 0;
  if (hipInit(0) != hipSuccess || hipGetDeviceCount(&count) != hipSuccess)
    return {};
  utsname system{};
  uname(&system);
  const int version = runtimeVersion();
  const std::string runtime = "HIP " + std::to_string(version / 10'000'000) + "." +
                              std::to_string(version / 100'000 % 100) + "." +
                              std::to_string(version % 100'000);
  const char *disguise = std::getenv("HSA_OVERRIDE_GFX_VERSION");
  std::vector<DeviceInfo> devices;
  for (int index = 0; index < count; ++index) {
    hipDeviceProp_t properties{};
    require(hipGetDeviceProperties(&properties, index), "hipGetDeviceProperties");
    devices.push_back({system.nodename, std::to_string(index), properties.name,
                       properties.gcnArchName, driverVersion(system), runtime,
                       disguise ? disguise : ""});
  }
  return devices;
}

void runJob(const Job &job, unsigned launches, JobResult &result,
            const std::function<void()> &save) {
  try {
    const int device = std::stoi(result.device.index);
    require(hipSetDevice(device), "hipSetDevice");
    for (size_t object = 0; object < job.objects.size(); ++object)
      result.addresses.push_back(Placement(job, object, device).place());
    Image image(job, result.addresses);
    for (unsigned count = 0; count < launches; ++count) {
      // Loaded anew, so that the module's variables start afresh too.
      result.ending = Ending::Skipped;
      hipFunction_t kernel = loadKernel(job);
      image.upload();
      result.launched = true;
      save();
      launch(job, kernel, image.arguments());
      // An error before this line means that HIP refused; after it, that the kernel failed.
      result.ending = Ending::Faulted;
      require(hipDeviceSynchronize(), "hipDeviceSynchronize");
      result.launches.push_back(image.changes());
    }
    result.ending = Ending::Completed;
  } catch (const std::exception &error) {
    result.reason = error.what();
  }
  save();
}

} // namespace addrfuzz::device
