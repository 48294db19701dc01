"""Runs the commands of each page of the manual, in order, in a folder that has the reader's own files."""
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from samples import SHOW

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(page for page in (ROOT / "docs").glob("*.md") if page.name != "commands.md")]
EFFECTS = """#include <metal_stdlib>
#include <SwiftUI/SwiftUI_Metal.h>
using namespace metal;
[[stitchable]] half4 ripple(float2 at, SwiftUI::Layer layer, float amplitude) { return layer.sample(at + amplitude); }
[[stitchable]] half4 vignette(float2 at, half4 color) { return color * 0.5h; }
"""
SHADE = "float4 shade(float2 uv, constant Uniforms& u, constant Params& p) { return 1; }\n"
TOY = "void mainImage(out vec4 color, in vec2 at) { color = vec4(at / iResolution.xy, 0.0, 1.0); }\n"
# What the manual takes its reader to have.
OWN_FILES = {
    "Effects.metal": EFFECTS, "Ripple.metal": EFFECTS.rpartition("[[")[0], "plasma.glsl": TOY,
    "cursor.glsl": "void mainImage(out vec4 color, vec2 at) { color = texture(iChannel0, at / iResolution.xy); }\n",
    "week.metal": "// @param size 1\n" + SHADE, "first.metal": "// @param speed 1\n" + SHADE,
    "grain.frag": "uniform float amount;\n" + SHOW, "filter.frag": SHOW, "ripple.frag": SHOW,
    "shader.glsl": "float map(vec3 p) { return length(p) - 1.0; }\n" + TOY,
    "entry.glsl": "#version 410 core\nuniform float fGlobalTime; uniform vec2 v2Resolution;\n"
                  "uniform sampler2D texNoise;\n"
                  "layout(location = 0) out vec4 out_color;\nvoid main() { out_color = texture(texNoise, vec2(0)); }\n",
}


def furnish(kiln, page):
    for folder in "examples", "docs":
        (kiln.folder / folder).symlink_to(ROOT / folder)
    for name, text in OWN_FILES.items():
        kiln.write(name, text)
    for name in set(re.findall(r"\b(?:photo|terminal|textures/noise)\.\w+", page)) | {"photos/a.png"}:
        (kiln.folder / name).parent.mkdir(exist_ok=True)
        kiln.ffmpeg("-f", "lavfi", "-i", "testsrc=size=64x36", "-frames:v", 1, name)
    for name in set(re.findall(r"\b(?:track|song)\.mp3|holiday\.mov|frames/%04d\.exr", page)):
        (kiln.folder / name).parent.mkdir(exist_ok=True)
        kiln.ffmpeg("-f", "lavfi", "-i", "sine" if name.endswith("mp3") else "testsrc=size=64x36:rate=5", "-t", 1, name)
    shutil.copy(ROOT / "tests/commands/pictures/blocks.heic", kiln.folder / "portrait.heic")
    for name in "mug.kiln", "box.kiln", "imp.kiln":
        shutil.copy(ROOT / "examples/scenes" / name, kiln.folder)
    kiln.write("bin/ffplay", "#!/bin/sh\ncat >/dev/null\n").chmod(0o755)
    (kiln.folder / "bin/kiln").symlink_to(Path(__file__).with_name("draft_kiln.py"))


def commands_in(language, code):
    """Those that build or install Kiln are left to the other parts of .ci/deep."""
    if language == "console":
        return "\n".join(line[2:] for line in code.splitlines() if line.startswith("$ "))
    is_of_kiln = re.match(r"(kiln|\./run (?!--version)|for )", code)
    return code.replace("./run test", "true").replace("./run", "kiln") if language == "sh" and is_of_kiln else ""


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)
def test_the_commands_of_a_page_run(kiln, path):
    page = path.read_text()
    furnish(kiln, page)
    environment = {name: value for name, value in kiln.environment.items() if "DISPLAY" not in name}
    environment.update(PATH=f"{kiln.folder / 'bin'}:{os.environ['PATH']}", KILN=str(kiln.program))
    for before, language, code in re.findall(r"(.*?)^```(\w*)\n(.*?)^```", page, re.S | re.M):
        paragraph = before.strip().rpartition("\n\n")[2]
        if saved := re.search(r"[Ss]ave this[^`]* as\s`(.+?)`", paragraph):
            kiln.write(saved[1], code)
        elif declared := re.findall(r"^// @param bend .*\n", code, re.M):
            with open(kiln.folder / "ripples/ripples.metal", "a") as file:
                file.writelines(declared)
        elif commands := commands_in(language, code):
            done = subprocess.run(["bash", "-eo", "pipefail", "-c", commands], cwd=kiln.folder, env=environment,
                                  capture_output=True, text=True)
            assert done.returncode == 0, commands + done.stderr
