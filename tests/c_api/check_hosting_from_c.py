"""check_hosting_from_c.py PAWL COMMAND... runs a program that hosts games, and replays them.

The program prints "JOURNAL TICK HASH" for each tick that one of its clients has verified.
"""

import json
import subprocess
import sys
import tempfile
from collections import defaultdict


def output_of(folder: str, *command: str) -> str:
    return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=True).stdout


def make_certificate(folder: str) -> None:
    command = ["openssl", "req", "-x509", "-nodes", "-subj", "/CN=test"]
    command += ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1"]
    command += ["-addext", "subjectAltName=IP:127.0.0.1"]
    output_of(folder, *command, "-keyout", "key.pem", "-out", "certificate.pem")


def main(program: str, *host: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        make_certificate(folder)
        verified: dict[str, set[str]] = defaultdict(set)
        for line in output_of(folder, *host).splitlines():
            journal, state = line.split(" ", 1)
            verified[journal].add(state)
        assert verified, "no client verified a tick"
        for journal, states in verified.items():
            lines = output_of(folder, program, "replay", journal, "--every", "1", "--json")
            records = map(json.loads, lines.splitlines())
            replayed = {f"{each['tick']} {each['hash']}" for each in records}
            assert len(states) > 200 and states <= replayed, f"{journal} has other hashes"
            print(f"{journal} replays the {len(states)} ticks that were verified")


main(*sys.argv[1:])
