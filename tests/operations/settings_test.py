"""Flags, variables, config files and secrets."""

import json
import re
import stat

from support import SECRET, Case, Server, pawl

CONFIG = """\
# A comment
max_rooms = 7
pacing = stepped  # and another
data = dätä 名
"""
PUSH = json.dumps({"op": "apply_impulse", "body": "puck", "impulse": [1, 0]})


class Settings(Case):
    def refusal(self, config=b"", env=None):
        done = pawl("serve", "--port", 0, "--config", self.write("pawl.conf", config), env=env)
        self.assertEqual(done.returncode, 2, done.stderr)
        return done.stderr

    def test_a_flag_beats_a_variable_which_beats_the_file(self):
        config = self.write("pawl.conf", b"max_rooms = 1\nmax_connections = 1\nthreads = 1\n")
        env = {
            "PAWL_CONFIG": config,
            "PAWL_MAX_ROOMS": 2,
            "PAWL_MAX_CONNECTIONS": 2,
            "PAWL_THREADS": "",
        }
        seen = Server(self, "--max-rooms", 3, env=env).metrics()
        names = ["pawl_rooms_limit", "pawl_connections_limit", "pawl_room_threads"]
        self.assertEqual([seen[name] for name in names], [3, 2, 1])

    def test_every_flag_is_a_variable_and_a_line(self):
        flags = re.findall(r"^  --([a-z-]+) N\b", self.succeed("serve", "--help"), re.MULTILINE)
        self.assertGreater(len(flags), 20)
        for key in (flag.replace("-", "_") for flag in flags):
            self.assertIn(f"pawl.conf:1: {key} must be", self.refusal(f"{key} = x".encode()))
            name = "PAWL_" + key.upper()
            self.assertIn(f"{name} must be", self.refusal(env={name: "x"}))

    def test_a_file_reads_the_same_however_it_was_saved(self):
        loose = (
            "/* over\n two lines */\n\n; old\n\tMAX-ROOMS:\u00a07.0, // seven\n"
            "pacing='Stepped',\ndata = \"dätä 名\""
        )
        forms = [CONFIG.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-be")]
        forms += [CONFIG.replace("\n", "\r\n").encode(), loose.encode()]
        for form in forms:
            with self.subTest(form):
                server = Server(self, "--config", self.write("pawl.conf", form))
                self.assertEqual(server.metrics()["pawl_rooms_limit"], 7)
                self.assertEqual(server.room()["pacing"], "stepped")
                self.assertEqual(server.stop(), 0)
                self.assertEqual([path.name for path in self.folder.glob("d*")], ["dätä 名"])

    def test_what_is_ambiguous_is_named_with_its_place(self):
        for config, message in {
            b"port = 1\r\n\r\nPort = 2": ':3: duplicate setting "port"; it is also on line 1',
            b"\nmax_romos = 2": ':2: unknown setting "max_romos" (did you mean "max_rooms"?)',
            b"max_tick_ms = 1,5": "decimal comma",
            b"max_rooms = 1.000": ":1: max_rooms must be a whole number",
            b"insecure = maybe": ":1: insecure must be true or false",
            b"[server]": ":1: write one setting a line",
            b"secret = #abc": ':1: "secret" has no value',
            b'data = "a': ":1: the closing quote is missing",
            b'data = "a" b': ":1: there is more after the closing quote",
            "\rdata = \u201ca\u201d".encode(): ':2: "data" has curly quotes',
            b"data = caf\xe9": "save the file as UTF-8",
            b"\n/* port = 1\n": ":2: this /* is never closed",
            b"secret = a\nsecret_file = b": "not both",
            b"#" * 70_000: "larger than the limit of 65536 bytes",
        }.items():
            self.assertIn(message, self.refusal(config))

    def test_the_variables_that_kubernetes_adds_are_no_settings(self):
        env = {
            "PAWL_PORT": "tcp://127.0.0.1:1",
            "PAWL_HTTP_PORT": "tcp://127.0.0.1:2",
            "PAWL_SERVICE_HOST": "127.0.0.1",
            "PAWL_SERVICE_PORT": 1,
            "PAWL_THREDS": 1,
        }
        server = Server(self, "--config", self.write("c", b"port = 0"), env=env, port=None)
        self.assertGreater(server.port, 1)
        warnings = re.findall("warning (.*)", server.log())
        self.assertEqual(
            warnings, ['PAWL_THREDS is no setting, and is ignored (did you mean "threads"?)']
        )

    def test_a_secret_file_overrides_a_secret_from_further_down(self):
        secret = self.write("secret", (SECRET + "\r\n").encode("utf-16"))
        config = self.write("pawl.conf", b"secret = " + b"x" * 32)
        server = Server(
            self, "--config", config, "--scene", self.scene, env={"PAWL_SECRET_FILE": secret}
        )
        ticket = self.succeed("ticket", "--secret", SECRET, "--player", "ada").strip()
        self.succeed("watch", server.address, "--ticks", 2, "--ticket", ticket)
        self.succeed("watch", server.address, "--ticks", 2, env={"PAWL_TICKET": ticket})
        for wrong in ([], ["--ticket", ticket + "x"], ["--config", config]):
            self.assertEqual(pawl("watch", server.address, "--ticks", 2, *wrong).returncode, 2)
        self.assertNotIn(SECRET, server.log())

    def test_a_made_secret_lasts_and_the_other_subcommands_find_it(self):
        env: dict = {"PAWL_MAKE_SECRET": "true", "PAWL_DATA": self.data, "PAWL_SCENE": self.scene}
        first = Server(self, env=env)
        self.assertIn(f"pawl ticket --secret-file {self.data}/.secret", first.log())
        self.assertEqual(stat.S_IMODE((self.data / ".secret").stat().st_mode), 0o600)
        self.assertNotIn((self.data / ".secret").read_text().strip(), first.log())
        ticket = self.succeed("ticket", "--player", "ada", env=env).strip()
        self.assertEqual(first.stop(), 0)

        server = Server(self, env=env)
        self.assertEqual(server.status("GET /rooms"), 401)
        self.assertIn("needs a ticket", pawl("watch", server.address, "--ticks", 2).stderr)
        self.succeed("watch", server.address, "--ticks", 2, "--ticket", ticket)
        env["PAWL_HTTP_PORT"] = server.http_port
        self.succeed("watch", server.address, "--ticks", 2, env=env)
        self.succeed("send", server.address, env=env, text=PUSH)
        self.assertIn("main: running", self.succeed("room", "list", env=env))
        # Another spelling of this server stands in for a server elsewhere.
        elsewhere = pawl("watch", f"127.1:{server.port}", "--ticks", 2, env=env)
        self.assertIn("needs a ticket", elsewhere.stderr)

    def test_insecure_serves_with_no_secret_and_makes_none(self):
        server = Server(
            self,
            "--host",
            "127.0.0.1",
            "--insecure",
            "--make-secret",
            "--data",
            self.data,
            "--scene",
            self.scene,
        )
        self.succeed("send", server.address, text=PUSH)
        self.assertFalse((self.data / ".secret").exists())

    def test_only_insecure_lets_a_public_address_go_without_a_secret(self):
        # The missing key is the next thing checked, so neither start gets as far as listening.
        config = b"host = 0.0.0.0\ntls_cert = cert.pem"
        self.assertIn("would be an admin", self.refusal(config, {"PAWL_INSECURE": "false"}))
        self.assertIn("TLS needs both", self.refusal(config, {"PAWL_INSECURE": "true"}))

    def test_health_and_room_follow_the_settings_through_tls(self):
        certificate, key = (path.relative_to(self.folder) for path in self.certify("game.example"))
        config = f"tls_cert = {certificate}\ntls_key = {key}\nsecret = {SECRET}"
        env: dict = {"PAWL_CONFIG": self.write("pawl.conf", config.encode())}
        server = Server(self, env=env)
        env["PAWL_HTTP_PORT"] = server.http_port
        self.assertEqual(self.succeed("health", env=env), "ok\n")
        self.succeed("health", "--ready", env=env)
        self.succeed("room", "drain", env=env)
        unready = pawl("health", "--ready", env=env)
        self.assertEqual((unready.returncode, unready.stdout), (1, "draining\n"))
        self.assertEqual(server.stop(), 0)
        self.assertEqual(pawl("health", env=env).returncode, 1)
