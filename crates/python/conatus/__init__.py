"""Run AgentSpeak agents inside a Python program, check their models, and ask defeasible programs."""

from ._environment import Environment, Failure, action, function
from ._native import VERSION, Error
from ._reasoning import Finding, Program, Reply, TraceStep, ask, verify
from ._system import Ending, System
from ._terms import Atom, Literal, Term, Variable, parse

__version__ = VERSION
__all__ = [
    "Atom",
    "Ending",
    "Environment",
    "Error",
    "Failure",
    "Finding",
    "Literal",
    "Program",
    "Reply",
    "System",
    "Term",
    "TraceStep",
    "Variable",
    "action",
    "ask",
    "function",
    "parse",
    "verify",
]
