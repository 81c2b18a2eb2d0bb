#!/usr/bin/env python3
"""Time `conatus verify` and Spin, in turn, on whole state spaces. Spin's time includes compiling its verifier."""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import workloads


def measure(command: list[str], folder: Path) -> tuple[float, int, str]:
    """Return the seconds that a command takes, its peak of memory in bytes, and its output."""
    started = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        output = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command} failed: {output}")
    return time.perf_counter() - started, usage.ru_maxrss * 1024, output


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("conatus", type=lambda path: str(Path(path).resolve()))
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        contests = [
            ("philosophers", "-DN=12 -DFIXED", workloads.team(folder, "philosophers", 12)),
            ("vacuum", "-DW=4 -DH=5", workloads.vacuum(folder, 4, 5)),
            ("bridge", "-DN=14", workloads.team(folder, "bridge", 14)),
        ]
        for model, defines, target in contests:
            ours = [options.conatus, "verify", *target, "--json", "-q", "A[] not deadlock"]
            script = f'spin {defines} -a "$0" && cc -O2 -DSAFETY -DNOREDUCE -o pan pan.c && ./pan -n -w22 -m2000000'
            theirs = ["sh", "-c", script, str(workloads.HERE / f"{model}.pml")]
            own, spin = zip(*[(measure(ours, folder), measure(theirs, folder)) for _ in range(options.runs)])
            seconds, spin_seconds = (statistics.median(run[0] for run in runs) for runs in (own, spin))
            states, spin_states = json.loads(own[0][2])["states"], int(re.findall(r"(\d+) states, stored", spin[0][2])[0])
            if "errors: 0" not in spin[0][2] or "too small" in spin[0][2]:
                sys.exit(f"Spin has not finished {model}: {spin[0][2]}")
            print(
                f"{model:13}{states:>10,} states {seconds:6.2f} s {own[0][1] / states:4.0f} bytes a state | "
                f"Spin {spin_states:>10,} states {spin_seconds:6.2f} s | {seconds / spin_seconds:.2f} of Spin's time",
                flush=True,
            )


if __name__ == "__main__":
    main()
