#!/usr/bin/python3
"""Times an MP4 export beside its two halves, shading alone and encoding alone, and reports Kiln's own peak memory."""
import argparse
import re
import subprocess
import tempfile
import time
from pathlib import Path

KILN = Path(__file__).resolve().parent.parent / "build" / "kiln"
# As src/media/video_writer.cpp has them.
ENCODING = ["-c:v", "libx264", "-crf", "17", "-preset", "veryfast", "-c:a", "aac", "-b:a", "256k"]


def measure(*command: str | Path) -> tuple[float, float]:
    """Seconds, and the peak of the process's own resident megabytes, which leaves its children out."""
    start, peak = time.monotonic(), 0.0
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        if found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
            peak = int(found[1]) * 1024 / 1e6
        time.sleep(0.02)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.monotonic() - start, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("episode", type=Path, help="a shader with sound")
    parser.add_argument("--duration", default="6")
    parser.add_argument("--rounds", type=int, default=2, help="to take the best of")
    options, passed_on = parser.parse_known_args()
    render = [KILN, "render", options.episode, "--duration", options.duration, *passed_on, "-o"]

    with tempfile.TemporaryDirectory() as folder:
        frames, sound, video = (Path(folder, name) for name in ("a.y4m", "a.wav", "a.mp4"))
        for part in frames, sound:
            measure(*render, part)
        trials: dict[str, list[str | Path]] = {
            "export": [*render, video],
            "shading alone": [*render, "-"],
            "encoding alone": ["ffmpeg", "-v", "error", "-y", "-i", frames, "-i", sound, *ENCODING, video],
        }
        rounds = [{name: measure(*command) for name, command in trials.items()} for _ in range(options.rounds)]
    best = {name: min(results[name] for results in rounds) for name in trials}
    for name, (seconds, megabytes) in best.items():
        print(f"{name:15} {seconds:7.2f} s {megabytes:5.0f} MB")
    print(f"export / (shading + encoding) = "
          f"{best['export'][0] / (best['shading alone'][0] + best['encoding alone'][0]):.2f}")


if __name__ == "__main__":
    main()
