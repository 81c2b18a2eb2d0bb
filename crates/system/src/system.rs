//! A system of agents, and the loop that gives them turns.

use std::fmt;
use std::sync::Arc;

use conatus_compiler::{Birth, Build, Verbosity};
use conatus_engine::{Fault, Turn};

use crate::Agent;
use crate::clock::{Interrupter, Time};
use crate::crew::Crew;
use crate::directory::Directory;
use crate::host::TurnHost;
use crate::incident::{Incident, IncidentKind};
use crate::observer::Observer;
use crate::options::Options;
use crate::outside::Outside;
use crate::pacing::Pace;
use crate::passage::{LAST_TICK, Passage};
use crate::probe::Probe;
use crate::roster::{Member, Roster, Seat};
use crate::schedule::{Alarm, Schedule};
use crate::services::Patterns;
use crate::world::{NextEvent, World};

/// How many turns may pass before the observer is asked to pass on what it holds back.
const TURNS_PER_FLUSH: u32 = 1024;
/// Among more agents than this, one that waits is kept small. No cache holds them all, so room would save little time.
const CROWD: usize = 50_000;

/// Why a run has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// Nothing more can happen.
    Quiet,
    /// An agent called `.stopMAS`, or the host asked for the same.
    Stopped {
        /// The exit status that it asked for.
        status: u8,
    },
    /// The clock has passed the last tick that the run was given.
    TimeUp,
    /// It was interrupted, as by Ctrl-C.
    Interrupted,
    /// A replay has reached the point at which its recording was cut short.
    Cut,
}

/// How a run stands after a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// There may be more to do at once.
    Busy,
    /// Nothing can happen before some time has passed, or input has come.
    Waiting,
    /// The run is over.
    Ended(Ending),
}

/// An agent could not be made.
#[derive(Clone, Debug)]
pub struct StartError(String);

impl fmt::Display for StartError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for StartError {}

/// The agents of one project, running.
pub struct System {
    pub(crate) build: Arc<Build>,
    pub(crate) options: Options,
    pub(crate) roster: Roster,
    pub(crate) schedule: Schedule,
    pub(crate) time: Time,
    pub(crate) pace: Pace,
    pub(crate) directory: Directory,
    pub(crate) patterns: Patterns,
    pub(crate) world: Option<World>,
    pub(crate) event: NextEvent,
    pub(crate) ending: Option<Ending>,
    pub(crate) outside: Option<Box<Outside>>,
    /// A directed system has one.
    pub(crate) probe: Option<Probe>,
    /// Whether its agents show each moment.
    pub(crate) is_followed: bool,
    pub(crate) crew: Option<Box<Crew>>,
    interrupter: Interrupter,
}

impl System {
    /// Makes the agents that a project starts with. None has had a turn yet.
    pub fn new(build: Arc<Build>, options: Options) -> Result<Self, StartError> {
        let probe = options.is_directed.then(Probe::default);
        let world = build.world.as_ref().map(|shape| World::new(&build, shape, options.seed, probe.clone()));
        let refusal = |fault: Fault| StartError(format!("cannot start the world: {}", fault.message()));
        let mut system = System::empty(Arc::clone(&build), options, world.transpose().map_err(refusal)?, probe);
        if system.options.threads > 1 {
            system.crew = Some(Box::new(Crew::new(system.options.threads).map_err(StartError)?));
        }
        for entry in crate::outside::entries_at(&build, system.options.host.clone()) {
            for name in entry.names() {
                let birth = Birth { program: entry.program, file: None };
                system.admit(
                    &name,
                    Agent::new(Arc::clone(&build.image), birth.program, &name),
                    birth,
                    entry.verbosity,
                )?;
            }
        }
        Ok(system)
    }

    /// A system without agents.
    pub(crate) fn empty(build: Arc<Build>, options: Options, world: Option<World>, probe: Option<Probe>) -> Self {
        let (roster, schedule, directory, patterns, event, ending, outside, interrupter) = Default::default();
        let time = Time::new(options.clock);
        System {
            build,
            options,
            roster,
            schedule,
            time,
            pace: Pace::default(),
            directory,
            patterns,
            world,
            event,
            ending,
            outside,
            probe,
            is_followed: false,
            crew: None,
            interrupter,
        }
    }

