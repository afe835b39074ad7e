"""Prints the widest gap of any joint in each jointed workload, for two programs.

A ratio below 1 means that the first is stiffer.
"""

import argparse
import math

from comparison import print_headings, print_row
from game_workloads import GAME_WORKLOADS
from harness import Engine
from workloads import WORKLOADS


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("peer")
    parser.add_argument("only", nargs="*", help="workload names")
    parser.add_argument("--every", type=int, default=5, help="ticks between two readings")
    args = parser.parse_intermixed_args()

    print_headings("workload", "joints", "worst gap mm", "peer", "ratio")
    for workload in [*WORKLOADS, *GAME_WORKLOADS]:
        if args.only and workload.__name__ not in args.only:
            continue
        world, ticks = workload()
        if not world["joints"]:
            continue
        # A record lists only what has a name.
        for index, each in enumerate(world["joints"]):
            each.setdefault("name", f"j{index}")
        own, peer = (
            1e3 * Engine(program)(world, ticks, args.every).worst_gap()
            for program in (args.program, args.peer)
        )
        ratio = own / peer if peer else math.inf if own else 1.0
        print_row([workload.__name__, len(world["joints"]), own, peer, ratio])


main()
