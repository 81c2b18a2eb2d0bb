//! The internal actions. Each gets its call, a core whose arity has been checked, and may leave choices.

mod beliefs;
mod collections;
mod control;
mod defeasible;
mod goals;
mod inspection;
mod keys;
mod lists;
mod messages;
mod output;
mod plans;
mod selector;
mod strings;
mod terms;

use crate::agent::Agent;
use crate::fault::{Fault, Result};
use crate::host::Host;
use crate::image::{Action, Usage, Word, feature, resource};
use crate::intentions::{Cause, Ending, Station};
use crate::queries::Flow;
use crate::storage::Storage;
use crate::target::{REACH, part, reaches};
use crate::terms::{Flavor, Number, Shape};

impl<S: Storage> Agent<S> {
    /// Runs the internal action of the instruction at `at`.
    #[inline(never)]
    pub(crate) fn run_action(&mut self, host: &mut dyn Host<S>, action: Action, call: Word, at: u32) -> Result<Flow> {
        let flow = self.check_and_run(host, action, call, at);
        if flow == Err(Fault::WrongArguments) {
            self.faulty_action = Some(action);
        }
        flow
    }

    fn check_and_run(&mut self, host: &mut dyn Host<S>, action: Action, call: Word, at: u32) -> Result<Flow> {
        let (arities, usage) = action.form();
        if !arities.contains(&self.terms.arity(call)) {
            return Err(Fault::WrongArguments);
        }
        match usage {
            Usage::Step if self.is_in_condition() => return Err(Fault::NotInCondition),
            Usage::Pure | Usage::Step => {}
            usage => {
                self.turn_is_over |= usage == Usage::Shared;
                self.depend_on(None)?;
            }
        }
        if (Self::may_poll_guards() || reaches(part::WATCHES) && reaches(part::COLLECTIONS))
            && self.roots.search.watcher.is_some()
        {
            self.note_guarded_call(action, call)?;
        }
        if reaches(part::RUN_TIME_CODE) && usage != Usage::Pure && action.effects().touches(resource::GOALS) {
            self.features |= feature::GOAL_INSPECTION;
        }
        if self.uses(feature::IS_WORLD)
            && action.effects().writes(resource::BELIEFS)
            && !self.may_change_world(action, call)?
        {
            return Err(self.terms.complain(format_args!("only the effects of an action or event can change a world")));
        }
        self.note_action(action.effects());
        if self.uses(feature::IS_WORLD | feature::TRACED) {
            self.trace_place(host);
            self.trace_effects(host, action.effects());
            if !action.is_private() {
                self.trace_interference();
            }
        }
        let flow = self.dispatch(host, action, call, at)?;
        // An action that ends goals may have ended its caller's.
        let has_moved = usage == Usage::Step && !self[self.roots.agenda.current].is_at(Station::Running);
        Ok(if has_moved { Flow::StepDone } else { flow })
    }

    fn dispatch(&mut self, host: &mut dyn Host<S>, action: Action, call: Word, at: u32) -> Result<Flow> {
        use Action::*;
        let action = Action::among(action as u32, |action| REACH.has_action(action)).ok_or(Fault::UnknownAction)?;
        match action {
            Print | Println => self.print(host, call, action == Println),
            PrintUnifier => self.print_variables(host),
            ListPlans => self.print_plans(host, call),
            ListRules => self.print_rules(host),

            Wait => self.wait(host, call),
            At => self.schedule(host, call),
            Signal => self.signal(host, call),
            Fail => self.fail(host, call),
            Random => self.random(host, call, at),
            Choose => self.choose(host, call),
            Join => Ok(Flow::Go),
            Perceive => {
                self.turn_is_over = true;
                Ok(Flow::Go)
            }
            // The compiler leaves a call of one of these only where its arguments are of no use.
            IfThenElse | Foreach | Loop | Fork | Preserve | Maintain | Graph | Findall | Setof | Count | Eval => {
                Err(Fault::WrongArguments)
            }

            Abolish => self.abolish(call),
            Asserta | Assertz => self.assert(host, call, action == Assertz),
            Belief => self.answer_with_beliefs(host, call),
            RelevantRules => self.relevant_rules(call),
            Namespace => self.namespaces().and_then(|all| self.answer_with(self.terms.argument(call, 0), all)),
            NamespaceSetProp => self.set_property(call),
            NamespaceGetProp => self.get_property(call),

            Answer => self.answer_with_verdict(host, call),
            Ask => self.ask_program(host, call),

            Member => {
                self.items_argument(call, 1).and_then(|items| self.answer_with(self.terms.argument(call, 0), items))
            }
            Length | Empty => self.length(call),
            Concat => self.concat(call),
            Nth => self.nth(call),
            Delete => self.delete(host, call),
            Reverse => self.reverse(call),
            Sort => self.sort(call),
            Min | Max => self.extreme(call, action == Max),
            Range => self.range(call),
            Union | Intersection | Difference => self.combine_lists(call, action),
            Prefix | Suffix | Sublist => self.answer_with_parts(call, action),
            Shuffle => self.shuffle(host, call),
            Substring => self.substring(call),
            UpperCase | LowerCase => self.change_case(call, action == UpperCase),
            Term2string => self.term_to_string(host, call),

            Atom | Number | String | List | Literal | Structure | Ground | InternalAction => {
                self.test_type(call, action)
            }
            Type => self.answer_with_types(call),
            CopyTerm | RenameApart => {
                self.terms.copy(self.terms.argument(call, 0)).and_then(|copy| self.answer(call, 1, copy))
            }
            AddAnnot | AddNestedSource | RemoveSourceAnnot => self.change_annotations(call, action),
            GetSrcInfo => self.source_information(call),

            SetCreate => self.create(call, Flavor::Set),
            MapCreate => self.create(call, Flavor::Map),
            QueueCreate => self.create(call, Flavor::Queue),
            SetAdd | SetAddAll | SetUnion | SetRemove | SetIntersection | SetDifference | SetCopy | SetClear
            | SetToList => self.use_collection(call, action, Flavor::Set),
            MapPut | MapGet | MapRemove | MapKey | MapValue | MapCopy | MapClear => {
                self.use_collection(call, action, Flavor::Map)
            }
            QueueAdd | QueueAddAll | QueueHead | QueueRemove | QueueCopy | QueueClear | QueueToList => {
                self.use_collection(call, action, Flavor::Queue)
            }

            Desire | Intend | Suspended => self.answer_with_goals(call, action),
            Intention => self.answer_with_intentions(call),
            CurrentIntention => self.current_intention(call),
            DropDesire | DropIntention | DropEvent | DropFutureIntention => self.drop_goal(host, call, action),
            DropAllDesires | DropAllIntentions | DropAllEvents => self.drop_all(host, action),
            SucceedGoal => self.end_goals(host, call, Ending::Succeed),
            FailGoal => self.end_goals(host, call, Ending::Fail(Cause::Forced)),
            Done => self.done(host),
            Suspend | Resume => self.suspend_or_resume(call, action == Suspend),

            AddPlan => self.add_plans(host, call),
            RemovePlan => self.remove_plans(call),
            PlanLabel => self.answer_with_labels(call),
            RelevantPlan => self.answer_with_relevant_plans(host, call),
            RelevantPlans => self.list_relevant_plans(host, call),
            Include => self.include(host, call),

            Send => self.send(host, call),
            Broadcast => self.broadcast(host, call),
            MyName => self.answer(call, 0, self.actor()),

            Puts | Printf | Log | Verbose | StopMas | Replace | AllNames | CreateAgent | KillAgent | Clone
            | SaveAgent | DfRegister | DfDeregister | DfSearch | DfSubscribe | SetRandomSeed | Time | Date
            | NanoTime | Version | ListFiles | TestPass | TestFail | TestDone => {
                host.serve(self, action, call).map(Flow::from)
            }
        }
    }

