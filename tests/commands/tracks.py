"""Sound files whose every hit is known."""
import wave

import numpy as np

RATE = 48000


def kicks(seconds, tempo=120, start=0.25):
    time = np.arange(round(seconds * RATE)) / RATE - start
    age = time % (60 / tempo)
    return np.where(time >= 0, 0.8 * np.sin(2 * np.pi * 55 * age) * np.exp(-16 * age), 0)


def write_track(path, samples):
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").tobytes())
    return path
