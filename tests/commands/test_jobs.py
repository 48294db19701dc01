"""Chunked renders, against plain ones."""
import random
import shutil
import subprocess

import numpy as np
import pytest
from desktop import wait_for
from samples import EPISODE, SHOW_TRAIL, TRAIL
from simulations import AGENTS, COUNTER

CLIP = ("--size", "32x18", "--fps", "30000/1001", "--time", 0.3, "--duration", 0.8)
LOSSLESS = ("--codec", "ffv1")


def contents(kiln, name):
    """Each frame's time and digest, and the sound."""
    frames = kiln.decode(name, "-an", "-fps_mode", "passthrough", "-enc_time_base", "-1", "-f", "framemd5")
    return frames, kiln.samples(name).tobytes() if "audio" in kiln.probe(name) else None


def plain(kiln, source="a.metal"):
    kiln.run("render", source, *CLIP, *LOSSLESS, "-o", "plain.mkv")
    return contents(kiln, "plain.mkv")


def job(source="a.metal", chunk=5):
    return "render", source, *CLIP, *LOSSLESS, "-o", "out.mkv", "--job", "it's a job", "--chunk", chunk


def start(kiln, *arguments):
    return subprocess.Popen(kiln.command(*arguments), cwd=kiln.folder, env=kiln.environment)


def missing(kiln):
    return [int(word) for word in kiln.run("job", "status", "it's a job", "--missing").stdout.split()]


@pytest.mark.parametrize("output, options", [
    ("a.mkv", LOSSLESS), ("a.mp4", ("--crf", 0)), ("a.mov", ()), ("a.y4m", ()), ("a.gif", ())])
def test_chunks_give_the_same_frames_times_and_sound(kiln, output, options):
    kiln.write("a.metal", EPISODE)
    kiln.run("render", "a.metal", *CLIP, *options, "-o", "plain-" + output)
    kiln.run("render", "a.metal", *CLIP, *options, "-o", output, "--job", "work", "--chunk", 7)
    assert contents(kiln, output) == contents(kiln, "plain-" + output)


@pytest.mark.parametrize("output", ["a.mp4", "a.mkv", "a.webm"])
def test_a_lossy_video_has_the_same_timestamps(kiln, output):
    def times(name):
        return [line.split(b",")[2:4] for line in contents(kiln, name)[0].splitlines() if not line.startswith(b"#")]
    kiln.write("a.metal", EPISODE)
    kiln.run("render", "a.metal", *CLIP, "-o", "plain-" + output)
    kiln.run("render", "a.metal", *CLIP, "-o", output, "--job", "work", "--chunk", 11)
    assert times(output) == times("plain-" + output) and len(times(output)) == 24


def test_a_poster_in_bands_and_numbered_frames(kiln):
    source = kiln.write("a.glsl", "void mainImage(out vec4 c, vec2 at) { c = vec4(fwidth(sin(at * at.y)), iTime, 1); }")
    banded = kiln.picture(source, "--samples", 3, "--dither", "--job", "bands", "--chunk", 7, size="33x45")
    assert (banded == kiln.picture(source, "--samples", 3, "--dither", size="33x45")).all()
    kiln.run("render", source, *CLIP, "-o", "plain-%d.png")
    kiln.run("render", source, *CLIP, "-o", "f%d.png", "--job", "frames", "--chunk", 5)
    assert all((kiln.read_picture(f"f{n}.png") == kiln.read_picture(f"plain-{n}.png")).all() for n in range(24))


