"""Rigs that iterative solvers stretch, shake or tear. Default settings: 60 Hz, 4 substeps."""

import math

from harness import G, below, body, box, case, circle, joint, limit, main, motor, near, scene


def worst_gap(trace):
    return max(
        j["linear_separation"] for record in trace.records for j in record["joints"].values()
    )


def heavy_chain(end_mass, angle=0.0):
    """Twenty hinged 1 kg links, 0.5 m each, from a fixed pivot to a disc."""

    def along(distance):
        return [distance * math.cos(angle), distance * math.sin(angle)]

    links = [
        body(f"l{i}", *along(0.25 + i / 2), box(0.25, 0.05, group=-1), mass=1, angle=angle)
        for i in range(20)
    ]
    bodies = [*links, body("l20", *along(10), circle(0.25, group=-1), mass=end_mass)]
    return scene(
        bodies,
        [
            joint("revolute", f"j{i}", f"l{i - 1}" if i else None, f"l{i}", anchor=along(i / 2))
            for i in range(21)
        ],
    )


@case("stiffness")
def chain_swings_a_heavy_weight(run):
    for mass in (1, 100, 1000):
        trace = run(heavy_chain(mass), 600)
        yield below(f"worst gap with {mass} kg", worst_gap(trace), 3e-4)
        masses = {**{f"l{i}": 1 for i in range(20)}, "l20": mass}
        energy = [
            sum(
                m
                * (
                    G * r["bodies"][n]["position"][1]
                    + math.hypot(*r["bodies"][n]["velocity"]) ** 2 / 2
                )
                for n, m in masses.items()
            )
            for r in trace.records
        ]
        available = G * (100 + 10 * mass)
        yield below("energy gained, as a share of the drop", max(energy) / available, 0.005)
        yield below("energy lost in 10 s", -energy[-1] / available, 0.37 if mass == 1 else 0.25)


@case("stiffness")
def hanging_chain_reads_its_weight_from_the_first_tick(run):
    loads = run(heavy_chain(100, -math.pi / 2), 30).series("j0", "force")
    yield below("worst error against 1,200 N", max(abs(load - 1200) for load in loads), 6)


@case("stiffness")
def welded_beam_does_not_sag(run):
    for tip in (1, 100):
        bodies = [
            body(f"b{i}", i + 0.5, 0, box(0.5, 0.125), mass=tip if i == 9 else 1) for i in range(10)
        ]
        welds = [
            joint("weld", f"j{i}", f"b{i - 1}" if i else None, f"b{i}", anchor=[i, 0])
            for i in range(10)
        ]
        trace = run(scene(bodies, welds), 600)
        yield below(f"worst sag with a {tip} kg tip", max(abs(y) for y in trace.y("b9")), 1e-3)
        moment = G * (40.5 + 9.5 * tip)
        yield near("root torque", trace.end("j0", "torque"), moment, moment / 200)


@case("stiffness")
def bridge_carries_a_truck(run):
    x = y = 0.0
    bodies, joints = [], []
    for i in range(40):
        angle = (i - 19.5) * 0.0125
        dx, dy = 0.5 * math.cos(angle), 0.5 * math.sin(angle)
        bodies.append(
            body(f"p{i}", x + dx / 2, y + dy / 2, box(0.25, 0.05, group=-1), mass=1, angle=angle)
        )
        joints.append(
            joint("revolute", f"j{i}", f"p{i - 1}" if i else None, f"p{i}", anchor=[x, y])
        )
        x, y = x + dx, y + dy
        if i == 19:
            truck = body("truck", x, y + 0.56, box(0.5, 0.5), mass=500)
    trace = run(
        scene([*bodies, truck], [*joints, joint("revolute", "j40", None, "p39", anchor=[x, y])]),
        600,
    )
    yield below("worst gap under 500 kg", worst_gap(trace), 2e-3)
    yield near(
        "truck's height over the middle plank",
        trace.y("truck")[-1] - trace.y("p19")[-1],
        0.58,
        0.06,
    )


