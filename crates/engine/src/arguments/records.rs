//! Ground literals, ground rules and arguments. Each exists once in an inquiry, so equal ones have equal [`Id`]s.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::attacks::Threat;
use super::workspace::{Id, Keyed, Reasoner, Stack};
use crate::fault::Result;

/// The bits of [`Literal::marks`].
pub(super) mod mark {
    /// It has a free argument, so it is only a call.
    pub(crate) const OPEN: u32 = 1;
    /// Its facts and rules have been asked for.
    pub(crate) const CALLED: u32 = 1 << 1;
    /// It follows from all rules together.
    pub(crate) const DERIVABLE: u32 = 1 << 2;
    pub(crate) const FACT: u32 = 1 << 3;
    /// It follows from the strict part.
    pub(crate) const KNOWN: u32 = 1 << 4;
    /// An argument for it may matter.
    pub(crate) const RELEVANT: u32 = 1 << 5;
    /// Its strict consequences have been asked for.
    pub(crate) const FOLLOWED: u32 = 1 << 6;
    /// Strict rules lead from it to a literal that is derivable with both signs, or it is one.
    pub(crate) const CONTESTED: u32 = 1 << 7;
    /// It follows from the even arguments of the line, or from the odd ones.
    pub(crate) const SIDES: [u32; 2] = [1 << 8, 1 << 9];
    /// The rest are lent to one function at a time, which names them.
    pub(crate) const SPARE: [u32; 4] = [1 << 10, 1 << 11, 1 << 12, 1 << 13];
}

/// A ground literal, or a call with free arguments. Its key is a predicate and the arguments.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Literal {
    pub(super) marks: u32,
    pub(super) complement: Id<Literal>,
    /// The rules that conclude it. The first rests only on literals that were derived before it.
    pub(super) rules: Id<Rule>,
    pub(super) strict_rules: Id<Rule>,
    /// The strict rules that have it as a premise, or the answers of an open call.
    pub(super) uses: Id<Link>,
    /// While grounding, the first is the last item that waits for it. Later, each is its rule in an argument in hand.
    pub(super) slots: [u32; 2],
    pub(super) case: Id<Case>,
}

/// A ground rule. Its key is `premises << 1 | is strict`, the head, and then the premises and the assumptions as sets.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Rule {
    /// The next rule with its head.
    pub(super) next: Id<Rule>,
    /// For a strict rule, the next such rule with its head. For a defeasible one, a list of the rules that it outranks.
    pub(super) others: u32,
    /// 1 once it is an instance of the program, and not only of a priority. Then 2 more for each use in the line.
    pub(super) count: u32,
}

/// An argument. Its key is the claim, and its defeasible rules as a set.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Argument {
    /// The next argument for its claim.
    pub(super) next: Id<Argument>,
    pub(super) threats: Id<Threat>,
    pub(super) flags: u32,
}

impl Argument {
    /// It is among the arguments of its claim's case, and not only a part of another.
    pub(super) const LISTED: u32 = 1;
    /// Its threats have been found.
    pub(super) const EXAMINED: u32 = 2;
}

/// What has been found out about the arguments for a literal.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Case {
    pub(super) first: Id<Argument>,
    /// The addresses of the choices from which the search for arguments goes on.
    pub(super) resume: [u32; 2],
    /// An argument that nothing could answer in some line. It is tried first in others.
    pub(super) champion: Id<Argument>,
    /// The literals that it disagrees with.
    pub(super) rivals: Id<Link>,
    pub(super) flags: u32,
}

impl Case {
    pub(super) const EXHAUSTED: u32 = 1;
    pub(super) const HAS_RIVALS: u32 = 2;
}

/// A cell of a list.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Link {
    item: u32,
    next: Id<Link>,
}

