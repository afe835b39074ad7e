"""What the HTTP port takes and refuses, below the level of its routes."""

import gzip
import json
import socket
import zlib

from support import PATIENCE, Case, Server

HOST = b"Host: localhost\r\n"
SCENE = json.dumps({"bodies": [{"name": "crate"}]}).encode()
# An uncompressed meta-block with the scene, and then an empty last one (RFC 7932, section 9).
BROTLI_SCENE = ((len(SCENE) - 1) << 4 | 1 << 20).to_bytes(3, "little") + SCENE + b"\x03"


def put(name, body, headers=b""):
    length = b"Content-Length: %d\r\n" % len(body)
    return b"PUT /rooms/%s HTTP/1.1\r\n%s\r\n%s" % (name, HOST + headers + length, body)


def get(target, headers=b""):
    return b"GET %s HTTP/1.1\r\n%s\r\n" % (target, HOST + headers)


class HttpPort(Case):
    def start(self, *arguments):
        self.server = Server(self, "--no-main", *arguments)

    def connect(self):
        return socket.create_connection(("127.0.0.1", self.server.http_port), PATIENCE)

    def send(self, request):
        with self.connect() as peer, peer.makefile("rb") as answer:
            peer.sendall(request)
            return answer.read()

    def status(self, request):
        return int(self.send(request).split()[1])

    def test_a_body_may_be_chunked_or_compressed(self):
        self.start()
        chunks = b"5\r\n%s\r\n%x\r\n%s\r\n0\r\n\r\n" % (SCENE[:5], len(SCENE) - 5, SCENE[5:])
        requests = {
            "chunks": b"PUT /rooms/chunks HTTP/1.1\r\n%sTransfer-Encoding: chunked\r\n\r\n%s"
            % (HOST, chunks),
            "gzip": put(b"gzip", gzip.compress(SCENE), b"Content-Encoding: gzip\r\n"),
            "deflate": put(b"deflate", zlib.compress(SCENE), b"Content-Encoding: deflate\r\n"),
            "br": put(b"br", BROTLI_SCENE, b"Content-Encoding: br\r\n"),
            "h2c": put(b"h2c", SCENE, b"Connection: Upgrade\r\nUpgrade: h2c\r\n"),
        }
        for name, request in requests.items():
            self.assertEqual(self.status(request), 201, name)
            self.assertEqual(self.server.room(name)["bodies"], 1, name)

    def test_a_body_is_bounded_before_and_after_it_is_decompressed(self):
        self.start()
        endless = b"PUT /rooms/a HTTP/1.1\r\n%sContent-Length: 99999999999\r\n\r\n" % HOST
        self.assertEqual(self.status(endless), 413)
        swollen = gzip.compress(b" " * (65 << 20), 1)
        self.assertEqual(self.status(put(b"a", swollen, b"Content-Encoding: gzip\r\n")), 413)
        for coding in (b"gzip", b"br"):
            damaged = put(b"a", b"\xff" * 9, b"Content-Encoding: %s\r\n" % coding)
            self.assertEqual(self.status(damaged), 400)
        self.assertEqual(self.server.status("GET /rooms/a"), 404)

    def test_a_client_that_waits_for_leave_to_send_its_body_gets_it(self):
        self.start()
        request = put(b"a", SCENE, b"Expect: 100-continue\r\n")
        with self.connect() as peer, peer.makefile("rb") as answer:
            peer.sendall(request.removesuffix(SCENE))
            self.assertEqual(answer.readline(), b"HTTP/1.1 100 Continue\r\n")
            peer.sendall(SCENE)
            self.assertIn(b"HTTP/1.1 201", answer.read())

    def test_a_body_that_stops_coming_is_refused(self):
        self.start("--http-timeout-ms", 300)
        self.assertEqual(self.status(put(b"a", SCENE)[:-1]), 400)
        self.assertEqual(self.server.status("GET /rooms/a"), 404)

    def test_the_target_is_percent_decoded(self):
        self.start()
        self.assertEqual(self.status(put(b"%61?&pacing=st%65pped&pacing=st%65pped#x", b"")), 201)
        self.assertEqual(self.server.room("a")["pacing"], "stepped")
        self.assertEqual(self.status(put(b"b%00", b"")), 400)
        self.assertEqual(self.status(put(b"b?pacing=stepped&pacing=lockstep", b"")), 400)

    def test_a_head_is_checked_and_bounded(self):
        self.start()
        line = b"X: %s\r\n" % (b"x" * 8000)
        for request, status in (
            (b"GET /healthz HTTP/1.0\r\n\r\n", 200),
            (get(b"/healthz", b"Empty:\r\n" + line * 8), 200),
            (get(b"/healthz", line * 9), 400),
            (get(b"/healthz", b"X: %s\r\n" % (b"x" * 9000)), 400),
            (get(b"/" + b"x" * 9000), 414),
            (b"GET /healthz HTTP/2.0\r\n\r\n", 400),
            (b"GET /healthz HTTP/1.1\n\n", 400),
            (b"hello\r\n", 400),
        ):
            self.assertEqual(self.status(request), status, request[:60])

    def test_head_gets_no_body(self):
        self.start()
        answer = self.send(b"HEAD /healthz HTTP/1.1\r\n%s\r\n" % HOST)
        self.assertIn(b"Content-Length: 3\r\n", answer)
        self.assertTrue(answer.endswith(b"\r\n\r\n"))

    def test_headers_are_taken_as_they_are_sent(self):
        self.start("--admin-token", "a%41")
        self.assertEqual(self.status(get(b"/rooms", b"authorization: Bearer a%41 \r\n")), 200)
        self.assertIn(b"WWW-Authenticate: Bearer\r\n", self.send(get(b"/rooms")))

    def test_any_range_gets_the_whole_body_once(self):
        self.start()
        self.assertEqual(self.status(put(b"a?pacing=stepped", SCENE)), 201)
        many = [b",".join([b"0-"] * count) for count in (2, 1000, 2700)]
        for path in ("/healthz", "/viewer/main.js", "/rooms/a/journal"):
            whole = self.server.http(f"GET {path}")[1]
            for ranges in (b"0-0", b"100-", b"-1", b"9-1", b"99999999999-", b"x", *many):
                answer = self.send(get(path.encode(), b"Range: bytes=%s\r\n" % ranges))
                head, _, body = answer.partition(b"\r\n\r\n")
                self.assertEqual((head.split()[1], len(body)), (b"200", len(whole)), ranges[:20])
                self.assertTrue(body == whole, path)
