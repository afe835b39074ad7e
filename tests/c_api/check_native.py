"""check_native.py PAWL TLS_FROM_C checks what `scripts/build-native` made for Linux and Windows."""

import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from tls_serving import UNKNOWN_ISSUER, WithATlsServer

PROGRAM, TLS_CLIENT = sys.argv[1:]
ROOT = Path(__file__).resolve().parents[2]
LINUX, WINDOWS = ROOT / "build/native/linux-x64", ROOT / "build/native/win-x64"
CLIENT, SERVER, DLL = LINUX / "libpawl_c.so", LINUX / "libpawl_server_c.so", WINDOWS / "pawl_c.dll"
WINDOWS_OBJDUMP = "x86_64-w64-mingw32-objdump"


def matches(pattern, *command):
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return set(re.findall(pattern, output, re.MULTILINE))


def declared(headers):
    text = "".join(header.read_text() for header in ROOT.glob(headers))
    return set(re.findall(r"^PAWL_API [^(]*\b(pawl_\w+)\(", text, re.MULTILINE))


def exported(library):
    return matches(r"^\w+ \w (.+)$", "nm", "--dynamic", "--defined-only", library)


def needed(library):
    return matches(r"NEEDED +(.+)$", "objdump", "--private-headers", library)


class Libraries(unittest.TestCase):
    def test_the_client_needs_only_what_comes_with_glibc(self):
        glibc = {"libc.so.6", "libm.so.6", "libgcc_s.so.1", "ld-linux-x86-64.so.2"}
        self.assertEqual(needed(CLIENT), glibc)

    def test_the_dll_needs_only_what_comes_with_windows(self):
        names = matches(r"DLL Name: (.+)\.dll$", WINDOWS_OBJDUMP, "--private-headers", DLL)
        windows = {"advapi32", "crypt32", "kernel32", "msvcrt", "user32", "ws2_32"}
        self.assertEqual({name.lower() for name in names}, windows)

    def test_the_server_finds_the_client_beside_it(self):
        self.assertEqual(matches(r"SONAME +(.+)$", "objdump", "-p", CLIENT), {CLIENT.name})
        self.assertEqual(matches(r"libpawl\S+ => (\S+)", "ldd", SERVER), {str(CLIENT)})

    def test_each_exports_its_headers_and_nothing_else(self):
        client = declared("client-sdk/c/include/pawl/*.h") | declared(
            "client-sdk/c/private_api.hpp"
        )
        self.assertIn("pawl_client_create", client)
        self.assertEqual(exported(CLIENT), client)
        self.assertEqual(matches(r"^\t\[ *\d+\] (\w+)$", WINDOWS_OBJDUMP, "-p", DLL), client)
        self.assertEqual(exported(SERVER), declared("server/c/include/pawl/*.h"))

    def test_each_is_stripped(self):
        for objdump, library in [("objdump", CLIENT), ("objdump", SERVER), (WINDOWS_OBJDUMP, DLL)]:
            self.assertTrue(matches("^no symbols$", objdump, "--syms", library), library)

    def test_the_notices_hold_the_licences_themselves(self):
        for folder in (LINUX, WINDOWS):
            notices = (folder / "THIRD-PARTY.txt").read_text()
            for words in ("Lua.org", "The OpenSSL Project", "Apache License", "Boost Software"):
                self.assertIn(words, notices)


class OnAnotherDistribution(WithATlsServer):
    def bare_system(self):
        """A root folder with glibc, the library and a program, and nothing else."""
        root = self.folder / "root"
        files = matches(r"(/\S+) \(0x", "ldd", CLIENT)
        for file in files:
            inside = root / file.lstrip("/")
            inside.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, inside)
        shutil.copy(CLIENT, root / "lib")
        shutil.copy(TLS_CLIENT, root / "client")
        return root

    def test_the_roots_are_found_where_it_keeps_them(self):
        self.serve(PROGRAM)
        root = self.bare_system()

        def outcome(*environment):
            command = ["env", "-u", "SSL_CERT_FILE", "-u", "SSL_CERT_DIR", *environment]
            command += ["unshare", "--map-root-user", f"--root={root}", "/client"]
            return self.outcome(command, "127.0.0.1", name="localhost")

        self.assertIn(UNKNOWN_ISSUER, outcome())
        for name in (
            "usr/lib/ssl/cert.pem",
            "etc/ssl/certs/ca-certificates.crt",
            "etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
            "etc/ssl/ca-bundle.pem",
            "etc/ssl/cert.pem",
        ):
            with self.subTest(name):
                bundle = root / name
                bundle.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(self.authority, bundle)
                self.assertEqual(outcome(), "verified")
                self.assertIn(UNKNOWN_ISSUER, outcome("SSL_CERT_FILE=/none", "SSL_CERT_DIR=/none"))
                bundle.unlink()


unittest.main(argv=sys.argv[:1])
