"""The server's life under Agones, against a stand-in for the sidecar.

The stand-in follows Agones' REST guide, proto/sdk/beta/beta.proto and pkg/sdkserver: 64-bit
numbers are strings, a count stays within its capacity, and a refusal is a 500 with a message.
"""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from support import Case, Server, until

COUNTER = "/v1beta1/counters/rooms"
STATES = {"/ready": "Ready", "/allocate": "Allocated", "/shutdown": "Shutdown"}


class Sidecar:
    """Refuses connections until `start`."""

    def __init__(self, case, capacity=3):
        self.state, self.count, self.capacity = "Scheduled", 0, capacity
        self.labels: dict[str, str] = {}
        self.calls: list[str] = []
        self.mistakes: list[str] = []
        self.before_patch = None
        self.case = case
        sidecar = self

        class Handler(BaseHTTPRequestHandler):
            def serve(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                call = f"{self.command} {self.path}"
                try:
                    status, answer = 200, sidecar.answer(call, json.loads(body) if body else None)
                except LookupError as error:
                    status, answer = 500, {"code": 2, "message": str(error), "details": []}
                except ValueError as error:
                    sidecar.mistakes.append(str(error))
                    status, answer = 500, {"code": 2, "message": str(error), "details": []}
                sidecar.calls.append(call)
                self.send_response(status)
                self.end_headers()
                self.wfile.write(json.dumps(answer).encode())

            do_GET = do_POST = do_PATCH = serve

            def log_message(self, *_):
                pass

        self.http = HTTPServer(("127.0.0.1", 0), Handler, bind_and_activate=False)
        self.http.server_bind()
        self.env = {"AGONES_SDK_HTTP_PORT": self.http.server_port}
        case.addCleanup(self.http.server_close)
        case.addCleanup(lambda: case.assertEqual(self.mistakes, []))

    def start(self):
        self.http.server_activate()
        threading.Thread(target=self.http.serve_forever, args=(0.02,)).start()
        self.case.addCleanup(self.http.shutdown)
        return self

    def answer(self, call, body):
        method, path = call.split()
        if method == "POST" and body == {} and (path in STATES or path == "/health"):
            self.state = STATES.get(path, self.state)
            return {}
        if call == "GET /gameserver":
            return {
                "object_meta": {"name": "pawl", "labels": self.labels},
                "status": {"state": self.state},
            }
        if path != COUNTER or method == "POST":
            raise ValueError(f"no such call: {call} {body}")
        if self.capacity is None:
            raise LookupError("counter not found: rooms")
        if method == "PATCH":
            self.update(body)
        return {"name": "rooms", "count": str(self.count), "capacity": str(self.capacity)}

    def update(self, body):
        if racing := self.before_patch:
            self.before_patch = None
            racing()
        if len(body) != 1 or not body.keys() <= {"count", "countDiff", "capacity"}:
            raise ValueError(f"malformed: {body}")
        self.capacity = int(body.get("capacity", self.capacity))
        count = int(body.get("count", min(self.count, self.capacity))) + int(
            body.get("countDiff", 0)
        )
        if not 0 <= count <= self.capacity:
            raise ValueError(f"out of range: {body}")
        self.count = count

    def allocate(self):
        """As a GameServerAllocation that increments the counter."""
        self.state = "Allocated"
        self.count += 1

    def settle(self):
        """Waits until the server has been through a whole pass."""
        pings = self.calls.count("POST /health")
        until(lambda: self.calls.count("POST /health") >= pings + 2)


class Agones(Case):
    def test_it_retries_until_the_sidecar_starts_and_shuts_down_on_sigterm(self):
        sidecar = Sidecar(self)
        server = Server(self, env=sidecar.env)
        until(lambda: "Agones did not take POST /health" in server.log())
        self.succeed("watch", server.address, "--ticks", 2)
        sidecar.start()
        until(lambda: sidecar.state == "Ready")
        self.assertEqual(sidecar.count, 1, "main is counted before any allocation")
        sidecar.settle()
        self.assertEqual(sidecar.state, "Ready")
        self.assertEqual(server.stop(), 0)
        self.assertEqual(sidecar.calls[-1], "POST /shutdown")
        self.assertEqual([sidecar.calls.count(f"POST {path}") for path in STATES], [1, 0, 1])

    def test_allocations_and_rooms_are_each_counted_once(self):
        sidecar = Sidecar(self).start()
        server = Server(self, "--no-main", "--agones-idle-ms", 3_600_000, env=sidecar.env)
        until(lambda: sidecar.state == "Ready")
        sidecar.allocate()
        sidecar.settle()
        self.assertEqual(sidecar.count, 1, "the place is kept for the room to come")
        server.http("PUT /rooms/a")
        server.http("PUT /rooms/unallocated")
        until(lambda: sidecar.count == 2)

        sidecar.before_patch = sidecar.allocate
        server.http("DELETE /rooms/a")
        until(lambda: sidecar.before_patch is None)
        sidecar.settle()
        self.assertEqual(sidecar.count, 2, "an allocation that races a closing is not lost")
        for name in "bcd":
            server.http(f"PUT /rooms/{name}")
        until(lambda: sidecar.count == 3)

        server.http("POST /drain")
        for name in ("b", "c", "d"):
            server.http(f"DELETE /rooms/{name}")
        until(lambda: (sidecar.count, sidecar.capacity) == (1, 1))
        self.assertEqual(sidecar.state, "Allocated")
        server.http("DELETE /rooms/unallocated")
        until(lambda: sidecar.state == "Shutdown")
        self.assertEqual(server.stop(), 0)
        self.assertEqual(sidecar.calls.count("POST /shutdown"), 1)

    def test_an_unused_allocation_is_given_back_and_the_server_retires(self):
        sidecar = Sidecar(self).start()
        server = Server(self, "--no-main", "--agones-idle-ms", 1, env=sidecar.env)
        until(lambda: sidecar.state == "Ready")
        sidecar.settle()
        self.assertEqual(server.status("GET /readyz"), 200, "it waits for its first allocation")
        sidecar.allocate()
        until(lambda: sidecar.state == "Shutdown")
        self.assertEqual((sidecar.count, sidecar.capacity), (0, 0))
        self.assertEqual(server.status("PUT /rooms/late"), 503)

    def test_a_room_that_came_unallocated_protects_its_server_even_with_no_counter(self):
        sidecar = Sidecar(self, capacity=None).start()
        server = Server(self, "--no-main", "--agones-idle-ms", 1, env=sidecar.env)
        server.http("PUT /rooms/a")
        until(lambda: sidecar.state == "Allocated")
        self.assertIn("counter not found: rooms", server.log())
        server.http("DELETE /rooms/a")
        until(lambda: sidecar.state == "Shutdown")

    def test_a_server_that_the_fleet_retires_takes_no_room_and_lets_its_matches_end(self):
        sidecar = Sidecar(self).start()
        server = Server(self, "--no-main", env=sidecar.env)
        until(lambda: sidecar.state == "Ready")
        sidecar.allocate()
        server.http("PUT /rooms/a")
        sidecar.labels = {"pawl/retiring": "false", "retiring": "true"}
        sidecar.settle()
        self.assertEqual((server.status("GET /readyz"), sidecar.capacity), (200, 3))

        sidecar.labels = {"pawl/retiring": "true"}
        until(lambda: (sidecar.count, sidecar.capacity) == (1, 1))
        self.assertEqual(server.status("PUT /rooms/b"), 503)
        self.succeed("watch", server.address, "--room", "a", "--ticks", 2)
        self.assertEqual(sidecar.state, "Allocated")
        server.http("DELETE /rooms/a")
        until(lambda: sidecar.state == "Shutdown")

    def serve_one_match(self, idle_ms=1, close_empty_ms=1):
        sidecar = Sidecar(self, capacity=None).start()
        flags = ("--agones-idle-ms", idle_ms, "--close-empty-ms", close_empty_ms)
        server = Server(self, *flags, env=sidecar.env)
        until(lambda: sidecar.state == "Ready")
        return sidecar, server

    def assert_main_stays(self, sidecar, server):
        for _ in range(3):
            sidecar.settle()
        self.assertEqual(server.status("GET /rooms/main"), 200)

    def test_a_match_that_nobody_joins_ends_once_it_is_allocated(self):
        sidecar, server = self.serve_one_match()
        self.assert_main_stays(sidecar, server)
        sidecar.state = "Allocated"
        until(lambda: sidecar.state == "Shutdown")

    def test_a_match_outlasts_the_wait_for_its_players_while_it_has_one(self):
        sidecar, server = self.serve_one_match()
        player = self.watch(server)
        sidecar.state = "Allocated"
        self.assert_main_stays(sidecar, server)
        player.stop()
        until(lambda: sidecar.state == "Shutdown")

    def test_an_empty_match_stays_while_it_may_wait_or_if_rooms_never_close(self):
        for settings in ({"idle_ms": 3_600_000}, {"close_empty_ms": 0}):
            sidecar, server = self.serve_one_match(**settings)
            sidecar.state = "Allocated"
            self.assert_main_stays(sidecar, server)
