//! Each limit ends a runaway plan with a message that names it, and status 3.

use crate::support::{Outcome, conatus_in, folder_with, run_agent};

const NEST: &str = "+!nest(0, T, T). +!nest(N, T, R) <- !nest(N - 1, f(T), R).";

#[track_caller]
fn assert_reaches(limit: &str, source: &str, flags: &[&str]) {
    let outcome = run_agent(&format!("!main. !other. +!other <- .wait(100000); .print(unharmed). {source}"), flags);
    assert!(outcome.stderr.contains(&format!("the {limit} limit")), "{source}: {outcome:?}");
    assert_eq!((outcome.status, &*outcome.stdout), (3, "[main] unharmed\n"), "{source}");
    assert!(outcome.stderr.len() < 10_000, "{source}");
}

#[test]
fn runaway_rule_recursion() {
    assert_reaches("rule-depth", "p(X) :- p(X) & q. +!main <- ?p(1).", &[]);
    for use_of_p in [
        "+!main : p(1).",
        "+!main <- if (p(1)) { }.",
        "+!main <- .findall(X, p(X), _).",
        "+!main <- F = (p(1) & q); ?F.",
    ] {
        assert_reaches("rule-depth", &format!("p(X) :- p(X). {use_of_p}"), &["--limit", "rule-depth=1000"]);
    }
}

#[test]
fn runaway_goal_recursion() {
    assert_reaches("goal-depth", "+!main <- !main; .print(never).", &[]);
}

#[test]
fn a_term_nested_a_million_deep() {
    assert_reaches("term-depth", &format!("{NEST} +!main <- !nest(1000000, a, T); .print(T)."), &[]);
    for step in
        ["+b(T)", "T == U", "T = U", ".send(self, tell, b(T))", ".copy_term(T, _)", ".ground(T)", ".sort([T, U], _)"]
    {
        let source = format!("{NEST} +!main <- !nest(2000, a, T); !nest(2000, a, U); {step}.");
        assert_reaches("term-depth", &source, &["--limit", "term-depth=1000"]);
    }
}

#[test]
fn a_cyclic_term() {
    for step in [".print(X)", "+b(X)", "Y = f(Y); X = Y", "Y = f(Y); X == Y", ".send(self, tell, X)", "!!g(X)"] {
        assert_reaches("term-depth", &format!("+!g(_). +!main <- X = f(X); {step}."), &[]);
    }
}

#[test]
fn a_cyclic_list() {
    for step in [
        ".length(L, _)",
        ".member(b, L)",
        ".reverse(L, _)",
        "+b(L)",
        ".print(L)",
        "_ = math.sum(L)",
        ".concat(L, L, _)",
    ] {
        assert_reaches("term-size", &format!("+!main <- L = [a | L]; {step}."), &["--limit", "term-size=100000"]);
    }
}

#[test]
fn a_limit_between_two_transitions_fails_the_graph() {
    assert_reaches("term-depth", "+!main <- graph { s -> a : { X = f(X) }; a -> t : .print(never) }.", &[]);
}

#[test]
fn a_text_that_doubles() {
    assert_reaches("text-length", "+!main <- !double(\"x\"). +!double(S) <- .concat(S, S, T); !double(T).", &[]);
}

#[test]
fn annotations_within_annotations() {
    let source = "+!wrap(0, T, T). +!wrap(N, T, R) <- !wrap(N - 1, a[T], R). +!main <- !wrap(500, a, T); !wrap(500, a, U); T = U.";
    assert_reaches("nesting", source, &[]);
}

#[test]
fn memory_that_only_grows() {
    assert_reaches("memory", "+!main <- !hoard([]). +!hoard(L) <- !hoard([f(1) | L]).", &["--limit", "memory=100000"]);
}

#[test]
fn a_plan_can_handle_a_limit() {
    let outcome = run_agent(
        "!main. +!main <- !deep; .print(after). +!deep <- !deep; .fail. -!deep[error(E)] <- .print(E); .stopMAS.",
        &["--limit", "goal-depth=100"],
    );
    assert_eq!((outcome.status, &*outcome.stdout), (0, "[main] limit_reached\n"), "{outcome:?}");
}

