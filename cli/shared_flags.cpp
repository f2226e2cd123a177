// The flags that several commands take, and what they mean.
#include "cli/shared_flags.h"

#include "support/cores.h"
#include "support/input_error.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace addrfuzz {
namespace {

template <typename Type>
void addOnce(std::vector<Type> &list, Type item) {
  if (!llvm::is_contained(list, item))
    list.push_back(std::move(item));
}

template <typename Type>
std::vector<Type> parseNames(const std::vector<std::string> &names,
                             std::optional<Type> (*named)(std::string_view), std::string_view what,
                             std::string_view choices) {
  std::vector<Type> parsed;
  for (const std::string &name : names) {
    const std::optional<Type> item = named(llvm::StringRef(name).trim().lower());
    if (!item)
      throw InputError(fmt::format("unknown {} {:?}; choose from {}", what, name, choices));
    addOnce(parsed, *item);
  }
  return parsed;
}

} // namespace

std::vector<Flag> SharedFlags::add(std::vector<Flag> own, std::initializer_list<Name> names) {
  const Flag all[] = {
      {"--llc", &llcs_, "PATH", "An llc to test; repeatable (default: llc-22, else llc)"},
      {"--mcpu", &mcpus_, "LIST",
       "GPUs, such as gfx900,gfx90a:xnack+; 'all' is one of each generation"},
      {"--isel", &isels_, "LIST", "Selectors: sdag, gisel"},
      {"--llc-flag", &llcFlags_, "FLAG", "A flag for llc, as in --llc-flag=-O0; repeatable"},
      {"--base", &base_, "PATH", "An older llc: fail only on regressions from it"},
      {"--json", &json_, "", "Print JSON"},
      {"--profile", &profiles_, "FILE",
       "A device profile from 'conform', which settles rules; repeatable"},
      {"--jobs", &jobs_, "N", "Threads (default: the cores that are allowed)"},
      {"--family", &families_, "LIST", fmt::format("Families: {}", fmt::join(familyNames, ", "))}};
  for (const Name name : names)
    own.push_back(all[name]);
  return own;
}

std::vector<std::shared_ptr<const Llc>> SharedFlags::llcs(ProcessLimits limits) const {
  std::vector<std::shared_ptr<const Llc>> made;
  for (const std::string &path : llcs_.empty() ? std::vector{defaultLlc()} : llcs_)
    made.push_back(std::make_shared<Llc>(path, limits));
  return made;
}

std::shared_ptr<const Llc> SharedFlags::base(ProcessLimits limits) const {
  return base_.empty() ? nullptr : std::make_shared<Llc>(base_, limits);
}

std::vector<Target> SharedFlags::targets() const {
  std::vector<Target> parsed;
  for (const std::string &name : mcpus_) {
    if (!llvm::StringRef(name).equals_insensitive("all"))
      addOnce(parsed, Target::parse(name));
    else
      for (const Generation generation : amdgcnGenerations())
        addOnce(parsed, representativeOf(generation));
  }
  return parsed;
}

std::vector<Isel> SharedFlags::isels() const {
  return parseNames(isels_, iselNamed, "selector", "sdag, gisel");
}

std::vector<Family> SharedFlags::families() const {
  return parseNames(families_, familyNamed, "family",
                    fmt::format("{}", fmt::join(familyNames, ", ")));
}

const std::vector<std::string> &SharedFlags::llcFlags() const {
  // The oracle must know the target and get whole code, so these cannot go to llc behind its back.
  static const std::map<std::string_view, std::string_view> ours = {
      {"mcpu", "use --mcpu"},
      {"mattr", "use --mcpu, as in gfx1100:wavefrontsize64+"},
      {"mtriple", "put the triple in the file"},
      {"march", "put the triple in the file"},
      {"global-isel", "use --isel"},
      {"global-isel-abort", "a fallback would hide which selector made the code"},
      {"o", "addrfuzz reads llc's output"},
      {"filetype", "addrfuzz reads llc's output"},
      {"stop-after", "addrfuzz judges the final code"},
      {"stop-before", "addrfuzz judges the final code"}};
  for (const llvm::StringRef flag : llcFlags_) {
    if (!flag.starts_with("-"))
      throw InputError(fmt::format(
          "--llc-flag={} is no flag; write it as in --llc-flag=-name=value", flag.str()));
    if (const auto found = ours.find(flag.ltrim('-').split('=').first); found != ours.end())
      throw InputError(fmt::format("cannot pass {} to llc: {}", flag.str(), found->second));
  }
  return llcFlags_;
}

Profiles SharedFlags::profiles() const {
  return Profiles(std::vector<std::filesystem::path>(profiles_.begin(), profiles_.end()));
}

unsigned SharedFlags::jobs() const {
  constexpr uint64_t most = 1024;
  if (jobs_ && (*jobs_ == 0 || *jobs_ > most))
    throw InputError(fmt::format("--jobs must be from 1 to {}", most));
  return jobs_.value_or(allowedCores());
}

} // namespace addrfuzz
