//! Where an argument can be attacked, and whether an attack defeats it.

use core::cmp::Ordering;

use bytemuck::{Pod, Zeroable};

use super::dialectics::Defeat;
use super::records::{Argument, Case, Link, Literal, mark};
use super::workspace::{Id, Reasoner, Stack};
use crate::fault::Result;

const ASSUMED: u32 = mark::SPARE[0];
/// Strict rules lead there from the literal whose rivals are wanted.
const AHEAD: u32 = mark::SPARE[1];
/// Strict rules lead from there to a contradiction that lies ahead.
const CANDIDATE: u32 = mark::SPARE[2];

/// A literal whose arguments attack some argument.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Threat {
    pub(super) rival: Id<Literal>,
    pub(super) next: Id<Threat>,
    points: Id<Point>,
    /// 1 if the argument rests on `not` the rival.
    is_assumed_false: u32,
}

/// A consequence of an argument that a rival disagrees with.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Point {
    literal: Id<Literal>,
    /// The disagreement sub-arguments, once they have been needed.
    parts: Id<Link>,
    next: Id<Point>,
}

impl Reasoner<'_> {
    /// The first of the threats to an argument. No two have the same rival.
    pub(super) fn threats(&mut self, argument: Id<Argument>) -> Result<Id<Threat>> {
        if self[argument].flags & Argument::EXAMINED != 0 {
            return Ok(self[argument].threats);
        }
        self[argument].flags |= Argument::EXAMINED;
        let height = self.height(Stack::Trail);
        self.assume_argument(argument, ASSUMED)?;
        self.truncate(Stack::Values, 0);
        for position in height..self.height(Stack::Trail) {
            self.push(Stack::Values, self.item::<Literal>(Stack::Trail, position))?;
        }
        self.retract(height, ASSUMED);
        while let Some(literal) = self.pop(Stack::Values) {
            let mut rivals = self.rivals(literal)?;
            while let Some(rival) = self.next(&mut rivals) {
                let threat = self.threat_from(rival, argument)?;
                self[threat].points = self.add(Point { literal, parts: Id::NONE, next: self[threat].points })?;
            }
        }
        for rule in self.support(argument) {
            for assumption in self.assumptions(self.at(rule)) {
                let threat = self.threat_from(self.at(assumption), argument)?;
                self[threat].is_assumed_false = 1;
            }
        }
        let mut threats = self[argument].threats;
        while let Some(Threat { rival, next, .. }) = threats.get().map(|threat| self[threat]) {
            (self[rival].slots[1], threats) = (0, next);
        }
        Ok(self[argument].threats)
    }

    /// While the threats to an argument are gathered, each is in the second slot of its rival.
    fn threat_from(&mut self, rival: Id<Literal>, argument: Id<Argument>) -> Result<Id<Threat>> {
        self.spend(1)?;
        if self[rival].slots[1] == 0 {
            self[argument].threats = self.add(Threat { rival, next: self[argument].threats, ..Threat::zeroed() })?;
            self[rival].slots[1] = self[argument].threats.0;
        }
        Ok(Id::new(self[rival].slots[1]))
    }

    /// The literals outside the strict part that disagree with a consequence of an argument.
    fn rivals(&mut self, literal: Id<Literal>) -> Result<Id<Link>> {
        if !self.has(literal, mark::CONTESTED) {
            return Ok(Id::NONE);
        }
        let case = self.case(literal)?;
        if self[case].flags & Case::HAS_RIVALS == 0 {
            self[case].flags |= Case::HAS_RIVALS;
            let height = self.height(Stack::Trail);
            self.assume(literal, ASSUMED)?;
            for position in self.trail_candidates(literal)? {
                let (candidate, top) = (self.item(Stack::Trail, position), self.height(Stack::Trail));
                if !self.assume(candidate, ASSUMED)? {
                    self[case].rivals = self.link(candidate, self[case].rivals)?;
                }
                self.retract(top, ASSUMED);
            }
            self.retract(height, ASSUMED | AHEAD | CANDIDATE);
        }
        Ok(self[case].rivals)
    }

    /// Walks forward to each contradiction that a literal could add to, and back to all else that could.
    /// Gives the positions of those on the trail.
    fn trail_candidates(&mut self, literal: Id<Literal>) -> Result<core::ops::Range<u32>> {
        let ahead = self.height(Stack::Trail);
        self.trail(literal, AHEAD)?;
        let mut position = ahead;
        while position < self.height(Stack::Trail) {
            let mut uses = self[self.item::<Literal>(Stack::Trail, position)].uses;
            while let Some(rule) = self.next(&mut uses) {
                self.spend(1)?;
                if self.has(self.head(rule), mark::CONTESTED) {
                    self.trail(self.head(rule), AHEAD)?;
                }
            }
            position += 1;
        }
        let candidates = position;
        for position in ahead..candidates {
            let literal = self.item(Stack::Trail, position);
            if self.is_opposed(literal, mark::DERIVABLE) {
                self.nominate(literal)?;
                self.nominate(self[literal].complement)?;
            }
        }
        while position < self.height(Stack::Trail) {
            let mut rules = self[self.item::<Literal>(Stack::Trail, position)].strict_rules;
            while let Some(rule) = rules.get() {
                self.premises(rule).try_for_each(|address| self.nominate(self.at(address)))?;
                rules = Id::new(self[rule].others);
            }
            position += 1;
        }
        Ok(candidates..position)
    }

    fn nominate(&mut self, literal: Id<Literal>) -> Result<()> {
        self.spend(1)?;
        if self.holds(literal, ASSUMED) { Ok(()) } else { self.trail(literal, CANDIDATE) }
    }

    /// How an argument for the rival of a threat defeats the threatened one, if it does.
    pub(super) fn defeat(
        &mut self,
        attacker: Id<Argument>,
        target: Id<Argument>,
        threat: Id<Threat>,
    ) -> Result<Option<Defeat>> {
        let Threat { rival, mut points, is_assumed_false, .. } = self[threat];
        let mut defeat = Defeat { assumption: (is_assumed_false == 1).then_some(rival), proper: None, blocking: None };
        while let Some(point) = points.get() {
            let Point { literal, mut parts, next } = self[point];
            if parts == Id::NONE {
                parts = self.parts_for(target, literal)?;
                self[point].parts = parts;
            }
            while let Some(part) = self.next(&mut parts) {
                match self.compare(attacker, part)? {
                    Ordering::Greater => defeat.proper = Some(literal),
                    Ordering::Equal => defeat.blocking = Some(literal),
                    Ordering::Less => {}
                }
            }
            points = next;
        }
        Ok((defeat.is_proper() || defeat.blocking.is_some()).then_some(defeat))
    }
}
