#!/usr/bin/python3
"""Renders every entry point of every shader below a folder, and reports what went wrong, grouped by cause.

It writes each picture, and contact sheets of them all, to the output folder. Pictures that are one flat colour, or
that only repeat their input, are listed too: they point to a bug or to a poor default.
"""
import argparse
import json
import os
import random
import re
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageChops, ImageDraw, ImageStat

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = ROOT / "build" / "kiln"
EXTENSIONS = ".metal,.glsl,.frag,.fs,.fsh,.json,.kiln"
SHEET_COLUMNS, SHEET_ROWS, TILE_WIDTH, LABEL_HEIGHT = 8, 8, 240, 14


@dataclass
class Result:
    """One entry point, or a whole file that gave none."""

    file: Path
    entry: str = ""
    error: str = ""
    picture: Path | None = None
    has_inputs: bool = False

    @property
    def label(self) -> str:
        return f"{self.file}:{self.entry}" if self.entry else str(self.file)


def run_kiln(options: argparse.Namespace, *arguments: str | Path) -> tuple[str, str]:
    """Gives standard output, and the first error or nothing."""
    try:
        done = subprocess.run([options.kiln.absolute(), *arguments], capture_output=True, text=True, errors="replace",
                              timeout=options.timeout)
    except subprocess.TimeoutExpired:
        return "", f"error: took more than {options.timeout} s"
    if done.returncode == 0:
        return done.stdout, ""
    errors = [line for line in done.stderr.splitlines() if "error: " in line]
    return done.stdout, errors[0] if errors and done.returncode > 0 else f"error: ended with status {done.returncode}"


def render_file(options: argparse.Namespace, file: Path) -> list[Result]:
    name = file.relative_to(options.folder)
    includes = [f"-I{folder}" for folder in options.include]
    description, error = run_kiln(options, "check", "--json", *includes, file)
    entries = json.loads(description).get("entries", []) if description else []
    if not entries:
        return [] if "has no entry point" in error else [Result(name, error=error)]

    results = []
    for entry in entries:
        picture = options.output / "pictures" / f"{'--'.join(name.parts)}--{entry['name'].replace('/', '-')}.png"
        choice = ["--entry", entry["name"]] if len(entries) > 1 else []
        _, error = run_kiln(options, "render", file, *includes, *choice, "--size", options.size,
                            f"--time={options.time}", "--device", options.device, "--math", options.math,
                            "-o", picture)
        results.append(Result(name, entry["name"], error, None if error else picture, bool(entry.get("inputs"))))
    return results


def cause_of(error: str) -> str:
    """The message without its place, names and numbers."""
    return re.sub(r"'[^']*'|\"[^\"]*\"|\b\d+\b", "_", error.partition("error: ")[2])


def print_failures(results: list[Result]) -> None:
    groups = defaultdict(list)
    for result in results:
        if result.error:
            groups[cause_of(result.error)].append(result)
    for cause, group in sorted(groups.items(), key=lambda item: -len(item[1])):
        print(f"{len(group)} failed: {cause}")
        for result in group:
            print(f"    {result.label}\n        {result.error}")


def over_checks(picture: Path) -> Image.Image:
    """The picture on a chequerboard, which shows its transparency."""
    image = Image.open(picture).convert("RGBA")
    board = Image.new("RGBA", image.size, "#555")
    draw = ImageDraw.Draw(board)
    for y in range(0, image.height, 8):
        for x in range(y % 16, image.width, 16):
            draw.rectangle((x, y, x + 7, y + 7), fill="#777")
    return Image.alpha_composite(board, image).convert("RGB")


def print_suspects(options: argparse.Namespace, results: list[Result]) -> None:
    card = options.output / "test-card.png"
    _, error = run_kiln(options, "render", ROOT / "tools" / "identity.metal", "--size", options.size,
                        "--device", options.device, "-o", card)
    for result in results:
        if not result.picture:
            continue
        image = Image.open(result.picture).convert("RGBA")
        if max(ImageStat.Stat(image.convert("RGBa")).stddev) < 0.5:
            print(f"flat: {result.label}")
        elif result.has_inputs and not error:
            change = ImageChops.difference(over_checks(result.picture), over_checks(card))
            if max(ImageStat.Stat(change).rms) < 1:
                print(f"unchanged: {result.label}")


