"""`kiln build`, judged by ffprobe, ffmpeg's meters and an XML parser."""
import json
import re
import shlex
import signal
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from desktop import wait_for
from PIL import Image
from samples import AWKWARD, EPISODE, STAGE, decibels, starter

DRAFT = ("--size", "64x36", "--fps", 10)
ATOM = {"": "http://www.w3.org/2005/Atom"}
VIDEOS = {"video.mp4", "short.mp4", "variations.mp4"}


def build(kiln, source="a.metal", *options, **more):
    return kiln.run("build", source, "-o", "site", *DRAFT, *options, **more)


def chapters(kiln, name):
    command = ["ffprobe", "-v", "error", "-show_chapters", "-of", "json", kiln.folder / name]
    return [(float(each["start_time"]), each["tags"]["title"])
            for each in json.loads(subprocess.check_output(command))["chapters"]]


def stamps(kiln):
    site = kiln.folder / "site"
    return {str(path.relative_to(site)): path.stat().st_mtime_ns
            for path in site.rglob("*") if path.is_file() and ".kiln" not in path.parts}


def remade(kiln, *arguments):
    before = stamps(kiln)
    build(kiln, *arguments)
    return {name for name, stamp in stamps(kiln).items() if before.get(name) != stamp}


def test_every_part_of_an_episode(kiln):
    kiln.write("a.metal", EPISODE + f"// @tags one, two words\n// @variation {AWKWARD} | 1 | level=1\n"
                                    "// @variation Dark | 2 | level=0 pitch=200\n")
    kiln.write("stage-1-across.metal", STAGE)
    assert re.fullmatch("kiln: warning: YouTube shows chapters only .* have 2, of 2 s\n", build(kiln).stderr)
    for name, size, seconds in ("video", (64, 36), 5), ("short", (36, 64), 1), ("variations", (64, 36), 4):
        streams = kiln.probe(f"site/{name}.mp4")
        assert (streams["video"]["width"], streams["video"]["height"]) == size
        assert int(streams["video"]["nb_read_frames"]) == seconds * 10
        assert float(streams["audio"]["duration"]) == pytest.approx(seconds, abs=0.03)

    frames = kiln.frames("site/video.mp4")[..., :3]
    assert frames[15].max() > 200 and frames[29].max() < 6 and frames[49].max() < 6
    assert np.abs(frames[[30, 40], 1, 1] - [(102, 0, 0), (102, 64, 0)]).max() < 8
    sound = kiln.samples("site/video.mp4")
    wave = 0.1 * np.sin(2 * np.pi * 440 * np.arange(4800, 48000) / 48000)
    assert decibels(wave, sound[3 * 48000 + 4800:4 * 48000, 0]) > 30
    assert np.abs(sound[:140000]).max() < 1e-3 and np.abs(sound[239500:240000]).max() < 0.005
    disc = kiln.frames("site/short.mp4")[0, ..., 2] > 128
    assert abs(disc.any(0).sum() - disc.any(1).sum()) <= 2

    names = [f"{AWKWARD} (level=1)", "Dark (level=0, pitch=200)"]
    assert chapters(kiln, "site/variations.mp4") == list(zip([0, 2], names))
    assert (kiln.folder / "site/chapters.txt").read_text() == f"0:00 {names[0]}\n0:02 {names[1]}\n"
    assert np.abs(kiln.frames("site/variations.mp4")[[0, 20], 1, 1, :2] - [(255, 64), (0, 128)]).max() < 8
    assert (kiln.read_picture("site/thumbnail.png") == kiln.picture("a.metal", size="64x36")).all()

    description = (kiln.folder / "site/description.txt").read_text()
    assert description.startswith("Climb | Shader 07\n\nA level that climbs.") and "#twowords" in description
    # By BS.1770, a sine at -20 dBFS in both ears is -20.7 LUFS at this pitch. The fade takes a little off.
    assert -22.5 < float(re.search(r"(\S+) LUFS", description)[1]) < -20.6
    assert (kiln.folder / "site/a.metal").read_text() in (kiln.folder / "site/a-standalone.metal").read_text()
    page = (kiln.folder / "site/index.html").read_text()
    for link in re.findall(r'(?:href|src|poster)="([^#"]+)"', page.partition("<body>")[2]):
        assert (kiln.folder / "site" / link).is_file()


