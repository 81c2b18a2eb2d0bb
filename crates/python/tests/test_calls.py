import asyncio
import math
import threading

import conatus
import pytest


def test_a_subclass_acts_and_gives_percepts(run):
    class Base(conatus.Environment):
        def start(self, agents):
            self.perceive("at(0)", agent=agents[0])

        @conatus.action
        def move(self, steps):
            raise NotImplementedError

    class Track(Base):
        def move(self, steps, *, agent):
            self.perceive(conatus.Literal("at", steps), conatus.Literal("mover", agent), clear=True, agent=agent)

    assert run("?at(A); move(2); .findall(B, at(B), Bs); ?mover(M); .print(A, Bs, M)", Track()) == ["0[2]ann"]


def test_functions_work_in_steps_expressions_and_conditions(run, env):
    env.function("geo.length")(math.hypot)
    env.function("geo.scale", inline=True)(lambda x, factor=2: x * factor)
    env.action("geo.is_small")(lambda x: x < 10)
    env.function("weigh")(lambda thing: len(thing))
    body = """A = geo.length(3, 4); geo.scale(A, B); C = 1 + geo.scale(B, 3) + geo.length(1); weigh(box, D);
        if (geo.is_small(A) & not geo.is_small(C)) { .print([A, B, C, D]) }; weigh(box, 4)"""
    assert run(body, env) == ["[5,10,32,3]", "failed: its result does not unify with its last argument"]


def declare(decorator, kind, body):
    async def later(*arguments):
        await asyncio.sleep(0)
        return body(*arguments)

    decorator(later if kind == "async" else body)


@pytest.mark.parametrize("name", ["risk", "py.risk"])
@pytest.mark.parametrize("kind", ["plain", "inline", "async"])
def test_an_exception_fails_the_action_with_its_message(run, name, kind):
    def risk(how):
        if how == "fail":
            raise conatus.Failure("no way")
        return {"crash": lambda: int("x"), "odd": object}[how]()

    messages = {"fail": "no way", "crash": "ValueError: invalid literal for int() with base 10: 'x'"}
    for how, message in {**messages, "odd": "TypeError: a value of type object cannot be a term"}.items():
        env = conatus.Environment()
        declare(env.function(name, inline=kind == "inline"), kind, risk)
        assert run(f"{name}({how}, _)", env) == [f"failed: {message}"]


def test_false_and_unknown_actions_fail(run, env):
    env.action("refuse")(lambda: False)
    assert run("refuse", env) == ["failed: refuse returned False"]
    env = conatus.Environment()
    env.action("count")(lambda: 0)
    assert run("count; dance", env) == ["failed: the environment has no action dance"]


@pytest.mark.parametrize("step", ["think(X)", "llm.think(X)", "X = llm.think"])
@pytest.mark.parametrize("kind", ["plain", "async"])
def test_a_slow_call_holds_up_only_its_own_intention(load, env, step, kind):
    released = threading.Event()

    async def think_later():
        return await asyncio.to_thread(released.wait, 30)

    env.function("llm.think" if "." in step else "think")(think_later if kind == "async" else lambda: released.wait(30))
    env.action("py.release", inline=True)(released.set)
    system = load(f"!slow. !quick. +!slow <- {step}; .print(X). +!quick <- .wait(20); .print(quick); py.release.", env)
    system.run()
    assert system.lines == ["quick", "true"]


def test_an_async_function_cannot_be_in_a_condition(load, env):
    @env.action("py.is_ok")
    async def is_ok():
        return True

    system = load("!go. +!go : py.is_ok. +!go <- .print(other).", env)
    system.run()
    assert system.lines == ["other"] and "must be a step of its own" in system.reports[0]


@pytest.mark.parametrize("name", ["drive", "robot.drive"])
def test_dropping_an_intention_cancels_its_task(load, env, name):
    started, cancelled = threading.Event(), threading.Event()

    @env.action(name)
    async def drive():
        started.set()
        try:
            await asyncio.sleep(60)
        finally:
            cancelled.set()

    env.action("py.await_start")(lambda: started.wait(30))
    system = load(f"!go. !halt. +!go <- {name}. +!halt <- py.await_start; .drop_intention(go).", env)
    assert system.run().reason == "quiet"
    assert cancelled.wait(30)


def test_dotted_names_work_beside_a_world(run, env, tmp_path):
    (tmp_path / "Room.world").write_text("action put(X) <- +holds(X). percept holds(X).")
    env.function("py.pick")(lambda: 7)
    assert run("X = py.pick; put(X); ?holds(Y); .print(Y)", env, world=tmp_path / "Room.world") == ["7"]


def test_mistakes_in_declarations_are_named(load, env):
    with pytest.raises(RuntimeError, match="start"):
        env.perceive("early")
    env.action("a")(print)
    with pytest.raises(ValueError, match="twice"):
        env.action("a")(print)
    with pytest.raises(ValueError, match="async and inline"):
        env.action(inline=True)(asyncio.sleep)
    load("", env)
    with pytest.raises(RuntimeError, match="before the system is loaded"):
        env.action("b")(print)
    with pytest.raises(ValueError, match="only one system"):
        load("", env)
