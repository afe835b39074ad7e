"""check_tls_from_c.py PAWL [WINE] TLS_FROM_C checks whom the library trusts.

With WINE it adds certificates to the stores of $WINEPREFIX, and takes them out again.
"""

import hashlib
import os
import shutil
import socket
import ssl
import struct
import subprocess
import sys
import unittest

from tls_serving import ELLIPTIC, RSA, UNKNOWN_ISSUER, WithATlsServer, make_certificate

PROGRAM, *CLIENT = sys.argv[1:]
WINE = CLIENT[:-1]
# No one Windows code page has all of these.
UNICODE_NAME = "clé 鍵 ключ 🔑"


class CaFiles(WithATlsServer):
    def test_the_right_authority_is_trusted_and_the_lane_opens(self):
        for key_kind in (ELLIPTIC, RSA):
            with self.subTest(key_kind):
                self.serve(PROGRAM, key_kind)
                self.assertEqual(self.outcome(CLIENT, ca_file=self.authority), "verified")

    def test_another_authority_is_not(self):
        self.serve(PROGRAM)
        other = make_certificate(self.folder / "other.pem", ELLIPTIC)
        self.assertIn(UNKNOWN_ISSUER, self.outcome(CLIENT, ca_file=other))

    def test_the_name_is_checked(self):
        self.serve(PROGRAM)

        def outcome(host, name):
            return self.outcome(CLIENT, host, self.authority, name)

        self.assertIn("hostname mismatch", outcome("localhost", "other.invalid"))
        self.assertIn("IP address mismatch", outcome("127.0.0.1", ""))
        self.assertEqual(outcome("127.0.0.1", "localhost"), "verified")

    def test_paths_are_utf8(self):
        self.serve(PROGRAM)
        ca_file, journal = (self.folder / (UNICODE_NAME + end) for end in (".pem", ".journal"))
        missing = self.outcome(CLIENT, ca_file=ca_file)
        self.assertIn(f'cannot read PEM certificates from "{ca_file}"', missing)
        shutil.copy(self.authority, ca_file)
        self.assertEqual(self.outcome(CLIENT, ca_file=ca_file, journal=journal), "verified")
        subprocess.run([PROGRAM, "replay", journal], check=True, capture_output=True)


@unittest.skipIf(WINE, "Windows has stores instead")
class UnixRoots(WithATlsServer):
    def test_the_environment_names_the_roots(self):
        self.serve(PROGRAM)
        self.assertIn(UNKNOWN_ISSUER, self.outcome(CLIENT))
        trusting = ["env", f"SSL_CERT_FILE={self.authority}", *CLIENT]
        self.assertEqual(self.outcome(trusting), "verified")


@unittest.skipUnless(WINE, "only Windows has stores")
class WindowsStores(WithATlsServer):
    HASH_PROPERTY, USES_PROPERTY, CERTIFICATE_PROPERTY = 3, 9, 32
    # In DER: a list of one use, 1.3.6.1.5.5.7.3.N.
    SERVERS, CODE_SIGNING = (bytes.fromhex(f"300a06082b060105050703{n:02}") for n in (1, 3))

    def setUp(self):
        self.assertIn("WINEPREFIX", os.environ, "the user's own prefix must be left alone")
        self.serve(PROGRAM)

    def add_authority(self, hive, store, uses=None):
        """A store is a key of the registry, with a list of properties for each certificate."""
        encoded = ssl.PEM_cert_to_DER_cert(self.authority.read_text())
        digest = hashlib.sha1(encoded).digest()
        properties = {
            self.HASH_PROPERTY: digest,
            self.USES_PROPERTY: uses,
            self.CERTIFICATE_PROPERTY: encoded,
        }
        blob = b"".join(
            struct.pack("<3I", number, 1, len(value)) + value
            for number, value in properties.items()
            if value
        )
        key = rf"{hive}\Software\Microsoft\SystemCertificates\{store}\Certificates"
        key += "\\" + digest.hex().upper()
        self.edit_registry("add", key, "/v", "Blob", "/t", "REG_BINARY", "/d", blob.hex())
        self.addCleanup(self.edit_registry, "delete", key)

    def edit_registry(self, *arguments):
        subprocess.run([*WINE, "reg", *arguments, "/f"], check=True, stdout=subprocess.DEVNULL)

    def test_a_root_is_trusted_from_when_it_is_added_until_it_is_disallowed(self):
        self.assertIn(UNKNOWN_ISSUER, self.outcome(CLIENT))
        self.add_authority("HKLM", "Root")
        self.assertEqual(self.outcome(CLIENT), "verified")
        self.assertIn("hostname mismatch", self.outcome(CLIENT, name="other.invalid"))
        self.add_authority("HKCU", "Disallowed")
        self.assertIn(UNKNOWN_ISSUER, self.outcome(CLIENT))

    def test_a_root_for_servers_is_trusted(self):
        self.add_authority("HKLM", "Root", self.SERVERS)
        self.assertEqual(self.outcome(CLIENT), "verified")

    def test_a_root_for_signing_code_is_not(self):
        self.add_authority("HKLM", "Root", self.CODE_SIGNING)
        self.assertIn(UNKNOWN_ISSUER, self.outcome(CLIENT))

    def test_a_ca_file_takes_the_place_of_the_store(self):
        self.add_authority("HKLM", "Root")
        other = make_certificate(self.folder / "other.pem", ELLIPTIC)
        self.assertIn(UNKNOWN_ISSUER, self.outcome(CLIENT, ca_file=other))


@unittest.skipUnless(WINE, "only Windows has code pages")
class WindowsInRussian(WithATlsServer):
    def test_the_systems_reason_is_utf8(self):
        self.serve(PROGRAM)
        make_locale = ["localedef", "-i", "ru_RU", "-f", "UTF-8", f"{self.folder}/ru_RU.UTF-8"]
        subprocess.run(make_locale, check=True)
        client = ["env", f"LOCPATH={self.folder}", "LC_ALL=ru_RU.UTF-8", *CLIENT]
        with socket.socket() as never_listening:
            never_listening.bind(("127.0.0.1", 0))
            self.port = never_listening.getsockname()[1]
            reason = self.outcome(client, "127.0.0.1")
        self.assertRegex(reason, r"cannot connect to 127.0.0.1:\d+: [А-я]{2}")


unittest.main(argv=sys.argv[:1])
