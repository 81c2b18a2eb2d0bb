//! The grid library, `$conatus/grid.world`.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use proptest::prelude::*;

use crate::support::{Outcome, conatus_in, folder_with};

const INCLUDE: &str = r#"{ include("$conatus/grid.world") }"#;

type Cell = (i32, i32);

fn run_in(world: &str, agent: &str, flags: &[&str]) -> Outcome {
    let folder = folder_with(&[("w.world", world), ("a.asl", agent)]);
    conatus_in(folder.path(), &[&["run", "a.asl", "--clock", "virtual", "--world", "w.world"], flags].concat())
}

/// The list of all values of `A` for which a formula holds in a grid.
#[track_caller]
fn answers_with(facts: &str, formula: &str, flags: &[&str]) -> String {
    let world = format!("{INCLUDE} {facts} action ask : .findall(A, {formula}, All) <- .print(All).");
    let outcome = run_in(&world, "!go. +!go <- ask.", flags);
    assert_eq!((outcome.status, &*outcome.stderr), (0, ""));
    outcome.stdout.trim_start_matches("[world] ").trim_end().to_owned()
}

#[track_caller]
fn assert_answers(facts: &str, cases: &[(&str, &str)]) {
    for (formula, expected) in cases {
        assert_eq!(answers_with(facts, formula, &[]), *expected, "{formula}");
    }
}

#[test]
fn bounds_and_obstacles() {
    let cases = [
        ("inside(X, Y) & A = [X, Y]", "[[0,0],[0,1],[1,0],[1,1],[2,0],[2,1]]"),
        (".member(A, [-1, 0, 0.5, 2, 3]) & inside(A, 1)", "[0,2]"),
        ("passable(A, 0)", "[0,2]"),
    ];
    assert_answers("grid_size(3, 2). obstacle(1, 0).", &cases);
}

#[test]
fn neighbours_and_surroundings_end_at_the_edge() {
    let cases = [
        ("neighbour(1, 1, X, Y) & A = [X, Y]", "[[2,1],[1,0],[1,2],[0,1]]"),
        ("neighbour(0, 4, X, Y) & A = [X, Y]", "[[1,4],[0,3]]"),
        ("neighbour8(0, 0, X, Y) & A = [X, Y]", "[[0,1],[1,0],[1,1]]"),
        (".count(neighbour8(2, 2, _, _), A)", "[8]"),
        (".range(R, 0, 3) & .count(within(1, 2, R, _, _), A)", "[1,9,20,25]"),
        (".range(A, 0, 4) & within(0, 0, 2, A, 2)", "[0,1,2]"),
        ("distance(4, 0, 1, 2, A) | distance8(4, 0, 1, 2, A)", "[5,3]"),
    ];
    assert_answers("grid_size(5, 5).", &cases);
}

#[test]
fn a_path_goes_round_obstacles_and_has_one_answer() {
    let cases = [
        ("path(0, 0, 2, 0, A)", "[[cell(0,1),cell(1,1),cell(2,1),cell(2,0)]]"),
        ("path8(0, 0, 2, 0, A)", "[[cell(1,1),cell(2,0)]]"),
        ("step_towards(0, 0, 2, 0, X, Y) & A = [X, Y]", "[[0,1]]"),
        ("step_towards8(0, 0, 2, 0, X, Y) & A = [X, Y]", "[[1,1]]"),
        ("path(2, 1, 2, 1, A)", "[[]]"),
        ("step_towards(2, 1, 2, 1, A, _)", "[]"),
        ("path(0, 0, 1, 0, A) | path(0, 0, 3, 0, A) | path(-1, 0, 0, 0, A)", "[]"),
        ("path(1, 0, 2, 0, A)", "[[cell(2,0)]]"),
    ];
    assert_answers("grid_size(3, 2). obstacle(1, 0).", &cases);
}

#[test]
fn a_search_across_open_ground_looks_at_few_cells() {
    let formula = "path(0, 0, 99, 99, P) & .length(P, A)";
    assert_eq!(answers_with("grid_size(100, 100).", formula, &["--limit", "work=30000"]), "[198]");
}

#[test]
fn a_large_maze_and_a_sealed_corner_are_within_the_limits() {
    let maze = "grid_size(100, 100). obstacle(X, Y) :- X mod 4 == 1 & Y < 99 | X mod 4 == 3 & Y > 0.";
    assert_eq!(answers_with(maze, "path(0, 0, 98, 0, P) & .length(P, A)", &[]), "[5048]");
    assert_eq!(
        answers_with("grid_size(100, 100). obstacle(0, 1). obstacle(1, 0).", "path(0, 0, 99, 99, A)", &[]),
        "[]"
    );
}

#[test]
fn it_can_be_included_in_a_namespace() {
    let world = r#"{ include("$conatus/grid.world", g) } g::grid_size(2, 2). g::obstacle(1, 0). path(0, 0, 1, 1, mine).
        action ask : g::path(0, 0, 1, 1, P) <- .print(P)."#;
    assert_eq!(run_in(world, "!go. +!go <- ask.", &[]).stdout, "[world] [cell(0,1),cell(1,1)]\n");
}

#[test]
fn a_missing_size_and_a_misspelt_library_are_explained() {
    let outcome = run_in(&format!("size(3, 3).\n{INCLUDE}"), "", &[]);
    assert!(outcome.stderr.contains("the grid has no size") && outcome.stderr.contains("w.world:2:"), "{outcome:?}");
    let outcome = run_in(r#"{ include("$conatus/grd.world") }"#, "", &[]);
    assert!(outcome.status == 2 && outcome.stderr.contains("those are: $conatus/grid.world"), "{outcome:?}");
}

/// The steps from the corner to each cell, by breadth-first search.
fn distances(size: i32, obstacles: &BTreeSet<Cell>, has_diagonals: bool) -> BTreeMap<Cell, usize> {
    let (mut found, mut pending) = (BTreeMap::from([((0, 0), 0)]), VecDeque::from([(0, 0)]));
    while let Some((x, y)) = pending.pop_front() {
        for cell in (x - 1..=x + 1).flat_map(|x| (y - 1..=y + 1).map(move |y| (x, y))) {
            let is_open = (0..size).contains(&cell.0) && (0..size).contains(&cell.1) && !obstacles.contains(&cell);
            if is_open && (has_diagonals || cell.0 == x || cell.1 == y) && !found.contains_key(&cell) {
                found.insert(cell, found[&(x, y)] + 1);
                pending.push_back(cell);
            }
        }
    }
    found
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 16,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn paths_are_as_short_as_a_breadth_first_search_finds(obstacles in prop::collection::btree_set((0..9, 0..9), 10..35)) {
        let facts: String = obstacles.iter().map(|(x, y)| format!("obstacle({x}, {y}). ")).collect();
        for (rule, has_diagonals) in [("path", false), ("path8", true)] {
            let formula = format!("inside(X, Y) & {rule}(0, 0, X, Y, P) & A = [X, Y, .length(P)]");
            let expected: Vec<_> =
                distances(9, &obstacles, has_diagonals).iter().map(|((x, y), steps)| format!("[{x},{y},{steps}]")).collect();
            prop_assert_eq!(answers_with(&format!("grid_size(9, 9). {facts}"), &formula, &[]), format!("[{}]", expected.join(",")));
        }
    }
}
