"""Times Lua rules for eight players against a step of the `match` workload."""

import argparse
import json
import subprocess
import tempfile

from workloads import match


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules_bench")
    program = parser.parse_args().rules_bench
    world, ticks = match()
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(world, file)
        file.flush()
        subprocess.run([program, file.name, str(ticks)], check=True)


main()
