"""What admesh says of an STL file."""
import re
import subprocess

import numpy as np

REPAIRS = ["Degenerate facets", "Edges fixed", "Facets removed", "Facets added", "Facets reversed", "Backwards edges",
           "Normals fixed", "Total disconnected facets"]


def inspect_stl(path):
    """Its figures by name, after checking that it needed no repair."""
    report = subprocess.run(["admesh", path], capture_output=True, text=True, errors="replace", check=True).stdout
    figures = {name.strip(): float(number) for name, number in re.findall(r"([A-Z][\w ]+?) *[:=] +(-?[\d.]+)", report)}
    assert {name: figures[name] for name in REPAIRS} == dict.fromkeys(REPAIRS, 0)
    return figures


def read_stl(path):
    """Indexed by triangle, corner and axis."""
    facet = np.dtype([("normal", "3f4"), ("corners", "(3,3)f4"), ("spare", "u2")])
    return np.fromfile(path, facet, offset=84)["corners"]
