"""check_from_python.py PAWL LIBRARY drives the C API through ctypes, as a foreign host would."""

import ctypes as c
import json
import re
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

from serving import RULES, serving

PROGRAM, LIBRARY = sys.argv[1:3]
ROOT = Path(__file__).resolve().parents[2]
PATIENCE_SECONDS = 120

# Only their declarations, since a host that cannot compile the headers works from those.
HEADERS = (ROOT / "client-sdk/c/include/pawl").glob("*.h")
HEADER = "".join(path.read_text() for path in sorted(HEADERS, key=lambda path: path.stem != "pawl"))
HEADER = re.sub(r"/\*.*?\*/", "", HEADER, flags=re.DOTALL)
K = {name: int(value) for name, value in re.findall(r"PAWL_(\w+) = (-?\d+)", HEADER)}
TYPES: dict = {
    "float": c.c_float,
    "double": c.c_double,
    "size_t": c.c_size_t,
    "pawl_bool": c.c_int32,
    "pawl_code": c.c_int32,
    "int32_t": c.c_int32,
    "uint32_t": c.c_uint32,
    "int64_t": c.c_int64,
    "uint64_t": c.c_uint64,
    "pawl_tick_callback": c.CFUNCTYPE(None, c.c_void_p, c.c_void_p, c.c_uint64, c.c_uint64),
    "pawl_rules_callback": c.CFUNCTYPE(None, c.c_void_p, c.c_void_p, c.c_void_p, c.c_uint64),
}


def type_of(text):
    if text.strip() == "const char*":
        return c.c_char_p
    if text.strip() not in TYPES and text.endswith("_callback"):
        return c.c_void_p
    return c.c_void_p if "*" in text else TYPES[text.strip()]


def declare():
    for body, name in re.findall(r"typedef struct \w+ {(.*?)} (\w+);", HEADER, flags=re.DOTALL):
        members = re.findall(r"([^;]+?) (\w+(?:, \w+)*);", body)
        fields = [(each, type_of(kind)) for kind, names in members for each in names.split(", ")]
        TYPES[name] = type(name, (c.Structure,), {"_fields_": fields})
    library = c.CDLL(LIBRARY)
    functions = re.findall(r"^PAWL_API (.+?)\s(pawl_\w+)\(([^)]*)\);", HEADER, flags=re.MULTILINE)
    for result, name, parameters in functions:
        function = getattr(library, name)
        function.restype = type_of(result)
        listed = [] if parameters == "void" else parameters.split(",")
        function.argtypes = [type_of(each.rsplit(None, 1)[0]) for each in listed]
    return library, {name for _, name, _ in functions}


pawl, FUNCTIONS = declare()
Options, Notice, Id = TYPES["pawl_options"], TYPES["pawl_notice"], TYPES["pawl_id"]
Rules = TYPES["pawl_rules_callback"]


class Refusal(Exception):
    pass


def ok(code):
    if code != K["OK"]:
        raise Refusal(f"{pawl.pawl_code_name(code).decode()}: {pawl.pawl_last_error().decode()}")


def items(function, kind, *arguments):
    first, count = c.POINTER(kind)(), c.c_size_t()
    ok(function(*arguments, c.sizeof(kind), c.byref(first), c.byref(count)))
    return [first[i] for i in range(count.value)]


def filled(function, kind, *arguments):
    result = kind()
    ok(function(*arguments, c.byref(result), c.sizeof(result)))
    return result


def answer(function, kind, *arguments):
    result = kind()
    ok(function(*arguments, c.byref(result)))
    return result


def hash_of(world):
    return answer(pawl.pawl_world_hash, c.c_uint64, world, c.byref(c.c_uint64())).value


