// A stand-in for the HIP library, for tests only: the calls that the runner makes, with the quirks
// that docs/gpu.md lists. Its device's name marks every result as simulated.
#include "device-tests/bundle.h"
#include "device-tests/stand-in/gpu.h"
#include "device-tests/stand-in/settings.h"

#include <hip/hip_runtime_api.h>

#include <algorithm>
#include <cstring>
#include <deque>

using namespace addrfuzz;
using namespace addrfuzz::device;

namespace {

constexpr size_t largestStack = 16 << 10, largestStackLimit = (128 << 10) - 16;

struct Function {
  const LoadedModule *module;
  const LoadedKernel *kernel;
};

SimulatedGpu gpu;
std::deque<LoadedModule> modules;
std::deque<Function> functions;
size_t stackLimit = 1024;
bool hasFaulted = false;

hipError_t unless(bool holds, hipError_t error) { return holds ? hipSuccess : error; }
uint64_t addressOf(const void *pointer) { return reinterpret_cast<uint64_t>(pointer); }
const Function &functionOf(hipFunction_t handle) { return *reinterpret_cast<Function *>(handle); }

void *pointerTo(uint64_t address) {
  return reinterpret_cast<void *>(address); // NOLINT(performance-no-int-to-ptr)
}

/// HIP copies argument by argument. It loses 32-bit pointers and places LDS arguments itself.
std::string argumentsOf(const LoadedKernel &kernel, const char *buffer) {
  std::string bytes(kernel.argumentBytes, '\0');
  for (const KernelArgument &argument : kernel.arguments) {
    if (argument.kind == "dynamic_shared_pointer")
      std::memcpy(&bytes[argument.offset], &kernel.ldsBytes, argument.size);
    else if (argument.kind != "global_buffer" || argument.size != 4)
      std::memcpy(&bytes[argument.offset], buffer + argument.offset, argument.size);
  }
  return bytes;
}

} // namespace

