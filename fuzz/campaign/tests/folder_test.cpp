// The campaign folder, and all that is worked out from it without a compiler.
#include "fuzz/campaign/corpus.h"
#include "fuzz/campaign/folders.h"
#include "fuzz/campaign/gate.h"
#include "fuzz/campaign/merge.h"
#include "fuzz/campaign/modes.h"
#include "fuzz/campaign/progress.h"
#include "fuzz/campaign/record_json.h"
#include "fuzz/report/site.h"
#include "fuzz/report/timeline.h"
#include "support/files.h"
#include "support/input_error.h"

#include <gtest/gtest.h>

#include <random>

namespace addrfuzz {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

FindingRecord sampleFinding(std::string id, std::string signature, std::string cause,
                            Timestamp time = 1) {
  return {.id = std::move(id),
          .signature = signature,
          .cause = std::move(cause),
          .title = std::move(signature),
          .llc = "llc",
          .mcpu = "gfx900",
          .isel = "sdag",
          .time = time};
}

void put(const CampaignStore &store, const FindingRecord &finding) {
  store.addFinding(finding, {{std::string(finding_file::testCase), "; " + finding.title}});
}

/// Every file under the folder, by its relative path.
std::map<std::string, std::string> treeOf(const std::filesystem::path &folder) {
  std::map<std::string, std::string> files;
  for (const auto &entry : std::filesystem::recursive_directory_iterator(folder))
    if (entry.is_regular_file())
      files[entry.path().lexically_relative(folder)] = readFile(entry.path());
  return files;
}

class Folder : public testing::Test {
protected:
  CampaignStore create(const std::string &name) const {
    return CampaignStore::openOrCreate(root.path() / name);
  }

