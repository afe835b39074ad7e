"""Runs the real program, named by PAWL_PROGRAM, on loopback."""

import json
import os
import resource
import signal
import subprocess
import tempfile
import time
import unittest
import urllib.error
import urllib.request
from pathlib import Path

PAWL = os.path.abspath(os.environ["PAWL_PROGRAM"])
SECRET = "0123456789abcdef" * 2
PATIENCE = 90
# The weight swings for ever, so that every tick has a hash of its own.
SCENE = {
    "sleep": False,
    "bodies": [
        {"name": "weight", "position": [3, 8], "shapes": [{"type": "circle", "radius": 0.5}]},
        {
            "name": "puck",
            "gravity_scale": 0,
            "position": [50, 0],
            "mass": 1,
            "shapes": [{"type": "circle", "radius": 0.5}],
        },
    ],
    "joints": [{"name": "rope", "type": "distance", "body_b": "weight", "anchor_a": [0, 8]}],
}


def until(condition):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError("the condition never held")
        time.sleep(0.02)
    return value


def environment(variables):
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("PAWL_", "AGONES_"))}
    return kept | {name: str(value) for name, value in (variables or {}).items()}


def pawl(*arguments, env=None, text=""):
    return subprocess.run(
        [PAWL, *map(str, arguments)],
        env=environment(env),
        input=text,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        check=False,
    )


class Program:
    """In the background, until the test ends."""

    def __init__(self, case, *arguments, env=None, files=None):
        """`files` is its soft and hard limit on descriptors."""
        self.folder = Path(tempfile.mkdtemp(dir=case.folder))
        with open(self.folder / "out", "wb") as out, open(self.folder / "err", "wb") as err:
            self.process = subprocess.Popen(
                [PAWL, *map(str, arguments)],
                env=environment(env),
                stdin=subprocess.PIPE,
                stdout=out,
                stderr=err,
                preexec_fn=files and (lambda: resource.setrlimit(resource.RLIMIT_NOFILE, files)),
            )
        assert self.process.stdin
        self.input = self.process.stdin
        case.addCleanup(self.kill)

    def lines(self):
        whole = (self.folder / "out").read_text().rpartition("\n")[0]
        return [json.loads(line) for line in whole.splitlines()]

    def log(self):
        return (self.folder / "err").read_text()

    def say(self, line):
        self.input.write(json.dumps(line).encode() + b"\n")
        self.input.flush()

    def wait(self):
        self.input.close()
        return self.process.wait(PATIENCE)

    def stop(self):
        self.process.send_signal(signal.SIGTERM)
        return self.wait()

    def kill(self):
        self.process.kill()
        self.wait()


class Server(Program):
    def __init__(self, case, *arguments, env=None, port=0, files=None):
        ports = [] if port is None else ["--port", port, "--http-port", 0]
        super().__init__(case, "serve", "--json", *ports, *arguments, env=env, files=files)
        until(lambda: self.lines() or self.process.poll() is not None)
        case.assertTrue(self.lines(), self.log())
        self.port = self.lines()[0]["port"]
        self.http_port = self.lines()[0]["http_port"]
        self.address = f"127.0.0.1:{self.port}"
        self.url = f"http://127.0.0.1:{self.http_port}"

    def http(self, request, body=None, token=None):
        """Returns the status and the body."""
        method, path = request.split()
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        outgoing = urllib.request.Request(self.url + path, body, headers, method=method)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with direct.open(outgoing, timeout=PATIENCE) as answer:
                return answer.status, answer.read()
        except urllib.error.HTTPError as refusal:
            with refusal:
                return refusal.code, refusal.read()

    def status(self, request, body=None):
        return self.http(request, body)[0]

    def room(self, name="main", token=None):
        return json.loads(self.http(f"GET /rooms/{name}", token=token)[1])

    def metrics(self):
        lines = self.http("GET /metrics")[1].decode().splitlines()
        samples = (line.rpartition(" ") for line in lines if not line.startswith("#"))
        return {name: float(value) for name, _, value in samples}


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="pawl-test-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.data = self.folder / "data"
        self.scene = self.write("scene.json", json.dumps(SCENE).encode())

    def write(self, name, content):
        (self.folder / name).write_bytes(content)
        return self.folder / name

    def certify(self, name, algorithm="ec -pkeyopt ec_paramgen_curve:prime256v1"):
        """A self-signed certificate for a name or "IP:ADDRESS", and its key, in a new folder."""
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        subject = name if name.startswith("IP:") else f"DNS:{name}"
        request = f"openssl req -x509 -nodes -newkey {algorithm} -subj /CN=test -addext"
        request += f" subjectAltName={subject} -keyout tls.key -out tls.crt"
        subprocess.run(request.split(), cwd=folder, check=True, capture_output=True)
        return folder / "tls.crt", folder / "tls.key"

    def succeed(self, *arguments, **options):
        done = pawl(*arguments, **options)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def watch(self, server, *more):
        """A verifying replica that has joined, and prints every tick."""
        replica = Program(
            self,
            "watch",
            server.address,
            "--ticks",
            10**6,
            "--every",
            1,
            "--json",
            "--reconnect",
            PATIENCE,
            *more,
        )
        until(replica.lines)
        return replica

    def assert_unbroken(self, replica, through):
        """It has verified each tick in turn, with no desync and no second snapshot."""
        until(lambda: replica.lines()[-1]["tick"] >= through or replica.process.poll() is not None)
        ticks = [record["tick"] for record in replica.lines()]
        self.assertGreaterEqual(ticks[-1], through, replica.log())
        self.assertEqual(ticks, list(range(ticks[0], ticks[-1] + 1)))
        self.assertNotRegex(replica.log(), "desync|resync")
