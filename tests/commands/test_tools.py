"""The tools that other checks rely on."""
import subprocess

from conftest import PROGRAM, ROOT


def test_comparing_builds_lists_just_what_changed(kiln):
    for name, red in ("same", "0.5"), ("changed", "NEW"), ("broken", "0.5 NEW"):
        kiln.write(f"shaders/{name}.frag", f"#ifndef NEW\n#define NEW {'' if name == 'broken' else '0.2'}\n#endif\n"
                                           f"void main() {{ gl_FragColor = vec4({red}, 0, 0, 1); }}")
    other = kiln.write("other", f'#!/bin/sh\nexec "{PROGRAM}" "$@" -DNEW=0.6\n')
    other.chmod(0o755)

    def compare(new):
        command = [ROOT / "tools/compare_builds.py", "shaders", "--old", PROGRAM, "--new", new,
                   "-o", "out", "--size", "8x8"]
        done = subprocess.run(command, cwd=kiln.folder, env=kiln.environment, capture_output=True, text=True)
        return done.returncode, done.stdout

    assert compare(PROGRAM) == (0, "3 of 3 pictures are within 0/255\n")
    status, report = compare(other)
    assert status == 1 and "100.000% of pixels, by up to 102" in report and "same.frag" not in report
    assert "differs: changed.frag" in report and "only old: broken.frag" in report and "1 of 3 pictures" in report


def test_a_page_is_compared_through_opengl_es(kiln):
    kiln.write("a.metal", "// @still 2\n// @param blue 0.4\n"
                          "float4 shade(float2 uv, constant Uniforms& u, constant Params& p) {\n"
                          "    return float4(uv.y * u.resolution.x / 64, u.time / 5, p.blue, 1); }")
    kiln.run("translate", "a.metal", "--to", "html", "--size", "32x16", "-o", "a.html")

    def compare(*options):
        kiln.run("render", "a.metal", "--size", "32x16", *options, "-o", "a.png")
        return subprocess.run([ROOT / "tools/compare_gles.py", "a.html", "a.png"], cwd=kiln.folder, check=True,
                              env=kiln.environment, capture_output=True, text=True).stdout

    assert ": 0.000% of pixels" in compare()
    assert ": 100.000% of pixels are more than 1/255 off, the worst by 51" in compare("--time", 3)
