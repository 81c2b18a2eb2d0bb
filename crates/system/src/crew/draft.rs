//! One turn that a copy of an agent has taken early, and the host that it had.

use conatus_compiler::Build;
use conatus_engine::image::{Action, Limit, Usage};
use conatus_engine::{
    ActionId, Compile, Fault, Growing, Host, Message, Outcome, Parcel, Place, Report, Result, Turn, Word,
};

use crate::clock::Time;
use crate::host::TurnHost;
use crate::random::Random;
use crate::roster::Member;
use crate::services::{self, Patterns};
use crate::{Agent, Terms};

pub(crate) struct Draft {
    agent: Box<Agent>,
    /// How the turn ended, unless a step was put off.
    turn: Result<Option<Turn>>,
    effects: Effects,
}

/// All that a draft has done outside its agent, or learnt there.
struct Effects {
    /// Each text, and whether it ends its line.
    printed: Vec<(Box<str>, bool)>,
    random: Random,
    /// The clock, if it was read.
    now: Option<u64>,
    /// Whether it asked for something that only the system can do.
    is_void: bool,
}

impl Draft {
    pub(super) fn new(
        mut agent: Box<Agent>,
        member: &Member,
        build: &Build,
        time: &Time,
        patterns: &mut Patterns,
    ) -> Self {
        let effects = Effects { printed: Vec::new(), random: member.random, now: None, is_void: false };
        let mut host = DraftHost { member, build, time, patterns, effects };
        let turn = agent.turn_ahead(&mut host);
        Draft { agent, turn, effects: host.effects }
    }

    /// Whether it is the turn that an agent which nothing has reached would take now.
    pub(crate) fn holds_at(&self, time: &Time) -> bool {
        !self.effects.is_void && self.effects.now.is_none_or(|now| now == time.now())
    }

    /// Makes it the agent's turn.
    pub(crate) fn commit(self, agent: &mut Box<Agent>, host: &mut TurnHost<'_>) -> Result<Turn> {
        *agent = self.agent;
        host.system.roster[host.seat].random = self.effects.random;
        self.effects.printed.iter().for_each(|(text, ends_line)| host.print(text, *ends_line));
        self.turn?.map_or_else(|| agent.finish_turn(host), Ok)
    }
}

struct DraftHost<'a> {
    member: &'a Member,
    build: &'a Build,
    time: &'a Time,
    patterns: &'a mut Patterns,
    effects: Effects,
}

impl DraftHost<'_> {
    fn refuse<T>(&mut self, answer: T) -> T {
        self.effects.is_void = true;
        answer
    }
}

impl Host<Growing> for DraftHost<'_> {
    fn puts_off(&mut self, action: Option<Action>) -> bool {
        action.is_none_or(|action| match action {
            Action::Print | Action::Println | Action::Replace => false,
            Action::Send | Action::Broadcast | Action::Ask => true,
            _ => matches!(action.declaration().usage, Usage::Hosted | Usage::Shared),
        })
    }

    fn now(&mut self) -> u64 {
        *self.effects.now.insert(self.time.now())
    }

    fn read_clock(&mut self) -> Result<u64> {
        let now = self.now();
        if self.time.is_virtual() { Ok(now) } else { self.refuse(Ok(now)) }
    }

    fn print(&mut self, text: &str, ends_line: bool) {
        self.effects.printed.push((text.into(), ends_line));
    }

    fn random(&mut self) -> Result<f64> {
        Ok(self.effects.random.fraction())
    }

    fn choose(&mut self, count: u32) -> Result<u32> {
        Ok(self.effects.random.below(count))
    }

    fn compile(&mut self, terms: &mut Terms, what: Compile, source: Word) -> Result<Word> {
        match what {
            Compile::Include => self.refuse(Err(Fault::Unsupported)),
            _ => self.build.compile(&self.member.birth, terms, what, source),
        }
    }

    fn serve(&mut self, agent: &mut Agent, action: Action, call: Word) -> Result<bool> {
        services::serve_alone(self.patterns, agent, action, call)
            .unwrap_or_else(|| self.refuse(Err(Fault::Unsupported)))
    }

    fn act(&mut self, _: &mut Terms, _: Word, _: ActionId) -> Outcome {
        self.refuse(Outcome::NoEnvironment)
    }

    fn defers(&mut self, _: &[u8]) -> bool {
        self.refuse(false)
    }

    fn timing(&mut self, _: bool) {
        self.refuse(());
    }

    fn cancel(&mut self, _: ActionId) {
        self.refuse(());
    }

    fn report(&mut self, _: &mut Terms, _: Report) {
        self.refuse(());
    }

    fn overflowed(&mut self, _: Limit) {
        self.refuse(());
    }

    fn plan_chosen(&mut self, _: Place) {
        self.refuse(());
    }

    fn send(&mut self, _: Option<&[u8]>, _: Parcel<'_>) -> bool {
        self.refuse(true)
    }

    fn forward(&mut self, _: &mut Terms, _: Option<Word>, _: Message) -> Result<bool> {
        self.refuse(Ok(true))
    }

    fn call(&mut self, _: &mut Terms, _: Word) -> Result<bool> {
        self.refuse(Err(Fault::Unsupported))
    }
}
