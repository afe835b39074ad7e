"""Checks the scenes' JSON Schema with a real validator, against what `pawl` itself accepts."""

import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from jsonschema import Draft7Validator

ROOT = Path(__file__).resolve().parents[2]
PUBLISHED = ROOT / "docs" / "scene.schema.json"
PAWL = sys.argv.pop(1)

sys.path.append(str(ROOT / "tests" / "golden"))
from sampler import sampler  # noqa: E402


def pawl(*arguments):
    return subprocess.run([PAWL, *arguments], capture_output=True, text=True)


def run(scene):
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(scene, file)
        file.flush()
        return pawl("run", file.name, "--ticks", "2", "--json")


def body(**fields):
    return {"bodies": [{"name": "b", **fields}]}


def shape(**fields):
    return body(shapes=[fields])


def joint(**fields):
    return {**body(position=[1, 2]), "joints": [{"body_b": "b", **fields}]}


def script(**fields):
    return {**body(), "script": [fields]}


GOOD = [
    {},
    {"$schema": "scene.schema.json", "gravity": [0, -9.8], "tick_rate": 120},
    shape(type="chain", vertices=[[0, 0], [1, 0], [2, 1]], two_sided=True, group=-1),
    joint(type="line", lower="-inf", upper=2, break_force="inf", body_b=[0, 1]),
    *(joint(type="revolute", solver=choice) for choice in ("auto", "exact", "cheap")),
    script(tick=0, op="batch", commands=[{"op": "set_body", "body": "b", "spin": 1}]),
    script(tick=0, op="create_joint", type="weld", body_b="b", sender=0),
    script(tick=0, op="set_value", key="k", value=[1, 255]),
    script(tick=0, op="place_blueprint", blueprint=joint(type="distance")),
]

MISTAKES = [
    {"gravity": -10},
    {"tick_rate": 0},
    {"substeps": 2.5},
    {"body": []},
    body(postion=[0, 0]),
    body(position=[0, 5, 1]),
    body(mass="1,5"),
    body(type="fixed"),
    body(name="n" * 65),
    body(tick=3),
    shape(radius=1),
    shape(type="box"),
    shape(type="circle", radius=1, half_extents=[1, 1]),
    shape(type="circle", radius=1, restitution=101),
    joint(type="hinge"),
    joint(type="weld", motor_speed=1),
    joint(type="revolute", brake_force=1),
    joint(type="revolute", break_force="-inf"),
    joint(type="revolute", solver="automatic"),
    joint(type="ratchet"),
    {**body(), "joints": [{"type": "weld"}]},
    {**body(), "parts": [{"body": "b"}]},
    script(op="destroy_body", body="b"),
    script(tick=0, op="delete_body", body="b"),
    script(tick=0, op="apply_impulse", body="b", force=[1, 0]),
    script(tick=0, op="batch", commands=[{"op": "destroy_body", "body": "b", "tick": 1}]),
]


class SceneSchema(unittest.TestCase):
    text = pawl("schema").stdout
    schema = json.loads(text)
    validator = Draft7Validator(schema)

    def test_it_is_a_schema(self):
        Draft7Validator.check_schema(self.schema)

    def test_the_published_copy_is_current(self):
        self.assertTrue(PUBLISHED.read_text() == self.text, f"run: pawl schema > {PUBLISHED}")

    def test_every_example_passes(self):
        examples = sorted((ROOT / "examples" / "scenes").glob("*.json"))
        self.assertTrue(examples)
        for path in examples:
            with self.subTest(path.name):
                self.validator.validate(json.loads(path.read_text()))
                self.validator.validate(json.loads(pawl("convert", path).stdout))

    def test_it_accepts_what_pawl_does(self):
        for scene in [*GOOD, sampler()]:
            with self.subTest(str(scene)[:200]):
                self.validator.validate(scene)
                self.assertEqual(run(scene).returncode, 0)

    def test_it_refuses_what_pawl_does(self):
        for scene in MISTAKES:
            with self.subTest(scene):
                self.assertFalse(self.validator.is_valid(scene))
                self.assertEqual(run(scene).returncode, 2)

    def test_writing_out_the_defaults_changes_nothing(self):
        def defaults(form):
            fields = form["properties"].items()
            return {key: field["default"] for key, field in fields if "default" in field}

        definitions = self.schema["definitions"]
        needed = {"ground_a": [0, 9], "ground_b": [1, 9], "tooth": 1}
        for case in definitions["create_joint"]["allOf"]:
            form = case["then"]
            given = {key: value for key, value in needed.items() if key in form["required"]}
            given["type"] = case["if"]["properties"]["type"]["const"]
            with self.subTest(given["type"]):
                full = {**defaults(self.schema), **joint(**{**defaults(form), **given})}
                full["bodies"][0] = {**defaults(definitions["create_body"]), **full["bodies"][0]}
                self.assertEqual(full["joints"][0]["break_force"], "inf")
                self.assertEqual(
                    json.loads(run(full).stdout), json.loads(run(joint(**given)).stdout)
                )


if __name__ == "__main__":
    unittest.main()
