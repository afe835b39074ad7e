"""Rooms of welded machines, and of rigs that pass the direct solver's budget."""

import json
import sys
from pathlib import Path

from support import Case, Server, until

sys.path.append(str(Path(__file__).resolve().parents[1] / "bench"))
from game_workloads import builders

KNOTS = 96
ROPES = KNOTS * (KNOTS - 1) // 2


def thicket():
    """Too dense to factor. One rope asks for it to be exact through the steps to ticks 6 to 12."""
    bodies = [{"name": f"k{i}", "position": [i, i * i / 100], "mass": 1} for i in range(KNOTS)]
    pairs = [(a, b) for b in range(KNOTS) for a in range(b)]
    slack: dict = {"type": "distance", "enable_spring": True}
    joints = [{**slack, "body_a": f"k{a}", "body_b": f"k{b}"} for a, b in pairs]
    joints[0]["name"] = "rope"
    script = [
        {"tick": tick, "op": "set_joint", "joint": "rope", "solver": solver}
        for tick, solver in ((5, "exact"), (12, "auto"))
    ]
    return {"gravity": [0, 0], "sleep": False, "bodies": bodies, "joints": joints, "script": script}


class Machines(Case):
    def records(self, *arguments):
        return [json.loads(line) for line in self.succeed(*arguments, "--json").splitlines()]

    def test_welded_vehicles_verify_on_a_replica_and_replay(self):
        self.scene.write_text(json.dumps(builders()[0]))
        server = Server(self, "--scene", self.scene, "--data", self.data)
        replica = self.watch(server)
        edits = [
            {"op": "destroy_body", "body": "v0_4_1"},
            {"op": "apply_impulse", "body": "v1_9_2", "impulse": [0, 1e4]},
        ]
        self.succeed("send", server.address, text="\n".join(map(json.dumps, edits)))
        self.assert_unbroken(replica, server.room()["tick"] + 30)
        self.assertGreater(server.metrics()["pawl_joint_breaks_total"], 0)
        seen = replica.lines()[-1]
        self.assertEqual(server.stop(), 0, server.log())
        replayed = self.records("replay", self.data / "main", "--to", seen["tick"])
        self.assertEqual(replayed[-1]["hash"], seen["hash"])

    def test_records_show_what_was_softened_however_they_are_made(self):
        self.scene.write_text(json.dumps(thicket()))
        run = ("run", self.scene, "--ticks", 20, "--every", 5)
        records = self.records(*run, "--journal", self.data, "--keyframe-every", 5)
        self.assertEqual([each.get("softened") for each in records], [None, ROPES, ROPES, None])
        self.assertEqual(self.records(*run, "--reload-every", 1), records)
        self.assertEqual(self.records("replay", self.data, "--every", 5), records)
        self.assertIn(f"softened {ROPES}", self.succeed(*run))
        reloaded = self.records("run", self.scene, "--ticks", 8, "--reload-every", 1)
        self.assertEqual(reloaded[-1]["softened"], ROPES)
        bench = self.records("bench", self.scene, "--ticks", 20)
        self.assertEqual(bench[0]["most_softened"], ROPES)

    def test_the_server_and_a_replica_count_the_ticks_that_were_softened(self):
        self.scene.write_text(json.dumps(thicket()))
        server = Server(self, "--scene", self.scene)
        until(lambda: server.metrics()["pawl_ticks_total"] > 20)
        self.assertEqual(server.metrics()["pawl_softened_ticks_total"], 7)
        exact = {"op": "set_joint", "joint": "rope", "solver": "exact"}
        self.succeed("send", server.address, text=json.dumps(exact))
        self.assertEqual(self.records("watch", server.address, "--ticks", 3)[-1]["softened"], ROPES)
