"""What a visitor does on a published page, besides watching the shader."""
import functools
import http.server
import re
import subprocess
import threading

import numpy as np
import pytest
from browser import open_translation
from desktop import wait_for
from PIL import Image
from samples import EPISODE, SHOW, STAGE, share_that_differs, starter
from selenium.webdriver import ActionChains, Keys

DRAFT = "--size", "64x36", "--fps", 5


def visit(browser, kiln, source, parts="page", page="index.html", options=(), **window):
    said = kiln.run("build", source, "-o", "site", *DRAFT, "--only", parts, *options).stderr
    browser.open(kiln.folder / "site" / page, **window)
    return said


def shade(body):
    return f"float4 shade(float2 uv, constant Uniforms& u, constant Params& p) {{\n{body}}}\n"


def test_a_listing_is_copied_and_a_source_saved_from_a_disk(browser, kiln):
    source = kiln.write("é a.metal", EPISODE)
    visit(browser, kiln, source)
    browser.find("#source pre").send_keys(Keys.CONTROL, "a")
    assert browser.run("return getSelection().toString()").strip() == EPISODE.strip()
    browser.run("navigator.clipboard.writeText = async (text) => { window.copied = text; }")
    browser.find("#source .copy").send_keys(Keys.ENTER)
    assert browser.run("return copied") == EPISODE.rstrip() and browser.texts("#source .copy") == ["Copied"]

    saved = kiln.folder / "saved"
    browser.driver.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(saved)})
    browser.find(".downloads a").send_keys(Keys.ENTER)
    wait_for(lambda: (saved / source.name).exists() and (saved / source.name).read_text() == EPISODE)


def test_a_chapter_plays_without_range_requests_and_one_thing_sounds_at_a_time(browser, kiln):
    kiln.write("a.metal", EPISODE + "// @intro none\n// @variation A | 0\n// @variation B | 1\n")
    assert "YouTube shows chapters only" in visit(browser, kiln, "a.metal", "page,video,variations")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=kiln.folder / "site")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser.driver.get(f"http://127.0.0.1:{server.server_port}/")
        browser.run("for (const video of document.querySelectorAll('video')) {"
                    "    Object.assign(video, {loop: true, onseeked: () => (window.sought ??= video.currentTime)}); }")
        playing = "return [...document.querySelectorAll('video')].map((video) => !video.paused)"
        browser.find(".chapters li:last-child button").send_keys(Keys.ENTER)
        assert wait_for(lambda: browser.run("return window.sought")) == pytest.approx(2, abs=0.9)
        browser.run("document.querySelector('video').play()")
        wait_for(lambda: browser.run(playing) == [True, False])
        browser.find("#sound .sound").send_keys(Keys.ENTER)
        assert browser.run(playing) == [False, False] and browser.texts("#sound .sound") == ["Stop the sound"]
        server.shutdown()


def test_the_last_stage_shares_its_sliders_and_only_new_lines_are_marked(browser, kiln):
    first = "    float a = uv.x;\n    float b = uv.y;\n    return float4(a, b, 0, 1);\n"
    kiln.write("stage-1-a.metal", shade(first))
    kiln.write("stage-2-b.metal", shade(first.replace("    float b = uv.y;", "    // Twice.\n    float b = 2 * uv.y;")))
    visit(browser, kiln, kiln.write("a.metal", EPISODE))
    assert "".join(browser.texts("#stage-2 pre mark")).split() == "// Twice. float b = 2 * uv.y;".split()
    browser.slide("#stage-3-live .sliders input", 1)
    assert browser.find("#finished .sliders input").get_attribute("value") == "1"
    assert (browser.canvas()[..., 0] == 255).all()

    browser.run("document.getElementById('source').scrollIntoView()")
    wait_for(lambda: browser.texts("nav [aria-current]") == ["Source"])


def test_the_time_control_steps_usefully_and_holds(browser, kiln):
    visit(browser, kiln, kiln.write("a.metal", EPISODE.replace("@length 2", "@length 600\n// @intro none")))
    browser.canvas()
    browser.slide("#finished .time", 0)
    browser.find("#finished .time").send_keys(Keys.ARROW_RIGHT * 3)
    assert browser.texts("#finished .clock") == ["3.0 s"]
    browser.find("#finished .play").click()
    ActionChains(browser.driver).click_and_hold(browser.find("#finished .time")).perform()
    browser.settle()
    held = browser.find("#finished .time").get_attribute("value")
    for _ in range(5):
        browser.settle()
    assert browser.find("#finished .time").get_attribute("value") == held
    ActionChains(browser.driver).release().perform()
    wait_for(lambda: browser.find("#finished .time").get_attribute("value") != held)


