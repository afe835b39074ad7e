"""What the benchmarks that time Pawl beside a peer have in common."""

import argparse
import statistics
from collections.abc import Iterable

from harness import Engine, Json


def timing_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("program")
    parser.add_argument("peer")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--simd", default="auto", help="for the first program")
    parser.add_argument("--runs", type=int, default=3, help="the best of this many counts")
    return parser


class Timings:
    """What `bench` printed for one scene, with the two programs taking turns."""

    def __init__(self, args: argparse.Namespace, world: Json, ticks: int) -> None:
        flags = ["--ticks", ticks, "--threads", args.threads]
        self.own: list[Json] = []
        self.peer: list[Json] = []
        for _ in range(args.runs):
            self.own += Engine(args.program).output("bench", world, *flags, "--simd", args.simd)
            self.peer += Engine(args.peer).output("bench", world, *flags)

    def best(self, *fields: str) -> list[float]:
        """The least sum of these fields in a run: the program's, then the peer's."""
        sides = (self.own, self.peer)
        return [min(sum(run[field] for field in fields) for run in runs) for runs in sides]

    def ratio(self, *fields: str) -> float:
        """Above 1 if the program is faster than the peer."""
        own, peer = self.best(*fields)
        return peer / own

    def p99_over_mean(self) -> str:
        """Of the program's steps. Release 0.1.0 does not print its p99."""
        ratios = [run["step_p99_ms"] / run["step_ms"] for run in self.own if "step_p99_ms" in run]
        return f"{min(ratios):.1f}" if ratios else "-"


def print_row(cells: Iterable[object]) -> None:
    texts = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)


def print_headings(*headings: str) -> None:
    print_row(headings)
    print("|---" * len(headings) + "|")


def summary(ratios: dict[str, float]) -> str:
    worst = min(ratios, key=ratios.__getitem__)
    mean = statistics.geometric_mean(ratios.values())
    return f"geometric mean {mean:.2f}, worst {ratios[worst]:.2f} ({worst})"
