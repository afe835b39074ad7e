"""Times Lua rules for eight players against a step of the `match` workload."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

from workloads import match

PLATFORMER = Path(__file__).resolve().parents[2] / "examples/rules/platformer.lua"
# These show what the platformer's time is spent on.
SMALLER = {
    "input_only.lua": """return {before_step = function(game)
        for id = 1, 8 do
            game:control(id, 0) game:pressed(id, 0) game:pressed(id, 1) game:pressed(id, 2)
        end
    end}""",
    "empty.lua": "return {before_step = function() end}",
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules_bench")
    program = parser.parse_args().rules_bench
    world, ticks = match()
    print("| rules | commands a tick | rules µs | step µs | ratio | in nine rounds |")
    print("|---" * 6 + "|", flush=True)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "match.json").write_text(json.dumps(world))
        for file, text in SMALLER.items():
            (folder / file).write_text(text)
        for rules in (PLATFORMER, *(folder / file for file in SMALLER)):
            subprocess.run([program, rules, folder / "match.json", str(ticks)], check=True)


main()
