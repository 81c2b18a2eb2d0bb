#!/usr/bin/env python3
"""Count the instructions of two commands on these workloads with Valgrind. That shows differences too small to time.

    instructions.py 'conatus run' 'conatus run --record /dev/null' [--scale 1] [--only fib,ring]

Each command gets the path of a .mas2j file as its last argument.
"""

import argparse
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from checksums import CHECKSUMS
from compare import stage


def count(command: str, project: Path, expected: str) -> int:
    valgrind = ["valgrind", "--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={project.parent / 'counts'}"]
    run = subprocess.run([*valgrind, *shlex.split(command), project], capture_output=True, text=True, check=False)
    total = re.search(r"I\s+refs:\s+([\d,]+)", run.stderr)
    if not total or expected not in " ".join(run.stdout.split()):
        sys.exit(f"{command}: wanted '{expected}', got '{(run.stdout + run.stderr)[-400:].strip()}'")
    return int(total[1].replace(",", ""))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("commands", nargs=2)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--only", default=",".join(CHECKSUMS))
    options = parser.parse_args()

    ratios = []
    for name in options.only.split(","):
        with tempfile.TemporaryDirectory() as folder:
            project, expected = stage(name, options.scale, Path(folder))
            first, second = (count(command, project, expected) for command in options.commands)
        ratios.append(second / first)
        print(f"{name:7}{first:16,}{second:16,}{ratios[-1] - 1:+9.2%}", flush=True)
    print(f"geometric mean {statistics.geometric_mean(ratios) - 1:+.2%}, worst {max(ratios) - 1:+.2%}")


if __name__ == "__main__":
    main()
