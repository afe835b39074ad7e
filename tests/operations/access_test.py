"""Tickets, the secrets that sign them, and the admin token."""

import base64
import hmac
import json
import time

from support import SECRET, Case, Server, pawl

OLD, NEW = "old-" * 8, "new-" * 8


def sign(secret=SECRET, algorithm="HS256", **claims):
    def text(data):
        return base64.urlsafe_b64encode(data).rstrip(b"=")

    claims = {"room": "main", "sub": "ada", "exp": time.time() + 3600} | claims
    signed = b".".join(text(json.dumps(part).encode()) for part in ({"alg": algorithm}, claims))
    return (signed + b"." + text(hmac.digest(secret.encode(), signed, "sha256"))).decode()


class Access(Case):
    def admits(self, server, ticket):
        self.succeed("watch", server.address, "--ticks", 1, "--ticket", ticket)

    def refuses(self, server, ticket, cause):
        done = pawl("watch", server.address, "--ticks", 1, "--ticket", ticket)
        self.assertEqual(done.returncode, 2, cause)
        self.assertIn(cause, done.stderr)

    def test_nbf_has_a_minute_of_leeway_and_exp_has_none(self):
        server = Server(self, "--secret", SECRET)
        for ahead in (-1e12, -5, 2, 59.5):
            self.admits(server, sign(nbf=time.time() + ahead))
        for start in (0, 1, 59):
            self.admits(server, sign(nbf=start))
        for ahead in (90, 3600, 1e30):
            self.refuses(server, sign(nbf=time.time() + ahead), "not valid yet")
        for wrong in ("0", None, [0]):
            self.refuses(server, sign(nbf=wrong), '"nbf" that is a number')
        self.refuses(server, sign(exp=time.time() - 1), "has expired")

    def test_the_header_must_name_the_algorithm_that_signed(self):
        server = Server(self, "--secret", SECRET)
        for algorithm in ("none", "HS512", "RS256"):
            self.refuses(server, sign(algorithm=algorithm), "HS256")
        self.refuses(server, sign(algorithm="other"), "the ticket")

    def test_an_audience_must_be_named_alone_or_in_a_list(self):
        server = Server(self, "--secret", SECRET, "--ticket-audience", "arena")
        for ours in ("arena", ["arena"], ["shop", 7, "arena"]):
            self.admits(server, sign(aud=ours))
        for other in (
            "shop",
            "Arena",
            "arena2",
            "",
            [],
            ["shop"],
            [["arena"]],
            {"a": "arena"},
            None,
        ):
            self.refuses(server, sign(aud=other), "audience")
        self.refuses(server, sign(), "audience")

    def test_a_server_with_no_audience_ignores_the_claim(self):
        server = Server(self, "--secret", SECRET)
        for audience in ("shop", ["shop"], 7):
            self.admits(server, sign(aud=audience))

    def test_all_that_signs_tickets_names_the_audience(self):
        config = self.write("pawl.conf", f"secret = {SECRET}\nticket_audience = arène".encode())
        server = Server(self, "--config", config)
        flags = ("--secret", SECRET, "--ticket-audience", "arène")
        for given in (("--config", config), flags):
            self.admits(server, self.succeed("ticket", "--player", "ada", *given).strip())
            self.succeed("watch", server.address, "--ticks", 1, *given)
        brief = ("--clients", 1, "--warm-up", 0, "--seconds", 0.1)
        self.succeed("load", server.address, "--http-port", server.http_port, *brief, *flags)
        viewers = server.http("POST /viewer/ticket", b"main", SECRET)[1]
        self.admits(server, json.loads(viewers)["ticket"])

    def test_other_secrets_are_accepted_however_they_are_given(self):
        old = self.write("old", b"\xef\xbb\xbf" + OLD.encode() + b"\r\n")
        new = self.write("new", (NEW + "\r\n").encode("utf-16"))
        for flags, env in (
            (("--other-secret", OLD, "--other-secret", NEW), {}),
            (("--other-secret-file", old, "--other-secret-file", new), {}),
            ((), {"PAWL_OTHER_SECRET": f"{OLD}, {NEW}"}),
            ((), {"PAWL_OTHER_SECRET_FILE": f"{old},{new}"}),
            (("--config", self.write("a.conf", f"other_secret = {OLD},{NEW}".encode())), {}),
            (("--config", self.write("b.conf", b"other_secret_file = old, new")), {}),
        ):
            server = Server(self, "--secret", SECRET, *flags, env=env)
            for secret in (SECRET, OLD, NEW):
                self.admits(server, sign(secret))
                self.assertEqual(server.http("GET /rooms", token=secret)[0], 200)
            self.refuses(server, sign("x" * 32), "not signed with")
            self.assertEqual(server.http("GET /rooms", token="x" * 32)[0], 401)
            server.stop()

    def test_a_flag_replaces_the_other_secrets_of_a_variable(self):
        flags = ("--secret", SECRET, "--other-secret-file", self.write("new", NEW.encode()))
        server = Server(self, *flags, "--admin-token", "t", env={"PAWL_OTHER_SECRET": OLD})
        self.admits(server, sign(NEW))
        self.refuses(server, sign(OLD), "not signed with")
        self.assertEqual(server.http("GET /rooms", token=NEW)[0], 401, "it has an admin token")

    def test_bad_ticket_settings_stop_the_server(self):
        Server(self, "--secret", SECRET, "--other-secret", ",".join([OLD] * 8))
        for flags, cause in (
            (("--other-secret", OLD), "need a secret"),
            (("--ticket-audience", "arena"), "need a secret"),
            (("--secret", SECRET, "--other-secret", OLD[:31]), "at least 32 bytes"),
            (("--secret", SECRET, "--other-secret", ",".join([OLD] * 9)), "at most 8"),
            (("--secret", SECRET, "--ticket-audience", "a" * 256), "at most 255"),
            (("--secret", SECRET, "--ticket-audience", "\udce8"), "UTF-8"),
        ):
            done = pawl("serve", "--port", 0, *flags)
            self.assertEqual(done.returncode, 2)
            self.assertIn(cause, done.stderr)

    def test_an_admin_token_is_never_decoded(self):
        for token, decoded in (("abc%41def", "abcAdef"), ("a+b%20c", "a b c"), ("%u0041%", "A%")):
            server = Server(self, "--admin-token", token)
            self.succeed("room", "list", "--server", server.url, "--admin-token", token)
            self.assertEqual(server.http("GET /rooms", token=decoded)[0], 401)

    def test_room_reaches_an_ipv6_address_with_letters(self):
        """Each is 127.0.0.1, mapped into IPv6."""
        certificate, key = self.certify("IP:::ffff:7f00:1")
        plain, secure = Server(self), Server(self, "--tls-cert", certificate, "--tls-key", key)
        for host in ("[::ffff:7f00:1]", "[::FFFF:7F00:1]", "[::ffff:127.0.0.1]"):
            for url in (
                f"{host}:{plain.http_port}",
                f"http://{host}:{plain.http_port}/",
                f"https://{host}:{secure.http_port}",
            ):
                listed = self.succeed("room", "list", "--server", url, "--ca", certificate)
                self.assertIn("main", listed)
        for url in ("http://[::1", "http://::1:80", "http://127.0.0.1:65536"):
            self.assertIn("must look like", pawl("room", "list", "--server", url).stderr)
