//! Running the reasoner in an agent. Its memory is the work stack, which no collection needs meanwhile.

use core::ops::Range;

use super::ANY;
use crate::agent::Agent;
use crate::arguments::theory::{Binding, FREE, compound};
use crate::arguments::{Id, Inquiry, Literal, Reasoner, Scope};
use crate::beliefs::Subject;
use crate::fault::{Fault, Result};
use crate::host::Host;
use crate::image::{Header, Limit, Word};
use crate::storage::{Storage, grow};
use crate::terms::ListBuilder;

/// The words of stack that an inquiry first asks for.
const LEAST_STACK: usize = 256;
/// One part in so many of the stack is left for walks over terms.
const WALKS: usize = 8;

/// One inquiry of an agent.
pub(super) struct Hearing {
    inquiry: Inquiry,
    pub(super) scope: Scope,
    memory: Range<usize>,
    /// What it is about. A predicate that the theory lacks gets the number after the theory's own.
    pub(super) goal: Option<Subject>,
    /// The memo that is to learn which predicates it consults, or null.
    pub(super) memo: Word,
    /// Whether something other than facts has had a say, so that its result cannot be kept.
    pub(super) is_volatile: bool,
}

impl<S: Storage> Agent<S> {
    /// Runs an inquiry, and starts it again with a longer stack for as long as that is too short.
    pub(super) fn inquire_into<T>(
        &mut self,
        scope: Scope,
        goal: Option<Subject>,
        mut run: impl FnMut(&mut Self, &mut Hearing) -> Result<T>,
    ) -> Result<T> {
        if self.is_inquiring {
            let problem = "a rule or test that the defeasible rules rest on asks for a defeasible literal";
            return Err(self.terms.complain(format_args!("{problem}")));
        }
        let (base, limit) = (self.terms.stack_top, self.terms.image().limit(Limit::Stack) as usize);
        let mut wanted = LEAST_STACK;
        loop {
            grow(&mut self.terms.stack, wanted.min(limit), limit);
            let length = self.terms.stack.len().min(limit);
            let memory = base..(length - length / WALKS).max(base);
            let inquiry = Inquiry::new(scope, self.terms.image().limit(Limit::Work).into());
            (self.terms.stack_top, self.is_inquiring) = (memory.end, true);
            let mut hearing = Hearing { inquiry, scope, memory, goal, memo: Word::NULL, is_volatile: false };
            let outcome = self.enter_constants(&mut hearing).and_then(|()| run(self, &mut hearing));
            (self.terms.stack_top, self.is_inquiring) = (base, false);
            if !matches!(outcome, Err(Fault::Limit(Limit::Stack))) || length < wanted {
                return outcome;
            }
            wanted = 2 * length;
        }
    }

