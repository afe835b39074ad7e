"""What a server of simulation revision 1 stored goes on under this one."""

import json
import shutil
from pathlib import Path

from support import Case, Server, pawl

GOLDEN = Path(__file__).resolve().parents[1] / "golden"
# Its server was stopped at one tick, started again, and killed at the other.
ROOM, STOPPED, KILLED = GOLDEN / "revisions" / "1" / "room", 77, 144


class Upgrading(Case):
    def assert_goes_on(self, server, start):
        self.assert_unbroken(self.watch(server), max(start, server.room()["tick"]) + 30)
        room = server.room()
        self.assertEqual((room["bodies"], room["joints"], room["desyncs"]), (16, 16, 0))
        for name, joint in room["record"]["joints"].items():
            self.assertLess(joint["linear_separation"], 1e-3, name)
        self.assertEqual(server.stop(), 0, server.log())

    def assert_replays(self, start):
        """The old ticks are passed through, and every new one is verified."""
        summary = json.loads(self.succeed("inspect", self.data / "main", "--json"))
        self.assertEqual(summary["revisions"][0], 1)
        self.assertEqual(len(summary["revisions"]), 2)
        done = pawl("replay", self.data / "main")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("tick 0: re-anchored at a keyframe of simulation revision 1", done.stderr)
        self.assertIn(f"; {summary['last_tick'] - start} hashes verified", done.stderr)

    def test_a_killed_room_resumes_is_joined_and_replays(self):
        shutil.copytree(ROOM, self.data / "main")
        server = Server(self, "--scene", self.scene, "--data", self.data)
        self.assertIn("written by simulation revision 1", server.log())
        self.assert_goes_on(server, KILLED)
        self.assert_replays(KILLED)

        again = Server(self, "--scene", self.scene, "--data", self.data)
        self.assertNotIn("written by simulation revision", again.log())
        self.assert_goes_on(again, KILLED)

    def test_a_room_that_was_stopped_cleanly_resumes_from_its_last_keyframe(self):
        shutil.copytree(ROOM, self.data / "main", ignore=shutil.ignore_patterns("00000003-*"))
        server = Server(self, "--scene", self.scene, "--data", self.data)
        self.assert_goes_on(server, STOPPED)
        self.assertNotIn("simulated again", server.log())
        self.assert_replays(STOPPED)

    def test_a_journal_in_one_file_makes_a_room(self):
        journal = b"".join(path.read_bytes() for path in sorted(ROOM.iterdir()))
        server = Server(self, "--no-main", "--data", self.data)
        self.assertEqual(server.status("PUT /rooms/main", journal), 201)
        self.assert_goes_on(server, KILLED)
        self.succeed("replay", self.data / "main")

    def test_a_snapshot_makes_a_room(self):
        snapshot = (GOLDEN / "formats" / "1" / "snapshot.pawl").read_bytes()
        server = Server(self, "--no-main")
        self.assertEqual(server.status("PUT /rooms/main", snapshot), 201)
        self.assert_unbroken(self.watch(server), server.room()["tick"] + 30)
        self.assertIn("axle", server.room()["record"]["joints"])

    def test_a_cut_of_an_old_journal_opens_and_equals_it(self):
        cut = self.folder / "cut.pawl"
        self.succeed("cut", ROOM, cut, "--from", STOPPED)
        self.assertEqual(json.loads(self.succeed("inspect", cut, "--json"))["last_tick"], KILLED)
        self.succeed("diff", ROOM, cut)
