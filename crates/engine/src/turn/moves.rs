//! Running in the steps of PRS rather than in turns, for a host that explores every schedule.
//!
//! A move is one step of any leaf, or the choice of a plan for any event. All that follows by force is then settled:
//! formulas are tested, and success and failure pass upward. Each of those is the same code as in a turn.

use crate::agent::{Agent, Phase};
use crate::fault::Result;
use crate::host::Host;
use crate::image::{Limit, Op, feature};
use crate::intentions::{Event, Intention, Settling, Station};
use crate::queries::Flow;
use crate::storage::{Ref, Storage};

impl<S: Storage> Agent<S> {
    pub(super) fn leaves(&self) -> impl Iterator<Item = Ref<Intention>> {
        let station = if self.atomic_count > 0 { Station::Urgent } else { Station::Ready };
        let urgent = self.station(Station::Urgent).iter(&self.terms.heap).filter(move |_| station == Station::Ready);
        urgent.chain(self.station(station).iter(&self.terms.heap))
    }

    pub(super) fn open_events(&self) -> impl Iterator<Item = Ref<Event>> {
        let ordinary = self.roots.agenda.events.iter(&self.terms.heap).filter(|_| self.atomic_count == 0);
        self.roots.agenda.urgent_events.iter(&self.terms.heap).chain(ordinary)
    }

    /// From now on, takes the first plan and the first exit, as it would in an image without open choices.
    pub fn close_choices(&mut self) {
        self.features &= !feature::OPEN_CHOICES;
    }

    /// How many moves an agent that is settled can make.
    pub fn moves(&self) -> u32 {
        (self.leaves().count() + self.open_events().count()) as u32
    }

    /// Whether any intention or event is left.
    pub fn has_intentions(&self) -> bool {
        let agenda = &self.roots.agenda;
        !(agenda.events.is_empty()
            && agenda.urgent_events.is_empty()
            && agenda.stations.iter().all(|station| station.is_empty()))
    }

    /// Makes the move with this number. The host then gives it the percepts that follow, and has it settle.
    ///
    /// Gives false, and leaves the agent of no use, if the host has passed over every plan that applies.
    pub fn make_move(&mut self, host: &mut dyn Host<S>, number: u32) -> Result<bool> {
        self.fuel = self.terms.image().limit(Limit::Work);
        let leaf = self.leaves().nth(number as usize);
        let event =
            (number as usize).checked_sub(self.leaves().count()).and_then(|number| self.open_events().nth(number));
        self.carry_out(host, leaf, event)?;
        Ok(!self.has_skipped)
    }

    /// Whether something has arrived since it settled.
    pub fn has_arrivals(&self) -> bool {
        let agenda = &self.roots.agenda;
        let has_news = !(agenda.dirty.is_empty() && agenda.mail.is_empty() && agenda.percepts.is_empty());
        has_news
            || !self.station(Station::Answered).is_empty()
            || !self.station(Station::Woken).is_empty()
            || self.scope_has_ended
            || self.phase == Phase::Step
    }

    /// Takes in percepts, mail, finished actions and deadlines, and does all that follows by force.
    pub fn settle_fully(&mut self, host: &mut dyn Host<S>) -> Result<()> {
        self.fuel = self.terms.image().limit(Limit::Work);
        self.carry_out(host, None, None)?;
        loop {
            self.has_due_timer = self.next_deadline().is_some_and(|deadline| deadline <= host.now());
            self.turn_is_over = true;
            let has_fuel = self.sense(host)? && self.settle(host, Settling::GoalConditions)?;
            self.phase = Phase::Sense;
            if !has_fuel {
                return Err(Limit::Work.into());
            }
            self.admit(host)?;
            if !self.station(Station::Answered).is_empty() {
                self.admit_answered(host)?;
            } else if !self.has_arrivals() {
                let leaf = self.leaves().find(|&leaf| self.is_forced(leaf));
                let event = if leaf.is_none() { self.unhandled_change()? } else { None };
                if leaf.is_none() && event.is_none() {
                    return self.come_to_rest();
                }
                self.carry_out(host, leaf, event)?;
            }
        }
    }

    /// Forgets what no later move depends on, so that copies are small and more states are equal.
    fn come_to_rest(&mut self) -> Result<()> {
        for station in [Station::Ready, Station::Parked] {
            self.sort_by_place(station);
        }
        (self.roots.search, self.roots.selection, self.terms.trail) = Default::default();
        self.terms.heap.keep_small();
        self.collect_garbage()
    }

    /// Orders a station by where each intention is in the code, since any may go next.
    fn sort_by_place(&mut self, station: Station) {
        let mut next = self.station(station).first();
        while next.is_some() {
            let (intention, mut previous) = (next, Ref::<Intention>::new(self[next].links.previous));
            next = self.terms.heap.next(intention);
            let place =
                |intention: Ref<Intention>| Some(self[intention].top).filter(Ref::is_some).map(|top| self[top].pc);
            while previous.is_some() && place(previous) > place(intention) {
                previous = Ref::new(self[previous].links.previous);
            }
            let list = &mut self.roots.agenda.stations[station as usize];
            list.remove(&mut self.terms.heap, intention);
            list.insert(&mut self.terms.heap, previous, intention);
        }
    }

    /// Whether the next step of a leaf only passes on what has been decided.
    pub(super) fn is_forced(&self, leaf: Ref<Intention>) -> bool {
        let top = self[self[leaf].top];
        let op = Op::from_number(self.code_in(top.environment, top.pc) & 0xff);
        op.is_some_and(Op::is_forced)
    }

    /// A belief event that no plan is about.
    fn unhandled_change(&mut self) -> Result<Option<Ref<Event>>> {
        for position in 0.. {
            let Some(event) = self.open_events().nth(position) else { break };
            let record = self[event];
            if record.trigger().is_belief()
                && !self.has_plans(record.trigger(), self.event_subject(event), record.scope)?
            {
                return Ok(Some(event));
            }
        }
        Ok(None)
    }

    /// Runs the step of a leaf, or the selection for an event, or else what is under way.
    fn carry_out(
        &mut self,
        host: &mut dyn Host<S>,
        leaf: Option<Ref<Intention>>,
        event: Option<Ref<Event>>,
    ) -> Result<()> {
        // With this set no intention is alone, so each goes back to the queues after one step.
        (self.turn_is_over, self.has_skipped) = (true, false);
        let mut has_fuel = true;
        if let Some(leaf) = leaf {
            self.lift(leaf);
            self.take_up(leaf);
            self.phase = Phase::Step;
        } else if let Some(event) = event {
            has_fuel = self.take_event(host, event)?;
        }
        while has_fuel {
            has_fuel = match self.phase {
                Phase::Select | Phase::Step => self.search(host)?,
                Phase::Gap => self.close_gap(host)?,
                _ => {
                    self.phase = Phase::Sense;
                    return Ok(());
                }
            };
        }
        Err(Limit::Work.into())
    }

    /// Asks the host whether to take the present candidate, which applies, or to look for another.
    #[inline(never)]
    pub(super) fn offer(&mut self, host: &mut dyn Host<S>) -> Result<Flow> {
        self.has_skipped = self.uses(feature::OPEN_CHOICES) && host.choose_alternative(2)? == 1;
        Ok(if self.has_skipped { Flow::Mismatch } else { Flow::Go })
    }
}
