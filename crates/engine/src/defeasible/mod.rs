//! Defeasible beliefs: an agent's facts under the theory of its program.
//!
//! `inquiries` runs the reasoner on the work stack, and `facts` gives it what it asks for. `memos` keeps the results
//! where no program and no encoding can see them. `revision` discards old facts that a new one contradicts.
//!
//! An inquiry neither pauses nor collects garbage, so its words stay where they are until it ends.

#[cfg(feature = "alloc")]
mod explanation;
mod facts;
mod inquiries;
mod memos;
mod revision;

use crate::agent::Agent;
use crate::arguments::theory::Binding;
use crate::arguments::{Answer, Finding, Scope};
use crate::beliefs::Subject;
use crate::fault::{Fault, Result};
use crate::host::Host;
use crate::image::{Name, OTHER_PREDICATE, Program, Section, Word, feature, option};
use crate::queries::Flow;
use crate::storage::Storage;
use crate::target::{part, reaches};
use crate::terms::{ListBuilder, Parts, Style};

/// An argument of a goal that any constant matches. No program can write this atom.
const ANY: Word = Name::Anonymous.word();

impl<S: Storage> Agent<S> {
    /// The address of its program's [`Binding`] words, or zero.
    #[inline(always)] // Also on a device, where it folds.
    fn theory_address(&self) -> u32 {
        if self.uses(feature::DEFEASIBLE) { self.program_word(Program::Theory) } else { 0 }
    }

    fn binding(&self, word: Binding) -> u32 {
        self.terms.image().word(self.theory_address() + word as u32)
    }

    /// One of the lists that the bindings point to.
    fn bound_list(&self, list: Binding) -> &[u32] {
        let address = self.binding(list) as usize;
        &self.terms.image[address + 1..][..self.terms.image[address] as usize]
    }

    /// The theory's number for a predicate of the image.
    fn in_theory(&self, predicate: u32) -> Option<u32> {
        let pairs: &[[u32; 2]] = self.bound_list(Binding::Numbers).as_chunks().0;
        pairs.binary_search_by_key(&predicate, |pair| pair[0]).ok().map(|found| pairs[found][1])
    }

    /// Whether the literals of a predicate hold exactly when they are warranted.
    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn is_defeasible(&self, predicate: u32) -> bool {
        self.theory_address() != 0 && self.in_theory(predicate).is_some_and(|it| it < self.binding(Binding::Defeasible))
    }

    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn revises(&self) -> bool {
        self.uses(feature::DEFEASIBLE) && self.has_option(option::REVISES)
    }

    /// Some predicate of the theory as a subject. Its core is only the functor.
    fn subject_in_theory(&self, number: u32) -> Subject {
        let (image, predicate) = (self.terms.image(), self.bound_list(Binding::Predicates)[number as usize]);
        let key = |word| image.word(image.section(Section::Predicates) + 3 * predicate + word);
        let parts = Parts { namespace: Word(key(1)), negated: key(2) & 1 == 1, ..Parts::plain(Word(key(0))) };
        Subject { predicate, parts }
    }

    fn complement(&self, subject: Subject) -> Subject {
        self.subject_of(Parts { negated: !subject.parts.negated, ..subject.parts })
    }

    /// Tells a monitor and a host that follows the agent of all that a warrant rests on. A contradiction anywhere in
    /// the strict part withdraws it, so that is each predicate that the defeasible rules reach.
    fn rest_on_theory(&mut self, host: &mut dyn Host<S>) -> Result<()> {
        if self.roots.search.watcher.is_none() && !self.uses(feature::TRACED | feature::IS_WORLD) {
            return Ok(());
        }
        for number in 2..self.binding(Binding::Reached) {
            let subject = self.most_general_in_theory(number)?;
            self.depend_on(Some(subject))?;
            host.consulted(&mut self.terms, Some(subject.parts.core));
        }
        Ok(())
    }