#[test]
fn a_limit_in_a_wait_is_reported() {
    let outcome = run_agent("p :- p. !main. +!main <- .wait(p, 5, _); .print(after).", &["--limit", "rule-depth=100"]);
    assert!(outcome.stderr.contains("the rule-depth limit is 100"), "{outcome:?}");
    assert_eq!((outcome.status, &*outcome.stdout), (3, ""));
}

#[test]
fn too_many_agents() {
    let folder = folder_with(&[("m.mas2j", "MAS m { agents: a #3; }"), ("a.asl", "")]);
    let outcome = conatus_in(folder.path(), &["run", "m.mas2j", "--max-agents", "2"]);
    assert_eq!((outcome.status, outcome.stderr.trim()), (3, "error: cannot start the agent a3: the limit is 2 agents"));
}

#[test]
fn a_limit_that_does_not_exist_is_refused() {
    let outcome = run_agent("", &["--limit", "depth=3"]);
    assert!(outcome.status == 2 && outcome.stderr.contains("the limits are memory, stack,"), "{outcome:?}");
}

#[test]
fn an_event_without_a_slot_is_discarded_and_fails_the_plan_that_posted_it() {
    let source = "!main. +!main <- !!say(1); .print(posted). +!say(N) <- .print(N).
        @[atomic] +!burst <- !!say(2); !!say(3); !!say(4); .print(never). -!burst[error(E)] <- .print(E).";
    let calm = run_agent(source, &["--limit", "events=1"]);
    assert_eq!((calm.status, &*calm.stdout), (0, "[main] posted\n[main] 1\n"));
    let outcome = run_agent(&source.replace("!main. ", "!burst. "), &["--limit", "events=2"]);
    assert_eq!((outcome.status, &*outcome.stdout), (3, "[main] 2\n[main] 3\n[main] limit_reached\n"));
    assert!(outcome.stderr.contains("main overflowed its events limit once"), "{outcome:?}");
}

#[test]
fn an_initial_goal_or_an_intention_without_a_slot_is_discarded() {
    let source = "!say(1). !say(2). !say(3). !say(4). +!say(N) <- .wait(1); .print(N).";
    for limit in ["events", "intentions"] {
        let outcome = run_agent(source, &["--limit", &format!("{limit}=2")]);
        assert_eq!((outcome.status, &*outcome.stdout), (3, "[main] 1\n[main] 2\n"));
        assert!(outcome.stderr.contains(&format!("main overflowed its {limit} limit 2 times")), "{outcome:?}");
    }
}

#[test]
fn a_crowd_is_made_named_and_dismissed() {
    let chief = r#"left(0). !main.
        +!main <- for (.range(_, 1, 60000)) { .create_agent(_, "guest.asl") }
                  .kill_agent(guest_7); .create_agent(Next, "guest.asl"); .print(Next);
                  .broadcast(achieve, leave).
        +!left : left(59999) <- .wait(1); .all_names(All); .print(All).
        @count[atomic] +!left : left(N) <- -+left(N + 1)."#;
    let guest = "+!leave <- .send(chief, achieve, left); .my_name(Me); .kill_agent(Me).";
    let folder = folder_with(&[("chief.asl", chief), ("guest.asl", guest)]);
    let outcome = conatus_in(folder.path(), &["run", "chief.asl", "--clock", "virtual"]);
    assert_eq!(outcome.stdout, "[chief] guest_7\n[chief] [chief]\n", "{}", outcome.stderr);
}

