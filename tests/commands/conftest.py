"""Runs the built program, as a user would. KILN names it; KILN_TEST_DEVICE replaces the default device."""
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from browser import Browser
from desktop import Desktop, Window
from editor import FRONT, Editor
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("KILN", ROOT / "build" / "kiln")).resolve()
TAKES_DEVICE = {"render", "apply", "build", "mesh", "live", "edit", "debug", "profile"}


def without_compiling_notes(messages):
    """Whether a compile lasts the second that earns it a note depends on the machine."""
    return re.sub(r"(?m)^kiln: note: .*(compiling|checking) .*\.\.\.\n", "", messages)


class Kiln:
    """The program, working in a folder of the test's own."""

    program = PROGRAM
    root = ROOT

    def __init__(self, folder, device):
        self.folder = folder
        self.device = device
        self.environment = {
            **os.environ,
            "KILN_VULKAN_VALIDATION": "1",
            "XDG_CACHE_HOME": str(PROGRAM.parent / "test-cache"),
        }
        # The tests make and read their own files with the system's ffmpeg, which has zscale.
        if ffmpeg_folder := os.environ.get("KILN_TEST_FFMPEG"):
            self.environment["PATH"] = f"{ffmpeg_folder}:{os.environ['PATH']}"

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def wrap_ffmpeg(self, script):
        """An environment in which each call of ffmpeg runs the shell script first."""
        path = self.environment["PATH"]
        wrapper = self.write("bin/ffmpeg", f'#!/bin/sh\n{script}\nexec "{shutil.which("ffmpeg", path=path)}" "$@"\n')
        wrapper.chmod(0o755)
        return {**self.environment, "PATH": f"{wrapper.parent}:{path}"}

    def command(self, *arguments):
        words = [str(argument) for argument in arguments]
        if self.device and words and words[0] in TAKES_DEVICE and "--device" not in words:
            words += ["--device", self.device]
        return [str(PROGRAM), *words]

    def run(self, *arguments, status=0, env=None, text=True, **options):
        result = subprocess.run(
            self.command(*arguments), cwd=self.folder, env={**self.environment, **(env or {})},
            capture_output=True, text=text, timeout=600, **options)
        assert result.returncode == status, result.stderr
        if text:
            result.stderr = without_compiling_notes(result.stderr)
        return result

    def fails(self, *arguments, status=1, **options):
        """Returns the message, after checking that the folder is as it was."""
        before = self.contents()
        message = self.run(*arguments, status=status, **options).stderr
        assert self.contents() == before
        return message

    def contents(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def picture(self, source, *arguments, size="16x8"):
        """A still as RGBA from 0 to 255, indexed by row from the top, then by column."""
        self.run("render", source, "--size", size, *arguments, "-o", "still.png")
        return self.read_picture("still.png")

    def read_picture(self, name):
        return np.asarray(Image.open(self.folder / name).convert("RGBA")).astype(int)

    def ffmpeg(self, *arguments, **options):
        subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, arguments)], cwd=self.folder, check=True, **options)

    def decode(self, name, *options):
        command = ["ffmpeg", "-v", "error", "-i", f"file:{self.folder / name}", *options, "-"]
        return subprocess.run(command, capture_output=True, check=True).stdout

    def probe(self, name):
        """ffprobe's description of each stream, by its type."""
        command = ["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json"]
        report = json.loads(subprocess.check_output([*command, f"file:{self.folder / name}"]))
        return {stream["codec_type"]: stream for stream in report["streams"]}

    def frames(self, name):
        """Every frame of a video as RGBA from 0 to 255."""
        video = self.probe(name)["video"]
        data = self.decode(name, "-fps_mode", "passthrough", "-sws_flags", "accurate_rnd+full_chroma_int",
                           "-f", "rawvideo", "-pix_fmt", "rgba")
        return np.frombuffer(data, np.uint8).reshape(-1, video["height"], video["width"], 4).astype(int)

    def samples(self, name):
        """A file's sound, indexed by sample, then by side."""
        return np.frombuffer(self.decode(name, "-f", "f64le"), np.float64).reshape(-1, 2)


@pytest.fixture
def kiln(tmp_path):
    return Kiln(tmp_path, os.environ.get("KILN_TEST_DEVICE"))


@pytest.fixture(params=["cpu", "vulkan"])
def kiln_on_each_device(tmp_path, request):
    return Kiln(tmp_path, request.param)


@pytest.fixture(scope="session")
def desktop():
    desktop = Desktop()
    yield desktop
    desktop.close()


@pytest.fixture
def open_window(kiln, desktop):
    """Starts `kiln ARGUMENTS` on the virtual display, and returns its Window."""
    windows = []

    def start(*arguments, env=None):
        desktop.tool("xdotool", "mousemove", 0, 0)
        environment = {**kiln.environment, **desktop.environment, **(env or {})}
        windows.append(Window(desktop, kiln.command(*arguments), kiln.folder, environment))
        return windows[-1]

    yield start
    for window in windows:
        window.kill()
    for window in windows:
        assert "Sanitizer" not in window.messages(), window.messages()


@pytest.fixture
def edit(kiln, open_window):
    def start(nodes=None, *options, name="a scène.kiln", **keys):
        if nodes is not None:
            kiln.write(name, json.dumps({"kiln": 1, "camera": FRONT, "nodes": nodes, **keys}))
        return Editor(kiln, open_window, name, *options)

    return start


@pytest.fixture(scope="module")
def browser():
    browser = Browser()
    yield browser
    browser.driver.quit()
