"""Machines as players build them, at any size. They use only what the Box2D runner supports.

Each function adds about `size` bodies to a Machine. Every joint starts closed, every spring starts
at rest, and no two shapes that can collide overlap, so a machine holds no hidden energy.
"""

import math
import random
from typing import Any

from harness import G, Json, body, box, capsule, circle, joint, limit, motor, spring

Point = tuple[float, float]
LARGEST_MASS_RATIO = 1000


def log_uniform(rng: random.Random, low: float, high: float) -> float:
    return low * (high / low) ** rng.random()


def between(a: Point, b: Point) -> Point:
    return (a[0] + b[0]) / 2, (a[1] + b[1]) / 2


class Machine:
    """Bodies of one centred shape each, and their joints. A joint to None is to the fixed world."""

    def __init__(self, rng: random.Random, number: int, powered: bool, anchored: bool) -> None:
        self.rng = rng
        self.number = number
        #: Whether it may have motors that drive, and joints to the fixed world.
        self.powered, self.anchored = powered, anchored
        self.bodies: list[Json] = []
        self.joints: list[Json] = []
        self.lightest = log_uniform(rng, 0.1, 10)
        self.mass_ratio = log_uniform(rng, 1, LARGEST_MASS_RATIO)
        # Most machines are of like parts and a payload. The rest mix masses all through.
        self.part_ratio = self.mass_ratio if rng.random() < 0.25 else min(self.mass_ratio, 2)

    def add(self, at: Point, shape: Json, payload: bool = False, **more: Any) -> Json:
        ratio = self.mass_ratio if payload else log_uniform(self.rng, 1, self.part_ratio)
        name = f"m{self.number}b{len(self.bodies)}"
        self.bodies.append(body(name, *at, shape, mass=self.lightest * ratio, **more))
        return self.bodies[-1]

    def add_bar(self, a: Point, b: Point, radius: float = 0.05, **more: Any) -> Json:
        shape = capsule(math.dist(a, b) / 2, radius, **more)
        return self.add(between(a, b), shape, angle=math.atan2(b[1] - a[1], b[0] - a[0]))

    def join(self, kind: str, a: Json | None, b: Json, at: Point | None, **more: Any) -> None:
        """With no point, the joint runs between the two bodies' centres."""
        anchor = {"anchor": list(at)} if at else {}
        name = f"m{self.number}j{len(self.joints)}"
        self.joints.append(joint(kind, name, a["name"] if a else None, b["name"], **anchor, **more))

    def group(self) -> Json:
        """The field that keeps shapes of this machine from colliding with each other."""
        return {"group": -1 - self.number}

    def weight(self) -> float:
        return G * sum(each["mass"] for each in self.bodies)

    def drive(self, speed: float, effort: float) -> Json:
        return motor(speed, effort) if self.powered else {}

    def suspension(self) -> Json:
        return spring(self.rng.uniform(3, 12), self.rng.uniform(0.3, 1))


def welded_blocks(machine: Machine, columns: int, rows: int, **weld: Any) -> list[list[Json]]:
    """Returns them by column. Each is welded to its neighbours."""
    shape = box(0.24, 0.24, **(machine.group() if machine.rng.random() < 0.5 else {}))
    grid = [[machine.add((i / 2, j / 2), shape) for j in range(rows)] for i in range(columns)]
    for i in range(columns):
        for j in range(rows):
            if i:
                machine.join("weld", grid[i - 1][j], grid[i][j], (i / 2 - 0.25, j / 2), **weld)
            if j:
                machine.join("weld", grid[i][j - 1], grid[i][j], (i / 2, j / 2 - 0.25), **weld)
    return grid


def hinged_bars(machine: Machine, points: list[Point], hinge: Json, **shape: Any) -> list[Json]:
    bars = [machine.add_bar(a, b, **shape) for a, b in zip(points, points[1:], strict=False)]
    for a, b, at in zip(bars, bars[1:], points[1:], strict=False):
        machine.join("revolute", a, b, at, **hinge)
    return bars


