"""Checks that sim/'s folders depend one way, in the order that docs/engine.md lists them."""

import re
import sys
from pathlib import Path

root = Path(sys.argv[1])
manual = (root / "docs/engine.md").read_text()
layers = ["include", *re.findall(r"^\| `(\w+)/` \|", manual, re.MULTILINE)]
ranks = {layer: rank for rank, layer in enumerate(layers)}
ranks |= {"pawl": ranks["include"], "simulation.hpp": ranks["state"]}

faults = []
for source in sorted((root / "sim").rglob("*.[ch]pp")):
    path = source.relative_to(root / "sim")
    for header in re.findall(r'^#include "(.+)"', source.read_text(), re.MULTILINE):
        if ranks[Path(header).parts[0]] > ranks[path.parts[0]]:
            faults.append(f"sim/{path} includes {header}, from a later layer")
sys.exit("\n".join(faults) or 0)
