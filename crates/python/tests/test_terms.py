import fractions
import pickle

import conatus
import pytest
from conatus import Atom, Literal, Variable


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("3", 3),
        ("-0.5", -0.5),
        ('"é\\"x"', 'é"x'),
        ("north", Atom("north")),
        ("true", True),
        ("[1,[a]]", [1, [Atom("a")]]),
        ("at(1,X)", Literal("at", 1, Variable("X"))),
        ("map::~wall[3]", Literal("wall", annotations=[3], namespace="map", negated=True)),
    ],
)
def test_a_term_goes_there_and_back(run, env, text, value):
    seen = []
    env.function("py.echo")(lambda terms: seen.extend(terms) or terms)
    assert run(f"Terms = py.echo([wrapped({text})]); Terms = [wrapped({text})]; .print(same)", env) == ["same"]
    assert repr(seen[0].args[0]) == repr(conatus.parse(text)) == repr(value)
    assert str(seen[0]) == f"wrapped({text})"
    assert pickle.loads(pickle.dumps(value)) == value


@pytest.mark.parametrize(
    ("value", "text"),
    [((1, 2.0), "[1,2]"), (range(2), "[0,1]"), ({"a": None}, '[field("a",null)]'), (fractions.Fraction(1, 4), "0.25")],
)
def test_other_values_become_terms(value, text):
    assert str(Literal("f", value)) == f"f({text})"


def test_what_is_no_term_is_refused():
    endless = []
    endless.append(endless)
    for value, error in [(object(), TypeError), (b"x", TypeError), (2**53 + 1, OverflowError), (endless, ValueError)]:
        with pytest.raises(error):
            str(Literal("f", value))
    with pytest.raises(ValueError, match="at byte"):
        conatus.parse("f(")


def test_literals_match_compare_and_hash():
    literal = conatus.parse("route(a, [1])[source(self)]")
    assert {literal} == {Literal("route", "a", [1])}
    match literal:
        case Literal("route", ("a", stops)):
            assert stops == [1]
        case _:
            pytest.fail("no match")
