//! Every run of a system at once: its states as short strings of bytes, and the steps between them.
//!
//! A [`Space`] knows no rule of the language. It finds out what a move does by making it in a directed [`System`], and
//! remembers that for all states which agree on what the move looked at. It does no search itself.
//!
//! `docs/soundness.md` says why that, and each way in which states are merged, changes no verdict.

mod asker;
mod assumptions;
mod catalogue;
mod drafts;
mod facts;
mod formulas;
mod glimpses;
mod growth;
mod judging;
mod learning;
mod lookahead;
mod memo;
mod mind;
mod percepts;
mod state;
mod story;
mod study;
mod successors;

use std::collections::BTreeMap;
use std::sync::Arc;

use conatus_compiler::{Birth, Build};
use conatus_engine::image::{Image, Limit};
use conatus_engine::{Fault, Needs};
use conatus_syntax::ast::{Rule, Term};

pub use crate::mover::Mover;
pub use formulas::{Topic, built_in, for_each_lookup, is_belief_call};
pub use story::{Deed, Scene, retell};
pub use study::Lesson;
pub use successors::{Expansion, Lack, Step};

pub use crate::directed::Move;
use crate::incident::{Incident, Spot};
use crate::options::Options;
pub use crate::probe::{Fate, Unexplorable};
use crate::roster::Roster;
use crate::system::System;
use crate::world::World;
use crate::{Agent, Clock};
use assumptions::Assumptions;
use catalogue::{Catalogue, Keyed, Society};
use memo::Memo;
use mind::Mind;
use state::State;

/// How many state formulas a space can judge.
pub const MOST_FORMULAS: usize = 64;

/// What keeps a system from being explored.
#[derive(Clone, Debug)]
pub enum Obstacle {
    /// The program does this, at this place; or else a query does.
    Unexplorable(Unexplorable, Option<Spot>),
    /// One move of this agent, or of the world, has too many ways to choose.
    Choices(Option<String>),
    /// This agent is near a memory limit that is too large to be exact.
    Memory(String),
    /// A query comes to this percept or built-in through a variable or a rule of the world, where only facts count.
    Indirect(String),
    /// Checking a theory for contradictions reaches a limit, which a run may avoid as it checks only what is new.
    Memos,
    /// A state formula has this error.
    Formula(String),
    /// Some run waits longer than a clock can count.
    EndOfTime,
    /// A state cannot be encoded.
    Fault(Fault),
    /// The system cannot be started.
    Start(String),
}

impl Obstacle {
    /// How many ways to choose one move may have.
    pub const MOST_CHOICES: usize = study::MOST_BRANCHES;
    /// How many choices they may make in all.
    pub const MOST_DRAWS: usize = study::MOST_DRAWS;

    fn of_formula_in(engine: &mut Agent, fault: Fault) -> Self {
        if fault != Fault::Complaint {
            return Obstacle::of_formula(fault);
        }
        let text = engine.fault_message(fault);
        Obstacle::Formula(engine.terms().text_of(text).to_owned())
    }

    fn of_formula(fault: Fault) -> Self {
        Obstacle::Formula(crate::incident::describe(fault))
    }
}

/// The states of one system.
pub struct Space {
    build: Arc<Build>,
    options: Options,
    world: Option<World>,
    /// The world's engine as it starts, with a rule for each formula. Without a world it is one that has no facts.
    engine: Agent,
    birth: Birth,
    /// The agents before they have begun.
    founders: Roster,
    has_events: bool,
    /// The head of each formula's rule.
    formulas: Vec<String>,
    /// A rule for the formula of each `believes`.
    belief_rules: Vec<Rule>,
    tells_deeds: bool,
    tells_overflows: bool,
    tells_minds: bool,
    assumptions: Assumptions,
    catalogue: Catalogue,
    memo: Memo,
    /// The state from which the agents begin.
    unborn: State,
    needs: BTreeMap<String, Needs>,
    incidents: Vec<Incident>,
}

/// The options with which the moves of a space are made.
pub fn directed(options: &Options) -> Options {
    Options { clock: Clock::Virtual, is_directed: true, until: None, event_rate: 0.0, ..options.clone() }
}

/// The memory limit of a build, if it is lower than a search could ever get.
pub(crate) fn memory_limit(build: &Build) -> Option<u32> {
    Some(Image(&build.image).limit(Limit::Memory)).filter(|&limit| limit < Limit::Memory.default_value())
}

