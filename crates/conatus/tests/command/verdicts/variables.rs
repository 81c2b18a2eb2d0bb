//! Free variables, whose ages and names are no part of their terms.

use super::{SAY, assert_says, on, verdict};

#[test]
fn the_name_of_two_unified_variables_tells_which_is_older() {
    let agent = ["heads :- .choose(N, [0, 1]) & N == 0.
        !g. +!g <- if (heads) { .list([X]); .list([Y]) } else { .list([Y]); .list([X]) }; .wait(1);
                   X = Y; .term2string(f(X), Text); say(Text)."];
    let traces = on(&agent, SAY, &["traces"]).stdout;
    for text in [r#""f(X)""#, r#""f(Y)""#] {
        assert_eq!(verdict(&on(&agent, SAY, &["verify", "-q", &format!("E<> said({text})")])), "holds", "{text}");
        assert!(traces.contains(text), "{traces}");
    }
}

#[test]
fn no_binding_changes_a_member_of_a_collection() {
    for (add, read) in [
        (".set.add(C, f(_))", ".member(f(#), C)"),
        (".set.add(C, f(_))", ".set.to_list(C, [f(#)])"),
        (".map.put(C, k, f(_))", ".map.get(C, k, f(#))"),
        (".map.put(C, k, f(_))", ".map.value(C, f(#))"),
        (".map.put(C, f(_), v)", ".map.key(C, K#); K# = f(#)"),
        (".queue.create(C); .queue.add(C, f(_))", ".queue.head(C, f(#))"),
        (".queue.create(C); .queue.add(C, f(_))", ".queue.copy(C, D#); .queue.remove(D#, f(#))"),
        (".namespace_set_prop(n, k, f(_))", ".namespace_get_prop(n, k, f(#))"),
    ] {
        let [first, second] = ["1", "2"].map(|value| read.replace('#', value));
        assert_says(&[&format!("!g. +!g <- {add}; {first}; {second}; say(both).")], SAY, "both");
    }
}

#[test]
fn a_member_with_a_variable_is_found_by_its_copy() {
    let set = "!g. +!g <- .set.add_all(S, [f(X, 1), f(X, 2)]); .member(M, S); .set.remove(S, M); say(.length(S)).";
    assert_says(&[set], SAY, "1");
    assert_says(&["!g. +!g <- .map.put(M, k(_), 7); .map.key(M, K); .map.get(M, K, V); say(V)."], SAY, "7");
}

#[test]
fn a_sub_plan_binds_no_variable_of_another_intention() {
    for start in [".send(a, tell, e)", "!!sub", "(!sub |&| true)"] {
        let agent = format!(
            "!g. +!g : Y = f(_) <- {start}; .wait(1); .eval(IsGround, .ground(Y)); say(IsGround).
            {{ +e <- !sub. +!sub <- Y = f(1). }}"
        );
        assert_says(&[&agent], SAY, "false");
    }
    let signalled = "!g. +e(1). +!g <- .signal({+e(_)}); .wait(1). { +e(2) <- say(both). }";
    assert_says(&[signalled], SAY, "both");
    assert_says(&["!g. +!g : Y = f(_) <- !sub; say(Y). { +!sub <- Y = f(1). }"], SAY, "f(1)");
}