def test_a_rebuild_redoes_only_what_changed(kiln):
    kiln.write("a.metal", EPISODE)
    build(kiln)
    chosen = chapters(kiln, "site/variations.mp4")
    assert len({name.partition("(")[2] for _, name in chosen}) == 4 and "pitch" not in str(chosen)
    assert remade(kiln) == set()
    kiln.write("a.md", "## Try this\nMore red.")
    assert remade(kiln) == {"index.html"}
    kiln.write("a.metal", "// Another first line.\n\n" + EPISODE.replace("// Green is", "// Now\n    // green is"))
    assert remade(kiln) == {"index.html", "description.txt", "a.metal", "a-standalone.metal"}
    kiln.write("a.metal", EPISODE.replace("@short 1", "@short 0.5"))
    assert remade(kiln) & VIDEOS == {"short.mp4"}
    (kiln.folder / "site/variations.mp4").unlink()
    assert remade(kiln) == {"variations.mp4"}
    kiln.write("a.metal", EPISODE.replace("0.1", "0.2"))
    changed = remade(kiln, "a.metal", "--only", "thumbnail,short")
    assert changed == {"short.mp4"}
    kiln.run("build", "a.metal", "-o", "again", *DRAFT, "--only", "variations")
    assert chapters(kiln, "again/variations.mp4") == chosen


def test_a_comment_in_glsl_renders_nothing(kiln):
    source = starter(kiln, "shadertoy")
    options = (source, "--duration", 0.3, "--only", "short")
    build(kiln, *options)
    source.write_text("// A new line.\n" + source.read_text().replace("{\n", "{ /* more */\n// and more\n"))
    assert remade(kiln, *options) == set()


def test_an_interrupted_build_resumes(kiln):
    kiln.write("a.metal", EPISODE + "// @intro none\n")
    options = ("--only", "video", "--chunk", 2)
    command = kiln.command("build", "a.metal", "-o", "site", *DRAFT, *options)
    with subprocess.Popen(command, cwd=kiln.folder, env=kiln.environment) as worker:
        first = wait_for(lambda: next(kiln.folder.glob("site/.kiln/*/*/chunks/00000.json"), None))
        worker.send_signal(signal.SIGKILL)
    assert not (kiln.folder / "site/video.mp4").exists()
    done = len(list(first.parent.glob("*.json")))

    build(kiln, "a.metal", *options, env=kiln.wrap_ffmpeg(f'echo "$*" >>"{kiln.folder}/calls"'))
    assert (kiln.folder / "calls").read_text().count("libx264") == 10 - done
    assert np.abs(kiln.frames("site/video.mp4")[:15, 1, 1, 1] - np.arange(15) * 255 / 40).max() < 6


def test_prose_is_placed_by_its_headings(kiln):
    kiln.write("é b/A.METAL", "\ufeff" + EPISODE.replace("\n", "\r\n") + "// @final Done | Last.\r\n")
    kiln.write("é b/Stage-1-across.metal", STAGE)
    kiln.write("é b/A.MD", "\ufeff# Title\r\nFirst.\r\n## Try this\r\n- Less\r\n## Stage 1: Over\r\n*Mine*\r\n"
                           "## Aside\r\n```\r\nreturn 1;\r\n```\r\n")
    build(kiln, "é b/A.METAL", "--only", "page")
    page = (kiln.folder / "site/index.html").read_text()
    headings = [re.sub("<.*?>", "", each) for each in re.findall("<h2.*?</h2>", page)]
    assert headings == ["The idea", "Stage 1 Over", "Aside", "Stage 2 Done", "The sound", "Try this", "Parameters",
                        "The full source", "Running it in your own project"]
    assert "<em>Mine</em>" in page and '<span class="keyword">return</span> <span class="number">1</span>' in page


@pytest.mark.parametrize("text", ["## The idea\nA\n## Stage 1: Over\nB\n## Try this\nC\n# Credits\nD",
                                  "# Title\n## The idea\nA\n## Stage 1: Over\nB\n# Try this\nC\n# Credits\nD",
                                  "# The idea\nA\n# Stage 1: Over\nB\n# Try this\nC\n# Credits\nD"])
def test_greater_headings_begin_sections_too(kiln, text):
    kiln.write("a.metal", EPISODE)
    kiln.write("stage-1-across.metal", STAGE)
    kiln.write("a.md", text)
    build(kiln, "a.metal", "--only", "page")
    page = (kiln.folder / "site/index.html").read_text()
    parts = [re.sub("<.*?>", "", each) for each in re.findall("<h2.*?</h2>|<p>[A-D]</p>", page)]
    assert parts[:4] == ["The idea", "A", "Stage 1 Over", "B"]
    assert parts[parts.index("Try this"):][:4] == ["Try this", "C", "Credits", "D"]


