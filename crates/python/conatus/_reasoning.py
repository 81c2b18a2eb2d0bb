"""The model checker, and defeasible programs."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any
from typing import Literal as OneOf

from . import _native
from ._system import Path, Target, paths_of
from ._terms import Literal


@dataclass(frozen=True)
class TraceStep:
    """An action, a message or an event, and the tick at which it starts."""

    agent: str
    action: str
    at: int
    source: str | None = None
    failed: bool = False


@dataclass(frozen=True)
class Finding:
    """The answer to a query. It is true if the query holds, and `str` tells it as the command does."""

    verdict: OneOf["holds", "fails", "unknown"]
    states: int
    trace: list[TraceStep] | None
    time: int | None
    loop_start: int | None
    warnings: list[str]
    text: str = field(repr=False)

    def __bool__(self) -> bool:
        return self.verdict == "holds"

    def __str__(self) -> str:
        return self.text


def verify(
    target: Target,
    query: str,
    *,
    world: Path | None = None,
    trace: OneOf["some", "shortest", "fastest"] = "some",
    fairness: OneOf["none", "weak", "strong"] = "weak",
    max_states: int | None = None,
    max_memory: int | None = None,
    max_time: float | None = None,
) -> Finding:
    """Checks a query over every run, as `conatus verify` does. The limits are in states, bytes and seconds."""
    options = {"paths": paths_of(target), "world": world, "trace": trace, "fairness": fairness}
    limits = {"max_states": max_states, "max_memory": max_memory, "max_time": None if max_time is None else timedelta(0, max_time)}
    fields = json.loads(_native.verify({**options, **limits}, query))
    steps = fields.pop("trace")
    return Finding(**fields, trace=steps and [TraceStep(**step) for step in steps])


@dataclass(frozen=True)
class Reply:
    """The answer of a defeasible program. It is true if that is `yes`."""

    answer: OneOf["yes", "no", "undecided", "unknown", "invalid", "limit"]
    instances: list[str] | None = None
    conflicts: list[list[str]] = field(default_factory=list)
    set_aside: list[list[str]] = field(default_factory=list)
    limit: str | None = None
    trees: list[dict[str, Any]] = field(default_factory=list)

    def __bool__(self) -> bool:
        return self.answer == "yes"


class Program:
    """The facts and rules of a `.delp` file, or of its `text`. Threads can share one."""

    def __init__(self, path: Path | None = None, *, text: str | None = None) -> None:
        if path is not None and text is None:
            self._native = _native.Program.load(path)
        elif text is not None and path is None:
            self._native = _native.Program.parse(text)
        else:
            raise TypeError("give either a path or a text")

    def ask(self, query: Literal | str, *, given: Iterable[Literal | str] = (), explain: bool = False) -> Reply:
        """Answers a query. The `given` clauses hold for this one only, and hide the facts that they contradict."""
        clauses = [str(clause) for clause in ([given] if isinstance(given, str | Literal) else given)]
        question = {"query": str(query), "context": [{"+": clauses}] if clauses else [], "explain": explain}
        fields = json.loads(self._native.ask(json.dumps(question)))
        return Reply(fields.pop("answer").lower(), **fields)


def ask(path: Path, query: Literal | str, *, given: Iterable[Literal | str] = (), explain: bool = False) -> Reply:
    """Loads a `.delp` file and answers one query. For several, keep a `Program`."""
    return Program(path).ask(query, given=given, explain=explain)
