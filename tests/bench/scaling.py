"""Measures rigs and loose bodies at one size and at ten times it."""

import argparse
import math

from harness import Engine, body, box, joint, scene
from workloads import floor, stack


def link(index, x, y):
    return body(f"l{index}", x, y, box(0.25, 0.05, mask=0), mass=1)


def chain(count):
    """It starts level, and falls from a pivot at one end."""
    hinges = [
        joint("revolute", None, f"l{i - 1}" if i else None, f"l{i}", anchor=[i / 2, 0])
        for i in range(count)
    ]
    return scene([link(i, i / 2 + 0.25, 0) for i in range(count)], hinges)


def tree(count):
    """Each link hangs from the one at half its number."""

    def place(i):
        return [i / 2, -i.bit_length()]

    hinges = [
        joint("revolute", None, f"l{i // 2}" if i > 1 else None, f"l{i}", anchor=place(i))
        for i in range(1, count + 1)
    ]
    return scene([link(i, place(i)[0] + 0.25, place(i)[1]) for i in range(1, count + 1)], hinges)


def slab(count):
    """A square of blocks, each welded to its neighbours, that is held by one corner."""
    width = math.isqrt(count)

    def place(i):
        return [i % width / 2, i // width / 2]

    def weld(a, b):
        between = [(p + q) / 2 for p, q in zip(place(a), place(b), strict=True)]
        return joint("weld", None, f"l{a}", f"l{b}", anchor=between)

    blocks = [body(f"l{i}", *place(i), box(0.24, 0.24, mask=0), mass=1) for i in range(count)]
    across = [weld(i - 1, i) for i in range(count) if i % width]
    up = [weld(i - width, i) for i in range(width, count)]
    return scene(blocks, [*across, *up, joint("weld", None, None, "l0", anchor=[-0.25, 0])])


def piles(count):
    """Pyramids of 55 boxes."""
    boxes = [each for i in range(count // 55) for each in stack(10, 12 * i)]
    return scene([floor(count / 4), *boxes])


SIZES = [(chain, 1000), (tree, 1000), (slab, 100), (slab, 1000), (piles, 1045), (piles, 10_010)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    engine = Engine(parser.parse_args().program)
    print("| scene | bodies | step ms | at 10× | ratio | memory MB | at 10× | ratio |")
    print("|---" * 8 + "|")
    for make, count in SIZES:
        worlds = [make(count), make(10 * count)]
        runs = [[engine.output("bench", w, "--ticks", 40)[-1] for w in worlds] for _ in range(3)]
        cells = [make.__name__, f"{count:,}"]
        for field, unit in (("step_ms", 1), ("peak_memory_bytes", 1e6)):
            small, large = (min(run[size][field] for run in runs) / unit for size in (0, 1))
            cells += [f"{small:.3g}", f"{large:.3g}", f"{large / small:.1f}"]
        print(f"| {' | '.join(cells)} |", flush=True)


main()
