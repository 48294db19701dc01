#!/usr/bin/python3
"""Renders every shader and scene below a folder with two builds of Kiln, and lists the pictures that differ.

The two sides can also be one build on two devices. Pictures that differ are put side by side on a sheet. The exit
status is 1 if any differs, or if the old side draws something that the new side refuses.
"""
import argparse
import copy
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import corpus
from compare_pictures import peak_signal_to_noise, write_sheet
from PIL import Image, ImageChops


def side_options(options: argparse.Namespace, side: str) -> argparse.Namespace:
    chosen = copy.copy(options)
    chosen.kiln = getattr(options, side)
    chosen.device = getattr(options, side + "_device") or options.device
    chosen.output = options.output / side
    corpus.prepare(chosen)
    return chosen


def measure_difference(old: Path, new: Path, tolerance: int) -> tuple[int, float]:
    """The largest difference in any channel, and the share of pixels that differ by more than `tolerance`."""
    red, *others = ImageChops.difference(Image.open(old).convert("RGBA"), Image.open(new).convert("RGBA")).split()
    for channel in others:
        red = ImageChops.lighter(red, channel)
    counts = red.histogram()
    return max(level for level, count in enumerate(counts) if count), sum(counts[tolerance + 1:]) / sum(counts)


def main() -> int:
    parser = corpus.make_parser(__doc__, "comparison")
    parser.add_argument("--old", type=Path, required=True, metavar="KILN", help="tools/build-release makes one")
    parser.add_argument("--new", type=Path, default=corpus.PROGRAM, metavar="KILN", help="default: build/kiln")
    parser.add_argument("--old-device", help="in place of --device")
    parser.add_argument("--new-device", help="in place of --device")
    parser.add_argument("--tolerance", type=int, default=0, help="in 255ths (default: %(default)s)")
    options = parser.parse_args()
    old_side, new_side = side_options(options, "old"), side_options(options, "new")
    files = corpus.list_files(options)
    pool = ThreadPoolExecutor(options.jobs)
    pairs = pool.map(lambda file: [corpus.render_file(side, file) for side in (old_side, new_side)], files)

    same, lost, differing = 0, 0, []
    for old_results, new_results in pairs:
        for old in old_results:
            new = next((one for one in new_results if one.entry == old.entry), None)
            if not old.picture:
                fixed = any(one.picture for one in ([new] if new else new_results))
                print(f"{'only new' if fixed else 'neither'}: {old.label}: {old.error}")
            elif not new or not new.picture:
                lost += 1
                print(f"only old: {old.label}: {' '.join(one.error for one in ([new] if new else new_results))}")
            else:
                largest, share = measure_difference(old.picture, new.picture, options.tolerance)
                same += share == 0
                if share > 0:
                    differing.append((peak_signal_to_noise(old.picture, new.picture), old.picture.name))
                    print(f"differs: {old.label}: {share:.3%} of pixels, by up to {largest}")
    if differing:
        sheet = options.output / "differences.png"
        write_sheet((old_side.output / "pictures", new_side.output / "pictures"), sorted(differing), sheet)
        print(f"wrote {sheet}")
    print(f"{same} of {same + lost + len(differing)} pictures are within {options.tolerance}/255")
    return 0 if same and not lost and not differing else 1


if __name__ == "__main__":
    sys.exit(main())
