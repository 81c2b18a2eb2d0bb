import conatus
import pytest


def test_verify_gives_verdicts_and_traces(tmp_path):
    (tmp_path / "ann.asl").write_text("!go. +!go <- .choose(Side, [left, right]); turn(Side).")
    (tmp_path / "Fork.world").write_text("action turn(Side) <- .wait(3); +went(Side).")

    def verify(query, **options):
        return conatus.verify([tmp_path / "ann.asl"], query, world=tmp_path / "Fork.world", **options)

    assert verify("A<> went(_)")
    finding = verify("A[] not went(right)", trace="shortest")
    assert (bool(finding), finding.verdict, finding.time) == (False, "fails", 3)
    assert [(step.agent, step.action, step.at) for step in finding.trace] == [("ann", "turn(right)", 0)]
    assert "turn(right)" in str(finding)
    assert verify("A[] not went(up)", max_states=1, max_time=60).verdict == "unknown"
    with pytest.raises(conatus.Error):
        verify("A[] (")


def test_ask_answers_and_explains(tmp_path):
    text = "flies(X) -< bird(X). ~flies(X) -< bird(X), wet(X). bird(tina). bird(tom). wet(tom)."
    (tmp_path / "birds.delp").write_text(text)
    assert conatus.ask(tmp_path / "birds.delp", conatus.Literal("flies", conatus.Atom("tina")))
    program = conatus.Program(text=text)
    assert program.ask("flies(X)").instances == ["flies(tina)"]
    reply = program.ask("flies(tina)", given=["wet(tina)"], explain=True)
    assert (reply.answer, reply.trees[0]["nodes"][1]["claim"]) == ("no", "~flies(tina)")
    with pytest.raises(conatus.Error, match="cannot read"):
        conatus.Program(tmp_path / "none.delp")
