"""What a program declares: the actions and functions that agents can call, and what they perceive."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, overload

from . import _native
from ._terms import Literal

Body = TypeVar("Body", bound=Callable[..., object])
MOST_PARAMETERS = 12
MARK = "_conatus_declaration"


class Failure(Exception):
    """Fails an action with just this message. Any other exception does too, with the name of its type in front."""


@dataclass(frozen=True)
class Declaration:
    name: str
    is_function: bool
    is_inline: bool


class Handler:
    """A Python function, and how to call it."""

    def __init__(self, declaration: Declaration, body: Callable[..., Any]) -> None:
        self.name, self.is_function, self.is_inline = declaration.name, declaration.is_function, declaration.is_inline
        self.body = body
        self.is_internal = "." in self.name
        self.is_async = inspect.iscoroutinefunction(body) or inspect.iscoroutinefunction(type(body).__call__)
        if self.is_async and self.is_inline:
            raise ValueError(f"{self.name} cannot be both async and inline")
        try:
            parameters = list(inspect.signature(body).parameters.values())
        except ValueError:  # Some built-in functions, such as math.hypot, do not tell.
            parameters = [inspect.Parameter("arguments", inspect.Parameter.VAR_POSITIONAL)]
        self.wants_agent = any(each.name == "agent" and each.kind == each.KEYWORD_ONLY for each in parameters)
        positional = [each for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
        most = MOST_PARAMETERS if any(each.kind == each.VAR_POSITIONAL for each in parameters) else len(positional)
        self.arities = range(sum(each.default is each.empty for each in positional), most + 1)

    def __call__(self, agent: str | None, arguments: Sequence[object]) -> Any:
        inputs = arguments[:-1] if self.is_function else arguments
        return self.body(*inputs, agent=agent) if self.wants_agent else self.body(*inputs)


class Decorator:
    """Works bare, or with a name and options."""

    def __init__(self, is_function: bool, declare: Callable[[Callable[..., object], Declaration], None]) -> None:
        self._is_function, self._declare = is_function, declare

    @overload
    def __call__(self, name: str | None = None, /, *, inline: bool = False) -> Callable[[Body], Body]: ...

    @overload
    def __call__(self, body: Body, /, *, inline: bool = False) -> Body: ...

    def __call__(self, first: Any = None, /, *, inline: bool = False) -> Any:
        def decorate(body: Body) -> Body:
            self._declare(body, Declaration(first if isinstance(first, str) else body.__name__, self._is_function, inline))
            return body

        return decorate(first) if callable(first) else decorate


def mark(method: Callable[..., object], declaration: Declaration) -> None:
    setattr(method, MARK, declaration)


action = Decorator(False, mark)
"""Makes a method of an `Environment` an action. It succeeds unless it raises or returns `False`."""
function = Decorator(True, mark)
"""Makes a method of an `Environment` a function. Its result is unified with one more argument."""


class Environment:
    """The actions, functions and percepts of one `System`.

    Mark the methods of a subclass with `@conatus.action` and `@conatus.function`, or give plain functions to the
    `action` and `function` of an instance.
    """

    _handle: _native.Handle | None = None

    def start(self, agents: list[str]) -> None:
        """Called once the system is loaded, before any agent has a turn: the time to give the first percepts."""

    def perceive(
        self, *percepts: Literal | str, remove: Iterable[Literal | str] = (), clear: bool = False, agent: str | None = None
    ) -> None:
        """Changes what all agents perceive, or one of them, in one step. Any thread may call it.

        A percept lasts until it is removed. `clear` removes all those of that audience that are not given again.
        """
        if self._handle is None:
            raise RuntimeError("the environment has no system yet: give the first percepts in its start method")
        self._handle.perceive(agent, clear, [remove] if isinstance(remove, str | Literal) else list(remove), percepts)

    @property
    def action(self) -> Decorator:
        """A decorator that adds an action. It succeeds unless it raises or returns `False`."""
        return Decorator(False, self._add)

    @property
    def function(self) -> Decorator:
        """A decorator that adds a function. Its result is unified with one more argument."""
        return Decorator(True, self._add)

    def _add(self, body: Callable[..., object], declaration: Declaration) -> None:
        if self._handle is not None:
            raise RuntimeError(f"{declaration.name} must be declared before the system is loaded")
        if declaration.name in self._handlers:
            raise ValueError(f"{declaration.name} is declared twice")
        self._handlers[declaration.name] = Handler(declaration, body)

    @cached_property
    def _handlers(self) -> dict[str, Handler]:
        # A method that overrides a marked one stands in for it.
        members = [member for owner in reversed(type(self).__mro__) for member in vars(owner).items()]
        marks = {key: mark for key, member in members if isinstance(mark := getattr(member, MARK, None), Declaration)}
        return {mark.name: Handler(mark, getattr(self, key)) for key, mark in marks.items()}
