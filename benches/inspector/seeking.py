#!/usr/bin/env python3
"""Compare how fast the inspector opens a short and a long recording of one program, and jumps to random turns.

    seeking.py target/release/conatus [--turns 1000000] [--jumps 100] [--only pair,ring,walkers]

The short recording has a hundredth of the turns. To open is to start the command and get the first turn. A jump asks all
that the page does: the view, the last step and its reasons, and the trace on both sides.
"""

import argparse
import http.client
import json
import random
import re
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

BENCHES = Path(__file__).resolve().parents[1]
OPENINGS = 5


def pair(turns: int, folder: Path) -> list[str]:
    """Two agents that pass a number back and forth."""
    plans = "+!ball(0). +!ball(N)[source(From)] <- -+last(N); .send(From, achieve, ball(N - 1))."
    (folder / "ping.asl").write_text(f"!serve. +!serve <- .send(pong, achieve, ball({turns})). {plans}")
    (folder / "pong.asl").write_text(plans)
    return ["ping.asl", "pong.asl"]


def ring(turns: int, folder: Path) -> list[str]:
    """Ten tokens that go round 1,000 agents. Linking those takes about 4,000 turns."""
    shutil.copytree(BENCHES / "agents" / "ring", folder, dirs_exist_ok=True)
    source = folder / "ring.asl"
    source.write_text(source.read_text().replace("size(10000)", f"size({max(1, (turns - 4000) // 10)})"))
    return ["ring.mas2j"]


def walkers(turns: int, folder: Path) -> list[str]:
    """A hundred agents that walk and see each other in a grid world."""
    shutil.copytree(BENCHES / "worlds", folder, dirs_exist_ok=True)
    project = folder / "walkers.mas2j"
    project.write_text(project.read_text().replace("steps(10)", f"steps({max(1, turns // 100)})"))
    return ["walkers.mas2j"]


WORKLOADS: dict[str, Callable[[int, Path], list[str]]] = {"pair": pair, "ring": ring, "walkers": walkers}


class Page:
    """Asks what the inspector's page does."""

    def __init__(self, host: str) -> None:
        self.connection = http.client.HTTPConnection(host)

    def ask(self, name: str, **details: object) -> Any:
        self.connection.request("POST", "/api", json.dumps({"ask": name, **details}).encode(), {"Content-Type": "application/json"})
        response = self.connection.getresponse()
        if response.status != http.client.OK:
            sys.exit(response.read().decode())
        return json.load(response)

    def jump(self, turn: int) -> None:
        at = {"turn": turn, "moment": 2**32 - 1}
        agent = self.ask("view", at=at)["agent"]
        last = self.ask("rows", **{"from": at}, backward=True, count=6, filter={"kind": "all", "agent": agent})
        if last["rows"]:
            self.ask("why", at=last["rows"][-1]["at"])
        rows = [self.ask("rows", **{"from": at}, backward=way, count=60, filter={"kind": "all"})["rows"] for way in (True, False)]
        if not rows[0]:
            sys.exit(f"nothing happens before turn {turn}")


@contextmanager
def opened(command: str, recording: Path) -> Iterator[Page]:
    with subprocess.Popen([command, "view", recording], stderr=subprocess.PIPE, text=True) as process:
        try:
            said = process.stderr.readline() if process.stderr else ""
            address = re.search(r"http://([^/]+)/", said)
            if not address:
                sys.exit(said)
            page = Page(address[1])
            page.ask("program")
            page.jump(1)
            yield page
        finally:
            process.send_signal(signal.SIGINT)


def measure(command: str, workload: str, turns: int, jumps: int) -> list[float]:
    """Print and return the milliseconds to open, and the median and the longest of a jump."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        target, recording = WORKLOADS[workload](turns, folder), folder / "run.jsonl"
        run = [command, "run", *target, "--clock", "virtual", "--record", recording.name]
        subprocess.run(run, cwd=folder, stdout=subprocess.DEVNULL, check=True)
        openings, times = [], []
        for _ in range(OPENINGS):
            started = time.perf_counter()
            with opened(command, recording):
                openings.append(time.perf_counter() - started)
        with opened(command, recording) as page:
            length = page.ask("status")["turns"]
            for turn in random.Random(0).choices(range(1, length + 1), k=jumps):
                started = time.perf_counter()
                page.jump(turn)
                times.append(time.perf_counter() - started)
        megabytes = recording.stat().st_size / 1e6
    figures = [1000 * seconds for seconds in (statistics.median(openings), statistics.median(times), max(times))]
    print(f"{workload:8}{length:>10,} turns {megabytes:6.2f} MB" + "".join(f"{figure:12.1f}" for figure in figures))
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("command", type=Path, help="the conatus program")
    parser.add_argument("--turns", type=int, default=1_000_000, help="about how long the long recording is")
    parser.add_argument("--jumps", type=int, default=100)
    parser.add_argument("--only", default=",".join(WORKLOADS))
    options = parser.parse_args()
    print(f"{'milliseconds':34}{'open':>12}{'median jump':>12}{'longest':>12}")
    for workload in options.only.split(","):
        short, long = (
            measure(str(options.command.resolve()), workload, turns, options.jumps)
            for turns in (options.turns // 100, options.turns)
        )
        print(f"{'  ratio':34}" + "".join(f"{more / less:12.2f}" for less, more in zip(short, long, strict=True)), flush=True)


if __name__ == "__main__":
    main()
