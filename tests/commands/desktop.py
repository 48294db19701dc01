"""A virtual display with a window manager, and a Kiln window on it that is driven as a user would."""
import itertools
import mmap
import os
import struct
import subprocess
import tempfile
import time

import numpy as np
from PIL import Image
from Xlib import X, display
from Xlib.protocol import event

# Small enough never to be a time stamp in the window manager's own pings.
PING_NUMBERS = itertools.count(1)


def wait_for(condition, seconds=60, pause=0.02):
    """Returns the first true value of the condition. The limit only ends a test that has already failed."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(pause)
    return value


class Desktop:
    def __init__(self, size=(1400, 900)):
        self.folder = tempfile.TemporaryDirectory()
        self.server = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", f"{size[0]}x{size[1]}x24",
             "-dpi", "96", "-fbdir", self.folder.name], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        # SDL unloads Mesa's driver, whose memory then looks leaked, and has no name that a suppression could match.
        self.environment = {"DISPLAY": f":{int(self.server.stdout.readline())}", "SDL_AUDIODRIVER": "dummy",
                            "SDL_VIDEO_X11_XRANDR": "0", "LSAN_OPTIONS": "detect_leaks=0"}
        started = os.path.join(self.folder.name, "started")
        settings = os.path.join(os.path.dirname(os.path.abspath(__file__)), "openbox.xml")
        self.manager = subprocess.Popen(["openbox", "--sm-disable", "--config-file", settings,
                                         "--startup", f"touch {started}"],
                                        env={**os.environ, **self.environment}, stdout=subprocess.DEVNULL,
                                        stderr=subprocess.DEVNULL)
        wait_for(lambda: os.path.exists(started))
        self.connection = display.Display(self.environment["DISPLAY"])
        self.connection.screen().root.change_attributes(event_mask=X.SubstructureNotifyMask)
        with open(os.path.join(self.folder.name, "Xvfb_screen0"), "rb") as file:
            dump = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        header = struct.unpack(">25I", dump[:100])
        self.screen = np.ndarray((size[1], size[0], 4), np.uint8, dump, header[0] + 12 * header[19])[..., 2::-1]

    def tool(self, *words, check=True):
        return subprocess.run([str(word) for word in words], env={**os.environ, **self.environment},
                              capture_output=True, text=True, check=check, timeout=60).stdout

    def close(self):
        self.connection.close()
        for process in self.manager, self.server:
            process.terminate()
            process.wait()
        self.folder.cleanup()


class Window:
    """Places are in pixels from the window's top left."""

    def __init__(self, desktop, command, folder, environment):
        self.desktop = desktop
        self.log = tempfile.TemporaryFile("a+")
        self.process = subprocess.Popen(command, cwd=folder, env=environment, stderr=self.log)
        self.id = wait_for(self.find)
        wait_for(lambda: self.xdotool("getwindowfocus", check=False).strip() == self.id)
        self.locate()

    def find(self):
        assert self.process.poll() is None, self.messages()
        return self.xdotool("search", "--all", "--onlyvisible", "--pid", self.process.pid, "--name", ". Kiln$",
                            check=False).strip()

    def xdotool(self, *words, check=True):
        return self.desktop.tool("xdotool", *words, check=check)

    def locate(self):
        facts = dict(line.strip().split(":", 1) for line in self.desktop.tool("xwininfo", "-id", self.id).splitlines()
                     if ":" in line)
        self.left, self.top = int(facts["Absolute upper-left X"]), int(facts["Absolute upper-left Y"])
        self.width, self.height = int(facts["Width"]), int(facts["Height"])
        return self.width, self.height

    def title(self):
        return self.xdotool("getwindowname", self.id).strip()

    def messages(self):
        self.log.seek(0)
        return self.log.read()

    def picture(self):
        return self.desktop.screen[self.top:self.top + self.height, self.left:self.left + self.width].astype(int)

    def save_picture(self, path):
        Image.fromarray(self.picture().astype(np.uint8)).save(path)

    def pixel(self, x, y):
        assert self.process.poll() is None, self.messages()
        return tuple(int(channel) for channel in self.desktop.screen[self.top + y, self.left + x])

    def move(self, x, y):
        self.xdotool("mousemove", self.left + round(x), self.top + round(y))
        self.catch_up()

    def catch_up(self):
        """Waits for the answer to a ping. When SDL hears that the pointer has come in, it asks which keys are down
        now, so a busy window would take a later Ctrl for part of an earlier key press."""
        screen = self.desktop.connection
        ping = screen.intern_atom("_NET_WM_PING")
        number = next(PING_NUMBERS)
        target = screen.create_resource_object("window", int(self.id))
        target.send_event(event.ClientMessage(window=target, client_type=screen.intern_atom("WM_PROTOCOLS"),
                                              data=(32, [ping, number, target.id, 0, 0])))
        screen.flush()

        def is_answered():
            heard = [screen.next_event() for _ in range(screen.pending_events())]
            return any(one.type == X.ClientMessage and list(one.data[1][:2]) == [ping, number] for one in heard)

        wait_for(is_answered, pause=0.002)

    def click(self, x, y, button=1):
        self.move(x, y)
        self.xdotool("click", "--delay", 0, button)

    def drag(self, *places, button=1):
        self.move(*places[0])
        self.xdotool("mousedown", button)
        for place in places[1:]:
            self.move(*place)
        self.xdotool("mouseup", button)

    def keys(self, *keys):
        self.catch_up()
        self.xdotool("key", *keys)

    def type(self, text):
        self.xdotool("type", "--", text)

    def drop(self, path):
        """Speaks XDND as a file manager does."""
        screen = display.Display(self.desktop.environment["DISPLAY"])
        atom = screen.intern_atom
        source = screen.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
        source.set_selection_owner(atom("XdndSelection"), X.CurrentTime)
        target = screen.create_resource_object("window", int(self.id))
        for name, words in (("XdndEnter", [5 << 24, atom("text/uri-list"), 0, 0]),
                            ("XdndPosition", [0, 0, 0, atom("XdndActionCopy")]), ("XdndDrop", [0, 0, 0, 0])):
            target.send_event(event.ClientMessage(window=target, client_type=atom(name),
                                                  data=(32, [source.id, *words])))
        while (heard := screen.next_event()).type != X.ClientMessage or heard.client_type != atom("XdndFinished"):
            if heard.type == X.SelectionRequest:
                heard.requestor.change_property(heard.property, heard.target, 8, f"{path.as_uri()}\r\n".encode())
                heard.requestor.send_event(event.SelectionNotify(
                    time=heard.time, requestor=heard.requestor, selection=heard.selection, target=heard.target,
                    property=heard.property))
        screen.close()

    def cpu_ticks(self):
        with open(f"/proc/{self.process.pid}/stat") as status:
            return sum(map(int, status.read().rpartition(")")[2].split()[11:13]))

    def close(self):
        """As the button on its frame does. Returns the exit status."""
        self.keys("alt+F4")
        return self.process.wait(60)

    def kill(self):
        self.process.kill()
        self.process.wait()
