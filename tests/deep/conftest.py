"""Tests that are too slow for every change, which .ci/deep runs. They share the fixtures of tests/commands."""
import runpy
import sys
from pathlib import Path

COMMANDS = Path(__file__).resolve().parents[1] / "commands"
sys.path.append(str(COMMANDS))
globals().update({name: value for name, value in runpy.run_path(COMMANDS / "conftest.py").items() if name[0] != "_"})
