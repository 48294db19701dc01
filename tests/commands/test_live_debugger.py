"""The debugger of `kiln live`, in the real window. With it open, the picture is 538x303 at (0, 44)."""
import numpy as np
from desktop import wait_for

SHADER = """void mainImage(out vec4 color, in vec2 coord) {
    float across = coord.x / iResolution.x - 0.5;
    float sum = 0.0;
    for (int i = 0; i < 4; i++) {
        sum += i == 0 ? across : -across;
    }
    color = vec4(0.0, 0.4, 0.0, 1.0);
    %s
}
"""
VALUE, NAN, LEFT, RIGHT = (246, 170, 112), (255, 116, 104), (40, 100), (500, 100)


def row(line):
    """The middle of a row of the listing."""
    return 88 + 19 * line - 10


def column(number):
    return 626 + 7.27 * (number + 0.5)


def has(window, color, line):
    strip = window.picture()[row(line) - 8:row(line) + 8, 626:1260]
    return (np.abs(strip - color).max(axis=2) < 24).any()


def is_orange(window, place):
    red, _, blue = window.pixel(*place)
    return red > blue + 40


def test_values_pictures_and_hazards_follow_the_pointer_and_the_file(kiln, open_window):
    file = kiln.write("a.glsl", SHADER % "")
    window = open_window("live", file, "--paused")
    wait_for(lambda: window.pixel(480, 300) == (0, 102, 0))
    window.keys("d")
    wait_for(lambda: window.pixel(*LEFT) == (0, 102, 0) and window.pixel(700, 500) != (0, 102, 0))
    assert not has(window, VALUE, 2)
    window.click(100, 200)
    wait_for(lambda: has(window, VALUE, 2))

    window.move(column(12), row(2))
    wait_for(lambda: is_orange(window, RIGHT) and not is_orange(window, LEFT))
    # The loop's slider has a row of its own, so `sum` is in the sixth. At the end it has the other sign.
    window.click(column(9), row(6))
    wait_for(lambda: is_orange(window, LEFT) and not is_orange(window, RIGHT))
    window.click(column(6), row(5))
    wait_for(lambda: is_orange(window, RIGHT) and not is_orange(window, LEFT))
    window.click(column(9), row(6))
    window.move(1000, 500)
    wait_for(lambda: window.pixel(*LEFT) == (0, 102, 0))

    file.write_text(SHADER % "color.b = sqrt(across);")
    wait_for(lambda: has(window, NAN, 9) and has(window, NAN, 10))
    window.click(450, 200)
    wait_for(lambda: has(window, VALUE, 9) and not has(window, NAN, 9))
    window.click(column(10), row(10))
    wait_for(lambda: has(window, NAN, 9))
    assert window.close() == 0