def test_killed_workers_twins_and_a_truncated_chunk_do_no_harm(kiln):
    kiln.write("a.metal", EPISODE)
    truth = plain(kiln)
    kiln.run(*job(chunk=2), "--prepare")
    chunks = kiln.folder / "it's a job" / "chunks"
    twins = [start(kiln, "job", "run", "it's a job", 5) for _ in range(2)]
    assert [twin.wait() for twin in twins] == [0, 0] and missing(kiln) == [0, 1, 2, 3, 4, 6, 7, 8, 9, 10, 11]

    chance = random.Random(1)
    for _ in range(3):
        wanted = len(list(chunks.iterdir())) + chance.randint(1, 4)
        with start(kiln, *job(chunk=2)) as worker:
            wait_for(lambda: len(list(chunks.iterdir())) >= wanted or worker.poll() is not None)
            worker.kill()
    kiln.run(*job(chunk=2))
    assert contents(kiln, "out.mkv") == truth

    for video in chunks.glob("00005-*/video.*"):
        video.write_bytes(video.read_bytes()[:-20])
    (chunks / "00008.json").write_text('{"attempt": "000')
    kept = (chunks / "00006.json").stat().st_mtime_ns
    assert missing(kiln) == [5, 8]
    kiln.run("job", "run", "it's a job")
    assert contents(kiln, "out.mkv") == truth and (chunks / "00006.json").stat().st_mtime_ns == kept


def test_feedback_replays_from_the_snapshot(kiln):
    kiln.write("art/trail.glsl", TRAIL)
    truth = plain(kiln, kiln.write("art/a.glsl", SHOW_TRAIL))
    assert "replays the buffers from the last state" in kiln.run(*job("art/a.glsl", 10), "--prepare").stderr
    shutil.rmtree(kiln.folder / "art")
    for chunk in 2, 0, "join":
        kiln.run("job", "run", "it's a job", chunk)
    assert contents(kiln, "out.mkv") == truth


@pytest.mark.parametrize("code, is_replayed", [("", False), ("if (iFrame > 0) discard;", True)])
def test_a_buffer_that_nothing_reads_back_is_replayed_only_if_it_discards(kiln, code, is_replayed):
    kiln.write("buffer.glsl", f"void mainImage(out vec4 c, vec2 at) {{ {code} c = vec4(iTime); }}")
    kiln.write("a.glsl", "// @channel 0 buffer.glsl\n"
               "void mainImage(out vec4 c, vec2 at) { c = texture(iChannel0, at); }")
    assert ("replays the buffers" in kiln.run(*job("a.glsl"), "--prepare").stderr) == is_replayed


@pytest.mark.parametrize("options", [(), ("--loop", 0.3)], ids=["plain", "loop"])
def test_a_simulation_and_its_chain_resume_as_a_plain_render_runs(kiln, options):
    kiln.write("a.metal", AGENTS)
    kiln.write("filters/echo.glsl", "// @feedback iChannel1\nvoid mainImage(out vec4 c, vec2 at) {"
               "c = mix(texture(iChannel0, at / iResolution.xy), texture(iChannel1, at / iResolution.xy), 0.8); }")
    options += ("--then", "filters/echo.glsl")
    kiln.run("render", "a.metal", *CLIP, *LOSSLESS, *options, "-o", "plain.mkv")
    kiln.run(*job(), *options, "--prepare")
    shutil.rmtree(kiln.folder / "filters")
    for chunk in 0, 1, 3, 2, 4, "join":
        kiln.run("job", "run", "it's a job", chunk)
    assert contents(kiln, "out.mkv") == contents(kiln, "plain.mkv")
    assert not (kiln.folder / "it's a job" / "states").exists()


def test_a_chunk_goes_on_from_the_saved_state_unless_that_is_damaged(kiln):
    def counts(folder):
        kiln.run("job", "run", folder)
        return kiln.frames(folder + ".mkv")[:, 0, 0, 0].tolist()

    # The state of a job that counts in tens shows whether it was read.
    for folder, step in ("ones", 1), ("damaged", 1), ("tens", 10):
        source = kiln.write(folder + ".metal", COUNTER.replace("state.x + 1", f"state.x + {step}"))
        kiln.run("render", source, "--size", "4x4", "--fps", 4, "--duration", 1, *LOSSLESS, "-o", folder + ".mkv",
                 "--job", folder, "--chunk", 2, "--prepare")
        kiln.run("job", "run", folder, 0)
    state = (kiln.folder / "tens/states/00001.state").read_bytes()
    kiln.write("ones/states/00001.state", state)
    kiln.write("damaged/states/00001.state", state[:-3])
    assert np.abs(np.subtract(counts("ones"), [1, 2, 21, 22])).max() <= 1
    assert np.abs(np.subtract(counts("damaged"), [1, 2, 3, 4])).max() <= 1


