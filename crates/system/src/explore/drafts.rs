//! Reading off what a move has changed in a directed system.

use conatus_engine::{Package, Result, Turn, detail};

use super::Obstacle;
use super::assumptions::{Finding, Lookahead};
use super::catalogue::{Job, Keyed, LastStep, Society};
use super::facts::Fact;
use super::memo::Operation;
use super::mind::{Mind, Retries, encode, unseat_mind};
use super::study::Study;
use crate::Agent;
use crate::passage::LAST_TICK;
use crate::probe::{Fate, Notes, Unexplorable};
use crate::roster::Seat;
use crate::system::System;

/// An [`Effect`](super::memo::Effect) whose parts have no numbers yet.
#[derive(Default)]
pub(super) struct Draft {
    pub(super) notes: Notes,
    pub(super) facts: Vec<(Vec<u8>, Fact)>,
    pub(super) minds: Vec<(Seat, Keyed<Box<Mind>>, u32)>,
    pub(super) society: Option<(Keyed<Society>, Vec<Seat>)>,
    pub(super) started: Option<(Keyed<Job>, u64)>,
    pub(super) last_step: LastStep,
    /// Whether it has an action, a message or an event.
    pub(super) acts: bool,
    pub(super) glimpses: Vec<(Seat, Keyed<Box<Mind>>)>,
    pub(super) early_glimpses: usize,
    pub(super) wakes: bool,
}

