// The flags that several commands take, and what they mean. Methods throw InputError.
#pragma once

#include "cli/command.h"
#include "compiler/llc.h"
#include "isa/family.h"
#include "oracle/profile.h"

namespace addrfuzz {

class SharedFlags {
public:
  enum Name : uint8_t { LlcPath, Mcpu, Selector, LlcFlag, Base, Json, Profile, Jobs, Families };

  /// `own`, then the shared flags that the command takes.
  std::vector<Flag> add(std::vector<Flag> own, std::initializer_list<Name> names);

  /// Those of --llc, or else the default one.
  std::vector<std::shared_ptr<const Llc>> llcs(ProcessLimits limits = {}) const;
  bool namesLlc() const { return !llcs_.empty(); }
  /// Null without --base.
  std::shared_ptr<const Llc> base(ProcessLimits limits = {}) const;
  /// These three are empty if the flag was not given. `--mcpu all` is one GPU of each generation.
  std::vector<Target> targets() const;
  std::vector<Isel> isels() const;
  std::vector<Family> families() const;
  const std::vector<std::string> &llcFlags() const;
  Profiles profiles() const;
  /// --jobs, or else the cores that this process may use.
  unsigned jobs() const;
  bool json() const { return json_; }

private:
  std::vector<std::string> llcs_, mcpus_, isels_, llcFlags_, families_, profiles_;
  std::string base_;
  std::optional<uint64_t> jobs_;
  bool json_ = false;
};

} // namespace addrfuzz