class Client:
    def __init__(self, address, options_size=None, **settings):
        options = filled(pawl.pawl_default_options, Options)
        for name, value in settings.items():
            getattr(Options, name).__set__(options, value)
        given = (address.encode(), c.byref(options), options_size or c.sizeof(options))
        self.handle = answer(pawl.pawl_client_create, c.c_void_p, *given)
        self.world = pawl.pawl_client_confirmed(self.handle)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        ok(pawl.pawl_client_destroy(self.handle))

    def polls(self):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            ok(pawl.pawl_client_wait(self.handle, 10_000))
            yield items(pawl.pawl_client_poll, Notice, self.handle)
        raise TimeoutError

    def notice(self, kind):
        return next(each for news in self.polls() for each in news if each.kind == K[kind])

    def until(self, condition):
        next(True for _ in self.polls() if condition())

    def submit(self, **command):
        ok(pawl.pawl_client_submit(self.handle, json.dumps(command).encode(), None))

    def status(self):
        return filled(pawl.pawl_client_status, TYPES["pawl_status"], self.handle)

    def find(self, entity, name):
        return answer(pawl.pawl_world_find, Id, self.world, K[entity], name)

    def value(self, key):
        first, size = c.c_void_p(), c.c_size_t()
        ok(pawl.pawl_world_value(self.world, key, c.byref(first), c.byref(size)))
        return c.string_at(first, size.value)


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


class WithAFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def serve(self, *flags):
        return f"localhost:{self.enterContext(serving(PROGRAM, self.folder / 'data', *flags))}"


class Playing(WithAFolder):
    def test_a_replica_and_a_viewer_see_what_a_bare_sender_does(self):
        address, hashes = self.serve(), {}
        on_tick = TYPES["pawl_tick_callback"](lambda _, __, tick, h: hashes.update({tick: h}))
        replica = self.enterContext(Client(address, on_tick=on_tick))
        viewer = self.enterContext(Client(address, feed=K["FEED_VIEWER"]))
        sender = self.enterContext(Client(address, feed=K["FEED_NONE"], player="zoë".encode()))
        replica.notice("NOTICE_LOADED")
        viewer.notice("NOTICE_LOADED")
        crate = replica.find("ENTITY_BODY", b"crate")
        blueprint = answer(pawl.pawl_world_blueprint, c.c_char_p, replica.world, crate).value
        sender.submit(op="place_blueprint", blueprint=json.loads(blueprint), name_prefix="new_")
        sender.submit(op="set_value", key="round", value="two")
        sender.until(lambda: sender.status().queued_commands == 0)
        self.assertEqual(
            answer(pawl.pawl_world_build_rules, c.c_char_p, replica.world).value, b"null"
        )

        ok(pawl.pawl_client_set_view(viewer.handle, b'{"joint_loads": true}'))
        for client in (replica, viewer):
            client.until(lambda client=client: client.value(b"round") == b"two")
            copy = client.find("ENTITY_BODY", b"new_crate")
            self.assertEqual(
                answer(pawl.pawl_world_name, c.c_char_p, client.world, copy).value, b"new_crate"
            )
            shapes = items(pawl.pawl_world_shapes, TYPES["pawl_shape"], client.world, copy)
            self.assertEqual([shape.vertex_count for shape in shapes], [4])
            players = items(pawl.pawl_world_players, TYPES["pawl_player"], client.world)
            self.assertIn("zoë", [player.name.decode() for player in players])
            rope = (client.world, client.find("ENTITY_JOINT", b"rope"))
            client.until(
                lambda rope=rope: (
                    filled(pawl.pawl_world_joint, TYPES["pawl_joint"], *rope).force > 9
                )
            )
            text = answer(
                pawl.pawl_world_definition, c.c_char_p, rope[0], K["ENTITY_JOINT"], rope[1]
            )
            self.assertEqual(json.loads(text.value)["break_force"], 30)
        viewer.until(
            lambda: len(items(pawl.pawl_client_poses, TYPES["pawl_pose"], viewer.handle)) == 5
        )

        with self.assertRaisesRegex(Refusal, "misuse: this needs a replica"):
            filled(pawl.pawl_world_body, TYPES["pawl_body"], viewer.world, crate)
        with self.assertRaisesRegex(Refusal, "misuse: a client with no feed"):
            sender.value(b"round")
        last = str(max(hashes))
        record = output_of(PROGRAM, "replay", self.folder / "data/main", "--to", last, "--json")
        self.assertEqual(json.loads(record)["hash"], f"{hashes[max(hashes)]:016x}")

    def test_a_flatbuffer_waits_for_its_tick_in_a_lockstep_room(self):
        (self.folder / "command.json").write_text(
            '{"operations": [{"value_type": "SetValue", "value": {"key": "k", "value": [0, 255]}}]}'
        )
        schema = ROOT / "protocol/schema/commands.fbs"
        output_of(
            "flatc",
            "-b",
            "--root-type",
            "pawl.fb.Command",
            "-o",
            self.folder,
            schema,
            self.folder / "command.json",
        )
        encoded = (self.folder / "command.bin").read_bytes()
        address = self.serve("--pacing", "lockstep", "--input-timeout-ms", "600000")
        with Client(address, finish_input_on_poll=0) as client:
            client.notice("NOTICE_LOADED")
            tick = client.status().room_tick + 20
            with self.assertRaisesRegex(Refusal, "corrupt"):
                ok(pawl.pawl_client_submit_encoded(client.handle, encoded, 9, tick, None))
            ok(pawl.pawl_client_submit_encoded(client.handle, encoded, len(encoded), tick, None))
            ok(pawl.pawl_client_finish_input(client.handle, tick + 100_000))
            self.assertGreaterEqual(client.notice("NOTICE_REPLY").tick, tick)
            client.until(lambda: client.value(b"k") == b"\x00\xff")

    def test_a_match_that_has_finished_gives_its_result(self):
        rules = self.folder / "rules.lua"
        rules.write_text(
            "return {before_step = function(game)"
            " if #game:players() > 0 then game:finish({score = 7}) end end}"
        )
        with Client(self.serve("--rules", rules)) as client:
            lost = client.notice("NOTICE_DISCONNECTED")
            self.assertEqual((lost.reason, lost.code, lost.retrying), (b"finished", K["OK"], 0))
            self.assertEqual(c.string_at(lost.data, lost.data_size), b'{"score":7}')

    def test_a_ticket_and_a_certificate_are_checked(self):
        certificate, key, secret = self.folder / "cert.pem", self.folder / "key.pem", "s" * 32
        request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes"
        request += " -subj /CN=test -addext subjectAltName=DNS:localhost"
        output_of(*request.split(), "-keyout", key, "-out", certificate)
        address = self.serve("--secret", secret, "--tls-cert", certificate, "--tls-key", key)
        ticket = (
            output_of(PROGRAM, "ticket", "--secret", secret, "--player", "ada").strip().encode()
        )
        trusted = bytes(certificate)

        with Client(address, tls_ca_file=trusted, ticket=ticket) as client:
            client.notice("NOTICE_LOADED")
            self.assertEqual(client.status().role, K["ROLE_PLAYER"])
        with Client(address, tls_ca_file=trusted, ticket=ticket) as client:
            ok(pawl.pawl_client_set_ticket(client.handle, b"stale"))
            self.assertEqual(client.notice("NOTICE_DISCONNECTED").reason, b"unauthorized")
        with Client(address, tls_ca_file=trusted, tls_server_name=b"other.invalid") as client:
            self.assertIn(b"hostname mismatch", client.notice("NOTICE_DISCONNECTED").message)
        with Client(address, tls=1) as client:
            self.assertIn(b"self-signed", client.notice("NOTICE_DISCONNECTED").message)


