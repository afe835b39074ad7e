"""A scene with every shape, every joint under both solvers, and welded clusters.

It is big enough for two threads. It uses no trigonometry, so it is the same on every platform.
"""

SHAPES = [
    {"type": "circle", "radius": 0.25, "restitution": 0.4},
    {"type": "box", "half_extents": [0.25, 0.2]},
    {"type": "capsule", "a": [-0.12, 0], "b": [0.12, 0], "radius": 0.15, "rolling_resistance": 0.1},
    {"type": "polygon", "vertices": [[-0.2, -0.15], [0.2, -0.15], [0, 0.2]], "radius": 0.05},
]
DRIVE: dict = {"enable_motor": True, "motor_speed": 1.5, "max_motor_effort": 0.5}
LIMIT: dict = {"enable_limit": True, "lower": -0.3, "upper": 0.4}
SPRING: dict = {"enable_spring": True, "spring_hertz": 3, "spring_damping_ratio": 0.4}
JOINTS: list[dict] = [
    {"type": "distance", "max_length": 1.2, **SPRING},
    {"type": "revolute", **DRIVE, **LIMIT, **SPRING},
    {"type": "prismatic", "axis": [1, 2], **DRIVE, **LIMIT},
    {"type": "weld", "angular_spring_hertz": 4},
    {"type": "wheel", **DRIVE, **LIMIT, **SPRING},
    {"type": "motor", "max_force": 3, "max_torque": 1},
    {"type": "mouse", "max_force": 4},
    {"type": "filter"},
    {"type": "gear", "ratio": -1.5},
    {"type": "pulley", "ground_a": [0, 60], "ground_b": [9, 60], "ratio": 2, "slack": True},
    {"type": "ratchet", "tooth": 0.2, "constraint_hertz": 20},
    {"type": "line", "axis": [1, -1], "lower": -0.2, "upper": 0.3},
]


def body(name, x, y, index, **more):
    return {"name": name, "position": [x, y], "shapes": [SHAPES[index % len(SHAPES)]], **more}


def yard():
    bowl = [[-16, 20], [-16, 0.5], [-8, 0], [0, 0.3], [8, 0], [16, 0.5], [16, 20]]
    fixtures = [
        {"type": "chain", "vertices": bowl},
        {"type": "segment", "a": [-4, 0.8], "b": [-1, 0.6], "surface_speed": 2},
        {"type": "circle", "center": [5, 2], "radius": 1, "sensor": True},
        {"type": "circle", "center": [-12, 0.4], "radius": 0.3, "restitution": 1.2},
    ]
    pile = [body(f"p{i}", i % 50 * 0.6 - 15, 1.2 + i // 50 * 0.52, i * 7 // 3) for i in range(800)]
    return [
        {"type": "static", "shapes": fixtures},
        {**body("paddle", 0, 0.7, 1, spin=2), "type": "kinematic"},
        body("shot", -10, 18, 0, velocity=[40, -120], bullet=True),
        *pile,
    ]


def mesh(size):
    """It asks to be cheap, so it is iterated with all that hangs from it."""
    knots = [body(f"k{i}", 30 + i % size, 30 - i // size, 0) for i in range(size * size)]
    ties: list[dict] = [{"type": "revolute", "body_b": "k0", "anchor": [30, 30]}]
    ties[0]["solver"] = "cheap"
    for i in range(size * size):
        for step in [1] * (i % size < size - 1) + [size] * (i + size < size * size):
            ties.append({"type": "revolute", "body_a": f"k{i}", "body_b": f"k{i + step}"})
            ties[-1]["anchor"] = [30.25 + i % size, 29.75 - i // size]
    return knots, ties


def cart(name, x, y, solver):
    """Welded blocks, with loops and a branch, on two wheels."""
    places = [(x + i % 4 * 0.6, y + i // 4 * 0.6) for i in range(9)]
    bodies = [body(f"{name}{i}", *at, i, mass=1 + i % 3) for i, at in enumerate(places)]
    pairs = [(i, i + 1) for i in (0, 1, 2, 4, 5, 6)] + [(i, i + 4) for i in range(5)]
    joints: list[dict] = []
    for a, b in pairs:
        ends = {"body_a": f"{name}{a}", "body_b": f"{name}{b}"}
        joints.append({"type": "weld", "name": f"{name}{a}_{b}", **ends, "anchor": [*places[b]]})
    for i in (0, 3):
        hub = [places[i][0], y - 0.6]
        bodies.append(body(f"{name}w{i}", hub[0], hub[1], 0, mass=2))
        ends = {"body_a": f"{name}{i}", "body_b": f"{name}w{i}"}
        joints.append({"type": "wheel", **ends, "anchor": hub, "solver": solver, **DRIVE, **SPRING})
    return bodies, joints


def sampler():
    size = 20
    knots, joints = mesh(size)
    bodies = [*yard(), *knots]
    for i in range(size * len(JOINTS) // 2):
        kind, place = JOINTS[i % len(JOINTS)], i * 3
        x, y = 30.5 + place % size, 29.5 - place // size
        bodies.append(body(f"m{i}", x, y, i, spin=i % 5 - 2))
        joints.append({**kind, "body_a": f"k{place}", "body_b": f"m{i}", "anchor": [x - 0.1, y]})
    for i, kind in enumerate(JOINTS * 2):
        bodies.append(body(f"d{i}", i - 12, 11, i, mass=1 + i % 4 * 20))
        ends = {"body_b": f"d{i}", **({"body_a": f"d{i - 1}"} if i else {})}
        joints.append({**kind, **ends, "name": f"j{i}", "anchor": [i - 12.5, 11]})
    for i, solver in enumerate(("auto", "exact", "cheap")):
        blocks, welds = cart(solver, 8 * i - 12, 12.5, solver)
        bodies += blocks
        joints += welds
    script = [
        {"tick": 20, "op": "explode", "center": [8, 2], "radius": 2, "impulse_per_meter": 3},
        {"tick": 40, "op": "set_joint", "joint": "j1", "break_force": 1},
        {"tick": 45, "op": "set_joint", "joint": "auto4_8", "break_force": 0},
        {"tick": 48, "op": "destroy_body", "body": "exact5"},
        {"tick": 50, "op": "set_body", "body": "p7", "position": [0, 15], "mass": 30},
        {"tick": 60, "op": "destroy_body", "body": "p100"},
        {"tick": 70, "op": "apply_force", "body": "d5", "force": [300, 0], "point": [0, 0]},
        {"tick": 75, "op": "set_world", "friction_mix": "mean", "restitution_mix": "product"},
        {"tick": 80, "op": "set_world", "sleep_speed": 0.2, "sleep_seconds": 0.1},
    ]
    return {"bodies": bodies, "joints": joints, "script": script}
