#!/usr/bin/env python3
"""Compare the cost of one action in a grid world with 100 agents and with 1,000.

    scaling.py target/release/conatus [--actions 200000] [--runs 3]

Each size runs with one step an agent and with many. The difference in processor time leaves start-up out.
"""

import argparse
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
FEW, MANY = 100, 1000


def stage(agents: int, steps: int, folder: Path) -> Path:
    """Copy the project at the wanted size, and return its project file."""
    for name in ("Plain.world", "walker.asl"):
        shutil.copyfile(HERE / name, folder / name)
    text = (HERE / "walkers.mas2j").read_text()
    project = folder / "walkers.mas2j"
    project.write_text(text.replace("#100", f"#{agents}").replace("steps(10)", f"steps({steps})"))
    return project


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def seconds(command: list[str], agents: int, steps: int) -> float:
    """The processor time of one run, in which every agent must take all its steps."""
    with tempfile.TemporaryDirectory() as folder:
        arguments = [*command, "run", str(stage(agents, steps, Path(folder))), "--clock", "virtual"]
        before = children_seconds()
        try:
            run = subprocess.run(arguments, capture_output=True, text=True, check=False)
        except OSError as error:
            sys.exit(f"cannot run {shlex.join(command)}: {error}")
        spent = children_seconds() - before
    finished = sum(line.endswith(f"] walked {steps}") for line in run.stdout.splitlines())
    if run.returncode != 0 or finished != agents:
        sys.exit(f"{finished} of {agents} agents took {steps} steps, with status {run.returncode}\n{run.stderr[:2000]}")
    return spent


def cost_of_action(command: list[str], agents: int, actions: int, runs: int) -> float:
    steps = max(actions // agents, 1)
    short, long = (min(seconds(command, agents, count) for _ in range(runs)) for count in (1, 1 + steps))
    if long <= short:
        sys.exit("the runs are too short to measure; raise --actions")
    return (long - short) / (agents * steps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("command", help="the conatus command, without `run`")
    parser.add_argument("--actions", type=int, default=200_000, help="how many actions to time at each size")
    parser.add_argument("--runs", type=int, default=3, help="how many runs to take the fastest of")
    options = parser.parse_args()
    if options.actions < 1 or options.runs < 1:
        parser.error("--actions and --runs must be at least 1")
    command = shlex.split(options.command)
    costs = {agents: cost_of_action(command, agents, options.actions, options.runs) for agents in (FEW, MANY)}
    for agents, cost in costs.items():
        print(f"{agents:>5} agents: {cost * 1e6:.1f} microseconds an action")
    print(f"ratio: {costs[MANY] / costs[FEW]:.2f}")


if __name__ == "__main__":
    main()
