"""Runs clang-tidy on every unit of a finished Ninja build, but for those that passed before.

A pass is remembered under a hash of all that could change it: the tool, its settings, the compile
command, and the contents of each file that Ninja saw the unit include.

The sources of a unity are pasted into one file, since some checks look only at the main file.
"""

import argparse
import functools
import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CONFIG = ROOT / ".clang-tidy"
PASSES = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "pawl" / "tidy"
TIDY = ["clang-tidy", "--quiet", f"--config-file={CONFIG}"]
TIDY += ["--extra-arg=-Wno-unknown-warning-option"]
INCLUDE = re.compile(r'^#include "(.+)"', re.MULTILINE)


@dataclass
class Unit:
    target: str
    file: Path
    command: str
    #: Empty if Ninja does not know them.
    inputs: list[Path]
    #: For a pasted file, where each of its lines came from.
    origins: list[str]


def output_of(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@functools.cache
def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def read_inputs(build: Path) -> dict[Path, list[Path]]:
    inputs = {}
    for block in output_of("ninja", "-C", str(build), "-t", "deps").split("\n\n"):
        heading, *lines = block.splitlines() or [""]
        files = [Path(os.path.normpath(build / line.strip())) for line in lines]
        if files and heading.endswith("(VALID)"):
            inputs[files[0]] = sorted(files[1:] if files[0].parent.name == "Unity" else files)
    return inputs


def paste(unity: Path, into: Path) -> list[str]:
    """Returns the origin of each line."""
    lines, origins = [], []
    for source in map(Path, INCLUDE.findall(unity.read_text())):
        for number, line in enumerate(source.read_text().splitlines(), 1):
            include = INCLUDE.match(line)
            beside = include and (source.parent / include[1]).exists()
            lines.append(line.replace('"', f'"{source.parent}/', 1) if beside else line)
            origins.append(f"{source}:{number}")
    into.write_text("\n".join(lines) + "\n")
    return origins


def prepare_units(build: Path) -> list[Unit]:
    """Writes the pasted files and a compile database into BUILD/tidy."""
    folder, inputs, units = build / "tidy", read_inputs(build), []
    folder.mkdir(exist_ok=True)
    entries = json.loads((build / "compile_commands.json").read_text())
    for entry in entries:
        file = Path(entry["file"]).resolve()
        target = re.findall(r"CMakeFiles/(\w+)\.dir/", entry["command"])[0]
        unit = Unit(target, file, entry["command"], inputs.get(file, []), [])
        if file.parent.name == "Unity":
            unit.file = folder / f"{target}{file.suffix}"
            unit.origins = paste(file, unit.file)
            entry["command"] = entry["command"].replace(entry["file"], str(unit.file))
            entry["file"] = str(unit.file)
        units.append(unit)
    (folder / "compile_commands.json").write_text(json.dumps(entries))
    return units


def pass_marker(tool: str, unit: Unit) -> Path | None:
    if not unit.inputs or not all(file.exists() for file in unit.inputs):
        return None
    parts = [tool, unit.command] + [f"{file} {digest(file)}" for file in (CONFIG, *unit.inputs)]
    # Clones in different folders share their passes.
    text = "\n".join(parts).replace(str(ROOT), "")
    return PASSES / hashlib.sha256(text.encode()).hexdigest()


def check(tidy: list[str], build: Path, unit: Unit, marker: Path | None) -> bool:
    command = [*tidy, "-p", str(build / "tidy"), str(unit.file)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        report = done.stdout + done.stderr
        if unit.origins:
            place = re.escape(str(unit.file)) + r":(\d+)"
            report = re.sub(place, lambda line: unit.origins[int(line[1]) - 1], report)
        print(f"{report}FAILED {unit.target}", flush=True)
    elif marker:
        marker.touch()
    return done.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("targets", nargs="*", help="only these")
    parser.add_argument("--quick", action="store_true", help="skip the static analyser")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    args = parser.parse_args()

    build = args.build.resolve()
    units = [u for u in prepare_units(build) if not args.targets or u.target in args.targets]
    tidy = [*TIDY, "--checks=-clang-analyzer-*"] if args.quick else TIDY
    # The longest come first, so that the last ones fill the cores evenly.
    units.sort(key=lambda unit: -len(unit.origins))
    tool = " ".join(tidy) + output_of(tidy[0], "--version").split("Host CPU")[0]
    PASSES.mkdir(parents=True, exist_ok=True)
    markers = [(unit, pass_marker(tool, unit)) for unit in units]
    due = [(unit, marker) for unit, marker in markers if not (marker and marker.exists())]
    print(f"clang-tidy: {len(due)} of {len(units)} units to check", flush=True)
    with ThreadPoolExecutor(args.jobs) as pool:
        passed = list(pool.map(lambda each: check(tidy, build, *each), due))
    return 0 if units and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
