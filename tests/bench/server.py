"""Measures the server on one core, with `pawl load` on another, and prints a Markdown table."""

from __future__ import annotations

import argparse
import contextlib
import functools
import http.client
import json
import math
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path

from harness import Json
from workloads import match

TICK_RATE = 60
HOUR_TICKS = 3600 * TICK_RATE
#: Replay and catch-up are timed over this many ticks.
RATE_TICKS = 6000
#: A room is held if its clients hear of at least this many ticks a second.
HELD_HERTZ = 59.7
#: In seconds. All the rooms start together, and their first ticks are their dearest.
WARM_UP = 2
#: The share of a core up to which ticks should be on time.
TARGET_LOAD = 0.75
#: The sizing table recommends this much of the most rooms that were on time.
SIZING_SHARE = 0.8


@dataclass
class Row:
    measure: str
    result: str
    target: str
    met: bool


def is_on_time(report: Json) -> bool:
    held = report["slowest_room_hertz"] >= HELD_HERTZ
    return held and report.get("lateness_p99_ms", math.inf) <= 2


def describe(report: Json) -> str:
    late, within = report["over_2_ms_late_percent"], report.get("lateness_p99_ms", math.inf)
    cores = report["server_cores"]
    return f"{cores:.0%} of a core; {late:.2f}% of ticks over 2 ms late, p99 within {within:g} ms"


