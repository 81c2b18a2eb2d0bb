//! Which of two arguments is better: by generalized specificity, or by declared priorities.
//!
//! X is at least as specific as Y unless some set H activates X non-trivially and does not activate Y. The activation
//! sets of an argument multiply with its premises, so this searches for what H leaves out instead. To keep a literal
//! from following, H must leave it out, and for each rule that gives it keep one premise from following. That is done
//! for Y's claim under Y and the strict rules, and for X's claim under the strict rules alone. H is all the rest, and
//! it remains to see whether it activates X. Without strict rules, each attempt is one path through Y.

use core::cmp::Ordering;

use bytemuck::{Pod, Zeroable};

use super::records::{Argument, Link, Literal, Rule, mark};
use super::theory::Field;
use super::workspace::{Id, Keyed, Reasoner, Stack};
use crate::fault::Result;

/// It does not follow from H with Y, and so not without Y either.
const DENIED: u32 = mark::SPARE[0];
/// It does not follow from H by strict rules.
const WITHHELD: u32 = mark::SPARE[1];
/// It is left out of H, and follows from H with X.
const REGAINED: u32 = mark::SPARE[2];

/// A rule that must not fire, and the premise that is to stop it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Cut {
    /// The position of its head among the literals that are left out.
    position: u32,
    rule: Id<Rule>,
    premise: u32,
    /// How many literals were left out before.
    height: u32,
}

/// A literal that H leaves out, and the mark that says why. These are on the task stack.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Omission(Id<Literal>, u32);

