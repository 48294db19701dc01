#!/usr/bin/python3
"""Renders one video plainly and as a job, side by side on a core each, and then times the parts of a job.

Options that this does not know go to `kiln render`.
"""
import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

KILN = os.environ.get("KILN", str(Path(__file__).resolve().parent.parent / "build" / "kiln"))


def timed(core: int, *arguments: object) -> tuple[float, float]:
    """Seconds on the clock, and of CPU time with ffmpeg's."""
    start = time.monotonic()
    process = subprocess.Popen(["taskset", "-c", str(core), KILN, *map(str, arguments)])
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit("kiln failed")
    return time.monotonic() - start, usage.ru_utime + usage.ru_stime


def show(name: str, seconds: tuple[float, float]) -> None:
    print(f"{name:40}{seconds[0]:8.2f} s{seconds[1]:8.2f} s of CPU", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shader", type=Path)
    options, passed_on = parser.parse_known_args()
    first, second = sorted(os.sched_getaffinity(0))[:2]
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor() as pool:
        folder = Path(name)
        render = ["render", options.shader, *passed_on, "-o", folder / "job.mp4"]
        waiting = pool.submit(timed, first, *render, "-o", folder / "plain.mp4")
        job = timed(second, *render, "--job", folder / "job")
        plain = waiting.result()
        chunks = json.loads((folder / "job" / "job.json").read_text())["chunks"]
        show("plain", plain)
        show(f"a job of {len(chunks)} chunks, {chunks[-1]['end']} frames", job)
        sizes = [(folder / file).stat().st_size for file in ("plain.mp4", "job.mp4")]
        print(f"overhead: {job[0] / plain[0] - 1:+.1%} on the clock, {job[1] / plain[1] - 1:+.1%} of CPU, "
              f"{sizes[1] / sizes[0] - 1:+.1%} of {sizes[0] / 1e6:.0f} MB")

        show("the join, with the sound", timed(first, "job", "run", folder / "job"))
        show("the snapshot", timed(first, *render, "--job", folder / "single", "--chunk", 1, "--prepare"))
        clock, processor = zip(*(timed(first, "job", "run", folder / "single", chunk) for chunk in range(5)))
        show("a worker, for a chunk of one frame", (statistics.median(clock), statistics.median(processor)))


if __name__ == "__main__":
    main()
