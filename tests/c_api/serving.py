"""A real server for the tests of the C API."""

import json
import subprocess
from contextlib import contextmanager
from pathlib import Path

SCENE = Path(__file__).resolve().parent / "scene.json"
RULES = SCENE.with_name("game.lua")


@contextmanager
def serving(program, folder, *flags):
    """Serves scene.json on loopback with its data in `folder`, and gives the port."""
    command = [program, "serve", "--scene", SCENE, "--data", folder, "--json", *flags]
    command += ["--port", "0", "--http-port", "0", "--silence-ms", "120000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout is not None
            yield json.loads(server.stdout.readline())["port"]
        finally:
            server.terminate()
