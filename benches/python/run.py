"""Run a one-agent workload through a Python package, as a command for `benches/agents/compare.py`.

    run.py conatus|agentspeak PROJECT.mas2j
"""

import importlib
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any


def with_conatus(project: Path) -> None:
    importlib.import_module("conatus").System(project).run()


def with_agentspeak(project: Path) -> None:
    core, runtime, library = (importlib.import_module(f"agentspeak{part}") for part in ["", ".runtime", ".stdlib"])

    def stop(*_: object) -> Iterator[None]:
        yield

    def count(_: object, term: Any, intention: Any) -> Iterator[None]:
        first, last = (int(core.grounded(bound, intention.scope)) for bound in term.args[1:])
        for number in range(first, last + 1):
            intention.stack.append(mark := object())
            if core.unify(term.args[0], number, intention.scope, intention.stack):
                yield
            core.reroll(intention.scope, intention.stack, mark)

    # Its library has no action to stop with, and its .range starts at 0.
    library.actions.add(".stopMAS", 0, stop)
    library.actions.add(".range", 3, count)
    environment = runtime.Environment()
    with project.with_suffix(".asl").open() as source:
        environment.run_agent(environment.build_agent(source, library.actions))


if __name__ == "__main__":
    {"conatus": with_conatus, "agentspeak": with_agentspeak}[sys.argv[1]](Path(sys.argv[2]))
