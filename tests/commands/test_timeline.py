"""The timeline of `kiln live`, and its controllers, in a window of 1280x720."""
import contextlib
import os
import queue
import random
import re
import socket
import struct
import subprocess
import time
from pathlib import Path

import jack
import numpy as np
import pytest
from desktop import wait_for
from test_live import FIRST_FIELD, FIRST_SLIDER, MIDDLE, SLIDER_RIGHT, enter, flat, shows
from tracks import RATE, kicks, write_track

FIRST_NAME, FIRST_DIAMOND = (984, 66), (1108, 66)
WAVEFORM, FIRST_LANE = 530, 567
EASING, CURVE_TOP_LEFT = (770, 536), (770, 575)


def x_of(seconds, length=4):
    return 134 + 576 * seconds / length


def saved(window, file, pattern):
    def is_written():
        window.keys("ctrl+s")
        time.sleep(0.1)
        return re.search(pattern, file.read_text())
    return wait_for(is_written)


def test_keys_are_set_dragged_to_a_beat_eased_undone_and_saved(kiln, open_window):
    write_track(kiln.folder / "a.wav", kicks(4))
    original = "// @music a.wav\n" + flat()
    file = kiln.write("a.metal", original)
    window = open_window("live", file, "--paused")
    shows(window, (51, 0, 0))
    window.click(*FIRST_DIAMOND)
    wait_for(lambda: window.pixel(round(x_of(0.77)), WAVEFORM - 8)[0] > 80)
    window.click(x_of(2), WAVEFORM)
    window.drag((1100, FIRST_SLIDER), (SLIDER_RIGHT + 4, FIRST_SLIDER))
    shows(window, (255, 0, 0))
    saved(window, file, r"keys\(0: 0.2, 2: 1\)")

    window.drag((x_of(2), FIRST_LANE), (x_of(2.5), FIRST_LANE), (x_of(2.78), FIRST_LANE))
    moved = saved(window, file, r"keys\(0: 0.2, (2\.\d+): 1\)")
    assert float(moved[1]) == pytest.approx(2.75, abs=0.008)
    window.click(*EASING)
    window.click(EASING[0], EASING[1] + 52)
    saved(window, file, r": 1 ease\)")
    window.click(*CURVE_TOP_LEFT)
    saved(window, file, r": 1 bezier\(0\.\d+, 1\.?\d*, 0.67, 1\)\)")
    window.keys("Delete")
    saved(window, file, r"keys\(0: 0.2\)")

    window.keys(*["ctrl+z"] * 4)
    saved(window, file, r"keys\(0: 0.2, 2: 1\)")
    assert file.read_text() == original.replace("How red\n", "How red\n// @animate red = keys(0: 0.2, 2: 1)\n")
    window.click(x_of(1), WAVEFORM)
    shows(window, (153, 0, 0))


def test_a_typed_expression_and_a_looped_range(kiln, open_window):
    window = open_window("live", kiln.write("a.metal", "// @length 4\n" + flat()), "--paused")
    shows(window, (51, 0, 0))
    enter(window, FIRST_FIELD, "min(@time / 4, 1)")
    shows(window, (0, 0, 0))
    window.keys("t")
    window.drag((x_of(2), WAVEFORM), (x_of(2.4), WAVEFORM), button=3)
    shows(window, (128, 0, 0))
    window.keys("space")
    seen = [128]
    while np.count_nonzero(np.diff(seen) < 0) < 2:
        seen.append(wait_for(lambda: (red := window.pixel(*MIDDLE)[0]) != seen[-1] and [red])[0])
    assert 127 <= min(seen) and max(seen) <= 154


def test_a_click_restarts_tap(kiln, open_window):
    window = open_window("live", kiln.write("a.metal", flat()), "--paused", "--time", 0.6, "--set", "red=@tap")
    shows(window, (153, 0, 0))
    window.click(300, 300)
    shows(window, (0, 0, 0))


def osc(address, *numbers):
    def padded(text):
        return text.encode() + b"\0" * (4 - len(text) % 4)
    return padded(address) + padded("," + "f" * len(numbers)) + struct.pack(f">{len(numbers)}f", *numbers)


def udp_addresses_of(process):
    """In the kernel's hexadecimal."""
    inodes = {os.path.realpath(link).rpartition("[")[2][:-1] for link in Path(f"/proc/{process.pid}/fd").iterdir()}
    rows = [line.split() for table in Path("/proc/net").glob("udp*") for line in table.read_text().splitlines()[1:]]
    return [row[1] for row in rows if row[9] in inodes]


@pytest.fixture
def open_with_osc(open_window):
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as sender:
        def start(*arguments, **options):
            window = open_window("live", *arguments, "--osc", 0, **options)
            port = int(wait_for(lambda: re.search(r"OSC on port (\d+)", window.messages()))[1])
            assert udp_addresses_of(window.process) == [f"0100007F:{port:04X}"]
            return window, lambda packet: sender.sendto(packet, ("127.0.0.1", port))
        yield start


def test_osc_is_off_unless_asked_for(kiln, open_window):
    window = open_window("live", kiln.write("a.metal", flat()), "--paused")
    shows(window, (51, 0, 0))
    assert udp_addresses_of(window.process) == []


