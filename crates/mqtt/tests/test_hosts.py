import shutil
import signal
import time

import pytest

TWO = 'ann at "a"; bob at "b";'
READY = '!ready. +!ready <- .print("ready").\n'


@pytest.mark.parametrize("restarts", [0, 3])
def test_the_contract_net_gives_its_checksum_on_three_hosts(site, restarts):
    workload = site.repository / "benches/agents/cnet"
    shutil.copytree(workload, site.folder, dirs_exist_ok=True)
    site.project('cnet at "a"; ' + " ".join(f'bidder{n} bidder.asl at "{"bc"[n % 2]}";' for n in range(1, 201)))
    expected = "[cnet] " + (workload / "expected.txt").read_text()
    assert site.conatus("run", "team.mas2j").ends().out == expected
    hosts = [site.host(name) for name in "abc"]
    for restart in range(restarts):
        site.broker.shows("'conatus/team/links/b/a'", times=[500, 30, 30][restart])
        site.stop_broker()
        assert not hosts[0].out
        site.start_broker()
    assert [host.ends().out for host in hosts] == [expected, "", ""]
    assert all(host.err.count("will be tried again") == host.err.count("warning:") for host in hosts)
    assert hosts[0].err.count("will be tried again") == restarts


def test_a_stream_is_whole_and_in_order_across_restarts(site):
    site.project(
        TWO,
        ann="!go. +!go <- for (.range(I, 1, 30000)) { .send(bob, achieve, take(I)); if (I mod 50 == 0) { .wait(2) } }.",
        bob="""next(1).
        @[atomic] +!take(30000) : next(30000) <- .print("whole"); .stopMAS.
        @[atomic] +!take(I) : next(I) <- -+next(I + 1).
        +!take(I) <- .print("out of turn: ", I); .stopMAS.""",
    )
    hosts = [site.host(name, "--wait-for-hosts") for name in "ab"]
    for _ in range(2):
        site.broker.shows("'conatus/team/links/b/a'", times=20)
        site.stop_broker()
        site.start_broker()
    assert [host.ends().out for host in hosts] == ["", "[bob] whole\n"]


def test_agents_cannot_tell_that_they_are_apart(site):
    site.project(
        'ann [trusts="bob"] at "a"; bob [trusts="eve, ann"] at "b"; cy;',
        ann="""!go.
        +!go <- .df_subscribe(tea); .wait(provider(bob, "tea")); .df_search(tea, Sellers); .print(Sellers);
           .all_names(Names); .print(Names);
           .send(bob, askOne, price(tea, _), Price); .print(Price);
           .send(bob, askOne, price(gold, _), None); .print(None);
           .send(bob, askAll, price(_, P) & P > 2, All); .print(All);
           .send([bob, cy], askOne, mood(_), Moods); .sort(Moods, Sorted); .print(Sorted);
           .send(bob, askOne, slow, Late, 50); .print(Late);
           .send(bob, tell, n::~odd("a\\"é", -0.5, [x, 'Q q'])[k(1)]); .send(bob, askOne, n::~odd(_, _, _), n::Odd); .print(Odd);
           .send(bob, askOne, price(jam, _)); .wait(price(jam, 5)[source(bob)]);
           .send(bob, tellHow, { +?twice(X, [Y | _]) : X > 0 <- Y = X * 2 });
           .send(bob, askOne, twice(4, [_]), Twice); .print(Twice);
           .send(bob, askHow, { +!sing }, Plans); .add_plan(Plans); !sing;
           .broadcast(achieve, hello); .wait(hi(bob) & hi(cy));
           .send(bob, askOne, child(_), child(Child)); .send(Child, askOne, mood(_), Mood); .print(Mood);
           .df_search(tea, Left); .print(Left);
           .send(nobody, tell, x).
        -!go[error(E)] <- .print(E); .stopMAS(20, 7).""",
        bob="""price(tea, 2). price(jam, 5). mood(calm). !go.
        +!go <- .df_register(tea).
        +?slow <- .wait(never).
        +?child(Name) <- .create_agent(Name, "cy.asl"); .df_deregister(tea).
        +!sing <- .print(la).
        +!hello[source(S)] <- .send(S, tell, hi(bob)).
        +jag_shutting_down(T) <- .print(T, " left").""",
        cy="mood(glad). +!hello[source(S)] <- .send(S, tell, hi(cy)).",
    )
    together = site.conatus("run", "team.mas2j").ends(7).out
    hosts = [site.host(name, "--wait-for-hosts", "--record", f"{name}.jsonl") for name in ["a", "b", "main"]]
    assert "".join(host.ends(7).out for host in hosts) == together
    assert len(together.splitlines()) == 14
    site.stop_broker()
    for name, host in zip(["a", "b"], hosts):
        assert site.conatus("replay", f"{name}.jsonl").ends(7).out == host.out