    /// A handle with which another thread can end the run.
    pub fn interrupter(&self) -> Interrupter {
        self.interrupter.clone()
    }

    pub(crate) fn admit(
        &mut self,
        name: &str,
        agent: Result<Agent, Fault>,
        birth: Birth,
        verbosity: Verbosity,
    ) -> Result<Seat, StartError> {
        let refusal = |cause: &str| StartError(format!("cannot start the agent {name}: {cause}"));
        if self.roster.count() >= self.options.most_agents {
            self.note_overflow();
            return Err(refusal(&format!("the limit is {} agents", self.options.most_agents)));
        }
        let agent = agent.and_then(|agent| self.show_percepts(name, agent));
        let mut agent = agent.map_err(|fault| refusal(fault.message()))?;
        self.keep_small(&mut agent);
        if self.options.measures_needs {
            agent.measure();
        }
        let seat = self.roster.add(agent, birth, verbosity, self.options.seed);
        self.schedule.admit(seat);
        self.probe.iter().for_each(|probe| probe.notes().newcomers.push(seat));
        self.probe.iter().for_each(|probe| probe.notes().outer_changes += 1);
        self.announce_birth(name);
        self.world.iter_mut().for_each(|world| world.admit(seat));
        Ok(seat)
    }

    #[inline]
    pub(crate) fn keep_small(&self, agent: &mut Agent) {
        if self.roster.count() > CROWD {
            agent.shrink();
        }
    }

    pub(crate) fn dismiss(&mut self, seat: Seat) {
        self.cancel_outside(seat, None);
        self.probe.iter().for_each(|probe| probe.notes().outer_changes += 1);
        self.announce_death(seat);
        if let Some(Member { name, agent, .. }) = self.roster.remove(seat) {
            self.leave_world(seat, &name);
            if let Some((probe, mut agent)) = self.probe.as_ref().zip(agent).filter(|_| self.options.measures_needs) {
                probe.notes().last_needs.extend(agent.take_needs().map(|needs| (name, needs)));
            }
        }
        self.schedule.forget(seat);
        self.directory.forget(seat);
    }

    /// Gives turns until the run ends. If that is because nothing more can happen, each waiting intention is reported.
    pub fn run(&mut self, observer: &mut dyn Observer) -> Ending {
        self.claim_thread();
        while self.probe.is_some() {
            if let Progress::Ended(ending) = self.step(observer) {
                return ending;
            }
        }
        let mut unflushed = 0;
        self.hear_world(observer);
        let ending = loop {
            if let Some(ending) = self.check_time(observer) {
                break ending;
            }
            let turn = self.give_next_turn(observer);
            unflushed += if turn.is_none_or(|turn| turn == Turn::OutOfFuel) { TURNS_PER_FLUSH } else { 1 };
            if unflushed >= TURNS_PER_FLUSH {
                unflushed = 0;
                self.flush_tape(None);
                if observer.flush().is_break() {
                    break Ending::Interrupted;
                }
            }
            if turn.is_none()
                && let Progress::Ended(ending) = self.rest(true)
            {
                break ending;
            }
        };
        self.conclude(ending, observer)
    }

    /// Gives at most one turn, and never sleeps.
    pub fn step(&mut self, observer: &mut dyn Observer) -> Progress {
        self.claim_thread();
        self.hear_world(observer);
        let progress = if self.probe.is_some() { self.follow_tape(observer) } else { self.follow_schedule(observer) };
        match progress {
            Progress::Ended(ending) => _ = self.conclude(ending, observer),
            Progress::Waiting => self.flush_tape(None),
            Progress::Busy => {}
        }
        progress
    }

    fn follow_schedule(&mut self, observer: &mut dyn Observer) -> Progress {
        match self.check_time(observer) {
            Some(ending) => Progress::Ended(ending),
            None if self.give_next_turn(observer).is_some() => Progress::Busy,
            None => self.rest(false),
        }
    }

