//! What each project in `examples/` achieves.

use crate::docs::repository;
use crate::support::conatus_in;

/// The lines that an example prints. It must have no warning, end by itself, and leave nothing waiting.
#[track_caller]
fn lines_of(target: &str) -> Vec<String> {
    let folder = repository().join("examples");
    let checked = conatus_in(&folder, &["check", target]);
    assert_eq!((checked.status, &*checked.stderr), (0, ""));
    let outcome = conatus_in(&folder, &["run", target, "--clock", "virtual"]);
    assert_eq!((outcome.status, &*outcome.stderr), (0, ""));
    outcome.stdout.lines().map(str::to_owned).collect()
}

/// What follows some words in each line that has them, sorted.
fn after<'a>(words: &str, lines: &'a [String]) -> Vec<&'a str> {
    let mut rests: Vec<_> = lines.iter().filter_map(|line| Some(line.split_once(words)?.1)).collect();
    rests.sort_unstable();
    rests
}

#[test]
fn the_highest_bidder_pays_the_second_price() {
    let lines = lines_of("auction/auction.mas2j");
    let sales = ["nobody wants the vase", "the clock goes to ann for 85", "the lamp goes to bob for 40"];
    assert_eq!(after("[auctioneer] ", &lines), sales);
    assert_eq!(after("I have the ", &lines), ["clock, and 35 left", "lamp, and 60 left"]);
}

#[test]
fn the_cleaners_cover_the_floor_and_leave_no_dust() {
    let lines = lines_of("cleaners/cleaners.mas2j");
    assert_eq!(after("[west] ", &lines), ["vacuumed 0,4", "vacuumed 1,1", "vacuumed 3,0", "visited 16 cells"]);
    assert_eq!(after("[east] ", &lines), ["vacuumed 4,3", "vacuumed 6,1", "vacuumed 7,2", "visited 18 cells"]);
    assert_eq!(after("[world] ", &lines), ["the office is clean"]);
}

#[test]
fn the_laundry_is_washed_a_load_at_a_time_and_put_back() {
    let lines = lines_of("household/household.mas2j");
    assert_eq!(after("washed the ", &lines), ["shirts at 260", "towels at 460"]);
    assert_eq!(after("[resident] ", &lines), ["clean shirts in the bedroom", "clean towels in the bathroom"]);
}

#[test]
fn every_miner_works_and_all_gold_reaches_the_depot() {
    let lines = lines_of("miners/miners.mas2j");
    let gold = ["0,29", "1,2", "16,24", "2,2", "2,5", "20,6", "26,21", "27,22", "28,28", "29,0", "3,4", "8,27"];
    assert_eq!(after("brought the nugget from ", &lines), gold);
    assert!((1..=4).all(|number| !after(&format!("[miner{number}] "), &lines).is_empty()), "{lines:?}");
    assert_eq!(lines.last().unwrap(), "[foreman] 12 nuggets are in the depot");
}

#[test]
fn the_traveller_waits_chooses_joins_and_gets_home() {
    let lines = lines_of("traveller/traveller.asl");
    let position = |text: &str| lines.iter().position(|line| line.ends_with(text)).expect(text);
    let orders: [&[&str]; 3] = [
        &[
            "shoes on",
            "the rain stops",
            "reached: park",
            "took a taxi",
            "reached: station",
            "bag packed",
            "on the train",
        ],
        &["ticket bought", "on the train", "reached: coast", "looking for a flight", "night train", "reached: home"],
        &["ticket bought", "hotel told", "reached: coast"],
    ];
    assert!(orders.iter().all(|order| order.iter().map(|text| position(text)).is_sorted()), "{lines:?}");
    assert_eq!(after("took ", &lines), ["a taxi", "the night train"]);
}

#[test]
fn the_courier_resumes_after_recharging_and_gives_up_a_lost_parcel() {
    let expected = [
        "[courier] recharging at door 3",
        "[courier] delivered the letter at door 5",
        "[courier] recharging at door 6",
        "[courier] lost the vase at door 8",
    ];
    assert_eq!(lines_of("courier/courier.mas2j"), expected);
}

#[test]
fn the_nearest_rover_inspects_the_gate() {
    assert_eq!(
        lines_of("patrol/patrol.mas2j"),
        ["[rover2] On my way to the gate", "[chief] rover2 finds the gate shut"]
    );
}
