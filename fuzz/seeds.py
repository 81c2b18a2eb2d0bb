"""Fills a target's corpus from the repository's own cases: seeds.py TARGET FOLDER"""

import hashlib
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Enough steps for a checkpoint.
LONG_RUN = "!count(0). +!count(N) : N < 1050 <- .wait(1); !count(N + 1). +!count(_) <- .time(H, _, _)."
# What a host could have given a run.
INPUTS = [
    {"percepts": {"agent": "ann", "clear": True, "remove": ["open"], "add": [{"name": "at", "args": [1, "s", []]}]}},
    {"message": {"agent": "ann", "performative": "achieve", "content": "go(X)[a]"}},
    {"result": {"id": 0, "error": "no"}},
    {"value": {"id": 0, "value": [1]}},
    {"remote": {"published": {"from": "c", "to": "ann", "letter": {"Err": "no"}}}},
    {"remote": {"lost": "other"}},
]


def paths(*patterns: str) -> list[Path]:
    listed = subprocess.check_output(["git", "ls-files", "--", *patterns], cwd=ROOT, text=True)
    return [ROOT / name for name in listed.splitlines()]


def files(*patterns: str) -> Iterator[str]:
    return (path.read_text(errors="replace") for path in paths(*patterns))


def matches(expression: str, *patterns: str) -> Iterator[str]:
    return (found for text in files(*patterns) for found in re.findall(expression, text, re.MULTILINE))


def blocks(language: str) -> Iterator[str]:
    """The examples in the manual."""
    return matches(rf"^```(?:{language})\b.*\n((?s:.*?))^```", "*.md")


def sources() -> Iterator[str]:
    yield from files("*.asl", "*.world")
    yield from blocks("asl|world")


def projects() -> Iterator[str]:
    yield from files("*.mas2j", "*.config")
    yield from blocks("mas2j")
    yield from matches(r'"(MAS \w+ \{[^"]*)"', "*.rs")


def can_libraries() -> Iterator[str]:
    yield from files("*.can")
    yield from matches(r"^```\w+ file=\S+\.can\n((?s:.*?))^```", "*.md")


def delp_programs() -> Iterator[str]:
    for text in files("*.delp"):
        heads = re.findall(r"^(~?\w+(?:\([^()]*\))?) *(?:-<|<-)", text, re.MULTILINE)[:3]
        contexts = [f"[[+({head}), *(p -< q), -(r)], {head}]" for head in heads[:1]]
        yield "?".join([text, *heads, *contexts])


def queries() -> Iterator[str]:
    return matches(r'["`]((?:[AE](?:\[\]|<>)|ltl |[^"`\n]* --> )[^"`\n]*)["`]', "*.rs", "*.md", "*.py")


def terms() -> Iterator[str]:
    yield from matches(r"\.print\((.*)\)", "crates/conatus/tests/cases/*.asl")
    yield from matches(r'(\{"(?:name|variable|number)":.*\})', "*.rs", "*.md")


def with_sources(recording: Path, folder: Path) -> str:
    """A recording that holds the text of each source, in place of its digest."""
    header, *entries = map(json.loads, recording.read_text().splitlines())
    for _, kind, value in entries:
        if kind == "file" and "sha256" in value[1]:
            value[1] = {"text": (folder / value[0]).read_text()}
    return "".join(json.dumps(line, separators=(",", ":"), ensure_ascii=False) + "\n" for line in [header, *entries])


def recordings() -> Iterator[str]:
    """Runs `$CONATUS`, which must have been built from the same sources, or else builds the command."""
    if "CONATUS" not in os.environ:
        subprocess.run(["cargo", "build", "--package", "conatus"], cwd=ROOT, check=True)
    command = os.environ.get("CONATUS", ROOT / "target/debug/conatus")
    with tempfile.TemporaryDirectory() as scratch:
        folder, recording = Path(scratch), Path(scratch) / "run.jsonl"

        def record(*arguments: str) -> str:
            subprocess.run([command, *arguments, "--record", recording], cwd=folder, capture_output=True, check=False)
            return with_sources(recording, folder)

        def write(sources: dict[str, str]) -> None:
            for name, text in sources.items():
                (folder / name).write_text(text)

        for case in paths("crates/conatus/tests/cases/*/message-*/*.mas2j"):
            write({path.name: path.read_text() for path in case.parent.iterdir() if path.is_file()})
            yield record("run", case.name, "--clock", "virtual")
        write({"long.asl": LONG_RUN})
        yield record("run", "long.asl", "--clock", "virtual")
        page = (ROOT / "docs/verify.md").read_text()
        write(dict(re.findall(r"^```\w+ file=(\S+)\n(.*?)^```", page, re.MULTILINE | re.DOTALL)))
        system = ["ann.asl", "bob.asl", "--world", "door.world"]
        yield record("verify", *system, "--query", "A<> open")
        run = record("run", *system, "--clock", "virtual", "--until", "50")
        yield run
        lines = run.splitlines(keepends=True)
        start = sum(line.startswith(("{", "[0,")) for line in lines)
        for given in INPUTS:
            yield "".join([*lines[:start], json.dumps([1, "input", given]) + "\n", *lines[start:]])


def choices() -> Iterator[str]:
    """The engine's inputs are choices in a grammar, so any bytes will do."""
    generator = random.Random(0)
    return ("".join(map(chr, generator.choices(range(128), k=length))) for length in range(20, 2000, 10))


SEEDS: dict[str, Callable[[], Iterator[str]]] = {
    "engine": choices,
    "source": sources,
    "project": projects,
    "can": can_libraries,
    "delp": delp_programs,
    "query": queries,
    "term": terms,
    "recording": recordings,
}

if __name__ == "__main__":
    corpus = Path(sys.argv[2])
    corpus.mkdir(parents=True, exist_ok=True)
    for seed in SEEDS[sys.argv[1]]():
        (corpus / hashlib.sha1(seed.encode()).hexdigest()).write_text(seed)
