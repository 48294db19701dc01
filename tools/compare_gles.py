#!/usr/bin/python3
"""Draws a page's shader on the GPU through OpenGL ES 3, with no browser, and compares it with a still from Kiln.

The shader must have one pass, no textures and no animated parameters. It is drawn at the size of the still and at the
time of its @still.
"""
import argparse
import ctypes
import json
import re
import struct
import time
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

EGL_PLATFORM_DEVICE, EGL_CLIENT_VERSION, EGL_NONE = 0x313F, 0x3098, 0x3038
VERTEX_SHADER, FRAGMENT_SHADER, LINK_STATUS, RENDERER, TRIANGLES = 0x8B31, 0x8B30, 0x8B82, 0x1F01, 4
FRAMEBUFFER, RENDERBUFFER, COLOR_ATTACHMENT0, UNIFORM_BUFFER, STATIC_DRAW = 0x8D40, 0x8D41, 0x8CE0, 0x8A11, 0x88E4
RGBA, RGBA8, UNSIGNED_BYTE = 0x1908, 0x8058, 0x1401
TIMED_FRAMES = 20
TRIANGLE = """#version 300 es
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0); }"""


def open_context() -> ctypes.CDLL:
    egl = ctypes.CDLL("libEGL.so.1")
    for function in egl.eglGetProcAddress, egl.eglGetPlatformDisplay, egl.eglCreateContext:
        function.restype = ctypes.c_void_p
    query = ctypes.CFUNCTYPE(ctypes.c_uint, ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)
    device = ctypes.c_void_p()
    query(egl.eglGetProcAddress(b"eglQueryDevicesEXT"))(1, ctypes.byref(device), ctypes.byref(ctypes.c_int()))
    display = ctypes.c_void_p(egl.eglGetPlatformDisplay(EGL_PLATFORM_DEVICE, device, None))
    egl.eglInitialize(display, None, None)
    context = egl.eglCreateContext(display, None, None, (ctypes.c_int * 3)(EGL_CLIENT_VERSION, 3, EGL_NONE))
    if not context or not egl.eglMakeCurrent(display, None, None, ctypes.c_void_p(context)):
        raise SystemExit("EGL has no OpenGL ES 3")
    gl = ctypes.CDLL("libGLESv2.so.2")
    gl.glGetString.restype = ctypes.c_char_p
    return gl


def use_shaders(gl: ctypes.CDLL, vertex: str, fragment: str) -> None:
    program = gl.glCreateProgram()
    for stage, text in (VERTEX_SHADER, vertex), (FRAGMENT_SHADER, fragment):
        shader = gl.glCreateShader(stage)
        gl.glShaderSource(shader, 1, ctypes.byref(ctypes.c_char_p(text.encode())), None)
        gl.glCompileShader(shader)
        gl.glAttachShader(program, shader)
    gl.glLinkProgram(program)
    linked, log = ctypes.c_int(), ctypes.create_string_buffer(4096)
    gl.glGetProgramiv(program, LINK_STATUS, ctypes.byref(linked))
    gl.glGetProgramInfoLog(program, len(log), None, log)
    if not linked:
        raise SystemExit(log.value.decode())
    gl.glUseProgram(program)


def expression_values(page: str, sources: dict[str, list[float]]) -> list[list[float]]:
    """The page has a line of JavaScript for each expression. Those that only read a source can be evaluated here."""
    def value_of(lane: str) -> float:
        match = re.fullmatch(r"at\.(\w+)\(\)(?:\[(\d)\])?", lane)
        if not match or match[1] not in sources:
            raise SystemExit(f"cannot evaluate {lane}")
        return sources[match[1]][int(match[2] or 0)]

    return [[value_of(lane) for lane in line.split(", ")] for line in re.findall(r"\(at\) => \[(.*)\],$", page, re.M)]


def uniform_block(page: str, program: Any, width: int, height: int) -> bytes:
    expressions = expression_values(page, {
        "time": [program["still"]], "delta": [1 / 60], "frame": [program["still"] * 60], "size": [width, height],
        "pixels": [width, height], "pixelmouse": [0, 0]})
    parameters = {each["name"]: each for each in program["parameters"]}
    block = bytearray(16384)
    for uniform in program["passes"][0]["uniforms"]:
        fed = parameters.get(uniform.get("parameter"), uniform)
        numbers = expressions[fed["expression"]] if "expression" in fed else fed.get("value", [])
        for lane, number in enumerate(numbers[:uniform["type"]["rows"]]):
            is_float = uniform["type"]["scalar"] == "float"
            struct.pack_into("f" if is_float else "i", block, uniform["offset"] + 4 * lane,
                             number if is_float else int(number))
    return bytes(block)


def new_object(generate: Any) -> int:
    name = ctypes.c_uint()
    generate(1, ctypes.byref(name))
    return name.value


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path, help="from kiln translate --to html")
    parser.add_argument("still", type=Path, help="from kiln render")
    parser.add_argument("-o", "--output", type=Path, help="where to save what was drawn")
    options = parser.parse_args()
    page = options.page.read_text()
    scripts = dict(re.findall(r'<script [^>]*id="([^"]+)">(.*?)</script>', page, re.DOTALL))
    program = json.loads(scripts["shader"])
    truth = np.asarray(Image.open(options.still).convert("RGB"))
    height, width, _ = truth.shape

    gl = open_context()
    use_shaders(gl, TRIANGLE, program["passes"][0]["glsl"])
    block = uniform_block(page, program, width, height)
    gl.glBindBufferBase(UNIFORM_BUFFER, 0, new_object(gl.glGenBuffers))
    gl.glBufferData(UNIFORM_BUFFER, ctypes.c_ssize_t(len(block)), block, STATIC_DRAW)
    target = new_object(gl.glGenRenderbuffers)
    gl.glBindRenderbuffer(RENDERBUFFER, target)
    gl.glRenderbufferStorage(RENDERBUFFER, RGBA8, width, height)
    gl.glBindFramebuffer(FRAMEBUFFER, new_object(gl.glGenFramebuffers))
    gl.glFramebufferRenderbuffer(FRAMEBUFFER, COLOR_ATTACHMENT0, RENDERBUFFER, target)
    gl.glViewport(0, 0, width, height)
    ends = []
    for _ in range(TIMED_FRAMES + 1):
        gl.glDrawArrays(TRIANGLES, 0, 3)
        gl.glFinish()
        ends.append(time.perf_counter())

    pixels = ctypes.create_string_buffer(width * height * 4)
    gl.glReadPixels(0, 0, width, height, RGBA, UNSIGNED_BYTE, pixels)
    drawn = np.frombuffer(pixels.raw, np.uint8).reshape(height, width, 4)[::-1, :, :3]
    if options.output:
        Image.fromarray(drawn).save(options.output)
    errors = np.abs(drawn.astype(int) - truth).max(-1)
    print(f"{options.page.name} on {gl.glGetString(RENDERER).decode()}: {(errors > 1).mean():.3%} of pixels are more "
          f"than 1/255 off, the worst by {errors.max()}; {np.median(np.diff(ends)) * 1000:.2f} ms a frame")


if __name__ == "__main__":
    main()