    /// Lets time pass, as no agent can move.
    fn rest(&mut self, may_sleep: bool) -> Progress {
        if let Some(progress) = self.await_input(may_sleep) {
            return progress;
        }
        let Some(alarm) = self.schedule.next_alarm() else { return Progress::Ended(Ending::Quiet) };
        let horizon = self.options.until.map_or(u64::MAX, |until| until.saturating_add(1));
        if self.time.is_virtual() {
            if let Passage::Ticks(ticks) = self.situation(false).passage() {
                let tick = horizon.min(self.time.now().saturating_add(ticks));
                if tick > LAST_TICK {
                    return Progress::Ended(Ending::TimeUp);
                }
                self.time.set(tick);
            }
        } else if may_sleep {
            self.interrupter.sleep(self.time.until(alarm.min(horizon)));
        } else {
            return Progress::Waiting;
        }
        Progress::Busy
    }

    pub(crate) fn conclude(&mut self, ending: Ending, observer: &mut dyn Observer) -> Ending {
        self.flush_tape(Some(ending));
        if ending == Ending::Quiet {
            self.report_waiting(observer);
        }
        let _ = observer.flush();
        ending
    }

    /// Acts on the alarms that are due, and says whether the run is over.
    #[inline]
    fn check_time(&mut self, observer: &mut dyn Observer) -> Option<Ending> {
        if self.interrupter.is_interrupted() {
            return Some(Ending::Interrupted);
        }
        if self.outside.is_none() {
            self.keep_pace(false);
        } else if let Some(ending) = self.begin_step(observer) {
            return Some(ending);
        }
        if self.ending.is_none() && self.options.until.is_some_and(|until| self.time.now() > until) {
            return Some(Ending::TimeUp);
        }
        while self.ending.is_none() && self.schedule.next_alarm().is_some() {
            match self.schedule.ring(self.time.now()) {
                Some(notice @ (Alarm::Kill(_) | Alarm::Stop { .. })) => self.heed_notice(notice),
                Some(Alarm::World) => {
                    self.advance_world();
                    self.plan_event();
                }
                Some(Alarm::Event) => {
                    self.event.is_planned = false;
                    // While none can happen, none is planned: only an action could change that.
                    let has_happened = self.draw_event();
                    if has_happened {
                        self.end_overrun();
                    }
                    if has_happened || self.may_draw_better() {
                        self.plan_event();
                    }
                }
                Some(Alarm::Wake(_)) | None => break,
            }
            self.hear_world(observer);
        }
        self.end_unseen_rests();
        self.ending
    }

    pub(crate) fn heed_notice(&mut self, notice: Alarm) {
        match notice {
            Alarm::Kill(seat) => self.dismiss(seat),
            Alarm::Stop { status } => self.ending = Some(Ending::Stopped { status }),
            _ => {}
        }
    }

    #[inline]
    fn give_next_turn(&mut self, observer: &mut dyn Observer) -> Option<Turn> {
        if self.crew.is_some() {
            self.run_ahead();
        }
        self.schedule.next().map(|seat| self.give_turn(seat, observer))
    }

    /// Stops an agent that has no room to go on.
    #[cold]
    pub(crate) fn give_up_on(&mut self, seat: Seat, fault: Fault, observer: &mut dyn Observer) {
        observer.report(Incident {
            agent: self.roster[seat].name.to_string(),
            kind: IncidentKind::Stuck { message: crate::incident::describe(fault) },
            stack: Vec::new(),
        });
        self.dismiss(seat);
    }

    fn report_waiting(&mut self, observer: &mut dyn Observer) {
        for seat in self.roster.all_seats() {
            let Some(mut agent) = self.roster.get(seat).and_then(|member| member.agent.take()) else { continue };
            match agent.report_waiting(&mut TurnHost::new(self, seat, observer)) {
                Ok(()) => self.roster[seat].agent = Some(agent),
                Err(fault) => self.give_up_on(seat, fault, observer),
            }
        }
    }
}
