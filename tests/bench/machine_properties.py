"""Checks what must hold for any machine, on generated ones.

Every reading is finite, joints stay closed, a scene without motors gains no energy, and a break
limit that is never reached changes no pose and no load.
"""

import argparse
import copy
import math
import sys
from collections.abc import Iterator

from harness import Engine, G, Json, Result, Trace, below, equal
from machines import UNREACHABLE_LOAD, Sample, generate, seed_range

TICKS_BETWEEN_READINGS = 4
#: In metres. The shortest link is 0.25 m long, so a wider gap looks like a break.
WIDEST_GAP = 0.1
#: In joules for each kilogram. It is what lifting everything by 5 cm takes.
MOST_ENERGY_GAIN = 0.5


def inertia_per_kilogram(shape: Json) -> float:
    if shape["type"] == "box":
        return float(sum(half**2 for half in shape["half_extents"]) / 3)
    # A circle is a capsule of no length. A capsule is a rectangle and two half discs.
    half, radius = shape.get("b", [0])[0], shape["radius"]
    rectangle, disc = 4 * half * radius, math.pi * radius**2
    of_rectangle = (half**2 + radius**2) / 3
    of_disc = radius**2 / 2 + half**2 + 8 * half * radius / (3 * math.pi)
    return float((rectangle * of_rectangle + disc * of_disc) / (rectangle + disc))


def energy_gain(world: Json, trace: Trace) -> float:
    """The most for each kilogram. Springs start at rest, so leaving them out only lowers it."""
    bodies = [each for each in world["bodies"] if "mass" in each]
    inertias = [inertia_per_kilogram(each["shapes"][0]) for each in bodies]

    def gain(record: Json) -> float:
        total = 0.0
        for start, inertia in zip(bodies, inertias, strict=True):
            now = record["bodies"][start["name"]]
            speeds = [math.hypot(*each.get("velocity", [0, 0])) for each in (now, start)]
            kinetic = (speeds[0] ** 2 - speeds[1] ** 2 + inertia * now["spin"] ** 2) / 2
            total += start["mass"] * (kinetic + G * (now["position"][1] - start["position"][1]))
        return total

    return max(map(gain, trace.records)) / float(sum(each["mass"] for each in bodies))


def is_finite(record: Json) -> bool:
    bodies, joints = record["bodies"].values(), record["joints"].values()
    numbers = [n for b in bodies for n in (*b["position"], *b["velocity"], b["angle"], b["spin"])]
    numbers += [j[field] for j in joints for field in ("force", "torque", "linear_separation")]
    # JSON has no number for infinity or NaN, so they come as something else.
    return all(isinstance(n, int | float) and math.isfinite(n) for n in numbers)


def with_unreachable_limits_toggled(world: Json) -> Json:
    """Takes them from the joints that have one, and gives them to the joints that have none."""
    twin = copy.deepcopy(world)
    for each in twin["joints"]:
        limits = each.keys() & {"break_force", "break_torque"}
        if not limits:
            each["break_force"] = each["break_torque"] = UNREACHABLE_LOAD
        for field in limits:
            if each[field] == UNREACHABLE_LOAD:
                del each[field]
    return twin


def first_difference(a: Trace, b: Trace) -> int | None:
    """The tick of the first readings that differ. Hashes are left out, as they cover the limits."""
    for one, other in zip(a.records, b.records, strict=True):
        if any(one[part] != other[part] for part in ("bodies", "joints")):
            return int(one["tick"])
    return None


def check(run: Engine, sample: Sample, ticks: int) -> Iterator[Result]:
    trace = run(sample.world, ticks, TICKS_BETWEEN_READINGS)
    finite = all(map(is_finite, trace.records))
    yield equal("every reading is finite", finite, True)
    if not finite:
        return
    yield below("worst gap, m", trace.worst_gap(), WIDEST_GAP)
    if not sample.powered():
        yield below("energy gained, J/kg", energy_gain(sample.world, trace), MOST_ENERGY_GAIN)
    twin = run(with_unreachable_limits_toggled(sample.world), ticks, TICKS_BETWEEN_READINGS)
    yield equal("first tick that an unreachable limit changes", first_difference(trace, twin), None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("seeds", nargs="?", type=seed_range, default="1-20", help="as 7 or 1-20")
    parser.add_argument("--bodies", type=int, default=400, help="about the most in a scene")
    parser.add_argument("--ticks", type=int, default=120)
    parser.add_argument("-v", "--verbose", action="store_true", help="print what holds too")
    args = parser.parse_intermixed_args()

    failed = 0
    for seed in args.seeds:
        sample = generate(seed, args.bodies)
        try:
            results = list(check(Engine(args.program), sample, args.ticks))
        except RuntimeError as error:
            results = [(False, str(error))]
        failed += not all(ok for ok, _ in results)
        for ok, text in results:
            if args.verbose or not ok:
                print(f"{'ok  ' if ok else 'FAIL'} {sample}: {text}", flush=True)
    print(f"{len(args.seeds) - failed} passed, {failed} failed")
    if failed:
        print(f"`machines.py SEED {args.bodies}` prints a seed's scene.")
    sys.exit(1 if failed else 0)


main()
