"""Loading and running agents."""

import asyncio
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeAlias
from typing import Literal as OneOf

from . import _native
from ._dispatch import Dispatcher
from ._environment import Environment
from ._loop import OwnLoop
from ._terms import Atom, Literal, parse, variables

if TYPE_CHECKING:
    from typing import Self

Path: TypeAlias = str | PathLike[str]
Target: TypeAlias = Path | Iterable[Path]


def paths_of(target: Target) -> list[Path]:
    return [target] if isinstance(target, str | PathLike) else list(target)


@dataclass(frozen=True)
class Ending:
    """Why a run has ended: nothing more can happen, `.stopMAS` or `stop` was called, or `until` has passed."""

    reason: OneOf["quiet", "stopped", "time_up"]
    status: int = 0


def release(native: _native.System, loop: OwnLoop) -> None:
    native.close()
    loop.close()


class System:
    """The agents of a `.mas2j` project, or of agent files: an agent each, named after its file.

    The options are those of `conatus run`. `on_print` gets an agent's name and text, and `on_report` each warning and
    unhandled failure; these otherwise go to `sys.stdout` and `sys.stderr`. Raises `conatus.Error` if a source has errors.
    """

    def __init__(
        self,
        target: Target,
        environment: Environment | None = None,
        *,
        clock: OneOf["real", "virtual"] = "real",
        seed: int | None = None,
        threads: int = 1,
        until: int | None = None,
        world: Path | None = None,
        record: Path | None = None,
        broker: str | None = None,
        host: str = "main",
        on_print: Callable[[str, str], object] | None = None,
        on_report: Callable[[str], object] | None = None,
    ) -> None:
        self.environment = Environment() if environment is None else environment
        if self.environment._handle is not None:
            raise ValueError("an environment can serve only one system")
        handlers = self.environment._handlers
        internal = [handler for handler in handlers.values() if handler.is_internal]
        has_environment = len(internal) < len(handlers)
        if has_environment and world is not None:
            raise ValueError("a world takes all the actions, so beside one only names with a dot can be declared")
        options = {
            "paths": paths_of(target),
            "clock": clock,
            "seed": seed,
            "threads": threads,
            "until": until,
            "world": world,
            "record": record,
            "broker": broker,
            "host": host,
            "has_environment": has_environment,
            "has_printer": on_print is not None,
            "calls": [(handler.name, arity, handler.is_function) for handler in internal for arity in handler.arities],
            "deferred": [handler.name for handler in internal if not handler.is_inline],
        }
        self._dispatcher = Dispatcher(handlers, on_print, on_report)
        self._native = _native.System(options, weakref.proxy(self._dispatcher))
        self._release = weakref.finalize(self, release, self._native, self._dispatcher.own_loop)
        self._running = threading.Lock()
        self._handle = self.environment._handle = self._native.handle()
        self.environment.start(self.agents)

    def run(self, *, keep_alive: bool = False) -> Ending:
        """Runs the agents on this thread, with the GIL released, until they stop or nothing more can happen.

        With `keep_alive` it waits for input instead of ending quietly. After a quiet ending or Ctrl-C it can run again.
        """
        with self._claim():
            return self._run(keep_alive)

    async def run_async(self, *, keep_alive: bool = False) -> Ending:
        """As `run`, but the agents get a thread, and async actions run on the caller's loop. Cancelling pauses it."""
        with self._claim(), ThreadPoolExecutor(1, "conatus") as thread:
            self._dispatcher.callers_loop = loop = asyncio.get_running_loop()
            try:
                return await loop.run_in_executor(thread, self._run, keep_alive)
            finally:
                self._native.set_paused(True)

    @contextmanager
    def _claim(self) -> Iterator[None]:
        if not self._running.acquire(blocking=False):
            raise RuntimeError("the system is running already")
        try:
            self._native.set_paused(False)
            yield
        finally:
            self._dispatcher.callers_loop = None
            self._running.release()

    def _run(self, keep_alive: bool) -> Ending:
        # Only a cancelled `run_async` pauses a run, and then nobody sees the ending.
        return Ending(*self._native.run(keep_alive) or ("stopped", 0))

    def add_goal(self, agent: str, goal: Literal | str) -> None:
        """Gives an agent a goal. Like the next three, it works from any thread, and takes effect as the system runs."""
        self._handle.add_goal(agent, goal)

    def add_belief(self, agent: str, belief: Literal | str) -> None:
        """Adds a belief with `source(self)`."""
        self._handle.add_belief(agent, belief)

    def remove_belief(self, agent: str, belief: Literal | str) -> None:
        """Removes the beliefs with `source(self)` that match."""
        self._handle.remove_belief(agent, belief)

    def stop(self) -> None:
        """Ends the run for good, as `.stopMAS` does."""
        self._handle.stop()

    @property
    def agents(self) -> list[str]:
        """The names of the agents, the oldest first."""
        return self._native.agents()

    @property
    def now(self) -> int:
        """The clock of the run, in ticks."""
        return self._native.now()

    def beliefs(self, agent: str) -> list[Literal]:
        """The facts that an agent believes."""
        return self._native.beliefs(agent)

    def query(self, agent: str, formula: Literal | str) -> list[dict[str, Any]]:
        """The values of the variables in each answer to a formula, such as `at(X, Y) & X > 0`. It is empty if false."""
        question = formula if isinstance(formula, Literal | Atom) else parse(formula)
        named = list(dict.fromkeys(variable for variable in variables(question) if variable.name != "_"))
        answers = self._native.query(agent, Literal("&", question, Literal("=", named, named)))
        return [{variable.name: value for variable, value in zip(named, answer.args[1].args[0])} for answer in answers]

    def close(self) -> None:
        """Cancels the pending actions, completes the recording, and leaves the broker."""
        self._native.close()
        self._release()

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
