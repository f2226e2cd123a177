"""The Slurm scripts, on a real cluster of two nodes that the test starts on 127.0.0.1."""

import getpass
import signal
import socket

from harness import *

CONFIGURATION = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={state}/munge.socket,cred_expire=5
StateSaveLocation={state}
SlurmdSpoolDir={state}/%n
SlurmctldPidFile={state}/slurmctld.pid
SlurmdPidFile={state}/%n.pid
SlurmctldLogFile={state}/slurmctld.log
SlurmdLogFile={state}/%n.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=one NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[1]} CPUs=1
NodeName=two NodeHostname={host} NodeAddr=127.0.0.1 Port={ports[2]} CPUs=1
PartitionName=all Nodes=one,two Default=YES State=UP
"""


def free_ports(count):
    listeners = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [listener.getsockname()[1] for listener in listeners]
    for listener in listeners:
        listener.close()
    return ports


class Slurm(SystemTest):
    def start_cluster(self):
        os.environ["PATH"] += ":/usr/sbin"
        self.need_programs("munged", "slurmctld", "slurmd", "sbatch")
        self.need(os.geteuid() == 0, "root, for slurmd")
        folder = tempfile.TemporaryDirectory()  # slurm.conf takes no blanks in paths.
        self.addCleanup(folder.cleanup)
        state = pathlib.Path(folder.name)
        state.chmod(0o755)
        (state / "slurm.conf").write_text(
            CONFIGURATION.format(
                host=socket.gethostname().partition(".")[0],
                ports=free_ports(3),
                user=getpass.getuser(),
                state=state,
            )
        )
        os.environ["SLURM_CONF"] = str(state / "slurm.conf")
        (state / "munge.key").write_bytes(os.urandom(128))
        (state / "munge.key").chmod(0o600)
        files = [f"--{name}-file={state}/munge.{name}" for name in ("key", "pid", "seed")]
        self.start("munged", "--foreground", f"--socket={state}/munge.socket", *files)
        wait_for((state / "munge.socket").exists, "munged")
        self.start("slurmctld", "-D")
        for node in "one", "two":
            self.start("slurmd", "-D", "-N", node)
        self.addCleanup(subprocess.run, ["scancel", "--partition=all"])

    def queue(self, *flags):
        return self.call("squeue", "--noheader", "--array", *flags).stdout.split()

    def test_a_killed_and_requeued_task_still_gives_one_report_without_duplicates(self):
        self.start_cluster()
        # It holds each task until the test has killed one, and then fails in one of two ways.
        llc = self.scripted_llc(
            f"""if [ ! -e '{self.folder}/go' ] && [ -n "$(ls '{self.out}/findings' 2>/dev/null)" ]; then
                  echo $PPID >'{self.folder}/task'$SLURM_ARRAY_TASK_ID
                  until [ -e '{self.folder}/go' ]; do sleep 0.1; done
                fi
                case "$*" in *gfx900*) word=old ;; *) word=new ;; esac; {CRASH}"""
        )
        submitted = self.call(
            SOURCE / "integrations/slurm/submit.sh",
            *["--addrfuzz", ADDRFUZZ, "--out", self.out, "--tasks", 2, "--cpus", 1, "--time", 100],
            *["--gpu", "--nodelist=two", "--", "--llc", llc, "--count", 100],
            *["--mcpu", "gfx900,gfx1100", "--isel", "sdag", "--family", "global"],
        )
        jobs = dict(line.split() for line in submitted.stdout.splitlines())
        self.assertEqual(list(jobs), ["fuzz", "replay", "report"])
        tasks = [self.folder / "task1", self.folder / "task2"]
        wait_for(lambda: all(task.exists() and task.read_text() for task in tasks), "both tasks")
        self.assertEqual(sorted(self.queue("--states=running", "--format=%N")), ["one", "two"])
        before = {folder.name for folder in (self.out / "findings").glob("?" * 12)}

        victim = jobs["fuzz"] + "_1"
        os.kill(int(tasks[0].read_text()), signal.SIGSTOP)  # So that it gets no chance to save.
        self.call("scontrol", "requeue", victim)
        os.kill(int(tasks[0].read_text()), signal.SIGKILL)
        (self.folder / "go").touch()
        wait_for(lambda: victim in self.queue("--states=pending", "--format=%i"), "the requeue")
        self.call("scontrol", "update", f"JobId={victim}", "StartTime=now")
        wait_for(lambda: time.sleep(0.3) or not self.queue("--format=%i"), "the jobs to end")

        summary = summary_of(self.out)
        self.assertEqual(summary["runs"], 4)  # The check before submitting, and three starts.
        self.assertGreaterEqual(summary["verdicts"]["crash"], 200)
        self.assertLessEqual(before, ids_in(summary))
        words = [finding["signature"].partition("planted ")[2][:3] for finding in summary["findings"]]
        self.assertEqual(sorted(words), sorted(set(words)))
        pages = {page.stem for page in (self.out / "report/findings").glob("*.html")}
        self.assertEqual(pages, {finding["id"] for finding in summary["findings"]})
        self.assertTrue(list((self.out / "logs").glob("replay-*")))