def test_the_source_has_the_pictures_that_it_names(kiln):
    for name, red in ("my photo.png", 10), ("thumbnail.png", 20), ("private.png", 30):
        Image.new("RGB", (4, 4), (red, 0, 0)).save(kiln.folder / name)
    kiln.write("a.glsl", "// @channel 0 my photo.png\n// @channel 1 thumbnail.png\n"
                         "void mainImage(out vec4 c, vec2 at) {\n"
                         "  c = texture(iChannel0, at) + texture(iChannel1, at) + texture(iChannel2, at); }")
    said = build(kiln, "a.glsl", "--only", "source", "--input", "iChannel2=private.png").stderr
    assert set(stamps(kiln)) == {"a.glsl", "my photo.png"} and "thumbnail.png' is left out" in said
    assert (kiln.folder / "site/my photo.png").read_bytes() == (kiln.folder / "my photo.png").read_bytes()


def test_a_folder_gets_an_index_and_a_feed(kiln):
    kiln.write("all/one/a b.metal", EPISODE.replace("Climb", AWKWARD) + "// @date 2026-02-03\n")
    kiln.write("all/one/stage-1-across.metal", STAGE)
    kiln.write("all/no-episode.frag", "void main() { gl_FragColor = vec4(1); }")
    kiln.write("all/toy.glsl", "// @episode 8 Toy\nvoid mainImage(out vec4 c, vec2 at) { c = vec4(fract(iTime)); }")
    starter(kiln, "scene").rename(kiln.folder / "all/scene.kiln")
    options = ("all", "--duration", 0.4, "--only", "page,thumbnail,short", "--url", "https://example.org/s")
    build(kiln, *options)
    entries = ElementTree.parse(kiln.folder / "site/feed.xml").findall("entry", ATOM)
    assert [entry.findtext("title", namespaces=ATOM) for entry in entries] == ["Toy", AWKWARD, "Scene"]
    assert entries[1].findtext("updated", namespaces=ATOM) == "2026-02-03T00:00:00Z"
    assert entries[1].find("link", ATOM).get("href") == "https://example.org/s/a%20b/index.html"
    index = (kiln.folder / "site/index.html").read_text()
    assert "<script" not in index and 'src="a%20b/thumbnail.jpg"' in index
    turning = kiln.frames("site/scene/short.mp4")
    assert np.abs(turning[0] - turning[1]).mean() > 2
    assert remade(kiln, *options) == set()


def test_intros(kiln):
    kiln.write("card.glsl", "// @length 0.8\nvoid mainImage(out vec4 c, vec2 at) { c = vec4(0, 0, 1, 1); }")
    build(kiln, kiln.write("a.metal", EPISODE + "// @intro card.glsl\n"), "--only", "video")
    frames = kiln.frames("site/video.mp4")
    assert len(frames) == 28 and np.abs(frames[0] - (0, 0, 255, 255)).max() < 6

    def lettering(title):
        kiln.write("a.metal", EPISODE.replace("Climb", title))
        build(kiln, "a.metal", "--only", "video", "--size", "320x180", "--fps", 2, "--duration", 0.5)
        return (kiln.frames("site/video.mp4")[4, :140, :, 2] > 128).sum()
    assert lettering("<b>I</b> %d") > 4 * lettering("I") > 0
    kiln.write("a.metal", EPISODE.replace("Climb", "\U0010fffd"))
    assert "no installed font" in build(kiln, "a.metal", "--only", "video", "--duration", 0.1).stderr


def test_a_thumbnail_of_noise_is_full_size_and_small_enough(kiln):
    kiln.write("a.glsl", "void mainImage(out vec4 c, vec2 at) {\n"
                         "c = step(0.5, fract(sin(dot(at, vec2(12.9, 78.2)) + vec4(1, 2, 3, 4)) * 43758.5)); }")
    kiln.run("build", "a.glsl", "-o", "site", "--only", "thumbnail")
    assert [Image.open(kiln.folder / "site" / f"thumbnail.{kind}").size for kind in ("png", "jpg")] == [(1280, 720)] * 2
    assert (kiln.folder / "site/thumbnail.jpg").stat().st_size < 2_000_000


def test_files_that_kiln_did_not_make_are_never_touched(kiln):
    kiln.write("a.metal", EPISODE)
    stage = kiln.write("stage-1-across.metal", STAGE)
    mine = kiln.write("site/index.html", "mine")
    assert "was not made by Kiln" in kiln.fails("build", "a.metal", "-o", "site", *DRAFT)
    mine = mine.rename(mine.with_name("notes.txt"))
    build(kiln, "a.metal", "--duration", 0.2)
    edited = kiln.write("site/stage-1-across.metal", "edited")
    assert "has changed since Kiln made it" in kiln.fails("build", "a.metal", "-o", "site", *DRAFT)
    stage.unlink()
    build(kiln, "a.metal", "--duration", 0.2)
    assert (mine.read_text(), edited.read_text()) == ("mine", "edited")
    assert not (kiln.folder / "site/stills/stage-1.jpg").exists()


