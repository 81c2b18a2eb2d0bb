//! Where a system meets its world: before and after each turn, at an action, and at an alarm.

use std::sync::Arc;

use conatus_engine::{ActionId, Outcome, Package, Style, Verdict, Word, detail};

use super::{Key, NAME, News, World, outcome_of};
use crate::explore::Obstacle;
use crate::observer::{Line, Observer};
use crate::probe::{Fate, Probe};
use crate::roster::Seat;
use crate::schedule::Alarm;
use crate::system::{Ending, System};
use crate::traces::Script;
use crate::{Agent, Terms};

/// The exit status of a run whose world cannot go on. It is that of any other limit.
const STUCK_STATUS: u8 = 3;

impl World {
    /// Reports the fault, if there is one.
    pub(crate) fn attend<T>(&mut self, operation: impl FnOnce(&mut World) -> conatus_engine::Result<T>) -> Option<T> {
        operation(self).map_err(|fault| self.note(fault)).ok()
    }
}

impl System {
    /// Tells an agent what has changed of its percepts.
    #[inline]
    pub(crate) fn perceive_world(&mut self, seat: Seat, agent: &mut Agent) {
        if self.world.is_some() {
            let now = self.world_time();
            self.world.as_mut().map(|world| world.attend(|world| world.show(seat, agent, now)));
        }
    }

    /// Starts the first of an agent's waiting actions that now can, and gives how it went.
    pub(crate) fn start_waiting(&mut self, seat: Seat, agent: &mut Agent) -> Option<(ActionId, Outcome)> {
        let (now, name) = (self.world_time(), &*self.roster[seat].name);
        self.world.as_mut()?.start_waiting((seat, name), agent, now)
    }

    /// Ends the duration of one action, in a directed system.
    pub(crate) fn finish_in_world(&mut self, name: &str, id: ActionId) {
        self.world.as_mut().map(|world| world.attend(|world| world.hasten(name, id).and_then(|_| world.run(0))));
    }

    /// Has the world carry out an action, or a stub if the run has those and the world has no clause for it.
    pub(crate) fn act_in_world(
        &mut self,
        seat: Seat,
        terms: &mut Terms,
        action: Word,
        id: ActionId,
        observer: &mut dyn Observer,
    ) -> Outcome {
        let (now, name) = (self.world_time(), &*self.roster[seat].name);
        let Ok(package) = terms.export(action, |_, parcel| Package::new(parcel)) else {
            return Outcome::failure(terms, "the action is too large, or is cyclic");
        };
        if let Some(probe) = self.probe.as_ref().filter(|_| package.has_ticket()) {
            // A world may do anything with an identifier that it is given, so this counts as reading it.
            probe.notes().details |= detail::MESSAGE_NUMBERS;
        }
        if self.options.stubs_actions && !self.world.as_mut().is_some_and(|world| world.knows(&package)) {
            let text = terms.show(action, Style::Source);
            observer.stubbed(name, text.map_or("an action that is too large to show", |text| terms.text_of(text)));
            self.probe.iter().for_each(|probe| probe.note_deed(terms, action, Some(id), Fate::Done));
            return Outcome::Succeeded;
        }
        let Some(world) = &mut self.world else {
            self.probe.iter().for_each(|probe| probe.note_deed(terms, action, Some(id), Fate::Failed));
            return Outcome::NoEnvironment;
        };
        world.attempt((seat, name), package, id, now, terms)
    }

    pub(crate) fn cancel_in_world(&mut self, seat: Seat, id: ActionId) {
        self.world.as_mut().map(|world| world.attend(|world| world.cancel((seat, &self.roster[seat].name), id)));
    }

    pub(crate) fn leave_world(&mut self, seat: Seat, name: &str) {
        self.world.as_mut().map(|world| world.attend(|world| world.dismiss(seat, name)));
    }

    /// Ends the durations that are over.
    pub(crate) fn advance_world(&mut self) {
        let now = self.world_time();
        self.world.as_mut().map(|world| world.attend(|world| world.run(now)));
    }

