"""Pages in Chromium, against what `kiln render` makes of the same file."""
import json
import re
from pathlib import Path

import numpy as np
import pytest
from browser import open_translation, rendered_like
from desktop import wait_for
from PIL import Image
from samples import (AWKWARD, EPISODE, SHOW_TRAIL, STAGE, STARTERS, TRAIL, decibels, over_black, share_that_differs,
                     starter)
from selenium.webdriver import ActionChains, Keys

ROOT = Path(__file__).resolve().parents[2]
TIDE = ROOT / "examples" / "marbled-tide" / "marbled-tide.metal"
WAX = ROOT / "examples" / "melting-wax" / "melting-wax.metal"


def open_build(browser, kiln, source, **options):
    kiln.run("build", source, "-o", "site", "--size", "64x36", "--only", "page")
    browser.open(kiln.folder / "site" / "index.html", **options)


def test_an_episode_and_its_stages_are_live_and_sound_like_the_video(browser, kiln):
    open_build(browser, kiln, TIDE)
    first = browser.canvas()
    # This browser gives all four pixels of a quad the derivatives of its bottom left one.
    corners = np.s_[::-2, ::2]
    assert share_that_differs(first[corners], rendered_like(first, kiln, TIDE)[corners]) < 0.002
    browser.slide("#finished [name=strength]", 0.5)
    browser.slide("#finished .time", 33.25)
    moved = browser.canvas()
    assert share_that_differs(first, moved) > 0.5
    truth = rendered_like(moved, kiln, TIDE, "--time", 33.25, "--set", "strength=0.5")
    assert share_that_differs(moved[corners], truth[corners]) < 0.002

    browser.slide("#finished [name=volume]", 0.25)
    kiln.run("render", TIDE, "--time", 33.25, "--duration", 0.3, "--set", "volume=0.25", "-o", "a.wav")
    assert decibels(kiln.samples("a.wav"), browser.listen()) > 60

    browser.slide("#stage-3-live .time", 2)
    stage = browser.canvas("#stage-3-live")
    truth = rendered_like(stage, kiln, TIDE.parent / "stage-3-comb.metal", "--time", 2)
    assert share_that_differs(stage, truth) < 0.002
    assert browser.run("return document.documentElement.scrollWidth") == 360
    assert browser.run("return performance.getEntriesByType('resource').filter((e) => /^http/.test(e.name))") == []
    assert browser.complaints() == []


HASHED_TUNE = """// @length 700
float4 shade(float2 uv, constant Uniforms& u, constant Params& p) { return 0.5; }
float2 sound(float t, constant Params& p) {
    float note = floor(12 * fract(sin(floor(t * 16) * 127.1) * 43758.5453));
    return 0.5 * sin(6.2831853 * 220 * exp2(note / 12) * t + float2(0, 1));
}"""


@pytest.mark.parametrize("name, source, time", [
    ("wax.metal", WAX.read_text(), 13), ("hashed.metal", HASHED_TUNE, 600),
    ("toy.glsl", "void mainImage(out vec4 c, vec2 at) { c = vec4(1); }\n"
                 "vec2 mainSound(int n, float t) { return vec2(float(n % 100) / 200.0, t / 4.0); }", 0)],
    ids=["wax", "hashed", "shadertoy"])
def test_sound_matches_the_render(browser, kiln, name, source, time):
    open_translation(browser, kiln, kiln.write(name, source))
    browser.canvas()
    browser.slide("#finished .time", time)
    kiln.run("render", name, "--time", time, "--duration", 0.3, "-o", "a.wav")
    assert decibels(kiln.samples("a.wav"), browser.listen()) > 60
    assert browser.complaints() == []


@pytest.mark.parametrize("file", sorted((ROOT / "tests" / "metal" / "checks").glob("*.metal")), ids=lambda f: f.stem)
def test_metals_language_holds_in_javascript(browser, kiln, file):
    head = (file.parent / "check.inc").read_text().partition("// Red and green")[0]
    kiln.write("check.inc", head)
    # Sound is in double precision, so the checks that a float loses digits do not apply.
    source = re.sub(r".*CHECK.*16777216.*", "", file.read_text())
    kiln.write("a.metal", source + """
        // @param one 1 0 1
        float4 shade(float2 uv, constant Uniforms& u, constant Params& p) { return 0; }
        float2 sound(float t, constant Params& p) {
            Checks checks{p.one};
            run(checks);
            return float2(checks.firstFailure, checks.count);
        }""")
    open_translation(browser, kiln, "a.metal")
    failed, count = browser.run("soundScripts.shader.set([[1]]); return soundScripts.shader.call(0)")
    lines = source.splitlines()
    assert not failed, lines[failed - 1]
    assert count == sum(line.lstrip().startswith("CHECK") for line in lines)


@pytest.mark.parametrize("kind", [kind for kind in STARTERS if kind not in ("scene", "glslviewer")])
def test_every_dialect_runs(browser, kiln, kind):
    source = starter(kiln, kind)
    y, x = np.indices((184, 326))
    Image.fromarray(np.dstack([x * 0.7, y, x * y / 300]).astype(np.uint8)).save(kiln.folder / "ramp.png")
    entry = json.loads(kiln.run("check", "--json", source).stdout)["entries"][0]
    inputs = [word for each in entry["inputs"][:1] for word in ("--input", f"{each['name']}=ramp.png")]
    inputs += ["--input", "to=ramp.png"] if kind == "transition" else []
    open_translation(browser, kiln, source, *inputs)
    browser.slide("#finished .time", 1.5)
    canvas = browser.canvas()
    assert share_that_differs(canvas, rendered_like(canvas, kiln, source, "--time", 1.5, *inputs), 3) < 0.01
    assert browser.complaints() == []


