"""A server with a certificate from an authority made for the test, and tls_from_c to join it."""

import subprocess
import tempfile
import unittest
from pathlib import Path

from serving import serving

ELLIPTIC = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1"
RSA = "-newkey rsa:2048"
UNKNOWN_ISSUER = "unable to get local issuer certificate"


def make_certificate(path, key_kind, issuer=None):
    """An authority's, or with an issuer that of localhost. The key goes beside it."""
    command = f"openssl req -x509 -nodes -days 2 {key_kind}".split()
    command += ["-out", path, "-keyout", path.with_suffix(".key"), "-subj", f"/CN={path.stem}"]
    if issuer:
        command += ["-CA", issuer, "-CAkey", issuer.with_suffix(".key")]
        command += ["-addext", "subjectAltName=DNS:localhost"]
        command += ["-addext", "basicConstraints=CA:FALSE"]
    subprocess.run(command, check=True, capture_output=True)
    return path


class WithATlsServer(unittest.TestCase):
    def serve(self, program, key_kind=ELLIPTIC):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.authority = make_certificate(self.folder / "authority.pem", key_kind)
        own = make_certificate(self.folder / "server.pem", key_kind, self.authority)
        flags = ["--tls-cert", own, "--tls-key", own.with_suffix(".key")]
        self.port = self.enterContext(serving(program, self.folder / "data", *flags))

    def outcome(self, command, host="localhost", ca_file="", name="", journal=""):
        settings = f"{host}:{self.port}\n{ca_file}\n{name}\n{journal}\n"
        done = subprocess.run(
            command, input=settings, stdout=subprocess.PIPE, encoding="utf-8", check=True
        )
        return done.stdout.strip()
