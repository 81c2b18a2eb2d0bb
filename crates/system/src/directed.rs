//! A directed system has no schedule, clock or chance of its own. It makes the moves that it is given.
//!
//! The checker finds out what a move does by making it here, and a counterexample is a list of such moves.

use conatus_engine::{ActionId, Turn};
use serde::{Deserialize, Serialize};

use crate::choices::Choices;
use crate::observer::Observer;
use crate::probe::{Notes, Probe, Unexplorable};
use crate::system::{Ending, Progress, System};

/// One thing that can happen next.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Happening {
    /// The agents gain their initial beliefs and goals.
    Begin,
    /// An agent starts an action that was waiting, or else has a turn.
    Turn(String),
    /// An agent has a turn, and its waiting actions are not tried again.
    Reason(String),
    /// An agent has a turn up to its next action, which joins those that wait.
    Think(String),
    /// The duration of an agent's action ends.
    Finish(String, u32),
    /// One of the world's events. The first choice says which.
    Event,
    /// So many ticks pass.
    Wait(u64),
    /// The time is up that `.kill_agent` or `.stopMAS` gave. The number counts those notices, the earliest first.
    Notice(usize),
}

/// A happening, with the answer to each of its open choices.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Move {
    pub(crate) happening: Happening,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) choices: Vec<u32>,
}

impl System {
    /// The clock of the world. In a directed system it stands still, and each duration is ended by a move.
    #[inline]
    pub(crate) fn world_time(&mut self) -> u64 {
        self.world.iter_mut().for_each(|world| world.set_slip(self.time.slip()));
        if self.probe.is_some() { 0 } else { self.time.now() }
    }

    /// Lets something happen, with the choices that the probe has. Gives how a turn ended.
    pub(crate) fn let_happen(&mut self, happening: &Happening, observer: &mut dyn Observer) -> Option<Turn> {
        let probe = self.probe.clone()?;
        let mut turn = None;
        match happening {
            Happening::Begin => {}
            Happening::Turn(name) | Happening::Reason(name) | Happening::Think(name) => {
                probe.notes().holds = matches!(happening, Happening::Think(_));
                turn = self.roster.find(name.as_bytes()).map(|seat| {
                    let retries = matches!(happening, Happening::Turn(_));
                    self.world.iter_mut().for_each(|world| world.set_retrying(seat, retries));
                    self.give_turn(seat, observer)
                });
            }
            Happening::Finish(name, id) => self.finish_in_world(name, ActionId(*id)),
            Happening::Event => _ = self.draw_event(),
            Happening::Wait(ticks) => self.time.set(self.time.now().saturating_add(*ticks)),
            Happening::Notice(number) => {
                self.schedule.take_notice(*number).into_iter().for_each(|alarm| self.heed_notice(alarm));
            }
        }
        self.hear_world(observer);
        self.begin_newcomers(&probe, observer);
        turn
    }

    /// Notes that a message or a new agent has found no room.
    #[cold]
    pub(crate) fn note_overflow(&self) {
        self.probe.iter().for_each(|probe| probe.notes().has_overflowed = true);
    }

    fn begin_newcomers(&mut self, probe: &Probe, observer: &mut dyn Observer) {
        let newcomers = std::mem::take(&mut probe.notes().newcomers);
        for seat in newcomers {
            let Some(agent) = self.roster.get(seat).and_then(|member| member.agent.as_mut()) else { continue };
            agent.trace();
            let writes = std::mem::take(&mut probe.notes().writes);
            probe.notes().is_starting = true;
            self.begin_agent(seat, observer);
            probe.notes().is_starting = false;
            probe.notes().writes = writes;
            if self.roster.get(seat).and_then(|member| member.agent.as_ref()).is_some_and(|agent| agent.is_starting()) {
                _ = probe.refuse(Unexplorable::LongStart);
            }
        }
    }

    /// Makes a move as a step of the recording, or in a replay the recorded one. Gives what it did.
    pub(crate) fn make_move(&mut self, given: Option<&Move>, observer: &mut dyn Observer) -> Result<Notes, Ending> {
        self.begin_step(observer).map_or(Ok(()), Err)?;
        let recorded = self.tape().map_or(Some(given.cloned()), |tape| tape.consult("move", || given.cloned()));
        let (chosen, probe) = recorded.flatten().zip(self.probe.clone()).ok_or(Ending::Cut)?;
        let newcomers = std::mem::take(&mut probe.notes().newcomers);
        probe.replace(Notes { choices: Choices::given(&chosen.choices), newcomers, ..Notes::default() });
        self.let_happen(&chosen.happening, observer);
        Ok(probe.replace(Notes::default()))
    }

    /// Makes the next move of the recording.
    pub(crate) fn follow_tape(&mut self, observer: &mut dyn Observer) -> Progress {
        if self.interrupter().is_interrupted() {
            return Progress::Ended(Ending::Interrupted);
        }
        self.make_move(None, observer).map_or_else(Progress::Ended, |_| Progress::Busy)
    }
}
