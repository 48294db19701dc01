"""How the program starts, stops and cleans up."""
import os
import signal
import subprocess
from pathlib import Path

import pytest
from desktop import wait_for
from samples import EPISODE


def start(kiln, *arguments, **options):
    return subprocess.Popen(kiln.command(*arguments), cwd=kiln.folder, env=kiln.environment, **options)


def children_of(process):
    return [int(child) for task in Path(f"/proc/{process.pid}/task").iterdir()
            for child in (task / "children").read_text().split()]


@pytest.mark.parametrize("arguments", ["check --json a.metal", "check a.metal", "job status work --missing", "devices",
                                       "--version", "render --help"])
def test_a_full_standard_output_is_an_error(kiln, arguments):
    kiln.write("a.metal", EPISODE)
    kiln.run("render", "a.metal", "-o", "a.y4m", "--job", "work", "--prepare")
    words = arguments.split()
    with open("/dev/full", "w") as full, start(kiln, *words, stdout=full, stderr=subprocess.PIPE) as process:
        assert b"standard output" in process.stderr.read()
    assert process.returncode == 1


def test_the_next_run_clears_what_a_killed_one_left_and_spares_a_living_one(kiln):
    kiln.write("a.metal", EPISODE.replace("@length 2", "@length 20"))
    bystanders = {kiln.write("temporary/kiln-notes/a.txt", "").parent, kiln.write(".kiln-mine.part", "")}
    kiln.environment["TMPDIR"] = str(kiln.folder / "temporary")

    def leftovers():
        return {*kiln.folder.glob(".kiln-*"), *kiln.folder.glob("temporary/kiln-*")} - bystanders

    with start(kiln, "render", "a.metal", "-o", "a.mp4", "--fps", 1000) as victim:
        wait_for(lambda: any(path.is_file() and path.stat().st_size for path in leftovers()))
        victim.send_signal(signal.SIGSTOP)
        left = leftovers()
        kiln.picture("a.metal")
        assert len(left) == 2 and leftovers() == left
        victim.kill()
    kiln.picture("a.metal")
    assert not leftovers() and all(path.exists() for path in bystanders)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_the_compilers_worker_ends_with_its_caller(kiln, stop):
    # glslang walks all 2^60 members.
    structures = "".join(f"struct S{level + 1} {{ S{level} a, b; }};\n" for level in range(60))
    source = f"struct S0 {{ float a; }};\n{structures}void main() {{ S60 s; }}"
    with start(kiln, "check", kiln.write("a.frag", source)) as process:
        worker = Path(f"/proc/{wait_for(lambda: children_of(process))[0]}")
        process.send_signal(stop)
        assert process.wait(60) == (130 if stop == signal.SIGINT else -stop)
    wait_for(lambda: not os.path.exists(worker / "exe"))


def test_the_cpu_engine_says_that_it_is_compiling_and_can_be_interrupted(kiln):
    steps = "".join(f"v = v * 0.99 + sin(v.yzx * {step % 7}.5 + {step % 97}.0);\n" for step in range(20_000))
    kiln.write("a.glsl", f"void mainImage(out vec4 c, vec2 at) {{ vec3 v = vec3(at, 1);\n{steps} c = v.xyzz; }}")
    with start(kiln, "render", "a.glsl", "-o", "a.png", "--device", "cpu",
               stderr=subprocess.PIPE, text=True) as process:
        assert any("the CPU engine is compiling" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    assert [path.name for path in kiln.folder.iterdir()] == ["a.glsl"]


def test_ffmpeg_can_read_a_descriptor_that_the_shell_opened(kiln):
    kiln.ffmpeg("-f", "lavfi", "-i", "sine=d=1", "tone.wav")
    kiln.write("a.frag", "void main() { gl_FragColor = vec4(1); }")
    with open(kiln.folder / "tone.wav") as tone:
        kiln.run("render", "a.frag", "--audio", f"/dev/fd/{tone.fileno()}", "--duration", 1, "-o", "a.wav",
                 pass_fds=[tone.fileno()])
    kiln.run("render", "a.frag", "--audio", "tone.wav", "--duration", 1, "-o", "b.wav")
    assert (kiln.folder / "a.wav").read_bytes() == (kiln.folder / "b.wav").read_bytes()
