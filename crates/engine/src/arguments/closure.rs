//! What follows by strict rules. A closure is the literals that have one mark, and the trail takes marks back.

use core::ops::Range;

use super::records::{Argument, Literal};
use super::workspace::{Id, Reasoner, Stack};
use crate::fault::Result;

impl Reasoner<'_> {
    #[inline]
    pub(super) fn holds(&self, literal: Id<Literal>, closure: u32) -> bool {
        self.has(literal, closure | self.inquiry.given)
    }

    /// Whether a closure has the literals at all these addresses.
    #[inline]
    pub(super) fn all_hold(&mut self, mut literals: Range<u32>, closure: u32) -> Result<bool> {
        let start = literals.start;
        let all_hold = literals.all(|address| self.holds(self.at(address), closure));
        self.spend(1 + literals.start - start).map(|()| all_hold)
    }

    /// Sets a mark and notes that on the trail, unless it is set.
    #[inline]
    pub(super) fn trail(&mut self, literal: Id<Literal>, mark: u32) -> Result<()> {
        if self.set(literal, mark) { self.push(Stack::Trail, literal) } else { Ok(()) }
    }

    /// Clears marks from the literals above a height of the trail, and drops them from it.
    pub(super) fn retract(&mut self, height: u32, marks: u32) {
        for position in height..self.height(Stack::Trail) {
            let literal = self.item::<Literal>(Stack::Trail, position);
            self[literal].marks &= !marks;
        }
        self.truncate(Stack::Trail, height);
    }

    /// Adds a literal and its strict consequences to a closure, and says whether none of them contradicts it.
    pub(super) fn assume(&mut self, literal: Id<Literal>, closure: u32) -> Result<bool> {
        self.spend(1)?;
        let (mut position, mut is_consistent) = (self.height(Stack::Trail), true);
        if !self.holds(literal, closure) {
            self.trail(literal, closure)?;
        }
        while position < self.height(Stack::Trail) {
            let literal = self.item(Stack::Trail, position);
            is_consistent &= !self.is_opposed(literal, closure | self.inquiry.given);
            let mut uses = self[literal].uses;
            while let Some(rule) = self.next(&mut uses) {
                if self.all_hold(self.premises(rule), closure)? && !self.holds(self.head(rule), closure) {
                    self.trail(self.head(rule), closure)?;
                }
            }
            position += 1;
        }
        Ok(is_consistent)
    }

    /// Adds all that follows from an argument. Each of its rules fires, so their heads stand for them.
    pub(super) fn assume_argument(&mut self, argument: Id<Argument>, closure: u32) -> Result<bool> {
        let mut rules = self.support(argument);
        rules.try_fold(true, |so_far, address| Ok(self.assume(self.head(self.at(address)), closure)? && so_far))
    }
}
