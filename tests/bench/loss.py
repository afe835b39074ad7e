"""Measures how late ticks and inputs come over a lossy link, with and without the datagram lane.

The server and its four clients run in two network namespaces that this script makes. It joins them
by TUN devices, and itself delays and drops their packets, since not every kernel has netem. It
needs Linux, `ip`, `unshare` and `nsenter`, and root or user namespaces.
"""

from __future__ import annotations

import argparse
import fcntl
import json
import os
import random
import select
import struct
import subprocess
import sys
import time
from collections import deque
from contextlib import ExitStack
from pathlib import Path

SERVER, CLIENT = "10.77.0.1", "10.77.0.2"
TARGET = 0.01
TUNSETIFF, IFF_TUN, IFF_NO_PI = 0x400454CA, 0x0001, 0x1000


def make_device(name: str) -> int:
    device = os.open("/dev/net/tun", os.O_RDWR)
    fcntl.ioctl(device, TUNSETIFF, struct.pack("16sH22x", name.encode(), IFF_TUN | IFF_NO_PI))
    return device


def ip(command: str, inside: tuple[str, ...] = ()) -> None:
    subprocess.run([*inside, "ip", *command.split()], check=True)


def start(stack: ExitStack, command: list[str]) -> subprocess.Popen[str]:
    pipe = subprocess.PIPE
    process = stack.enter_context(subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True))
    stack.callback(process.terminate)
    return process


def first_line(process: subprocess.Popen[str]) -> str:
    line = process.stdout.readline() if process.stdout else ""
    if not line:
        sys.exit(f"{process.args!r} ended with status {process.wait()}")
    return line


class Link:
    """From this namespace to a new one, which commands enter by starting with `inside`."""

    def __init__(self, stack: ExitStack, delay: float, loss: float, seed: int) -> None:
        self.delay, self.loss, self.random = delay, loss, random.Random(seed)
        holder = start(stack, ["unshare", "--net", "sh", "-c", "echo made && exec cat"])
        first_line(holder)
        self.inside = ("nsenter", f"--net=/proc/{holder.pid}/ns/net")
        self.near, self.far = make_device("near"), make_device("far")
        ip(f"link set far netns {holder.pid}")
        ip(f"address add {SERVER} peer {CLIENT} dev near")
        ip(f"address add {CLIENT} peer {SERVER} dev far", self.inside)
        ip("link set near up")
        ip("link set far up", self.inside)

    def carry(self, clients: subprocess.Popen[str], patience: float) -> tuple[int, int]:
        """Runs until the clients end. Gives the bytes that they were sent, and that they sent."""
        flying: deque[tuple[float, int, bytes]] = deque()
        sent = {self.near: 0, self.far: 0}
        deadline = time.monotonic() + patience
        while clients.poll() is None:
            if time.monotonic() > deadline:
                sys.exit("the clients did not finish")
            wait = max(0.0, flying[0][0] - time.monotonic()) if flying else 0.05
            for device in select.select([self.near, self.far], [], [], wait)[0]:
                packet = os.read(device, 65536)
                sent[device] += len(packet)
                if self.random.random() >= self.loss:
                    other = self.far if device == self.near else self.near
                    flying.append((time.monotonic() + self.delay, other, packet))
            while flying and flying[0][0] <= time.monotonic():
                os.write(*flying.popleft()[1:])
        return sent[self.near], sent[self.far]


def measure(arguments: argparse.Namespace, link: Link, mode: str) -> float:
    """Prints a row, and gives the larger of its two shares."""
    with ExitStack() as stack:
        serve = ["serve", "--host", SERVER, "--port", "0", "--insecure", "--log-level", "error"]
        server = start(stack, [str(arguments.pawl), *serve, "--json"])
        address = f"{SERVER}:{json.loads(first_line(server))['port']}"
        program = str(arguments.pawl.with_name("loss_bench"))
        began = time.monotonic()
        clients = start(stack, [*link.inside, program, address, str(arguments.seconds), mode])
        carried = link.carry(clients, arguments.seconds + 60)
        seconds = time.monotonic() - began
        seen = json.loads(first_line(clients))
    ticks, inputs = seen["late_ticks"] / seen["ticks"], seen["late_inputs"] / seen["inputs"]
    down, up = (size / seconds / seen["clients"] / 1000 for size in carried)
    print(
        f"| {'TCP and the lane' if mode == 'lane' else 'TCP alone'} "
        f"| {ticks:.2%} of {seen['ticks']} | {inputs:.2%} of {seen['inputs']} "
        f"| {seen['lanes']} of {seen['clients']} | {down:.1f}, {up:.1f} |",
        flush=True,
    )
    return max(ticks, inputs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pawl", type=Path, help="the program, with loss_bench beside it")
    parser.add_argument("--seconds", type=float, default=25, help="for each of the two runs")
    parser.add_argument("--delay-ms", type=float, default=40, help="each way")
    parser.add_argument("--loss", type=float, default=0.02, help="the share of packets, each way")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--unshared", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    arguments.pawl = arguments.pawl.absolute()
    if not arguments.unshared:
        as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
        again = [sys.executable, *sys.argv, "--unshared"]
        os.execvp("unshare", ["unshare", "--net", *as_root, *again])

    print(f"{arguments.delay_ms:g} ms of delay and {arguments.loss:.1%} loss each way\n")
    print("| Over two ticks late | Ticks | Inputs | Lanes in use | kB/s of IP to, from a client |")
    print("|---|---|---|---|---|", flush=True)
    with ExitStack() as stack:
        link = Link(stack, arguments.delay_ms / 1000, arguments.loss, arguments.seed)
        measure(arguments, link, "stream")
        late = measure(arguments, link, "lane")
    print(f"\nThe target of under {TARGET:.0%} is {'met' if late < TARGET else 'missed'}.")
    return 0 if late < TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