    /// Lets one event happen, if any can. Says whether one did.
    pub(crate) fn draw_event(&mut self) -> bool {
        let now = self.world_time();
        let Some(world) = &mut self.world else { return false };
        world.host.now = now;
        world.host.consulted.clear();
        let known = self.probe.as_ref().and_then(|probe| probe.notes().events.clone());
        let events = known.unwrap_or_else(|| world.attend(World::possible_events).unwrap_or_default().into());
        if let Some(mut notes) = self.probe.as_ref().map(Probe::notes) {
            notes.events = (notes.choices.asked() == 0).then(|| Arc::clone(&events));
        }
        if !events.is_empty() {
            let event = &events[world.host.draw(events.len() as u32) as usize];
            world.note_deed(ActionId(0), event, Fate::Done);
            let name = self.is_followed.then(|| world.attend(|world| world.event_name(event)));
            world.host.news.extend(name.flatten().map(News::Happened));
            world.attend(|world| world.happen(event, now));
        }
        !events.is_empty()
    }

    /// Whether a draw that has found no event could find one later, though no fact changes.
    pub(crate) fn may_draw_better(&self) -> bool {
        let Some(world) = self.world.as_ref().filter(|it| it.host.consulted.contains(&Key::ANYTHING)) else {
            return false;
        };
        let (mut world, script) = (world.clone(), Script::default());
        world.follow(script.clone());
        for _ in 0..Obstacle::MOST_CHOICES {
            if world.possible_events().is_ok_and(|events| !events.is_empty()) {
                return true;
            }
            if !script.advance() {
                // Nobody can tell what the clock or a real number will bring, so they alone keep no run going.
                let goes_on = self.schedule.next_alarm().is_some() || self.options.until.is_some();
                return goes_on && (script.reads_clock() || script.refusal().is_some());
            }
        }
        true
    }

    /// Sets the alarm for the next event, unless it is set. The gaps between events are exponential.
    pub(crate) fn plan_event(&mut self) {
        let has_events = self.build.world.as_ref().is_some_and(|shape| shape.has_events);
        if let Some(world) =
            self.world.as_mut().filter(|_| has_events && self.options.event_rate > 0.0 && !self.event.is_planned)
        {
            let now = self.time.now() as f64;
            let since = if self.event.moment + 1.0 > now { self.event.moment } else { now };
            let moment = since - (1.0 - world.host.random.fraction()).ln() / self.options.event_rate;
            self.event = NextEvent { moment, is_planned: true };
            self.schedule.set_alarm(moment.ceil() as u64, Alarm::Event);
        }
    }

    /// Passes on all that the world has to tell.
    pub(crate) fn hear_world(&mut self, observer: &mut dyn Observer) {
        let Some(world) = &mut self.world else { return };
        let (news, deadline) = (world.take_news(), world.next_deadline());
        self.ending = self.ending.or(world.stuck.map(|_| Ending::Stopped { status: STUCK_STATUS }));
        self.schedule.set_world_alarm(deadline);
        for news in news {
            match news {
                News::Concerns(seat) if self.roster.get(seat).is_some() => self.schedule.wake(seat),
                News::Concerns(_) => {}
                News::Printed(text) => {
                    observer.print(Line { agent: NAME, text: &text, is_bare: false, ends_line: true })
                }
                News::Happened(event) => observer.watcher().into_iter().for_each(|watcher| watcher.world_event(&event)),
                News::Incident(incident) => observer.report(incident),
                News::Ended { actor, id, verdict, reason, answer } => {
                    self.probe.iter().for_each(|probe| probe.notes().has_failed_late |= verdict != Verdict::Done);
                    let Some(seat) = self.roster.find(actor.as_bytes()) else { continue };
                    let Some(agent) = self.roster[seat].agent.as_mut() else { continue };
                    match outcome_of(verdict, &reason, answer, agent.terms()) {
                        Ok(outcome) => {
                            agent.finish_action(id, outcome);
                            self.schedule.wake(seat);
                        }
                        Err(fault) => self.give_up_on(seat, fault, observer),
                    }
                }
            }
        }
    }
}

/// When the world's next event is due, in fractions of a tick.
#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct NextEvent {
    moment: f64,
    pub(crate) is_planned: bool,
}
