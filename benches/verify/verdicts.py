#!/usr/bin/env python3
"""Check every verdict, optimal time and count of states of the checker's workloads."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import workloads


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("conatus")
    parser.add_argument("--small", action="store_true", help="only the sizes that take a moment")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        cases = [
            *workloads.vacuum_cases(folder, 9 if options.small else 20),
            *workloads.philosopher_cases(folder, 8 if options.small else 12),
            *workloads.bridge_cases(folder, 8 if options.small else 14),
        ]
        for arguments, expected in cases:
            started = time.perf_counter()
            done = subprocess.run([options.conatus, "verify", "--json", *arguments], capture_output=True, text=True, check=False)
            answer = json.loads(done.stdout or "{}")
            answer["steps"] = len(answer.get("trace", []))
            title = " ".join([Path(arguments[0]).parent.name, *arguments[arguments.index("-q") + 1 :]])
            if not expected.items() <= answer.items():
                sys.exit(f"{title}: wanted {expected}, got {done.stdout}{done.stderr}")
            print(f"{time.perf_counter() - started:7.2f} s {answer['states']:>10,} states  {title}: {expected}", flush=True)


if __name__ == "__main__":
    main()
