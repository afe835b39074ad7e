"""Checks that no benchmark workload meets the budget, even if one player owns all that moves in it.

The quotas are the defaults, or the least that the workload fits in. It must end as it does when the
player is an admin, who has no budget.
"""

import argparse
import sys

from game_workloads import GAME_WORKLOADS
from harness import Engine, Json, at
from workloads import WORKLOADS


def owned(world: Json, role: str, share: float) -> Json:
    moving = [each for each in world["bodies"] if each.get("type") != "static"]
    created = [each for each in world.get("script", []) if each["op"] == "create_body"]
    script = [at(0, "join", player=1, role=role)]
    script += [at(0, "create_body", **each, owner=1) for each in moving]
    script += [at(0, "create_joint", **each, owner=1) for each in world["joints"]]
    script += [{**each, "sender": 1} for each in world.get("script", [])]
    bodies = max(1000, len(moving) + len(created))
    joints = max(1000, len(world["joints"]) + 1)
    shapes = max(4000, sum(len(each["shapes"]) for each in moving + created))
    default_budget = 10_000 * max(bodies, joints, shapes // 4)
    return {
        **world,
        "bodies": [each for each in world["bodies"] if each.get("type") == "static"],
        "joints": [],
        "script": script,
        "max_bodies_per_player": bodies,
        "max_joints_per_player": joints,
        "max_shapes_per_player": shapes,
        "max_work_per_player": 0 if share == 1 else int(share * default_budget),
    }


def outcome(engine: Engine, world: Json, ticks: int) -> Json:
    last = engine.output("run", world, "--ticks", ticks)[-1]
    return {field: last[field] for field in ("counts", "bodies", "joints", "events")}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("--ticks", type=int, default=10**6, help="the most to run of each")
    parser.add_argument("--share", type=float, default=1, help="of the default budget to allow")
    args = parser.parse_args()
    engine = Engine(args.program)
    failed = False
    for workload in [*WORKLOADS, *GAME_WORKLOADS]:
        world, ticks = workload()
        metered, free = (
            outcome(engine, owned(world, role, args.share), min(ticks, args.ticks))
            for role in ("player", "admin")
        )
        same = metered == free and free["counts"]["bodies"] >= len(world["bodies"])
        print(f"{workload.__name__}: {'same' if same else 'DIFFERS'}", flush=True)
        failed |= not same
    return 1 if failed else 0


sys.exit(main())
