//! Runs a generated program in growing and in fixed storage, under a host that reaches nothing outside.

use std::io;
use std::path::Path;
use std::sync::Arc;

use conatus_compiler::{Birth, Build, Files, Problem, Settings, Target, compile};
use conatus_engine::image::{Limit, Name};
use conatus_engine::{
    ActionId, Agent, Buffer, Compile, Fault, Growing, Host, Moment, Outcome, Package, Parcel, Report, Storage, Terms,
    Turn, Word,
};

use super::programs::Choices;

const TURNS: usize = 150;
/// The limits that are the sizes of fixed storage.
const STORES: [Limit; 3] = [Limit::Memory, Limit::Stack, Limit::TextLength];
/// Low enough for a runaway program to reach quickly.
const LIMITS: [(Limit, u32); 8] = [
    (Limit::Memory, 50_000),
    (Limit::Stack, 20_000),
    (Limit::TextLength, 2000),
    (Limit::TermDepth, 60),
    (Limit::TermSize, 1000),
    (Limit::Nesting, 20),
    (Limit::RuleDepth, 60),
    (Limit::Work, 5000),
];

/// A generated program. It is the text of every file.
pub(crate) struct Case {
    pub(crate) source: String,
    pub(crate) settings: Settings,
}

impl Files for Case {
    fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
        Ok(self.source.clone().into_bytes())
    }
}

impl Case {
    pub(crate) fn of(bytes: &[u8]) -> Arc<Self> {
        let mut choices = Choices(bytes);
        let limited = LIMITS.into_iter().fold(Settings::default(), |it, (limit, value)| it.with_limit(limit, value));
        let settings = limited.with_environment().with_fuel(choices.pick(&[40, 1, 7, 150]));
        let settings = match choices.pick(&[0, 1, 2, 3, 4, 5, 6, 7]) {
            1 => Limit::CAPACITIES.into_iter().fold(settings, |it, limit| it.with_limit(limit, 5)),
            2 => settings.with_integers(),
            3 => settings.with_open_choices(),
            _ => settings,
        };
        Arc::new(Case { source: choices.program(), settings })
    }

    pub(crate) fn build(self: &Arc<Self>) -> Result<Build, Vec<Problem>> {
        let compilation = compile(&Target::of(vec!["main.asl".into()]), &self.settings, self.clone());
        compilation.build.ok_or(compilation.problems)
    }
}

/// Asserts that both storages do the same until the fixed one is full, and gives the number of lines that agree.
pub(crate) fn compare<S: Storage>(build: &Build, image: S::Image, source: &str) -> usize {
    // A copy that has been saved and restored must go on as the original would.
    let restore = |agent: &mut Agent<Growing>| *agent = Agent::restore(build.image.clone(), &agent.save()).unwrap();
    let growing = run(build, build.image.clone(), restore).lines;
    let fixed = run::<S>(build, image.clone(), |_| {});
    let same = growing.iter().zip(&fixed.lines).take_while(|(left, right)| left == right).count();
    // Only an agent that is followed tells of the failures that it handles.
    let is_excused = || {
        fixed.full_at.is_some_and(|line| line <= same)
            // The message of a failure is left out where it does not fit.
            || growing.get(same).is_some_and(|line| line.len() > S::Text::new().len())
            || run::<S>(build, image, |agent| agent.follow(true)).full_at.is_some()
    };
    let (left, right) = (growing.get(same), fixed.lines.get(same));
    assert!(left == right || is_excused(), "line {same} is {left:?} when growing, and {right:?} when fixed\n{source}");
    same
}

fn run<S: Storage>(build: &Build, image: S::Image, mut now_and_then: impl FnMut(&mut Agent<S>)) -> Witness<'_> {
    let (lines, full_at, now, draws, mail, pending) = Default::default();
    let mut host = Witness { build, lines, full_at, now, draws, mail, pending };
    let outcome = Agent::new(image, 0, "main").and_then(|mut agent| {
        for turn in 0..TURNS {
            if turn % 16 == 0 {
                now_and_then(&mut agent);
            }
            if !host.give_turn(&mut agent)? {
                break;
            }
        }
        Ok(())
    });
    outcome.unwrap_or_else(|fault| host.note(format!("stuck: {}", fault.message())));
    host
}

