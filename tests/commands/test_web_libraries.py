"""Shaders for p5.js, PixiJS and three.js, drawn by Kiln and by the library itself in Chromium."""
import base64
import io

import numpy as np
import pytest
from PIL import Image

SCRIPTS = {"p5": "p5/lib/p5.min.js", "p5filter": "p5/lib/p5.min.js", "pixi": "pixi.js/dist/pixi.min.js",
           "three": "three/build/three.cjs"}
INPUTS = {"p5": ["--input=tex0=a.png"], "p5filter": ["--input=tex0=a.png"], "pixi": ["--input=uSampler=a.png"],
          "three": ["--input=maps[0]=a.png", "--input=maps[1]=a.png", "--read=maps[1]=srgb"]}

P5_SKETCH = """precision highp float; varying vec2 vTexCoord; uniform sampler2D tex0;
void main() {
    vec2 uv = vTexCoord;
    uv.y = 1.0 - uv.y;
    vec4 color = texture2D(tex0, uv + vec2(0.2 * sin(uv.y * 6.0), 0.0));
    gl_FragColor = vec4(color.r * vTexCoord.y, color.g * gl_FragCoord.y / 48.0, color.ba);
}"""

P5_FILTER = """precision highp float; varying vec2 vTexCoord; uniform sampler2D tex0;
uniform vec2 texelSize, canvasSize;
void main() {
    vec4 color = texture2D(tex0, vTexCoord + texelSize * vec2(3.0, 5.5));
    gl_FragColor = vec4(color.r * vTexCoord.y, color.g * gl_FragCoord.y / canvasSize.y, color.ba);
}"""

PIXI_FILTER = """precision highp float; varying vec2 vTextureCoord; uniform sampler2D uSampler;
uniform vec4 inputSize, inputPixel, inputClamp, outputFrame, filterArea;
void main() {
    vec2 place = vTextureCoord * inputSize.xy / outputFrame.zw;
    vec4 color = texture2D(uSampler, clamp(vTextureCoord + inputPixel.zw * vec2(4, -7), inputClamp.xy, inputClamp.zw));
    gl_FragColor = vec4(color.r * place.y, color.g * gl_FragCoord.y / filterArea.y, color.ba);
}"""

THREE_TEXTURES = """varying vec2 vUv; uniform sampler2D maps[2];
#include <common>
void main() {
    vec3 outgoingLight = vec3(0.0);
    vec4 diffuseColor = vec4(1.0);
    #pragma unroll_loop_start
    for (int i = 0; i < 2; i++) {
        outgoingLight += texture2D(maps[i], vUv).rgb * pow2(0.5 + 0.3 * float(UNROLLED_LOOP_INDEX));
    }
    #pragma unroll_loop_end
    outgoingLight.b = luminance(outgoingLight) * vUv.y;
    #include <opaque_fragment>
    #include <tonemapping_fragment>
    #include <colorspace_fragment>
}"""

# A band of the picture for each.
THREE_VALUES = [
    *(f"{name}ToneMapping(light)" for name in ("Linear", "Reinhard", "Cineon", "ACESFilmic", "AgX", "Neutral")),
    "packDepthToRGBA(x).rgb", "vec3(packDepthToRG(x), unpackRGBAToDepth(vec4(x, 0.5, 0.2, 0.1)))",
    "pack2HalfToRGBA(vec2(x, x * x)).rgb", "packNormalToRGB(way)", "vec3(equirectUv(way), max3(way) * average(way))",
    "vec3(viewZToPerspectiveDepth(-1.0 - x, 1.0, 3.0), -0.3 * perspectiveDepthToViewZ(x, 1.0, 3.0), pow3(x))",
    "vec3(viewZToOrthographicDepth(-1.0 - x, 1.0, 3.0), -0.3 * orthographicDepthToViewZ(x, 1.0, 3.0), pow4(x))",
    "F_Schlick(BRDF_Lambert(light), 0.8, x)", "sRGBTransferEOTF(vec4(x)).rgb * sRGBTransferOETF(vec4(x)).rgb",
    "abs(transformDirection(way, turn) + 0.5 * inverseTransformDirection(way, turn))"]
THREE_FUNCTIONS = """#include <common>
#include <packing>
#include <tonemapping_pars_fragment>
void main() {
    float x = floor(gl_FragCoord.x) / 64.0 + 0.0031;
    vec3 light = vec3(4.0 * x * x, x, 0.3), way = normalize(vec3(x - 0.5, 0.3, x));
    mat4 turn = mat4(0, 1, 0, 0, 0, 0, 2, 0, 1, 0, 0, 0, 5, 5, 5, 1);
    gl_FragColor.a = 1.0;
""" + "".join(f"if (int(gl_FragCoord.y) / 3 == {n}) gl_FragColor.rgb = {value};\n"
              for n, value in enumerate(THREE_VALUES)) + "}"


def premultiplied(picture):
    return np.dstack([picture[..., :3] * picture[..., 3:] / 255, picture[..., 3]])


@pytest.mark.parametrize("library, code", [("p5", P5_SKETCH), ("p5filter", P5_FILTER), ("pixi", PIXI_FILTER),
                                           ("three", THREE_TEXTURES), ("three", THREE_FUNCTIONS)],
                         ids=["p5", "p5filter", "pixi", "three-textures", "three-functions"])
def test_kiln_agrees_with_the_library(kiln, browser, library, code):
    y, x = np.mgrid[:48, :64]
    alpha = np.full_like(x, 255) if library == "three" else np.minimum(120 + 3 * x, 255)
    Image.fromarray(np.dstack([255 - 2 * x, 60 + 4 * y, (x // 8 + y // 12) % 2 * 200, alpha]).astype(np.uint8)).save(
        kiln.folder / "a.png")
    address = "data:image/png;base64," + base64.b64encode((kiln.folder / "a.png").read_bytes()).decode()
    scripts = kiln.root / "node_modules" / SCRIPTS[library], kiln.root / "tests/commands/web_libraries.js"
    browser.open(kiln.write("a.html", f'<img src="{address}">' + "<script>var exports = {};</script>" * (
        library == "three") + "".join(f"<script src='{kiln.write(f'{n}.js', path.read_bytes()).name}'></script>"
                                      for n, path in enumerate(scripts))))
    drawn = browser.driver.execute_async_script(
        "drawWith[arguments[0]](arguments[1], document.images[0]).then(arguments[2])", library, code)
    truth = np.asarray(Image.open(io.BytesIO(base64.b64decode(drawn.partition(",")[2]))).convert("RGBA")).astype(int)

    inputs = INPUTS[library] if "sampler2D" in code else []
    ours = kiln.picture(kiln.write("a.frag", code), "--samples", 1, *inputs, size="64x48")
    error = np.mean((premultiplied(ours) - premultiplied(truth)) ** 2)
    decibels = 10 * np.log10(255 ** 2 / max(error, 1e-6))
    print(f"{library}: {decibels:.1f} dB")
    assert truth[..., :3].std() > 30 and decibels >= 40, browser.complaints()
