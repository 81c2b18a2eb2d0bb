import shutil
import signal
import subprocess
import sys
from pathlib import Path

import conatus
import pytest

REPOSITORY = Path(__file__).resolve().parents[3]
COMMAND = Path(sys.executable).with_name("conatus")


def output_of(*words, folder, status=0):
    outcome = subprocess.run(words, cwd=folder, capture_output=True, text=True, timeout=120, check=False)
    assert outcome.returncode == status, outcome.stderr
    return outcome.stdout


def test_the_example_runs_outside_the_checkout(tmp_path):
    shutil.copytree(REPOSITORY / "examples/library", tmp_path, dirs_exist_ok=True)
    assert sorted(output_of(sys.executable, "library.py", folder=tmp_path).splitlines()) == [
        "Still wanted: ['Utopia']",
        "[librarian] Here is Ethics",
        "[librarian] Here is Leviathan",
        "[librarian] Sorry about Utopia: it is not in the catalogue",
    ]


def test_the_guide_prints_what_it_shows(tmp_path):
    blocks = [block.split("\n", 1) for block in (REPOSITORY / "docs/python.md").read_text().split("```")[1::2]]
    for language, text in blocks:
        if "file=" in language:
            (tmp_path / language.split("file=")[1]).write_text(text)
    script, shown = ("".join(text for language, text in blocks if language == wanted) for wanted in ["python", "text"])
    assert output_of(sys.executable, "-c", script, folder=tmp_path) == shown


def test_the_command_is_installed(tmp_path):
    (tmp_path / "ann.asl").write_text("!go. +!go <- .print(hi); .stopMAS(0, 5).")
    assert output_of(COMMAND, "run", "ann.asl", folder=tmp_path, status=5) == "[ann] hi\n"
    assert output_of(sys.executable, "-m", "conatus", "--version", folder=tmp_path) == f"conatus {conatus.__version__}\n"
    output_of(COMMAND, "--nonsense", folder=tmp_path, status=2)


def test_a_recording_replays_without_python(load, env, tmp_path):
    env.function("py.slow")(lambda: 1)
    env.function("py.quick", inline=True)(lambda: 2)
    env.function("sense")(lambda: [3])
    with load("!go. +!go <- A = py.slow; B = py.quick; sense(C); .print(A, B, C).", env, record=tmp_path / "run.jsonl") as system:
        system.run()
    assert output_of(COMMAND, "replay", "run.jsonl", folder=tmp_path) == "[ann] 12[3]\n"


SCRIPT = """
import asyncio, signal, sys, time, conatus
# As in a terminal: a background job inherits a SIGINT that is ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
env = conatus.Environment()
env.action("block")(time.sleep)
env.action("py.block", inline=True)(time.sleep)
env.action("linger")(asyncio.sleep)
system = conatus.System("ann.asl", env)
try:
    {}
except KeyboardInterrupt:
    sys.exit(42)
"""
RUN = "system.run()"


@pytest.mark.parametrize(
    ("body", "call"),
    [
        *((body, RUN) for body in ["while (true) { X = 1 }", ".wait(600000)", "block(600)", "py.block(600)", "linger(600)"]),
        ("linger(600)", "asyncio.run(system.run_async())"),
        ("!count(0)", "print(); conatus.verify('counter.asl', 'A[] true', max_time=100)"),
        (".wait(600000)", None),
    ],
)
def test_ctrl_c_ends_it(tmp_path, body, call):
    counter = "+!count(N) <- .choose(Step, [1, 2]); .wait(1); !count(N + Step)."
    (tmp_path / "ann.asl").write_text(f"!go. +!go <- .print(ready); {body}. {counter}")
    (tmp_path / "counter.asl").write_text(f"!count(0). {counter}")
    words = [sys.executable, "-u", "-c", SCRIPT.format(call)] if call else [COMMAND, "run", "ann.asl"]
    with subprocess.Popen(words, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.2)
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == (42 if call else 130)
        finally:
            process.kill()
