"""Where the agents' calls arrive, on the thread that runs them, and go on to a thread or an event loop."""

import asyncio
import inspect
import logging
import sys
import threading
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import Future

from . import _native
from ._environment import Failure, Handler
from ._loop import OwnLoop

LOG = logging.getLogger("conatus")


def describe(name: str, error: BaseException) -> str:
    LOG.debug("%s has failed", name, exc_info=error)
    if isinstance(error, Failure):
        return str(error)
    return f"{type(error).__name__}: {error}" if str(error) else type(error).__name__


def finish(action: _native.Action, handler: Handler, result: object) -> None:
    if handler.is_function:
        action.answer(result)
    elif holds(result):
        action.succeed()
    else:
        action.fail(f"{handler.name} returned False")


def holds(result: object) -> bool:
    """NumPy's comparisons give a false of their own."""
    return not (type(result).__name__ in ("bool", "bool_") and not result)


class Dispatcher:
    def __init__(
        self,
        handlers: Mapping[str, Handler],
        on_print: Callable[[str, str], object] | None,
        on_report: Callable[[str], object] | None,
    ) -> None:
        self.handlers, self.on_print, self.on_report = handlers, on_print, on_report
        self.callers_loop: asyncio.AbstractEventLoop | None = None
        self.own_loop = OwnLoop()
        self.tasks: dict[int, Future[None]] = {}

    def write(self, text: str) -> None:
        print(text, end="")

    def print(self, agent: str, text: str) -> None:
        if self.on_print:
            self.on_print(agent, text)

    def report(self, text: str) -> None:
        if self.on_report:
            self.on_report(text)
        else:
            print(text, file=sys.stderr)

    def call(self, name: str, arguments: list[object]) -> tuple[object, str | None]:
        """The result of a call that cannot wait, or why it has failed."""
        handler = self.handlers[name]
        if handler.is_async:
            return None, f"{name} is async, so it must be a step of its own, and cannot be in a condition or expression"
        try:
            result = handler(None, arguments)
        except Exception as error:  # noqa: BLE001 - any exception is the call's failure
            return None, describe(name, error)
        return (result if handler.is_function else holds(result)), None

    def act(self, action: _native.Action, number: int, agent: str, name: str, arguments: list[object]) -> None:
        handler = self.handlers.get(name)
        if handler is None:
            action.fail(f"the environment has no action {name}")
        elif handler.is_async:
            self.schedule(action, number, handler, lambda: handler(agent, arguments))
        elif handler.is_inline:
            self.perform(action, number, handler, agent, arguments)
        else:
            # A pool would make a slow call wait for others, and the end of the program wait for all.
            worker = threading.Thread(target=self.perform, args=(action, number, handler, agent, arguments), daemon=True)
            try:
                worker.start()
            except RuntimeError as error:
                action.fail(describe(name, error))

    def perform(self, action: _native.Action, number: int, handler: Handler, agent: str, arguments: list[object]) -> None:
        try:
            result = handler(agent, arguments)
            if inspect.isawaitable(result):  # as from a lambda or a decorator around an async function
                self.schedule(action, number, handler, lambda: result)
            else:
                finish(action, handler, result)
        except Exception as error:  # noqa: BLE001
            action.fail(describe(handler.name, error))

    def schedule(self, action: _native.Action, number: int, handler: Handler, start: Callable[[], Awaitable[object]]) -> None:
        loop = self.callers_loop or self.own_loop.get()
        self.tasks[number] = task = asyncio.run_coroutine_threadsafe(complete(action, handler, start), loop)
        task.add_done_callback(lambda _: self.tasks.pop(number, None))

    def cancel(self, number: int) -> None:
        if task := self.tasks.get(number):
            task.cancel()


async def complete(action: _native.Action, handler: Handler, start: Callable[[], Awaitable[object]]) -> None:
    try:
        finish(action, handler, await start())
    except BaseException as error:
        action.fail(describe(handler.name, error))
        if isinstance(error, asyncio.CancelledError):
            raise
