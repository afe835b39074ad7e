"""No room, player or request takes the server from the others."""

import contextlib
import json
import os
import resource
import shutil
import socket
import threading

from support import Case, Program, Server, pawl, until


def rooms_of(server):
    return {room["name"]: room for room in json.loads(server.http("GET /rooms")[1])["rooms"]}


class Starting(Server):
    """On the ports of a server that has ended, since it names its own only once it is ready."""

    def __init__(self, case, former, *arguments):
        ports = ["--port", former.port, "--http-port", former.http_port]
        Program.__init__(self, case, "serve", "--json", *ports, *arguments)
        self.address, self.url = former.address, former.url
        until(lambda: "[main" in self.log() or self.process.poll() is not None)


class Isolation(Case):
    def create(self, server, name):
        return server.http(f"PUT /rooms/{name}", self.scene.read_bytes())

    def start_with_endless_recoveries(self, count, *arguments):
        """Each such room's last segment is a pipe. Returns the server, and the pipes' contents."""
        first = Server(self, "--scene", self.scene, "--data", self.data)
        for index in range(count):
            self.create(first, f"dear{index}")
        self.create(first, "cheap")
        self.assertEqual(first.stop(), 0)
        contents = {}
        for index in range(count):
            segment = max((self.data / f"dear{index}").glob("*.segment"))
            contents[segment] = segment.read_bytes()
            segment.unlink()
            os.mkfifo(segment)
        return Starting(self, first, "--data", self.data, "--threads", 2, *arguments), contents

    def test_rooms_are_served_while_others_recover(self):
        server, contents = self.start_with_endless_recoveries(9)
        self.assert_unbroken(self.watch(server), server.room()["tick"] + 10)
        until(lambda: server.status("GET /rooms/cheap") == 200)
        self.assertEqual(self.create(server, "new")[0], 201)
        self.assertEqual(server.http("GET /readyz"), (503, b"recovering\n"))
        self.assertEqual(server.status("GET /healthz"), 200)
        self.assertEqual(server.status("GET /rooms/dear0"), 503)
        self.assertEqual(rooms_of(server)["dear0"]["message"], "it is recovering")
        self.assertEqual(server.lines(), [])
        joiner = Program(self, "watch", server.address, "--room", "dear0", "--ticks", 5)
        until(lambda: "the room is recovering" in server.log())

        for segment, content in contents.items():
            with open(segment, "wb") as pipe:
                self.write("whole", content).replace(segment)
                pipe.write(content)
        self.assertEqual(joiner.wait(), 0, joiner.log())
        until(server.lines)
        self.assertEqual(server.status("GET /readyz"), 200)
        self.assertEqual({room["state"] for room in rooms_of(server).values()}, {"running"})

    def test_sigterm_ends_a_server_with_a_room_that_never_finishes(self):
        server, _ = self.start_with_endless_recoveries(1, "--stop-ms", 3000)
        self.watch(server)
        self.assertEqual(server.stop(), 3)
        self.assertIn("room dear0 is still recovering", server.log())
        self.assertRegex(server.log(), r"\[main \d+\] stopped")

    def test_neither_rooms_nor_connections_take_the_journals_descriptors(self):
        arguments = "--scene", self.scene, "--data", self.data, "--keyframe-ticks", 5
        server = Server(self, *arguments, "--handshake-ms", 600_000, files=(64, 128))
        answers = [self.create(server, f"r{index}") for index in range(40)]
        fit = 1 + sum(status == 201 for status, _ in answers)
        self.assertRegex(server.log(), rf"{fit} rooms and \d+ connections fit in the limit of 128 ")
        self.assertEqual(answers[-1][0], 413)
        self.assertIn(b"limit on open files", answers[-1][1])
        self.assertEqual(len(list(self.data.glob("[!.]*/lock"))), fit)

        replica = self.watch(server)
        with contextlib.ExitStack() as sockets:
            for port in (server.port, server.http_port) * 150:
                sockets.enter_context(socket.create_connection(("127.0.0.1", port)))
            self.assert_unbroken(replica, replica.lines()[-1]["tick"] + 60)
        self.assertEqual(server.stop(), 0)
        self.assertNotIn("Too many open files", server.log())

    def test_a_flood_of_messages_arrives_whole_and_at_its_rate(self):
        message = {"op": "post_message", "data": "x" * 4000}
        line = json.dumps({"op": "batch", "commands": [message] * 10}) + "\n"
        secret = "s" * 32
        server = Server(self, "--secret", secret, "--max-byte-rate", 1 << 20)
        ticket = self.succeed("ticket", "--secret", secret, "--player", "ada").strip()
        done = pawl("send", server.address, "--ticket", ticket, "--json", text=line * 80)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        ticks = [json.loads(reply)["tick"] for reply in done.stdout.splitlines()]
        self.assertEqual(len(ticks), 80)
        self.assertGreaterEqual(ticks[-1] - ticks[0], 115)

    def test_an_export_that_races_a_close_leaves_the_sweeper_working(self):
        server = Server(self, "--scene", self.scene, "--close-empty-ms", 1000)
        for index in range(15):
            self.create(server, f"a{index}")
            closing = threading.Thread(target=server.http, args=(f"DELETE /rooms/a{index}",))
            closing.start()
            server.http(f"POST /rooms/a{index}/export?hold_millis=100")
            closing.join()
        self.create(server, "empty")
        self.assertEqual(server.status("POST /rooms/main/export?hold_millis=200"), 200)
        until(lambda: list(rooms_of(server)) == ["main"] and server.room()["state"] == "running")

    def test_a_room_whose_folder_is_gone_can_be_closed(self):
        server = Server(self, "--scene", self.scene, "--data", self.data, "--keyframe-ticks", 10)
        for purge in ("true", "false"):
            self.create(server, "gone")
            (self.data / "gone").rename(self.folder / purge)
            until(lambda: rooms_of(server)["gone"]["state"] == "disk_failed")
            self.assertEqual(server.status(f"DELETE /rooms/gone?purge={purge}"), 200)
            self.assertEqual(list(rooms_of(server)), ["main"])
            self.assertEqual(server.status("GET /readyz"), 200)

    def test_a_purge_leaves_nothing_of_the_room_on_the_disk(self):
        server = Server(self, "--scene", self.scene, "--data", self.data)
        self.assertEqual(server.status("DELETE /rooms/main?purge=true"), 200)
        self.assertEqual(sorted(path.name for path in self.data.iterdir()), [".events", "lock"])

    def test_a_failed_creation_leaves_no_folder_and_takes_nobody_elses_files(self):
        for name in ("empty", "notes"):
            (self.data / name).mkdir(parents=True)
        notes = shutil.copy(self.scene, self.data / "notes")
        server = Server(self, "--no-main", "--data", self.data, "--log-level", "error")
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (100, 100))
        for name in ("arena", "notes"):
            self.assertEqual(self.create(server, name)[0], 503)
        self.assertEqual(sorted(path.name for path in self.data.iterdir()), ["lock", "notes"])
        self.assertTrue(os.path.exists(notes))
