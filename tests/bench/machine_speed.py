"""Times generated machines beside a peer. A ratio above 1 means that the first is faster."""

from comparison import Timings, print_headings, print_row, summary, timing_parser
from machines import KIND_NAMES, UNREACHABLE_LOAD, generate, seed_range


def put_limits_out_of_reach(world):
    """The peer's `bench` breaks no joint, and both programs must do the same work."""
    for each in world["joints"]:
        for field in each.keys() & {"break_force", "break_torque"}:
            each[field] = UNREACHABLE_LOAD


def main():
    parser = timing_parser(__doc__)
    parser.add_argument("seeds", nargs="?", type=seed_range, default="1-60", help="as 7 or 1-60")
    parser.add_argument("--kind", choices=KIND_NAMES, help="skip the seeds of other kinds")
    parser.add_argument("--bodies", type=int, default=1000, help="about the most in a scene")
    parser.add_argument("--ticks", type=int, default=240)
    args = parser.parse_intermixed_args()

    samples = (generate(seed, args.bodies) for seed in args.seeds)
    by_kind: dict[str, dict[str, float]] = {}
    print_headings("scene", "joints", "step ms", "peer", "ratio", "p99 / mean")
    for sample in samples:
        if args.kind not in (None, sample.kind):
            continue
        put_limits_out_of_reach(sample.world)
        timings = Timings(args, sample.world, args.ticks)
        ratio = timings.ratio("step_ms")
        by_kind.setdefault(sample.kind, {})[f"seed {sample.seed}"] = ratio
        joints = len(sample.world["joints"])
        print_row([sample, joints, *timings.best("step_ms"), ratio, timings.p99_over_mean()])
    if not by_kind:
        parser.error(f"none of these seeds makes a {args.kind}")
    by_kind["all"] = {seed: ratio for kind in by_kind.values() for seed, ratio in kind.items()}
    print()
    for kind, ratios in by_kind.items():
        print(f"{kind}: {summary(ratios)}")


main()