@case("stiffness")
def truss_with_redundant_loops(run):
    """A cross-braced cantilever of rods: more constraints than freedoms."""
    nodes = {
        (i, j): body(
            f"n{i}_{j}",
            i,
            j,
            circle(0.05),
            mass=200 if (i, j) == (8, 0) else 1,
            fixed_rotation=True,
            **({"type": "static"} if i == 0 else {}),
        )
        for i in range(9)
        for j in (0, 1)
    }
    bars = [((i, a), (i + 1, b)) for i in range(8) for a in (0, 1) for b in (0, 1)] + [
        ((i, 0), (i, 1)) for i in range(1, 9)
    ]
    rods = [
        joint("distance", f"j{k}", nodes[a]["name"], nodes[b]["name"])
        for k, (a, b) in enumerate(bars)
    ]
    trace = run(scene(list(nodes.values()), rods), 600)
    yield below("worst sag under 200 kg", max(abs(y) for y in trace.y("n8_0")), 5e-3)


@case("stiffness")
def crane_arm_on_motors_and_limits(run):
    for name, hold in (("motors", motor(0, 1e6)), ("limits", limit(0, 1))):
        bodies = [
            body(f"b{i}", 2 * i + 1, 0, box(1, 0.1), mass=300 if i == 3 else 2) for i in range(4)
        ]
        hinges = [
            joint(
                "revolute", f"j{i}", f"b{i - 1}" if i else None, f"b{i}", anchor=[2 * i, 0], **hold
            )
            for i in range(4)
        ]
        trace = run(scene(bodies, hinges), 300)
        yield below(f"worst droop on {name}", max(abs(y) for y in trace.y("b3")), 0.01)
        yield near(
            "root torque, which includes them", trace.end("j0", "torque"), G * (18 + 7 * 300), 200
        )


@case("stiffness")
def welded_rotor_makes_no_energy(run):
    blades = [
        body(
            f"b{i}",
            10 * math.cos(i * math.pi / 2),
            10 * math.sin(i * math.pi / 2),
            box(5, 4),
            angle=i * math.pi / 2,
            velocity=[0, 1 if i == 0 else 0],
        )
        for i in range(4)
    ]
    welds = [
        joint(
            "weld",
            f"j{i}",
            "hub",
            f"b{i}",
            anchor=[5 * math.cos(i * math.pi / 2), 5 * math.sin(i * math.pi / 2)],
        )
        for i in range(4)
    ]
    trace = run(scene([body("hub", 0, 0, circle(5)), *blades], welds, gravity=[0, 0]), 600)
    yield below(
        "fastest blade, m/s",
        max(math.hypot(*v) for i in range(4) for v in trace.series(f"b{i}", "velocity")),
        1,
    )


@case("stiffness")
def pendulum_keeps_its_energy(run):
    trace = run(
        scene(
            [body("bob", 1, 0, circle(0.05))],
            [joint("revolute", "pin", None, "bob", anchor=[0, 0])],
        ),
        3600,
    )
    yield near("highest point in the last 3 s of a minute", max(trace.y("bob")[-180:]), 0, 0.01)


@case("stiffness")
def fast_spin_turns_as_far_as_it_says(run):
    trace = run(
        scene([body("w", 0, 0, circle(0.5), spin=300)], [joint("revolute", "axle", None, "w")]),
        60,
        1,
    )
    yield near("spin", trace.end("w", "spin"), 300, 0.01)
    yield near("angle after 1 s", trace.end("w", "angle"), 300, 0.01)
    hinge = joint("revolute", "axle", None, "w", **limit(-7, 7))
    yield near(
        "farthest turn against a stop past a full turn",
        max(run(scene([body("w", 0, 0, circle(0.5), spin=40)], [hinge]), 60).series("w", "angle")),
        7,
        0.02,
    )


if __name__ == "__main__":
    main()