def write_sheets(folder: Path, results: list[Result]) -> None:
    pictures = [(result, result.picture) for result in results if result.picture]
    for number, start in enumerate(range(0, len(pictures), SHEET_COLUMNS * SHEET_ROWS), 1):
        page = pictures[start:start + SHEET_COLUMNS * SHEET_ROWS]
        width, height = Image.open(page[0][1]).size
        tile = (TILE_WIDTH, max(1, TILE_WIDTH * height // width))
        step_x, step_y = tile[0] + 4, tile[1] + LABEL_HEIGHT + 4
        sheet = Image.new("RGB", (step_x * SHEET_COLUMNS, step_y * -(-len(page) // SHEET_COLUMNS)), "#181818")
        for place, (result, picture) in enumerate(page):
            x, y = step_x * (place % SHEET_COLUMNS) + 2, step_y * (place // SHEET_COLUMNS) + 2
            sheet.paste(over_checks(picture).resize(tile), (x, y))
            label = f"{result.file.stem[:18]} {result.entry}"[:TILE_WIDTH // 6].encode("ascii", "replace").decode()
            ImageDraw.Draw(sheet).text((x, y + tile[1] + 1), label, fill="white")
        sheet.save(folder / f"sheet-{number}.png")
        print(f"wrote {folder / f'sheet-{number}.png'}")


def make_parser(description: str, output: str) -> argparse.ArgumentParser:
    """With the options that list_files and render_file read, but for the program."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path)
    parser.add_argument("-o", "--output", type=Path, default=ROOT / "build" / output, help=f"default: build/{output}")
    parser.add_argument("--extensions", default=EXTENSIONS, help="of the files to try (default: %(default)s)")
    parser.add_argument("--sample", type=int, metavar="N", help="try only N files, chosen at random")
    parser.add_argument("--seed", type=int, default=1, help="for --sample (default: %(default)s)")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="files at a time (default: one to a core)")
    parser.add_argument("--timeout", type=float, default=60, help="seconds for each command (default: %(default)s)")
    passed_on = parser.add_argument_group("passed on to kiln")
    passed_on.add_argument("--device", default="auto")
    passed_on.add_argument("--math", default="strict")
    passed_on.add_argument("--size", default="480x270")
    passed_on.add_argument("--time", default="1.3")
    passed_on.add_argument("-I", dest="include", action="append", default=[], metavar="FOLDER")
    return parser


def list_files(options: argparse.Namespace) -> list[Path]:
    extensions = options.extensions.lower().split(",")
    files = sorted(path for path in options.folder.rglob("*") if path.suffix.lower() in extensions and path.is_file())
    if not files:
        sys.exit(f"error: no {options.extensions} files below '{options.folder}'")
    if options.sample is not None:
        files = sorted(random.Random(options.seed).sample(files, min(options.sample, len(files))))
    return files


def prepare(options: argparse.Namespace) -> None:
    if not options.kiln.is_file():
        sys.exit(f"error: there is no '{options.kiln}'; build it, or name another program")
    (options.output / "pictures").mkdir(parents=True, exist_ok=True)


def main() -> int:
    parser = make_parser(__doc__, "corpus")
    parser.add_argument("--kiln", type=Path, default=PROGRAM, help="default: build/kiln")
    options = parser.parse_args()
    files = list_files(options)
    prepare(options)
    with ThreadPoolExecutor(options.jobs) as pool:
        results = [result for found in pool.map(lambda file: render_file(options, file), files) for result in found]
    print_failures(results)
    print_suspects(options, results)
    write_sheets(options.output, results)
    rendered = sum(result.picture is not None for result in results)
    print(f"{rendered} of {len(results)} entry points rendered, from {len(files)} files")
    return 0 if rendered == len(results) else 1


if __name__ == "__main__":
    sys.exit(main())
