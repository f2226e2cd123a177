"""What the system tests share. They use the built programs as a user would."""

import json
import os
import pathlib
import shutil
import subprocess
import tempfile
import time
import unittest

SOURCE = pathlib.Path(__file__).resolve().parents[3]
BUILD = pathlib.Path(os.environ.get("ADDRFUZZ_BUILD", SOURCE / "build"))
ADDRFUZZ = BUILD / "bin" / "addrfuzz"
LLC = shutil.which("llc-22") or shutil.which("llc")

# One cheap setting. llc's own bugs are rarest in it, so that tests see only what they plant.
NARROW = "--mcpu gfx1030 --isel sdag --family global --llc-flag=-O0 --jobs 1".split()

CRASH = 'echo "LLVM ERROR: planted $word" >&2; kill -ABRT $$'
ALWAYS_CRASHES = f"word=fault; {CRASH}"
# Its message follows from its input, so a campaign keeps finding more.
CRASHES_IN_MANY_WAYS = f"word=$(cksum | cut -c 2-4 | tr 0-9 g-p); {CRASH}"
WORKS = f'exec {LLC} "$@"'


def wait_for(condition, what):
    """The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + 120
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what}")
        time.sleep(0.02)
    return result


def summary_of(campaign):
    return json.loads((campaign / "summary.json").read_text())


def ids_in(summary):
    return {id for finding in summary["findings"] for id in [finding["id"], *finding["duplicates"]]}


class SystemTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="addrfuzz test ")
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)
        self.out = self.folder / "out"

    def need(self, present, what):
        if not present and os.environ.get("ADDRFUZZ_NO_SKIPS"):
            self.fail(f"this test needs {what}")
        if not present:
            self.skipTest(f"needs {what}")

    def need_programs(self, *names):
        for name in names:
            self.need(shutil.which(name), name)

    def call(self, *command, status=0, **options):
        """`status` may be a tuple of those that will do."""
        options = {"cwd": self.folder, "stdin": subprocess.DEVNULL, **options}
        done = subprocess.run(
            list(map(str, command)), capture_output=True, text=True, errors="replace", **options
        )
        allowed = status if isinstance(status, tuple) else (status,)
        self.assertIn(done.returncode, allowed, done.stdout + done.stderr)
        return done

    def start(self, *command, **options):
        options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, **options}
        process = subprocess.Popen(list(map(str, command)), cwd=self.folder, **options)
        self.addCleanup(process.wait)
        self.addCleanup(process.terminate)
        return process

    def fuzz(self, *flags, status=0):
        return self.call(ADDRFUZZ, "fuzz", "--out", self.out, *flags, status=status)

    def scripted_llc(self, body, name="llc"):
        """An llc that answers questions about itself as the real one does, and else runs `body`."""
        version, cpus = self.folder / "version.txt", self.folder / "cpus.txt"
        if not version.exists():
            version.write_text(self.call(LLC, "--version").stdout)
            cpus.write_text(self.call(LLC, "-mtriple=amdgcn", "-mcpu=help").stderr)
        path = self.folder / name
        path.write_text(
            f"""#!/bin/sh
case "$*" in
--version) exec cat '{version}' ;;
*-mcpu=help) exec cat '{cpus}' >&2 ;;
*-global-isel=0) exit ;; # The sample by which `fuzz` sets its limit on CPU time.
esac
{body}
"""
        )
        path.chmod(0o755)
        return path
