//! What the inspector says of a run.

use serde_json::{Value, json};

use super::client::{Client, each, end_of, viewing};
use crate::support::{conatus_in, folder_with};

const COOK: &str = "stock(rice). guest(ann).
hungry(G) :- guest(G) & not fed(G).
!host.
+!host : hungry(G) <- +asked(G); !feed(G); !dessert(cake).
+!feed(bob) <- skip.
+!feed(G) : stock(fish) <- fry(fish).
+!feed(G) : stock(Food) <- boil(Food); -stock(Food).
+!feed(G) <- apologise.
+!dessert(pie).
+!dessert(Kind) : guest(_) & stock(Kind).
+asked(G) : G == bob <- hurry.
";

fn beliefs(view: &Value) -> Vec<String> {
    let shown = &view["mind"]["beliefs"]["shown"];
    each(shown, "/change")
        .iter()
        .zip(each(shown, "/belief/text"))
        .map(|(change, text)| format!("{change} {text}"))
        .collect()
}

#[test]
fn an_action_is_explained_by_its_goals_plans_and_beliefs() {
    let (client, _folder) = viewing(&[("cook.asl", COOK)], &["--stub-actions"]);
    let action = &client.rows("actions")[0];
    assert_eq!(action["text"], "boil(rice)");
    let chain = &client.ask("why", json!({ "at": action["at"] }))["chain"];
    assert_eq!(each(chain, "/goal"), ["+!feed(ann)", "+!host"]);
    assert_eq!(
        chain[0]["because"],
        json!([{ "text": "stock(rice)", "kind": "fact", "annotations": "[source(self)]" }])
    );
    assert_eq!(chain[0]["running"]["variables"], json!([["G", "ann"], ["Food", "rice"]]));
    let reasons =
        ["`+!feed(bob)` does not match", "`stock(fish)` is false", "it is the first that applies", "it was not tried"];
    assert_eq!(each(&chain[0]["rivals"]["shown"], "/reason"), reasons);
    assert_eq!(each(&chain[1]["because"], "/kind"), ["derived"]);

    let answers = client.ask("query", json!({ "at": action["at"], "agent": "cook", "formula": "hungry(Who)" }));
    assert_eq!(each(&answers["shown"], "/text"), ["hungry(ann)"]);
    assert_eq!(each(&answers["shown"][0]["because"], "/text"), ["guest(ann)", "not (fed(ann))"]);

    let choice = json!({ "kind": "choice", "agent": "cook", "intention": chain[0]["intention"], "depth": 1 });
    let choices = client.rows_from(action["at"].clone(), true, 1, &choice);
    assert_eq!(each(&choices, "/site/label"), ["cook.asl:7"]);
}

#[test]
fn a_failed_goal_and_an_ignored_event_have_each_plans_reason() {
    let (client, _folder) = viewing(&[("cook.asl", COOK)], &["--stub-actions"]);
    let rows = client.rows("moments");
    let reasons_for = |kind: &str| {
        let row = rows.as_array().unwrap().iter().find(|row| row["kind"] == kind).unwrap();
        let why = client.ask("why", json!({ "at": row["at"] }));
        format!(
            "{}: {}",
            row["text"].as_str().unwrap(),
            each(&why["chain"][0]["rivals"]["shown"], "/reason").join("; ")
        )
    };
    assert_eq!(
        reasons_for("failure"),
        "+!dessert(cake) failed: no plan for it applies: `+!dessert(pie)` does not match; `stock(Kind)` is false"
    );
    assert_eq!(reasons_for("ignored"), "+asked(ann): `G == bob` is false");
}

