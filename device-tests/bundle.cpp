#include "device-tests/bundle.h"

#include "device-tests/probes/probe.h"
#include "support/files.h"
#include "support/input_error.h"
#include "support/installation.h"
#include "support/markup.h"

#include <fmt/core.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include <set>

namespace addrfuzz::device {
namespace {

namespace fs = std::filesystem;

constexpr int64_t formatVersion = 1;
constexpr const char *planFile = "bundle.json", *caseFolder = "cases";
constexpr std::array<llvm::StringLiteral, 3> kindNames = {"finding", "case", "probe"};

constexpr std::string_view instructions =
    "This folder holds GPU jobs from addrfuzz. On a machine with ROCm and a C++ compiler, run\n\n"
    "  sh runner/run.sh\n\n"
    "Add --allow-faults to include the jobs that may fault or hang the GPU; --help lists the "
    "rest.\n"
    "Then bring the folder back, and give it to addrfuzz replay or conform as --results.\n";

/// Files are numbered, so that no name that a user chose becomes a path.
std::string stemOf(size_t item, bool control = false) {
  return fmt::format("{:05}{}", item, control ? "-control" : "");
}

fs::path jobFile(const fs::path &folder, size_t item, bool control) {
  return folder / jobFolder / (stemOf(item, control) + jobSuffix);
}

fs::path caseFile(const fs::path &folder, size_t item) {
  return folder / caseFolder / (stemOf(item) + ".ll");
}

auto parseFile(const fs::path &file, auto parse) {
  const std::string text = readFile(file);
  try {
    return parse(text);
  } catch (const std::runtime_error &error) {
    throw InputError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

Item readItem(const fs::path &folder, size_t index, const llvm::json::Value &entry) {
  Item item;
  std::string kind;
  bool hasControl = false;
  llvm::json::Path::Root path;
  llvm::json::ObjectMapper fields(entry, path);
  if (!fields || !fields.map("kind", kind) || !fields.map("name", item.name) ||
      !fields.map("mcpu", item.cpu) || !fields.map("skipped", item.whySkipped) ||
      !fields.map("control", hasControl) || !llvm::is_contained(kindNames, kind))
    throw InputError(fmt::format("{}: item {} is malformed", (folder / planFile).string(), index));
  item.kind = static_cast<Item::Kind>(llvm::find(kindNames, kind) - kindNames.begin());
  if (!item.whySkipped.empty())
    return item;
  item.job = parseFile(jobFile(folder, index, false), parseJob);
  if (hasControl)
    item.control = parseFile(jobFile(folder, index, true), parseJob);
  if (item.kind == Item::Kind::Probe)
    return item;
  item.testCase = readCase(caseFile(folder, index));
  if (!item.testCase->target || item.testCase->launches.size() != 1 ||
      item.testCase->launches[0].objects.size() != item.job->objects.size())
    throw InputError(caseFile(folder, index).string() + " is not the case of its job");
  return item;
}

JobResult readResult(const fs::path &file, const Job &job) {
  if (!fs::exists(file))
    return {.reason = "the runner did not get to it"};
  JobResult result = parseFile(file, parseResult);
  const auto isBacked = [&](const Bytes &bytes) {
    return llvm::any_of(job.spans, [&](const Span &span) {
      return span.holds(bytes.object, bytes.offset, bytes.data.size());
    });
  };
  if (result.jobDigest != digestOf(printJob(job)) ||
      (result.ending != Ending::Skipped && result.addresses.size() != job.objects.size()) ||
      (result.ending == Ending::Completed && result.launches.empty()) ||
      !llvm::all_of(result.launches, [&](const auto &all) { return llvm::all_of(all, isBacked); }))
    throw InputError(file.string() + " is not a result of this bundle's job");
  return result;
}

} // namespace

bool isSimulated(const DeviceInfo &device) { return device.name == simulatedDeviceName; }

std::string describe(const DeviceInfo &device) {
  return fmt::format("{} ({}), device {} of {}, {}, {}", device.targetId, device.name, device.index,
                     device.host, device.runtimeVersion, device.driverVersion);
}

void Bundle::requireRoom(const fs::path &folder) {
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder)))
    throw InputError(folder.string() + " exists and is not an empty folder");
}

