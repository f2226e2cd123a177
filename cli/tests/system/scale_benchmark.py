"""How the time to resume and report grows: scale_benchmark.py CAMPAIGN

Blows a real campaign up to 250 findings and 25,000 corpus entries, then to four times that.
"""

import hashlib
import resource
import sys

from harness import *


def blow_up(sample, folder, findings):
    shutil.copytree(sample, folder, ignore=shutil.ignore_patterns("findings", "corpus", "report"))
    originals = sorted((sample / "findings").glob("?" * 12))
    for number in range(findings):
        copy = folder / "findings" / f"{number:012x}"
        shutil.copytree(originals[number % len(originals)], copy)
        record = json.loads((copy / "finding.json").read_text())
        record.update(cause=f"cause {number}", signature=f"signature {number}")
        (copy / "finding.json").write_text(json.dumps(record))
    (folder / "corpus").mkdir()
    for number in range(100 * findings):
        entry = number.to_bytes(4, "little") * 64
        (folder / "corpus" / hashlib.sha1(entry).hexdigest()).write_bytes(entry)


def measure(*arguments):
    def cpu():
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    started, before = time.monotonic(), cpu()
    done = subprocess.run([ADDRFUZZ, *arguments], capture_output=True, text=True)
    if done.returncode > 1:
        sys.exit(done.stderr)
    return time.monotonic() - started, cpu() - before


results = {}
for findings in 250, 1000:
    with tempfile.TemporaryDirectory() as root:
        campaign = pathlib.Path(root) / "campaign"
        blow_up(pathlib.Path(sys.argv[1]), campaign, findings)
        for name, arguments in {
            "resume": ["fuzz", "--out", campaign, "--time", "0"],
            "report": ["report", campaign],
            "report again": ["report", campaign],
        }.items():
            results.setdefault(name, []).append(measure(*arguments))
for name, ((_, small), (wall, large)) in results.items():
    print(f"{name}: {wall:.2f} s, {large:.2f} s of CPU, {large / small:.1f} times the small one's")
