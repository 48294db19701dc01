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
