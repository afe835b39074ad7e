"""A running server takes up a renewed certificate, and never a bad one."""

import socket
import ssl
import subprocess

from support import PATIENCE, Case, Server, until

KEPT = "keeping the TLS certificate in use"


class Certificates(Case):
    def setUp(self):
        super().setUp()
        self.first, self.second = self.certify("IP:127.0.0.1"), self.certify("IP:127.0.0.1")
        self.live = self.folder / "live"
        self.live.symlink_to(self.first[0].parent)
        paths = ("--tls-cert", self.live / "tls.crt", "--tls-key", self.live / "tls.key")
        self.server = Server(self, "--scene", self.scene, *paths)

    def swap_in(self, folder):
        """As Kubernetes updates a mounted Secret."""
        (self.folder / "next").symlink_to(folder)
        (self.folder / "next").replace(self.live)

    def serves(self, certificate):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        shown = set()
        for port in (self.server.port, self.server.http_port):
            with context.wrap_socket(
                socket.create_connection(("127.0.0.1", port), PATIENCE)
            ) as tls:
                shown.add(tls.getpeercert(binary_form=True))
        return shown == {ssl.PEM_cert_to_DER_cert(certificate.read_text())}

    def test_both_ports_follow_a_swapped_link_and_open_connections_go_on(self):
        replica = self.watch(self.server, "--tls-ca", self.first[0])
        for certificate, _ in (self.second, self.certify("IP:127.0.0.1", "rsa:2048")):
            self.assertFalse(self.serves(certificate))
            self.swap_in(certificate.parent)
            until(lambda certificate=certificate: self.serves(certificate))
        self.assert_unbroken(replica, replica.lines()[-1]["tick"] + 30)
        self.assertNotIn("reconnecting", replica.log())

    def test_a_bad_pair_is_logged_and_the_old_one_kept_until_it_is_mended(self):
        certificate, key = (path.read_bytes() for path in self.second)
        encrypt = ["openssl", "pkey", "-aes128", "-passout", "pass:word"]
        for index, pair in enumerate(
            (
                (certificate, self.first[1].read_bytes()),
                (certificate[:200], key),
                (certificate, self.certify("other", "rsa:2048")[1].read_bytes()),
                (certificate + certificate[:200], key),
                (certificate, subprocess.check_output(encrypt, input=key)),
                (b"", key),
                (certificate,),
            )
        ):
            folder = self.folder / f"bad-{index}"
            folder.mkdir()
            for name, content in zip(("tls.crt", "tls.key"), pair, strict=False):
                (folder / name).write_bytes(content)
            warnings = self.server.log().count(KEPT)
            self.swap_in(folder)
            until(lambda warnings=warnings: self.server.log().count(KEPT) > warnings)
            self.assertTrue(self.serves(self.first[0]), index)
        self.assertNotIn("reloaded", self.server.log())
        (self.live / "tls.key").write_bytes(key)
        until(lambda: self.serves(self.second[0]))
