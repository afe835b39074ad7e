"""Replays the golden journals under every compiler, SIMD width, platform and host mode.

Run it through `.ci/run determinism` or `.ci/run matrix`, which install the tools and set up wine.
Arguments pick builds by name. docs/determinism.md lists what it covers.
"""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import permutations
from pathlib import Path

RELEASE = Path("build/release")
WORK = Path("build/matrix")
DIFFERS, NO_SUCH_SIMD = 1, 3
PLAY_SECONDS = 1200

NARROW = ["simd=scalar", "simd=sse2"]
EVERY_WIDTH = [*NARROW, "simd=avx2", "simd=avx512"]
FLUSHING = "host=flush_to_zero workers=3"
EVERY_MODE = [FLUSHING, "host=upward workers=2", "host=downward", "host=toward_zero workers=4"]


class Failure(Exception):
    pass


def output_of(*command):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode != 0:
        raise Failure(f"{' '.join(map(str, command))} failed:\n{done.stdout}")
    return done.stdout


def symbols(*arguments):
    """LLVM's nm reads the objects of every platform."""
    lines = output_of("llvm-nm-19", "--format=just-symbols", *arguments).splitlines()
    return {line.split("@")[0].removeprefix("__imp_") for line in lines}


@dataclass
class Build:
    """The release build, as the test stage left it."""

    name: str
    ways: list[str]

    def make(self):
        """Returns the engine's library, and the command that plays journals."""
        return RELEASE / "sim/libpawl_sim.a", [RELEASE / "bin/play_journals"]


@dataclass
class EngineBuild(Build):
    """The engine compiled again, and linked to the rest of the release build."""

    compiler: str
    flags: str

    def make(self):
        folder = WORK / self.name
        settings = {
            "CMAKE_CXX_COMPILER": self.compiler,
            "PAWL_SIM_OPTIMIZATION": self.flags.replace(" ", ";"),
            "PAWL_BUILD_SERVER": "OFF",
            "PAWL_BUILD_CLIENT": "OFF",
        }
        definitions = [f"-D{name}={value}" for name, value in settings.items()]
        output_of("cmake", "--preset", "release", "-B", folder, *definitions)
        output_of("cmake", "--build", folder, "--target", "pawl_sim")
        engine, player = folder / "sim/libpawl_sim.a", folder / "play_journals"
        # The engine goes first and whole, so that its copy of each inline function is the one kept.
        inputs = ["-Wl,--whole-archive", engine, "-Wl,--no-whole-archive"]
        inputs += [RELEASE / "tests/determinism/libpawl_journal_player.a"]
        inputs += [RELEASE / "protocol/libpawl_protocol.a", "-lzstd"]
        output_of("g++", "-o", player, *inputs)
        return engine, [player]


@dataclass
class CrossBuild(Build):
    emulator: list[str] = field(default_factory=list)
    suffix: str = ""

    def make(self):
        output_of("scripts/cross-build", self.name, "-DPAWL_WARNINGS_AS_ERRORS=ON", "play_journals")
        folder = Path("build") / self.name
        player = folder / f"bin/play_journals{self.suffix}"
        return folder / "sim/libpawl_sim.a", [*self.emulator, player]


# The slowest come first, so that the last ones fill the cores evenly.
PLATFORMS = [
    CrossBuild(
        "aarch64",
        ["simd=sse2", "simd=scalar host=upward", FLUSHING],
        ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"],
    ),
    CrossBuild("windows", [*EVERY_WIDTH, *EVERY_MODE], ["/usr/lib/wine/wine64"], ".exe"),
    CrossBuild("wasm", [*NARROW, "workers=3"], ["node"], ".cjs"),
    Build("release", [*EVERY_WIDTH, *EVERY_MODE]),
]
COMPILERS = [
    EngineBuild("gcc-O3", [*EVERY_WIDTH, *EVERY_MODE], "g++", "-O3"),
    EngineBuild("clang-O3", [*EVERY_WIDTH, *EVERY_MODE], "clang++-19", "-O3"),
    EngineBuild("gcc-O0", EVERY_WIDTH, "g++", "-O0"),
    EngineBuild("clang-O0", EVERY_WIDTH, "clang++-19", "-O0"),
]
# Clang fuses even at -O0, which is the quickest to compile.
CONTROL = EngineBuild("fma", [], "clang++-19", "-O0 -mfma -ffp-contract=on")


