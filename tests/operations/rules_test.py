"""Lua rules through the program: its flags, the admin API and `pawl room`."""

import json
from pathlib import Path

from support import SCENE, SECRET, Case, Server, pawl, until

COIN_RUSH = Path(__file__).parents[2] / "examples/rules/coin_rush.lua"
MAX_BYTES = 256 << 10


def each_tick(body):
    return f"return {{before_step = function(game)\n{body}\nend}}\n"


def marking(mark):
    return each_tick(f'game:set("mark", "{mark}")')


def pushing(speed):
    push = f'game:command{{op = "apply_impulse", body = "puck", impulse = {{{speed}, 0}}}}'
    return each_tick(f"if game.tick == 10 then {push} end")


def mark_of(server, room="main"):
    """After one more tick of a stepped room."""
    server.http(f"POST /rooms/{room}/step")
    return {each["key"]: each["value"] for each in server.room(room)["values"]}.get("mark")


class RulesCase(Case):
    def lua(self, text, name="game.lua"):
        return self.write(name, text.encode())

    def refused(self, *arguments, status=2):
        done = pawl(*arguments)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr


class Offline(RulesCase):
    def test_run_applies_the_rules_and_replay_finds_where_others_differ(self):
        rules, journal = self.lua(pushing(5)), self.folder / "journal"
        run = ("run", self.scene, "--ticks", 30, "--json", "--keyframe-every", 7)
        end = json.loads(self.succeed(*run, "--rules", rules, "--journal", journal))
        self.assertEqual(end["bodies"]["puck"]["velocity"], [5, 0])
        self.assertEqual(json.loads(self.succeed("replay", journal, "--json"))["hash"], end["hash"])
        self.succeed("replay", journal, "--rules", rules)

        other = ("replay", journal, "--rules", self.lua(pushing(6), "other.lua"))
        said = self.refused(*other, status=1)
        self.assertIn("tick 10: the rules differ at their command 0", said)
        found = json.loads(pawl(*other, "--json").stdout)
        self.assertEqual((found["journal"]["impulse"], found["rules"]["impulse"]), ([5, 0], [6, 0]))
        self.succeed(*other, "--to", 10)
        self.refused(*other, "--to", 11, status=1)
        self.succeed(*other, "--from", 14)
        failing = self.lua(each_tick("assert(game.tick < 3, 'oops')"))
        said = self.refused("replay", journal, "--rules", failing, status=1)
        self.assertRegex(said, "(?s)tick 3: .*game.lua:2: oops")

    def test_run_exits_with_2_and_names_the_line_if_the_rules_fail(self):
        for text, cause in (
            (each_tick("assert(game.tick < 3, 'oops')"), "tick 3: game.lua:2: oops"),
            (each_tick("while true do end"), "game.lua:2: the rules passed the limit"),
            (each_tick("if"), "game.lua:3:"),
            ("return {start = function() return 'no map' end}", "no map"),
            ("", "game.lua: the file is empty"),
        ):
            said = self.refused("run", self.scene, "--ticks", 5, "--rules", self.lua(text))
            self.assertIn(cause, said)
        said = self.refused("run", self.scene, "--ticks", 5, "--rules", self.folder / "gone.lua")
        self.assertIn("gone.lua", said)

    def test_run_starts_with_the_settings_and_stops_at_the_finish(self):
        rules = self.lua(
            """return {start = function(game, settings) game:set("last", settings.last) end,
                       before_step = function(game)
                           if game.tick == game:get("last") then game:finish{done = true} end
                       end}"""
        )
        game = self.write("game.json", b'{"last": 4}')
        done = pawl("run", self.scene, "--ticks", 99, "--rules", rules, "--game", game, "--json")
        self.assertEqual((done.returncode, json.loads(done.stdout)["tick"]), (0, 5))
        self.assertIn('{"done": true}', done.stderr)


