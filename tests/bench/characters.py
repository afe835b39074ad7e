"""Times 300 characters on a tile map against 300 plain capsules on the same map."""

from __future__ import annotations

import argparse
import random

from harness import Engine, Json, at, body, box, scene

COUNT, SPACING, TICKS, SPEED = 300, 40, 300, 6
ROCK: Json = {"symbol": "#", "shapes": [box(0.5, 0.5, center=[0.5, 0.5])]}
KINDS: list[Json] = [
    ROCK,
    {**ROCK, "symbol": "%"},
    {"symbol": "/", "shapes": [{"type": "polygon", "vertices": [[0, 0], [1, 0], [1, 0.5]]}]},
    {"symbol": "=", "shapes": [box(0.5, 0.25, center=[0.5, 0.25])]},
    {"symbol": "\\", "shapes": [{"type": "polygon", "vertices": [[0, 0], [1, 0], [0, 0.5]]}]},
    {"symbol": "_", "shapes": [box(0.5, 0.1, center=[0.5, 0.1])]},
]
#: The ground and what lies on it, repeated along the map.
MAPS = {
    "level": ("#", "."),
    "level, no two tiles alike": ("#%", "."),
    "ramps": ("#", ".../==\\..."),
    "steps": ("#", "...___.."),
}


def level(ground: str, top: str) -> Json:
    width = COUNT * SPACING + SPACING
    rows = [(pattern * width)[:width] for pattern in (top, ground, "#")]
    return {"position": [0, -2], "tile_map": {"rows": rows, "kinds": KINDS}}


def crowd(tiles: Json, characters: bool, speed: float, jumps: bool) -> Json:
    """Capsules have no friction and are kept at the speed, as a game would keep them."""
    rng = random.Random(1)
    shape = {"type": "capsule", "a": [0, -0.5], "b": [0, 0.5], "radius": 0.3, "friction": 0}
    kind: Json = {"character": {"speed": SPEED}} if characters else {"fixed_rotation": True}
    bodies, script = [tiles], []
    for i in range(COUNT):
        name = f"b{i}"
        bodies.append(body(name, SPACING * i + rng.uniform(1, 2), 0.8, shape, **kind))
        beats = range(rng.randrange(30), TICKS, 30) if speed else []
        for count, tick in enumerate(beats):
            jump = jumps and count % 3 == 1
            if characters:
                script.append(at(tick, "move_character", body=name, move=1, jump=jump))
            else:
                script.append(at(tick, "set_body", body=name, velocity=[speed, 5 * jump]))
    return scene(bodies, script=sorted(script, key=lambda each: each["tick"]))


def bench(engine: Engine, world: Json) -> float:
    report = engine.output("bench", world, "--ticks", TICKS)[-1]
    return float(1000 * (report["step_ms"] + report["hash_ms"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    engine = Engine(parser.parse_args().program)
    rows = [("standing", "level", 0, False), ("running and jumping", "level", SPEED, True)]
    rows += [("running", name, SPEED, False) for name in MAPS]
    print("| doing | map | characters µs | capsules µs | ratio |\n" + "|---" * 5 + "|")
    for doing, name, speed, jumps in rows:
        worlds = [crowd(level(*MAPS[name]), kind, speed, jumps) for kind in (True, False)]
        turns = [[bench(engine, world) for world in worlds] for _ in range(5)]
        ours, plain = (min(turn[side] for turn in turns) for side in (0, 1))
        print(f"| {doing} | {name} | {ours:.0f} | {plain:.0f} | {ours / plain:.2f} |", flush=True)


if __name__ == "__main__":
    main()
