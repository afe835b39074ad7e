"""A server whose rooms need more than --max-load of its processors."""

import json

from agones_test import Sidecar
from support import Case, Server, until

# Circles that never sleep. On any machine, stepping them takes over 1% of one processor.
HEAP = {
    "sleep": False,
    "gravity": [0, 0],
    "bodies": [
        {"position": [index % 50, index // 50], "shapes": [{"type": "circle", "radius": 0.5}]}
        for index in range(2500)
    ],
}
STRICT = ("--threads", 1, "--max-load", 1)


class Overload(Case):
    def test_new_rooms_are_refused_and_everyone_is_told_until_the_load_has_gone(self):
        sidecar = Sidecar(self, capacity=9).start()
        server = Server(self, "--no-main", *STRICT, env=sidecar.env)
        until(lambda: server.status("PUT /rooms/heap", json.dumps(HEAP).encode()) == 201)
        until(lambda: server.http("GET /readyz") == (503, b"overloaded\n"))
        until(lambda: (sidecar.count, sidecar.capacity) == (1, 1))

        before = server.metrics()["pawl_overload_refusals_total"]
        status, body = server.http("PUT /rooms/late")
        self.assertEqual(status, 503)
        self.assertIn(b"the server is overloaded", body)
        self.assertEqual(server.status("GET /rooms/late"), 404)
        self.assertEqual(server.status("PUT /rooms/heap"), 409, "a retry learns that it worked")
        metrics = server.metrics()
        self.assertEqual(metrics["pawl_overload_refusals_total"], before + 1)
        self.assertEqual(metrics["pawl_overloaded"], 1)
        self.assertGreater(metrics["pawl_load_ratio"], 0.009)
        self.assertTrue(json.loads(server.http("GET /server")[1])["overloaded"])
        self.assertEqual(server.status("GET /healthz"), 200)
        self.succeed("watch", server.address, "--room", "heap", "--ticks", 2)

        server.http("DELETE /rooms/heap")
        until(lambda: (sidecar.count, sidecar.capacity) == (0, 9))
        until(lambda: server.status("GET /readyz") == 200)
        until(lambda: server.status("PUT /rooms/late") == 201)

    def test_every_room_is_resumed_whatever_the_load(self):
        first = Server(self, "--no-main", "--data", self.data, "--max-load", 0)
        for name in "abc":
            self.assertEqual(first.status(f"PUT /rooms/{name}", json.dumps(HEAP).encode()), 201)
        self.assertEqual(first.stop(), 0)

        second = Server(self, "--data", self.data, *STRICT)
        until(lambda: second.metrics()["pawl_overloaded"] == 1)
        for name in ("a", "b", "c", "main"):
            self.assertEqual(second.room(name)["state"], "running")
