"""Drives the real window of `kiln edit`, and finds its controls by name.

The view is 908x650, at (52, 44) in a window of 1280x720. Most scenes here are seen from the front, orthographically,
with 100 pixels to a unit.
"""
import json
import math

import numpy as np
import pytest
from desktop import wait_for

SIDE_PANEL = 960
MIDDLE = np.array([52 + 454, 44 + 325])
FRONT = {"position": [0, 0, 10], "target": [0, 0, 0], "fov": 2 * math.degrees(math.atan(0.325)), "orthographic": True}
TWO = [{"name": "left", "shape": "box", "position": [-2, 0, 0]},
       {"name": "right", "shape": "sphere", "position": [2, 0, 0]}]


def at(x, y):
    return MIDDLE + (100 * x, -100 * y)


def near(*numbers, within=0.011):
    return pytest.approx(list(numbers), abs=within)


class Editor:
    def __init__(self, kiln, open_window, name, *options):
        self.file = kiln.folder / (name or "untitled.kiln")
        self.controls = kiln.folder / "controls.json"
        self.window = open_window("edit", *[name] * bool(name), "--log-frames", "--log-controls", self.controls,
                                  *options, env={"XDG_STATE_HOME": str(kiln.folder / "state")})
        wait_for(lambda: "frame" in self.window.messages())
        self.window.move(*MIDDLE + (200, 200))

    def __getattr__(self, name):
        return getattr(self.window, name)

    def saved(self):
        """Saves, and returns the scene."""
        before = self.file.stat().st_ino if self.file.exists() else None
        self.keys("ctrl+s")
        wait_for(lambda: self.file.exists() and self.file.stat().st_ino != before)
        return json.loads(self.file.read_text())

    def nodes(self):
        return self.saved()["nodes"]

    def holding(self, key, act, *arguments):
        self.xdotool("keydown", key)
        act(*arguments)
        self.xdotool("keyup", key)

    def write(self, text):
        """Into a field that is about to take the keyboard. Each key is a frame, which gives it time to."""
        self.keys("shift", "shift", "ctrl+a")
        self.type(text)
        self.keys("Return", "shift")

    def places(self):
        """Of the controls, by name, once the window has dealt with all that came before."""
        def read():
            return json.loads(self.controls.read_text())
        where = dict(line.split("=") for line in self.xdotool("getmouselocation", "--shell").split())
        x, y = int(where["X"]) - self.left, int(where["Y"]) - self.top
        for place in [x + 1, y], [x, y]:
            self.move(*place)
            wait_for(lambda: read()["pointer"] == place)
        return read()

    def place(self, name):
        """Scrolls the side panel to the control, if need be."""
        x, y = wait_for(lambda: self.places().get(name))
        while x > SIDE_PANEL and y > 685:
            self.click(970, 600, button=5)
            x, y = self.places()[name]
        return np.array([x, y])

    def row(self, number):
        """It may lie between two rows of the list."""
        first = self.place("row 0")
        return first + (0, 22 * number)

    def caption(self):
        return next(name for name in self.places() if name.startswith("caption: ")).removeprefix("caption: ")

    def press(self, *names):
        for name in names:
            self.click(*self.place(name))

    def enter(self, name, text):
        self.press(name)
        self.write(text)

    def selected(self):
        """The names of the selected nodes, found by hiding them."""
        self.keys("h")
        names = [node["name"] for node in self.nodes() if node.get("hidden")]
        if names:
            self.keys("ctrl+z")
        return names

    def is_asking(self):
        """A dialog dims the window."""
        return self.pixel(2, 2) != (28, 26, 25)

    def answer(self, key):
        wait_for(self.is_asking)
        self.keys(key)