class SharedRules(WithAFolder):
    def rolls(self, client):
        """Yields each signal of game.lua's die."""
        return (each for news in client.polls() for each in news if each.name == b"roll")

    def test_the_rooms_rules_run_in_prediction_and_may_fail_there(self):
        # A host built for version 1 has none of the options from before_step on.
        older = {"options_size": Options.before_step.offset, "room_rules": 0}
        client = self.enterContext(Client(self.serve("--rules", RULES), predict=1, **older))
        guess = next(each for each in self.rolls(client) if each.certainty == K["PREDICTED"])
        self.assertTrue(1 <= guess.value <= 1000)
        self.assertEqual(client.status().rules_error, b"")
        for _ in client.polls():
            if client.status().rules_error:
                break
            if client.status().queued_commands == 0:
                client.submit(op="post_message", channel=13)
        status = client.status()
        self.assertRegex(status.rules_error, rb"^game.lua:\d+: unlucky$")
        self.assertEqual((status.room_state, status.desyncs), (K["ROOM_RUNNING"], 0))

    def test_a_client_can_do_without_them(self):
        client = self.enterContext(Client(self.serve("--rules", RULES), predict=1, room_rules=0))
        rolls = self.rolls(client)
        self.assertEqual({next(rolls).certainty for _ in range(30)}, {K["CONFIRMED"]})

    def test_a_callback_hears_of_refusals_and_can_fail(self):
        calls: list[tuple] = []

        def before_step(_, game, world, __):
            def command(**fields):
                return pawl.pawl_game_command(game, json.dumps(fields).encode(), None)

            ghost = answer(pawl.pawl_game_new_id, Id, game, 0)
            codes = [
                command(op="create_body", name="ghost", id=[ghost.player, ghost.counter]),
                command(op="destroy_body", body="nobody"),
                command(op="destroy_body", bdy="crate"),
                command(op="destroy_body", body="crate", tick=5),
                pawl.pawl_client_submit(client.handle, b'{"op": "post_message"}', None),
            ]
            found = answer(pawl.pawl_world_find, Id, world, K["ENTITY_BODY"], b"ghost")
            # The first command was one of the 4,096 operations, and the refused one another.
            filling = {command(op="set_value", key="k") for _ in range(4094)}
            codes += [*filling, command(op="set_value", key="k")]
            calls.append((world, codes, ghost.counter, found.counter))
            pawl.pawl_game_fail(game, "zoë fell".encode())

        callback = Rules(before_step)
        client = self.enterContext(Client(self.serve(), predict=1, before_step=callback))
        client.until(lambda: client.status().rules_error)
        self.assertEqual(client.status().rules_error.decode(), "zoë fell")
        world, codes, made, found = calls[0]
        expected = ["OK", "NOT_FOUND", "INVALID", "INVALID", "MISUSE", "OK", "LIMIT"]
        self.assertEqual(codes, [K[name] for name in expected])
        self.assertEqual((made, found), (2**31 + 1, 2**31 + 1))
        with self.assertRaisesRegex(Refusal, "not_found"):
            client.find("ENTITY_BODY", b"ghost")
        with self.assertRaisesRegex(Refusal, "misuse: .* only within before_step"):
            answer(pawl.pawl_world_find, Id, world, K["ENTITY_BODY"], b"crate")