impl Reasoner<'_> {
    /// `Greater` if the first is better, `Less` if the second is, and otherwise `Equal`.
    pub(super) fn compare(&mut self, first: Id<Argument>, second: Id<Argument>) -> Result<Ordering> {
        let (low, high) = if first.0 < second.0 { (first, second) } else { (second, first) };
        self.push(Stack::Key, [low.0, high.0])?;
        let (known, is_new) = self.intern::<i32>(Keyed::Comparison)?;
        if is_new {
            self[known] = i32::from(self.prevails(low, high)?) - i32::from(self.prevails(high, low)?);
        }
        Ok(if low == first { self[known].cmp(&0) } else { 0.cmp(&self[known]) })
    }

    /// Whether X has a rule that outranks one of Y, or is at least as specific as Y.
    fn prevails(&mut self, x: Id<Argument>, y: Id<Argument>) -> Result<bool> {
        self.spend((self.support(x).len() + self.support(y).len()) as u32)?;
        self.lay_out(x, 0, true);
        self.lay_out(y, 1, true);
        let prevails = match self.theory.field(Field::UsesPriorities) {
            0 => !self.can_activate_alone(self.claim(x), self.claim(y))?,
            _ => self.outranks(x)?,
        };
        self.lay_out(x, 0, false);
        self.lay_out(y, 1, false);
        Ok(prevails)
    }

    fn outranks(&mut self, x: Id<Argument>) -> Result<bool> {
        for address in self.support(x) {
            let mut outranked = Id::<Link>::new(self[self.at::<Rule>(address)].others);
            while let Some(rule) = self.next(&mut outranked) {
                self.spend(1)?;
                if self[self.head(rule)].slots[1] == rule.0 {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Whether some set activates X non-trivially, and does not activate Y.
    fn can_activate_alone(&mut self, x: Id<Literal>, y: Id<Literal>) -> Result<bool> {
        self.truncate(Stack::Values, 0);
        self.leave_out(Omission(y, DENIED))?;
        self.leave_out(Omission(x, WITHHELD))?;
        let mut next = self.next_cut(0, Id::NONE)?;
        let is_found = loop {
            match next {
                // Leaving out more never helps X, so a choice is worth making only while X is still activated.
                Some(cut) if self.premises(cut.rule).len() == 1 || self.is_activated(x)? => {
                    self.push(Stack::Values, cut)?;
                }
                None if self.is_activated(x)? => break true,
                _ => {}
            }
            let Some(cut) = self.cut_next_premise()? else { break false };
            next = self.next_cut(cut.position, cut.rule)?;
        };
        self.restore(0);
        Ok(is_found)
    }

    fn omissions(&self) -> u32 {
        self.height(Stack::Tasks) / 2
    }

    fn omission(&self, position: u32) -> Omission {
        self[Id::new(self.span(Stack::Tasks).start + 2 * position)]
    }

    fn leave_out(&mut self, omission: Omission) -> Result<()> {
        self.set(omission.0, omission.1);
        self.push(Stack::Tasks, omission)
    }

    fn restore(&mut self, height: u32) {
        for position in height..self.omissions() {
            let Omission(literal, reason) = self.omission(position);
            self[literal].marks &= !reason;
        }
        self.truncate(Stack::Tasks, 2 * height);
    }

    /// The rule for a literal after another, or the first: the one in a slot, if that is given, and then the strict.
    fn rule_after(&self, literal: Id<Literal>, slot: Option<usize>, last: Id<Rule>) -> Option<Id<Rule>> {
        match last.get() {
            None => slot.and_then(|slot| Id::new(self[literal].slots[slot]).get()).or(self[literal].strict_rules.get()),
            Some(last) if self.is_strict(last) => Id::new(self[last].others).get(),
            Some(_) => self[literal].strict_rules.get(),
        }
    }

    /// The next rule after this one that could still give a literal which is left out.
    fn next_cut(&mut self, from: u32, mut last: Id<Rule>) -> Result<Option<Cut>> {
        for position in from..self.omissions() {
            let Omission(literal, reason) = self.omission(position);
            while let Some(rule) = self.rule_after(literal, (reason == DENIED).then_some(1), last) {
                self.spend(1 + self.premises(rule).len() as u32)?;
                if !self.premises(rule).any(|address| self.has(self.at(address), reason | DENIED)) {
                    return Ok(Some(Cut {
                        position,
                        rule,
                        premise: self.premises(rule).start,
                        height: self.omissions(),
                    }));
                }
                last = rule;
            }
            last = Id::NONE;
        }
        Ok(None)
    }

    /// Goes back to the last cut that has a premise left to try, and leaves that out.
    fn cut_next_premise(&mut self) -> Result<Option<Cut>> {
        while let Some(cut) = self.pop::<Cut>(Stack::Values) {
            self.restore(cut.height);
            if cut.premise < self.premises(cut.rule).end {
                self.push(Stack::Values, Cut { premise: cut.premise + 1, ..cut })?;
                self.leave_out(Omission(self.at(cut.premise), self.omission(cut.position).1))?;
                return Ok(Some(cut));
            }
        }
        Ok(None)
    }

    /// Whether X's claim follows, with X, from all that is not left out.
    fn is_activated(&mut self, claim: Id<Literal>) -> Result<bool> {
        let (height, mut settled) = (self.height(Stack::Trail), None);
        while !self.has(claim, REGAINED)
            && settled.replace(self.height(Stack::Trail)) != Some(self.height(Stack::Trail))
        {
            for position in (0..self.omissions()).rev() {
                let (Omission(literal, _), mut last) = (self.omission(position), Id::NONE);
                self.spend(1)?;
                while let Some(rule) = self.rule_after(literal, Some(0), last).filter(|_| !self.has(literal, REGAINED))
                {
                    self.spend(1 + self.premises(rule).len() as u32)?;
                    let is_available = |premise| self.has(premise, REGAINED) || !self.has(premise, DENIED | WITHHELD);
                    if self.premises(rule).all(|address| is_available(self.at(address))) {
                        self.trail(literal, REGAINED)?;
                    }
                    last = rule;
                }
            }
        }
        let is_activated = self.has(claim, REGAINED);
        self.retract(height, REGAINED);
        Ok(is_activated)
    }
}