#[test]
fn a_turn_can_be_looked_at_step_by_step() {
    let source = "n(0). !go. +!go <- for (.range(I, 1, 2)) { -+n(I) }; .print(done).";
    let (client, _folder) = viewing(&[("main.asl", source)], &[]);
    let rows = client.rows("moments");
    assert_eq!(each(&rows, "/text"), ["+!go", "for .range(I,1,2)", "-+n(1)", "-+n(2)", ".print(done)"]);
    assert_eq!(beliefs(&client.view(&rows[2]["at"], "main")), ["added n(0)"]);
    assert_eq!(beliefs(&client.view(&rows[3]["at"], "main")), ["added n(1)"]);
    let gains = client.rows_from(end_of(1), true, 1, &json!({ "kind": "gain", "agent": "main", "belief": "n(2)" }));
    assert_eq!(gains[0]["at"], rows[3]["at"]);
}

#[test]
fn beliefs_are_searched_and_their_changes_marked() {
    let source = "a(1). b(1). !go. +!go <- .wait(1); -+a(2); for (.range(I, 1, 400)) { +c(I) }; .wait(1).";
    let (client, _folder) = viewing(&[("main.asl", source)], &[]);
    let at = end_of(client.rows("turns")[1]["at"]["turn"].clone());
    let search = |text| client.ask("view", json!({ "at": at, "beliefSearch": text }));
    assert_eq!(beliefs(&search("(1)")), ["removed a(1)", "added c(1)", " b(1)"]);
    assert_eq!(beliefs(&search("A(")), ["removed a(1)", "added a(2)"]);
    assert_eq!((beliefs(&search("")).len(), &search("")["mind"]["beliefs"]["count"]), (300, &json!(403)));
}

#[test]
fn a_graph_has_its_tokens_and_branches() {
    let source = "!go. +!go <- graph { s -> a, b : true; a -> c : true; b -> d : .wait(rested); c, d -> e : true }.";
    let (client, _folder) = viewing(&[("main.asl", source)], &[]);
    let strands = &client.view(&end_of(1), "main")["mind"]["intentions"]["shown"];
    assert_eq!(each(strands, "/state"), ["waits for its branches", "is in .wait(rested)"]);
    let graph = &client.ask("program", json!({}))["graphs"][0];
    assert_eq!((&strands[0]["tokens"], &graph["states"][3]), (&json!([3]), &json!("c")));
    assert_eq!((&strands[1]["transition"], &strands[1]["parent"]), (&json!(2), &strands[0]["id"]));
    assert_eq!(graph["site"], strands[0]["plans"][0]["step"]);
    assert_eq!(each(&client.rows("output"), "/kind"), ["waiting"]);
}

#[test]
fn messages_are_listed_for_their_sender_and_their_receivers() {
    let files = [
        ("a.asl", "!go. +!go <- .send(b, tell, hi); .broadcast(achieve, nap)."),
        ("b.asl", "+!nap."),
        ("c.asl", "+!nap."),
    ];
    let (client, _folder) = viewing(&files, &[]);
    let of = |agent| client.rows_from(end_of(0), false, 1, &json!({ "kind": "messages", "agent": agent }));
    assert_eq!((each(&of("b"), "/text"), each(&of("c"), "/text")), (vec!["hi", "nap"], vec!["nap"]));
    assert_eq!(client.view(&end_of(1), "b")["mind"]["mail"]["shown"], json!([["a", "tell", "hi"]]));
}

#[test]
fn a_world_is_drawn_by_its_rules() {
    let world = "grid_size(3, 1). at(0).
        action step : at(X) <- -+at(X + 1).
        event rain : not wet <- +wet.
        draw(X, 0, agent(main, east)) :- at(X).
        draw(X, 0, fill(blue)) :- wet & .range(X, 0, 1).
        draw(left, 0, dot) :- wet.";
    let files = [("main.asl", "!go. +!go <- step."), ("w.world", world)];
    let (client, _folder) = viewing(&files, &["--world", "w.world", "--event-rate", "1"]);
    let grid = |turn| client.view(&end_of(turn), "(world)")["grid"].clone();
    assert_eq!(grid(0), json!({ "size": [3, 1], "marks": [[0, 0, "agent", "main", "east"]], "problem": null }));
    assert_eq!(beliefs(&client.view(&end_of(1), "(world)"))[..2], ["removed at(0)", "added at(1)"]);
    assert_eq!(each(&client.rows("actions"), "/text"), ["step", "rain"]);
    let last = grid(client.turns());
    assert_eq!(last["marks"].as_array().unwrap().len(), 3);
    assert_eq!(last["problem"], "draw(left, 0, dot) needs two whole numbers and a shape");
}

