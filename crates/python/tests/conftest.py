"""These tests use the installed wheel. `.ci/python` builds it and runs them."""

import conatus
import pytest


@pytest.fixture
def load(tmp_path):
    """Loads an agent named `ann`. The system's `lines` are what it prints, and its `reports` the rest."""
    systems = []

    def load(source, environment=None, **options):
        (tmp_path / "ann.asl").write_text(source)
        lines, reports = [], []
        options = {"on_print": lambda _, text: lines.append(text), "on_report": reports.append, **options}
        system = conatus.System(tmp_path / "ann.asl", environment, **options)
        system.lines, system.reports = lines, reports
        systems.append(system)
        return system

    yield load
    for system in systems:
        system.close()


@pytest.fixture
def run(load):
    def run(body, environment=None, **options):
        system = load(f'!go. +!go <- {body}. -!go[error_msg(M)] <- .print("failed: ", M).', environment, **options)
        assert system.run() == conatus.Ending("quiet")
        assert system.reports == []
        return system.lines

    return run


@pytest.fixture
def env():
    return conatus.Environment()