def test_osc_moves_sliders_and_survives_rubbish_and_floods(kiln, open_with_osc):
    file = kiln.write("a.metal", "// @param green 0 0 10\n" + flat("p.red, p.green / 10, fract(u.time)"))
    window, send = open_with_osc(file, "--paused")
    shows(window, (51, 0, 0))
    send(osc("/red", 0.8))
    send(osc("/green/share", 0.4))
    shows(window, (204, 102, 0))
    for packet in osc("/red", float("nan")), osc("/red", 1, 2), osc("/blue", 1), b"/red", osc("/kiln/time", 0.2):
        send(packet)
    shows(window, (204, 102, 51))
    assert all(cause in window.messages() for cause in ("finite", "takes 1 value", "'blue'", "malformed"))

    send(osc("/kiln/play", 1))
    generator = random.Random(1)
    blues = set()

    def flood():
        for _ in range(500):
            send(osc("/red", generator.random()))
            send(osc(f"/x{generator.random()}", 1)[:generator.randrange(40)] + generator.randbytes(4))
        blues.add(window.pixel(*MIDDLE)[2])
        return len(blues) > 10
    wait_for(flood, pause=0)
    wait_for(lambda: send(osc("/red", 0)) and window.pixel(*MIDDLE)[0] == 0)
    assert window.messages().count("\n") < 15 and window.close() == 0


def test_a_recording_renders_as_it_was_played(kiln, open_with_osc):
    """Each picture that the window showed holds its own time, to the frame, beside the value that was played."""
    file = kiln.write("a.metal", flat("p.red, fmod(float(u.frame), 256) / 255, floor(float(u.frame) / 256) / 255"))
    window, send = open_with_osc(file, "--paused", "--size", "16x9")
    shows(window, (51, 0, 0))
    send(osc("/kiln/record", 1))
    shown = {}

    def showing(level, after=-1):
        red, low, high = window.pixel(*MIDDLE)
        shown[high * 256 + low] = red
        return red == level and high * 256 + low > after
    level = 51
    for played in 200, 30, 255, 90, 0:
        start = max(shown, default=0)
        wait_for(lambda: showing(level, start + 6), pause=0.002)
        send(osc("/red", (level := played) / 255))
        wait_for(lambda: showing(level), pause=0.002)
    saved(window, file, "@animate red")

    kiln.run("render", file, "--size", "2x2", "--duration", (max(shown) + 2) / 60, "-o", "%d.png")
    rendered = [kiln.read_picture(f"{frame}.png")[0, 0, 0] for frame in range(max(shown) + 2)]
    assert [frame for frame, red in shown.items() if red not in rendered[max(frame - 1, 0):frame + 2]] == []


@pytest.fixture
def midi_controller():
    """A JACK server of its own, and a function that sends a message from a controller on it."""
    name = f"kiln-test-{os.getpid()}"
    environment = {"JACK_DEFAULT_SERVER": name, "JACK_NO_AUDIO_RESERVATION": "1"}
    server = subprocess.Popen(["jackd", "--no-realtime", "--name", name, "-d", "dummy", "-p", "2048"],
                              env={**os.environ, **environment}, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def connect():
        with contextlib.suppress(jack.JackOpenError):
            return jack.Client("controller", servername=name, no_start_server=True)
    try:
        client = wait_for(connect, pause=0.2)
        port, messages = client.midi_outports.register("out"), queue.SimpleQueue()

        @client.set_process_callback
        def process(_):
            port.clear_buffer()
            while not messages.empty():
                port.write_midi_event(0, messages.get())
        with client:
            yield environment, messages.put
    finally:
        server.terminate()
        server.wait()


def test_a_midi_control_is_learnt_and_saved(kiln, open_window, midi_controller):
    environment, send = midi_controller
    file = kiln.write("a.metal", flat())

    def turn(window, amount):
        wait_for(lambda: send((0xB2, 21, amount)) or window.pixel(*MIDDLE)[0] == round(amount / 127 * 255), pause=0.1)
    window = open_window("live", file, "--paused", env=environment)
    shows(window, (51, 0, 0))
    window.click(*FIRST_NAME, button=3)
    window.click(FIRST_NAME[0] + 50, FIRST_NAME[1] + 18)
    turn(window, 127)
    saved(window, file, "// @param red 1 0 1 How red\n// @midi red 21 3\n")
    assert window.close() == 0

    turn(open_window("live", file, "--paused", env=environment), 40)


def test_the_microphone_is_the_soundtrack_and_is_recorded(kiln, open_with_osc):
    heard = kicks(120)
    kiln.write("in.raw", np.repeat(heard, 2).astype("<f4").tobytes())
    file = kiln.write("a.metal", "// @animate red = @bass\n" + flat("p.red, 1, 0"))
    window, send = open_with_osc(file, "--microphone", "--paused", "--size", "16x9",
                                 env={"SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILEIN": "in.raw"})
    wait_for(lambda: window.pixel(*MIDDLE)[1] == 255)
    send(osc("/kiln/record", 1))
    for _ in range(3):
        wait_for(lambda: window.pixel(*MIDDLE)[0] > 150, pause=0.002)
        wait_for(lambda: window.pixel(*MIDDLE)[0] < 30, pause=0.002)
    send(osc("/kiln/record", 0))
    wait_for(lambda: "a-take-1.wav" in window.messages())
    take = kiln.samples("a-take-1.wav")[:, 0]
    peak = np.argmax(take[:RATE * 3 // 4] > take.max() - 1e-6)
    assert take[peak:peak + 9600] == pytest.approx(heard[np.argmax(heard[:RATE // 2]):][:9600], abs=1e-5)
