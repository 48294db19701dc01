"""Jobs on a real Slurm cluster of one node."""
import os
import pty
import signal
import subprocess
from pathlib import Path

import pytest
from desktop import wait_for
from samples import EPISODE
from test_jobs import contents, job, plain

CLUSTER = Path(__file__).resolve().parents[2] / "tools" / "one-node-slurm"


@pytest.fixture(scope="module")
def cluster():
    """The environment in which Slurm's commands reach it. It runs until its input is closed."""
    with subprocess.Popen([CLUSTER, "sh", "-c", 'echo "$SLURM_CONF"; exec cat'], stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, text=True) as holder:
        configuration = holder.stdout.readline().strip()
        assert configuration
        yield {"SLURM_CONF": configuration}


@pytest.fixture
def slurm(kiln, cluster):
    kiln.environment.update(cluster)
    kiln.write("a.metal", EPISODE)
    return lambda *command: subprocess.check_output(command, env=kiln.environment, text=True).split()


def test_a_job_completes_though_a_task_is_killed(kiln, slurm):
    source = kiln.write("""a "b" $c; 'd'.metal""", EPISODE)
    truth = plain(kiln, source)
    # Task 1 stalls in its encoder, so that it is surely at work when it is killed.
    environment = kiln.wrap_ffmpeg(
        f'if [ "$SLURM_ARRAY_TASK_ID" = 1 ]; then touch "{kiln.folder}/stalled"; exec sleep 100; fi')
    command = kiln.command(*job(source, 8), "--slurm=--time=5 --comment='two words'")
    with subprocess.Popen(command, cwd=kiln.folder, env=environment, stderr=subprocess.PIPE, text=True) as watcher:
        array = watcher.stderr.readline().split()[-1]
        wait_for((kiln.folder / "stalled").exists)
        assert slurm("squeue", "--noheader", "--format=%k", "--jobs", f"{array}_1") == ["two", "words"]
        slurm("scancel", "--signal=KILL", "--full", f"{array}_1")
        assert watcher.wait(120) == 0, watcher.stderr.read()
    assert contents(kiln, "out.mkv") == truth


def test_a_build_goes_through_slurm(kiln, slurm):
    result = kiln.run("build", "a.metal", "-o", "site", "--size", "64x36", "--fps", 10, "--only", "short", "--slurm")
    assert "submitted 1 chunk as" in result.stderr
    assert kiln.probe("site/short.mp4")["video"]["nb_read_frames"] == "10"


@pytest.mark.parametrize("answer", ["n", "y"])
def test_an_interrupt_offers_to_cancel(kiln, slurm, answer):
    def queued():
        return slurm("squeue", "--noheader", "--format=%i")
    keyboard, terminal = pty.openpty()
    with subprocess.Popen(kiln.command(*job(), "--slurm=--hold"), cwd=kiln.folder, env=kiln.environment,
                          stdin=terminal, stderr=subprocess.PIPE, text=True) as watcher:
        wait_for(lambda: len(queued()) == 2)
        watcher.send_signal(signal.SIGINT)
        os.write(keyboard, f"{answer}\n".encode())
        assert "Cancel the Slurm jobs too?" in watcher.stderr.read()
    assert watcher.returncode == 130 and len(queued()) == (2 if answer == "n" else 0)
    slurm("scancel", "--me")


def test_what_can_go_wrong_with_slurm(kiln, slurm):
    assert "sbatch was not found" in kiln.run(*job(chunk=24), "--slurm", env={"PATH": "/nowhere"}, status=1).stderr
    message = kiln.run(*job(chunk=24), "--slurm=--partition=none", status=1).stderr
    assert "Slurm rejected the job" in message and "invalid partition" in message

    # Once it is submitted, the folder is moved out of the node's sight.
    with subprocess.Popen(kiln.command(*job(chunk=24), "--slurm=--hold"), cwd=kiln.folder, env=kiln.environment,
                          stderr=subprocess.PIPE, text=True) as watcher:
        wait_for(lambda: len(slurm("squeue", "--noheader", "--format=%A")) == 2)
        (kiln.folder / "it's a job").rename(kiln.folder / "hidden")
        slurm("scontrol", "release", ",".join(slurm("squeue", "--noheader", "--format=%A")))
        assert "the nodes cannot see it" in watcher.stderr.read()
    assert watcher.returncode == 1


def test_the_callers_own_slurm_settings_do_not_hide_or_split_the_job(kiln, slurm):
    truth = plain(kiln)
    kiln.run(*job(chunk=12), "--slurm", env={"SQUEUE_PARTITION": "other", "SQUEUE_STATES": "FAILED",
                                             "SLURM_ARRAY_TASK_ID": "1", "SBATCH_ARRAY_INX": "0-1"})
    assert contents(kiln, "out.mkv") == truth


def test_more_chunks_than_an_array_holds(kiln, slurm):
    arguments = "render", "a.metal", "--size", "2x2", "--fps", 1000, "--duration", 1.002, "--chunk", 1, "-o", "a.y4m"
    with subprocess.Popen(kiln.command(*arguments, "--job", "work", "--slurm=--hold"), cwd=kiln.folder,
                          env=kiln.environment, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as watcher:
        notes = [line.split() for _, line in zip(range(2), (line for line in watcher.stderr if "submitted" in line))]
        assert [note[3] for note in notes] == ["1000", "2"]
        slurm("scontrol", "release", notes[1][-1])
        wait_for(lambda: kiln.run("job", "status", "work", "--missing").stdout.split()[-1] == "999")
        watcher.terminate()
    slurm("scancel", "--me")
    wait_for(lambda: not slurm("squeue", "--noheader"))