impl Study<'_> {
    /// An agent is not enabled if it has nothing to do, and if trying its actions and perceiving change nothing.
    pub(super) fn is_step(&self, draft: &Draft) -> bool {
        match self.operation {
            _ if draft.last_step.has_overflowed => true,
            // One whose effects fail is taken back.
            Operation::Event => draft.notes.deeds.iter().any(|event| event.fate == Fate::Done),
            Operation::Turn(seat) => {
                let number = self.state.minds[seat.0 as usize] as usize - 1;
                let old = self.space.catalogue.minds[seat.0 as usize].get_index(number);
                let is_as_before = old.is_some_and(|(key, mind)| {
                    !mind.has_work() && draft.minds.iter().any(|(own, new, _)| *own == seat && new.key == *key)
                });
                draft.acts || draft.notes.is_shared || !is_as_before
            }
            _ => true,
        }
    }

    pub(super) fn read_world(&mut self, system: &mut System, before: &mut Agent, draft: &mut Draft) -> Result<()> {
        let Some(world) = &mut system.world else { return Ok(()) };
        let details = world.engine().terms().take_details_read();
        // The name of a variable in an action can tell the order of its agent's variables.
        self.note_read(details & (detail::MEMOS | detail::VARIABLE_ORDER));
        if details & detail::LONG_COMPARISON != 0 {
            self.lesson
                .obstacle
                .get_or_insert(Obstacle::Unexplorable(Unexplorable::Comparison, draft.notes.last_spot.clone()));
        }
        let changed: indexmap::IndexSet<_> = draft.notes.changed_facts.drain(..).collect();
        draft.wakes = !changed.is_empty();
        for bare in changed {
            let [old, new] = [&mut *before, world.engine()].map(|engine| stored_fact(engine, &bare));
            let (old, new) = (old?, new?);
            if old.as_ref().map(|(key, _)| key) != new.as_ref().map(|(key, _)| key) {
                for ((key, literal), is_initial) in old.into_iter().zip([true]).chain(new.into_iter().zip([false])) {
                    if draft.facts.iter().all(|(other, _)| *other != key) {
                        draft.facts.push((key, Fact { literal, is_initial }));
                    }
                }
            }
        }
        let id = match self.operation {
            Operation::Finish(_, job) => Some(self.space.catalogue.jobs[job as usize].id),
            _ => draft.notes.deeds.iter().find(|deed| deed.fate == Fate::UnderWay).and_then(|deed| deed.id),
        };
        if let (Some(seat), Some(id), Some(delay)) = (self.operation.seat(), id, world.next_deadline()) {
            let (mut engine, mut key) = (world.engine().clone(), seat.0.to_le_bytes().to_vec());
            let actor = engine.terms().atom(self.name_of(seat))?;
            engine.hasten(actor, id, 0);
            engine.encode_agenda(0, &mut key)?;
            let bytes = engine.compact()?;
            let part = Job { engine, facts: Vec::new(), seat, id };
            draft.started = Some((Keyed { key: key.into(), part, bytes }, delay));
        }
        Ok(())
    }

    pub(super) fn read_minds(
        &mut self,
        system: &mut System,
        cast: &[(Seat, &Mind)],
        turn: Option<Turn>,
        draft: &mut Draft,
    ) -> Result<()> {
        let (actor, now) = (self.operation.seat(), system.time.now());
        let old_roster = &self.space.catalogue.society(self.state).roster;
        let present = system.roster.members().filter(|(_, member)| member.agent.is_some());
        let seats: Vec<_> = present.map(|(seat, member)| (seat, member.serial, member.birth.program)).collect();
        for (seat, serial, program) in seats {
            let old = cast.iter().find(|&&(own, _)| own == seat && old_roster[seat].serial == serial);
            let (now, is_resting) = old.map_or((now, false), |(_, mind)| (mind.now, mind.is_resting));
            let Some(mut mind) = self.unseat(system, (seat, program), now, old.map(|(_, mind)| *mind), &draft.notes)
            else {
                continue;
            };
            mind.is_resting = is_resting;
            match self.operation {
                Operation::Age(_, ticks) => {
                    (mind.now, mind.is_resting) = (now.saturating_add(ticks), false);
                    if mind.now > LAST_TICK {
                        self.lesson.obstacle.get_or_insert(Obstacle::EndOfTime);
                    }
                }
                Operation::Wake(_) => mind.note_change(),
                Operation::Deliver(..) => self.lesson.findings.push((program, Finding::AtMost(Lookahead::Never))),
                Operation::Turn(_) if actor == Some(seat) => {
                    mind.is_resting = turn == Some(Turn::OutOfFuel);
                    self.note_turn(program, &mind, &draft.notes);
                }
                _ => {}
            }
            let is_new = old.is_none() || self.operation == Operation::Begin;
            if let Some((_, old)) = old.filter(|_| !is_new && actor != Some(seat)) {
                let details = self.space.assumptions.details;
                let is_same = encode(&mut mind, details)? == encode(&mut Mind::clone(old), details)?;
                // A notice that it ignores now, it may have had a plan for before a turn that was taken ahead.
                if !is_same || draft.notes.has_given_notice {
                    self.lesson.findings.push((program, Finding::AtMost(Lookahead::Never)));
                }
                if is_same {
                    continue;
                }
            }
            let (mind, thoughts) = self.settle(system, seat, mind, is_new)?;
            draft.minds.push((seat, mind, thoughts));
        }
        // With all agents there, each has its mail already. And what an agent sends itself is in its own mind.
        draft.notes.mail.retain(|&(seat, _)| !self.is_whole && Some(seat) != actor);
        Ok(())
    }

    /// Takes a mind out of the system, with what decides when the world next draws for it.
    fn unseat(
        &mut self,
        system: &mut System,
        (seat, program): (Seat, u32),
        now: u64,
        old: Option<&Mind>,
        notes: &Notes,
    ) -> Option<Mind> {
        let has_drawn_condition = self.space.assumptions.of(program).has_drawn_condition;
        let (mut has_drawn, mut retries) = match old.filter(|_| self.operation != Operation::Begin) {
            Some(old) => (old.awaits_waking, old.retries),
            None => (false, Retries { are_skipped: has_drawn_condition, awaits_change: false }),
        };
        if self.operation == Operation::Turn(seat) && old.is_some() {
            has_drawn = notes.has_drawn_percept || notes.has_lost_draw;
            self.lesson.findings.extend(notes.has_lost_draw.then_some((program, Finding::DrawnCondition)));
            if let Some(world) = system.world.as_ref().filter(|_| has_drawn_condition) {
                // A turn that has spent its fuel on guards has not used up the retry that a run may still have had.
                let is_cut_short = !notes.cancelled.is_empty() && system.schedule.is_resting(seat);
                retries.are_skipped = !world.is_retrying(seat) && !is_cut_short;
                retries.awaits_change |= notes.deeds.iter().any(|deed| deed.fate == Fate::Waits);
            }
        }
        let awaits_waking = has_drawn && system.schedule.is_idle(seat);
        Some(Mind { awaits_waking, retries, ..unseat_mind(system, seat, now)? })
    }

    pub(super) fn read_society(&self, system: System, mut now: u64, draft: &mut Draft) {
        if let Operation::AgeNotices(ticks) = self.operation {
            now += ticks;
        }
        let notices = system.schedule.notices().map(|(tick, notice)| (tick.saturating_sub(now), notice)).collect();
        let (seats, is_stopped) = (system.roster.all_seats().count(), system.ending.is_some());
        let society =
            Society { roster: system.roster.without_agents(), seats, directory: system.directory, notices, is_stopped };
        let left = self.space.catalogue.society(self.state).roster.left_by(&society.roster);
        draft.society =
            Some((Keyed { key: society.key(self.space.assumptions.details), bytes: 256 * seats, part: society }, left));
    }
}

fn stored_fact(engine: &mut Agent, bare: &Package) -> Result<Option<(Vec<u8>, Package)>> {
    let bare = engine.terms().import(bare.parcel())?;
    let Some(fact) = engine.fact_like(bare)? else { return Ok(None) };
    Ok(Some((engine.encode_term(fact)?, engine.terms().export(fact, |_, parcel| Package::new(parcel))?)))
}
