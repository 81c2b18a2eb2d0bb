//! Merging minds that differ only in bookkeeping.
//!
//! An agent that has not started, one that is about to act, and one whose action waits are alike if nothing can come
//! between them. So each turn that nobody could notice or disturb is taken at once, up to its action. And a percept
//! that the agent does not react to is left out of its mind, as it will perceive afresh before it looks.

use conatus_engine::{Needs, Package, Parts, Result, Turn, Word};
use rustc_hash::FxHashSet;

use super::assumptions::{Finding, Habits, Lookahead};
use super::catalogue::Keyed;
use super::memo::Operation;
use super::mind::{Mind, encode, seat_mind, unseat_mind};
use super::study::{Listener, Study};
use crate::Agent;
use crate::choices::Choices;
use crate::directed::Happening;
use crate::probe::{Fate, Notes};
use crate::roster::Seat;
use crate::system::System;
use crate::world::{Key, as_beliefs};

/// How many turns an agent takes ahead at most, and how many outcomes one may have.
const MOST_THOUGHTS: u32 = 32;
const MOST_OUTCOMES: usize = 64;

/// One outcome of a turn that nobody could notice.
struct Thought {
    mind: Mind,
    notes: Notes,
    listener: Listener,
}

fn predicate_of(agent: &mut Agent, percept: &Package) -> Result<u32> {
    let terms = agent.terms();
    let percept = terms.import(percept.parcel())?;
    Ok(Key::predicate_of(terms, Some(terms.core(percept))))
}