def test_sharpness_comes_back_but_does_not_keep_trying(browser, kiln):
    open_translation(browser, kiln, kiln.write("a.metal", EPISODE))
    after_stall, changes = browser.run("""
        const stalled = new Sharpness();
        for (let frame = 0; frame < 320; ++frame) stalled.note(frame < 16 ? 0.07 : 1 / 60);
        const heavy = new Sharpness();
        let changes = 0;
        for (let frame = 0; frame < 6000; ++frame) {
            const before = heavy.share;
            heavy.note(before > 0.8 ? 0.07 : 0.035);
            changes += frame > 3000 && heavy.share !== before;
        }
        return [stalled.share, changes];""")
    assert after_stall == 1 and changes <= 2


def test_a_still_scene_has_a_hint_and_a_reset_and_no_clock(browser, kiln):
    open_translation(browser, kiln, starter(kiln, "scene"))
    first = browser.canvas()
    assert browser.texts(".time, .play") == [] and browser.find(".hint").is_displayed()
    assert browser.find("canvas").value_of_css_property("touch-action") == "pinch-zoom"
    browser.find("canvas").send_keys(Keys.ARROW_UP * 8)
    assert share_that_differs(first, browser.canvas(), 8) > 0.05 and not browser.find(".hint").is_displayed()
    browser.find(".reset").click()
    assert share_that_differs(first, browser.canvas()) == 0


def test_a_scenes_variations_are_different_views(kiln):
    kiln.write("a.kiln", '{"kiln": 1, "nodes": [{"shape": "box", "color": "#ff0000"},'
                         '{"shape": "sphere", "position": [1.2, 0, 0.6], "color": "#00ff00"}]}')
    kiln.run("build", "a.kiln", "-o", "site", "--size", "64x36", "--fps", 1, "--duration", 2, "--only", "variations")
    middles = kiln.frames("site/variations.mp4")[1::2]
    assert all(share_that_differs(middles[a], middles[b], 30) > 0.02 for a in range(4) for b in range(a))
    assert "From behind" in (kiln.folder / "site/chapters.txt").read_text()


def test_a_laptop_shows_the_picture_and_whole_labels_together(browser, kiln):
    sliders = "".join(f"// @param wavelength_of_ring_{i} 0.5 0 1\n" for i in range(6))
    visit(browser, kiln, kiln.write("a.metal", EPISODE + sliders), width=1366, height=657)
    browser.canvas()
    assert browser.find("#finished").rect["height"] < 657 and browser.find("#finished canvas").rect["height"] > 400
    assert browser.find("#finished label:last-child span").rect["height"] < 24


def test_a_gallery_ends_sharp_and_black_on_a_phone(browser, kiln):
    Image.new("RGB", (160, 120)).save(kiln.folder / "a.png")
    kiln.write("a.frag", "uniform sampler2D t; uniform vec2 u_resolution; uniform float amount;\n"
                         "void main() { gl_FragColor = texture2D(t, gl_FragCoord.xy / u_resolution) * amount; }")
    kiln.run("translate", "a.frag", "--to", "html", "--scroll", "a.png", "--set", "amount=@progress", "-o", "page.html")
    browser.open(kiln.folder / "page.html", width=390, height=844, density=3)
    browser.run("scrollTo(0, 1e6)")
    assert browser.canvas("figure", scroll=False).shape[1] == 3 * browser.find("canvas").rect["width"]
    browser.find("canvas").screenshot(str(kiln.folder / "seen.png"))
    assert not kiln.read_picture("seen.png")[..., :3].any()


def test_an_unfiltered_buffer_keeps_32_bits_where_floats_cannot_be_filtered(browser, kiln):
    kiln.write("a.glsl", "// @channel 0 self nearest\nvoid mainImage(out vec4 c, vec2 p) {\n"
                         "    c = vec4(0, texelFetch(iChannel0, ivec2(p), 0).a == 4097.0, 0, 4097); }")
    kiln.run("translate", "a.glsl", "--to", "html", "--size", "64x36", "-o", "page.html")
    browser.open(kiln.folder / "page.html", first="""
        const real = WebGL2RenderingContext.prototype.getExtension;
        WebGL2RenderingContext.prototype.getExtension = function (name) {
            return name === "OES_texture_float_linear" ? null : real.call(this, name);
        };""")
    browser.canvas()
    browser.find(".play").click()
    wait_for(lambda: np.array_equal(browser.canvas()[0, 0], [0, 255, 0]))


def test_episodes_link_to_their_neighbours(browser, kiln):
    for name, number in ("z", 1), ("é b", 2), ("a", 3):
        kiln.write(f"show/{name}.metal", f"// @episode {number} Week {number}\n" + shade("return 1;"))
    visit(browser, kiln, "show", page="z/index.html")
    for links in ["All episodes", "Next Week 2"], ["Previous Week 1", "All episodes", "Next Week 3"]:
        assert browser.texts(".episodes a") == links
        browser.find("[rel=next]").send_keys(Keys.ENTER)
        wait_for(lambda: browser.driver.title == links[-1].removeprefix("Next "))
    assert browser.texts(".episodes a") == ["Previous Week 2", "All episodes"]


