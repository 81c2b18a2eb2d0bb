import json

import pytest

AGENT = """!ready. +!ready <- .print("ready"). price(tea, 2).
+!double(X)[source(Who)] <- .send(Who, tell, doubled(X * 2)).
+!show(X) <- .print(X).
+!open[source(self)] <- .print("opened").
+!consult(Who) <- .send(Who, askOne, wish(_), Wish); .print(Wish).
+note[source(S)] <- .print("note from ", S).
"""


@pytest.fixture
def ann(site):
    site.project('ann at "a"; bob at "b";', ann=AGENT, bob="")
    return site.host("a", "--client", "tablet").shows("ready")


def test_a_client_gives_a_goal_and_sees_the_answer(site, ann):
    listener = site.subscribe("conatus/team/mail/phone/#", "-C", "3")
    site.mail("ann", "phone", "achieve", "double(21)")
    listener.shows("doubled")
    site.mail("ann", "phone", "askOne", {"name": "price", "args": [{"name": "tea"}, {"variable": "P"}]}, id=7)
    listener.shows("price")
    site.mail("ann", "phone", "askHow", "+!open", id="q")
    goal, ask, refusal = map(json.loads, listener.ends().out.splitlines())
    assert goal == {"performative": "tell", "content": {"name": "doubled", "args": [42]}, "text": "doubled(42)"}
    assert (ask["text"], ask["answers"]) == ("price(tea,2)", 7)
    assert "does not trust" in refusal["error"] and refusal["answers"] == "q"


def test_an_agent_asks_a_client_and_only_that_one_can_answer(site, ann):
    listener = site.subscribe("conatus/team/mail/tablet/ann", "-C", "1")
    site.mail("ann", "phone", "achieve", "consult(tablet)")
    ticket = json.loads(listener.ends().out)["id"]
    site.mail("ann", "phone", "tell", "wish(gold)", answers=ticket)
    site.mail("ann", "tablet", "tell", "wish(tea)", answers=ticket)
    assert ann.shows("wish").out.endswith("[ann] wish(tea)[source(tablet)]\n")


def test_bad_payloads_are_dropped_with_a_warning(site, ann):
    deep = "[" * 100 + "]" * 100
    payloads = [b"", b"{", b"\xff\xfe", b"[]", b'{"performative":"tell"}', b'{"performative":"tell","content":"a("}']
    payloads += [b"[" * 100_000, f'{{"performative":"tell","content":{deep}}}', b'{"performative":"\\u001b[2J","content":1}']
    payloads += [json.dumps({"performative": "achieve", "content": f'show("{"x" * size}")'}) for size in [2**20, 2**24]]
    for payload in payloads:
        site.publish("conatus/team/mail/ann/phone", payload)
    others = ["mail/ann", "mail/nobody/phone", "hosts/b", "links/a/b"]
    for topic in others:
        site.publish(f"conatus/team/{topic}", '{"performative":"tell","content":"note"}')
    site.mail("ann", "phone", "achieve", "show(alive)")
    assert ann.shows("alive").out == "[ann] ready\n[ann] alive\n"
    assert ann.err.count("is dropped") == ann.err.count("warning:") == len(payloads) + len(others)
    assert ann.err.count("the limit is 1048576") == 2 and "\x1b" not in ann.err


def test_a_client_cannot_pose_or_run_code(site, ann):
    attempts = [(sender, "tell", "note") for sender in ["self", "percept", "df", "ann", "bob", "'ann'"]]
    attempts += [
        ("eve", performative, content)
        for performative, content in [
            ("askOne", ".stopMAS"),
            ("askAll", "price(_, _) & .print(ran)"),
            ("askOne", 'X =.. [".stopMAS", [], []] & X'),
            ("achieve", "open[Any]"),
            ("achieve", 'kqml_received(self, achieve, open, 1)'),
            ("tellHow", "+!open <- .print(ran)."),
            ("tell", "{ note :- .print(ran) }"),
            ("tell", {"name": "{rule}", "args": [{"name": "note"}, True]}),
            ("tell", {"name": "a. admin"}),
            ("tell", "conatus::key(x)"),
            ("tell", "select__option(a, b, c, d)"),
        ]
    ]
    for sender, performative, content in attempts:
        site.mail("ann", sender, performative, content)
    news = [{"mail": {"from": sender, "to": "ann", "performative": "tell", "content": {"name": "note"}}} for sender in ["ann", "self"]]
    run = json.loads(site.subscribe("conatus/team/hosts/a", "-C", "1").ends().out)["run"]
    site.publish("conatus/team/links/a/b", json.dumps({"protocol": 1, "run": "x", "for": run, "received": 0, "first": 0, "news": news}))
    site.mail("ann", "eve", "achieve", "open[source(self)]")
    site.mail("ann", "eve", "tell", "note[source(percept)]")
    assert ann.shows("note from").out == "[ann] ready\n[ann] note from eve\n"
    assert ann.err.count("is dropped") == len(attempts) + len(news)


def test_a_trusted_client_gives_plans(site):
    site.project('ann [trusts="lab"];', ann=AGENT)
    ann = site.host("a").shows("ready")
    site.mail("ann", "lab", "tellHow", '+!one <- .print("first").')
    site.mail("ann", "lab", "tellHow", '{ +!two <- !one; .print("second") }')
    site.mail("ann", "lab", "achieve", "two")
    assert ann.shows("second").out == "[ann] ready\n[ann] first\n[ann] second\n"


def test_topics_are_percepts_and_actions(site):
    site.project(
        "ann;",
        ann="""+temperature(Room, T) : T < 18 <- heat(Room, on); .print("heats ", Room).
        -temperature(Room, T) <- .print("was ", T).
        +temperature("attic", _) <- !stray.
        +!stray <- heat("a/#", on).
        -!stray[error_msg(M)] <- .print(M).""",
    )
    listener = site.subscribe("home/+/heater", "-v", "-C", "2")
    site.publish("home/hall/temp", "15", "-r")
    ann = site.host("a", "--percept", "temperature=home/+/temp", "--action", "heat=home/+/heater").shows("heats hall")
    site.publish("home/hall/temp", "17.5")
    assert listener.ends().out == "home/hall/heater on\n" * 2
    site.publish("home/hall/temp", "{broken")
    site.publish("home/hall/temp", "")
    site.publish("home/attic/temp", "30")
    ann.shows("was 15").shows("was 17.5").shows("cannot be a level of a topic").shows("home/hall/temp is dropped")


def test_mail_for_a_client_outlasts_the_broker(site):
    site.project("ann;", ann="!go. +!go <- .print(ready); .wait(door(_)); .wait(1500); .send(tablet, tell, news); .print(sent); .stopMAS.")
    ann = site.host("a", "--client", "tablet", "--percept", "door=door").shows("ready")
    site.publish("door", "open")
    site.broker.shows("Received PUBACK from conatus")
    site.stop_broker()
    ann.shows("sent")
    site.start_broker()
    site.broker.shows("'conatus/team/mail/tablet/ann'")
    assert "not confirmed" not in ann.ends().err
