//! The arguments for a literal, found one at a time, as there may be exponentially many and the first often decides.
//!
//! A derivation chooses one rule for each literal that it needs, depth first. That list of choices, on the values
//! stack, is all the state of the search: the next derivation follows it to the last choice that has an alternative.

use super::records::{Argument, Case, Link, Literal, Rule, mark};
use super::workspace::{Id, Keyed, Reasoner, Stack};
use crate::fault::Result;

/// The closure of the argument whose parts are wanted.
const WHOLE: u32 = mark::SPARE[0];
/// The closure of the derivation in hand.
const TRIAL: u32 = mark::SPARE[1];
const CHOSEN: u32 = mark::SPARE[2];
/// It has been chosen, and its premises are being derived.
const UNDER_WAY: u32 = mark::SPARE[3];

/// Which rules a derivation may use.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Among {
    All,
    /// Those that fire in the argument that is laid out in the first slots.
    Whole,
}

impl Reasoner<'_> {
    /// The argument for a claim that comes after another, or the first. The claim is not in the strict part.
    pub(super) fn argument_after(&mut self, claim: Id<Literal>, last: Id<Argument>) -> Result<Option<Id<Argument>>> {
        let case = self.case(claim)?;
        let known = last.get().map_or(self[case].first, |last| self[last].next);
        if known != Id::NONE || self[case].flags & Case::EXHAUSTED != 0 {
            return Ok(known.get());
        }
        self.truncate(Stack::Values, 0);
        let [start, end] = self[case].resume;
        (start..end).try_for_each(|address| self.push(Stack::Values, self.words[address as usize]))?;
        let (mut found, mut has_more) = (None, true);
        while found.is_none() && has_more && self.derive(claim, Among::All)? {
            found = self.argument_of_choices(claim)?.filter(|&argument| self[argument].flags & Argument::LISTED == 0);
            has_more = self.step_back();
        }
        if let Some(argument) = found {
            self[argument].flags |= Argument::LISTED;
            match last.get() {
                Some(last) => self[last].next = argument,
                None => self[case].first = argument,
            }
        }
        let choices = self.keep(Stack::Values)?;
        self[case].flags |= if choices.is_empty() { Case::EXHAUSTED } else { 0 };
        self[case].resume = [choices.start, choices.end];
        Ok(found)
    }

    /// The sub-arguments of an argument that have this claim.
    pub(super) fn parts_for(&mut self, whole: Id<Argument>, claim: Id<Literal>) -> Result<Id<Link>> {
        if claim == self.claim(whole) {
            return self.link(whole, Id::NONE);
        }
        let (height, mut parts, mut has_more) = (self.height(Stack::Trail), Id::NONE, true);
        self.assume_argument(whole, WHOLE)?;
        self.lay_out(whole, 0, true);
        self.truncate(Stack::Values, 0);
        while has_more && self.derive(claim, Among::Whole)? {
            if let Some(part) = self.argument_of_choices(claim)? {
                parts = self.link(part, parts)?;
            }
            has_more = self.step_back();
        }
        self.lay_out(whole, 0, false);
        self.retract(height, WHOLE);
        Ok(parts)
    }

    /// Replaces the last choice that has an alternative by that, and says whether there was one.
    fn step_back(&mut self) -> bool {
        while let Some(last) = self.top::<Id<Rule>>(Stack::Values) {
            self[last] = self[self[last]].next;
            if self[last] != Id::NONE {
                return true;
            }
            self.pop::<Id<Rule>>(Stack::Values);
        }
        false
    }

    /// Completes the choices to the first derivation from there on, and says whether there is one.
    fn derive(&mut self, claim: Id<Literal>, among: Among) -> Result<bool> {
        loop {
            let height = self.height(Stack::Trail);
            let is_complete = self.follow_choices(claim, among)?;
            self.retract(height, CHOSEN | UNDER_WAY);
            self.truncate(Stack::Tasks, 0);
            if is_complete || !self.step_back() {
                return Ok(is_complete);
            }
        }
    }

    /// At a dead end, it leaves the choices that led there.
    fn follow_choices(&mut self, claim: Id<Literal>, among: Among) -> Result<bool> {
        let mut position = 0;
        self.push(Stack::Tasks, [claim.0, 0])?;
        while let Some([literal, is_leaving]) = self.pop::<[u32; 2]>(Stack::Tasks) {
            let literal = Id::<Literal>::new(literal);
            if is_leaving == 1 {
                self[literal].marks &= !UNDER_WAY;
            }
            if self.has(literal, CHOSEN) {
                continue;
            }
            if position == self.height(Stack::Values) {
                self.push(Stack::Values, self[literal].rules)?;
            }
            self.trail(literal, CHOSEN | UNDER_WAY)?;
            let mut rule = self.item::<Rule>(Stack::Values, position);
            while rule != Id::NONE && !self.is_usable(rule, among)? {
                rule = self[rule].next;
            }
            if rule == Id::NONE || self.is_opposed(literal, mark::KNOWN | CHOSEN) {
                self.truncate(Stack::Values, position);
                return Ok(false);
            }
            self.items(Stack::Values)[position as usize] = rule.0;
            position += 1;
            self.push(Stack::Tasks, [literal.0, 1])?;
            for address in self.premises(rule) {
                if !self.has(self.at(address), mark::KNOWN) {
                    self.push(Stack::Tasks, [self.words[address as usize], 0])?;
                }
            }
        }
        Ok(true)
    }

    fn is_usable(&mut self, rule: Id<Rule>, among: Among) -> Result<bool> {
        self.spend(self.key(rule).len() as u32)?;
        let is_available = match among {
            Among::All => true,
            Among::Whole if self.is_strict(rule) => self.all_hold(self.premises(rule), WHOLE)?,
            Among::Whole => self[self.head(rule)].slots[0] == rule.0,
        };
        Ok(is_available
            && !self.premises(rule).any(|address| self.has(self.at(address), UNDER_WAY))
            && !self.assumptions(rule).any(|address| self.holds(self.at(address), CHOSEN)))
    }

    /// The defeasible rules among the choices as an argument, if they are consistent and minimal.
    fn argument_of_choices(&mut self, claim: Id<Literal>) -> Result<Option<Id<Argument>>> {
        let (height, mut is_sound, mut has_shortcut) = (self.height(Stack::Trail), true, false);
        for address in self.span(Stack::Values) {
            is_sound &= self.assume(self.head(self.at(address)), TRIAL)?;
        }
        for address in self.span(Stack::Values) {
            let rule = self.at(address);
            is_sound &= !self.assumptions(rule).any(|address| self.holds(self.at(address), TRIAL));
            has_shortcut = has_shortcut || self.has_strict_alternative(rule)?;
        }
        self.retract(height, TRIAL);
        if !is_sound || (has_shortcut && self.has_spare_rule(claim)?) {
            return Ok(None);
        }
        self.spell(claim.0)?;
        for address in self.span(Stack::Values) {
            if !self.is_strict(self.at(address)) {
                self.spell(self.words[address as usize])?;
            }
        }
        self.make_set(1);
        Ok(Some(self.intern(Keyed::Argument)?.0))
    }

    /// Whether a strict rule other than this one gives its head. Without any such, a derivation needs all its rules.
    fn has_strict_alternative(&mut self, chosen: Id<Rule>) -> Result<bool> {
        let mut rules = self[self.head(chosen)].strict_rules;
        while let Some(rule) = rules.get() {
            if rule != chosen && self.all_hold(self.premises(rule), TRIAL)? {
                return Ok(true);
            }
            rules = Id::new(self[rule].others);
        }
        Ok(false)
    }

    fn has_spare_rule(&mut self, claim: Id<Literal>) -> Result<bool> {
        for omitted in self.span(Stack::Values) {
            if self.is_strict(self.at(omitted)) {
                continue;
            }
            let (height, mut settled) = (self.height(Stack::Trail), None);
            while settled.replace(self.height(Stack::Trail)) != Some(self.height(Stack::Trail)) {
                for address in self.span(Stack::Values).rev().filter(|&address| address != omitted) {
                    if self.all_hold(self.premises(self.at(address)), TRIAL)? {
                        self.assume(self.head(self.at(address)), TRIAL)?;
                    }
                }
            }
            let is_spare = self.has(claim, TRIAL);
            self.retract(height, TRIAL);
            if is_spare {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
