"""<kiln-shader> on a site of someone's own, and formulas in prose."""
import base64
import io

import numpy as np
import pytest
from desktop import wait_for
from PIL import Image
from samples import EPISODE

COUNT_CONTEXTS = """window.contexts = 0;
const real = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
    contexts += kind === "webgl2";
    return real.call(this, kind, ...rest);
};"""


def shows(browser, selector, color):
    def middle():
        picture = np.asarray(Image.open(io.BytesIO(browser.driver.get_screenshot_as_png())).convert("RGB")).astype(int)
        box = browser.run("return arguments[0].getBoundingClientRect()", browser.find(selector))
        return picture[int(min(box["y"] + box["height"] / 2, len(picture) - 1)), int(box["right"] - 5)]
    wait_for(lambda: np.abs(middle() - color).max() <= 2)


def test_elements_take_attributes_and_share_one_context(browser, kiln):
    kiln.write("a.frag", "// @param level 0.2\n// @param uInk #000000\nuniform float level; uniform vec3 uInk;\n"
                         "void main() { gl_FragColor = vec4(uInk + vec3(level, 0, 0), 1); }")
    kiln.write("b.frag", "// @animate a = 0.4 + @progress\nuniform float a;\n"
                         "void main() { gl_FragColor = vec4(0, 0, a, 1); }")
    kiln.run("translate", "a.frag", "--to", "element", "-o", "flat é.js")
    kiln.run("translate", "b.frag", "--to", "element", "-o", "sky.js")
    page = kiln.write("site.html", """<!DOCTYPE html><meta charset=utf-8><script src="flat é.js"></script>
        <script>class View {}</script><body style="width: 200px; height: 2000px">
        <kiln-shader id=a name="flat é"></kiln-shader>
        <kiln-shader id=b name="flat é" level=0.8 uInk=#00cc00></kiln-shader>
        <kiln-shader id=c name=sky background></kiln-shader><script src=sky.js defer></script>""")
    browser.open(page, first=COUNT_CONTEXTS)
    shows(browser, "#a", (51, 0, 0))
    shows(browser, "#b", (204, 204, 0))
    shows(browser, "#c", (0, 0, 102))
    browser.run("a.setAttribute('level', 1); b.removeAttribute('level')")
    shows(browser, "#a", (255, 0, 0))
    shows(browser, "#b", (51, 204, 0))
    browser.run("scrollTo(0, 1e6)")
    shows(browser, "#c", (0, 0, 255))
    assert browser.run("return contexts") == 1 and browser.complaints() == []
    browser.run("a.setAttribute('level', 'much')")
    assert "ignores level" in wait_for(browser.complaints)[0]


@pytest.mark.parametrize("has_webgl", [True, False])
def test_an_element_reveals_its_picture_on_scroll(browser, kiln, has_webgl):
    Image.new("RGB", (100, 60), (0, 200, 0)).save(kiln.folder / "a.png")
    url = "data:image/png;base64," + base64.b64encode((kiln.folder / "a.png").read_bytes()).decode()
    kiln.write("a.frag", "// @animate a = @progress\nuniform sampler2D t; uniform float a;\n"
                         "void main() { gl_FragColor = vec4(texture2D(t, vec2(0.5)).rgb * a, 1); }")
    kiln.run("translate", "a.frag", "--to", "element", "-o", "fade.js")
    page = kiln.write("site.html", f"""<!DOCTYPE html><script src=fade.js></script><body style="margin: 450px 0 900px">
        <kiln-shader name=fade reveal><img src="{url}" alt=Green></kiln-shader>""")
    browser.open(page, first="matchMedia = () => ({matches: false});"
                 + ("" if has_webgl else "HTMLCanvasElement.prototype.getContext = () => null"))
    shows(browser, "img", (0, 100 if has_webgl else 200, 0))
    browser.run("scrollTo(0, 200)")
    shows(browser, "img", (0, 200, 0))


def test_formulas_are_typeset_and_dollars_elsewhere_stay(browser, kiln):
    kiln.write("a.md", r"""## The idea

So $a_1 * b_2 < \frac{1}{x^2}$ costs $5 or $10, or \$3 and `$a_1$`. ![$x$](https://example.org/$y$.png)

$$
\sum_{i=0}^{n} \sqrt{\alpha} = \begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix} \text{<img src=x>}
$$

And $\wobble{<b>}$.
""")
    said = kiln.run("build", kiln.write("a.metal", EPISODE), "-o", "site", "--size", "64x36", "--only", "page").stderr
    assert "a.md:9:5: warning" in said and r"command \wobble" in said
    browser.open(kiln.folder / "site" / "index.html")
    assert browser.texts("#idea p") == ["So a1*b2<1x2 costs $5 or $10, or $3 and $a_1$. $x$",
                                        "∑i=0nα=(1234)<img\u00a0src=x>", r"And $\wobble{<b>}$."]
    over, under = (browser.find(f"mfrac > :{which}-child").rect for which in ("first", "last"))
    assert over["y"] + over["height"] <= under["y"]
    cells = [browser.find(f"mtr:nth-child({row}) mtd:nth-child({row})").rect for row in (1, 2)]
    assert cells[0]["x"] < cells[1]["x"] and cells[0]["y"] < cells[1]["y"]
    assert browser.find("#idea a").get_attribute("href") == "https://example.org/$y$.png"
