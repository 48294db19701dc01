#!/usr/bin/python3
"""Times the steps of a simulation on each device, as the difference between a late still and an early one."""
import argparse
import subprocess
import tempfile
import time
from pathlib import Path

STEPS_PER_SECOND = 60


def seconds_for(arguments: argparse.Namespace, device: str, steps: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        command = [arguments.kiln, "render", arguments.file, "--device", device, "--math", arguments.math,
                   "--time", str(steps / STEPS_PER_SECOND), "-o", Path(folder) / "still.jpg"]
        start = time.monotonic()
        subprocess.run(command, check=True)
        return time.monotonic() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=Path(__file__).with_name("agents.metal"),
                        help=f"a shader with @rate {STEPS_PER_SECOND}")
    parser.add_argument("--kiln", type=Path, default=Path("build/kiln"))
    parser.add_argument("--devices", nargs="+", default=["cpu", "vulkan"])
    parser.add_argument("--math", default="strict")
    parser.add_argument("--steps", type=int, default=120)
    arguments = parser.parse_args()
    for device in arguments.devices:
        start_up = min(seconds_for(arguments, device, 0) for _ in range(2))
        rate = arguments.steps / (seconds_for(arguments, device, arguments.steps) - start_up)
        print(f"{device}: {rate:.1f} steps a second", flush=True)


if __name__ == "__main__":
    main()