def vehicle(machine: Machine, size: int) -> None:
    """Cars of welded blocks or of one piece, on sprung or plain axles, and hitched in a train."""
    rng = machine.rng
    sprung, speed = rng.random() < 0.7, rng.choice([-1, 1]) * rng.uniform(4, 15)
    axles: list[tuple[Json, float]] = []
    if size >= 8 and rng.random() < 0.7:
        rows = max(1, round(math.sqrt(size / rng.uniform(3, 10))))
        columns = max(3, size // rows - 1)
        grid = welded_blocks(machine, columns, rows)
        axles = [(grid[i][0], i / 2) for i in range(0, columns, 2 if columns < 7 else 3)]
        top = (columns // 2 / 2, rows / 2)
        cargo = machine.add(top, box(0.24, 0.24), payload=True)
        machine.join("weld", grid[columns // 2][-1], cargo, (top[0], top[1] - 0.25))
    else:
        ahead = None
        for i in range(max(1, size // 3)):
            car = machine.add((3 * i, 0), box(1.3, 0.24), payload=i == 0)
            axles += [(car, 3 * i - 0.9), (car, 3 * i + 0.9)]
            if ahead:
                machine.join("revolute", ahead, car, (3 * i - 1.5, 0), **limit(-0.7, 0.7))
            ahead = car
    wheels = [machine.add((x, -0.75), circle(0.42, friction=1.2)) for _, x in axles]
    drive = machine.drive(speed, 0.3 * machine.weight() / len(wheels))
    travel = {"axis": [0, 1], **machine.suspension(), **limit(-0.2, 0.2)} if sprung else {}
    for (frame, x), wheel in zip(axles, wheels, strict=True):
        machine.join("wheel" if sprung else "revolute", frame, wheel, (x, -0.75), **travel, **drive)


def scissor_lift(machine: Machine, size: int) -> None:
    base = machine.add((0.8, -0.2), box(1.5, 0.1, **machine.group()), payload=True)
    stages = []
    for i in range(max(1, size // 2)):
        low, high = 0.6 * i, 0.6 * (i + 1)
        rising = machine.add_bar((0, low), (1.6, high), **machine.group())
        falling = machine.add_bar((0, high), (1.6, low), **machine.group())
        machine.join("revolute", rising, falling, (0.8, low + 0.3), **limit(-0.5, 0.5))
        stages.append((rising, falling))
        if i:
            machine.join("revolute", stages[i - 1][1], rising, (0, low))
            machine.join("revolute", stages[i - 1][0], falling, (1.6, low))
    machine.join("revolute", base, stages[0][0], (0, 0), **machine.drive(0.3, machine.weight()))
    machine.join("line", base, stages[0][1], (1.6, 0), axis=[1, 0], lower=-1, upper=1)


def crank_and_rockers(machine: Machine, size: int) -> None:
    """A row of four-bar linkages, each of which moves the next, and a piston at the end."""
    count, apart = max(1, size // 2 - 1), machine.group()
    frame = machine.add((0.75 * count + 0.75, -0.7), box(0.75 * count + 1.5, 0.1, **apart), True)
    tip: Point = (0, 0.3)
    crank = lever = machine.add_bar((0, 0), tip, **apart)
    for i in range(1, count + 1):
        top = (1.5 * i, 1.0)
        coupler = machine.add_bar(tip, top, **apart)
        rocker = machine.add_bar((1.5 * i, 0), top, **apart)
        machine.join("revolute", lever, coupler, tip)
        machine.join("revolute", coupler, rocker, top)
        machine.join("revolute", frame, rocker, (1.5 * i, 0))
        lever, tip = rocker, top
    piston = machine.add((tip[0] + 1.5, 0.5), box(0.2, 0.15, **apart))
    machine.join("distance", lever, piston, None)
    machine.join("prismatic", frame, piston, (tip[0] + 1.5, 0.5), axis=[1, 0])
    machine.join("revolute", frame, crank, (0, 0), **machine.drive(3, machine.weight()))


def truss(machine: Machine, size: int) -> None:
    """Triangles of rods between round nodes, with a load at the far end."""
    count = max(3, size)
    nodes = [machine.add((0.6 * i, i % 2), circle(0.12), i == count - 1) for i in range(count)]
    for i, node in enumerate(nodes):
        for earlier in nodes[max(0, i - 2) : i]:
            machine.join("distance", earlier, node, None)
        if machine.anchored and i < 2:
            machine.join("revolute", None, node, (0.6 * i, i % 2))


def linkage(machine: Machine, size: int) -> None:
    machine.rng.choice([scissor_lift, crank_and_rockers, truss])(machine, size)


def track(machine: Machine, size: int) -> None:
    """A hull whose sprockets run in a loop of links."""
    sprockets, radius = max(2, round(size / 10)), 0.48
    straight, bend = 1.4 * (sprockets - 1), math.pi * radius
    hull = machine.add((straight / 2, 0.95), box(straight / 2 + 0.2, 0.25), payload=True)
    wheels = [machine.add((1.4 * i, 0), circle(0.4, friction=2)) for i in range(sprockets)]

    def along(distance: float) -> Point:
        """The upper half of the loop is the lower half, turned about the middle."""
        upper, distance = divmod(distance, straight + bend)
        angle = max(0, distance - straight) / radius
        x, y = min(distance, straight) + radius * math.sin(angle), -radius * math.cos(angle)
        return (straight - x, -y) if upper else (x, y)

    length = 2 * (straight + bend)
    count = round(length / machine.rng.uniform(0.25, 0.33))
    points = [along(i * length / count) for i in range(count)]
    links = hinged_bars(machine, [*points, points[0]], {}, friction=1.5)
    machine.join("revolute", links[-1], links[0], points[0])
    drive = machine.drive(machine.rng.uniform(-8, 8), 0.3 * machine.weight() / sprockets)
    for i, wheel in enumerate(wheels):
        machine.join("revolute", hull, wheel, (1.4 * i, 0), **drive)


def soft_ring(machine: Machine, size: int) -> None:
    """A tyre or a blob: a rim on sprung spokes, or one that is held round by its own springs."""
    count, soft = max(4, size - 1), machine.suspension()
    radius = max(0.6, 0.4 * count / math.tau)
    turns = [i * math.tau / count for i in range(count)]
    points = [(radius * math.cos(turn), radius * math.sin(turn)) for turn in turns]
    style = machine.rng.choice(["spokes", "hinges", "welds"])
    if style == "spokes":
        hub = machine.add((0, 0), circle(0.25), payload=True)
        rim = [machine.add(point, circle(0.15)) for point in points]
        for i, bead in enumerate(rim):
            machine.join("distance", rim[i - 1], bead, None)
            machine.join("distance", hub, bead, None, **soft)
        return
    rim = [machine.add_bar(points[i - 1], points[i], 0.08) for i in range(count)]
    bendy = {"angular_spring_hertz": soft["spring_hertz"], "angular_spring_damping_ratio": 0.7}
    kind, fields = ("revolute", soft) if style == "hinges" else ("weld", bendy)
    for i in range(count):
        machine.join(kind, rim[i - 1], rim[i], points[i - 1], **fields)


def wall(machine: Machine, size: int) -> None:
    """Welded blocks, with a ball thrown at them."""
    rng = machine.rng
    columns = min(size, max(1, round(math.sqrt(size * log_uniform(rng, 0.1, 10)))))
    rows = max(2 if columns == 1 else 1, size // columns)
    springy = {"angular_spring_hertz": rng.uniform(5, 30), "angular_spring_damping_ratio": 1}
    grid = welded_blocks(machine, columns, rows, **(springy if rng.random() < 0.15 else {}))
    if machine.anchored:
        for i in range(rng.choice([1, columns])):
            machine.join("weld", None, grid[i][0], (i / 2, -0.25))
    machine.add((-1.5, rows / 2), circle(0.4), payload=True, velocity=[rng.uniform(3, 12), 0])


def rope(machine: Machine, size: int) -> None:
    """It starts level, and swings or falls."""
    count, pitch = max(1, size - 1), machine.rng.uniform(0.25, 0.5)
    links = hinged_bars(machine, [(pitch * i, 0) for i in range(count + 1)], {}, radius=0.06)
    bob = machine.add((pitch * count + 0.25, 0), circle(0.25), payload=True)
    machine.join("revolute", links[-1], bob, (pitch * count, 0))
    if machine.anchored:
        machine.join("revolute", None, links[0], (0, 0))


def bridge(machine: Machine, size: int) -> None:
    """Planks that sag between two banks, with crates dropped on them."""
    count = max(2, size * 7 // 8)
    sag = machine.rng.uniform(0.02, 0.15) * 0.6 * count
    points = [(0.6 * i, -4 * sag * i / count * (1 - i / count)) for i in range(count + 1)]
    planks = hinged_bars(machine, points, {}, radius=0.1)
    if machine.anchored:
        machine.join("revolute", None, planks[0], points[0])
        machine.join("revolute", None, planks[-1], points[-1])
    for x, y in points[count // 2 % 8 :: 8]:
        machine.add((x, y + 1), box(0.35, 0.35), payload=True)


def ragdoll(machine: Machine, size: int) -> None:
    """A spine with pairs of limbs, on limited hinges with friction. A large one is a centipede."""
    pairs = max(2, size // 10)
    bones = max(1, round(size / pairs - 1) // 2)
    friction = motor(0, 0.2 * machine.lightest) if machine.rng.random() < 0.7 else {}
    hinge = {**limit(-0.8, 0.8), **friction}
    shape = {"radius": 0.08, **machine.group()}
    spine = hinged_bars(machine, [(0, 0.4 * i) for i in range(pairs + 1)], hinge, **shape)
    head = machine.add((0, 0.4 * pairs + 0.15), circle(0.15, **machine.group()), payload=True)
    machine.join("revolute", spine[-1], head, (0, 0.4 * pairs), **hinge)
    for i, vertebra in enumerate(spine):
        for side in (-1, 1):
            points = [(side * 0.2 * k, 0.4 * i + 0.1 - 0.25 * k) for k in range(bones + 1)]
            limb = hinged_bars(machine, points, hinge, **shape)
            machine.join("revolute", vertebra, limb[0], points[0], **hinge)


def join_at_random(machine: Machine, a: Json, b: Json, weld_share: float) -> None:
    rng, at = machine.rng, between(a["position"], b["position"])
    kinds = ["revolute", "revolute", "prismatic", "wheel", "distance"]
    kind = "weld" if rng.random() < weld_share else rng.choice(kinds)
    fields: Json = {}
    if kind in ("prismatic", "wheel"):
        fields |= {"axis": rng.choice([[1, 0], [0, 1], [1, 1]]), **limit(-0.2, 0.2)}
    if kind == "revolute" and rng.random() < 0.5:
        fields |= limit(-rng.random(), rng.random())
    if kind == "wheel" or (kind in ("revolute", "distance") and rng.random() < 0.3):
        fields |= machine.suspension()
    if kind in ("revolute", "prismatic", "wheel") and rng.random() < 0.3:
        fields |= machine.drive(rng.uniform(-3, 3), 2 * G * min(a["mass"], b["mass"]))
    machine.join(kind, a, b, None if kind == "distance" else at, **fields)


def assembly(machine: Machine, size: int) -> None:
    """Parts that grow over a grid, tied by joints of any kind. Some neighbours close loops."""
    rng = machine.rng
    weld_share, loop_share = rng.random(), rng.choice([0, 0.1, 0.5])
    apart = machine.group() if rng.random() < 0.5 else {}
    shapes = [box(0.22, 0.22, **apart), circle(0.24, **apart), capsule(0.14, 0.1, **apart)]
    parts: dict[tuple[int, int], Json] = {}
    frontier = [(0, 0)]
    for index in range(size):
        i, j = cell = frontier.pop(rng.randrange(len(frontier)))
        part = parts[cell] = machine.add((0.6 * i, 0.6 * j), rng.choice(shapes), index == 0)
        around = [(i - 1, j), (i + 1, j), (i, j - 1), (i, j + 1)]
        rng.shuffle(around)
        for rank, neighbour in enumerate(parts[each] for each in around if each in parts):
            if rank == 0 or rng.random() < loop_share:
                join_at_random(machine, neighbour, part, weld_share)
        frontier += [each for each in around if each not in parts and each not in frontier]


KINDS = [vehicle, linkage, track, soft_ring, wall, rope, bridge, ragdoll, assembly]
#: How often a machine that stands alone is tied to the fixed world.
ANCHORED_SHARE = {linkage: 0.3, wall: 0.5, rope: 0.7, bridge: 1}
