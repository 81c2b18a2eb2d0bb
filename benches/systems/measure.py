#!/usr/bin/env python3
"""Measure whole systems: the gain from a second thread, a million agents, and memory over a long run.

    measure.py target/release/conatus [--scale 1] [--runs 5]
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
STEPS_PER_ROUND = 25


class Run(NamedTuple):
    seconds: float
    megabytes: float
    printed: str


def run(command: str, source: Path, target: str, change: tuple[int, int], *flags: str) -> Run:
    """Run a copy of a folder in which one number is replaced by another."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as output:
        for file in shutil.copytree(source, Path(folder) / "copy").iterdir():
            text = file.read_text() if file.is_file() else ""
            for form in ["({})", "#{}"]:
                text = text.replace(form.format(change[0]), form.format(change[1]))
            if text:
                file.write_text(text)
        started = time.perf_counter()
        process = subprocess.Popen([command, "run", f"{folder}/copy/{target}", *flags], stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        output.seek(0)
        printed = output.read()
    if status != 0 or "RESULT" not in printed:
        sys.exit(f"{target} gave no result: {printed[-200:]}")
    return Run(seconds, usage.ru_maxrss / 1024, printed)


def measure_threads(command: str, name: str, scale: float, runs: int) -> None:
    tasks = (400, round(400 * scale))

    def on(threads: str) -> Run:
        return run(command, HERE, f"{name}.mas2j", tasks, "--threads", threads)

    def side_by_side() -> Run:
        """Two runs that share nothing show how much the machine's second core gives."""
        with ThreadPoolExecutor() as pool:
            return max(pool.map(on, "11"))

    rounds = [(on("1"), on("2"), side_by_side()) for _ in range(runs)]
    if len({one.printed for three in rounds for one in three}) != 1:
        sys.exit("the threads changed the output")
    one, two, apart = (statistics.median(it.seconds for it in column) for column in zip(*rounds))
    print(f"{name:8} two threads {one / two:.2f}x, two processes {2 * one / apart:.2f}x, against {one:.2f} s on one")


def measure_crowd(command: str, scale: float) -> None:
    agents = round(1_000_000 * scale)
    crowd = run(command, HERE.parent / "agents" / "crowd", "crowd.mas2j", (10_000, agents))
    print(f"crowd    {agents:,} agents: {crowd.megabytes:.0f} MB, {crowd.seconds:.1f} s")


def measure_soak(command: str, scale: float) -> None:
    for steps in [1_000_000 * scale, 100_000_000 * scale]:
        soak = run(command, HERE, "soak.asl", (400_000, round(steps / STEPS_PER_ROUND)))
        print(f"soak     {steps:,.0f} steps: {soak.megabytes:.1f} MB, {soak.seconds:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("command")
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    for name in ["throng", "farm"]:
        measure_threads(options.command, name, options.scale, options.runs)
    measure_crowd(options.command, options.scale)
    measure_soak(options.command, options.scale)


if __name__ == "__main__":
    main()