impl Space {
    /// Whether a query asks what agents believe, desire or intend.
    pub fn tells_minds(&self) -> bool {
        self.tells_minds
    }

    /// The space of a system, in each of whose states these formulas are judged. Unless it merges states, each turn is
    /// a step of its own, and each mind has all its percepts.
    ///
    /// # Errors
    /// The system cannot be started, or a formula cannot be compiled.
    pub fn new(build: Arc<Build>, options: &Options, formulas: &[Term], merges: bool) -> Result<Space, Obstacle> {
        let mut options = directed(options);
        options.measures_needs |= memory_limit(&build).is_some();
        let start = System::new(Arc::clone(&build), options.clone());
        let mut system = start.map_err(|error| Obstacle::Start(error.to_string()))?;
        if let Some((cause, spot)) = system.probe.as_ref().and_then(|probe| probe.notes().refusal.take()) {
            return Err(Obstacle::Unexplorable(cause, spot));
        }
        system.world.iter().try_for_each(World::check_start).map_err(Obstacle::Start)?;
        let mut world = system.world.take();
        if let Some(fact) = world.as_mut().map_or(Ok(None), World::irregular_fact).map_err(Obstacle::Fault)? {
            let problem = "has a set, a map, a queue or a free variable in it; use a list, or a rule";
            return Err(Obstacle::Start(format!("cannot explore the world: its first fact `{fact}` {problem}")));
        }
        let birth = Birth { program: build.world.as_ref().map_or(0, |shape| shape.program), file: None };
        let blank = || Agent::new(Arc::clone(&build.image), birth.program, "world").map_err(Obstacle::Fault);
        let mut engine = world.as_mut().map_or_else(blank, |world| Ok(world.engine().clone()))?;
        engine.trace();
        let has_events = build.world.as_ref().is_some_and(|shape| shape.has_events);
        let assumptions = Assumptions::new(merges, crate::details::kept_from_start(Image(&build.image)));
        let (memo, unborn, needs, incidents) = Default::default();
        let mut space = Space {
            build,
            options,
            world,
            engine,
            birth,
            founders: system.roster,
            has_events,
            formulas: Vec::new(),
            belief_rules: Vec::new(),
            tells_deeds: false,
            tells_overflows: false,
            tells_minds: false,
            assumptions,
            catalogue: Catalogue::new(),
            memo,
            unborn,
            needs,
            incidents,
        };
        formulas.iter().try_for_each(|formula| space.add_formula(formula))?;
        space.engine.put_off_collection();
        space.start_again();
        Ok(space)
    }

    /// Forgets all states.
    fn start_again(&mut self) {
        self.assumptions.start_again();
        (self.catalogue, self.memo) = (Catalogue::new(), Memo::default());
        let (roster, seats) = (self.founders.without_agents(), self.founders.count());
        let society = Society { roster, seats, directory: Default::default(), notices: Vec::new(), is_stopped: false };
        let society = Keyed { key: society.key(0), part: society, bytes: 0 };
        catalogue::shelve(&mut self.catalogue.societies, society, &mut self.catalogue.bytes);
        let agents = self.founders.members().filter_map(|(seat, member)| Some((seat, *member.agent.clone()?)));
        let minds = agents.map(|(seat, agent)| {
            let part = Box::new(Mind { verbosity: self.founders[seat].verbosity, ..Mind::new(agent, 0) });
            self.catalogue.number_mind(seat, Keyed { key: Box::default(), part, bytes: 0 })
        });
        self.unborn = State { minds: minds.collect(), ..State::default() };
    }

    /// Merges no more turns, as it matters whether time can pass between them. Says whether the states so far still
    /// stand; if not, the search must begin again.
    pub fn separate_turns(&mut self) -> bool {
        self.assumptions.forbid_lookahead();
        self.keep_standing()
    }

    /// Forgets all states if an assumption has proved false, and says whether none has.
    fn keep_standing(&mut self) -> bool {
        let stands = !self.assumptions.are_broken;
        if !stands {
            self.incidents.clear();
            self.start_again();
        }
        stands
    }

    /// About how many bytes it takes.
    pub fn bytes(&self) -> usize {
        self.catalogue.bytes + self.memo.bytes
    }

    /// What each agent has needed at most, if the options have it measure that.
    pub fn needs(&self) -> &BTreeMap<String, Needs> {
        &self.needs
    }

    /// The first failure or warning that has been met at each place.
    pub fn incidents(&self) -> &[Incident] {
        &self.incidents
    }
}
