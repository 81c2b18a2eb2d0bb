//! Grounding: the instances of rules whose premises can be derived, found backwards from calls.
//!
//! Each call is made once. A rule that needs its answers waits on it as an item, and goes on with each answer, old or
//! new. So rules that call each other in a circle end like any others.

use bytemuck::{Pod, Zeroable};

use super::records::{Literal, Rule, mark};
use super::theory::shape::COMPUTED;
use super::theory::{Column, FREE, Kind, Part, Role, Theory, as_variable};
use super::workspace::{Id, Keyed, Reasoner, Scope, Stack};
use crate::fault::Result;

/// A rule that is partly solved. The values of its variables follow it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Item {
    rule: u32,
    /// The call that it answers, or none if it was started from a premise.
    caller: Id<Literal>,
    /// The first part that is not solved, and a bit for each part from there on that is.
    cursor: u32,
    solved: u32,
    /// The part that it waits with, and the item that began to wait for the same call before it.
    pending: u32,
    earlier: Id<Item>,
}

/// An answer to give to an item, or without an item a call to make.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Task(Id<Item>, Id<Literal>);

impl Reasoner<'_> {
    /// Grounds until it needs the facts that match a call, which must be [supplied](Self::supply) before it goes on.
    /// It gives nothing when it is done.
    pub fn ground(&mut self) -> Result<Option<Id<Literal>>> {
        loop {
            self.spend(1)?;
            match self.pop(Stack::Tasks) {
                Some(Task(item, call)) if item == Id::NONE => {
                    return self.start_rules(call, Column::Heads).map(|()| Some(call));
                }
                Some(Task(item, answer)) => self.resume(item, answer)?,
                None if self.widen()? => {}
                None => return Ok(None),
            }
        }
    }

    /// Takes the literal that has been spelt as a fact, if it matches the call. Of two facts, the older has less age.
    pub fn supply(&mut self, call: Id<Literal>, age: u32) -> Result<()> {
        self.spend(1)?;
        let agrees = |(wanted, held)| [FREE, self.words[held as usize]].contains(&self.words[wanted as usize]);
        if !self.key(call).zip(self.span(Stack::Key)).all(agrees) {
            self.truncate(Stack::Key, 0);
            return Ok(());
        }
        let fact = self.spelt()?;
        self.add_fact(fact, age)?;
        self.answer(call, fact)
    }

    pub(super) fn call(&mut self, literal: Id<Literal>) -> Result<()> {
        if self.set(literal, mark::CALLED) { self.push(Stack::Tasks, Task(Id::NONE, literal)) } else { Ok(()) }
    }

    /// Starts each rule that has a literal as its head, or each strict rule that has it as a premise.
    pub(super) fn start_rules(&mut self, literal: Id<Literal>, index: Column) -> Result<()> {
        let (theory, spelling) = (self.theory, self.spelling(literal));
        let caller = if index == Column::Heads { literal } else { Id::NONE };
        for &[_, rule, part] in theory.entries(spelling[0], index, spelling.get(1).copied().unwrap_or(FREE)) {
            self.spend(1)?;
            if self.inquiry.scope == Scope::Conflict && theory.kind(rule) != Kind::Strict {
                continue;
            }
            self.truncate(Stack::Values, 0);
            (0..theory.variables(rule)).try_for_each(|_| self.push(Stack::Values, FREE))?;
            if self.bind(theory.part(part), literal) {
                self.advance(Item { rule, caller, cursor: Theory::head(rule), ..Item::zeroed() })?;
            }
        }
        Ok(())
    }

    fn resume(&mut self, item: Id<Item>, answer: Id<Literal>) -> Result<()> {
        let (record, values) = (self[item], item.0 + size_of::<Item>() as u32 / 4);
        self.truncate(Stack::Values, 0);
        let mut variables = 0..self.theory.variables(record.rule);
        variables.try_for_each(|number| self.push(Stack::Values, self.words[(values + number) as usize]))?;
        if self.bind(self.theory.part(record.pending), answer) { self.advance(record) } else { Ok(()) }
    }

    #[inline]
    fn value(&self, argument: u32) -> u32 {
        as_variable(argument).map_or(argument, |number| self.item::<()>(Stack::Values, number).0)
    }

    /// Gives the variables of a part the values that a literal has, and says whether the two agree.
    fn bind(&mut self, part: Part<'_>, literal: Id<Literal>) -> bool {
        part.arguments.iter().zip(self.key(literal).skip(1)).all(|(&argument, address)| {
            let (own, other) = (self.value(argument), self.words[address as usize]);
            if let (FREE, Some(number)) = (own, as_variable(argument)) {
                self.items(Stack::Values)[number as usize] = other;
            }
            own == FREE || other == FREE || own == other
        })
    }

    fn instance(&mut self, part: Part<'_>) -> Result<Id<Literal>> {
        self.spell(part.predicate)?;
        part.arguments.iter().try_for_each(|&argument| self.spell(self.value(argument)))?;
        self.spelt()
    }

    /// Solves the parts of an item until one has to wait, or none is left.
    fn advance(&mut self, mut item: Item) -> Result<()> {
        while let Some(address) = self.take_part(&mut item) {
            let call = self.instance(self.theory.part(address))?;
            self.call(call)?;
            if self.has(call, mark::DERIVABLE) {
                continue;
            }
            let waiting = self.add(Item { pending: address, earlier: Id::new(self[call].slots[0]), ..item })?;
            self.keep(Stack::Values)?;
            self[call].slots[0] = waiting.0;
            let mut answers = if self.has(call, mark::OPEN) { self[call].uses } else { Id::NONE };
            while let Some(answer) = self.next(&mut answers) {
                self.push(Stack::Tasks, Task(waiting, answer))?;
            }
            return Ok(());
        }
        self.conclude(item)
    }

    /// The part to solve next. A body is a set, so one that is ground comes first, and then one that is partly bound.
    fn take_part(&self, item: &mut Item) -> Option<u32> {
        let mut part = self.theory.part(item.cursor);
        while item.solved & 1 == 1 || matches!(part.role, Role::Head | Role::Assumption) {
            (item.cursor, item.solved, part) = (part.next, item.solved >> 1, self.theory.part(part.next));
        }
        if part.role == Role::End {
            return None;
        }
        let (mut best, mut best_rank, mut address) = ((item.cursor, 0), 0, item.cursor);
        for distance in 0..u32::BITS {
            let bound = part.arguments.iter().filter(|&&argument| self.value(argument) != FREE).count();
            let rank = match part.role {
                Role::End => break,
                _ if item.solved >> distance & 1 == 1 => 0,
                Role::Premise | Role::Test if bound == part.arguments.len() => 2,
                Role::Premise if bound > 0 && self.theory.column(part.predicate, Column::Shape) & COMPUTED == 0 => 1,
                _ => 0,
            };
            if rank > best_rank {
                (best, best_rank) = ((address, distance), rank);
            }
            if rank == 2 {
                break;
            }
            (address, part) = (part.next, self.theory.part(part.next));
        }
        item.solved |= 1 << best.1;
        Some(best.0)
    }

    fn conclude(&mut self, Item { rule: source, caller, .. }: Item) -> Result<()> {
        let (kind, start) = (self.theory.kind(source), Theory::head(source));
        if caller == Id::NONE {
            let consequence = self.instance(self.theory.part(start))?;
            return self.follow(consequence);
        }
        let (rule, rest) = self.ground_rule(start, kind == Kind::Strict)?;
        let head = self.head(rule);
        if kind == Kind::Priority {
            let (weaker, _) = self.ground_rule(rest, false)?;
            self[rule].others = self.link(weaker, Id::new(self[rule].others))?.0;
            return Ok(());
        }
        if kind == Kind::Strict && self.premises(rule).is_empty() {
            self.add_fact(head, 0)?;
        } else if core::mem::replace(&mut self[rule].count, 1) == 0 {
            self.enter_rule(rule)?;
        }
        self.answer(caller, head)
    }

    /// The instance of the rule whose head is at an address, and the address after its body.
    fn ground_rule(&mut self, start: u32, is_strict: bool) -> Result<(Id<Rule>, u32)> {
        let (height, theory) = (self.height(Stack::Trail), self.theory);
        let (mut end, mut counts) = (start, [0; 3]);
        // The literals wait on the trail, as the key stack is needed to find each.
        for role in [Role::Head, Role::Premise, Role::Assumption] {
            end = start;
            while end == start || matches!(theory.part(end).role, Role::Premise | Role::Assumption) {
                if theory.part(end).role == role {
                    let literal = self.instance(theory.part(end))?;
                    self.push(Stack::Trail, literal)?;
                    counts[role as usize] += 1;
                }
                end = theory.part(end).next;
            }
        }
        self.spell(0)?;
        let mut position = height;
        for count in &mut counts {
            let from = self.height(Stack::Key);
            (position..position + *count).try_for_each(|at| self.spell(self.item::<()>(Stack::Trail, at).0))?;
            self.make_set(from);
            (position, *count) = (position + *count, self.height(Stack::Key) - from);
        }
        self.truncate(Stack::Trail, height);
        self.items(Stack::Key)[0] = counts[Role::Premise as usize] << 1 | u32::from(is_strict);
        Ok((self.intern(Keyed::Rule)?.0, end))
    }

    fn enter_rule(&mut self, rule: Id<Rule>) -> Result<()> {
        let head = self.head(rule);
        match self[head].rules.get() {
            Some(first) => self[rule].next = core::mem::replace(&mut self[first].next, rule),
            None => self[head].rules = rule,
        }
        if !self.is_strict(rule) {
            return Ok(());
        }
        self[rule].others = core::mem::replace(&mut self[head].strict_rules, rule).0;
        for address in self.premises(rule) {
            let premise = self.at::<Literal>(address);
            self[premise].uses = self.link(rule, self[premise].uses)?;
        }
        if self.all_hold(self.premises(rule), mark::KNOWN)? { self.know(head) } else { Ok(()) }
    }

    fn add_fact(&mut self, fact: Id<Literal>, age: u32) -> Result<()> {
        if self.set(fact, mark::FACT) && self.inquiry.scope == Scope::Conflict {
            self.push(Stack::Facts, [age, fact.0])?;
        }
        self.know(fact)
    }

    fn know(&mut self, literal: Id<Literal>) -> Result<()> {
        self.assume(literal, mark::KNOWN)?;
        self.truncate(Stack::Trail, 0);
        Ok(())
    }

    /// Notes that a literal is derivable. An open call finds every rule for each of its answers, so none is called again.
    fn answer(&mut self, call: Id<Literal>, literal: Id<Literal>) -> Result<()> {
        self.set(literal, mark::CALLED);
        if self.set(literal, mark::DERIVABLE) {
            self.wake(literal, literal)?;
        }
        if call != literal {
            self.push(Stack::Key, [call.0, literal.0])?;
            if self.intern::<()>(Keyed::Answer)?.1 {
                self[call].uses = self.link(literal, self[call].uses)?;
                self.wake(call, literal)?;
            }
        }
        Ok(())
    }

    fn wake(&mut self, call: Id<Literal>, answer: Id<Literal>) -> Result<()> {
        let mut waiting = Id::<Item>::new(self[call].slots[0]);
        while let Some(item) = waiting.get() {
            self.push(Stack::Tasks, Task(item, answer))?;
            waiting = self[item].earlier;
        }
        if call == answer {
            self[call].slots[0] = 0;
        }
        Ok(())
    }
}
