//! What keeps a search from ending: the queues and predicates that are still growing along a long path.

use std::collections::{BTreeMap, BTreeSet};

use conatus_engine::image::Action;
use conatus_engine::{Result, Style, detail};

use super::Space;
use super::state::State;
use super::story::facts_of;

/// How many states of a path are looked at.
const SAMPLES: usize = 48;
const QUEUES: [&str; 4] = ["event queue", "mailbox", "set of intentions", "stack of goals"];

/// The details that can keep a loop from coming back to a state, and why a state has each.
const KEPT: [(u8, &str); 3] = [
    (
        detail::MESSAGE_NUMBERS,
        "states keep the numbers in the identifiers of messages, as a program can tell them apart",
    ),
    (detail::INTENTION_NUMBERS, "states keep the numbers of intentions, as a program reads them; `_` does not"),
    (detail::LAYOUT, "states keep the layout of each heap, as an agent is near its memory limit"),
];

/// The size of one thing in each sample, its values, and the samples in which it had a new one.
#[derive(Default)]
struct Course {
    sizes: BTreeMap<usize, usize>,
    values: BTreeSet<String>,
    novelties: Vec<usize>,
}

impl Space {
    /// Describes each thing that grows, or takes new values, in every third of a path.
    pub fn growth(&self, path: &[&[u8]]) -> Vec<String> {
        let samples: Vec<_> = path.iter().rev().step_by(path.len().div_ceil(SAMPLES).max(1)).rev().collect();
        let mut courses = BTreeMap::<String, Course>::new();
        for (position, bytes) in samples.iter().enumerate() {
            // A state that cannot be read has nothing to add.
            let _ = self.sample(bytes, position, &mut courses);
        }
        let third = |position: usize| 3 * position / samples.len();
        let describe = |(name, course): (String, Course)| {
            let peak = |part| course.sizes.iter().filter(|&(&at, _)| third(at) == part).map(|(_, &size)| size).max();
            if peak(0) < peak(1) && peak(1) < peak(2) && peak(2) > Some(1) {
                return Some(format!("{name} keeps growing, to {}", peak(2)?));
            }
            let is_restless = (1..3).all(|part| course.novelties.iter().filter(|&&at| third(at) == part).count() > 1);
            is_restless.then(|| format!("{name} keeps taking new values"))
        };
        let kept = KEPT.iter().filter(|(detail, _)| self.assumptions.details & detail != 0);
        courses.into_iter().filter_map(describe).chain(kept.map(|&(_, text)| text.to_owned())).collect()
    }

    fn sample(&self, bytes: &[u8], position: usize, courses: &mut BTreeMap<String, Course>) -> Result<()> {
        let mut state = State::default();
        self.decode(bytes, &mut state);
        let mut owners = vec![("the world".to_owned(), self.engine_in(&state)?)];
        for (_, mind) in self.catalogue.minds_of(&state) {
            let mut agent = mind.agent.clone();
            for (queue, size) in QUEUES.iter().zip(agent.census()?) {
                courses.entry(format!("the {queue} of {}", agent.name())).or_default().sizes.insert(position, size);
            }
            let goals = courses.entry(format!("the goal of {}", agent.name())).or_default();
            let (mut rest, terms) = (super::story::goals(&mut agent, Action::Desire)?, agent.terms());
            while let Some(goal) = terms.next_item(&mut rest) {
                let text = terms.show(goal, Style::Source)?;
                goals.note(terms.text_of(text).to_owned(), position);
            }
            if let Some(random) = mind.random {
                let name = format!("the random generator of {}, which `.set_random_seed` has fixed,", agent.name());
                courses.entry(name).or_default().note(format!("{random:?}"), position);
            }
            owners.push((agent.name().to_owned(), agent));
        }
        courses.entry("the number of agents".to_owned()).or_default().sizes.insert(position, owners.len() - 1);
        for (owner, mut agent) in owners {
            for (predicate, fact) in facts_of(&mut agent)? {
                let course = courses.entry(format!("`{predicate}` of {owner}")).or_default();
                *course.sizes.entry(position).or_default() += 1;
                course.note(fact, position);
            }
        }
        Ok(())
    }
}

impl Course {
    fn note(&mut self, value: String, position: usize) {
        if self.values.insert(value) && self.novelties.last() != Some(&position) {
            self.novelties.push(position);
        }
    }
}