    /// Lets the reasoner work.
    pub(super) fn reason<T>(
        &mut self,
        hearing: &mut Hearing,
        work: impl FnOnce(&mut Reasoner<'_>) -> Result<T>,
    ) -> Result<T> {
        let start = self.binding(Binding::Theory) as usize;
        let memory = &mut self.terms.stack[hearing.memory.clone()];
        let outcome = work(&mut Reasoner::new(&self.terms.image[start..], memory, &mut hearing.inquiry));
        outcome.map_err(|fault| if fault == Limit::Memory.into() { Limit::Stack.into() } else { fault })
    }

    /// A list of the constants of the rules that take more than a word.
    pub(super) fn compounds(&mut self) -> Result<Word> {
        let routine = Word(self.binding(Binding::Compounds));
        if routine.is_null() { Ok(Word::NIL) } else { self.build_field(routine, Header::Quotation) }
    }

    /// The compiler has numbered those constants, so they come first.
    fn enter_constants(&mut self, hearing: &mut Hearing) -> Result<()> {
        let mut compounds = self.compounds()?;
        while let Some(term) = self.terms.next_item(&mut compounds) {
            self.constant_for(hearing, term)?;
        }
        Ok(())
    }

    /// The one word by which the reasoner knows a ground term, and all that equal it.
    pub(super) fn constant_for(&mut self, hearing: &mut Hearing, term: Word) -> Result<u32> {
        let term = self.terms.resolve(term)?;
        if term.is_immediate() {
            return Ok(term.0);
        }
        if self.terms.is_string(term)
            && let Some(symbol) = self.terms.image().find_symbol(self.terms.bytes_of(term))
        {
            return Ok(Word::string(symbol).0);
        }
        let (hash, mut position) = (self.terms.hash(term)?.unwrap_or(0), 0);
        loop {
            let (number, held) = self.reason(hearing, |reasoner| reasoner.enrol([hash, position], term.0))?;
            if self.terms.equal(Word(held), term)? {
                return Ok(compound(number));
            }
            position += 1;
        }
    }

    fn term_for(&mut self, hearing: &mut Hearing, constant: u32) -> Result<Word> {
        match constant.checked_sub(compound(0)).filter(|offset| offset & 0b1111 == 0) {
            Some(offset) => self.reason(hearing, |reasoner| Ok(Word(reasoner.enrolled(offset >> 4)))),
            None if constant == FREE => self.terms.variable(ANY),
            None => Ok(Word(constant)),
        }
    }

    /// Spells a literal whose arguments are ground, or [`ANY`].
    pub(super) fn spell(&mut self, hearing: &mut Hearing, predicate: u32, core: Word) -> Result<()> {
        let mut constants = core;
        // Finding a constant uses the reasoner's key, so all are found before any is spelt.
        if !self.terms.is_flat(core) && self.terms.arity(core) > 0 {
            constants = self.terms.heap.duplicate(core)?;
            for index in 0..self.terms.arity(core) {
                let constant = self.constant_for(hearing, self.terms.argument(core, index))?;
                self.terms.heap.set_field(constants, 1 + index, Word(constant));
            }
        }
        self.reason(hearing, |reasoner| reasoner.spell(predicate))?;
        for index in 0..self.terms.arity(core) {
            let argument = self.terms.argument(constants, index);
            self.reason(hearing, |reasoner| reasoner.spell(if argument == ANY { FREE } else { argument.0 }))?;
        }
        Ok(())
    }

    pub(super) fn spell_goal(&mut self, hearing: &mut Hearing) -> Result<()> {
        let goal = hearing.goal.ok_or(Fault::Unsupported)?;
        let beyond = self.bound_list(Binding::Predicates).len() as u32 + u32::from(goal.parts.negated);
        self.spell(hearing, self.in_theory(goal.predicate).unwrap_or(beyond), goal.parts.core)
    }

    /// A literal or a call of the reasoner's as a subject, and the theory's number for its predicate.
    pub(super) fn subject_for(&mut self, hearing: &mut Hearing, literal: Id<Literal>) -> Result<(Subject, u32)> {
        let (number, length) =
            self.reason(hearing, |reasoner| Ok((reasoner.spelling(literal)[0], reasoner.spelling(literal).len())))?;
        let subject = match hearing.goal.filter(|_| number as usize >= self.bound_list(Binding::Predicates).len()) {
            Some(goal) if goal.parts.negated == (number & 1 == 1) => goal,
            Some(goal) => self.complement(goal),
            None => self.subject_in_theory(number),
        };
        let core = self.terms.blank_structure(self.terms.functor(subject.parts.core), length - 1)?;
        for position in 1..length {
            let constant = self.reason(hearing, |reasoner| Ok(reasoner.spelling(literal)[position]))?;
            let argument = self.term_for(hearing, constant)?;
            self.terms.heap.set_field(core, position, argument);
        }
        Ok((subject.with(core, Word::NIL), number))
    }

    /// A list of what the inquiry has found: the cores, or the whole literals.
    fn findings(&mut self, hearing: &mut Hearing, are_whole: bool) -> Result<Word> {
        let (mut findings, mut position) = (ListBuilder::default(), 0);
        while let Some(literal) = self.reason(hearing, |reasoner| Ok(reasoner.result(position)))? {
            let parts = self.subject_for(hearing, literal)?.0.parts;
            let finding = if are_whole { self.terms.assemble(parts)? } else { parts.core };
            findings.push(&mut self.terms, finding)?;
            position += 1;
        }
        Ok(findings.finish())
    }

    /// The cores of the warranted instances of the goal, in term order.
    pub(super) fn warrant_goal(&mut self, host: &mut dyn Host<S>, hearing: &mut Hearing) -> Result<Word> {
        self.spell_goal(hearing)?;
        let claim = self.reason(hearing, |reasoner| reasoner.pose())?;
        self.ground(host, hearing)?;
        self.reason(hearing, |reasoner| reasoner.find_warranted(claim))?;
        let cores = self.findings(hearing, false)?;
        self.terms.sorted(cores, false)
    }

    /// A minimal list of conflicting facts, the oldest first, among those that have been suspected.
    pub(super) fn conflict(&mut self, host: &mut dyn Host<S>, hearing: &mut Hearing) -> Result<Word> {
        self.ground(host, hearing)?;
        self.reason(hearing, |reasoner| reasoner.isolate_conflict())?;
        self.findings(hearing, true)
    }

    /// The facts that make some instance of the goal follow with both signs.
    pub(super) fn contest_goal(&mut self, host: &mut dyn Host<S>, hearing: &mut Hearing) -> Result<Word> {
        self.spell_goal(hearing)?;
        self.reason(hearing, |reasoner| reasoner.pose())?;
        self.conflict(host, hearing)
    }

    /// The facts that conflict with the goal, which is one of them.
    pub(super) fn suspect_goal(&mut self, host: &mut dyn Host<S>, hearing: &mut Hearing) -> Result<Word> {
        self.spell_goal(hearing)?;
        self.reason(hearing, |reasoner| reasoner.suspect())?;
        self.conflict(host, hearing)
    }
}
