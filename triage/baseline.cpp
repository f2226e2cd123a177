// Bugs that are already known, as data: the project's own list and users' baseline files.
#include "triage/baseline.h"

#include "support/files.h"
#include "support/input_error.h"
#include "support/installation.h"

#include <fmt/core.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace addrfuzz {

bool fromJSON(const llvm::json::Value &value, KnownBug &bug,
              llvm::json::Path path) { // NOLINT(readability-identifier-naming)
  llvm::json::ObjectMapper mapper(value, path);
  return mapper && mapper.map("cause", bug.cause) && mapper.mapOptional("title", bug.title) &&
         mapper.mapOptional("link", bug.link) &&
         mapper.mapOptional("first_release", bug.firstRelease) &&
         mapper.mapOptional("last_release", bug.lastRelease);
}

namespace {

Baseline parseBaseline(llvm::StringRef text, const std::string &name) {
  const auto refusal = [&](llvm::Error error) {
    return InputError(
        fmt::format("{} is not a baseline file: {}", name, llvm::toString(std::move(error))));
  };
  text.consume_front("\xef\xbb\xbf");
  llvm::Expected<llvm::json::Value> value = llvm::json::parse(text);
  if (!value)
    throw refusal(value.takeError());
  llvm::json::Path::Root root;
  llvm::json::ObjectMapper mapper(*value, root);
  uint64_t format = 0;
  if (!mapper || !mapper.map("format", format))
    throw refusal(root.getError());
  if (format > baselineFormatVersion)
    throw InputError(fmt::format("{} has format {}, and this addrfuzz reads up to {}", name, format,
                                 baselineFormatVersion));
  Baseline baseline;
  if (!mapper.map("bugs", baseline.bugs))
    throw refusal(root.getError());
  return baseline;
}

} // namespace

const KnownBug *Baseline::find(std::string_view cause, std::string_view version) const {
  uint64_t release = 0;
  const bool isAny = llvm::StringRef(version).consumeInteger(10, release);
  const auto found = llvm::find_if(bugs, [&](const KnownBug &bug) {
    return bug.cause == cause &&
           (isAny || (bug.firstRelease <= release && release <= bug.lastRelease));
  });
  return found == bugs.end() ? nullptr : &*found;
}

std::vector<KnownBug> Baseline::missingFrom(std::span<const std::string> causes) const {
  std::vector<KnownBug> missing = bugs;
  std::erase_if(missing,
                [&](const KnownBug &bug) { return llvm::is_contained(causes, bug.cause); });
  return missing;
}

const Baseline &knownBugs() {
  static const Baseline bugs = readBaseline(dataFolder() / "corpus" / "known-bugs.json");
  return bugs;
}

Baseline readBaseline(const std::filesystem::path &path) {
  return parseBaseline(readFile(path, 64 << 20), path.string());
}

std::string printBaseline(const Baseline &baseline) {
  llvm::json::Array bugs;
  for (const KnownBug &bug : baseline.bugs) {
    llvm::json::Object entry{{"cause", bug.cause}, {"title", bug.title}, {"link", bug.link}};
    if (bug.firstRelease != 0)
      entry["first_release"] = bug.firstRelease;
    if (bug.lastRelease != UINT64_MAX)
      entry["last_release"] = bug.lastRelease;
    bugs.push_back(std::move(entry));
  }
  return llvm::formatv("{0:2}\n",
                       llvm::json::Value(llvm::json::Object{{"format", baselineFormatVersion},
                                                            {"bugs", std::move(bugs)}}));
}

} // namespace addrfuzz
