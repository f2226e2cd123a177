#include "fuzz/campaign/record_json.h"

#include "support/input_error.h"
#include "support/markup.h"

#include <fmt/core.h>
#include <llvm/Support/JSON.h>

#include <algorithm>

namespace addrfuzz {
namespace {

namespace json = llvm::json;

template <typename Type, typename Record>
concept Is = std::same_as<std::remove_const_t<Type>, Record>;

// Each record names its fields once, for reading and for writing.

void fieldsOf(Is<CampaignMarker> auto &marker, auto field) {
  field("format", marker.format);
  field("version", marker.version);
}

void fieldsOf(Is<ReleaseOutcome> auto &release, auto field) {
  field("version", release.version);
  field("outcome", release.outcome);
  field("note", release.note);
}

void fieldsOf(Is<FindingRecord> auto &finding, auto field) {
  field("title", finding.title);
  field("verdict", finding.verdict);
  field("family", finding.family);
  field("signature", finding.signature);
  field("cause", finding.cause);
  field("llc", finding.llc);
  field("version", finding.version);
  field("build", finding.build);
  field("mcpu", finding.mcpu);
  field("isel", finding.isel);
  field("regression", finding.regression);
  field("access", finding.access);
  field("instruction", finding.instruction);
  field("listing_line", finding.listingLine);
  field("rule", finding.rule);
  field("pass", finding.pass);
  field("traits", finding.traits);
  field("releases", finding.releases);
  field("time", finding.time);
  field("first_seen_seconds", finding.firstSeenSeconds);
  field("description", finding.description);
}

void fieldsOf(Is<Retry> auto &retry, auto field) {
  field("state", retry.state);
  field("llc", retry.llc);
  field("build", retry.build);
  field("time", retry.time);
}

void fieldsOf(Is<GpuResult> auto &result, auto field) {
  field("verdict", result.verdict);
  field("detail", result.detail);
  field("host", result.host);
  field("device", result.device);
  field("target_id", result.targetId);
  field("driver_version", result.driverVersion);
  field("runtime_version", result.runtimeVersion);
  field("time", result.time);
}

void fieldsOf(Is<Tally> auto &tally, auto field) {
  field("kernels", tally.kernels);
  field("accesses", tally.accesses);
  field("launches", tally.launches);
  field("verdicts", tally.verdicts);
  field("inconclusive_reasons", tally.inconclusiveReasons);
  field("events", tally.events);
  field("modes", tally.modes);
  field("hits", tally.hits);
  field("microseconds", tally.microseconds);
}

void fieldsOf(Is<Sample> auto &sample, auto field) {
  field("seconds", sample.seconds);
  field("accesses", sample.accesses);
}

void fieldsOf(Is<RunRecord> auto &run, auto field) {
  field("host", run.host);
  field("started", run.started);
  field("seconds", run.seconds);
  field("jobs", run.jobs);
  field("seed", run.seed);
  field("next_batch", run.nextBatch);
  field("tally", run.tally);
  field("samples", run.samples);
  field("mode_first_milliseconds", run.modeFirstMilliseconds);
}

const auto &namesOf(Verdict) { return verdictNames; }
const auto &namesOf(Family) { return familyNames; }
const auto &namesOf(GpuVerdict) { return gpuVerdictNames; }
const auto &namesOf(FindingState) { return findingStateNames; }

template <typename Type>
concept Map = requires { typename Type::mapped_type; };

template <typename Type>
void write(json::OStream &out, const Type &value) {
  const auto field = [&](std::string_view name, const auto &member) {
    out.attributeBegin(validUtf8(name));
    write(out, member);
    out.attributeEnd();
  };
  if constexpr (std::is_same_v<Type, std::string>) {
    out.value(validUtf8(value));
  } else if constexpr (std::is_enum_v<Type>) {
    out.value(llvm::StringRef(nameOf(value)));
  } else if constexpr (std::is_arithmetic_v<Type>) {
    out.value(value);
  } else if constexpr (Map<Type>) {
    out.object([&] {
      for (const auto &[name, member] : value)
        field(name, member);
    });
  } else if constexpr (std::ranges::range<Type>) {
    out.array([&] {
      for (const auto &element : value)
        write(out, element);
    });
  } else {
    out.object([&] { fieldsOf(value, field); });
  }
}

template <typename Type>
bool read(const json::Value &in, Type &value, json::Path path) {
  const auto refuse = [&](llvm::StringLiteral expected) {
    path.report(expected);
    return false;
  };
  if constexpr (std::is_same_v<Type, std::string> || std::is_arithmetic_v<Type>) {
    return json::fromJSON(in, value, path);
  } else if constexpr (std::is_enum_v<Type>) {
    const auto &names = namesOf(value);
    const auto found = std::ranges::find(names, std::string_view(in.getAsString().value_or("")));
    if (found == names.end())
      return refuse("unknown name");
    value = static_cast<Type>(found - names.begin());
    return true;
  } else if constexpr (std::ranges::range<Type> && !Map<Type>) {
    if (!in.getAsArray())
      return refuse("expected array");
    return std::ranges::all_of(*in.getAsArray(), [&](const json::Value &element) {
      return read(element, value.emplace_back(), path);
    });
  } else {
    const json::Object *object = in.getAsObject();
    if (!object)
      return refuse("expected object");
    bool fine = true;
    if constexpr (Map<Type>) {
      for (const auto &[name, member] : *object)
        fine = fine && read(member, value[name.str()], path.field(name));
    } else {
      fieldsOf(value, [&](llvm::StringRef name, auto &member) {
        if (const json::Value *given = object->get(name))
          fine = fine && read(*given, member, path.field(name));
      });
    }
    return fine;
  }
}

} // namespace

template <typename Record>
std::string printRecord(const Record &record) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  json::OStream out(stream, /*IndentSize=*/1);
  write(out, record);
  return text + '\n';
}

template <typename Record>
Record parseRecord(std::string_view text, std::string_view name) {
  const auto damaged = [&](llvm::Error error) {
    return InputError(fmt::format("{} is damaged: {}", name, llvm::toString(std::move(error))));
  };
  llvm::Expected<json::Value> value = json::parse(text);
  if (!value)
    throw damaged(value.takeError());
  Record record;
  json::Path::Root root;
  if (!read(*value, record, root))
    throw damaged(root.getError());
  return record;
}

#define ADDRFUZZ_RECORD(Record)                                                                    \
  template std::string printRecord(const Record &);                                                \
  template Record parseRecord<Record>(std::string_view, std::string_view)

ADDRFUZZ_RECORD(CampaignMarker);
ADDRFUZZ_RECORD(FindingRecord);
ADDRFUZZ_RECORD(Retry);
ADDRFUZZ_RECORD(GpuResult);
ADDRFUZZ_RECORD(RunRecord);

} // namespace addrfuzz
