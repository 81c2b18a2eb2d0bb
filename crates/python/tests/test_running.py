import asyncio
import gc
import socket
import subprocess
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import conatus
import pytest
from conatus import Literal

SPINNER = "n(0). !spin. +!spin : n(N) <- -+n(N + 1); !spin."


def test_beliefs_and_goals_go_in_and_answers_come_out(load):
    system = load("near(X) :- at(X, D) & D < 5. +!note(X) <- +noted(X).", clock="virtual")
    for belief in ["at(a, 1)", Literal("at", conatus.Atom("b"), 9), "at(c, 2)", "open"]:
        system.add_belief("ann", belief)
    system.remove_belief("ann", "at(c, _)")
    system.add_goal("ann", Literal("note", "x). evil"))
    assert system.run() == conatus.Ending("quiet")
    assert set(system.beliefs("ann")) == {Literal("at", "a", 1), Literal("at", "b", 9), Literal("open"), Literal("noted", "x). evil")}
    assert system.query("ann", "near(X) & at(X, D)[source(S)]") == [{"X": "a", "D": 1, "S": "self"}]
    assert (system.query("ann", "open"), system.query("ann", "near(b)")) == ([{}], [])
    assert (system.agents, system.now) == (["ann"], 0)
    with pytest.raises(conatus.Error, match="no agent bob"):
        system.beliefs("bob")


def test_endings(load):
    assert load("!go. +!go <- .stopMAS(0, 4).").run() == conatus.Ending("stopped", 4)
    assert load("!go. +!go <- .wait(5); !go.", until=30).run().reason == "time_up"
    assert load("", until=30).run(keep_alive=True).reason == "time_up"


def test_errors_name_their_place(load):
    with pytest.raises(conatus.Error, match="ann.asl:1"):
        load("+!go <- a b.")
    with pytest.raises(ValueError, match="clock must be"):
        load("", clock="slow")
    system = load("")
    system.close()
    with pytest.raises(conatus.Error, match="closed"):
        system.run()


def test_output_goes_through_python(load, capsys):
    load('!go. +!go <- .print("é"); !missing.', on_print=None, on_report=None).run()
    printed = capsys.readouterr()
    assert printed.out == "[ann] é\n" and "missing" in printed.err


def test_another_thread_reads_and_stops_busy_agents(load):
    system, counts = load(SPINNER), set()

    def watch():
        while len(counts) < 20:
            counts.update(answer["N"] for answer in system.query("ann", "n(N)"))
        with pytest.raises(RuntimeError, match="running already"):
            system.run()
        system.stop()

    threading.Thread(target=watch, daemon=True).start()
    assert system.run().reason == "stopped"


def test_an_action_reads_beliefs_unless_it_is_inline(run, load, env):
    env.function("py.peek")(lambda: system.query("ann", "secret(X)")[0]["X"])
    env.function("py.peek_now", inline=True)(lambda: system.beliefs("ann"))
    system = load("secret(7). !go. +!go <- py.peek(X); .print(X); py.peek_now(_).", env)
    system.run()
    assert system.lines == ["7"] and "within an agent's turn" in system.reports[0]


def test_an_exception_in_a_receiver_leaves_the_run(load):
    with pytest.raises(ZeroDivisionError):
        load("!go. +!go <- .print(1); !go.", on_print=lambda *_: 1 / 0).run()


def test_run_async_shares_the_loop_and_can_be_cancelled(load, env):
    async def main():
        queue = asyncio.Queue()
        env.action("emit")(queue.put)
        system = load("+!go(X) <- emit(X).", env)
        for word in ["one", "two"]:
            running = asyncio.create_task(system.run_async(keep_alive=True))
            system.add_goal("ann", f"go({word})")
            assert await queue.get() == word
            running.cancel()
            await asyncio.wait([running])
        assert (await system.run_async()).reason == "quiet"

    asyncio.run(asyncio.wait_for(main(), 60))


def test_a_system_that_its_actions_refer_to_is_freed(tmp_path):
    def make():
        env = conatus.Environment()
        env.action("halt")(lambda: system.stop())
        system = conatus.System(tmp_path / "ann.asl", env)
        system.run()
        return weakref.ref(system)

    (tmp_path / "ann.asl").write_text("")
    reference = make()
    gc.collect()
    assert reference() is None


def test_two_systems_meet_at_a_broker(tmp_path, env):
    (tmp_path / "team.mas2j").write_text('MAS team { agents: ann at "a"; bob at "b"; }')
    (tmp_path / "ann.asl").write_text("!go. +!go <- .send(bob, askOne, double(4, _), double(_, X)); +got(X); .stopMAS.")
    (tmp_path / "bob.asl").write_text("+?double(X, Y) <- Y = py.double(X).")
    env.function("py.double")(lambda x: 2 * x)
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    (tmp_path / "broker.conf").write_text(f"listener {port} 127.0.0.1\nallow_anonymous true\n")

    def join(host, environment):
        return conatus.System(tmp_path / "team.mas2j", environment, broker=f"mqtt://127.0.0.1:{port}", host=host)

    with subprocess.Popen(["mosquitto", "-c", tmp_path / "broker.conf"], stderr=subprocess.PIPE, text=True) as broker:
        try:
            assert any("running" in line for line in broker.stderr)
            with join("b", env) as bob, ThreadPoolExecutor() as threads:
                ending = threads.submit(bob.run)
                with join("a", None) as ann:
                    ann.run()
                    assert ann.query("ann", "got(X)") == [{"X": 8}]
                assert ending.result(60).reason == "stopped"
        finally:
            broker.kill()
