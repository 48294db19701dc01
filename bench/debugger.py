#!/usr/bin/python3
"""Times a click on a pixel in `kiln live` until its values are on the screen, and a keystroke until its diagnostics.

With --profile it instead checks the profiler: it times each shader of a folder with each of its functions left out in
turn, by -DWITHOUT_NAME, and says whether the one that saves most is the one that `kiln profile` puts first.
"""
import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = ROOT / "build" / "kiln"
sys.path.append(str(ROOT / "tests" / "commands"))

from desktop import Desktop, Window, wait_for  # noqa: E402
from protocol import LanguageClient  # noqa: E402

ROUNDS = 30


def report(what: str, seconds: list[float]) -> None:
    print(f"{what}: first {seconds[0] * 1000:.0f} ms, median {statistics.median(seconds) * 1000:.0f} ms, "
          f"90th percentile {statistics.quantiles(seconds, n=10)[-1] * 1000:.0f} ms")


def time_clicks(shader: Path, folder: str, settle: float) -> None:
    desktop = Desktop()
    environment = {**os.environ, **desktop.environment, "XDG_CACHE_HOME": folder}
    window = Window(desktop, [PROGRAM, "live", shader, "--paused"], folder, environment)

    def status() -> bytes:
        """The line under the code, which names the pixel."""
        return bytes(desktop.screen[window.top + 648:window.top + 666, window.left + 550:window.left + 800].tobytes())

    try:
        time.sleep(2)
        window.keys("d")
        time.sleep(settle)
        seconds = []
        for number in range(ROUNDS):
            window.move(100 + 11 * number, 200)
            before = status()
            start = time.monotonic()
            window.xdotool("click", 1)
            wait_for(lambda: status() != before, pause=0.002)
            seconds.append(time.monotonic() - start)
            time.sleep(0.2)
        report("click to values", seconds)
    finally:
        window.kill()
        desktop.close()


def time_keystrokes(shader: Path, folder: str) -> None:
    client = LanguageClient([PROGRAM, "lsp"], Path(folder), dict(os.environ))
    text = shader.read_text()
    for ending, what in ("\nconstant float typed = {};", "valid"), ("\nconstant float typed = {} +", "broken"):
        seconds = []
        for number in range(ROUNDS):
            start = time.monotonic()
            client.edit(shader.name, text + ending.format(number))
            client.diagnostics(shader.name)
            seconds.append(time.monotonic() - start)
        report(f"keystroke to diagnostics, {what}", seconds)
    client.close()


def render_seconds(shader: Path, *options: str) -> float:
    """The least processor time of three renders."""
    def once() -> float:
        before = os.times().children_user
        subprocess.run([PROGRAM, "render", shader, "--size", "640x360", "--duration", "0.5", "-o", "-", *options],
                       stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        return os.times().children_user - before

    return min(once() for _ in range(3))


def check_profiles(folder: Path) -> None:
    for shader in sorted(folder.glob("*.glsl")):
        profile = json.loads(subprocess.check_output([PROGRAM, "profile", shader, "--size", "640x360", "--json"]))
        shares = {function["name"]: function["share"] for function in profile["functions"]}
        whole = render_seconds(shader)
        saved = {name: 1 - render_seconds(shader, f"-DWITHOUT_{name}") / whole
                 for name in re.findall(r"#ifdef WITHOUT_(\w+)", shader.read_text())}
        agrees = profile["functions"][0]["name"] == max(saved, key=saved.__getitem__)
        rows = ", ".join(f"{name} costs {shares[name]:.0%} and saves {share:.0%}" for name, share in saved.items())
        print(f"{shader.stem}: {'agrees' if agrees else 'DIFFERS'}: {rows}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shader", type=Path, help="a Metal episode, or with --profile a folder such as bench/profile")
    parser.add_argument("--profile", action="store_true")
    parser.add_argument("--settle", type=float, default=1.5, help="seconds from opening the pane to the first click")
    options = parser.parse_args()
    if options.profile:
        return check_profiles(options.shader)
    with tempfile.TemporaryDirectory() as folder:
        time_clicks(options.shader.resolve(), folder, options.settle)
        time_keystrokes(options.shader, folder)


if __name__ == "__main__":
    main()