#[test]
fn a_runaway_agent_neither_starves_nor_ends_the_others() {
    let runaways = [
        "!g. +!g <- !g.",
        "!g. +!g <- while (true) { +b; -b }.",
        "n(0). n(N + 1) :- n(N). !g. +!g : n(N) & N < 0.",
        "!g. @g[atomic] +!g <- !!g; !!g.",
        "!g([]). +!g(L) <- !g([L, L | L]).",
        "!g. +!g <- .send(self, tell, b(math.random)); !g.",
    ];
    let other = "!g. +!g <- for (.range(_, 1, 200)) { .wait(1) } .print(done); .stopMAS.";
    for runaway in runaways {
        let folder = folder_with(&[("runaway.asl", runaway), ("other.asl", other)]);
        let outcome = conatus_in(folder.path(), &["run", "runaway.asl", "other.asl", "--limit", "memory=200000"]);
        assert_eq!(outcome.stdout, "[other] done\n", "{runaway}: {}", outcome.stderr);
    }
}

/// Runs four senders, and a receiver that reads one message a turn, on the virtual clock.
fn flood(sender: &str, flags: &[&str]) -> Outcome {
    let files = [
        ("m.mas2j", "MAS m { agents: sender #4; slow; sink; }"),
        ("sender.asl", sender),
        ("sink.asl", ""),
        ("slow.asl", "!g. +!g <- .wait(1); .print(alive). +m(_) <- .send(sink, signal, m); .send(sink, signal, m)."),
    ];
    conatus_in(folder_with(&files).path(), &[&["run", "m.mas2j", "--clock", "virtual"], flags].concat())
}

#[test]
fn a_full_mailbox_fails_the_sender() {
    let sender = "!g. +!g <- for (.range(I, 1, 100)) { .send(slow, signal, m(I)) }. -!g[error_msg(M)] <- .print(M).";
    let outcome = flood(sender, &["--max-mail", "10"]);
    let refusal = "slow cannot take the message: the mailbox is full (the --max-mail limit is 10)";
    assert!(outcome.stdout.contains(refusal) && outcome.stdout.ends_with("[slow] alive\n"), "{outcome:?}");
    assert_eq!(flood(sender, &[]).stdout, "[slow] alive\n");
}

#[test]
fn a_broadcast_passes_over_a_full_mailbox_with_one_warning() {
    let outcome = flood("!g. +!g <- for (.range(I, 1, 100)) { .broadcast(signal, m(I)) }.", &["--max-mail", "10"]);
    assert_eq!((&*outcome.stdout, outcome.stderr.matches("slow misses broadcasts").count()), ("[slow] alive\n", 1));
}

#[test]
fn a_message_too_large_for_its_receiver_fails_the_sender() {
    let [list, longer] = [12_000, 34_000].map(|length| format!(".findall(I, .range(I, 1, {length}), L)"));
    let sender = format!("!g. +!g <- .wait(1); {list}; .send(full, tell, m(L)). -!g[error_msg(M)] <- .print(M).");
    let full = format!("!g. +!g <- {longer}; .wait(2); .print(.length(L)).");
    let folder = folder_with(&[("sender.asl", sender), ("full.asl", full)]);
    let flags = ["run", "sender.asl", "full.asl", "--clock", "virtual", "--limit", "memory=130000"];
    let expected =
        "[sender] full cannot take the message: the agent's memory is full (the memory limit)\n[full] 34000\n";
    assert_eq!(conatus_in(folder.path(), &flags).stdout, expected);
}

#[test]
fn a_file_of_four_gibibytes_is_refused_unread() {
    let folder = folder_with(&[("main.asl", "{ include(\"huge.asl\") }")]);
    for name in ["huge.asl", "huge.delp"] {
        std::fs::File::create(folder.path().join(name)).unwrap().set_len(1 << 32).unwrap();
    }
    for arguments in [&["run", "huge.asl"][..], &["run", "main.asl"], &["fmt", "huge.asl"], &["ask", "huge.delp", "a"]]
    {
        let outcome = conatus_in(folder.path(), arguments);
        assert!(outcome.status == 2 && outcome.stderr.contains("smaller than 4 GiB"), "{outcome:?}");
    }
}

#[test]
fn an_agent_whose_memory_stays_full_is_stopped() {
    let outcome = run_agent("!g. +!g <- !!g; !!g.", &["--limit", "memory=200000"]);
    assert!(outcome.status == 3 && outcome.stderr.contains("stopped"), "{outcome:?}");
}
