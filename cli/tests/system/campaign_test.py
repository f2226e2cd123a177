"""`fuzz`: finding, resuming, retrying, gating, and comparing with a base compiler."""

import json
import xml.etree.ElementTree

from harness import *

# Moves the first global access that has an immediate offset by four bytes.
PLANTS_A_BAD_FOLD = rf"""
flags=$(echo "$*" | sed 's/-filetype=obj/-filetype=asm/')
[ "$flags" = "$*" ] && exec {LLC} "$@"
code=$({LLC} $flags) || exit
printf '%s\n' "$code" | sed -E '/global_load/s/ offset:-[0-9]+/ offset:-4/' |
  {pathlib.Path(LLC).resolve().parent}/llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1030 -filetype=obj
"""


class Campaign(SystemTest):
    def states(self):
        return [finding["state"] for finding in summary_of(self.out)["findings"]]

    def test_the_same_seed_and_count_give_the_same_findings_and_check_reproduces_them(self):
        self.need_programs("llc-16")
        flags = "--llc llc-16 --mcpu gfx900 --isel sdag --family smem --jobs 1 --seed 1 --count 32"
        summaries = []
        for name in "one", "two":
            self.out = self.folder / name
            summary = json.loads(self.fuzz(*flags.split(), "--json", status=1).stdout)
            self.assertEqual(summary, summary_of(self.out))
            del summary["seconds"], summary["time_split"]
            for finding in summary["findings"]:
                del finding["first_seen_seconds"]
            summaries.append(summary)
        self.assertEqual(*summaries)
        self.assertEqual(sum(summary["verdicts"].values()), 32)
        for finding in summary["findings"]:
            case = self.out / finding["case"]
            checked = self.call(ADDRFUZZ, "check", "--json", "--llc", "llc-16", case, status=1)
            self.assertEqual(json.loads(checked.stdout)["verdict"], finding["verdict"])

    def test_a_resumed_campaign_goes_on_with_other_kernels(self):
        log = self.folder / "inputs"
        llc = self.scripted_llc(f"""ir=$(cat); echo "$ir" | cksum >>'{log}'; echo "$ir" | {LLC} "$@" """)
        for _ in range(2):
            self.fuzz("--llc", llc, *NARROW, "--seed", 1, "--count", 2)
        self.assertEqual(len(set(log.read_text().splitlines())), 2)
        self.assertEqual(summary_of(self.out)["kernels"], 4)

    def test_findings_are_tried_again_when_the_llc_changes(self):
        llc = self.scripted_llc(ALWAYS_CRASHES)
        self.fuzz("--llc", llc, *NARROW, "--seed", 1, "--count", 1, status=1)
        self.assertNotIn("retried", self.fuzz("--llc", llc, "--count", 0, status=1).stderr)
        for body, state, status in [
            (ALWAYS_CRASHES + " # rebuilt", "still there", 1),
            (WORKS, "fixed", 0),
            (ALWAYS_CRASHES, "back again", 1),
        ]:
            self.fuzz("--llc", self.scripted_llc(body), "--count", 0, status=status)
            self.assertEqual(self.states(), [state])

    def test_only_chosen_verdicts_outside_the_baseline_fail(self):
        flags = ["--llc", self.scripted_llc(ALWAYS_CRASHES), *NARROW, "--seed", 1, "--count", 1]
        baseline = self.folder / "baseline.json"

        def failures():
            return len(xml.etree.ElementTree.parse(self.out / "junit.xml").findall(".//failure"))

        self.fuzz(*flags, status=1)
        self.assertEqual(failures(), 1)
        shutil.copy(self.out / "baseline.json", baseline)
        self.call(ADDRFUZZ, "report", self.out, "--fail-on", "crash", status=1)
        self.call(ADDRFUZZ, "merge", "--out", "all", self.out, "--fail-on", "miscompile,hazard")
        self.out = self.folder / "fresh"
        self.fuzz(*flags, "--baseline", baseline)
        self.assertEqual(failures(), 0)

    def test_only_a_regression_from_the_base_fails(self):
        planted = self.scripted_llc(PLANTS_A_BAD_FOLD)
        flags = [*NARROW, "--seed", 1, "--count", 8]
        self.assertIn("of 0 of 8 kernels", self.fuzz("--llc", planted, "--base", planted, *flags).stdout)
        self.assertGreater(summary_of(self.out)["events"]["base: already there"], 0)
        self.out = self.folder / "fixed"
        self.fuzz("--llc", LLC, "--base", planted, *flags)
        self.assertGreater(summary_of(self.out)["events"]["base: fixed"], 0)
        self.out = self.folder / "regressed"
        self.fuzz("--llc", planted, "--base", LLC, *flags, status=1)
        for finding in summary_of(self.out)["findings"]:
            self.assertEqual((finding["verdict"], finding["regression"]), ("miscompile", True))

    def test_an_llc_that_is_rebuilt_ends_the_run_without_a_finding(self):
        llc = self.scripted_llc(f'touch "$0"; {ALWAYS_CRASHES}')
        self.assertIn("was rebuilt", self.fuzz("--llc", llc, *NARROW, status=2).stderr)
        self.assertEqual(self.states(), [])

    def test_bad_input_gets_one_line_and_leaves_no_folder(self):
        for flags in [
            "--llc /no/such/llc",
            "--mcpu gfx1",
            "--family nope",
            "--fail-on agree",
            "--baseline missing.json",
            "--time nan",
            "--mcpu gfx900 --family r600",
        ]:
            with self.subTest(flags):
                self.assertEqual(len(self.fuzz(*flags.split(), status=2).stderr.splitlines()), 1)
                self.assertFalse(self.out.exists())
        self.call(ADDRFUZZ, "merge", "--out", self.out, self.folder, status=2)
        self.call(ADDRFUZZ, "report", self.out, status=2)
        self.assertFalse(self.out.exists())