def test_the_listings_and_the_table_say_what_is_true(browser, kiln):
    kiln.write("a.metal", "// @param far @progress*-2+7\n// @param ink #ff7a30\n" + shade("return p.far;"))
    visit(browser, kiln, "a.metal")
    assert "[7, 0, 0, 0, 1, " in browser.texts("#running pre")[0] and "#ff7a30" in browser.texts("#parameters td")

    kiln.write("two.metal", "".join(f"[[stitchable]] half4 {name}(float2 at) {{ return 1; }}\n" for name in "fg"))
    visit(browser, kiln, "two.metal", options=["--entry", "g"])
    swift, command = browser.texts("#running pre")
    assert 'name: "g"' in swift and "kiln render two.metal --entry g -o" in command


def test_what_would_be_garbled_or_refused_is_named(kiln):
    kiln.write("a.metal", EPISODE.replace("Climb", "Größe").encode("cp1252"))
    assert re.search("a.metal:2: error: .*Windows-1252", kiln.fails("build", "a.metal", "-o", "site"))
    kiln.write("a.metal", (EPISODE + "// Größe\n").encode("cp1252"))
    assert "Windows-1252" in kiln.run("build", "a.metal", "-o", "site", "--only", "description").stderr
    kiln.write("a.metal", EPISODE + "// @summary Inside, d < 0.\n")
    assert "YouTube refuses" in kiln.run("build", "a.metal", "-o", "site", "--only", "description").stderr


def test_a_second_build_waits_and_the_ledger_has_no_absolute_path(kiln):
    source = kiln.write("a.metal", EPISODE)
    command = kiln.command("build", source, "-o", kiln.folder / "site", *DRAFT, "--only", "thumbnail,short,page")
    builds = [subprocess.Popen(command, env=kiln.environment, stderr=subprocess.PIPE, text=True) for _ in range(3)]
    assert [(build.communicate()[1].count("error"), build.returncode) for build in builds] == [(0, 0)] * 3
    assert kiln.folder.name not in (kiln.folder / "site/.kiln/ledger.json").read_text()


@pytest.mark.parametrize("width", [390, 1366])
def test_axe_finds_no_violation(browser, kiln, width):
    kiln.write("show/a/a.metal", EPISODE + "// @intro none\n// @param tint #ff8800\n// @param on true\n")
    kiln.write("show/a/stage-1-across.metal", STAGE)
    kiln.write("show/a/a.md", "## The idea\n\nA [link](#source), `code` and $x^2$.\n")
    kiln.write("show/b.kiln", starter(kiln, "scene").read_text())
    kiln.run("build", "show", "-o", "site", *DRAFT, "--duration", 0.4, "--only", "page,video,variations")
    Image.new("RGB", (64, 36)).save(kiln.folder / "photo.png")
    kiln.run("translate", "show/a/a.metal", "--to", "html", "--size", "64x36", "-o", "single.html")
    kiln.run("translate", kiln.write("c.frag", SHOW), "--to", "html", "--scroll", "photo.png", "-o", "gallery.html")
    for page in "site/a/index.html", "site/b/index.html", "site/index.html", "single.html", "gallery.html":
        browser.open(kiln.folder / page, width, 844, (kiln.root / "node_modules/axe-core/axe.min.js").read_text())
        if page.startswith(("site/a", "single")):
            browser.canvas()
        violations = browser.driver.execute_async_script("axe.run().then((found) => arguments[0](found.violations))")
        assert [(page, each["id"], node["html"]) for each in violations for node in each["nodes"]] == []


def test_isf_menus_events_and_labels_have_their_own_controls(browser, kiln):
    open_translation(browser, kiln, kiln.write("a.fs", """/*{"INPUTS": [
        {"NAME": "mode", "LABEL": "Red <b>", "TYPE": "long", "VALUES": [1, 4], "LABELS": ["Dim", "Bright"]},
        {"NAME": "flash", "LABEL": "Flash", "TYPE": "event"}]}*/
        void main() { gl_FragColor = vec4(float(mode) / 5.0, float(flash), 0.0, 1.0); }"""))
    assert tuple(browser.canvas()[0, 0]) == (51, 0, 0)
    assert browser.texts(".sliders span, .sliders option, .sliders button") == ["Red <b>", "Dim", "Bright", "Flash"]
    browser.find("[name=flash]").send_keys(Keys.ENTER)
    wait_for(lambda: tuple(browser.canvas()[0, 0]) == (51, 255, 0))
    browser.find("[name=mode]").send_keys(Keys.DOWN)
    wait_for(lambda: tuple(browser.canvas()[0, 0]) == (204, 0, 0))
