"""Reads an OpenEXR file of 32-bit floats in ZIP blocks, with channels that ffmpeg has no name for."""
import struct
import zlib

import numpy as np

ROWS_IN_BLOCK = 16


def read_channels(path):
    """Each channel by its name, indexed by row, then by column."""
    data = path.read_bytes()
    attributes, at = {}, 8
    while data[at]:
        name, kind, _ = data[at:at + 600].split(b"\0", 2)
        at += len(name) + len(kind) + 6
        size, = struct.unpack_from("<i", data, at - 4)
        attributes[name], at = data[at:at + size], at + size
    names, listed = [], attributes[b"channels"]
    while listed[0]:
        names.append(listed[:listed.index(0)].decode())
        listed = listed[len(names[-1]) + 17:]
    width, height = (last + 1 for last in struct.unpack("<4i", attributes[b"dataWindow"])[2:])
    blocks = []
    for offset in struct.unpack_from(f"<{-(-height // ROWS_IN_BLOCK)}Q", data, at + 1):
        row, size = struct.unpack_from("<2i", data, offset)
        block = data[offset + 8:offset + 8 + size]
        if size < min(ROWS_IN_BLOCK, height - row) * width * len(names) * 4:
            changes = np.frombuffer(zlib.decompress(block), np.uint8).astype(int) - 128
            block = (np.cumsum(changes) + 128).astype(np.uint8).reshape(2, -1).T.tobytes()
        blocks.append(block)
    pixels = np.frombuffer(b"".join(blocks), "<f4").reshape(height, len(names), width)
    return {name: pixels[:, index] for index, name in enumerate(names)}
