"""check_rules_from_c.py PAWL COMMAND... runs rules_from_c against a server that has game.lua."""

import subprocess
import sys
import tempfile

from serving import RULES, serving

with tempfile.TemporaryDirectory() as data, serving(sys.argv[1], data, "--rules", RULES) as port:
    subprocess.run([*sys.argv[2:], f"localhost:{port}"], check=True)
