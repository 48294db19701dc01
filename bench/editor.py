#!/usr/bin/python3
"""Drags a shape in `kiln edit` on a virtual screen of 1280x720, and counts the pictures that the view shows."""
import argparse
import math
import os
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

from Xlib import X, display
from Xlib.ext import xtest

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "tests" / "commands"))

from desktop import Desktop, Window, wait_for  # noqa: E402

MIDDLE = 506, 369
MOVES_PER_SECOND = 125


def frames_of(window: Window) -> list[tuple[float, int, int]]:
    found = re.findall(r"^frame ([\d.]+) (\d+)x(\d+)$", window.messages(), re.MULTILINE)
    return [(float(seconds), int(width), int(height)) for seconds, width, height in found]


def circle_pointer(desktop: Desktop, window: Window, seconds: float) -> None:
    screen = display.Display(desktop.environment["DISPLAY"])
    start = time.monotonic()
    while (elapsed := time.monotonic() - start) < seconds:
        xtest.fake_input(screen, X.MotionNotify, x=window.left + MIDDLE[0] + round(150 * math.sin(3 * elapsed)),
                         y=window.top + MIDDLE[1] + round(100 * math.sin(2 * elapsed)))
        screen.flush()
        time.sleep(1 / MOVES_PER_SECOND)
    screen.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", type=Path, help="such as that from scene_bench --shapes 256 --write")
    parser.add_argument("--seconds", type=float, default=10)
    options, passed_on = parser.parse_known_args()

    desktop = Desktop()
    with tempfile.TemporaryDirectory() as folder:
        environment = {**os.environ, **desktop.environment, "XDG_STATE_HOME": folder}
        command = [ROOT / "build" / "kiln", "edit", options.scene.resolve(), "--log-frames", *passed_on]
        window = Window(desktop, command, folder, environment)
        try:
            # The quick picture, the sharp one and the smooth one.
            wait_for(lambda: len(frames_of(window)) >= 3)
            window.click(*MIDDLE)
            time.sleep(2)
            window.keys("g")
            circle_pointer(desktop, window, 1)
            before = len(frames_of(window))
            circle_pointer(desktop, window, options.seconds)
            times, widths, heights = zip(*frames_of(window)[before:])
            if not window.title().startswith("*"):
                sys.exit("there is no shape in the middle of the view")
            gaps = [later - earlier for earlier, later in zip(times, times[1:])]
            print(f"{1 / statistics.mean(gaps):.1f} frames a second, no smaller than {min(widths)}x{min(heights)}; "
                  f"95% within {statistics.quantiles(gaps, n=20)[-1] * 1000:.0f} ms of the one before")
        finally:
            window.kill()
            desktop.close()


if __name__ == "__main__":
    main()