impl Reasoner<'_> {
    pub(super) fn link<T>(&mut self, item: Id<T>, next: Id<Link>) -> Result<Id<Link>> {
        self.add(Link { item: item.0, next })
    }

    /// Takes the first item off a list.
    #[inline]
    pub(super) fn next<T>(&self, list: &mut Id<Link>) -> Option<Id<T>> {
        let Link { item, next } = self[list.get()?];
        *list = next;
        Some(Id::new(item))
    }

    #[inline]
    pub(super) fn has(&self, literal: Id<Literal>, marks: u32) -> bool {
        self[literal].marks & marks != 0
    }

    /// Sets a mark, and says whether it is new.
    #[inline]
    pub(super) fn set(&mut self, literal: Id<Literal>, mark: u32) -> bool {
        let marks = &mut self[literal].marks;
        core::mem::replace(marks, *marks | mark) & mark == 0
    }

    /// Adds a word to the literal that is being spelt: first its predicate, and then each argument.
    #[inline]
    pub fn spell(&mut self, word: u32) -> Result<()> {
        self.push(Stack::Key, word)
    }

    /// The literal that has been spelt.
    pub(super) fn spelt(&mut self) -> Result<Id<Literal>> {
        let is_open = self.items(Stack::Key)[1..].contains(&super::theory::FREE);
        let (literal, _) = self.intern(Keyed::Literal)?;
        self.set(literal, if is_open { mark::OPEN } else { 0 });
        Ok(literal)
    }

    /// The predicate and the arguments of a literal.
    #[inline]
    pub fn spelling(&self, literal: Id<Literal>) -> &[u32] {
        let key = self.key(literal);
        &self.words[key.start as usize..key.end as usize]
    }

    pub(super) fn complement(&mut self, literal: Id<Literal>) -> Result<Id<Literal>> {
        if self[literal].complement == Id::NONE {
            self.key(literal).try_for_each(|address| self.spell(self.words[address as usize]))?;
            self.items(Stack::Key)[0] ^= 1;
            let complement = self.spelt()?;
            (self[literal].complement, self[complement].complement) = (complement, literal);
        }
        Ok(self[literal].complement)
    }

    /// Whether the complement of a literal has one of these marks.
    #[inline]
    pub(super) fn is_opposed(&self, literal: Id<Literal>, marks: u32) -> bool {
        self[literal].complement.get().is_some_and(|complement| self.has(complement, marks))
    }

    pub(super) fn case(&mut self, literal: Id<Literal>) -> Result<Id<Case>> {
        if self[literal].case == Id::NONE {
            self[literal].case = self.add(Case::zeroed())?;
        }
        Ok(self[literal].case)
    }

    /// Sorts the key from a position on, and drops what it repeats there.
    pub(super) fn make_set(&mut self, from: u32) {
        let items = &mut self.items(Stack::Key)[from as usize..];
        items.sort_unstable();
        let mut kept = 0;
        for position in 0..items.len() {
            if kept == 0 || items[kept - 1] != items[position] {
                items[kept] = items[position];
                kept += 1;
            }
        }
        self.truncate(Stack::Key, from + kept as u32);
    }

    #[inline]
    pub(super) fn is_strict(&self, rule: Id<Rule>) -> bool {
        self.words[self.key(rule).start as usize] & 1 == 1
    }

    /// The conclusion of a rule.
    #[inline]
    pub fn head(&self, rule: Id<Rule>) -> Id<Literal> {
        self.at(self.key(rule).start + 1)
    }

    /// The addresses of the premises of a rule.
    #[inline]
    pub(super) fn premises(&self, rule: Id<Rule>) -> Range<u32> {
        let start = self.key(rule).start;
        start + 2..start + 2 + (self.words[start as usize] >> 1)
    }

    #[inline]
    pub(super) fn assumptions(&self, rule: Id<Rule>) -> Range<u32> {
        self.premises(rule).end..self.key(rule).end
    }

    /// Each literal of a rule's body, and whether it stands after `not`.
    pub fn body(&self, rule: Id<Rule>) -> impl Iterator<Item = (Id<Literal>, bool)> {
        let premises = self.premises(rule);
        (premises.start..self.key(rule).end).map(move |address| (self.at(address), address >= premises.end))
    }

    /// What an argument is for.
    #[inline]
    pub fn claim(&self, argument: Id<Argument>) -> Id<Literal> {
        self.at(self.key(argument).start)
    }

    /// The addresses of the rules of an argument.
    #[inline]
    pub(super) fn support(&self, argument: Id<Argument>) -> Range<u32> {
        self.key(argument).start + 1..self.key(argument).end
    }

    /// The defeasible rules of an argument.
    pub fn rules(&self, argument: Id<Argument>) -> impl Iterator<Item = Id<Rule>> {
        self.support(argument).map(|address| self.at(address))
    }

    /// Notes each rule of an argument in a slot of its head, or clears those slots. No two rules have one head.
    pub(super) fn lay_out(&mut self, argument: Id<Argument>, slot: usize, is_present: bool) {
        for address in self.support(argument) {
            let rule = self.at(address);
            let head = self.head(rule);
            self[head].slots[slot] = if is_present { rule.0 } else { 0 };
        }
    }

    /// One of the literals that the inquiry has found.
    pub fn result(&self, position: usize) -> Option<Id<Literal>> {
        (position < self.height(Stack::Results) as usize).then(|| self.item(Stack::Results, position as u32))
    }
}