Bundle Bundle::create(const fs::path &folder, std::vector<Item> items) try {
  requireRoom(folder);
  for (const char *part : {jobFolder, canaryFolder, caseFolder})
    fs::create_directories(folder / part);

  llvm::json::Array plan;
  std::set<std::string> cpus;
  for (const auto &[index, item] : llvm::enumerate(items)) {
    plan.push_back(llvm::json::Object{{"kind", kindNames[static_cast<size_t>(item.kind)]},
                                      {"name", validUtf8(item.name)},
                                      {"mcpu", item.cpu},
                                      {"skipped", validUtf8(item.whySkipped)},
                                      {"control", item.control.has_value()}});
    if (!item.job)
      continue;
    writeFileAtomically(jobFile(folder, index, false), printJob(*item.job));
    if (item.control)
      writeFileAtomically(jobFile(folder, index, true), printJob(*item.control));
    if (item.testCase)
      writeFileAtomically(caseFile(folder, index), printCase(*item.testCase));
    if (cpus.insert(item.cpu).second)
      writeFileAtomically(folder / canaryFolder / (item.cpu + jobSuffix),
                          printJob(canaryJob(Target::parse(item.cpu))));
  }
  const llvm::json::Value root = llvm::json::Object{
      {"format", "addrfuzz-bundle"}, {"version", formatVersion}, {"items", std::move(plan)}};
  writeFileAtomically(folder / planFile, llvm::formatv("{0:1}\n", root).str());
  return {folder, std::move(items)};
} catch (const fs::filesystem_error &error) {
  throw InputError(fmt::format("cannot create {}: {}", folder.string(), error.code().message()));
}

Bundle Bundle::open(const fs::path &folder) {
  const std::string name = (folder / planFile).string();
  if (!fs::exists(name))
    throw InputError(fmt::format("{} is not a bundle: it has no {}", folder.string(), planFile));
  llvm::Expected<llvm::json::Value> root = llvm::json::parse(readFile(name));
  if (!root)
    throw InputError(fmt::format("{}: {}", name, llvm::toString(root.takeError())));
  const llvm::json::Object *plan = root->getAsObject();
  if (plan && plan->getInteger("version") > formatVersion)
    throw InputError(name + ": its format is newer than this addrfuzz reads");
  if (!plan || !plan->getArray("items"))
    throw InputError(name + " lists no items");
  std::vector<Item> items;
  for (const llvm::json::Value &entry : *plan->getArray("items"))
    items.push_back(readItem(folder, items.size(), entry));
  return {folder, std::move(items)};
}

void Bundle::addRunnerSource() const {
  std::error_code error;
  fs::copy(dataFolder() / "runner", folder_ / "runner", error);
  if (error)
    throw InputError("cannot copy the runner's source: " + error.message());
  writeFileAtomically(folder_ / "README.txt", instructions);
}

std::vector<DeviceResults> Bundle::results() const {
  std::set<fs::path> folders;
  std::error_code absent;
  for (const fs::path &folder : fs::directory_iterator(folder_ / resultFolder, absent))
    folders.insert(folder);

  std::vector<DeviceResults> all;
  for (const fs::path &folder : folders) {
    DeviceResults results;
    const auto read = [&](const std::optional<Job> &job, const std::string &stem) {
      JobResult result = job ? readResult(folder / (stem + resultSuffix), *job) : JobResult();
      if (result.device.name.empty() && result.device.targetId.empty())
        return result;
      if (!results.device.targetId.empty() && (results.device.name != result.device.name ||
                                               results.device.disguise != result.device.disguise))
        throw InputError(folder.string() + " holds the results of more than one device");
      results.device = result.device;
      return result;
    };
    for (const auto &[index, item] : llvm::enumerate(items_)) {
      results.jobs.push_back(read(item.job, stemOf(index)));
      results.controls.push_back(read(item.control, stemOf(index, true)));
      if (!item.job)
        results.jobs.back().reason = item.whySkipped;
    }
    if (!results.device.targetId.empty())
      all.push_back(std::move(results));
  }
  return all;
}

} // namespace addrfuzz::device
