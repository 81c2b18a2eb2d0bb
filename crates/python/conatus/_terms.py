"""The terms that have no Python type of their own."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from . import _native


class Atom(str):
    """A name such as `north`. It equals the string with its text, but goes back to an agent as an atom."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"Atom({super().__repr__()})"


@dataclass(frozen=True)
class Variable:
    """A free variable. Within one term, those of one name are the same, except for `_`."""

    name: str


@dataclass(frozen=True, init=False, repr=False)
class Literal:
    """`namespace::~name(args)[annotations]`. `str` gives that text, and `==` ignores the annotations."""

    name: str
    args: tuple[Any, ...]
    annotations: tuple[Any, ...] = field(compare=False)
    namespace: str | None
    negated: bool

    def __init__(
        self, name: str, *args: object, annotations: Iterable[object] = (), namespace: str | None = None, negated: bool = False
    ) -> None:
        vars(self).update(name=name, args=args, annotations=tuple(annotations), namespace=namespace, negated=negated)

    def __hash__(self) -> int:
        return hash((self.name, *(None if isinstance(argument, list) else argument for argument in self.args)))

    def __str__(self) -> str:
        return _native.show(self)

    def __repr__(self) -> str:
        others = {"annotations": self.annotations, "namespace": self.namespace, "negated": self.negated}
        parts = [*map(repr, (self.name, *self.args)), *(f"{key}={value!r}" for key, value in others.items() if value)]
        return f"Literal({', '.join(parts)})"


Term: TypeAlias = bool | int | float | str | Atom | Literal | Variable | list["Term"]


def parse(text: str) -> Term:
    """The value of a term that is written as in a program. Raises `ValueError` if the text is none."""
    return _native.parse(text)


def variables(term: object) -> Iterator[Variable]:
    if isinstance(term, Variable):
        yield term
    elif isinstance(term, Literal):
        yield from variables([*term.args, *term.annotations])
    elif isinstance(term, list | tuple):
        for item in term:
            yield from variables(item)