/// Writes down all that an agent does.
struct Witness<'a> {
    build: &'a Build,
    lines: Vec<String>,
    /// How many lines there were when a store was first said to be full.
    full_at: Option<usize>,
    now: u64,
    draws: u32,
    mail: Vec<Package>,
    pending: Vec<ActionId>,
}

impl Witness<'_> {
    /// Says whether the agent can go on.
    fn give_turn<S: Storage>(&mut self, agent: &mut Agent<S>) -> Result<bool, Fault> {
        let turn = agent.turn(self)?;
        self.note(format!("{turn:?}"));
        let has_mail = !self.mail.is_empty();
        self.mail.drain(..).try_for_each(|package| agent.deliver(package.parcel()))?;
        if turn != Turn::Idle || has_mail {
            self.now += u64::from(turn == Turn::OutOfFuel);
        } else if let Some(id) = self.pending.pop() {
            agent.finish_action(id, Outcome::Succeeded);
            let percept = agent.terms().atom("r")?;
            agent.perceive(percept, self.pending.len().is_multiple_of(2))?;
        } else {
            return Ok(agent.next_deadline().map(|deadline| self.now = deadline.max(self.now)).is_some());
        }
        Ok(true)
    }

    fn note(&mut self, line: String) {
        self.look_for_fullness(&line);
        self.lines.push(line);
    }

    fn look_for_fullness(&mut self, message: &str) {
        if STORES.iter().any(|limit| message.contains(Fault::Limit(*limit).message())) {
            self.full_at.get_or_insert(self.lines.len());
        }
    }
}

impl<S: Storage> Host<S> for Witness<'_> {
    fn now(&mut self) -> u64 {
        self.now
    }

    fn print(&mut self, text: &str, _: bool) {
        self.note(text.to_owned());
    }

    fn report(&mut self, terms: &mut Terms<S>, report: Report) {
        if let Report::Failure { message, .. } | Report::Warning { message, .. } = report {
            self.note(terms.text_of(message).to_owned());
        }
    }

    fn moment(&mut self, agent: &mut Agent<S>, moment: Moment) {
        if let Moment::Failure { error, message, .. } = moment {
            // With no room for its message, a limit is that of a store.
            if error == Name::LimitReached.word() && message == Word::NO_TEXT {
                self.full_at.get_or_insert(self.lines.len());
            }
            self.look_for_fullness(agent.terms().text_of(message));
        }
    }

    fn act(&mut self, terms: &mut Terms<S>, action: Word, id: ActionId) -> Outcome {
        let name = terms.text_of(terms.functor(action));
        self.note(name.to_owned());
        match name {
            "quick" => Outcome::Succeeded,
            "slow" => {
                self.pending.push(id);
                Outcome::Pending
            }
            _ => Outcome::NoEnvironment,
        }
    }

    fn cancel(&mut self, id: ActionId) {
        self.pending.retain(|&pending| pending != id);
    }

    fn send(&mut self, receiver: Option<&[u8]>, message: Parcel<'_>) -> bool {
        self.mail.extend((receiver == Some(b"main")).then(|| Package::new(message)));
        receiver.is_none_or(|name| name == b"main")
    }

    fn random(&mut self) -> Result<f64, Fault> {
        Host::<S>::choose(self, 8).map(|eighths| f64::from(eighths) / 8.0)
    }

    fn choose(&mut self, count: u32) -> Result<u32, Fault> {
        self.draws += 5;
        Ok(self.draws % count)
    }

    fn compile(&mut self, terms: &mut Terms<S>, what: Compile, source: Word) -> Result<Word, Fault> {
        self.build.compile(&Birth { program: 0, file: None }, terms, what, source)
    }
}
