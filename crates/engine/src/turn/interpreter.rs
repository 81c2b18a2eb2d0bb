//! The loop that runs instructions. Contexts, rules, conditions and steps all go through it.

use crate::agent::{Agent, Phase};
use crate::beliefs::Subject;
use crate::fault::{Fault, Result};
use crate::host::Host;
use crate::image::{Action, Function, Name, OTHER_PREDICATE, Op, Word, feature};
use crate::intentions::Frame;
use crate::queries::Flow;
use crate::storage::{Kind, Ref, Storage};
use crate::target::{REACH, part, reaches};
use crate::terms::Parts;

/// Why the interpreter has stopped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stop {
    /// The condition holds, or the selection or the step is over.
    Done,
    /// It is false, and no choice is left.
    Failed,
    /// The fuel has run out, or the host has put the next instruction off.
    Paused,
}

impl<S: Storage> Agent<S> {
    #[inline(never)]
    pub(crate) fn execute(&mut self, host: &mut dyn Host<S>) -> Result<Stop> {
        'instructions: loop {
            let mut flow = self.instruction(host);
            if flow == Ok(Flow::Go) {
                continue;
            }
            while flow != Ok(Flow::Inferred) {
                flow = match flow {
                    Ok(failure @ (Flow::False | Flow::Mismatch)) => {
                        if failure == Flow::False {
                            self.note_progress();
                        }
                        if self.has_choice() {
                            self.retry(host)
                        } else if self.phase == Phase::Select {
                            Ok(self.pass_to_next_plan(host)?)
                        } else {
                            return Ok(Stop::Failed);
                        }
                    }
                    Ok(Flow::Go | Flow::Inferred) => continue 'instructions,
                    Ok(Flow::Succeeded | Flow::StepDone) => return Ok(Stop::Done),
                    Ok(Flow::PutOff) => return Ok(Stop::Paused),
                    Ok(Flow::Aborted) => return Ok(Stop::Failed),
                    Err(fault) => Ok(self.excuse(host, fault)?),
                };
            }
            if !self.safe_point()? {
                return Ok(Stop::Paused);
            }
            self.check_room()?;
        }
    }

    #[inline(always)]
    fn pass_to_next_plan(&mut self, host: &mut dyn Host<S>) -> Result<Flow> {
        self.pass_candidate()?;
        // A device tries the plans that an index would skip. What they leave must not add up beyond proved bounds.
        if !reaches(part::SHORTCUTS) {
            self.make_room()?;
        }
        self.try_next_plan(host)
    }

    /// Notes how far a plan's own code has got, to explain why its context was false.
    #[inline(always)]
    pub(crate) fn note_progress(&mut self) {
        if Kind::Passed.is_reached() && self.roots.search.environment.0 == self.roots.search.base {
            self.furthest = self.furthest.max(self.pc - 1);
        }
    }

    /// An error in a condition is reported, and makes that part false. A limit always fails the plan.
    #[cold]
    fn excuse(&mut self, host: &mut dyn Host<S>, fault: Fault) -> Result<Flow> {
        if !reaches(part::TERMS) || matches!(fault, Fault::Limit(_)) || !self.is_in_condition() || self.is_in_stretch()
        {
            return Err(fault);
        }
        self.warn(host, fault).map(|()| Flow::False)
    }

    #[inline]
    pub(crate) fn is_in_condition(&self) -> bool {
        let search = &self.roots.search;
        self.phase != Phase::Step || search.choice != search.floor || search.environment.0 != search.base
    }

    #[inline(always)]
    fn instruction(&mut self, host: &mut dyn Host<S>) -> Result<Flow> {
        let at = self.pc;
        let word = self.fetch();
        let payload = word >> 8;
        let head = |matches| if matches { Flow::Go } else { Flow::Mismatch };
        Ok(match Op::among(word & 0xff, |op| REACH.has_op(op)).unwrap_or(Op::Fail) {
            Op::MatchArguments => head(self.matches_arguments::<true>(self.roots.search.goal, payload)?),
            Op::MatchAnnotations => head(self.matches_annotations()?),
            Op::MatchLiteral => head(self.matches_event()?),
            Op::OfferAnnotations => match (self.build()?, self.roots.search.annotations) {
                (_, Word::NIL) => Flow::Go,
                (offered, wanted) => self.answer_with_annotations(wanted, offered)?,
            },
            Op::Call => self.call_operand(host, payload)?,
            Op::Solve => {
                let formula = self.build()?;
                self.note_progress();
                self.solve(host, formula, at)?
            }
            Op::Act if self.uses(feature::AHEAD) && self.puts_off(host, Action::from_number(payload)) => Flow::PutOff,
            Op::Act => {
                let call = self.build()?;
                self.run_action(host, Action::from_number(payload).ok_or(Fault::UnknownAction)?, call, at)?
            }
            Op::Unify => self.unify_operands()?.into(),
            Op::Compare => self.compare_operands(payload)?.into(),
            Op::Deconstruct => {
                let (whole, pieces) = (self.build()?, self.build()?);
                self.deconstruct(whole, pieces)?.into()
            }
            Op::Try => self.try_else(at + payload).map(|()| Flow::Go)?,
            Op::Cut => {
                self.cut_to(self[self.choice_for(at + payload)].previous);
                Flow::Go
            }
            Op::Keep => {
                self.cut_to(self.choice_for(at + payload));
                Flow::Go
            }
            Op::Fail => Flow::False,
            Op::Backtrack => Flow::Mismatch,
            Op::Jump => {
                self.pc = at + payload;
                Flow::Go
            }
            Op::Open => self.open_gathering(payload).map(|()| Flow::Go)?,
            Op::Gather => self.gather(payload).map(|()| Flow::False)?,
            Op::Count => self.count_answer(payload).map(|()| Flow::False)?,
            Op::Close => self.close_gathering(payload).map(|()| Flow::Go)?,
            Op::Sample => self.sample(host, payload)?,
            Op::Proceed => {
                self.leave_rule();
                Flow::Go
            }
            Op::Consult => self.consult_selector(payload)?,
            Op::Succeed if self.phase == Phase::Select => self.adopt_candidate(host)?,
            Op::Succeed => Flow::Succeeded,
            op @ (Op::Next | Op::Hold | Op::Return) => {
                if op == Op::Next && self.has_choice() {
                    self.cut_to(self.roots.search.floor);
                }
                self.next_step(host, at + payload)?
            }
            Op::Again => {
                // The loop's own first choice stops the backtracking, and leads out of the loop.
                self.roots.search.floor = Ref::NONE;
                Flow::Mismatch
            }
            Op::Repeat => self.repeat(at - payload),
            Op::Achieve => self.achieve(host, payload)?,
            Op::Spawn => {
                self.trace_spawn();
                let literal = self.build()?;
                self.spawn(self.subject(payload, literal)?).map(|()| Flow::Inferred)?
            }
            Op::Inquire => self.inquire(host, payload)?,
            Op::Add => self.add_step(host, payload)?,
            Op::Remove => self.remove_step(host, payload)?,
            Op::Displace => self.displace(host, payload)?,
            Op::Replace => self.replace(host, payload)?,
            Op::AddRule => self.add_rule_step(host, payload)?,
            Op::AddPlan => {
                self.trace_effects(host, Op::AddPlan.effects());
                let routine = self.build()?;
                self.add_included_plan(routine).map(|()| Flow::Inferred)?
            }
            Op::Perform if self.uses(feature::AHEAD) && self.puts_off(host, None) => Flow::PutOff,
            Op::Perform => {
                let step = self.build()?;
                // On a device the compiler has made sure that the operand is an action.
                if !reaches(part::RUN_TIME_CODE) || payload == 1 {
                    self.start_action(host, step)
                } else {
                    self.perform(host, step, at)
                }?
            }
            Op::Fork => self.fork(payload)?,
            Op::Join => self.join(host)?,
            Op::Untried => self.check_untried(payload)?,
            Op::Offer => self.offer(host)?,
            Op::Establish => self.establish(host, payload)?,
            Op::Confirm => self.confirm(host, at)?,
            Op::Guard => self.start_guard()?,
            Op::Repaired => self.end_repair(host)?,
            Op::Graph => self.start_graph(host, payload)?,
            Op::Arrive => self.arrive(host)?,
            Op::Begin => {
                self.roots.agenda.journal = Word::NIL;
                Flow::Go
            }
            Op::Commit => self.commit(host, payload)?,
            Op::Conjunct => {
                let (whole, pattern) = (self.build()?, self.build()?);
                self.answer_with_conjuncts(whole, pattern)?
            }
            Op::Abort => {
                let top = self.top();
                self[top].pc = at;
                Flow::Aborted
            }
        })
    }

    #[inline(never)]
    fn matches_annotations(&mut self) -> Result<bool> {
        let wanted = self.build()?;
        self.terms.match_annotations(wanted, self.roots.search.annotations)
    }

    #[inline(never)]
    fn matches_event(&mut self) -> Result<bool> {
        let literal = self.terms.assemble(self.event_subject(self.roots.selection.event).parts)?;
        self.matches::<true>(literal)
    }

    #[inline(never)]
    fn confirm(&mut self, host: &mut dyn Host<S>, at: u32) -> Result<Flow> {
        let top = self.top();
        self[top].flags |= Frame::CONFIRMING;
        let formula = self.terms.assemble(self.frame_subject(top).parts)?;
        self.solve(host, formula, at)
    }

    #[inline(never)]
    fn call_operand(&mut self, host: &mut dyn Host<S>, predicate: u32) -> Result<Flow> {
        if self.uses(feature::IS_WORLD | feature::TRACED | feature::DEFEASIBLE) {
            if self.uses(feature::IS_WORLD | feature::DEFEASIBLE) {
                let literal = self.build()?;
                self.note_progress();
                return self.call_openly(host, self.subject(predicate, literal)?);
            }
            self.trace_lookup(host, predicate);
        }
        if let Some(holds) = self.match_only_fact(predicate) {
            return holds.map(Flow::from);
        }
        let literal = self.build()?;
        let subject = self.subject(predicate, literal)?;
        self.note_progress();
        self.depend_on(Some(subject))?;
        self.call(subject)
    }

    /// Asks for a literal, and tells the host of that.
    #[inline(never)]
    fn call_openly(&mut self, host: &mut dyn Host<S>, subject: Subject) -> Result<Flow> {
        host.seeking(&mut self.terms, subject.parts);
        if self.is_defeasible(subject.predicate) {
            return self.call_defeasibly(host, subject);
        }
        host.consulted(&mut self.terms, Some(subject.parts.core));
        if self.uses(feature::IS_WORLD) {
            return self.call_in_world(subject);
        }
        self.depend_on(Some(subject))?;
        self.call(subject)
    }

    #[inline(never)]
    fn sample(&mut self, host: &mut dyn Host<S>, slot: u32) -> Result<Flow> {
        self.trace_place(host);
        let value = match Function::from_number(self.fetch()) {
            Some(Function::Time) => self.terms.number(host.read_clock()? as i64)?,
            _ if reaches(part::REALS) => self.terms.number(host.random()?)?,
            _ => return Err(Fault::Inexact),
        };
        self.depend_on(None)?;
        host.consulted(&mut self.terms, None);
        self.fill_slot(slot, value).map(|()| Flow::Go)
    }

    /// Solves a resolved formula that was not known when the instruction at `at` was compiled.
    #[inline(never)]
    fn solve(&mut self, host: &mut dyn Host<S>, formula: Word, at: u32) -> Result<Flow> {
        let parts = self.terms.parts(formula);
        if reaches(part::REFLECTION) && parts.core.is_variable() {
            self.seek_anywhere(host, parts)?;
            return self.facts_like(formula).and_then(|facts| self.answer_with_listed_facts(parts, facts));
        }
        if !self.terms.is_literal(formula) {
            return Err(Fault::NotALiteral);
        }
        // `~true` is a predicate of its own.
        let is_predicate = parts.negated && matches!(Name::of(parts.core), Some(Name::True | Name::False));
        if !is_predicate && let Some(flow) = self.solve_built_in(host, parts.core, at) {
            return flow;
        }
        if reaches(part::REFLECTION) && parts.namespace.is_variable() {
            self.seek_anywhere(host, parts)?;
            self.pc = at;
            let namespaces = self.namespaces()?;
            return self.answer_with(parts.namespace, namespaces);
        }
        let subject = self.subject(OTHER_PREDICATE, formula)?;
        if self.uses(feature::IS_WORLD | feature::TRACED | feature::DEFEASIBLE) {
            return self.call_openly(host, subject);
        }
        self.depend_on(Some(subject))?;
        self.call(subject)
    }

    /// Notes a look-up whose name or namespace is a variable.
    fn seek_anywhere(&mut self, host: &mut dyn Host<S>, literal: Parts) -> Result<()> {
        self.depend_on(None)?;
        host.seeking(&mut self.terms, literal);
        host.consulted(&mut self.terms, None);
        Ok(())
    }

    /// Solves a core that is a truth value, a connective, a relation or an internal action, if it is one.
    pub(super) fn solve_built_in(&mut self, host: &mut dyn Host<S>, core: Word, at: u32) -> Option<Result<Flow>> {
        if let Some(truth @ (Name::True | Name::False)) = Name::of(core) {
            return Some(Ok((truth == Name::True).into()));
        }
        let functor = self.terms.functor(core);
        if let Some(action) = Action::of(functor) {
            return self.enter_solver(core).or_else(|| Some(self.run_action(host, action, core, at)));
        }
        if Name::of(functor).is_some_and(Name::is_operator) {
            return self.enter_solver(core);
        }
        (reaches(part::RUN_TIME_CODE) && self.terms.is_action_name(functor)).then(|| {
            self.depend_on(None)?;
            self.trace_place(host);
            if host.is_lookup(&self.terms, core) {
                let (literal, facts) = (self.terms.resolved_argument(core, 0)?, self.terms.resolved_argument(core, 1)?);
                return self.answer_with_listed_facts(self.terms.parts(literal), facts);
            }
            host.call(&mut self.terms, core).map(Flow::from)
        })
    }
}