@pytest.mark.parametrize("name, text, message", [
    ("stage-2-bad.metal", STAGE.replace("uv.x", "uv.q"), "stage-2-bad.metal:4:"),
    ("a.metal", EPISODE + "// @date 2026-02-30", "a.metal:14:4: error: @date takes a day"),
    ("a.metal", EPISODE + "// @link Me | javascript:alert(1)", "a link must be relative"),
    ("a.metal", EPISODE + "// @variation Odd | 1 | levle=1", "did you mean 'level'"),
    ("a.metal", EPISODE + "// @variation Odd | soon", "START is in seconds"),
    ("a.metal", EPISODE + "// @intro gone.glsl", "there is no 'gone.glsl'"),
    ("a.md", "Look:\n\n![it](gone.png)", "a.md:3"),
], ids=["stage", "date", "link", "setting", "start", "intro", "picture"])
def test_a_fault_stops_the_build_before_it_writes_anything(kiln, name, text, message):
    kiln.write("a.metal", EPISODE)
    kiln.write(name, text)
    assert message in kiln.fails("build", "a.metal", "-o", "site", *DRAFT)


def test_a_site_can_be_built_among_its_own_sources(kiln):
    kiln.write("site/one/one.metal", EPISODE)
    kiln.write("site/two.metal", EPISODE.replace("7 Climb", "8 Fall"))
    for _ in range(2):
        build(kiln, "site", "--only", "page")
        entries = ElementTree.parse(kiln.folder / "site/feed.xml").findall("entry", ATOM)
        assert [entry.findtext("title", namespaces=ATOM) for entry in entries] == ["Fall", "Climb"]


def test_another_stand_in_makes_another_picture(kiln):
    def thumbnail(texture):
        code = "void mainImage(out vec4 c, vec2 at) { c = texture(iChannel0, at / 64.0); }"
        inputs = [{"channel": 0, "id": 1, "ctype": "texture", "src": f"/media/a/{texture}.png"}]
        kiln.write("a.json", json.dumps({"renderpass": [{"type": "image", "code": code, "inputs": inputs}]}))
        build(kiln, "a.json", "--only", "thumbnail")
        return kiln.read_picture("site/thumbnail.png")
    assert (thumbnail("0a405623") != thumbnail("3083c722")).any()


def before_ffmpeg(kiln, command):
    """An environment in which the command runs once, just before ffmpeg first does."""
    return kiln.wrap_ffmpeg(f'if mkdir "{kiln.folder}/ran" 2>/dev/null; then {command}; fi')


def shader_of_a_bmp(kiln, red):
    """Only ffmpeg reads its picture, so a build runs that as soon as it uses the shader."""
    Image.new("RGB", (8, 8)).save(kiln.folder / "black.bmp")
    return (f"// @channel 0 black.bmp\n// @length 0.4\n// @intro none\n"
            f"void mainImage(out vec4 c, vec2 at) {{ c = texture(iChannel0, at) + vec4({red}, 0, 0, 0); }}")


def test_an_edit_during_a_build_does_not_pass_for_the_version_before(kiln):
    kiln.write("a.glsl", shader_of_a_bmp(kiln, 0.2))
    kiln.write("edited.glsl", shader_of_a_bmp(kiln, 1.0))
    options = ("a.glsl", "--only", "thumbnail,video")
    message = build(kiln, *options, env=before_ffmpeg(kiln, "cp edited.glsl a.glsl"), status=1).stderr
    assert "'a.glsl' changed while the build was starting" in message
    kiln.write("a.glsl", shader_of_a_bmp(kiln, 0.2))
    build(kiln, *options)
    assert abs(kiln.frames("site/video.mp4")[0, 0, 0, 0] - 51) < 6


def test_a_build_does_not_forget_what_another_made_meanwhile(kiln):
    kiln.write("a.glsl", shader_of_a_bmp(kiln, 0.2))
    other = shlex.join(kiln.command("build", "a.glsl", "-o", "site", *DRAFT, "--only", "thumbnail"))
    build(kiln, "a.glsl", "--only", "page", env=before_ffmpeg(kiln, other))
    assert remade(kiln, "a.glsl", "--only", "page,thumbnail") == set()


def test_a_scene_may_be_larger_than_a_shader(kiln):
    scene = kiln.write("a.kiln", '{"kiln": 1, "title": "Large",' + " " * (17 << 20) + '"nodes": [{"shape": "box"}]}')
    build(kiln, "a.kiln", "--only", "page")
    page = (kiln.folder / "site/index.html").read_text()
    assert len(page) < 1 << 20 and 'href="a.kiln" download' in page
    assert (kiln.folder / "site/a.kiln").read_bytes() == scene.read_bytes()
