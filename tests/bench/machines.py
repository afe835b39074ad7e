"""A seeded generator of scenes full of machines. Given a seed, it prints that scene.

Seeds take the kinds in turn, so any ten in a row cover them all.
"""

import argparse
import json
import math
import random
from dataclasses import dataclass

from harness import Json, chain, scene, static
from machine_kinds import ANCHORED_SHARE, KINDS, Machine, log_uniform

KIND_NAMES = [*(kind.__name__ for kind in KINDS), "heap"]
LARGEST_MACHINE = 400
MOST_MACHINES = 48
#: The peer keeps positions in floats, which resolve a millimetre at this distance.
FURTHEST_OFFSET = 10_000
UNREACHABLE_LOAD = 1e14
#: The least space between two machines, so that none starts in contact.
CLEARANCE = 0.3


@dataclass
class Sample:
    seed: int
    kind: str
    machines: int
    world: Json

    def powered(self) -> bool:
        return any(each.get("motor_speed") for each in self.world["joints"])

    def __str__(self) -> str:
        bodies = len(self.world["bodies"]) - 1
        return f"seed {self.seed}, {self.kind}: {bodies} bodies in {self.machines}"


def reach(body: Json, axis: int) -> float:
    """How far the body's shape extends from its centre along x or y."""
    shape, angle = body["shapes"][0], body.get("angle", 0)
    half = shape.get("half_extents") or shape.get("b") or [0, 0]
    along, across = half[axis] * math.cos(angle), half[1 - axis] * math.sin(angle)
    return float(abs(along) + abs(across) + shape.get("radius", 0))


def extent(machine: Machine, axis: int) -> tuple[float, float]:
    low = min(each["position"][axis] - reach(each, axis) for each in machine.bodies)
    high = max(each["position"][axis] + reach(each, axis) for each in machine.bodies)
    return low, high


def span(machine: Machine, axis: int) -> float:
    low, high = extent(machine, axis)
    return high - low + CLEARANCE


def place(machine: Machine, left: float, bottom: float) -> None:
    dx, dy = left - extent(machine, 0)[0], bottom - extent(machine, 1)[0]
    points = [each["position"] for each in machine.bodies]
    for point in points + [each["anchor"] for each in machine.joints if "anchor" in each]:
        point[:] = point[0] + dx, point[1] + dy


def line_up(machines: list[Machine], rng: random.Random, x: float, y: float) -> Json:
    """Sets the machines side by side over rolling ground, which it returns."""
    margin, width = 20, 0.0
    for machine in machines:
        drop = rng.uniform(2, 8) if machine.anchored else rng.uniform(0.1, 2)
        place(machine, x + margin + width, y + drop)
        width += span(machine, 0) + rng.uniform(1, 6)
    depth, end = rng.choice([0, 0.2, 0.5]), math.ceil(width) + 2 * margin
    ground = [[i, depth * (math.sin(i / 4) - 1)] for i in range(0, end + 2, 2)]
    return static(None, x, y, chain([[0, 50], *ground, [ground[-1][0], 50]]))


def pile_up(machines: list[Machine], rng: random.Random, x: float, y: float) -> Json:
    """Stacks the machines in rows over a pit, which it returns."""
    area = sum(span(each, 0) * span(each, 1) for each in machines)
    width = max(math.sqrt(area), *(span(each, 0) for each in machines)) + 1
    left = bottom = top = 0.0
    for machine in machines:
        left += rng.uniform(0.1, 0.5)
        if left + span(machine, 0) > width:
            left, bottom = rng.uniform(0.1, 0.5), top
        place(machine, x + left, y + bottom)
        left, top = left + span(machine, 0), max(top, bottom + span(machine, 1))
    floor = [[0, -0.2], [width / 2, -0.2 - min(3, width / 4)], [width, -0.2]]
    return static(None, x, y, chain([[-1, top + 20], *floor, [width + 1, top + 20]]))


def set_break_limits(machine: Machine, rng: random.Random) -> None:
    """Limits on some or all joints, from ones that break at once to ones that never do."""
    share = rng.choice([0.1, 1])
    load = rng.choice([UNREACHABLE_LOAD, machine.weight() * log_uniform(rng, 0.3, 300)])
    for each in machine.joints:
        if rng.random() < share:
            each[rng.choice(["break_force", "break_force", "break_torque"])] = load


def generate(seed: int, most_bodies: int) -> Sample:
    """The scene has up to about `most_bodies`; a kind's smallest machine can take it over."""
    rng = random.Random(seed)
    kind = KIND_NAMES[seed % len(KIND_NAMES)]
    heap = kind == "heap"
    size = round(log_uniform(rng, 2, min(LARGEST_MACHINE, most_bodies / (6 if heap else 1))))
    count = round(log_uniform(rng, 6 if heap else 1, MOST_MACHINES))
    builders = rng.sample(KINDS, rng.choice([1, 2, 5])) if heap else [KINDS[seed % len(KIND_NAMES)]]
    powered, breakable = rng.random() < 0.6, rng.random() < 0.5

    machines: list[Machine] = []
    for number in range(count):
        build = rng.choice(builders)
        anchored = not heap and rng.random() < ANCHORED_SHARE.get(build, 0)
        machine = Machine(rng, number, powered, anchored)
        build(machine, max(2, round(size * rng.uniform(0.7, 1))))
        if machines and sum(len(each.bodies) for each in [*machines, machine]) > most_bodies:
            break
        if breakable:
            set_break_limits(machine, rng)
        machines.append(machine)

    x, y = (rng.choice([-1, 0, 1]) * round(log_uniform(rng, 10, FURTHEST_OFFSET)) for _ in "xy")
    ground = (pile_up if heap else line_up)(machines, rng, x, y)
    bodies = [ground, *(each for machine in machines for each in machine.bodies)]
    joints = [each for machine in machines for each in machine.joints]
    return Sample(seed, kind, len(machines), scene(bodies, joints, sleep=rng.random() < 0.5))


def seed_range(text: str) -> range:
    """Reads `7` or `1-40`."""
    first, _, last = text.partition("-")
    seeds = range(int(first), int(last or first) + 1)
    if not seeds:
        raise ValueError(text)
    return seeds


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int)
    parser.add_argument("bodies", type=int, help="about the most that the scene may have")
    args = parser.parse_args()
    print(json.dumps(generate(args.seed, args.bodies).world))