class Served(RulesCase):
    def test_the_servers_rules_go_to_main_at_each_start_and_to_new_rooms_with_none(self):
        def serve(*more):
            return Server(self, "--data", self.data, "--pacing", "stepped", *more)

        server = serve("--rules", self.lua(marking("first")))
        self.succeed("room", "create", "plain", "--server", server.url)
        own = self.lua(marking("own"), "own.lua")
        self.succeed("room", "create", "own", self.scene, "--rules", own, "--server", server.url)
        self.assertIn("puck", server.room("own")["record"]["bodies"])
        for more, marks in (
            ((), ['"first"', '"first"', '"own"']),
            (("--rules", self.lua(marking("second"), "2.lua")), ['"second"', '"first"', '"own"']),
            ((), ['"second"', '"first"', '"own"']),
        ):
            server.kill()
            server = serve(*more)
            self.assertEqual([mark_of(server, room) for room in ("main", "plain", "own")], marks)

    def test_rules_that_do_not_load_stop_the_start(self):
        ports = ("--port", 0, "--http-port", 0)
        self.assertIn("game.lua:1:", self.refused("serve", *ports, "--rules", self.lua("if")))

    def test_a_room_whose_rules_fail_waits_for_mended_ones_while_others_run(self):
        server = Server(self, "--scene", self.scene)
        faulty = self.lua(each_tick("assert(game.tick < 3, 'oops')"))
        self.succeed("room", "create", "a", self.scene, "--rules", faulty, "--server", server.url)
        until(lambda: server.room("a")["state"] == "paused")
        self.assertEqual(server.room("a")["message"], "its rules failed: game.lua:2: oops")
        tick = server.room()["tick"]
        until(lambda: server.room()["tick"] > tick + 5)
        self.assertEqual(server.room("a")["tick"], 4)

        upload = ("room", "rules", "a", "--server", server.url)
        self.assertIn("a & é.lua:1:", self.refused(*upload, self.lua("if", "a & é.lua")))
        self.assertIn("a: running", self.succeed(*upload, self.lua(pushing(5))))
        self.assert_unbroken(self.watch(server, "--room", "a"), 20)
        self.assertEqual(server.room("a")["record"]["bodies"]["puck"]["velocity"], [5, 0])

    def test_an_upload_takes_files_as_people_save_them_and_a_bad_one_changes_nothing(self):
        server = Server(self, "--pacing", "stepped")
        self.assertEqual(server.status("GET /rooms/main/rules"), 404)
        text = marking("é").replace("\n", "\r\n")
        largest = marking("large").ljust(MAX_BYTES)
        for saved, encoding in (
            (text, "utf-8-sig"),
            (largest, "utf-16"),
            (text, "utf-16"),
            (largest, "utf-8"),
            ("#!/usr/bin/lua\n" + text, "utf-8"),
        ):
            self.assertEqual(server.status("PUT /rooms/main/rules", saved.encode(encoding)), 200)
            self.assertEqual(server.http("GET /rooms/main/rules"), (200, saved.encode()))

        for body, status, cause in (
            (b"", 400, "rules.lua: the file is empty"),
            (b"return {}", 400, "before_step"),
            (b"\x1bLuaT\0", 400, "compiled"),
            (text.encode("latin-1"), 400, "rules.lua:2: this is not UTF-8"),
            (largest.encode() + b" ", 413, "256 KiB"),
        ):
            answer = server.http("PUT /rooms/main/rules", body)
            self.assertEqual(answer[0], status, answer)
            self.assertIn(cause, answer[1].decode())
        self.assertEqual(mark_of(server), '"é"')
        self.assertEqual(server.status("PUT /rooms/main/rules?nme=a", text.encode()), 400)
        self.assertEqual(server.status("PUT /rooms/gone/rules", text.encode()), 404)

    def test_an_envelope_brings_rules_which_may_refuse_its_settings(self):
        server = Server(self, "--pacing", "stepped")
        coin_rush = COIN_RUSH.read_text()
        largest = marking("a").ljust(MAX_BYTES)
        for body, status, text in (
            ({"rules": coin_rush, "game": {"coins": 1}}, 201, "running"),
            ({"rules": coin_rush, "game": {"coins": 0}}, 400, "coins must be"),
            ({"rules": {"name": "x.lua", "text": "if"}, "scene": SCENE}, 400, "x.lua:1:"),
            ({"rules": "if"}, 400, "rules.lua:1:"),
            ({"rules": 5}, 400, "rules:"),
            ({"rules": largest}, 201, "running"),
            ({"rules": largest + " "}, 413, "rules"),
        ):
            answer = server.http("PUT /rooms/a", json.dumps(body, indent=1).encode())
            self.assertEqual(answer[0], status, answer)
            self.assertIn(text, answer[1].decode())
            self.assertEqual(server.status("DELETE /rooms/a?purge=true") == 200, status == 201)

    def test_rules_need_the_admin_token_and_move_with_their_room(self):
        here, there = (Server(self, "--secret", SECRET, "--no-main") for _ in range(2))
        rules = self.lua(marking("own"))
        admin = ("--server", here.url, "--admin-token", SECRET)
        self.succeed("room", "create", "a", "--rules", rules, *admin)
        self.assertEqual(here.status("PUT /rooms/a/rules", marking("other").encode()), 401)
        self.assertEqual(here.status("GET /rooms/a/rules"), 401)
        self.succeed("room", "move", "a", there.url, *admin)
        self.assertEqual(there.http("GET /rooms/a/rules", token=SECRET), (200, rules.read_bytes()))