    #[inline(always)]
    fn argument(&mut self, call: Word, index: usize) -> Result<Word> {
        self.terms.resolved_argument(call, index)
    }

    #[inline(always)]
    fn optional_argument(&mut self, call: Word, index: usize) -> Result<Option<Word>> {
        (index < self.terms.arity(call)).then(|| self.argument(call, index)).transpose()
    }

    #[inline]
    fn number_argument(&mut self, call: Word, index: usize) -> Result<Number> {
        let term = self.argument(call, index)?;
        self.terms.as_number(term).ok_or(Fault::WrongArguments)
    }

    #[inline]
    fn list_argument(&mut self, call: Word, index: usize) -> Result<Word> {
        let term = self.argument(call, index)?;
        if self.terms.shape(term) == Shape::List { Ok(term) } else { Err(Fault::WrongArguments) }
    }

    /// A list, or the items of a set or queue as a list.
    #[inline]
    fn items_argument(&mut self, call: Word, index: usize) -> Result<Word> {
        let term = self.argument(call, index)?;
        match self.terms.flavor(term) {
            None | Some(Flavor::Map) => self.list_argument(call, index),
            Some(_) => self.terms.items_of(term),
        }
    }

    /// A literal, or a variable that stands for any.
    fn pattern_argument(&mut self, call: Word, index: usize) -> Result<Word> {
        let term = self.argument(call, index)?;
        let is_pattern = self.terms.is_literal(term) || self.terms.core(term).is_variable();
        if is_pattern { Ok(term) } else { Err(Fault::WrongArguments) }
    }

    /// A list as it is, and any other term as a list of one.
    fn one_or_many(&mut self, call: Word, index: usize) -> Result<Word> {
        let term = self.argument(call, index)?;
        let list = if self.terms.shape(term) == Shape::List { term } else { self.terms.list(&[term])? };
        self.terms.filter_map(list, |_, item| Ok(Some(item)))
    }

    /// Unifies an argument with a result.
    #[inline]
    fn answer(&mut self, call: Word, index: usize, result: Word) -> Result<Flow> {
        self.terms.unify(self.terms.argument(call, index), result).map(Flow::from)
    }

    /// As [`Agent::answer`], for an argument that may be left out.
    fn answer_if_asked(&mut self, call: Word, index: usize, result: Word) -> Result<Flow> {
        if index < self.terms.arity(call) { self.answer(call, index, result) } else { Ok(Flow::Go) }
    }

    /// Answers with each row of a list. A row is a list with a value for each argument from `first` on, or more.
    fn answer_with_rows(&mut self, call: Word, first: usize, rows: Word) -> Result<Flow> {
        let wanted = self.terms.list_of(call, 1 + first..1 + self.terms.arity(call))?;
        let others = self.terms.variable(crate::image::Name::Anonymous.word())?;
        let pattern = self.terms.append(wanted, others)?;
        self.answer_with(pattern, rows)
    }
}
