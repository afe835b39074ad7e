"""Rooms that one player's shapes broke under simulation revision 1 open and play on."""

import shutil
from pathlib import Path

from support import Case, Server, until

# Each has the journal of a server of commit 4dc2096, which was killed in that state.
ROOMS = Path(__file__).resolve().parents[1] / "golden" / "revisions" / "1" / "crowded"


class CrowdedRooms(Case):
    def resume(self, name):
        """Returns the bodies that are disabled, once a joiner has followed the room for a while."""
        shutil.copytree(ROOMS / name, self.data / "main")
        server = Server(self, "--no-main", "--data", self.data)
        until(lambda: server.status("GET /rooms/main") == 200)
        self.assert_unbroken(self.watch(server), server.room()["tick"] + 30)
        room = server.room()
        self.assertEqual((room["state"], room["desyncs"]), ("running", 0))
        self.assertEqual(server.stop(), 0, server.log())
        self.succeed("replay", self.data / "main")
        bodies = room["record"]["bodies"]
        self.assertTrue(bodies["top"]["awake"])
        return {body for body, state in bodies.items() if not state.get("enabled", True)}

    def test_one_that_a_heap_failed(self):
        # The tick that failed was never journaled.
        self.assertEqual(self.resume("heap"), set())

    def test_one_that_failed_on_every_restart_as_two_heaps_met(self):
        self.assertEqual(self.resume("drifting"), {"a", "b"})

    def test_one_that_could_not_load_its_sleeping_heap(self):
        self.assertEqual(self.resume("sleeping"), set())

    def test_one_that_hung_on_two_overlapping_bodies(self):
        self.assertIn("a", self.resume("hanging"))
