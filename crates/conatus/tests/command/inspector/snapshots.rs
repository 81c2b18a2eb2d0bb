//! A snapshot holds all of a system, and following its agents changes nothing: each case still prints what it should.

use std::path::Path;
use std::sync::Arc;

use conatus_compiler::{Settings, Target};
use conatus_engine::Moment;
use conatus_system::{Agent, Clock, Incident, Line, Observer, Options, Progress, Recipe, System, Tape, Watcher};

use crate::support::entries;

#[derive(Default)]
struct Transcript {
    text: String,
    moments: usize,
}

impl Observer for Transcript {
    fn print(&mut self, line: Line<'_>) {
        self.text += &format!("{line:?}\n");
    }

    fn report(&mut self, incident: Incident) {
        self.text += &format!("{incident:?}\n");
    }

    fn watcher(&mut self) -> Option<&mut dyn Watcher> {
        Some(self)
    }
}

impl Watcher for Transcript {
    fn moment(&mut self, _: &System, agent: &mut Agent, moment: Moment) {
        self.moments += 1;
        if self.moments < 200 && !matches!(moment, Moment::Turn { .. }) {
            agent.current_step().unwrap();
            for plan in agent.lineage().unwrap().iter().flat_map(|strand| &strand.plans).filter(|it| it.goal.is_some())
            {
                agent.context_of(plan).and(agent.rivals_of(Some(plan))).unwrap();
            }
            agent.strands(10).and(agent.pending_events()).unwrap();
        }
    }

    fn world_event(&mut self, _: &str) {}
}

fn load(tape: Tape, recipe: Recipe) -> System {
    let build = recipe.compile(Some(&tape)).unwrap().build.unwrap();
    let mut system = System::new(Arc::new(build), recipe.options).unwrap();
    system.attach_tape(tape).unwrap();
    system
}

#[test]
fn each_case_goes_on_alike_from_a_snapshot_of_each_step() {
    let (folder, mut moments) = (tempfile::tempdir().unwrap(), 0);
    let groups = entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases"));
    for case in groups.iter().filter(|group| group.is_dir()).flat_map(|group| entries(group)) {
        let target = Target::Project(case.join(case.file_name().unwrap()).with_extension("mas2j"));
        // With so little fuel, turns end in the middle of steps and searches.
        let options = Options { clock: Clock::Virtual, until: Some(300), ..Options::default() };
        let (recipe, path) =
            (Recipe { target, settings: Settings::default().with_fuel(7), options }, folder.path().join("run"));
        let (mut expected, mut actual) = (Transcript::default(), Transcript::default());
        let mut original = load(Tape::record(&path, &recipe), recipe);
        let ending = original.run(&mut expected);
        original.detach().unwrap();

        let (tape, recipe) = Tape::replay(&path).unwrap();
        let mut replay = load(tape, recipe);
        let first = replay.snapshot().unwrap();
        replay.follow(true);
        while replay.step(&mut actual) != Progress::Ended(ending) {
            let snapshot = replay.snapshot().unwrap();
            replay.go_to(&first).and(replay.go_to(&snapshot)).unwrap();
        }
        assert_eq!(actual.text, expected.text, "{}", case.display());
        moments += actual.moments;
    }
    assert!(moments > 1000);
}
