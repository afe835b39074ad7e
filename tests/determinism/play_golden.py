"""play_golden.py FOLDER PLAYER... replays the golden journals with a build for this machine.

FOLDER is what `tests/golden/check_hashes.py --journals` filled, on any platform.
"""

import subprocess
import sys
from pathlib import Path

PINNED = Path(__file__).resolve().parents[1] / "golden/journals.txt"
WAYS = ["simd=auto", "simd=scalar host=upward", "simd=sse2 host=flush_to_zero workers=3"]


def main(folder, *player):
    ticks = sum(int(line.split()[1]) for line in PINNED.read_text().splitlines())
    journals = sorted(Path(folder).glob("*.journal"))
    for way in WAYS:
        command = [*player, *way.split(), *journals]
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True)
        if done.returncode != 0 or done.stdout.split() != [str(ticks)]:
            sys.exit(
                f"{way}: wanted {ticks} ticks, and got status {done.returncode}: {done.stdout}"
            )
        print(f"{way}: same on {ticks} ticks", flush=True)


main(*sys.argv[1:])