def test_plans_are_refused_without_trust(site):
    site.project(
        TWO,
        ann="""!go.
        +!go <- .send(bob, tellHow, { +?x <- .print(learnt) }); .send(bob, tell, { x :- true });
           .send(bob, askOne, x, X); .print(X); .send(bob, askHow, { +!go }, _).
        -!go[error(E), error_msg(M)] <- .print(E, " ", M); .stopMAS.""",
        bob="",
    )
    ann, bob = site.host("a"), site.host("b")
    assert ann.ends().out.startswith("[ann] false\n[ann] ask_failed the host b refuses the ask: it is about plans or rules")
    assert (bob.ends().out, bob.err.count("does not trust the sender")) == ("", 3)


ASKER = """!go. +!go <- .send(bob, askOne, slow, _).
-!go[error(E), error_msg(M)] <- .print(E, " ", M); .all_names(All); .print(All); .stopMAS."""
SLEEPER = '+?slow <- .print("asked"); .wait(never).'


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGINT, signal.SIGSTOP])
def test_a_lost_host_fails_a_pending_ask(site, blow):
    site.project(TWO, ann=ASKER, bob=READY + SLEEPER)
    bob = site.host("b").shows("ready")
    ann = site.host("a", "--host-timeout", "3")
    bob.shows("asked").popen.send_signal(blow)
    assert ann.ends().out == "[ann] ask_failed the host b is lost\n[ann] [ann]\n"


def test_a_host_that_never_comes_fails_an_ask(site):
    site.project(TWO, ann=ASKER, bob="")
    assert "ask_failed" in site.host("a", "--host-timeout", "0.2").ends().out


def test_a_full_buffer_fails_the_send(site):
    ann = "!go(1). +!go(N) <- .send(bob, tell, n(N)); !go(N + 1). -!go(N)[error_msg(M)] <- .print(N, M); .stopMAS."
    site.project(TWO, ann=ann, bob="")
    host = site.host("a", "--send-buffer", "10", "--host-timeout", "0.2").ends()
    assert "the buffer for the host b is full" in host.out
    assert "the host b has not confirmed" in host.err


def test_mail_waits_for_a_host_that_starts_late_or_anew(site):
    ann = READY + "!go(first). +!go(X) <- .send(bob, tell, news(X)); .print(sent, X)."
    site.project(TWO, ann=ann, bob="+news(X) <- .print(X).")
    ann = site.host("a").shows("sentfirst")
    bob = site.host("b").shows("first")
    bob.popen.send_signal(signal.SIGINT)
    bob.ends(130)
    ann.shows("the host b has left")
    site.mail("ann", "phone", "achieve", "go(second)")
    ann.shows("sentsecond")
    assert site.host("b").shows("second").out == "[bob] second\n"


def test_an_idle_host_stays_up_and_keeps_its_name(site):
    site.project(TWO, ann=READY, bob="")
    ann = site.host("a").shows("ready")
    assert "already runs as the host `a`" in site.host("a").ends(2).err
    time.sleep(0.5)
    assert ann.is_running and not ann.err


def test_lone_agent_files_find_each_other(site):
    site.write("shop.asl", "price(3). !go. +!go <- .df_register(tea); .print(open).")
    site.write("guest.asl", "!go. +!go <- .df_search(tea, [S]); .send(S, askOne, price(_), P); .print(P); .stopMAS.")
    shop = site.conatus("run", "shop.asl", "--broker", site.url + "/town", "--host", "one").shows("open")
    guest = site.conatus("run", "guest.asl", "--broker", site.url + "/town", "--host", "two")
    assert guest.ends().out == "[guest] price(3)[source(shop)]\n"
    shop.ends()


def test_mistakes_in_the_command_are_named(bare_site):
    bare_site.project(TWO, ann="", bob="")
    assert "its hosts are `a`, `b`" in bare_site.host("c").ends(2).err
    assert "needs the real one" in bare_site.host("a", "--clock", "virtual").ends(2).err
    assert "would include the agents' mail" in bare_site.host("a", "--percept", "all=+/#").ends(2).err
    assert f"cannot connect to the broker at 127.0.0.1:{bare_site.port}" in bare_site.host("a").ends(2).err


def test_the_example(site):
    project = str(site.repository / "examples/patrol/patrol.mas2j")
    hosts = [site.conatus("run", project, "--broker", site.url, "--host", name, "--wait-for-hosts") for name in ["base", "field"]]
    assert [host.ends().out for host in hosts] == ["[chief] rover2 finds the gate shut\n", "[rover2] On my way to the gate\n"]
