"""Tiled maps, wherever the program takes a scene."""

import json
from pathlib import Path

from support import Case, Server, pawl

MAPS = Path(__file__).resolve().parents[1] / "fuzz" / "maps"
LEVEL = MAPS / "level.tmx"
ONE_POINT = b"""<map width="1" height="1" tilewidth="16" tileheight="16">%s
<objectgroup><object name="start" x="64" y="16"/></objectgroup><imagelayer/></map>"""
PLACE_ROCK = b"""return {before_step = function(game)
  for number, kind in ipairs(game:tile_map("pool").kinds) do
    if kind.tag == "rock" and game.tick == 0 then
      game:command{op = "set_tiles", body = "pool", x = 5, y = 3, tile = number}
    end
  end
  if game:tile("pool", 5, 3).tag == "rock" then
    game:command{op = "set_body", body = "start", position = {1, 1}}
  end
end}"""


def start_of(record):
    return record["bodies"]["start"]["position"]


class Maps(Case):
    def record(self, *arguments):
        return json.loads(self.succeed("run", *arguments, "--ticks", 60, "--json"))

    def test_a_map_runs_as_its_conversion_does(self):
        self.succeed("convert", LEVEL, self.scene, "--pixels-per-metre", 16)
        record = self.record(LEVEL, "--pixels-per-metre", 16, "--reload-every", 1)
        self.assertEqual(start_of(record), [3, 3.75])
        self.assertEqual(self.record(self.scene)["hash"], record["hash"])

    def test_rules_place_a_tile_that_the_layer_does_not_use(self):
        rules = self.write("place.lua", PLACE_ROCK)
        self.assertEqual(start_of(self.record(LEVEL, "--rules", rules)), [1, 1])

    def test_a_server_takes_a_map_and_its_scale_from_its_config(self):
        config = self.write("pawl.conf", f"scene = {LEVEL}\npixels_per_metre = 8\n".encode())
        server = Server(self, "--config", config)
        self.assertEqual(start_of(server.room()["record"]), [6, 7.5])
        self.assert_unbroken(self.watch(server), server.room()["tick"] + 10)

    def test_the_admin_api_takes_a_map_but_opens_no_file(self):
        server = Server(self)
        status, body = server.http("PUT /rooms/a?pixels_per_metre=0.5", ONE_POINT % b"")
        self.assertEqual(status, 201, body)
        self.assertIn("image layers are left out", json.loads(body)["warnings"][0])
        self.assertEqual(start_of(server.room("a")["record"]), [128, 0])
        self.assertEqual(server.status("PUT /rooms/b?pixels_per_metre=0", ONE_POINT % b""), 400)

        tileset = f'<tileset firstgid="1" source="{MAPS / "tiles.tsx"}"/>'.encode()
        for upload in (ONE_POINT % tileset, (MAPS / "level.tmj").read_bytes()):
            status, body = server.http("PUT /rooms/b", upload)
            self.assertEqual(status, 400, body)
            self.assertIn(b"is another file", body)

    def test_room_create_sends_a_map_with_its_files(self):
        server = Server(self)
        game = self.write("game.json", b"{}")
        for name, more in (("a", []), ("b", ["--game", game])):
            done = pawl("room", "create", name, LEVEL, "--server", server.url, *more)
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertEqual(done.stderr.count("text objects are left out"), 1)
            self.assertEqual(start_of(server.room(name)["record"]), [1.5, 1.875])