def test_an_option_that_is_left_out_is_said_to_be(kiln):
    kiln.write("a.metal", EPISODE)
    kiln.run(*job(), "--prepare", "--loop", 0.3)
    message = kiln.fails(*job()[:-2], "--shutter", 90, "--time", 0)
    assert "--chunk was 5 and is not given" in message and "--loop was 0.3 and is not given" in message
    assert "--shutter was not given and is now 90" in message and "--time was 0.3 and is now 0" in message


def test_a_changed_job_is_refused_by_name(kiln):
    kiln.write("a.metal", '#include "tone.h"\n' + EPISODE)
    kiln.write("tone.h", "// One.")
    kiln.run(*job(), "--prepare")
    message = kiln.fails(*job(), "--size", "64x36", "--set", "level=1")
    assert "--size was 32x18 and is now 64x36" in message and "--set was not given and is now level=1" in message
    kiln.write("tone.h", "// Two.")
    assert "tone.h' has changed" in kiln.fails(*job())
    assert "a folder of its own" in kiln.fails(*job(), "--job", ".")
    assert "there is no chunk 5" in kiln.fails("job", "run", "it's a job", 5, status=2)
    assert "there is no job" in kiln.fails("job", "status", "elsewhere")
    kiln.write("it's a job/job.json", "{")
    assert "is damaged" in kiln.fails("job", "run", "it's a job")


@pytest.mark.parametrize("math, warns", [("strict", True), ("portable", False)])
def test_mixed_devices_are_reported(kiln, math, warns):
    kiln.run(*job(kiln.write("a.metal", EPISODE), 12), "--math", math, "--prepare")
    kiln.run("job", "run", "it's a job", 0, "--device", "vulkan")
    assert ("different kinds of device" in kiln.run("job", "run", "it's a job", "--device", "cpu").stderr) == warns


def test_named_folders_need_not_be_used(kiln):
    kiln.write("a.glsl", "void mainImage(out vec4 c, vec2 at) { c = vec4(0.2, 0.4, 0.6, 1); }")
    for folder in "lib", "media":
        (kiln.folder / folder).mkdir()
    assert (kiln.picture("a.glsl", "-I", "lib", "--media", "media", "--job", "work") == (51, 102, 153, 255)).all()


@pytest.mark.parametrize("name, status, code", [
    ("a.metal", 0, "float4 shade(float2 uv, constant Uniforms& u) { return float4(TONE, 0, 0, 1); }"),
    ("a.glsl", 1, "void mainImage(out vec4 c, vec2 at) { c = vec4(TONE, 0, 0, 1); }")], ids=["metal", "glsl"])
def test_a_file_that_the_snapshot_cannot_hold_is_named_at_the_start(kiln, name, status, code):
    header = kiln.write("art/tone.h", "#define TONE 0.2")
    source = kiln.write(f"art/{name}", f'#include "{header}"\n{code}')
    assert kiln.picture(source)[0, 0, 0] == 51
    message = kiln.run(*job(source), "--prepare", status=status).stderr
    assert "by a relative path" in message and str(header) in message


def test_the_output_goes_where_a_plain_render_puts_it(kiln):
    kiln.write("deep/art/a.metal", EPISODE)
    (kiln.folder / "link").symlink_to("deep/art")
    kiln.run("render", "link/a.metal", "--size", "16x8", "-o", "link/../a.png", "--job", "link/../work")
    assert [path.relative_to(kiln.folder).as_posix() for path in kiln.folder.glob("**/a.png")] == ["deep/a.png"]


def test_a_codec_that_the_container_cannot_hold_is_refused_at_the_start(kiln):
    kiln.write("a.metal", EPISODE)
    message = kiln.fails("render", "a.metal", *CLIP, "--codec", "h264", "-o", "a.webm", "--job", "work", status=2)
    assert ".webm cannot hold h264" in message and not (kiln.folder / "work").exists()
    # An encoder that Kiln does not know has to be tried.
    message = kiln.fails("render", "a.metal", *CLIP, "--codec", "mpeg4", "-o", "a.webm", "--job", "work", "--prepare")
    assert "cannot write 'a.webm'" in message