class Bench:
    def __init__(self, args: argparse.Namespace, folder: Path) -> None:
        self.args = args
        self.folder = folder
        self.server_core, self.generator_core = sorted(os.sched_getaffinity(0))[:2]
        world, self.ticks = match()
        self.scene = self.write("match.json", world)

    def write(self, name: str, world: Json) -> Path:
        path = self.folder / name
        path.write_text(json.dumps(world))
        return path

    def run(self, *argv: object, core: int | None = None) -> Json:
        """The last line that a program prints with --json."""
        pinned = ["taskset", "-c", self.server_core if core is None else core, *argv, "--json"]
        done = subprocess.run(list(map(str, pinned)), capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise RuntimeError(f"{argv} exited {done.returncode}: {done.stdout}{done.stderr}")
        return json.loads(done.stdout.splitlines()[-1])

    def timed(self, *argv: object) -> float:
        started = time.perf_counter()
        self.run(*argv)
        return time.perf_counter() - started

    @contextlib.contextmanager
    def server(self, *flags: object) -> Iterator[Json]:
        with tempfile.TemporaryDirectory(dir=self.folder) as data:
            argv = ["taskset", "-c", self.server_core, self.args.program, "serve", "--json"]
            argv += ["--port", 0, "--data", data, *flags]
            with subprocess.Popen(
                list(map(str, argv)), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            ) as process:
                try:
                    assert process.stdout
                    yield json.loads(process.stdout.readline())
                finally:
                    process.terminate()

    def load_on(self, ports: Json, scene: Path, *flags: object) -> Json:
        address = [f"127.0.0.1:{ports['port']}", scene, "--http-port", ports["http_port"]]
        report = self.run(self.args.program, "load", *address, *flags, core=self.generator_core)
        if self.args.verbose:
            print(json.dumps(report), flush=True)
        return report

    def load(self, scene: Path, *flags: object) -> Json:
        with self.server("--no-main", "--max-load", 0) as ports:
            return self.load_on(ports, scene, *flags)

    def matches(self, rooms: int, seconds: float) -> Json:
        return self.load(self.scene, "--rooms", rooms, "--warm-up", WARM_UP, "--seconds", seconds)

    @functools.cached_property
    def peer_step_ms(self) -> float:
        argv = [self.args.peer, "bench", self.scene, "--ticks", self.ticks]
        return min(self.run(*argv)["step_ms"] for _ in range(5))

    @functools.cached_property
    def ladder(self) -> list[Json]:
        """Runs at several loads, from the least, which close in on the most that is on time."""
        report = self.matches(math.ceil(0.25 * 1000 / TICK_RATE / self.peer_step_ms), 5)
        reports: dict[int, Json] = {}
        wanted, good, bad = TARGET_LOAD + 0.02, 0.0, 1.0
        for _ in range(self.args.tries):
            count = max(1, round(report["rooms"] * wanted / report["server_cores"]))
            if count in reports:
                break
            report = reports[count] = self.matches(count, self.args.seconds)
            if is_on_time(report):
                good = max(good, report["server_cores"])
            else:
                bad = min(bad, report["server_cores"])
            if bad <= TARGET_LOAD + 0.02 or good >= TARGET_LOAD:
                wanted = (max(good, bad - 0.3) + bad) / 2
        return [reports[count] for count in sorted(reports)]

    @property
    def most_on_time(self) -> Json | None:
        return next((each for each in reversed(self.ladder) if is_on_time(each)), None)

    def hashed_step_seconds(self, ticks: int) -> float:
        report = self.run(self.args.program, "bench", self.scene, "--ticks", ticks)
        return ticks * (report["step_ms"] + report["hash_ms"]) / 1000

    def share_of_bare_rate(self, name: str, seconds: Callable[[], float]) -> Row:
        pairs = [(self.hashed_step_seconds(RATE_TICKS), seconds()) for _ in range(7)]
        bare, measured = (min(times) for times in zip(*pairs, strict=True))
        result = f"{bare / measured:.0%}: {RATE_TICKS / measured:,.0f} ticks a second"
        return Row(f"{name}, against the bare hashed step", result, "90%", bare / measured >= 0.9)

    def record(self, ticks: int) -> Path:
        journal = self.folder / f"journal-{ticks}"
        self.run(self.args.program, "run", self.scene, "--ticks", ticks, "--journal", journal)
        return journal

    def catch_up_seconds(self) -> float:
        """Holds a replica still while its room runs ahead, and times it from there."""
        # The room keeps its ticks back to the keyframe before last.
        flags = ["--scene", self.scene, "--pacing", "stepped", "--keyframe-ticks", RATE_TICKS]
        with self.server(*flags) as ports:
            argv = ["taskset", "-c", self.generator_core, self.args.program, "watch"]
            argv += [f"127.0.0.1:{ports['port']}", "--ticks", RATE_TICKS]
            with subprocess.Popen(
                list(map(str, argv)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
            ) as replica:
                assert replica.stderr
                next(line for line in replica.stderr if "joined" in line)
                replica.send_signal(signal.SIGSTOP)
                try:
                    admin = ["--server", f"http://127.0.0.1:{ports['http_port']}"]
                    step = ["room", "step", "main", "--ticks", RATE_TICKS]
                    self.run(self.args.program, *step, *admin)
                finally:
                    started = time.perf_counter()
                    replica.send_signal(signal.SIGCONT)
                last = next(line for line in replica.stderr if "verified" in line)
                seconds = time.perf_counter() - started
        if f"up to tick {RATE_TICKS}; desyncs: 0" not in last:
            raise RuntimeError(f"the replica did not run every tick: {last}")
        return seconds


def rooms(bench: Bench) -> Iterator[Row]:
    # A room that is behind takes several ticks at once, which would flatter the cost.
    report = min(bench.ladder, key=lambda each: abs(each["server_cores"] - TARGET_LOAD))
    cost_ms = 1000 * report["server_cores"] / report["ticks_per_second"]
    ratio = cost_ms / bench.peer_step_ms
    name = f"CPU for a served tick of `match` with {report['rooms']} rooms, against Box2D's step"
    result = f"{ratio:.2f}: {1000 * cost_ms:.0f} µs against {1000 * bench.peer_step_ms:.0f}"
    yield Row(name, result, "1.1", ratio <= 1.1)

    for report in bench.ladder:
        yield Row(f"{report['rooms']} rooms", describe(report), "none", True)
    best = bench.most_on_time
    result = f"{best['server_cores']:.0%} of a core, with {best['rooms']} rooms" if best else "none"
    met = best is not None and best["server_cores"] >= TARGET_LOAD
    yield Row("Load at which p99 tick lateness is within 2 ms", result, f"{TARGET_LOAD:.0%}", met)


def ask(ports: Json, method: str, path: str, body: bytes | None = None) -> tuple[int, bytes]:
    connection = http.client.HTTPConnection("127.0.0.1", ports["http_port"], timeout=60)
    with contextlib.closing(connection):
        connection.request(method, path, body)
        answer = connection.getresponse()
        return answer.status, answer.read()


def overload(bench: Bench) -> Iterator[Row]:
    """Asks for twice the rooms that fit, in one burst, and then for two more each second."""
    asked = math.ceil(2 * 1000 / TICK_RATE / bench.peer_step_ms)
    flags = ["--rooms", asked, "--until-refused", "--warm-up", WARM_UP]
    flags += ["--seconds", bench.args.seconds]
    answers: list[tuple[bool, bool]] = []
    with bench.server("--no-main") as ports, ThreadPoolExecutor(1) as pool:
        running = pool.submit(bench.load_on, ports, bench.scene, *flags)
        while not wait([running], timeout=0.5).done:
            if b"\npawl_clients 0\n" in ask(ports, "GET", "/metrics")[1]:
                continue
            status, _ = ask(ports, "PUT", f"/rooms/more-{len(answers)}", bench.scene.read_bytes())
            answers.append((status == 503, ask(ports, "GET", "/readyz")[1] == b"overloaded\n"))
        report = running.result()
    refused = [unready for was_refused, unready in answers if was_refused]
    result = (
        f"{report['rooms']} taken, and {len(answers) - len(refused)} of {len(answers)} later ones; "
        f"not ready after {sum(refused)} of {len(refused)} refusals; {describe(report)}"
    )
    met = report["rooms"] < asked and any(refused) and is_on_time(report)
    yield Row(f"Asked for {asked} rooms at once", result, "refused, and on time", met)


def sizing(bench: Bench) -> Iterator[Row]:
    size = bench.args.size
    if not size:
        size = max(1, math.floor(SIZING_SHARE * (bench.most_on_time or bench.ladder[0])["rooms"]))
    report = bench.matches(size, 3 * bench.args.seconds)
    result = f"{describe(report)}; {report['server_mb']} MB"
    yield Row(f"The size to recommend, {size} rooms", result, "on time", is_on_time(report))
    delay, bound = report["command_p99_ms"], 1000 / TICK_RATE + 2
    name = f"From a command to its tick with {size} rooms, p99"
    yield Row(name, f"{delay:.1f} ms", f"{bound:.1f} ms", delay <= bound)


def crowd(bench: Bench) -> Iterator[Row]:
    for clients, each, least in ((256, 60, 0), (64, 800, 50_000), (256, 200, 50_000)):
        report = bench.load(bench.scene, "--clients", clients, "--rate", each, "--seconds", 5)
        rate, hertz = report["commands_per_second"], report["slowest_room_hertz"]
        name = f"One room, {clients} replicas sending {each:,} commands a second each"
        result = f"{rate:,} a second at {hertz:.1f} Hz, on {report['server_cores']:.2f} core"
        target = f"{least:,} at 60 Hz" if least else "60 Hz"
        yield Row(name, result, target, rate >= least and hertz >= HELD_HERTZ)


def idle(bench: Bench) -> Iterator[Row]:
    world, _ = match()
    for joint in world["joints"]:
        # Brakes, without which the cars roll to and fro for ever.
        joint.pop("motor_speed", None)
    asleep = bench.folder / "asleep.snapshot"
    argv = ["run", bench.write("parked.json", world), "--ticks", 6000, "--snapshot", asleep]
    if any(body["awake"] for body in bench.run(bench.args.program, *argv)["bodies"].values()):
        raise RuntimeError("the room has not come to rest")
    # An idle room takes its first keyframe after 40 to 50 s, so this window has one of each.
    report = bench.load(asleep, "--rooms", 1000, "--clients", 0, "--warm-up", 10, "--seconds", 40)
    cores, megabytes = report["server_cores"], report["server_mb"]
    met = cores < 0.5 and megabytes < 1000 and report["ticks_per_second"] >= 1000 * HELD_HERTZ
    result = f"{cores:.2f} core, {megabytes} MB"
    yield Row("1,000 idle `match` rooms", result, "0.5 core, 1,000 MB", met)


def replay(bench: Bench) -> Iterator[Row]:
    journal = bench.record(RATE_TICKS)
    argv = [bench.args.program, "replay", journal]
    yield bench.share_of_bare_rate("Replay", lambda: bench.timed(*argv))
    yield bench.share_of_bare_rate("Catch-up", bench.catch_up_seconds)


def seek(bench: Bench) -> Iterator[Row]:
    journal = bench.record(HOUR_TICKS)
    keyframes = sorted(int(path.stem.split("-")[1]) for path in journal.glob("*.segment"))
    # The tick before a keyframe is the furthest from one.
    ticks = [tick - 1 for tick in (*keyframes[1::30], keyframes[-1])]
    argv = [bench.args.program, "replay", journal]
    worst = max(bench.timed(*argv, "--from", tick, "--to", tick) for tick in ticks)
    name = f"A seek in an hour of `match`, the worst of {len(ticks)}"
    yield Row(name, f"{worst:.2f} s", "0.5 s", worst < 0.5)


MEASURES = {each.__name__: each for each in (rooms, overload, sizing, crowd, idle, replay, seek)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("peer", help="the Box2D runner")
    parser.add_argument("only", nargs="*", help=f"any of: {', '.join(MEASURES)}")
    parser.add_argument("--tries", type=int, default=4, help="at finding the most rooms")
    # Long enough for every room to take a keyframe, and about the ticks that Box2D is timed over.
    parser.add_argument("--seconds", type=float, default=15, help="for each of those tries")
    parser.add_argument("--size", type=int, help="rooms for the sizing row [from those tries]")
    parser.add_argument("-v", "--verbose", action="store_true", help="print each load's report")
    args = parser.parse_intermixed_args()
    args.only = args.only or list(MEASURES)
    if unknown := set(args.only) - set(MEASURES):
        parser.error(f"no such measure: {', '.join(sorted(unknown))}")
    if len(os.sched_getaffinity(0)) < 2:
        parser.error("it needs two cores")

    print("| Measure | Result | Target |\n|---|---|---|", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(args, Path(folder))
        for name in args.only:
            for row in MEASURES[name](bench):
                missed = "" if row.met else " (missed)"
                print(f"| {row.measure} | {row.result} | {row.target}{missed} |", flush=True)


if __name__ == "__main__":
    main()
