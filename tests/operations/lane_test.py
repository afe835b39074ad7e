"""The datagram lane's flags and metrics."""

import socket
import ssl
from contextlib import closing
from http.client import HTTPSConnection

from support import Case, Server, pawl, until

DROPPED = 'pawl_lane_dropped_packets_total{reason="unknown"}'


class Lane(Case):
    def test_a_lane_is_counted_for_as_long_as_its_connection(self):
        server = Server(self, "--scene", self.scene)
        replica = self.watch(server)
        until(lambda: server.metrics()["pawl_lanes"] == 1)
        until(lambda: server.metrics()['pawl_lane_packets_total{direction="out"}'] > 20)
        replica.kill()
        until(lambda: server.metrics()["pawl_lanes"] == 0)
        self.assertEqual(server.metrics()["pawl_lane_offers_total"], 1)

    def test_either_side_can_decline(self):
        cases: list[tuple[list[str], list[str]]] = [(["--no-lane"], []), ([], ["--no-lane"])]
        for served, watched in cases:
            server = Server(self, *served)
            self.succeed("watch", server.address, "--ticks", 10, *watched)
            seen = server.metrics()
            self.assertEqual(seen["pawl_lane_offers_total"], 0)
            self.assertEqual(seen["pawl_lane_listening"], 0 if served else 1)

    def test_a_client_that_its_room_refuses_gets_no_offer(self):
        server = Server(self, "--max-clients", 1)
        self.watch(server)
        self.assertNotEqual(pawl("watch", server.address, "--reconnect", 0).returncode, 0)
        self.assertEqual(server.metrics()["pawl_lane_offers_total"], 1)

    def test_a_public_host_may_be_a_name(self):
        server = Server(self, "--lane-public-host", "localhost")
        self.watch(server)
        until(lambda: server.metrics()["pawl_lanes"] == 1)

    def test_a_port_on_all_addresses_takes_ipv4_and_ipv6(self):
        secret = ("--secret", "s" * 32)
        server = Server(self, "--host", "::", *secret)
        for host in "[::ffff:7f00:1]", "127.0.0.1", "127.0.0.2":
            server.address = f"{host}:{server.port}"
            self.watch(server, *secret)
        until(lambda: server.metrics()["pawl_lanes"] == 3)

    def test_it_runs_beside_tls(self):
        certificate, key = self.certify("IP:127.0.0.1")
        server = Server(self, "--tls-cert", certificate, "--tls-key", key)
        self.watch(server, "--tls-ca", certificate)
        trust = ssl.create_default_context(cafile=certificate)
        with closing(HTTPSConnection("127.0.0.1", server.http_port, context=trust)) as admin:

            def metrics():
                admin.request("GET", "/metrics", headers={"Connection": "close"})
                return admin.getresponse().read().decode().splitlines()

            until(lambda: "pawl_lanes 1" in metrics())

    def test_a_stray_packet_is_counted(self):
        server = Server(self)
        with socket.socket(type=socket.SOCK_DGRAM) as stray:
            stray.sendto(b"\x04" + bytes(100), ("127.0.0.1", server.lines()[0]["lane_port"]))
        until(lambda: server.metrics()[DROPPED] == 1)

    def test_load_uses_lanes_only_on_request(self):
        server = Server(self)
        load = ["load", server.address, "--http-port", server.http_port, "--seconds", 1]
        self.succeed(*load)
        self.assertEqual(server.metrics()["pawl_lane_offers_total"], 0)
        self.succeed(*load, "--lane")
        seen = server.metrics()
        self.assertEqual(seen["pawl_lane_offers_total"], 4)
        self.assertGreater(seen['pawl_lane_packets_total{direction="in"}'], 100)