  TemporaryFolder root;
  CampaignStore store = create("a campaign");
};

Names idsOf(const Summary &summary) {
  Names ids;
  for (const SummaryFinding &finding : summary.findings)
    ids.push_back(finding.id);
  return ids;
}

TEST_F(Folder, RefusesForeignAndNewerFoldersUntouched) {
  const std::pair<const char *, const char *> cases[] = {
      {"notes.txt", "mine"},
      {"campaign.json", R"({"name": "another tool's"})"},
      {"campaign.json", "[1"},
      {"campaign.json", R"({"format": "addrfuzz campaign", "version": 2})"}};
  for (const auto &[name, contents] : cases) {
    const TemporaryFolder other;
    writeFileAtomically(other.path() / name, contents);
    const auto before = treeOf(other.path());
    EXPECT_THROW(CampaignStore::openOrCreate(other.path()), InputError) << contents;
    EXPECT_EQ(treeOf(other.path()), before);
  }
}

TEST_F(Folder, KeepsTheFirstOfAFindingAndIgnoresWhatIsUnfinished) {
  EXPECT_TRUE(store.addFinding(sampleFinding("a1", "first \xff", ""), {{"case.ll", "one"}}));
  EXPECT_FALSE(store.addFinding(sampleFinding("a1", "second", ""), {{"case.ll", "two"}}));
  for (const char *name : {"old.tmp", "live.tmp"})
    fs::create_directory(store.folderOf(name));
  fs::last_write_time(store.folderOf("old.tmp"),
                      fs::file_time_type::clock::now() - std::chrono::hours(1));
  store.removeLeftovers();

  ASSERT_EQ(store.findings().size(), 1U);
  EXPECT_EQ(store.findings()[0].title, "first \uFFFD");
  EXPECT_EQ(store.filesOf("a1"), (FindingFiles{{"case.ll", "one"}}));
  EXPECT_FALSE(fs::exists(store.folderOf("old.tmp")));
  EXPECT_TRUE(fs::exists(store.folderOf("live.tmp")));
}

TEST(Records, ReadWhatTheyPrintAndRefuseDamageCleanly) {
  RunRecord run{.host = "node", .seconds = 1.5, .seed = UINT64_MAX, .samples = {{1, 20}}};
  run.tally.hits["a1"]["gfx900 sdag my llc"] = 3;
  const std::string text = printRecord(run);
  EXPECT_EQ(parseRecord<RunRecord>(text, "run").seed, UINT64_MAX);
  EXPECT_EQ(printRecord(parseRecord<RunRecord>(text, "run")), text);
  EXPECT_THROW(parseRecord<FindingRecord>(R"({"verdict": "odd"})", "finding"), InputError);

  std::mt19937 random(1);
  unsigned refused = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string damaged = text;
    const size_t position = random() % text.size(), length = random() % 4;
    damaged.replace(position, length, 1, "{}[]\",:-0e.\xc3 "[random() % 13]);
    try {
      const std::string again = printRecord(parseRecord<RunRecord>(damaged, "run"));
      EXPECT_EQ(printRecord(parseRecord<RunRecord>(again, "run")), again);
    } catch (const InputError &error) {
      ++refused;
      EXPECT_TRUE(std::string_view(error.what()).starts_with("run is damaged"));
    }
  }
  EXPECT_GT(refused, 500U);
}

TEST_F(Folder, FoldsByCauseAndBeforeTriageBySignature) {
  put(store, sampleFinding("a1", "looks like A", "cause 1", 10));
  put(store, sampleFinding("a2", "looks like B", "cause 1", 20));
  put(store, sampleFinding("a3", "looks like A", "cause 2", 30));
  put(store, sampleFinding("a4", "looks like B", "", 5));
  put(store, sampleFinding("a5", "looks like C", "", 40));
  RunRecord run{.id = "01"};
  run.tally.hits = {{"a1", {{"gfx900 sdag llc", 2}}}, {"a4", {{"gfx1100 gisel llc", 3}}}};
  store.saveRun(run);

  const Summary summary = summarise(store);
  ASSERT_EQ(idsOf(summary), (Names{"a3", "a1", "a5"}));
  EXPECT_EQ(summary.findings[1].duplicates, (Names{"a2", "a4"}));
  EXPECT_EQ(summary.findings[1].hits, 5U);
  EXPECT_EQ(summary.findings[1].time, 5);
  EXPECT_EQ(summary.findings[2].hits, 1U);
}

TEST_F(Folder, FailsOnlyOnWhatCountsAndIsNotListed) {
  for (const char *id : {"a1", "a2", "a3", "a4", "a5"})
    put(store, sampleFinding(id, id, id));
  FindingRecord crash = sampleFinding("a0", "a0", "a0");
  crash.verdict = Verdict::Crash;
  put(store, crash);
  store.recordRetry("a2", {FindingState::Fixed});
  store.recordGpuResult("a3", {.verdict = GpuVerdict::Refuted, .host = "one"});
  store.recordGpuResult("a3", {.verdict = GpuVerdict::Skipped, .host = "two"});
  store.recordGpuResult("a4", {.verdict = GpuVerdict::Refuted, .host = "one"});
  store.recordGpuResult("a4", {.verdict = GpuVerdict::Confirmed, .host = "two"});

  const Gate gate{.baseline = {{{"a1"}, {"a2"}, {"rare"}}}, .failOn = {Verdict::Miscompile}};
  const Summary summary = publish(store, gate);
  Names excuses;
  for (const SummaryFinding &finding : summary.findings)
    excuses.push_back(finding.id + " " + gate.excuseFor(finding));
  EXPECT_EQ(excuses, (Names{"a4 ", "a5 ", "a1 in the baseline", "a0 not in --fail-on", "a2 fixed",
                            "a3 refuted on a GPU"}));
  EXPECT_EQ(gate.goneFrom(summary), (std::vector<KnownBug>{{"a2"}, {"rare"}}));
  EXPECT_TRUE(readFile(store.folder() / "junit.xml")
                  .contains(R"(tests="7" failures="2" errors="0" skipped="4")"));
  Names listed;
  for (const KnownBug &bug : readBaseline(store.folder() / "baseline.json").bugs)
    listed.push_back(bug.cause);
  EXPECT_EQ(listed, (Names{"a0", "a1", "a4", "a5", "rare"}));
}

void fillAtRandom(const CampaignStore &store, std::mt19937 &random) {
  const auto pick = [&](unsigned choices) { return std::to_string(random() % choices); };
  Corpus corpus(store, 100);
  for (int round = 0; round < 6; ++round) {
    const std::string id = pick(5), entry = pick(30);
    put(store, sampleFinding(id, pick(3), random() % 2 ? pick(3) : "", random() % 3));
    if (random() % 2)
      store.recordRetry(
          id, {static_cast<FindingState>(random() % 4), "", "", 1 + Timestamp(random() % 2)});
    store.recordGpuResult(id, {.verdict = static_cast<GpuVerdict>(random() % 5), .host = pick(2)});
    store.saveRun({.id = pick(4), .seconds = static_cast<double>(random() % 3), .seed = random()});
    corpus.add(entry, entry);
  }
}

TEST_F(Folder, MergingIsIdempotentAndIndependentOfOrderAndGrouping) {
  constexpr uint64_t corpusLimit = 8;
  std::mt19937 random(7);
  for (int round = 0; round < 4; ++round) {
    const auto fresh = [&] { return create(uniqueName()); };
    const auto merged = [&](const CampaignStore &into, const std::vector<CampaignStore> &sources) {
      mergeCampaigns(into, sources, corpusLimit);
      publish(into, {});
      return into;
    };
    const CampaignStore one = fresh(), two = fresh(), three = fresh();
    for (const CampaignStore &source : {one, two, three})
      fillAtRandom(source, random);
    const auto untouched = treeOf(one.folder());

    const CampaignStore all = merged(fresh(), {one, two, three});
    const auto expected = treeOf(all.folder());
    EXPECT_EQ(namesIn(all.corpusFolder()).size(), corpusLimit);
    EXPECT_EQ(treeOf(merged(fresh(), {three, two, one, two}).folder()), expected);
    EXPECT_EQ(treeOf(merged(fresh(), {two, merged(fresh(), {three, one})}).folder()), expected);
    EXPECT_EQ(treeOf(merged(all, {all, one}).folder()), expected);
    EXPECT_EQ(treeOf(one.folder()), untouched);
    EXPECT_EQ(treeOf(merged(three, {one, two}).folder()), expected);
  }
}

TEST_F(Folder, ACorpusOverItsLimitIsPrunedAsTimeAllows) {
  Corpus corpus(store, 2);
  for (const char *name : {"d", "c", "b", "a"})
    corpus.add(name, name);
  EXPECT_EQ(pruneCorpus(store, 2, /*seconds=*/0), (Names{"a", "b"}));
  EXPECT_EQ(namesIn(store.corpusFolder()), (Names{"a", "b", "c"}));
  pruneCorpus(store, 2);
  EXPECT_EQ(namesIn(store.corpusFolder()), (Names{"a", "b"}));
}

TEST(Progress, BoundsReasonsAndRationsRepeatablyByBatches) {
  Progress progress({}, 0, /*repeatable=*/true);
  for (int reason = 0; reason < 1000; ++reason)
    progress.add({.inconclusiveReasons = {{std::to_string(reason), 2}}});
  const Counts reasons = progress.snapshot().tally.inconclusiveReasons;
  EXPECT_LE(reasons.size(), 200U);
  EXPECT_EQ(totalOf(reasons), 2000U);

  unsigned proofs = 0;
  for (int batch = 0; batch < 100; ++batch)
    for (progress.claimBatch(); progress.affords(SideTask::Solver); ++proofs)
      progress.spend(SideTask::Solver, 1000);
  EXPECT_EQ(proofs, 10U);
}

TEST(Modes, AreReadFromInstructions) {
  const std::pair<const char *, const char *> cases[] = {
      {"global_load_b32 v0, v1, s[2:3] offset:-4", "global saddr+vaddr-imm"},
      {"global_store_b32 v[0:1], v2, off", "global vaddr"},
      {"flat_load_b32 v0, v[0:1] offset:8", "flat vaddr+imm"},
      {"scratch_load_b32 v0, off, s1 offset:4", "scratch saddr+imm"},
      {"scratch_store_b32 off, v0, off offset:4", "scratch imm"},
      {"s_load_b32 s0, s[0:1], 0x0", "s_load sbase"},
      {"s_buffer_load_b32 s0, s[0:3], s4 offset:0x10", "s_buffer sbase+soffset+imm"},
      {"buffer_load_b32 v0, v1, s[0:3], 0 offen", "buffer rsrc+offen"},
      {"ds_load_2addr_b32 v[0:1], v0 offset1:2", "ds vaddr+two imm"},
      {"ds_load_2addr_stride64_b32 v[0:1], v0 offset1:2", "ds vaddr+two imm*64"},
      {"v_add_nc_u32_e32 v0, v1, v2", "none"}};
  for (const auto &[instruction, mode] : cases)
    EXPECT_EQ(addressingModeOf(instruction, Target::parse("gfx1100")).value_or("none"), mode);
}

TEST(Timeline, AddsUpParallelRunsAndCutsOutPauses) {
  Summary summary;
  summary.runs = {{.started = 0, .seconds = 10, .tally = {.accesses = 100}},
                  {.started = 0, .seconds = 10, .tally = {.accesses = 200}},
                  {.started = 900'000,
                   .seconds = 10,
                   .tally = {.accesses = 50},
                   .modeFirstMilliseconds = {{"gfx9 ds vaddr", 6000}}}};
  summary.findings = {{{sampleFinding("a1", "", "", 901'000)}}};
  const Timeline timeline = timelineOf(summary, 4);
  EXPECT_EQ(timeline.seconds, 20);
  EXPECT_EQ(timeline.accessesPerSecond, (std::vector<double>{30, 30, 5, 5}));
  EXPECT_EQ(timeline.findings, (std::vector<double>{0, 0, 1, 1}));
  EXPECT_EQ(timeline.modes, (std::vector<double>{0, 0, 0, 1}));
}

TEST_F(Folder, TheSiteDropsThePagesOfDuplicates) {
  put(store, sampleFinding("a1", "A", "cause"));
  put(store, sampleFinding("a2", "B", "", 2));
  const fs::path pages = writeSite(store, summarise(store), {}).parent_path() / "findings";
  EXPECT_EQ(namesIn(pages), (Names{"a1-case.ll", "a1.html", "a2-case.ll", "a2.html"}));
  store.replaceFinding(sampleFinding("a2", "B", "cause", 2), {});
  writeSite(store, summarise(store), {});
  EXPECT_EQ(namesIn(pages), (Names{"a1-case.ll", "a1.html"}));
}

} // namespace
} // namespace addrfuzz
