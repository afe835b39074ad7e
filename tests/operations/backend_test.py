"""What a game's backend does with the stock server: settings, kicks, events and closed rooms."""

import json
import signal
from concurrent.futures import ThreadPoolExecutor, as_completed

from support import SCENE, SECRET, Case, Server, pawl, until

LONG_POLLS = 8
SET_CONTROL = '{"op": "set_control", "channel": 0, "value": 1}\n'
DUEL = b"""return {
  start = function(game, settings)
    if settings.map == "moon" then return "there is no such map" end
  end,
  before_step = function(game)
    for _, player in ipairs(game:players()) do
      if player.name == "ada" then game:finish({winner = "ada"}) end
      if player.name == "bug" then error("a slip") end
    end
  end,
}"""


def get(server, path):
    return json.loads(server.http(f"GET {path}")[1])


def story(server, after=""):
    events = get(server, f"/events?after={after}")["events"]
    return [(event["type"], event["room"]) for event in events]


class Backend(Case):
    def room(self, server, *arguments):
        return self.succeed("room", *arguments, "--server", server.url, "--admin-token", SECRET)

    def test_settings_come_in_an_envelope_or_from_a_file(self):
        game = self.write("game.json", b'\xef\xbb\xbf{"laps": 3, /* or 5 */ "map": "\xc3\xa9",}')
        server = Server(self, "--game", game)
        self.room(server, "create", "a", self.scene, "--game", game)
        for name in ("main", "a"):
            self.assertEqual(server.room(name)["game"], {"laps": 3, "map": "\u00e9"})

        for name, body in (("bare", SCENE), ("wrapped", {"scene": SCENE})):
            server.http(f"PUT /rooms/{name}?paused=true", json.dumps(body).encode())
        self.assertEqual(server.room("bare")["hash"], server.room("wrapped")["hash"])
        self.assertEqual(server.room("wrapped")["game"], {})

        fits = 65536 - len('{"a":""}')
        for body, status, text in (
            ({"game": {"a": "x" * fits}}, 201, "running"),
            ({"game": {"a": "x" * (fits + 1)}}, 413, "65536"),
            ({"game": 5}, 400, "object"),
            ({"game": {}, "bodies": []}, 400, "bodies"),
            ({"game": {}, "scene": {"bodys": []}}, 400, "scene:4"),
        ):
            answer = server.http("PUT /rooms/b", json.dumps(body, indent=1).encode())
            self.assertEqual(answer[0], status, answer)
            self.assertIn(text, answer[1].decode())
            server.http("DELETE /rooms/b?purge=true")

    def test_a_kick_and_a_ban_outlast_a_crash_and_a_move(self):
        options = ("--secret", SECRET, "--no-main")
        server = Server(self, "--data", self.data, *options)
        self.room(server, "create", "a", "--game", self.write("game.json", b'{"laps": 3}'))

        def ticket(player, seconds):
            claims = ("--room", "a", "--player", player, "--seconds", seconds)
            return self.succeed("ticket", "--secret", SECRET, *claims).strip()

        def refusal(where, token):
            done = pawl("watch", where.address, "--room", "a", "--ticket", token, "--ticks", 1)
            return done.stderr if done.returncode else ""

        old = ticket("ada", 600)
        ada = self.watch(server, "--room", "a", "--ticket", old)
        self.assertEqual(self.room(server, "kick", "a", "ada", "--reason", "idle"), "ada: kicked\n")
        self.assertNotEqual(ada.wait(), 0)
        self.assertIn("idle", ada.log())
        self.assertNotIn("reconnecting", ada.log())
        self.room(server, "ban", "a", "b&b \u00e9", "--reason", "cheating")

        server.kill()
        server = Server(self, "--data", self.data, *options)
        other = Server(self, *options)
        self.room(server, "move", "a", other.url)
        self.assertIn("idle", refusal(other, old))
        self.assertEqual(refusal(other, ticket("ada", 6000)), "")
        self.assertIn("cheating", refusal(other, ticket("b&b \u00e9", 600)))
        moved = other.room("a", SECRET)
        self.assertEqual(moved["game"], {"laps": 3})
        self.assertEqual(moved["bans"], [{"player": "b&b \u00e9", "reason": "cheating"}])
        self.room(other, "unban", "a", "b&b \u00e9")
        self.assertEqual(refusal(other, ticket("b&b \u00e9", 600)), "")

        until(lambda: f"to {other.address}" in self.room(server, "events"))
        for path in ("/events", "/closed", "/closed/a/latest"):
            self.assertEqual(server.status(f"GET {path}"), 401)

    def test_the_feed_resumes_after_a_crash_and_knows_another_servers_cursor(self):
        server = Server(self, "--data", self.data, "--no-main")
        self.assertEqual(get(server, "/events?wait_millis=10"), {"events": [], "cursor": "0"})
        server.http("PUT /rooms/a")
        cursor = get(server, "/events?after=0&wait_millis=30000")["cursor"]
        server.http("PUT /rooms/b")
        server.http("DELETE /rooms/a")
        server.kill()

        server = Server(self, "--data", self.data, "--no-main")
        until(lambda: len(story(server, cursor)) == 2)
        self.assertCountEqual(story(server, cursor), [("created", "b"), ("closed", "a")])
        self.assertEqual(story(server, "now"), [])
        self.assertEqual(Server(self).status(f"GET /events?after={cursor}"), 410)
        for query in ("after=junk", "wait_millis=30001", "wait=1"):
            self.assertEqual(server.status(f"GET /events?{query}"), 400)

    def test_long_polls_leave_threads_for_other_requests(self):
        server = Server(self, "--no-main")
        with ThreadPoolExecutor(20) as pool:
            request = "GET /events?after=0&wait_millis=30000"
            polls = as_completed([pool.submit(server.http, request) for _ in range(20)])
            for _ in range(20 - LONG_POLLS):
                self.assertEqual(next(polls).result()[0], 429)
            self.assertEqual(server.status("GET /healthz"), 200)
            self.assertEqual(server.status("PUT /rooms/a"), 201)
            self.assertEqual(
                [b"created" in poll.result()[1] for poll in polls], [True] * LONG_POLLS
            )

    def test_a_closed_room_is_told_from_a_later_one_of_its_name(self):
        server = Server(self, "--data", self.data, "--scene", self.scene)
        first = server.room()["id"]
        pawl("watch", server.address, "--ticks", 120, "--corrupt", "weight")
        (bundle,) = until(lambda: get(server, "/rooms/main/desyncs")["desyncs"])
        server.http("DELETE /rooms/main")
        server.http("PUT /rooms/main?paused=true")
        server.http("DELETE /rooms/main")
        # As release 4dc2096 named it, with no id.
        (newest,) = (p for p in (self.data / ".closed").iterdir() if p.suffix != f".{first}")
        newest.rename(newest.with_suffix(""))

        ids = [room["id"] for room in get(server, "/closed?room=main")["closed_rooms"]]
        self.assertEqual(ids, [newest.stem.removeprefix("main-"), first])
        self.assertEqual(get(server, "/closed/main/latest")["tick"], 0)
        self.assertIn(first, self.room(server, "closed"))
        self.assertIn(bundle, self.room(server, "result", "main", "--closed", first))

        self.room(server, "journal", "main", self.folder / "journal", "--closed", first)
        ending = get(server, f"/closed/main/{first}")
        self.assertIn(ending["hash"], self.succeed("replay", self.folder / "journal"))
        self.room(server, "desync", "main", bundle, self.folder / "bundle", "--closed", first)
        self.assertIn("weight", pawl("diff", self.folder / "bundle").stdout)

        for path in ("main", "main/1", "/latest", "../latest", f"main/{first}/desyncs/..%2Flock"):
            self.assertEqual(server.status(f"GET /closed/{path}"), 404, path)

    def test_a_draining_server_tells_its_last_result_before_it_stops(self):
        rules = self.write("duel.lua", DUEL)
        server = Server(self, "--no-main", "--rules", rules, "--drain-ms", 600_000)
        refused = server.http("PUT /rooms/duel", b'{"game": {"map": "moon"}}')
        self.assertEqual((refused[0], b"no such map" in refused[1]), (400, True))
        server.http("PUT /rooms/duel", b'{"game": {"map": "mars"}}')
        cursor = get(server, "/events?after=0&wait_millis=30000")["cursor"]
        server.process.send_signal(signal.SIGTERM)
        until(lambda: get(server, "/server")["draining"])

        with ThreadPoolExecutor(LONG_POLLS + 1) as pool:
            request = f"GET /events?after={cursor}&wait_millis=30000"
            polls = as_completed([pool.submit(server.http, request) for _ in range(LONG_POLLS + 1)])
            # Once one has been turned away, the others are waiting.
            self.assertEqual(next(polls).result()[0], 429)
            pawl("send", server.address, "--room", "duel", "--player", "ada", text=SET_CONTROL)
            results = [json.loads(poll.result()[1])["events"][0]["result"] for poll in polls]
        self.assertEqual(results, [{"winner": "ada"}] * LONG_POLLS)
        self.assertEqual(server.wait(), 0)

    def test_a_stop_answers_the_requests_that_wait(self):
        server = Server(self, "--no-main")
        with ThreadPoolExecutor(LONG_POLLS + 1) as pool:
            request = "GET /events?wait_millis=30000"
            polls = as_completed([pool.submit(server.http, request) for _ in range(LONG_POLLS + 1)])
            self.assertEqual(next(polls).result()[0], 429)
            self.assertEqual(server.stop(), 0)
            self.assertEqual([poll.result()[0] for poll in polls], [200] * LONG_POLLS)

    def test_the_feed_tells_of_an_error_in_the_rules_of_a_paused_room(self):
        server = Server(self, "--rules", self.write("duel.lua", DUEL))
        server.http("POST /rooms/main/pause")
        server.http("POST /rooms/main/step?ticks=3", b'{"op": "join", "player": 1, "name": "bug"}')
        until(lambda: len(story(server)) == 3)
        causes = [event.get("cause") for event in get(server, "/events")["events"]]
        self.assertEqual(causes[:2], [None, "by an admin"])
        self.assertRegex(causes[2], "duel.lua:8: a slip")
