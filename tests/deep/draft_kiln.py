#!/usr/bin/python3
"""Stands for `kiln` in the manual's commands, and runs each as a tiny draft. KILN names the real program."""
import os
import subprocess
import sys

command, *words = sys.argv[1:]
words = [word for word in words if not word.startswith("--slurm")]
output = words[words.index("-o") + 1] if "-o" in words else ""
is_still = output.endswith((".png", ".jpg", ".exr"))
if command in ("render", "apply", "build"):
    words += ["--size", "64x36", "--samples", "1"]
    if is_still and command == "render":
        words += ["--time", "0.1"]
    elif not is_still and "." in output or output == "-" or command == "build":
        words += ["--duration", "1", *([] if output.endswith(".wav") else ["--fps", "4"])]
if command == "profile":
    words += ["--size", "64x36"]

done = subprocess.run([os.environ["KILN"], command, *words], stderr=subprocess.PIPE, text=True)
sys.stderr.write(done.stderr)
# A window's command gets as far as looking for a display, and `debug` fails when it finds what it is meant to.
lacks_display = command in ("live", "edit") and "display" in done.stderr
is_expected = lacks_display or command == "debug" and "error" not in done.stderr
sys.exit(0 if done.returncode == 1 and is_expected else done.returncode)
