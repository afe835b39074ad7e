"""Scene builders and the case runner for the black-box checks. The formats are in docs/."""

from __future__ import annotations

import argparse
import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]
G = 10.0


def circle(radius: float, **more: Any) -> Json:
    return {"type": "circle", "radius": radius, **more}


def box(half_width: float, half_height: float, **more: Any) -> Json:
    return {"type": "box", "half_extents": [half_width, half_height], **more}


def capsule(half_length: float, radius: float, **more: Any) -> Json:
    return {
        "type": "capsule",
        "a": [-half_length, 0],
        "b": [half_length, 0],
        "radius": radius,
        **more,
    }


def chain(vertices: list[list[float]], **more: Any) -> Json:
    return {"type": "chain", "vertices": vertices, **more}


def body(name: str | None, x: float, y: float, *shapes: Json, **more: Any) -> Json:
    return {**({"name": name} if name else {}), "position": [x, y], "shapes": list(shapes), **more}


def static(name: str | None, x: float, y: float, *shapes: Json, **more: Any) -> Json:
    return body(name, x, y, *shapes, type="static", **more)


def joint(kind: str, name: str | None, body_a: str | None, body_b: str, **more: Any) -> Json:
    named = {"name": name, "body_a": body_a}
    return {"type": kind, **{k: v for k, v in named.items() if v}, "body_b": body_b, **more}


def motor(speed: float, effort: float) -> Json:
    return {"enable_motor": True, "motor_speed": speed, "max_motor_effort": effort}


def spring(hertz: float, damping: float) -> Json:
    return {"enable_spring": True, "spring_hertz": hertz, "spring_damping_ratio": damping}


def limit(lower: float, upper: float) -> Json:
    return {"enable_limit": True, "lower": lower, "upper": upper}


def at(tick: int, op: str, **fields: Any) -> Json:
    return {"tick": tick, "op": op, **fields}


def scene(bodies: list[Json], joints: list[Json] | None = None, **more: Any) -> Json:
    return {"sleep": False, "bodies": bodies, "joints": joints or [], **more}


class Unsupported(Exception):
    """A peer engine lacks something that the scene uses."""


class Trace:
    """The records that `run --json` printed."""

    def __init__(self, records: list[Json]) -> None:
        self.records = records
        self.last = records[-1]

    def series(self, name: str, field: str, axis: int | None = None) -> list[Any]:
        found = (r["bodies"].get(name) or r["joints"].get(name) for r in self.records)
        values = [entity[field] for entity in found if entity]
        return values if axis is None else [value[axis] for value in values]

    def x(self, name: str) -> list[float]:
        return self.series(name, "position", 0)

    def y(self, name: str) -> list[float]:
        return self.series(name, "position", 1)

    def end(self, name: str, field: str, axis: int | None = None) -> Any:
        return self.series(name, field, axis)[-1]

    def worst_gap(self) -> float:
        joints = (each for record in self.records for each in record["joints"].values())
        return max((abs(each["linear_separation"]) for each in joints), default=0.0)

    def events(self, kind: str) -> list[Json]:
        return [e for r in self.records for e in r.get("events", []) if e["type"] == kind]


@dataclass
class Engine:
    program: str

    def output(self, command: str, world: Json, *flags: object) -> list[Json]:
        with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
            json.dump(world, file)
            file.flush()
            argv = [self.program, command, file.name, *map(str, flags), "--json"]
            done = subprocess.run(argv, capture_output=True, text=True, timeout=300, check=False)
        if done.returncode == 9:
            raise Unsupported(done.stderr.strip())
        if done.returncode != 0:
            raise RuntimeError(f"exit {done.returncode}: {done.stderr.strip()[-200:]}")
        # Box2D prints its warnings to standard output.
        lines = (line for line in done.stdout.splitlines() if not line.startswith("Box2D: "))
        return [json.loads(line) for line in lines]

    def __call__(self, world: Json, ticks: int, every: int = 1) -> Trace:
        return Trace(self.output("run", world, "--ticks", ticks, "--every", every))


Result = tuple[bool, str]
Case = Callable[[Engine], Iterator[Result]]
CASES: list[tuple[str, Case]] = []


def case(group: str) -> Callable[[Case], Case]:
    def register(function: Case) -> Case:
        CASES.append((f"{group}/{function.__name__}", function))
        return function

    return register


def near(what: str, value: float, expected: float, tolerance: float) -> Result:
    return abs(
        value - expected
    ) <= tolerance, f"{what} = {value:.6g}, want {expected:.6g} ± {tolerance:.2g}"


def below(what: str, value: float, bound: float) -> Result:
    return value <= bound, f"{what} = {value:.4g}, want at most {bound:.4g}"


def equal(what: str, value: object, expected: object) -> Result:
    return value == expected, f"{what} = {value!r}, want {expected!r}"


def period(values: list[float], middle: float) -> float:
    """The mean seconds between upward crossings of `middle`, in a series sampled at 60 Hz."""
    ups = [
        i + (middle - a) / (b - a)
        for i, (a, b) in enumerate(zip(values, values[1:], strict=False))
        if a < middle <= b
    ]
    return (ups[-1] - ups[0]) / (len(ups) - 1) / 60 if len(ups) > 1 else math.inf


def main() -> None:
    parser = argparse.ArgumentParser(description=sys.modules["__main__"].__doc__)
    parser.add_argument("program", help="the pawl binary, or a peer's runner")
    parser.add_argument(
        "only", nargs="*", help="run the cases whose group/name starts with one of these"
    )
    parser.add_argument(
        "-v", "--verbose", action="store_true", help="print the figures that hold too"
    )
    args = parser.parse_intermixed_args()
    counts = {"passed": 0, "failed": 0, "skipped": 0}
    for name, function in CASES:
        if args.only and not name.startswith(tuple(args.only)):
            continue
        results: list[Result] = []
        try:
            results.extend(function(Engine(args.program)))
        except Unsupported:
            counts["skipped"] += 1
            continue
        except Exception as error:  # one broken case must not hide the others
            results.append((False, f"{type(error).__name__}: {error}"))
        counts["passed" if all(ok for ok, _ in results) else "failed"] += 1
        for ok, text in results:
            if args.verbose or not ok:
                print(f"{'ok  ' if ok else 'FAIL'} {name}: {text}")
    print(", ".join(f"{count} {word}" for word, count in counts.items()))
    sys.exit(0 if counts["passed"] and not counts["failed"] else 1)
