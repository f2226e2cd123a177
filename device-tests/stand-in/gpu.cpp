#include "device-tests/stand-in/gpu.h"

#include "device-tests/staging.h"
#include "device-tests/stand-in/settings.h"
#include "support/files.h"

#include <algorithm>
#include <stdexcept>
#include <unistd.h>

namespace addrfuzz::device {
namespace {

/// Left unmapped between allocations.
constexpr uint64_t gapBytes = 2 << 20;

/// The device's memory, with the runtime's packets and arguments from a dispatch.
class DeviceBackground final : public Background {
public:
  DeviceBackground(const SparseMemory &device, std::unique_ptr<Memory> runtime)
      : device_(device), runtime_(std::move(runtime)) {}

  uint64_t cellAt(uint64_t address) const override {
    return address >= objectAddressLimit && address < lowestMappedAddress
               ? runtime_->load(u64(address), 8, bit(true)).lane(0)
               : device_.cellAt(address);
  }

private:
  const SparseMemory &device_;
  std::unique_ptr<Memory> runtime_;
};

class DeviceMemories final : public MemorySource {
public:
  DeviceMemories(const SparseMemory &device, std::shared_ptr<const MemorySource> plain)
      : device_(device), plain_(std::move(plain)) {}

  std::unique_ptr<Memory> global() const override {
    return std::make_unique<SparseMemory>(
        std::make_shared<DeviceBackground>(device_, plain_->global()));
  }
  std::unique_ptr<Memory> zeroed() const override { return plain_->zeroed(); }
  std::unique_ptr<Memory> uninitialised() const override { return plain_->uninitialised(); }

private:
  const SparseMemory &device_;
  std::shared_ptr<const MemorySource> plain_;
};

/// To the hardware the arguments are one block of bytes.
Signature signatureOf(const LoadedModule &module, const LoadedKernel &kernel) {
  return {.name = kernel.name,
          .parameters = {{.bytes = kernel.argumentBytes}},
          .hiddenArgumentOffset = (kernel.argumentBytes + 7) / 8 * 8,
          .codeObjectVersion = module.version};
}

bool isNamed(const LoadedKernel &kernel, const std::string &prefix) {
  return !prefix.empty() && kernel.name.starts_with(prefix);
}

} // namespace

uint64_t SimulatedGpu::reserve(uint64_t size, uint64_t hint) {
  if (hint != 0 && standInSettings().grantsHints)
    return hint;
  lowestReserved_ -= (size + gapBytes) / pageBytes * pageBytes;
  return lowestReserved_;
}

bool SimulatedGpu::takeMemory(uint64_t size) {
  if (size > standInSettings().memory - taken_)
    return false;
  taken_ += size;
  return true;
}

void SimulatedGpu::makeAccessible(uint64_t address, uint64_t size) {
  allocations_.push_back({.name = "allocation", .address = address, .size = size});
}

bool SimulatedGpu::isAccessible(uint64_t address, uint64_t size) const {
  return std::ranges::any_of(allocations_, [&](const MemoryObject &allocation) {
    return address >= allocation.address && address + size <= allocation.address + allocation.size;
  });
}

bool SimulatedGpu::run(const LoadedModule &module, const LoadedKernel &kernel,
                       const KernelCall &call) {
  const StandInSettings &settings = standInSettings();
  Launch launch{.groupSize = call.groupSize,
                .groupCount = call.groupCount,
                .arguments = {{}},
                .objects = allocations_,
                .dynamicLdsBytes = call.dynamicLdsBytes};
  for (const uint8_t byte : call.arguments)
    launch.arguments[0].push_back({.bytes = 1, .bits = byte});
  const Signature signature = signatureOf(module, kernel);
  Dispatch dispatch = makeDispatch(launch, signature, module.target);
  dispatch.memories = std::make_shared<DeviceMemories>(memory_, dispatch.memories);
  const Observation observation =
      module.code->run(signature, dispatch,
                       {.readings = &settings.readings,
                        .dynamicStackBytes = u32(call.stackBytes - kernel.frameBytes)});
  if (observation.unmodelled)
    throw std::runtime_error("the stand-in does not model " + *observation.unmodelled);

  if (isNamed(kernel, settings.fault) || !std::ranges::all_of(observation.incidents, isDropped) ||
      (!settings.wreck.empty() && std::filesystem::exists(settings.wreck))) {
    if (!settings.wreck.empty())
      writeFileAtomically(settings.wreck, "");
    if (settings.hangs)
      pause();
    return false;
  }

  const bool corrupts = isNamed(kernel, settings.corrupt) ||
                        (isNamed(kernel, settings.flake) && ++launches_ % 2 == 0);
  for (const SparseMemory::Cell &cell :
       dynamic_cast<const SparseMemory &>(*observation.memory).cells())
    memory_.write(cell.address, 8,
                  (memory_.cellAt(cell.address) & ~cell.written) |
                      ((corrupts ? ~cell.bits : cell.bits) & cell.written));
  return true;
}

} // namespace addrfuzz::device
