"""The three workloads of the checker, at any size, with the results that they must give."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
VACUUM = HERE.parents[1] / "examples" / "vacuum"
RULES = ["0, 0, north, forward", "0, 1, north, forward", "0, 2, north, turn", "0, 2, east, forward"]


class Case(NamedTuple):
    """A command's arguments, and what its line of JSON must say."""

    arguments: list[str]
    expected: dict[str, object]


def rewrite(path: Path, pattern: str, replacement: str) -> None:
    path.write_text(re.sub(pattern, replacement, path.read_text(), count=1))


def team(folder: Path, name: str, size: int, is_fixed: bool = True) -> list[str]:
    """Copy the philosophers or the walkers, and return their target."""
    copy = Path(shutil.copytree(HERE / name, folder / f"{name}-{size}-{'fixed' if is_fixed else 'free'}"))
    project, world = next(copy.glob("*.mas2j")), next(copy.glob("*.world"))
    rewrite(project, r"#\d+", f"#{size}")
    rewrite(world, r"size\(\d+\)", f"size({size})")
    if not is_fixed:
        rewrite(world, r" fixed\.", "")
    return [str(project)]


def vacuum(folder: Path, width: int, height: int, robot: str = "free", rules: int = 0) -> list[str]:
    """Copy the room and a robot with the first few of Wooldridge's rules, and return their target."""
    copy = Path(shutil.copytree(VACUUM, folder / f"{robot}-{width}x{height}-{rules}"))
    rewrite(copy / "room.world", r"size\(\d+, \d+\)", f"size({width}, {height})")
    rewrite(copy / f"{robot}.asl", r"\A", "".join(f"rule({rule}).\n" for rule in RULES[:rules]))
    return [str(copy / f"{robot}.asl"), "--world", str(copy / "room.world")]


def holds(target: list[str], query: str, *flags: str, **more: object) -> Case:
    return Case([*target, "-q", query, *flags], {"verdict": "holds", **more})


def fails(target: list[str], query: str, *flags: str, **more: object) -> Case:
    return Case([*target, "-q", query, *flags], {"verdict": "fails", **more})


def vacuum_cases(folder: Path, most_squares: int) -> Iterator[Case]:
    # The fastest tour with at most one rule, and with four. One that ends facing north takes the second time.
    tours: dict[tuple[str, int, int], list[tuple[int | None, int | None]]] = {
        ("free", 3, 3): [(57, 58), (57, 58)],
        ("free", 3, 4): [(71, 72), (81, 82)],
        ("free", 4, 4): [(91, 92), (101, 102)],
        ("free", 4, 5): [(111, 112), (115, 116)],
        ("memoryless", 3, 3): [(64, 66), (None, None)],
        ("memoryless", 3, 4): [(71, 72), (84, 86)],
    }
    for (robot, width, height), (few, four) in tours.items():
        for rules, times in [(0, few), (1, few), (4, four)] if width * height <= most_squares else []:
            target = vacuum(folder, width, height, robot, rules)
            for query, time in zip(["E<> toured", "E<> toured & facing(north)"], times):
                yield holds(target, query, "--trace", "fastest", time=time) if time else fails(target, query)
            if robot == "free" and rules == 0:
                yield holds(target, "A[] not deadlock & at(X, Y) & inside(X, Y)")


def philosopher_cases(folder: Path, most: int) -> Iterator[Case]:
    for size, free_states, fixed_states in [(3, 35, 24), (5, 392, 261), (8, 14158, 9403), (12, 1684801, 1118878)]:
        if size > most:
            return
        free, fixed = team(folder, "philosophers", size, is_fixed=False), team(folder, "philosophers", size)
        apart = "A[] not (held(Fork, One) & held(Fork, Other) & One \\== Other)"
        yield holds(free, apart, states=free_states)
        yield fails(free, "A[] not deadlock", "--trace", "shortest", steps=size)
        yield holds(fixed, "A[] not deadlock", states=fixed_states)
        for rank, fairness in enumerate(["none", "weak", "strong"] if size <= 5 else []):
            for needed, query in enumerate(["ltl [] <> eating(_)", "eating(p1) --> thinking(p1)", "ltl [] <> eating(p1)"]):
                yield (holds if rank >= needed else fails)(fixed, query, "--fairness", fairness)


def bridge_cases(folder: Path, most: int) -> Iterator[Case]:
    for size, time in [(4, 17), (6, 42), (8, 77), (10, 122), (12, 177), (14, 242)]:
        if size <= most:
            target = team(folder, "bridge", size)
            yield holds(target, "E<> all_across", "--trace", "fastest", time=time)
            yield holds(target, "A[] not deadlock & accompanied")
            yield fails(target, "A<> all_across")
