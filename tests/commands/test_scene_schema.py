"""The JSON Schema of scenes, against the examples and against what the reader takes."""
import json
import re
from pathlib import Path

import jsonschema
import pytest

ROOT = Path(__file__).resolve().parents[2]
SCHEMA = json.loads((ROOT / "src/scene/file/scene.schema.json").read_text())
OBJECTS = {"scene": SCHEMA, **{name: part for name, part in SCHEMA["definitions"].items() if "properties" in part}}
NODE = OBJECTS["node"]
SAMPLES = {"kiln": 1, "name": "a", "title": "a", "description": "a", "radius": 0.4, "height": 1, "color": "#123456",
           "background": "#123456", "absorption": 1, "mirror": "x", "children": [], "nodes": [], "lights": [],
           "variables": {}, "camera": {}, "ground": {}, "environment": {}, "export": {}, "length": 1, "softness": 1,
           "focus": 1, "direction": [0, 1, 0], "position": [1, 2, 3], "intensity": 1, "value": 1, "min": 0, "max": 2,
           "tolerance": 1, "size": 1, "file": "", "points": [[0, 0], [1, 0], [1, 1]]}


def sample_of(name):
    return {key: part.get("default", SAMPLES.get(key)) for key, part in OBJECTS[name]["properties"].items()}


@pytest.mark.parametrize("file", [*ROOT.glob("examples/**/*.kiln"), ROOT / "src/cli/starters/scene.kiln"],
                         ids=lambda file: file.name)
def test_examples_are_valid(file):
    jsonschema.validate(json.loads(file.read_text()), SCHEMA)


def test_every_key_is_described_and_is_one_that_the_reader_has():
    described = {key for part in OBJECTS.values() for key, about in part["properties"].items()
                 if about["description"].endswith(".")}
    sources = [ROOT / "src/scene/keys.h", *ROOT.glob("src/scene/file/read_*.cpp")]
    pattern = r'(?:\bkey\(|\breader\(|\.find\(|readNodes\(reading, \w+, )"(\w+)"'
    assert described == {key for source in sources for key in re.findall(pattern, source.read_text())}


@pytest.mark.parametrize("shape", NODE["properties"]["shape"]["enum"])
def test_the_reader_and_the_schema_give_each_shape_the_same_keys(kiln, shape):
    node = {**sample_of("node"), "shape": shape, "file": "a", "hidden": True}
    if shape == "curve":
        node["points"] = [[0, 0, 0, 1], [1, 1, 1, 1]]
    said = kiln.run("check", kiln.write("a.kiln", json.dumps({"kiln": 1, "nodes": [node]}))).stderr
    foreign = {key for key, rule in NODE["dependencies"].items() if shape not in rule["properties"]["shape"]["enum"]}
    assert set(re.findall(r'the key "(\w+)" has no meaning', said)) == foreign
    jsonschema.validate({"kiln": 1, "nodes": [{key: node[key] for key in node.keys() - foreign}]}, SCHEMA)


def test_the_reader_takes_every_other_key_of_the_schema(kiln):
    scene = {**sample_of("scene"), **{name: sample_of(name) for name in ("camera", "ground", "environment", "export")},
             "lights": [sample_of("light")], "variables": {"a": sample_of("variable")}}
    jsonschema.validate(scene, SCHEMA)
    assert "no meaning" not in kiln.run("check", kiln.write("a.kiln", json.dumps(scene))).stderr
