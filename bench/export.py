#!/usr/bin/python3
"""Times each kind of output, a video through an effect, and `kiln apply` on photos, each beside what bounds it."""
import argparse
import os
import resource
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

CORES = len(os.sched_getaffinity(0))
FFMPEG = ["ffmpeg", "-v", "error", "-nostdin", "-y"]
# Frames for each core, so that every case takes about as long on any machine.
VIDEOS = {"mp4": 125, "webm": 64, "mov": 24}
PICTURES = {"png": 125, "gif": 50, "exr": 25}
EFFECT = """uniform sampler2D photo; varying vec2 vUv;
void main() { gl_FragColor = texture2D(photo, vUv) * vec4(vec3(1.0 - 0.5 * length(vUv - 0.5)), 1); }"""
# Stands in for ffmpeg, to learn what Kiln gives it.
RECORDER = """#!/bin/sh
printf '%s\\0' "$@" >"$0.arguments"
cat >"$0.frames"
"""
Command = list[str | Path]


@dataclass
class Timing:
    seconds: float
    busy_cores: float


def measure(*commands: Command, path: str = os.environ["PATH"]) -> Timing:
    """Runs the commands side by side."""
    def cpu_seconds() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start, spent = time.monotonic(), cpu_seconds()
    processes = [subprocess.Popen(command, stdout=subprocess.DEVNULL, env={**os.environ, "PATH": path})
                 for command in commands]
    for process in processes:
        if process.wait():
            raise subprocess.CalledProcessError(process.returncode, process.args)
    seconds = time.monotonic() - start
    return Timing(seconds, (cpu_seconds() - spent) / seconds)


def report(line: str) -> None:
    print(line, flush=True)


def bytes_in(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.iterdir())


@dataclass
class Bench:
    kiln: Path
    shader: Path
    folder: Path

    def render(self, frames: int, output: str | Path, *options: str) -> Command:
        return [self.kiln, "render", self.shader, "--fps", "50", "--duration", str(frames / 50), *options, "-o", output]

    def encoder_limit(self, extension: str, frames: int) -> tuple[float, int]:
        """The least time in which copies of the encoder do the same frames from memory, and how many copies did."""
        recorder = self.folder / "ffmpeg"
        recorder.write_text(RECORDER)
        recorder.chmod(0o755)
        measure(self.render(frames, self.folder / f"a.{extension}", "--encoders", "1"),
                path=f"{self.folder}:{os.environ['PATH']}")
        words = recorder.with_suffix(".arguments").read_text().split("\0")
        source, encoding = words[words.index("rawvideo") - 1:words.index("-i")], words[words.index("-c:v"):-3]
        raw = recorder.with_suffix(".frames")

        def encode(start: int, end: int) -> Command:
            return [*FFMPEG, *source, "-skip_initial_bytes", str(raw.stat().st_size // frames * start), "-i", raw,
                    "-frames:v", str(end - start), *encoding, "-f", "null", "-"]

        def seconds_of(copies: int) -> float:
            starts = [frames * i // copies for i in range(copies + 1)]
            return measure(*map(encode, starts, starts[1:])).seconds

        return min((seconds_of(copies), copies) for copies in {max(CORES // 4, 1), max(CORES // 2, 1)})

    def video(self, extension: str) -> None:
        frames = VIDEOS[extension] * CORES
        whole, pieces = self.folder / f"whole.{extension}", self.folder / f"pieces.{extension}"
        timing = measure(self.render(frames, pieces))
        report(f"{extension}: {frames / timing.seconds:.1f} frames a second on {timing.busy_cores:.1f} cores")
        alone = measure(self.render(frames, whole, "--encoders", "1"))
        report(f"    one encoder: {frames / alone.seconds:.1f}; the default's file is "
               f"{pieces.stat().st_size / whole.stat().st_size - 1:.1%} larger")
        limit, copies = self.encoder_limit(extension, frames)
        report(f"    {copies} encoders from memory: {frames / limit:.1f}; Kiln reaches {limit / timing.seconds:.0%}")

    def pictures(self, extension: str) -> None:
        frames = PICTURES[extension] * CORES
        timing = measure(self.render(frames, self.folder / ("a.gif" if extension == "gif" else f"%05d.{extension}")))
        report(f"{extension}: {frames / timing.seconds:.1f} frames a second on {timing.busy_cores:.1f} cores, "
               f"{bytes_in(self.folder) / frames / 1e6:.3f} MB a frame")

    def effect(self) -> Path:
        (self.folder / "effect.frag").write_text(EFFECT)
        return self.folder / "effect.frag"

    def reading(self) -> None:
        part, clip, repeats = self.folder / "part.mp4", self.folder / "clip.mp4", 2 * CORES
        measure(self.render(125, part))
        measure([*FFMPEG, "-stream_loop", str(repeats - 1), "-i", part, "-an", "-c", "copy", clip])
        decoding = measure([*FFMPEG, "-i", clip, "-f", "null", "-"])
        timing = measure([self.kiln, "apply", self.effect(), clip, "-o", "-"])
        report(f"reading: {125 * repeats / timing.seconds:.1f} frames a second on {timing.busy_cores:.1f} cores, "
               f"{timing.seconds / decoding.seconds:.2f} times as long as decoding alone")

    def photos(self) -> None:
        count, photo, inputs = CORES * 25 // 2, self.folder / "photo.jpg", self.folder / "photos"
        measure([self.kiln, "render", self.shader, "--size", "4000x3000", "--dither", "-o", photo])
        inputs.mkdir()
        for number in range(count):
            shutil.copy(photo, inputs / f"{number}.jpg")
        timing = measure([self.kiln, "apply", self.effect(), inputs, "-o", self.folder / "results"])
        report(f"photos: {count} of 12 megapixels in {timing.seconds:.1f} s on {timing.busy_cores:.1f} cores")

    def run(self, case: str) -> None:
        if case in VIDEOS:
            self.video(case)
        elif case in PICTURES:
            self.pictures(case)
        else:
            {"reading": self.reading, "photos": self.photos}[case]()


def main() -> None:
    cases = [*VIDEOS, *PICTURES, "reading", "photos"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shader", type=Path)
    parser.add_argument("--cases", nargs="+", choices=cases, default=cases)
    parser.add_argument("--kiln", type=Path, default=Path(__file__).resolve().parent.parent / "build" / "kiln")
    options = parser.parse_args()
    # The first run fills the cache of compiled shaders.
    one_frame = Bench(options.kiln, options.shader, Path()).render(1, "-")
    report(f"start-up, which every time below includes: {min(measure(one_frame).seconds for _ in range(3)):.2f} s")
    for case in options.cases:
        with tempfile.TemporaryDirectory() as folder:
            Bench(options.kiln, options.shader, Path(folder)).run(case)


if __name__ == "__main__":
    main()