// The parameters keep our names, not those of HIP's header.
extern "C" {

const char *hipGetErrorName(hipError_t error) {
  switch (error) {
  case hipErrorIllegalAddress: return "hipErrorIllegalAddress";
  case hipErrorInvalidImage: return "hipErrorInvalidImage";
  case hipErrorNoBinaryForGpu: return "hipErrorNoBinaryForGpu";
  case hipErrorInvalidValue: return "hipErrorInvalidValue";
  default: return "hipErrorUnknown";
  }
}

hipError_t hipInit(unsigned /*flags*/) {
  return unless(standInSettings().devices > 0, hipErrorInvalidDevice);
}

hipError_t hipGetDeviceCount(int *count) {
  *count = standInSettings().devices;
  return unless(*count > 0, hipErrorNoDevice);
}

hipError_t hipSetDevice(int device) {
  return unless(device < standInSettings().devices, hipErrorInvalidDevice);
}

hipError_t hipRuntimeGetVersion(int *version) {
  *version = standInSettings().release * 100'000;
  return hipSuccess;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int device) {
  *properties = {};
  simulatedDeviceName.copy(properties->name, sizeof properties->name - 1);
  standInSettings().gpu.copy(properties->gcnArchName, sizeof properties->gcnArchName - 1);
  return hipSetDevice(device);
}

hipError_t hipDeviceSetLimit(hipLimit_t /*limit*/, size_t bytes) {
  if (bytes > largestStackLimit)
    return hipErrorInvalidValue;
  stackLimit = bytes;
  return hipSuccess;
}

hipError_t hipDeviceGetLimit(size_t *bytes, hipLimit_t /*limit*/) {
  *bytes = stackLimit;
  return hipSuccess;
}

hipError_t hipMalloc(void **block, size_t size) {
  if (!gpu.takeMemory(size))
    return hipErrorOutOfMemory;
  *block = pointerTo(gpu.reserve(size));
  gpu.makeAccessible(addressOf(*block), size);
  return hipSuccess;
}

hipError_t hipMemGetAllocationGranularity(size_t *bytes,
                                          const hipMemAllocationProp * /*properties*/,
                                          hipMemAllocationGranularity_flags /*kind*/) {
  *bytes = pageBytes;
  return hipSuccess;
}

hipError_t hipMemAddressReserve(void **block, size_t size, size_t /*alignment*/, void *hint,
                                unsigned long long /*flags*/) {
  if (size == 0 || size % pageBytes != 0)
    return hipErrorOutOfMemory;
  // Before 6.1 it reports success and reserves nothing.
  *block =
      standInSettings().release < 601 ? nullptr : pointerTo(gpu.reserve(size, addressOf(hint)));
  return hipSuccess;
}

hipError_t hipMemCreate(hipMemGenericAllocationHandle_t * /*handle*/, size_t size,
                        const hipMemAllocationProp *properties, unsigned long long /*flags*/) {
  if (properties->type != hipMemAllocationTypePinned || size % pageBytes != 0)
    return hipErrorInvalidValue;
  return unless(gpu.takeMemory(size), hipErrorOutOfMemory);
}

hipError_t hipMemMap(void *start, size_t /*size*/, size_t offset,
                     hipMemGenericAllocationHandle_t /*handle*/, unsigned long long /*flags*/) {
  return unless(offset == 0 && addressOf(start) % pageBytes == 0, hipErrorInvalidValue);
}

hipError_t hipMemSetAccess(void *start, size_t size, const hipMemAccessDesc *access, size_t) {
  if (access->flags == hipMemAccessFlagsProtReadWrite)
    gpu.makeAccessible(addressOf(start), size);
  return hipSuccess;
}

hipError_t hipMemcpy(void *to, const void *from, size_t size, hipMemcpyKind kind) {
  const bool uploads = kind == hipMemcpyHostToDevice;
  const uint64_t address = addressOf(uploads ? to : from);
  if (!gpu.isAccessible(address, size))
    return hipErrorInvalidValue;
  for (size_t at = 0; at < size; at += 8) {
    const unsigned bytes = std::min<size_t>(8, size - at);
    uint64_t bits = uploads ? 0 : gpu.memory().read(address + at, bytes);
    if (uploads) {
      std::memcpy(&bits, static_cast<const char *>(from) + at, bytes);
      gpu.memory().write(address + at, bytes, bits);
    } else {
      std::memcpy(static_cast<char *>(to) + at, &bits, bytes);
    }
  }
  return unless(!hasFaulted, hipErrorIllegalAddress);
}

hipError_t hipModuleLoadData(hipModule_t *handle, const void *image) {
  std::optional<LoadedModule> module = loadModule(image);
  if (!module || module->version > (standInSettings().release >= 602 ? 6U : 5U))
    return hipErrorInvalidImage;
  if (module->target.cpu != Target::parse(standInSettings().gpu).cpu)
    return hipErrorNoBinaryForGpu;
  *handle = reinterpret_cast<hipModule_t>(&modules.emplace_back(std::move(*module)));
  return hipSuccess;
}

hipError_t hipModuleGetFunction(hipFunction_t *handle, hipModule_t moduleHandle, const char *name) {
  const auto *module = reinterpret_cast<LoadedModule *>(moduleHandle);
  const auto kernel = std::ranges::find(module->kernels, name, &LoadedKernel::name);
  if (kernel == module->kernels.end())
    return hipErrorNotFound;
  *handle = reinterpret_cast<hipFunction_t>(&functions.emplace_back(Function{module, &*kernel}));
  return hipSuccess;
}

hipError_t hipFuncGetAttribute(int *value, hipFunction_attribute attribute, hipFunction_t handle) {
  *value = static_cast<int>(functionOf(handle).kernel->frameBytes);
  return unless(attribute == HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, hipErrorInvalidValue);
}

hipError_t hipModuleLaunchKernel(hipFunction_t handle, unsigned countX, unsigned countY,
                                 unsigned countZ, unsigned sizeX, unsigned sizeY, unsigned sizeZ,
                                 unsigned ldsBytes, hipStream_t /*stream*/, void **parameters,
                                 void **extra) {
  const auto &[module, kernel] = functionOf(handle);
  // NOLINTBEGIN(performance-no-int-to-ptr)
  if (parameters || !extra || extra[0] != HIP_LAUNCH_PARAM_BUFFER_POINTER ||
      extra[2] != HIP_LAUNCH_PARAM_BUFFER_SIZE || extra[4] != HIP_LAUNCH_PARAM_END)
    return hipErrorInvalidValue;
  // NOLINTEND(performance-no-int-to-ptr)
  if (sizeX * sizeY * sizeZ > kernel->maxGroupSize)
    return hipErrorLaunchFailure;
  const auto stack =
      static_cast<uint32_t>(kernel->hasDynamicStack ? std::min(stackLimit, largestStack) : 0);
  hasFaulted |= !gpu.run(*module, *kernel,
                         {.groupCount = {countX, countY, countZ},
                          .groupSize = {sizeX, sizeY, sizeZ},
                          .dynamicLdsBytes = ldsBytes,
                          .stackBytes = std::max(stack, kernel->frameBytes),
                          .arguments = argumentsOf(*kernel, static_cast<const char *>(extra[1]))});
  return hipSuccess;
}

hipError_t hipDeviceSynchronize() {
  if (hasFaulted && !standInSettings().survivesFaults) {
    std::fputs("Memory access fault by a simulated GPU\n", stderr);
    std::abort();
  }
  return unless(!hasFaulted, hipErrorIllegalAddress);
}

} // extern "C"