#[test]
fn looking_does_not_bring_an_agent_to_its_memory_limit() {
    let source = "!go(0). +!go(60) <- .print(done). +!go(N) <- .term2string(f(N, [a, b, c, d, e, f]), _); !go(N + 1).";
    let (client, _folder) = viewing(&[("main.asl", source)], &["--limit", "memory=400"]);
    let rows = client.rows("all");
    assert!(!each(&rows, "/kind").contains(&"failure"));
    assert_eq!(each(&rows, "/text").last(), Some(&"done"));
}

#[test]
fn a_defeasible_belief_has_the_trees_that_ask_gives() {
    let rules = "bird(tina). chicken(tina). bird(tweety). scared(tina).
        flies(X) -< bird(X). ~flies(X) -< bird(X), chicken(X). flies(X) -< bird(X), chicken(X), scared(X).";
    let agent = r#"{ include("birds.delp") } !go. +!go <- .ask("birds.delp", [], flies(tina), _)."#;
    let (client, folder) = viewing(&[("main.asl", agent), ("birds.delp", rules)], &[]);
    let asked = |query| {
        let json = conatus_in(folder.path(), &["ask", "birds.delp", query, "--explain=json"]).stdout;
        serde_json::from_str::<Value>(&json).unwrap()
    };
    let verdict = |formula| {
        client.ask("query", json!({ "at": end_of(1), "agent": "main", "formula": formula }))["verdict"].clone()
    };
    let sorted = |reply: &Value| {
        let mut trees: Vec<_> = reply["trees"].as_array().unwrap().iter().map(Value::to_string).collect();
        trees.sort();
        (reply["answer"].clone(), trees)
    };
    for query in ["flies(tina)", "~flies(tina)", "flies(tweety)", "flies(X)"] {
        assert_eq!(sorted(&verdict(query)), sorted(&asked(query)), "{query}");
    }
    assert_eq!(verdict("bird(tina)"), Value::Null);
    let step = &client.ask("why", json!({ "at": client.rows("moments")[1]["at"] }))["verdict"];
    assert_eq!(sorted(step), sorted(&asked("flies(tina)")));
    assert_eq!(sorted(step).1.len(), 3);
}

#[test]
fn a_counterexample_says_what_it_shows_and_where_it_loops() {
    let files = [("main.asl", "!go. +!go <- flip; !go."), ("w.world", "action flip : on <- -on. action flip <- +on.")];
    let folder = folder_with(&files);
    let arguments = ["verify", "main.asl", "--world", "w.world", "-q", "A<> false", "--record", "run.jsonl"];
    assert_eq!(conatus_in(folder.path(), &arguments).status, 1);
    let client = Client::start(folder.path(), &["view", "run.jsonl"]);
    let caption = &client.ask("program", json!({}))["caption"];
    assert_eq!((&caption["query"], &caption["fails"]), (&json!("A<> false"), &json!(true)));
    let in_loop = client.rows_from(end_of(caption["loops_after"].clone()), false, 10, &json!({ "kind": "actions" }));
    assert_eq!(each(&in_loop, "/text"), ["flip", "flip"]);
}

#[test]
fn each_released_recording_opens_whole() {
    for folder in crate::released::recordings() {
        let client = Client::start(&folder, &["view", "run.jsonl"]);
        let (rows, expected) = (client.rows("output"), std::fs::read_to_string(folder.join("expected.txt")).unwrap());
        let printed =
            each(&rows, "/agent").into_iter().zip(each(&rows, "/text")).filter(|(_, text)| !text.starts_with("note:"));
        assert_eq!(String::from_iter(printed.map(|(agent, text)| format!("[{agent}] {text}\n"))), expected);
    }
}
