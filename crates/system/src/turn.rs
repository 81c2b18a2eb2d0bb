//! One turn of one agent: it starts an action that had to wait, or else it perceives and reasons.

use conatus_engine::{ActionId, Fault, Growing, Host, Moment, Outcome, Result, Turn};

use crate::Agent;
use crate::explore::memory_limit;
use crate::host::TurnHost;
use crate::observer::Observer;
use crate::roster::Seat;
use crate::system::System;

/// A host that can give its agent a turn.
pub(crate) trait TurnGiver<'a>: Host<Growing> + Sized {
    fn base(&mut self) -> &mut TurnHost<'a>;

    /// Passes on how an action has gone that had to wait.
    fn finish(&mut self, agent: &mut Agent, id: ActionId, outcome: Outcome) {
        agent.finish_action(id, outcome);
    }

    /// Gives a turn. `reason` runs the agent, where that is all that the turn consists of.
    #[inline(always)]
    fn take_turn(
        &mut self,
        agent: &mut Box<Agent>,
        reason: impl FnOnce(&mut Self, &mut Box<Agent>) -> Result<Turn>,
    ) -> Result<Turn> {
        // Percepts must find room beside the initial beliefs, as in the checker.
        if agent.is_starting() && memory_limit(&self.base().system.build).is_some() {
            agent.begin(self)?;
        }
        let base = self.base();
        let waiting = base.system.world.as_ref().map(|world| world.waiting(base.seat)).unwrap_or_default();
        if !waiting.is_empty() {
            return self.take_turn_with_waiting(agent, &waiting, reason);
        }
        base.system.perceive_world(base.seat, agent);
        base.show_turn(agent, false);
        reason(self, agent)
    }

    #[inline(never)]
    fn take_turn_with_waiting(
        &mut self,
        agent: &mut Box<Agent>,
        waiting: &[ActionId],
        reason: impl FnOnce(&mut Self, &mut Box<Agent>) -> Result<Turn>,
    ) -> Result<Turn> {
        let base = self.base();
        // A guard must see the world before an action within it starts.
        let perceives_first = waiting.iter().any(|&id| agent.is_guarded(id));
        if perceives_first {
            base.system.perceive_world(base.seat, agent);
        }
        let tests_guards = agent.starts_cycle() && waiting.iter().any(|&id| agent.awaits_guard(id));
        if tests_guards {
            base.show_turn(agent, false);
            if !agent.test_guards(self)? {
                return Ok(Turn::OutOfFuel);
            }
        }
        let base = self.base();
        let held: Vec<_> = waiting.iter().copied().filter(|&id| !agent.may_start(id)).collect();
        if let Some((id, outcome)) = base.system.start_waiting(base.seat, agent) {
            if tests_guards {
                agent.end_turn();
            }
            self.finish(agent, id, outcome);
            self.base().show_turn(agent, true);
            return Ok(Turn::Busy);
        }
        if !perceives_first {
            base.system.perceive_world(base.seat, agent);
        }
        let turn = if tests_guards {
            agent.finish_turn(self)?
        } else {
            base.show_turn(agent, false);
            reason(self, agent)?
        };
        Ok(if turn == Turn::Idle && held.iter().any(|&id| agent.may_start(id)) { Turn::Busy } else { turn })
    }
}

impl<'a> TurnGiver<'a> for TurnHost<'a> {
    #[inline(always)]
    fn base(&mut self) -> &mut TurnHost<'a> {
        self
    }
}

impl TurnHost<'_> {
    #[inline]
    fn show_turn(&mut self, agent: &mut Agent, has_acted: bool) {
        if self.system.is_followed {
            self.system.show_moment(agent, Moment::Turn { has_acted }, self.observer);
        }
    }
}

impl System {
    /// Gives an agent its initial beliefs and goals ahead of its first turn, unless it has them.
    pub(crate) fn begin_agent(&mut self, seat: Seat, observer: &mut dyn Observer) {
        let starting = self.roster.get(seat).and_then(|member| member.agent.take_if(|agent| agent.is_starting()));
        let Some(mut agent) = starting else { return };
        let mut host = TurnHost::new(self, seat, observer);
        let (begun, is_leaving) = (agent.begin(&mut host), host.is_leaving);
        self.probe.iter().for_each(|probe| probe.notes().details |= agent.terms().take_details_read());
        match begun {
            Ok(()) if !is_leaving => self.roster[seat].agent = Some(agent),
            _ => self.let_go(seat, agent, begun.err(), observer),
        }
    }

    pub(crate) fn give_turn(&mut self, seat: Seat, observer: &mut dyn Observer) -> Turn {
        let is_touched = self.roster[seat].is_touched;
        let Some(mut agent) = self.roster[seat].agent.take() else { return Turn::Idle };
        if self.is_followed {
            agent.follow(true);
        }
        let draft = self.crew.as_mut().and_then(|crew| crew.take_draft(seat));
        let draft = draft.filter(|draft| !is_touched && !self.is_followed && draft.holds_at(&self.time));
        let (words, mut was_drafted) = (agent.heap_words(), false);
        let mut host = TurnHost::new(self, seat, observer);
        let turn = host.take_turn(&mut agent, |host, agent| match draft {
            // A percept takes words.
            Some(draft) if agent.heap_words() == words => {
                was_drafted = true;
                draft.commit(agent, host)
            }
            _ => agent.turn(host),
        });
        let turn = turn.and_then(|turn| host.deliver_own_mail(&mut agent, turn));
        let is_leaving = host.is_leaving;
        self.crew.iter_mut().for_each(|crew| crew.note_turn(agent.fuel_used(), was_drafted));
        self.probe.iter().for_each(|probe| probe.notes().details |= agent.terms().take_details_read());
        match turn {
            Ok(turn) if !is_leaving => self.put_back(seat, agent, turn),
            _ => self.let_go(seat, agent, turn.err(), observer),
        }
        if self.world.is_some() {
            self.hear_world(observer);
            self.plan_event();
        }
        self.time.end_turn();
        turn.unwrap_or(Turn::Idle)
    }

    /// Dismisses an agent that is out of its seat, and has ended itself or had this fault.
    #[cold]
    pub(crate) fn let_go(&mut self, seat: Seat, agent: Box<Agent>, fault: Option<Fault>, observer: &mut dyn Observer) {
        self.roster[seat].agent = Some(agent);
        match fault {
            Some(fault) => self.give_up_on(seat, fault, observer),
            None => self.dismiss(seat),
        }
    }

    #[inline(always)]
    fn put_back(&mut self, seat: Seat, mut agent: Box<Agent>, turn: Turn) {
        let deadline = agent.next_deadline();
        if self.schedule.is_timing(seat) && agent.is_timing() == Ok(false) {
            self.schedule.set_timing(seat, false);
        }
        match turn {
            Turn::Idle => self.schedule.idle(seat, deadline),
            Turn::OutOfFuel if self.time.is_virtual() || self.options.rests_on_real_clock => {
                // A wait that is over has no deadline, but may have yet to say how long it took.
                let sees_time = deadline.is_some() || self.schedule.is_timing(seat);
                self.schedule.rest(seat, self.time.now().saturating_add(1), sees_time);
            }
            Turn::OutOfFuel | Turn::Busy => self.schedule.keep_busy(seat, deadline),
        }
        if turn != Turn::OutOfFuel {
            self.keep_small(&mut agent);
        }
        self.roster[seat].agent = Some(agent);
    }
}