def test_feedback_steps_once_for_each_frame(browser, kiln):
    kiln.write("trail.glsl", TRAIL)
    open_translation(browser, kiln, kiln.write("a.glsl", SHOW_TRAIL))
    frames = "return document.querySelector('canvas').frames"
    browser.canvas()
    browser.find(".play").click()
    wait_for(lambda: browser.run(frames) > 5)
    browser.find(".play").click()
    canvas = browser.canvas()
    truth = rendered_like(canvas, kiln, "a.glsl", "--fps", 1, "--time", browser.run(frames) - 1)
    assert share_that_differs(canvas, truth) < 0.02


def test_a_scene_is_orbited_by_dragging_and_by_keys(browser, kiln):
    open_translation(browser, kiln, starter(kiln, "scene"))
    first = browser.canvas()
    assert share_that_differs(first, rendered_like(first, kiln, "scene.kiln"), 8) < 0.02
    ActionChains(browser.driver).move_to_element_with_offset(browser.find("canvas"), 60, 20).click().perform()
    assert share_that_differs(first, browser.canvas()) == 0
    ActionChains(browser.driver).click_and_hold().move_by_offset(-80, 0).release().perform()
    dragged = browser.canvas()
    assert share_that_differs(first, dragged, 8) > 0.05
    browser.find("canvas").send_keys(Keys.ARROW_RIGHT * 8)
    assert share_that_differs(first, browser.canvas(), 8) < share_that_differs(first, dragged, 8) / 2
    assert browser.complaints() == []


def test_scrolling_drives_the_reveal(browser, kiln):
    colors = [(200, 40, 10), (10, 90, 220)]
    for number, color in enumerate(colors):
        Image.new("RGB", (160, 120), color).save(kiln.folder / f"é {number}.png")
    source = ROOT / "examples" / "reveal.frag"
    result = kiln.run("translate", source, "--to", "html", "--scroll", "é 0.png", "é 1.png", "-o", "page.html")
    assert result.stderr == ""
    browser.open(kiln.folder / "page.html")
    for number, color in enumerate(colors):
        figure = f"figure:nth-child({number + 1})"
        shown = []
        for progress in 0.05, 0.4, 1:
            browser.run("const box = arguments[0].getBoundingClientRect();"
                        "scrollBy(0, box.top + box.height / 2 - innerHeight * (1 - arguments[1] / 2))",
                        browser.find(figure), progress)
            canvas = browser.canvas(figure, scroll=False)
            shown.append((canvas.max(-1) > 100).mean())
        assert shown[0] < 0.02 and 0.1 < shown[1] < 0.9 and np.abs(canvas - color).max() <= 2
    assert browser.complaints() == []


def test_only_what_is_on_the_screen_is_drawn_and_keys_work_the_controls(browser, kiln):
    kiln.write("stage-1-across.metal", STAGE)
    open_build(browser, kiln, kiln.write("a.metal", EPISODE), height=400)
    assert (browser.canvas()[..., 0] == 102).all()
    browser.find("#finished .play").send_keys(Keys.TAB * 4, Keys.END)
    assert (browser.canvas()[..., 0] == 255).all()
    browser.find("#finished .reset").send_keys(Keys.ENTER)
    assert (browser.canvas()[..., 0] == 102).all()

    def frames():
        browser.settle()
        return browser.run("return document.querySelector('#finished canvas').frames")
    browser.find("#finished .play").send_keys(Keys.SPACE)
    browser.canvas()
    assert frames() < frames()
    browser.run("scrollTo(0, 1e6)")
    frames()
    assert frames() == frames()


def test_without_webgl_the_stills_show_and_the_sound_plays(browser, kiln):
    kiln.write("a.metal", EPISODE)
    open_build(browser, kiln, "a.metal", first="HTMLCanvasElement.prototype.getContext = () => null")
    wait_for(lambda: browser.find("#finished .notice").is_displayed())
    assert browser.find("#finished img").is_displayed() and not browser.find("#finished canvas").is_displayed()
    assert browser.run("return document.querySelector('#finished img').naturalWidth") == 64
    browser.find("#finished .sound").click()
    wait_for(lambda: browser.run("return heard.length"))
    assert browser.complaints() == []


def test_what_an_author_writes_stays_text(browser, kiln):
    source = EPISODE.replace("Climb", AWKWARD).replace("How red it is", AWKWARD) + (
        f"// @summary {AWKWARD}\n// @tags {AWKWARD}\n// @final {AWKWARD} | {AWKWARD}\n"
        f'// @link {AWKWARD} | https://example.org/"x\n// </script><script>alert(1)</script>\n')
    kiln.write("a.md", "## The idea\n<script>alert(2)</script>\n\nSo <img src=x onerror=alert(3)> and "
                       "[this](javascript:alert(4)) ![far](https://example.org/a.png)\n")
    open_build(browser, kiln, kiln.write("a.metal", source))
    assert over_black(browser.canvas())[0, 0, 0] == 102
    assert browser.driver.title == AWKWARD
    places = "h1, .summary, header .button, #parameters tr:nth-child(2) td:last-child, #stage-1 .prose p"
    assert browser.texts(places) == [AWKWARD] * 5
    assert browser.texts("#source pre") == [source.rstrip()]
    assert "<script>alert(2)</script>" in browser.texts("#idea p")
    assert browser.texts("#idea img") == [] and "javascript:" not in browser.find("#idea").get_attribute("innerHTML")
    assert browser.find("header .button").get_attribute("href") == "https://example.org/%22x"
    assert browser.complaints() == []
