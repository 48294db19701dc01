"""Feedback, chains and kernels on pages, against what `kiln render` makes of the same file."""
import numpy as np
from browser import open_translation, rendered_like
from desktop import wait_for
from samples import share_that_differs
from simulations import AGENTS, LIFE


def test_passes_that_write_their_own_pixel_run_live_at_their_rate(browser, kiln):
    source = kiln.write("life.metal", LIFE)
    open_translation(browser, kiln, source)
    first = browser.canvas()
    assert share_that_differs(first, rendered_like(first, kiln, source)) < 0.01
    browser.find(".play").click()
    wait_for(lambda: float(browser.find(".time").get_attribute("value")) > 0.3)
    browser.find(".play").click()
    later = browser.canvas()
    # The slider rounds the time to a step, up or down.
    time = float(browser.find(".time").get_attribute("value"))
    assert min(share_that_differs(later, rendered_like(later, kiln, source, "--time", time - early))
               for early in (0, 0.01)) < 0.001
    assert browser.complaints() == []


def test_a_pass_that_both_reads_and_filters_a_buffer(browser, kiln):
    source = kiln.root / "examples" / "coral-garden" / "stage-2-reaction.metal"
    open_translation(browser, kiln, source)
    first = browser.canvas()
    assert np.abs(first - rendered_like(first, kiln, source)[..., :first.shape[2]]).max() <= 3


def test_a_chain_runs_live_with_a_group_of_sliders_for_each_stage(browser, kiln):
    kiln.write("ramp.frag", "// @param gain 1 0 1\nuniform float gain; varying vec2 vUv;"
               "void main() { gl_FragColor = vec4(vUv * gain, 0.2, 1); }")
    kiln.write("top.metal", """#include <metal_stdlib>
        // @param gain 1 0 1
        [[stitchable]] half4 top(float2 at, half4 color, float gain) { return at.y < 50 ? color.bgra * gain : color;
                }""")
    open_translation(browser, kiln, "ramp.frag", "--then", "top.metal")
    assert browser.texts(".sliders .group") == ["1 ramp", "2 top"]
    browser.slide("[name='2.gain']", 0.5)
    canvas = browser.canvas()
    truth = rendered_like(canvas, kiln, "ramp.frag", "--then", "top.metal", "--set", "top.gain=0.5")
    assert np.abs(canvas[..., :3] - truth[..., :3] * truth[..., 3:] / 255).max() <= 2


def test_feedback_runs_live_and_keeps_what_a_buffer_discards(browser, kiln):
    kiln.write("count.metal", """// @feedback last
        float4 shade(float2 uv, constant Uniforms& u, constant Params& p, texture2d<float> last) {
            return float4(min(last.sample(sampler(), uv).r + 0.1, uv.y > 0.5 ? 0.8 : 0.4), 0, 0, 1);
        }""")
    kiln.write("keep.glsl", """// @channel 0 self
        void mainImage(out vec4 color, vec2 at) { if (iFrame > 0) discard; color = vec4(at.y > 90.0 ? 0.8 : 0.4, 0, 0,
                1); }""")
    for source in "count.metal", "keep.glsl":
        open_translation(browser, kiln, source)
        browser.canvas()
        browser.find(".play").click()
        for count in 10, 11, 12:
            wait_for(lambda least=count: browser.run("return document.querySelector('canvas').frames") > least)
            assert browser.canvas()[[0, -1], 0, 0].tolist() == [204, 102]


def test_a_target_has_the_size_that_its_formula_gives(browser, kiln):
    source = kiln.write("wide.fs",
                        """/*{"PASSES": [{"TARGET": "wide", "WIDTH": "max(floor($WIDTH / 7.0), 200.0)"}, {}]}*/
        void main() { gl_FragColor = PASSINDEX == 0 ? vec4(RENDERSIZE.x / 255.0, 0, 0, 1) : IMG_THIS_NORM_PIXEL(wide);
                }""")
    open_translation(browser, kiln, source)
    assert browser.canvas()[0, 0, 0] == 200


def test_what_webgl_cannot_run_shows_its_video(browser, kiln):
    source = kiln.write("agents.metal", "// @length 0.5\n" + AGENTS)
    built = kiln.run("build", source, "-o", "site", "--size", "64x36")
    translated = kiln.run("translate", source, "--to", "html", "--size", "64x36", "-o", "page.html")
    for said, page in (built.stderr, "site/index.html"), (translated.stderr, "page.html"):
        assert "warning" in said and "WebGL 2" in said and "its video" in said
        browser.open(kiln.folder / page)
        wait_for(lambda: browser.run("return document.querySelector('#finished video').videoWidth") == 64)
