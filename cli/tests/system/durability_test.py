"""Signals, kills, a full disk and company lose no finding that was reported."""

import random
import re
import signal

from harness import *


def reported_in(log):
    return set(re.findall(r"^([0-9a-f]{12}) found", log, re.MULTILINE))


def is_running(pid):
    try:
        return pathlib.Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class Durability(SystemTest):
    def command(self, llc, *flags):
        return [ADDRFUZZ, "fuzz", "--out", self.out, "--llc", llc, *NARROW, *flags]

    def assert_resumes_with(self, reported, llc):
        self.call(*self.command(llc, "--time", 0), status=(0, 1))
        summary = summary_of(self.out)
        self.assertLessEqual(reported, ids_in(summary))
        for finding in summary["findings"]:
            self.assertRegex((self.out / finding["case"]).read_text(), r"(?s)define .*\n}\n")

    def test_fifty_kills(self):
        llc = self.scripted_llc(CRASHES_IN_MANY_WAYS)
        moments = random.Random(1)
        reported = set()
        for kill in range(50):
            if kill % 10 == 0:  # A fresh folder, so that kills also fall on its creation.
                self.out, reported = self.folder / f"out{kill}", set()
            process = self.start(*self.command(llc, "--seed", kill), stderr=subprocess.PIPE, text=True)
            # Most kills come after some lines of output, when files are being written.
            log = "".join(process.stderr.readline() for _ in range(kill % 10 and moments.randrange(6)))
            time.sleep(moments.uniform(0, 0.05))
            process.kill()
            reported |= reported_in(log + process.communicate()[1])
            self.assert_resumes_with(reported, llc)
        self.assertGreater(len(reported), 0)

    def test_a_full_disk(self):
        private = ["unshare", "--map-root-user", "--mount"]
        self.need_programs("unshare")
        probe = subprocess.run([*private, "mount", "-t", "tmpfs", "none", self.folder])
        self.need(probe.returncode == 0, "a mount namespace of its own")
        llc = self.scripted_llc(CRASHES_IN_MANY_WAYS)
        (self.folder / "disk").mkdir()
        for kibibytes in 4, 150, 400:
            self.out = self.folder / "disk" / "out"
            script = f"""mount -t tmpfs -o size={kibibytes}k none disk || exit 99
                "$@"; status=$?; cp -a disk/out freed{kibibytes}; exit $status"""
            log = self.call(*private, "sh", "-c", script, "sh", *self.command(llc), status=2).stderr
            self.assertIn("No space left on device", log.splitlines()[-1])
            self.out = self.folder / f"freed{kibibytes}"
            self.assert_resumes_with(reported_in(log), llc)
        self.assertGreater(len(reported_in(log)), 0)

    def test_no_llc_outlives_a_signal_or_the_time(self):
        pid_file = self.folder / "pid"
        llc = self.scripted_llc(f"echo $$ >'{pid_file}'; exec sleep 500")
        for ending in signal.SIGINT, signal.SIGTERM, signal.SIGKILL, None:
            with self.subTest(ending):
                pid_file.write_text("")
                flags = [] if ending else ["--time", 2]
                process = self.start(*self.command(llc, *flags))
                pid = wait_for(lambda: pid_file.read_text().strip(), "llc to start")
                if ending:
                    process.send_signal(ending)
                self.assertEqual(process.wait(120), -9 if ending == signal.SIGKILL else 0)
                wait_for(lambda: not is_running(pid), "llc to end")

    def test_processes_share_a_new_folder(self):
        llc = self.scripted_llc(ALWAYS_CRASHES)
        command = self.command(llc, "--count", 3, "--seed")
        processes = [self.start(*command, seed) for seed in range(3)]
        self.assertEqual([process.wait() for process in processes], [1, 1, 1])
        self.call(ADDRFUZZ, "report", self.out)
        summary = summary_of(self.out)
        self.assertEqual(summary["runs"], 3)
        self.assertEqual([finding["hits"] for finding in summary["findings"]], [9])