/// Whether the beliefs like these percepts are just what the mind has perceived. If a program has added to them or
/// taken from them, a percept that comes and goes leaves them otherwise than one that is missed.
fn has_only_percepts(mind: &Mind, agent: &mut Agent, percepts: &[&Package]) -> Result<bool> {
    if percepts.is_empty() {
        return Ok(true);
    }
    let terms = agent.terms();
    let beliefs = as_beliefs(terms, &mind.percepts)?;
    let beliefs = beliefs.iter().map(|belief| terms.import(belief.parcel())).collect::<Result<Vec<_>>>()?;
    let (beliefs, mut seen) = (terms.list(&beliefs).and_then(|list| terms.sorted(list, false))?, FxHashSet::default());
    for percept in percepts {
        let terms = agent.terms();
        let literal = terms.import(percept.parcel())?;
        let Parts { core, negated, namespace, .. } = terms.parts(literal);
        let names = [terms.functor(core), namespace].map(|name| terms.text_of(name).to_owned());
        if seen.insert((names, negated, terms.arguments(core).len())) && !agent.has_only(literal, beliefs)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Leaves out the percepts that neither the agent nor a query would miss.
fn forget_percepts(mind: &mut Mind, habits: &Habits) -> Result<()> {
    // Perceiving one again may take a cycle, and would have the guards tested before a waiting action starts.
    if habits.is_short_of_fuel || mind.blocked.iter().any(|&(id, _)| mind.agent.is_guarded(id)) {
        return Ok(());
    }
    let mut annotated = FxHashSet::default();
    for percept in &mind.percepts {
        let literal = mind.agent.terms().import(percept.parcel())?;
        if mind.agent.terms().parts(literal).annotations != Word::NIL {
            annotated.insert(predicate_of(&mut mind.agent, percept)?);
        }
    }
    let (mut places, mut literals) = (Vec::new(), Vec::new());
    for (place, percept) in mind.percepts.iter().enumerate() {
        let predicate = predicate_of(&mut mind.agent, percept)?;
        // A percept with annotations may keep the belief when this one vanishes.
        if !habits.is_observed(predicate) && !annotated.contains(&predicate) {
            places.push(place);
            literals.push(mind.agent.terms().import(percept.parcel())?);
        }
    }
    let mut is_kept = vec![true; mind.percepts.len()];
    for (place, is_forgotten) in places.into_iter().zip(mind.agent.forget_percepts(&literals)?) {
        is_kept[place] = !is_forgotten;
    }
    let mut is_kept = is_kept.into_iter();
    mind.percepts.retain(|_| is_kept.next() == Some(true));
    Ok(())
}

/// Agents overrun a tick only while a deadline is pending, so a turn that may end the last one must keep its place.
fn ends_last_deadline(mind: &mut Mind, outcomes: &mut [Thought]) -> Result<bool> {
    let mut later = outcomes.iter_mut().map(|thought| thought.mind.awaits_time());
    Ok(mind.awaits_time()? && later.try_fold(false, |ends, awaits| awaits.map(|awaits| ends || !awaits))?)
}

/// Bytes that are equal for two minds whose next turns have the same choices and outcomes.
fn encode_outcomes(outcomes: Vec<Thought>, habits: &Habits, details: u8) -> Result<Vec<u8>> {
    let mut key = vec![u8::MAX];
    for Thought { mut mind, notes, .. } in outcomes {
        forget_percepts(&mut mind, habits)?;
        let outcome = encode(&mut mind, details)?;
        let lengths = [outcome.len(), notes.choices.answers().len()].map(|length| length as u32);
        key.extend(lengths.into_iter().chain(notes.choices.answers()).flat_map(u32::to_le_bytes).chain(outcome));
    }
    Ok(key)
}

impl<'a> Study<'a> {
    fn habits(&self, program: u32) -> &'a Habits {
        self.space.assumptions.of(program)
    }

    /// Runs something that is no part of the move, and gives its notes.
    pub(super) fn aside<T>(&mut self, notes: Notes, run: impl FnOnce() -> T) -> (T, Notes) {
        let outer = self.probe.replace(notes);
        let result = run();
        let mut notes = self.probe.replace(outer);
        self.read_notes(&mut notes);
        (result, notes)
    }

    /// Whether an agent would react to what it has yet to perceive, and whether a query or a later turn could notice.
    fn look_around(&mut self, system: &mut System, seat: Seat, mind: &Mind) -> Result<(bool, bool)> {
        let (name, program) = (system.roster[seat].name.clone(), system.roster[seat].birth.program);
        let Some(world) = &mut system.world else { return Ok((false, false)) };
        let ((percepts, has_fault), notes) = self.aside(Notes::default(), || world.percepts_of(&name));
        let (mut agent, mut all) = (mind.agent.clone(), FxHashSet::default());
        let (mut reacts, mut is_noticed) = (false, notes.choices.answers().len() > 0 || notes.refusal.is_some());
        let (now, before) = (FxHashSet::from_iter(&percepts), FxHashSet::from_iter(&mind.percepts));
        let changed = Vec::from_iter(now.symmetric_difference(&before).copied());
        let may_lack_room = !changed.is_empty() && super::memory_limit(&self.space.build).is_some();
        is_noticed |= has_fault || may_lack_room || !has_only_percepts(mind, &mut agent, &changed)?;
        for percept in changed {
            let literal = agent.terms().import(percept.parcel())?;
            reacts |= agent.heeds(literal)?;
            is_noticed |= self.habits(program).is_observed(predicate_of(&mut agent, percept)?);
        }
        for percept in percepts {
            all.insert((predicate_of(&mut agent, &percept)?, percept));
        }
        self.lesson.findings.push((program, Finding::Perceives(name, all)));
        Ok((reacts, is_noticed))
    }

    /// Before a turn: tests that nothing has come between which taking turns ahead took for granted.
    pub(super) fn test_assumptions(&mut self, engine: &Agent, seat: Seat, mind: &Mind) -> Result<()> {
        let program = self.space.catalogue.society(self.state).roster[seat].birth.program;
        let lookahead = self.habits(program).lookahead;
        if lookahead == Lookahead::Never {
            return Ok(());
        }
        if self.look_around(&mut self.stage(engine.clone(), mind.now), seat, mind)? != (false, false) {
            self.lesson.findings.push((program, Finding::AtMost(Lookahead::Never)));
        }
        let mut options = usize::from(mind.has_work());
        if lookahead == Lookahead::Always && options + mind.blocked.len() > 1 {
            let name = self.name_of(seat).clone();
            for &(id, _) in &mind.blocked {
                let Some(mut world) = self.stage(engine.clone(), mind.now).world else { break };
                world.seat(seat, &[], mind.blocked.clone());
                let attempt = || world.try_waiting((seat, &name), id, &mut mind.agent.clone(), 0);
                let (starts, notes) = self.aside(Notes::default(), attempt);
                options += usize::from(starts.is_some() || notes.choices.answers().len() > 0);
            }
            self.lesson.findings.extend((options > 1).then_some((program, Finding::AtMost(Lookahead::WhileFree))));
        }
        Ok(())
    }

    /// After a turn: notes what it shows of the agent's program.
    pub(super) fn note_turn(&mut self, program: u32, mind: &Mind, notes: &Notes) {
        // Minds that are merged may need other amounts of fuel to get to the same point.
        if !mind.agent.has_fuel_to_spare() {
            self.lesson.findings.push((program, Finding::ShortOfFuel));
        } else if !notes.writes.is_empty() || !notes.cancelled.is_empty() || !mind.agent.has_separate_intentions() {
            self.lesson.findings.push((program, Finding::AtMost(Lookahead::WhileFree)));
        }
    }

    /// Brings a mind into its normal form, and gives the number of turns that this took.
    pub(super) fn settle(
        &mut self,
        system: &mut System,
        seat: Seat,
        mut mind: Mind,
        is_new: bool,
    ) -> Result<(Keyed<Box<Mind>>, u32)> {
        let program = system.roster[seat].birth.program;
        let (habits, mut thoughts, mut key) = (self.habits(program), 0, Vec::new());
        let (details, mut needs) = (self.space.assumptions.details, self.measure(system, seat, &mut mind)?);
        while thoughts < MOST_THOUGHTS && key.is_empty() {
            let lookahead = if mind.agent.is_acting() { Lookahead::Always } else { Lookahead::WhileFree };
            if lookahead > habits.lookahead || !self.may_think(system, seat, &mut mind, is_new && thoughts == 0)? {
                break;
            }
            let Some(mut outcomes) = self.think(system, seat, &mind) else { break };
            if outcomes.len() > 1 && lookahead == Lookahead::Always {
                break;
            }
            // A deadline that has just come ends within a round.
            let has_just_come =
                thoughts == 0 && matches!(self.operation, Operation::Age(..)) && mind.delay() == Some(0);
            if !has_just_come && ends_last_deadline(&mut mind, &mut outcomes)? {
                break;
            }
            for Thought { mind, notes, .. } in &mut outcomes {
                self.note_turn(program, mind, notes);
                needs = needs.max(self.measure(system, seat, mind)?);
                self.lesson
                    .findings
                    .push((program, Finding::Used(lookahead, [&notes.reads[..], &notes.writes].concat())));
            }
            if outcomes.len() > 1 {
                // To choose now would multiply states. But minds with the same choices and outcomes are alike.
                key = encode_outcomes(outcomes, habits, details)?;
            } else if let Some(thought) = outcomes.pop() {
                self.listener.incidents.extend(thought.listener.incidents);
                (mind, thoughts) = (thought.mind, thoughts + 1);
            }
        }
        if habits.lookahead == Lookahead::Always && mind.agent.line_up_actions() {
            self.lesson.findings.push((program, Finding::Used(Lookahead::Always, Vec::new())));
        }
        forget_percepts(&mut mind, habits)?;
        let own = encode(&mut mind, details)?;
        self.check_nearness(needs, own.len());
        if key.is_empty() {
            key = own;
        } else {
            // Until the turn has been taken, its own deadline says whether agents can overrun a tick.
            key.extend(mind.delay().unwrap_or(u64::MAX).to_le_bytes().into_iter().chain([mind.is_timing.into()]));
        }
        let bytes = mind.agent.compact()? + 64 * (mind.percepts.len() + mind.blocked.len());
        if self.space.options.measures_needs {
            // What the encoding leaves out can add up.
            key.extend(mind.agent.heap_words().to_le_bytes());
        }
        Ok((Keyed { key: key.into(), part: Box::new(mind), bytes }, thoughts))
    }

    fn measure(&mut self, system: &System, seat: Seat, mind: &mut Mind) -> Result<Needs> {
        if !self.space.options.measures_needs {
            return Ok(Needs::default());
        }
        let (name, needs) = (&system.roster[seat].name, mind.agent.take_needs()?);
        self.check_memory(name, needs);
        self.lesson.needs.push((name.clone(), needs));
        Ok(needs)
    }

    /// A new agent reacts to its first percepts in any case, so those do not count as coming between.
    fn may_think(&mut self, system: &mut System, seat: Seat, mind: &mut Mind, is_new: bool) -> Result<bool> {
        if !mind.has_work() || !mind.agent.is_between_cycles() || system.ending.is_some() || mind.agent.is_watching()? {
            return Ok(false);
        }
        let (reacts, is_noticed) = self.look_around(system, seat, mind)?;
        Ok(!is_noticed && (is_new || !reacts))
    }

    /// Each outcome of a mind's next turn, unless one could be noticed or disturbed.
    fn think(&mut self, system: &mut System, seat: Seat, mind: &Mind) -> Option<Vec<Thought>> {
        let happening = Happening::Think(system.roster[seat].name.to_string());
        let habits = self.habits(system.roster[seat].birth.program);
        // A turn that has no room to go on would take its agent out of the system.
        let mut trial =
            System::empty(system.build.clone(), system.options.clone(), system.world.take(), system.probe.clone());
        trial.roster = system.roster.without_agents();
        trial.roster.all_seats().for_each(|seat| trial.schedule.admit(seat));
        trial.time.set(mind.now);
        let (mut choices, mut outcomes) = (Choices::default(), Vec::new());
        let outcomes = loop {
            seat_mind(&mut trial, seat, mind.clone());
            let (notes, mut listener) =
                (Notes { choices, tickets: Some(Vec::new()), ..Notes::default() }, Listener::default());
            let (turn, mut notes) = self.aside(notes, || trial.let_happen(&happening, &mut listener));
            let is_held = notes.deeds.iter().any(|deed| deed.fate == Fate::Held);
            let is_hidden = (is_held || turn == Some(Turn::Idle))
                && notes.deeds.iter().all(|deed| deed.fate == Fate::Held)
                && !(notes.is_shared || notes.has_taken_ticket || notes.refusal.is_some() || listener.has_overflowed)
                && !notes.has_sent
                && notes.cancelled.is_empty()
                && !notes.reads.iter().chain(&notes.writes).any(|&predicate| habits.may_change(predicate))
                && !notes.writes.iter().any(|&predicate| habits.is_observed(predicate));
            let Some(mind) = unseat_mind(&mut trial, seat, mind.now).filter(|_| is_hidden) else { break None };
            let answers: Vec<_> = notes.choices.answers().collect();
            choices = std::mem::replace(&mut notes.choices, Choices::given(&answers));
            outcomes.push(Thought { mind, notes, listener });
            match choices.advance() {
                false => break Some(outcomes),
                true if outcomes.len() == MOST_OUTCOMES => break None,
                true => {}
            }
        };
        system.world = trial.world;
        outcomes
    }
}