def journals_of(name):
    return sorted((WORK / "journals" / name).glob("*.journal"))


def record_journals():
    """With the release build. It also checks them against the pinned hashes."""
    shutil.rmtree(WORK / "journals", ignore_errors=True)
    golden = WORK / "journals/golden"
    golden.mkdir(parents=True)
    check = [sys.executable, "-B", "tests/golden/check_hashes.py", str(RELEASE / "bin/pawl")]
    if subprocess.run([*check, "--journals", str(golden)]).returncode != 0:
        sys.exit("the release build does not give the pinned hashes")


def play(player, way, journals):
    command = [*player, *way.split(), *journals]
    return subprocess.run(command, capture_output=True, text=True, timeout=PLAY_SECONDS)


def expect_same(label, done, ticks):
    if done.returncode == NO_SUCH_SIMD and "avx" in label:
        print(f"{label}: not on this processor", flush=True)
    elif done.returncode == 0 and done.stdout.split() == [str(ticks)]:
        print(f"{label}: same on {ticks} ticks", flush=True)
    else:
        raise Failure(f"{label}: exit status {done.returncode}\n{done.stdout}{done.stderr}")


def expect_no_libm(name, engine):
    libm = output_of("g++", "-print-file-name=libm.so.6").strip()
    forbidden, needed = symbols("--dynamic", "--defined-only", libm), symbols("-u", engine)
    if "sinf" not in forbidden or "__cxa_throw" not in needed:
        raise Failure(f"{name}: the lists of symbols are not what they should be")
    if calls := sorted(forbidden & needed):
        raise Failure(f"{name}: the engine calls libm: {', '.join(calls)}")


class Matrix:
    def __init__(self):
        pinned = Path("tests/golden/journals.txt").read_text().splitlines()
        self.lengths = [int(line.split()[1]) for line in pinned]
        self.players = {}

    def check(self, build):
        engine, player = build.make()
        if build is CONTROL:
            return self.check_control(player)
        expect_no_libm(build.name, engine)
        own = WORK / "journals" / build.name
        own.mkdir(exist_ok=True)
        for way in build.ways:
            copy = f" copy={own}" if build in PLATFORMS and way == build.ways[0] else ""
            done = play(player, way + copy, journals_of("golden"))
            expect_same(f"{build.name} {way}", done, sum(self.lengths))
        if build in PLATFORMS:
            self.players[build.name] = player

    def check_control(self, player):
        if "fma" not in Path("/proc/cpuinfo").read_text().split():
            player = ["qemu-x86_64", "-cpu", "max", *player]
        for journal in journals_of("golden"):
            done = play(player, "simd=sse2", [journal])
            if done.returncode != DIFFERS:
                raise Failure(f"fused multiply-adds went unnoticed in {journal}\n{done.stderr}")
            print(f"fma, which must differ: {done.stdout.strip()}", flush=True)

    def resume(self, pair):
        source, target = pair
        done = play(self.players[target], "start=middle", journals_of(source))
        second_halves = sum(length - length // 2 for length in self.lengths)
        expect_same(f"{target} resuming what {source} recorded", done, second_halves)


def run_all(check, cases):
    """Goes on past a failure, since which builds differ says much about why."""
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        jobs = [pool.submit(check, case) for case in cases]
    if failures := [str(job.exception()) for job in jobs if job.exception()]:
        sys.exit("\n".join(failures))


def main():
    builds = {build.name: build for build in [*PLATFORMS, *COMPILERS, CONTROL]}
    if unknown := set(sys.argv[1:]) - set(builds):
        sys.exit(f"no such build: {', '.join(sorted(unknown))}")
    os.environ["CMAKE_BUILD_PARALLEL_LEVEL"] = "1"
    record_journals()
    matrix = Matrix()
    run_all(matrix.check, [builds[name] for name in sys.argv[1:] or builds])
    run_all(matrix.resume, permutations(matrix.players, 2))


main()
