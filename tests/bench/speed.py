"""Times `bench` of two programs in turn. A ratio above 1 means that the first is faster."""

from comparison import Timings, print_headings, print_row, summary, timing_parser
from game_workloads import GAME_WORKLOADS
from workloads import WORKLOADS

GROUPS = {"engine": WORKLOADS, "games": GAME_WORKLOADS}


def measure(args, workload):
    timings = Timings(args, *workload())
    row = [workload.__name__, *timings.best("step_ms"), timings.ratio("step_ms")]
    row += [timings.p99_over_mean()]
    row += [*timings.best("step_ms", "hash_ms"), timings.ratio("step_ms", "hash_ms")]
    row += timings.best("save_ms", "restore_ms")
    print_row(row + [round(size / 1e3) for size in timings.best("snapshot_bytes")])
    return timings


def main():
    parser = timing_parser(__doc__)
    parser.add_argument("only", nargs="*", help="names of workloads, or `engine` or `games`")
    args = parser.parse_intermixed_args()
    known = {*GROUPS, *(workload.__name__ for group in GROUPS.values() for workload in group)}
    if unknown := set(args.only) - known:
        parser.error(f"no such workload: {', '.join(sorted(unknown))}")

    print_headings(
        *("workload", "step ms", "peer", "ratio", "p99 / mean", "step + hash ms", "peer", "ratio"),
        *("save + restore ms", "peer", "snapshot kB", "peer"),
    )
    results = {}
    for group, workloads in GROUPS.items():
        chosen = [w for w in workloads if not args.only or {group, w.__name__} & set(args.only)]
        if chosen:
            results[group] = {workload.__name__: measure(args, workload) for workload in chosen}
    if len(results) > 1:
        results["all"] = {name: each for group in results.values() for name, each in group.items()}
    print()
    for group, timings in results.items():
        for label, fields in (("step", ["step_ms"]), ("step + hash", ["step_ms", "hash_ms"])):
            ratios = {name: each.ratio(*fields) for name, each in timings.items()}
            print(f"{group}, {label}: {summary(ratios)}")


main()