class OwnWorlds(WithAFolder):
    def own(self, function, *arguments):
        world = answer(function, c.c_void_p, *arguments)
        self.addCleanup(pawl.pawl_world_destroy, world)
        return world

    def new_batch(self):
        batch = answer(pawl.pawl_batch_create, c.c_void_p)
        self.addCleanup(pawl.pawl_batch_destroy, batch)
        return batch

    def test_a_world_gets_the_hashes_of_pawl_run(self):
        for path in sorted((ROOT / "examples/scenes").glob("*.json")):
            world = self.own(pawl.pawl_world_create, path.read_bytes())
            ok(pawl.pawl_world_set_lua_rules(world, Path(RULES).read_bytes(), None, None))
            for _ in range(40):
                ok(pawl.pawl_world_advance(world))
            record = output_of(PROGRAM, "run", path, "--rules", RULES, "--ticks", "40", "--json")
            self.assertEqual(json.loads(record)["hash"], f"{hash_of(world):016x}", path.name)

    def test_each_joints_defaults_are_the_engines(self):
        scene = {"bodies": [{"name": name, "position": [ord(name), 0]} for name in "ab"]}
        kinds = {name for name in K if name.startswith("JOINT_")}
        Joint, compared = TYPES["pawl_joint_def"], set()
        numbers = {name for name, kind in Joint._fields_ if kind is c.c_float} | {"ratio"}
        for kind in kinds - {"JOINT_PULLEY", "JOINT_RATCHET"}:
            world = self.own(pawl.pawl_world_create, json.dumps(scene).encode())
            batch, joint = self.new_batch(), filled(pawl.pawl_default_joint_def, Joint, K[kind])
            joint.id, joint.body_a_name, joint.body_b_name = Id(0, 3), b"a", b"b"
            ok(pawl.pawl_batch_create_joint(batch, c.byref(joint), c.sizeof(joint)))
            ok(pawl.pawl_world_queue(world, batch, 0, None))
            ok(pawl.pawl_world_advance(world))
            text = answer(
                pawl.pawl_world_definition, c.c_char_p, world, K["ENTITY_JOINT"], joint.id
            )
            made = json.loads(text.value)
            for name in numbers & set(made):
                self.assertEqual(getattr(joint, name), float(made[name]), f"{kind} {name}")
                compared.add(name)
            self.assertEqual(made.get("axis", [1, 0]), [joint.axis.x, joint.axis.y], kind)
        self.assertEqual(compared, numbers)

    def test_a_client_submits_a_batch_and_its_world_can_be_played_on(self):
        address = self.serve()
        client = self.enterContext(Client(address))
        viewer = self.enterContext(Client(address, feed=K["FEED_VIEWER"]))
        client.notice("NOTICE_LOADED")
        viewer.notice("NOTICE_LOADED")
        batch, body = self.new_batch(), filled(pawl.pawl_default_body_def, TYPES["pawl_body_def"])
        body.tag, body.type = b"shot", K["BODY_KINEMATIC"]
        for _ in range(2):
            ok(pawl.pawl_batch_create_body(batch, c.byref(body), c.sizeof(body), None, 0, 0))
        number, made, count = c.c_uint64(), c.POINTER(Id)(), c.c_size_t()
        results = (c.byref(number), c.byref(made), c.byref(count))
        tick = client.status().room_tick + 10
        ok(pawl.pawl_client_submit_batch(client.handle, batch, tick, *results))
        reply = client.notice("NOTICE_REPLY")
        self.assertEqual((reply.code, reply.command, count.value), (K["OK"], number.value, 2))
        self.assertGreaterEqual(reply.tick, tick)
        self.assertEqual(c.string_at(reply.created, 16), c.string_at(made, 16))

        shown = reply.tick + 1
        for each in (client, viewer):
            each.until(lambda each=each: each.status().tick > shown)
            shot = filled(pawl.pawl_world_entity, TYPES["pawl_entity"], each.world, made[1])
            expected = (b"shot", K["BODY_KINEMATIC"], client.status().player)
            self.assertEqual((shot.tag, shot.type, shot.owner), expected)
        copy = self.own(pawl.pawl_world_clone, client.world)
        self.assertEqual(hash_of(copy), hash_of(client.world))
        ok(pawl.pawl_world_advance(copy))
        with self.assertRaisesRegex(Refusal, "misuse"):
            self.own(pawl.pawl_world_clone, viewer.world)

    def test_a_replay_crosses_the_gap_in_a_salvaged_journal(self):
        segments = sorted((ROOT / "tests/golden/formats/2/journal").iterdir())
        first, second = (path.read_bytes() for path in segments)
        damaged, salvaged = self.folder / "damaged", self.folder / "zoë"
        damaged.write_bytes(first[:-100] + bytes(100) + second)
        output_of(PROGRAM, "salvage", damaged, salvaged)
        replay = answer(pawl.pawl_replay_open, c.c_void_p, bytes(salvaged))
        self.addCleanup(pawl.pawl_replay_destroy, replay)
        world, ticks, loaded = pawl.pawl_replay_world(replay), [], []
        while answer(pawl.pawl_replay_step, c.c_int32, replay).value:
            ticks.append(filled(pawl.pawl_replay_status, TYPES["pawl_replay_info"], replay).tick)
            news = items(pawl.pawl_world_notices, Notice, world)
            loaded += [each.tick for each in news if each.kind == K["NOTICE_LOADED"]]
        before = ticks.index(30)
        self.assertLess(before, 29)
        self.assertEqual((ticks, loaded), ([*range(1, before + 1), *range(30, 51)], [30]))


