//! The taxi's two storyboards, and what can be proved of it.

use std::fs;

use tempfile::TempDir;

use crate::docs::repository;
use crate::serve::Server;
use crate::support::{conatus_in, folder_with};

const QUIET_HOUR: &str = "pick_up: yes; boards; \
    take(road1): invalid; discards ~passengers; discards at_rank; take(road1): yes; drives along road1; \
    take(road2): invalid; discards ~at_airport; take(road2): no; take(road3): no; drop_off: yes; unloads; ";
const RUSH_HOUR: &str = "pick_up: yes; boards; \
    take(road1): invalid; discards ~passengers; discards at_rank; take(road1): no; take(road2): yes; drives along road2; \
    take(road3): invalid; discards ~at_airport; take(road3): no; drop_off: yes; unloads; ";
const NEXT_ROUND: &str =
    "pick_up: invalid; discards passengers; discards ~at_rank; discards at_airport; pick_up: yes; boards; ";
const SAFETY: &str = "A[] not (dropped(_, Place) & Place \\== airport)";

fn source(name: &str) -> String {
    fs::read_to_string(repository().join("examples/taxi").join(name)).unwrap()
}

/// The example, with changes to the taxi.
fn example(changes: &[(&str, &str)]) -> TempDir {
    let taxi = changes.iter().fold(source("taxi.asl"), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    });
    let others = ["taxi.mas2j", "Town.world", "wanderer.asl", "roads.delp"].map(|name| (name, source(name)));
    folder_with(&[&others[..], &[("taxi.asl", taxi)]].concat())
}

fn check_storyboards(folder: &TempDir) {
    assert_eq!(conatus_in(folder.path(), &["check", "taxi.mas2j"]).stderr, "");
    let outcome = conatus_in(folder.path(), &["run", "taxi.mas2j", "--clock", "virtual"]);
    assert_eq!((outcome.status, &*outcome.stderr), (0, ""));
    for (taxi, storyboard) in [("[offpeak] ", QUIET_HOUR), ("[rushed] ", RUSH_HOUR)] {
        let story: String =
            outcome.stdout.lines().filter_map(|line| Some(format!("{}; ", line.strip_prefix(taxi)?))).collect();
        assert!(story.starts_with(&[storyboard, NEXT_ROUND].concat()) && story.ends_with("unloads; "), "{story}");
    }
}

#[test]
fn both_storyboards_happen_in_process() {
    check_storyboards(&example(&[]));
}

#[test]
fn both_storyboards_happen_through_a_server() {
    let server = Server::start(&source("roads.delp"), &[]);
    let folder = example(&[("program(\"roads.delp\")", &format!("program({:?})", server.url()))]);
    fs::remove_file(folder.path().join("roads.delp")).unwrap();
    check_storyboards(&folder);
}

#[test]
fn a_taxi_drops_off_at_the_airport_and_nowhere_else() {
    let arrival = "A<> (dropped(offpeak, airport) & dropped(rushed, airport))";
    let outcome = conatus_in(example(&[]).path(), &["verify", "taxi.mas2j", "-q", SAFETY, "-q", arrival]);
    assert_eq!(outcome.status, 0, "{outcome:?}");
}

#[test]
fn a_careless_rule_is_caught() {
    let changes =
        [("drop_off -< passengers, at_airport", "drop_off -< passengers"), ("[pick_up, ", "[pick_up, drop_off, ")];
    let outcome = conatus_in(example(&changes).path(), &["verify", "taxi.mas2j", "-q", SAFETY]);
    assert!(outcome.status == 1 && outcome.stdout.contains("unload"), "{outcome:?}");
}