    /// A goal with [`ANY`] for each argument that has a variable, and with no variable left in the others.
    fn generalized(&mut self, goal: Subject) -> Result<Subject> {
        let mut arguments = ListBuilder::default();
        for index in 0..self.terms.arity(goal.parts.core) {
            let argument = self.terms.resolved_argument(goal.parts.core, index)?;
            let (copy, is_ground) = self.terms.snapshot(argument)?;
            arguments.push(&mut self.terms, if is_ground { copy } else { ANY })?;
        }
        let core = self.terms.structure_from(self.terms.functor(goal.parts.core), arguments.finish())?;
        Ok(goal.with(core, Word::NIL))
    }

    /// Answers with each warranted instance of a literal, in term order.
    #[inline(never)]
    pub(crate) fn call_defeasibly(&mut self, host: &mut dyn Host<S>, goal: Subject) -> Result<Flow> {
        self.rest_on_theory(host)?;
        let conflict = self.contradiction(host)?;
        if conflict != Word::NIL && !reaches(part::REFLECTION) {
            return Err(Fault::Complaint);
        }
        if conflict != Word::NIL {
            let conflict = self.terms.show(conflict, Style::Source)?;
            self.terms.complaint = self.terms.compose_string(|terms| {
                terms.write("nothing is warranted while these beliefs contradict each other: ")?;
                terms.write_text_of(conflict)
            })?;
            return Err(Fault::Complaint);
        }
        let mut cores = self.warranted(host, goal)?;
        if goal.parts.annotations == Word::NIL {
            return self.answer_with(goal.parts.core, cores);
        }
        let mut literals = ListBuilder::default();
        while let Some(core) = self.terms.next_item(&mut cores) {
            let fact = self.find_fact(goal.with(core, Word::NIL))?;
            let annotations = if fact.is_some() { self[fact].annotations } else { self.roots.beliefs.own_source };
            let literal = self.terms.assemble(goal.with(core, annotations).parts)?;
            literals.push(&mut self.terms, literal)?;
        }
        self.answer_with_listed_facts(goal.parts, literals.finish())
    }

    /// What the theory makes of a resolved literal.
    pub(crate) fn verdict_on(&mut self, host: &mut dyn Host<S>, literal: Word) -> Result<Answer> {
        if self.theory_address() == 0 {
            return Err(self.terms.complain(format_args!("the agent's file has no defeasible rule and no `.answer`")));
        }
        let goal = self.subject(OTHER_PREDICATE, literal).map_err(|_| Fault::WrongArguments)?;
        let key = self.generalized(goal)?;
        Answer::decide(|finding| match finding {
            Finding::Contradiction => self.is_contradictory_about(host, key),
            Finding::Warrant => self.has_warranted_instance(host, goal),
            Finding::ComplementWarrant => {
                let is_ground = !self.terms.arguments(key.parts.core).contains(&ANY);
                Ok(is_ground && self.warranted(host, self.complement(key))? != Word::NIL)
            }
            Finding::UnknownName => self.knows_names_of(key).map(|knows| !knows),
        })
    }

    /// Whether the strict part contradicts itself, within what the defeasible rules or this goal reach.
    fn is_contradictory_about(&mut self, host: &mut dyn Host<S>, goal: Subject) -> Result<bool> {
        if self.contradiction(host)? != Word::NIL {
            return Ok(true);
        }
        let is_reached = self.in_theory(goal.predicate).is_some_and(|it| it < self.binding(Binding::Reached));
        Ok(!is_reached
            && self.inquire_into(Scope::Conflict, Some(goal), |agent, hearing| agent.contest_goal(host, hearing))?
                != Word::NIL)
    }

    fn has_warranted_instance(&mut self, host: &mut dyn Host<S>, goal: Subject) -> Result<bool> {
        let mut instances = self.warranted(host, goal)?;
        while let Some(instance) = self.terms.next_item(&mut instances) {
            if self.terms.unifiable(goal.parts.core, instance)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