class Boundary(WithAFolder):
    """A client that is never polled opens no connection."""

    def test_it_exports_what_the_header_declares_and_nothing_else(self):
        exported = output_of("nm", "--dynamic", "--defined-only", "--format=just-symbols", LIBRARY)
        # The server's library has these two to call, and no one else.
        private = {"pawl_private_build_id", "pawl_private_fail"}
        self.assertEqual(set(exported.split()) - private, FUNCTIONS)

    def test_null_pointers_are_refused_by_every_function(self):
        client = self.enterContext(Client("127.0.0.1"))
        harmless = {"destroy", "close", "set_ticket", "set_control", "finish_input", "wait"}
        harmless |= {"set_button", "set_aim", "set_input_data"}
        handles = {"client": client.handle, "world": client.world}
        handles |= dict.fromkeys(("game", "batch", "checkpoint", "replay", "default"))
        for name in sorted(FUNCTIONS):
            function, (_, owner, action) = getattr(pawl, name), f"{name}_".split("_", 2)
            if owner not in handles or function.restype is not c.c_int32:
                continue
            zeros = [kind() for kind in function.argtypes]
            with self.subTest(name):
                self.assertEqual(function(*zeros), K["OK" if action == "destroy_" else "INVALID"])
                if handles[owner] and action[:-1] not in harmless | {"create"}:
                    self.assertNotEqual(function(handles[owner], *zeros[1:]), K["OK"])

    def test_null_pointers_are_refused_beside_a_handle_that_works(self):
        journal = bytes(ROOT / "tests/golden/formats/2/journal")
        handles = {
            "world": answer(pawl.pawl_world_create, c.c_void_p, None),
            "batch": answer(pawl.pawl_batch_create, c.c_void_p),
            "replay": answer(pawl.pawl_replay_open, c.c_void_p, journal),
        }
        optional = {"set_rules", "set_lua_rules", "apply_force", "apply_impulse", "post_message"}
        for name in sorted(FUNCTIONS):
            function, (_, owner, action) = getattr(pawl, name), f"{name}_".split("_", 2)
            pointers = {c.c_void_p, c.c_char_p} & set(function.argtypes[1:])
            if owner in handles and pointers and action[:-1] not in optional:
                zeros = [kind() for kind in function.argtypes]
                first = handles[owner] if function.argtypes[0] is c.c_void_p else None
                with self.subTest(name):
                    self.assertNotEqual(function(first, *zeros[1:]), K["OK"])
        for owner, handle in handles.items():
            ok(getattr(pawl, f"pawl_{owner}_destroy")(handle))

    def test_bad_input_gets_its_reason(self):
        cases: list[tuple[str, str, dict]] = [
            ("invalid: bad address", "a b", {}),
            ("invalid: feed cannot be 9", "127.0.0.1", {"feed": 9}),
            ("only a replica can predict", "127.0.0.1", {"feed": K["FEED_VIEWER"], "predict": 1}),
            ("smoothingTicks must be", "127.0.0.1", {"predict": 1, "smoothing_ticks": -1}),
            ("aimFractionBits must be", "127.0.0.1", {"aim_fraction_bits": 21}),
            ("snapMeters must not", "127.0.0.1", {"predict": 1, "snap_meters": -1}),
            ("only if predict is set", "127.0.0.1", {"before_step": Rules(print)}),
            ("did you mean", "127.0.0.1", {"view": b'{"rate_herz": 1}'}),
            ("start from pawl_default_options", "127.0.0.1", {"connect_timeout_micros": 0}),
            ("cannot read PEM", "127.0.0.1", {"tls_ca_file": bytes(self.folder / "none.pem")}),
        ]
        for reason, address, settings in cases:
            with self.assertRaisesRegex(Refusal, reason):
                Client(address, **settings)
        client = self.enterContext(Client("127.0.0.1"))
        with self.assertRaisesRegex(Refusal, 'unknown field "bdy"'):
            client.submit(op="destroy_body", bdy="crate")
        with self.assertRaisesRegex(Refusal, "out_of_range"):
            ok(pawl.pawl_client_set_control(client.handle, 0, float("nan")))

    def test_a_host_built_for_another_version_gets_its_own_layout(self):
        client = self.enterContext(Client(self.serve()))
        client.until(lambda: items(pawl.pawl_client_poses, TYPES["pawl_pose"], client.handle))
        pose = TYPES["pawl_pose"]
        shorter = type("Older", (c.Structure,), {"_fields_": pose._fields_[:2]})
        longer = type("Newer", (pose,), {"_fields_": [("later", c.c_uint64)]})
        for kind in (longer, shorter, longer):
            poses = items(pawl.pawl_client_poses, kind, client.handle)
            self.assertEqual([round(each.position.x) for each in poses], [0, 0, 10, 14])
            self.assertEqual({getattr(each, "later", 0) for each in poses}, {0})

        newer = type("Newer", (Options,), {"_fields_": [("later", c.c_uint64)]})
        options = filled(pawl.pawl_default_options, newer)
        given = (b"127.0.0.1", c.byref(options), c.sizeof(options))
        ok(pawl.pawl_client_destroy(answer(pawl.pawl_client_create, c.c_void_p, *given)))
        options.later = 1
        with self.assertRaisesRegex(Refusal, "^version"):
            answer(pawl.pawl_client_create, c.c_void_p, *given)


unittest.main(argv=[sys.argv[0], *sys.argv[3:]])
