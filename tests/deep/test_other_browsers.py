"""Published pages on a phone's screen, in the two engines that Chromium does not have."""
import base64
import io

import numpy as np
import pytest
from browser import rendered_like
from desktop import Desktop, wait_for
from other_browsers import OtherBrowser
from PIL import Image
from samples import EPISODE, SHOW, SHOW_TRAIL, STAGE, TRAIL, share_that_differs, starter

DRAFT = "--size", "64x36", "--fps", 5


@pytest.fixture(scope="module")
def tall_desktop():
    desktop = Desktop((1400, 2800))
    yield desktop
    desktop.close()


@pytest.fixture(params=["firefox", "webkit"])
def phone(request, kiln, tall_desktop):
    phone = OtherBrowser(request.param, kiln.folder, tall_desktop)
    yield phone
    phone.close()


def canvas(phone, figure="#finished"):
    phone.run(f"document.querySelector('{figure}').scrollIntoView({{behavior: 'instant'}})")
    wait_for(lambda: phone.run(f"return document.querySelector('{figure}.live, {figure}.still') !== null"))
    assert phone.run(f"return [document.querySelector('{figure}.live') !== null, complaints]") == [True, []]
    url = phone.run("await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));"
                    f"return document.querySelector('{figure} canvas').toDataURL()")
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))).convert("RGB")).astype(int)


def test_an_episode_is_live_fits_and_follows_its_slider(phone, kiln):
    source = kiln.write("show/a.metal", EPISODE)
    kiln.write("show/stage-1-across.metal", STAGE)
    kiln.write("show/a.md", "## The idea\n\nThe radius is $\\sqrt{x^2 + y^2}$.\n")
    kiln.run("build", source, "-o", "site", *DRAFT, "--only", "page")
    phone.open("/site/index.html")
    picture = canvas(phone)
    assert phone.run("return [innerWidth, devicePixelRatio]") == [390, 3] and picture.shape[1] > 600
    assert share_that_differs(picture, rendered_like(picture, kiln, source)) < 0.01
    assert phone.run("return document.documentElement.scrollWidth <= document.documentElement.clientWidth")
    assert phone.run("return document.querySelector('msqrt').getBoundingClientRect().width") > 30
    phone.run("const slider = document.querySelector('#finished [name=level]'); slider.value = 1;"
              "slider.dispatchEvent(new Event('input', {bubbles: true}))")
    wait_for(lambda: canvas(phone)[0, 0, 0] == 255)


def test_a_scene_and_feedback_are_live(phone, kiln):
    scene = starter(kiln, "scene")
    kiln.run("translate", scene, "--to", "html", "--size", "64x36", "-o", "scene.html")
    phone.open("/scene.html")
    picture = canvas(phone)
    assert np.abs(picture - rendered_like(picture, kiln, scene)[..., :3]).mean() < 6

    kiln.write("trail.glsl", TRAIL)
    kiln.run("translate", kiln.write("a.glsl", SHOW_TRAIL), "--to", "html", "--size", "64x36", "-o", "trail.html")
    phone.open("/trail.html")
    first = canvas(phone)[0, 0, 2]
    phone.run("document.querySelector('.play[aria-label=Play]')?.click()")
    wait_for(lambda: canvas(phone)[0, 0, 2] not in (first, 0, 25, 26))


def test_an_element_reveals_its_picture(phone, kiln):
    Image.new("RGB", (64, 36), (51, 102, 153)).save(kiln.folder / "photo.png")
    kiln.run("translate", kiln.write("a.frag", SHOW), "--to", "element", "-o", "show.js")
    kiln.write("site.html", '<!DOCTYPE html><script src="show.js" defer></script>'
                            '<kiln-shader name="show" reveal><img src="photo.png" alt=""></kiln-shader>')
    phone.open("/site.html")
    read = ("const canvas = document.querySelector('kiln-shader').shadowRoot.querySelector('canvas');"
            "return canvas && [...canvas.getContext('2d').getImageData(5, 5, 1, 1).data]")
    wait_for(lambda: phone.run(read) == [51, 102, 153, 255])
    assert phone.run("return complaints") == []
