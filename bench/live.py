#!/usr/bin/python3
"""Times `kiln live` from a save to the new picture on a virtual screen, and follows its memory over many reloads.

Each save changes a constant in the episode's `shade`, so that no compiled kernel can come from the cache.
"""
import argparse
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.append(str(ROOT / "tests" / "commands"))

from desktop import Desktop, Window, wait_for  # noqa: E402

MARK = """
#undef shade
float4 shade(float2 uv, constant Uniforms& u, constant Params& p) {{
    return uv.x < 0.05 ? float4({red} / 255.0, {green} / 255.0, 1, 1) : original(uv, u, p);
}}
"""


def resident_megabytes(window: Window) -> float:
    return int(Path(f"/proc/{window.process.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("episode", type=Path, help="a Metal episode")
    parser.add_argument("--reloads", type=int, default=500)
    parser.add_argument("--rest", type=float, default=0.4, help="seconds between a picture and the next save")
    options, passed_on = parser.parse_known_args()
    source = "#define shade original\n" + options.episode.read_text()

    desktop = Desktop()
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "episode.metal")
        file.write_text(source + MARK.format(red=0, green=0))
        environment = {**os.environ, **desktop.environment, "XDG_CACHE_HOME": folder}
        window = Window(desktop, [ROOT / "build" / "kiln", "live", file, *passed_on], folder, environment)
        try:
            seconds = []
            for number in range(options.reloads + 1):
                green, red = divmod(number, 256)
                start = time.monotonic()
                file.write_text(source + MARK.format(red=red, green=green))
                wait_for(lambda: window.pixel(10, 300) == (red, green, 255), pause=0.002)
                seconds.append(time.monotonic() - start)
                time.sleep(options.rest)
                if number % max(options.reloads // 10, 1) == 0:
                    print(f"{number:5} reloads: {resident_megabytes(window):.0f} MB", flush=True)
            slowest_tenth = statistics.quantiles(seconds[1:], n=10)[-1]
            print(f"save to picture: median {statistics.median(seconds[1:]) * 1000:.0f} ms, "
                  f"90th percentile {slowest_tenth * 1000:.0f} ms")
        finally:
            window.kill()
            desktop.close()


if __name__ == "__main__":
    main()
