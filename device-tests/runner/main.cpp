// addrfuzz-runner: runs a bundle's jobs on AMD GPUs and writes down what each did to memory.
// It judges nothing but its canaries; addrfuzz reads the results.
#include "child.h"
#include "gpu.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <getopt.h>
#include <iostream>
#include <optional>
#include <set>
#include <sstream>
#include <unistd.h>

namespace addrfuzz::device {
namespace {

namespace fs = std::filesystem;

constexpr const char *usage =
    "usage: addrfuzz-runner --list\n"
    "       addrfuzz-runner [OPTION...] BUNDLE\n"
    "  --device N|all      the GPU to use, as HIP numbers them (default: all)\n"
    "  --allow-faults      also run the jobs that may fault or hang the GPU\n"
    "  --deadline SECONDS  for each job (default: 60)\n"
    "  --repeat N          launches of each job (default: 3)\n";

/// HIP takes seconds to start on a machine with many GPUs, whatever the jobs' deadline.
constexpr double leastSecondsToStart = 60;

struct Options {
  fs::path bundle;
  std::string device = "all";
  bool list = false, help = false, allowFaults = false;
  double deadline = 60;
  unsigned repeat = 3;
};

template <typename Number>
Number positive(const char *flag, const char *text) {
  Number number = 0;
  std::istringstream in(text);
  if (*text == '-' || !(in >> number) || !in.eof() || number <= 0)
    throw std::runtime_error(std::string(flag) + " takes a positive number, not '" + text + "'");
  return number;
}

Options parseOptions(int count, char **words) {
  const std::array<option, 7> flags = {{{"list", no_argument, nullptr, 'l'},
                                        {"help", no_argument, nullptr, 'h'},
                                        {"allow-faults", no_argument, nullptr, 'f'},
                                        {"device", required_argument, nullptr, 'd'},
                                        {"deadline", required_argument, nullptr, 't'},
                                        {"repeat", required_argument, nullptr, 'r'},
                                        {}}};
  Options options;
  opterr = 0;
  for (int flag = 0; (flag = getopt_long(count, words, "h", flags.data(), nullptr)) != -1;) {
    switch (flag) {
    case 'l': options.list = true; break;
    case 'h': options.help = true; break;
    case 'f': options.allowFaults = true; break;
    case 'd': options.device = optarg; break;
    case 't': options.deadline = positive<double>("--deadline", optarg); break;
    case 'r': options.repeat = positive<unsigned>("--repeat", optarg); break;
    default: throw std::runtime_error(std::string("bad option ") + words[optind - 1]);
    }
  }
  if (optind + 1 == count)
    options.bundle = words[optind];
  else if (!options.list && !options.help)
    throw std::runtime_error("name one bundle, or try --help");
  return options;
}

std::string readText(const fs::path &file) {
  std::ifstream in(file);
  if (!in)
    throw std::runtime_error("cannot read " + file.string());
  std::ostringstream text;
  text << in.rdbuf();
  return text.str();
}

template <typename Parse>
auto parseFile(const fs::path &file, Parse parse) {
  const std::string text = readText(file);
  try {
    return parse(text);
  } catch (const std::runtime_error &error) {
    throw std::runtime_error(file.string() + ": " + error.what());
  }
}

/// The next job may take the machine down, so the result goes to the disk first.
void writeDurably(const fs::path &file, const std::string &text) {
  const fs::path draft = file.string() + ".part";
  std::FILE *out = std::fopen(draft.c_str(), "w");
  const bool written =
      out && std::fputs(text.c_str(), out) >= 0 && std::fflush(out) == 0 && fsync(fileno(out)) == 0;
  if (!out || std::fclose(out) != 0 || !written)
    throw std::runtime_error("cannot write " + draft.string());
  fs::rename(draft, file);
}

std::vector<DeviceInfo> findDevices() {
  const ChildOutcome outcome = runInChild(
      [](const SendReport &send) { send(printDevices(listDevices())); }, leastSecondsToStart);
  if (outcome.end != ChildOutcome::End::Returned)
    throw std::runtime_error("HIP did not start: " + outcome.lastWords);
  return parseDevices(outcome.report);
}

/// Runs a bundle on one device.
class Run {
public:
  Run(const Options &options, DeviceInfo device)
      : options_(options), device_(std::move(device)),
        results_(options.bundle / resultFolder / folderNameOf(device_)) {}

  /// False if the device stopped working.
  bool runAll(const std::vector<fs::path> &jobs) {
    fs::create_directories(results_);
    for (const fs::path &file : jobs) {
      const fs::path resultFile = results_ / (file.stem().string() + resultSuffix);
      const std::string digest = digestOf(readText(file));
      if (!hasRun(resultFile, digest))
        writeDurably(resultFile, printResult(resultOf(parseFile(file, parseJob), digest)));
    }
    // Whoever runs the next bundle must learn that the last job has wrecked the device.
    if (lastRun_)
      checkHealth(*lastRun_);
    if (broken_)
      std::cerr << "addrfuzz-runner: device " << device_.index << ": " << *broken_ << '\n';
    return !broken_;
  }

private:
  /// So that a run can be resumed, or repeated with --allow-faults for what it skipped.
  bool hasRun(const fs::path &resultFile, const std::string &digest) const {
    if (!fs::exists(resultFile))
      return false;
    const JobResult earlier = parseFile(resultFile, parseResult);
    return earlier.jobDigest == digest && earlier.ending != Ending::Skipped &&
           earlier.device.name == device_.name;
  }

