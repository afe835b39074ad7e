"""deploy/agones/start-match, against real servers and a kubectl that gives prepared answers."""

import json
import os
import re
import socket
import ssl
import subprocess
from pathlib import Path

from support import PATIENCE, SECRET, Case, Server, environment

START_MATCH = Path(__file__).resolve().parents[2] / "deploy/agones/start-match"
KUBECTL = """#!/bin/sh
test -f "$3" && cd "$(dirname "$0")" && head -n 1 claims && sed -i 1d claims
"""
UPGRADE = (
    "GET / HTTP/1.1\r\nHost: {host}:7012\r\nOrigin: {origin}\r\nConnection: Upgrade\r\n"
    "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: "
    + "A" * 22
    + "==\r\n\r\n"
)
# 127.0.0.1, mapped into IPv6.
LOOPBACK_6 = "::ffff:7f00:1"


def allocated(*pod_addresses, node_address="203.0.113.7"):
    addresses = [{"type": "PodIP", "address": address} for address in pod_addresses]
    return {
        "state": "Allocated",
        "nodeName": "node-3.internal",
        "address": node_address,
        "addresses": [{"type": "Hostname", "address": "localhost"}, *addresses],
        "ports": [{"name": "game-tcp", "port": 7012}, {"name": "game-udp", "port": 7012}],
    }


class Matches(Case):
    def start_match(self, server, room, claims, **variables):
        """Every claim must be used, and no more asked for."""
        self.write("kubectl", KUBECTL.encode()).chmod(0o755)
        lines = [json.dumps({"status": claim}) + "\n" for claim in [*claims, {"state": "Spare"}]]
        left = self.write("claims", "".join(lines).encode())
        variables = {
            "PATH": f"{self.folder}:{os.environ['PATH']}",
            "PAWL_SECRET": SECRET,
            "MATCH_HTTP_PORT": server.http_port,
        } | variables
        done = subprocess.run(
            [START_MATCH, room, self.scene],
            env=environment(variables),
            capture_output=True,
            text=True,
            timeout=PATIENCE,
            check=False,
        )
        self.assertEqual(left.read_text(), lines[-1], done.stderr)
        return done.returncode, done.stdout

    def test_it_claims_until_it_is_allocated_on_either_stack(self):
        server = Server(self, "--secret", SECRET)
        lost = [{"state": "UnAllocated"}, {"state": "Contention"}]
        for room, claims, address in (
            ("a", [*lost, allocated("127.0.0.1")], "203.0.113.7"),
            ("b", [allocated("127.0.0.1", LOOPBACK_6)], "203.0.113.7"),
            (
                "c",
                [allocated(LOOPBACK_6, "127.0.0.1", node_address="2001:db8::a")],
                "[2001:db8::a]",
            ),
        ):
            self.assertEqual(self.start_match(server, room, claims), (0, f"{address}:7012\n"))
            self.assertEqual(server.room(room, SECRET)["bodies"], 2)

    def test_a_draining_server_is_worth_another_claim_and_a_wrong_token_is_not(self):
        server = Server(self, "--secret", SECRET)
        claim = allocated("127.0.0.1")
        self.assertEqual(self.start_match(server, "a", [claim], PAWL_SECRET="wrong"), (2, ""))
        server.http("POST /drain", token=SECRET)
        self.assertEqual(self.start_match(server, "a", [claim] * 3, MATCH_TRIES=3), (3, ""))

    def test_with_tls_the_certificate_is_checked_against_the_name_of_the_node(self):
        certificate, key = self.certify("*.match.example")
        tls = ("--tls-cert", certificate, "--tls-key", key)
        server = Server(self, "--secret", SECRET, *tls)
        claim = allocated(LOOPBACK_6, "127.0.0.1")
        trust = {"CURL_CA_BUNDLE": certificate}
        done = self.start_match(server, "a", [claim], MATCH_DOMAIN="other.example", **trust)
        self.assertEqual(done, (2, ""))
        done = self.start_match(server, "a", [claim], MATCH_DOMAIN="match.example", **trust)
        self.assertEqual(done, (0, "node-3.match.example:7012\n"))
        named = ("--tls-ca", certificate, "--tls-name", "node-3.match.example")
        self.succeed(
            "watch", server.address, "--room", "a", "--ticks", 1, "--secret", SECRET, *named
        )

    def test_the_page_that_the_fleet_names_may_open_a_secure_websocket(self):
        fleet = START_MATCH.with_name("fleet.yaml").read_text()
        (page,) = re.findall(r"name: PAWL_ALLOW_ORIGIN\s+value: (\S+)", fleet)
        certificate, key = self.certify("*.match.example")
        flags = ("--secret", SECRET, "--tls-cert", certificate, "--tls-key", key)
        server = Server(self, *flags, env={"PAWL_ALLOW_ORIGIN": page})
        context = ssl.create_default_context(cafile=certificate)
        host = "node-3.match.example"
        for origin, status in ((page, b"101"), ("https://other.example", b"403")):
            peer = socket.create_connection(("127.0.0.1", server.port), PATIENCE)
            with context.wrap_socket(peer, server_hostname=host) as tls:
                tls.sendall(UPGRADE.format(host=host, origin=origin).encode())
                self.assertEqual(tls.recv(12)[-3:], status)
