#!/usr/bin/python3
"""Compares the PNGs of the same name in two folders, and puts those that disagree side by side on a sheet."""
import argparse
import math
import sys
from pathlib import Path

from PIL import Image, ImageChops, ImageDraw, ImageStat

GOOD_DECIBELS = 30
TILE, LABEL_HEIGHT, PAIRS_ACROSS = (256, 144), 16, 3


def over_black(picture: Path) -> Image.Image:
    image = Image.open(picture).convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", image.size, "black"), image).convert("RGB")


def peak_signal_to_noise(first: Path, second: Path) -> float:
    noise = math.hypot(*ImageStat.Stat(ImageChops.difference(over_black(first), over_black(second))).rms) / math.sqrt(3)
    return 20 * math.log10(255 / noise) if noise > 0 else math.inf


def write_sheet(folders: tuple[Path, Path], misses: list[tuple[float, str]], path: Path) -> None:
    step_x, step_y = TILE[0] * 2 + 8, TILE[1] + LABEL_HEIGHT
    sheet = Image.new("RGB", (step_x * PAIRS_ACROSS, step_y * -(-len(misses) // PAIRS_ACROSS)), "#333")
    for place, (decibels, name) in enumerate(misses):
        x, y = step_x * (place % PAIRS_ACROSS), step_y * (place // PAIRS_ACROSS)
        for side, folder in enumerate(folders):
            sheet.paste(over_black(folder / name).resize(TILE), (x + side * TILE[0], y))
        label = f"{name[-70:]}: {decibels:.1f} dB".encode("ascii", "replace").decode()
        ImageDraw.Draw(sheet).text((x, y + TILE[1] + 2), label)
    sheet.save(path)


def compare_folders(first: Path, second: Path, sheet: Path) -> bool:
    """Prints what disagrees, or is missing from `second`. True if nothing does."""
    names = sorted(path.name for path in first.glob("*.png"))
    missing = [name for name in names if not (second / name).is_file()]
    results = sorted((peak_signal_to_noise(first / name, second / name), name) for name in names if name not in missing)
    misses = [(decibels, name) for decibels, name in results if decibels < GOOD_DECIBELS]
    for name in missing:
        print(f" missing  {name}")
    for decibels, name in misses:
        print(f"{decibels:5.1f} dB  {name}")
    if misses:
        write_sheet((first, second), misses, sheet)
    print(f"{len(results) - len(misses)} of {len(names)} agree at {GOOD_DECIBELS} dB")
    return bool(names) and not missing and not misses


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first", type=Path)
    parser.add_argument("second", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=Path("misses.png"), help="the sheet (misses.png)")
    options = parser.parse_args()
    sys.exit(0 if compare_folders(options.first, options.second, options.output) else 1)