  JobResult resultOf(const Job &job, const std::string &digest) {
    JobResult result;
    if (const std::optional<std::string> reason = reasonToSkip(job)) {
      result.device = device_;
      result.reason = *reason;
    } else {
      result = run(job, options_.deadline);
      lastRun_ = job.cpu;
    }
    result.jobDigest = digest;
    return result;
  }

  /// Which GPUs a generic target covers is for the loader to say.
  static bool isGeneric(const std::string &cpu) { return cpu.find("-generic") != cpu.npos; }

  std::optional<std::string> reasonToSkip(const Job &job) {
    if (!isGeneric(job.cpu) && job.cpu != device_.cpu())
      return "the code is for " + job.cpu + " and the device is " + device_.cpu();
    if (job.mayFault && !options_.allowFaults)
      return "it may fault or hang the GPU; --allow-faults runs it";
    return checkHealth(job.cpu);
  }

  /// Runs the canary, at the start and after a failure. Nothing if jobs for `cpu` may run.
  std::optional<std::string> checkHealth(const std::string &cpu) {
    if (broken_ || knownHealthy_)
      return broken_;
    const Job canary = parseFile(options_.bundle / canaryFolder / (cpu + jobSuffix), parseJob);
    const JobResult answer = run(canary, std::max(options_.deadline, leastSecondsToStart));
    if (isGeneric(cpu) && answer.ending == Ending::Skipped && !answer.launched)
      return answer.reason;
    knownHealthy_ = answer.ending == Ending::Completed &&
                    std::all_of(answer.launches.begin(), answer.launches.end(),
                                [&](const auto &changes) { return changes == canary.expected; });
    if (!knownHealthy_)
      broken_ = "the canary kernel failed, so nothing more was run: " +
                (answer.reason.empty() ? "it stored wrong values" : answer.reason);
    return broken_;
  }

  JobResult run(const Job &job, double deadline) {
    JobResult result;
    result.device = device_;
    const ChildOutcome outcome = runInChild(
        [&](const SendReport &send) {
          runJob(job, options_.repeat, result, [&] { send(printResult(result)); });
        },
        deadline);
    if (!outcome.report.empty())
      result = parseResult(outcome.report);
    const bool returned = outcome.end == ChildOutcome::End::Returned;
    if (!returned && result.launched) {
      result.ending = outcome.end == ChildOutcome::End::Died ? Ending::Faulted : Ending::TimedOut;
      result.reason = outcome.lastWords;
    } else if (!returned) {
      result.reason = "HIP failed before the launch: " + outcome.lastWords;
    }
    knownHealthy_ = knownHealthy_ && returned && result.ending != Ending::Faulted;
    return result;
  }

  const Options &options_;
  DeviceInfo device_;
  fs::path results_;
  bool knownHealthy_ = false;
  std::optional<std::string> broken_;
  std::optional<std::string> lastRun_; ///< The GPU that the last job to run was for.
};

/// Those that may fault come last, so that a dead GPU costs the fewest results.
std::vector<fs::path> jobsOf(const fs::path &bundle) {
  if (!fs::is_directory(bundle / jobFolder))
    throw std::runtime_error(bundle.string() + " is not a bundle: it has no folder of jobs");
  std::set<std::pair<bool, fs::path>> ordered;
  for (const fs::path &file : fs::directory_iterator(bundle / jobFolder))
    if (file.extension() == jobSuffix)
      ordered.emplace(parseFile(file, parseJob).mayFault, file);
  std::vector<fs::path> jobs;
  jobs.reserve(ordered.size());
  for (const auto &[mayFault, file] : ordered)
    jobs.push_back(file);
  return jobs;
}

int run(const Options &options) {
  if (options.help) {
    std::cout << usage;
    return runnerOk;
  }
  const std::vector<fs::path> jobs =
      options.list ? std::vector<fs::path>() : jobsOf(options.bundle);
  std::vector<DeviceInfo> devices = findDevices();
  if (devices.empty()) {
    std::cerr << "addrfuzz-runner: no device: HIP finds no AMD GPU\n";
    return runnerNoDevice;
  }
  if (options.device != "all") {
    const auto chosen = std::find_if(devices.begin(), devices.end(), [&](const DeviceInfo &each) {
      return each.index == options.device;
    });
    if (chosen == devices.end())
      throw std::runtime_error("there is no device '" + options.device + "'; HIP finds " +
                               std::to_string(devices.size()) + ", numbered from 0");
    devices = {*chosen};
  }
  if (options.list) {
    std::cout << printDevices(devices);
    return runnerOk;
  }
  int status = runnerOk;
  for (const DeviceInfo &device : devices)
    if (!Run(options, device).runAll(jobs))
      status = runnerStopped;
  return status;
}

} // namespace
} // namespace addrfuzz::device

int main(int count, char **words) {
  using namespace addrfuzz::device;
  try {
    return run(parseOptions(count, words));
  } catch (const std::exception &error) {
    std::cerr << "addrfuzz-runner: " << error.what() << '\n';
    return runnerBadInput;
  }
}
