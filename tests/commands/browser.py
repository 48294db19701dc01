"""Headless Chromium with software WebGL, opening pages from the disk."""
import base64
import io
import os
import shutil

import numpy as np
from desktop import wait_for
from PIL import Image
from selenium import webdriver
from selenium.webdriver.chrome.service import Service

# Keeps each block of sound that a page sends to the loudspeaker, and counts what it draws.
LISTEN = """
window.heard = [];
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (when) {
    heard.push([0, 1].map((side) => [...this.buffer.getChannelData(side)]));
    start.call(this, when);
};
const drawImage = CanvasRenderingContext2D.prototype.drawImage;
CanvasRenderingContext2D.prototype.drawImage = function (...rest) {
    this.canvas.frames = (this.canvas.frames ?? 0) + 1;
    drawImage.apply(this, rest);
};
"""


class Browser:
    """It asks for reduced motion, so each shader waits at its still's moment until it is told to play."""

    def __init__(self):
        options = webdriver.ChromeOptions()
        for flag in ("headless", "use-angle=swiftshader", "enable-unsafe-swiftshader", "force-prefers-reduced-motion",
                     "mute-audio", "disable-quic", "no-first-run", "disable-background-networking", "disable-sync",
                     "disable-component-update", "hide-scrollbars",
                     "host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                     *(["no-sandbox"] if os.geteuid() == 0 else [])):
            options.add_argument("--" + flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        self.driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        self.run = self.driver.execute_script
        self.before_each_page(LISTEN)

    def before_each_page(self, source):
        return self.driver.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": source})

    def open(self, path, width=360, height=640, first="", density=1):
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                                    {"width": width, "height": height, "deviceScaleFactor": density, "mobile": False})
        script = self.before_each_page(first)
        self.complaints()
        self.driver.get(path.as_uri())
        self.driver.execute_cdp_cmd("Page.removeScriptToEvaluateOnNewDocument", script)

    def complaints(self):
        """Errors and warnings in the console since the last call, but for the software driver's about its speed."""
        return [entry["message"] for entry in self.driver.get_log("browser") if "GPU stall" not in entry["message"]]

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        return self.run("return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)", selector)

    def settle(self):
        self.driver.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")

    def slide(self, selector, value):
        self.run("arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input', {bubbles: true}))",
                 self.find(selector), value)

    def canvas(self, figure="#finished", scroll=True):
        """What a figure's canvas shows, as RGB from 0 to 255."""
        if scroll:
            self.run("arguments[0].scrollIntoView()", self.find(figure))
        wait_for(lambda: {"live", "still"} & set(self.find(figure).get_attribute("class").split()))
        assert "live" in self.find(figure).get_attribute("class"), self.complaints()
        self.settle()
        url = self.run("return arguments[0].toDataURL()", self.find(figure + " canvas"))
        return np.asarray(Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))).convert("RGB")).astype(int)

    def listen(self, blocks=3, figure="#finished"):
        """Clicks for the sound, and returns its first samples."""
        self.run("heard.length = 0")
        self.find(figure + " .sound").click()
        wait_for(lambda: self.run("return heard.length") >= blocks)
        self.find(figure + " .play").click()
        return np.concatenate([np.array(block).T for block in self.run("return heard.slice(0, arguments[0])", blocks)])


def rendered_like(canvas, kiln, source, *options):
    return kiln.picture(source, "--samples", 1, *options, size=f"{canvas.shape[1]}x{canvas.shape[0]}")


def open_translation(browser, kiln, source, *options):
    kiln.run("translate", source, "--to", "html", "--size", "64x36", *options, "-o", "page.html")
    browser.open(kiln.folder / "page.html")
