#include "fuzz/campaign/libfuzzer.h"

#include "compiler/process.h"
#include "fuzz/campaign/folders.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/installation.h"

#include <fmt/core.h>

namespace addrfuzz {
namespace {

namespace fs = std::filesystem;

/// libFuzzer first runs all that it is given, so a large corpus would leave it no time to mutate.
constexpr size_t entriesPerSecond = 20;
constexpr size_t maxFailures = 20;

} // namespace

fs::path libFuzzerProgram() {
  const fs::path program = programFolder() / "addrfuzz_reference_fuzzer";
  return fs::exists(program) ? program : fs::path();
}

uint64_t runLibFuzzer(const CampaignStore &store, Corpus &corpus, const fs::path &scratch,
                      unsigned seconds, uint64_t seed) {
  // libFuzzer does not write atomically, so it never sees the shared corpus itself.
  const fs::path given = scratch / "given", found = scratch / "found", failed = scratch / "failed";
  for (const fs::path &folder : {given, found, failed})
    createFolder(folder);
  const uint64_t first = mixBits(seed) >> 1;
  for (size_t index = 0; index < std::min(corpus.size(), entriesPerSecond * seconds); ++index)
    writeFileAtomically(given / std::to_string(index), corpus.entry(first + index));

  runProcess({libFuzzerProgram(), fmt::format("-max_total_time={}", seconds),
              fmt::format("-seed={}", (mixBits(seed) & 0x7fff'ffff) | 1), "-verbosity=0",
              "-rss_limit_mb=1024", fmt::format("-artifact_prefix={}/", failed.string()), found,
              given},
             {}, {.cpuSeconds = 2 * seconds + 5});

  for (const std::string &name : namesIn(found))
    corpus.add(name, readFile(found / name));
  const fs::path failures = store.folder() / "reference-failures";
  uint64_t failureCount = 0;
  for (const std::string &name : namesIn(failed)) {
    if (!name.starts_with("crash-"))
      continue;
    ++failureCount;
    createFolder(failures);
    if (namesIn(failures).size() < maxFailures)
      writeFileAtomically(failures / name, readFile(failed / name));
  }
  std::error_code ignored;
  fs::remove_all(scratch, ignored);
  return failureCount;
}

} // namespace addrfuzz
