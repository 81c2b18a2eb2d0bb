//! Actions that read and change the plan library. An entry of it is `[routine | label]`.

use crate::agent::{Agent, Sleep};
use crate::fault::{Fault, Result};
use crate::host::{Compile, Host};
use crate::image::{Header, Name, Trigger, Word, feature, routine};
use crate::queries::Flow;
use crate::storage::{Kind, Storage};
use crate::terms::{ListBuilder, Parts, PlanParts, Style};

impl<S: Storage> Agent<S> {
    /// A list of the plans that the agent's program has, as quoted code.
    pub fn plans(&mut self) -> Result<Word> {
        self.relevant_plans(None)
    }

    /// The program's plans, or those whose trigger matches this one.
    pub(super) fn relevant_plans(&mut self, event: Option<(Trigger, Word)>) -> Result<Word> {
        let event =
            event.map(|(trigger, literal)| self.with_any_source(literal).map(|it| (trigger, it))).transpose()?;
        let (mut entries, mut plans) = (self.library()?, ListBuilder::default());
        while let Some(entry) = self.terms.next_item(&mut entries) {
            let routine = self.terms.heap.field(entry, 0);
            let is_plan =
                !self.is_built_in(routine) && !matches!(self.trigger_of(routine), Trigger::Establish | Trigger::Action);
            if !is_plan || event.is_some_and(|(trigger, _)| trigger != self.trigger_of(routine)) {
                continue;
            }
            let plan = self.entry_plan(entry)?;
            if event.map_or(Ok(true), |(_, literal)| self.terms.unifiable(self.trigger_literal(plan), literal))? {
                let plan = self.terms.plan(plan)?;
                plans.push(&mut self.terms, plan)?;
            }
        }
        Ok(plans.finish())
    }

    /// Every real event has a source, so a pattern without one must not miss the plans that ask for it.
    fn with_any_source(&mut self, literal: Word) -> Result<Word> {
        let annotations = self.terms.parts(literal).annotations;
        if !self.terms.is_literal(literal) || self.terms.find_annotation(annotations, Name::Source, 1).is_some() {
            return Ok(literal);
        }
        let anyone = self.terms.variable(Name::Anonymous.word())?;
        let source = self.terms.named(Name::Source, &[anyone])?;
        self.terms.annotate(literal, source)
    }

    fn trigger_literal(&self, plan: PlanParts) -> Word {
        self.terms.trigger_parts(plan.trigger).map_or(Word::NIL, |(_, literal)| literal)
    }

    pub(super) fn list_relevant_plans(&mut self, host: &mut dyn Host<S>, call: Word) -> Result<Flow> {
        let event = self.trigger_argument(host, call, 0)?;
        let plans = self.relevant_plans(Some(event))?;
        let labels = self.terms.filter_map(plans, |terms, plan| Ok(terms.plan_parts(plan).map(|plan| plan.label)))?;
        match self.answer(call, 1, plans)? {
            Flow::Go => self.answer_if_asked(call, 2, labels),
            flow => Ok(flow),
        }
    }

    pub(super) fn answer_with_relevant_plans(&mut self, host: &mut dyn Host<S>, call: Word) -> Result<Flow> {
        let (trigger, literal) = self.trigger_argument(host, call, 0)?;
        let plans = self.relevant_plans(Some((trigger, literal)))?;
        let pairs = self.terms.filter_map(plans, |terms, plan| {
            let own = terms
                .plan_parts(plan)
                .and_then(|plan| terms.trigger_parts(plan.trigger))
                .ok_or(Fault::WrongArguments)?;
            let matched =
                terms.without_binding(|terms| terms.unify(own.1, literal).and_then(|_| terms.copy(literal)))?;
            terms.cons(matched, plan).map(Some)
        })?;
        let pattern = self.terms.cons(literal, self.terms.argument(call, 1))?;
        self.answer_with(pattern, pairs)
    }

    pub(super) fn answer_with_labels(&mut self, call: Word) -> Result<Flow> {
        let plans = self.plans()?;
        let rows = self.terms.filter_map(plans, |terms, plan| {
            terms.plan_parts(plan).map(|parts| terms.list(&[plan, parts.label])).transpose()
        })?;
        self.answer_with_rows(call, 0, rows)
    }

    pub(super) fn add_plans(&mut self, host: &mut dyn Host<S>, call: Word) -> Result<Flow> {
        let source = self.optional_argument(call, 1)?.unwrap_or(Name::Own.word());
        let last = self.optional_argument(call, 2)? != Some(Name::Begin.word());
        let mut plans = self.one_or_many(call, 0)?;
        if !last {
            plans = self.terms.reversed(plans)?;
        }
        while let Some(mut plan) = self.terms.next_item(&mut plans) {
            if self.terms.is_string(plan) {
                plan = self.parse(host, Compile::PlanText, plan)?;
            }
            self.add_plan(host, plan, source, last)?;
        }
        Ok(Flow::Go)
    }

    pub(super) fn add_plan(&mut self, host: &mut dyn Host<S>, plan: Word, source: Word, last: bool) -> Result<()> {
        let (plan, source) = (self.terms.copy(plan)?, self.terms.copy(source)?);
        let mut plan = match self.terms.trigger_parts(plan) {
            // `{+b}` and `{+!g}` are also plans with nothing to do.
            Some((trigger, literal)) => PlanParts::of_trigger(self.terms.trigger(trigger, literal)?),
            None => self.terms.plan_parts(plan).ok_or(Fault::WrongArguments)?,
        };
        let mut label = self.terms.parts(plan.label);
        // Each agent numbers its own plans, so the number of one that is passed on may be taken here.
        let library = self.library()?;
        let is_taken = self.is_numbered(label.core) && self.entry_labelled(library, label).is_some();
        if label.core == Name::Empty.word() || label.core.is_variable() || is_taken {
            label.core = self.unused_label()?;
        }
        if source != Name::Own.word() || self.terms.find_annotation(label.annotations, Name::Source, 1).is_none() {
            let others = self.terms.select_sources(label.annotations, false)?;
            label = self.terms.with_nested_source(Parts { annotations: others, ..label }, source)?;
        }
        plan.label = self.terms.assemble(label)?;
        let quoted = self.terms.plan(plan)?;
        let routine = host.compile(&mut self.terms, Compile::Plan, quoted)?;
        self.enter_plan(routine, plan, last)
    }

    /// Adds a plan of a file that is included at run time.
    #[inline(never)]
    pub(crate) fn add_included_plan(&mut self, routine: Word) -> Result<()> {
        let mut plan = self.quoted_plan(routine)?;
        let label = self.terms.parts(plan.label);
        if label.core == Name::Empty.word() {
            let core = self.unused_label()?;
            plan.label = self.terms.assemble(Parts { core, ..label })?;
        }
        self.enter_plan(routine, plan, true)
    }

    /// Puts a plan in the library. If one that is written alike is there, that one only gains its sources.
    fn enter_plan(&mut self, routine: Word, plan: PlanParts, last: bool) -> Result<()> {
        let library = self.library()?;
        let (label, mut entries) = (self.terms.parts(plan.label), library);
        while let Some(entry) = self.terms.next_item(&mut entries) {
            if self.is_same_plan(entry, routine, plan)? {
                let own = self.terms.parts(self.terms.heap.field(entry, 1));
                let sources = self.terms.select_sources(label.annotations, true)?;
                let annotations = self.terms.annotation_union(own.annotations, sources)?;
                return self.relabel(library, entry, Some(Parts { annotations, ..own }));
            }
        }
        if self.entry_labelled(library, label).is_some() {
            let name = self.terms.show(label.core, Style::Source)?;
            self.terms.complaint = self.terms.compose_string(|terms| {
                terms.write("another plan has the label ")?;
                terms.write_text_of(name)
            })?;
            return Err(Fault::Complaint);
        }
        let entry = self.terms.cons(routine, plan.label)?;
        let library = if last { self.append_entry(library, entry) } else { self.terms.cons(entry, library) }?;
        self.handles_mail |= self.terms.is_named(self.terms.follow(self.trigger_literal(plan)), Name::KqmlReceived, 4);
        self.gain_features_for(self.trigger_of(routine), self.trigger_literal(plan));
        if self.header(routine, Header::Flags) & routine::SCOPE != 0 {
            self.features |= feature::SCOPES;
        }
        self.set_library(library);
        Ok(())
    }

    /// Has the agent raise the events that a new plan or a wait is about, where no code of the image asked for those.
    pub(super) fn gain_features_for(&mut self, trigger: Trigger, literal: Word) {
        if matches!(trigger, Trigger::GoalState | Trigger::TestState) {
            self.features |= feature::META_EVENTS;
        }
        let name = Name::of(self.terms.core(self.terms.follow(literal)));
        if matches!(name, Some(Name::JagSleeping | Name::JagAwaking)) && !self.uses(feature::SLEEP_EVENTS) {
            self.features |= feature::SLEEP_EVENTS;
            self.sleep = Sleep::Awake;
        }
    }

    /// The library with one more entry, after the program's plans and before the built-in ones.
    fn append_entry(&mut self, mut library: Word, entry: Word) -> Result<Word> {
        let mut entries = ListBuilder::default();
        while let Some(own) = self.terms.next_item(&mut { library }) {
            let routine = self.terms.heap.field(own, 0);
            if self.is_built_in(routine) && self.trigger_of(routine) == Trigger::Achieve {
                break;
            }
            entries.push(&mut self.terms, own)?;
            library = self.terms.heap.field(library, 1);
        }
        entries.push(&mut self.terms, entry)?;
        Ok(entries.with_tail(&mut self.terms, library))
    }

    fn is_same_plan(&mut self, entry: Word, routine: Word, plan: PlanParts) -> Result<bool> {
        let own = self.terms.heap.field(entry, 0);
        let about = |routine| (self.trigger_of(routine), self.header(routine, Header::Predicate));
        if about(own) != about(routine) {
            return Ok(false);
        }
        let own = PlanParts { label: plan.label, ..self.quoted_plan(own)? };
        let (own, other) = (self.terms.plan(own)?, self.terms.plan(plan)?);
        self.terms.print_alike(own, other)
    }

    fn entry_labelled(&self, library: Word, label: Parts) -> Option<Word> {
        self.terms.items(library).find(|&entry| {
            let own = self.terms.parts(self.terms.heap.field(entry, 1));
            self.terms.same_atom(self.terms.functor(own.core), self.terms.functor(label.core))
                && self.terms.same_atom(own.namespace, label.namespace)
        })
    }

    fn is_numbered(&self, label: Word) -> bool {
        self.terms.text_of(label).starts_with("p__")
    }

    fn unused_label(&mut self) -> Result<Word> {
        let library = self.library()?;
        let is_numbered = |&entry: &Word| self.is_numbered(self.terms.core(self.terms.heap.field(entry, 1)));
        let mut number = self.terms.items(library).filter(is_numbered).count();
        loop {
            number += 1;
            let label = self.terms.compose(Kind::Atom, |terms| terms.write_formatted(format_args!("p__{number}")))?;
            if self.entry_labelled(library, Parts::plain(label)).is_none() {
                return Ok(label);
            }
        }
    }

    /// Gives an entry another label, or removes it.
    fn relabel(&mut self, library: Word, entry: Word, label: Option<Parts>) -> Result<()> {
        let label = label.map(|label| self.terms.assemble(label)).transpose()?;
        let changed = label.map(|label| self.terms.cons(self.terms.heap.field(entry, 0), label)).transpose()?;
        let library =
            self.terms.filter_map(library, |_, other| Ok(if other == entry { changed } else { Some(other) }))?;
        self.set_library(library);
        Ok(())
    }

    pub(super) fn remove_plans(&mut self, call: Word) -> Result<Flow> {
        let source = self.optional_argument(call, 1)?.unwrap_or(Name::Own.word());
        let mut labels = self.one_or_many(call, 0)?;
        while let Some(label) = self.terms.next_item(&mut labels) {
            self.remove_plan(self.terms.plan_parts(label).map_or(label, |plan| plan.label), source)?;
        }
        Ok(Flow::Go)
    }

    pub(super) fn remove_plan(&mut self, label: Word, source: Word) -> Result<()> {
        let label = self.terms.resolve(label)?;
        let (label, library) = (self.terms.literal_parts(label).map_err(|_| Fault::WrongArguments)?, self.library()?);
        let Some(entry) = self.entry_labelled(library, label) else { return Ok(()) };
        let own = self.terms.parts(self.terms.heap.field(entry, 1));
        let source = self.terms.named(Name::Source, &[source])?;
        let source = self.terms.list(&[source])?;
        let annotations = self.terms.without_matches(own.annotations, source)?;
        let has_source = self.terms.find_annotation(annotations, Name::Source, 1).is_some();
        self.relabel(library, entry, has_source.then_some(Parts { annotations, ..own }))?;
        // A plan with `achieves` has a second entry.
        let twin = self.entry_labelled(self.roots.library, label).filter(|_| !has_source);
        twin.map_or(Ok(()), |twin| self.relabel(self.roots.library, twin, None))
    }

    pub(super) fn include(&mut self, host: &mut dyn Host<S>, call: Word) -> Result<Flow> {
        if self.optional_argument(call, 1)?.is_some_and(Word::is_variable) {
            self.serials.namespace = self.serials.namespace.wrapping_add(1);
            let serial = self.serials.namespace;
            let namespace =
                self.terms.compose(Kind::Atom, |terms| terms.write_formatted(format_args!("#{serial}ns")))?;
            self.answer(call, 1, namespace)?;
        }
        let routine = host.compile(&mut self.terms, Compile::Include, call)?;
        self.run_inline(routine)
    }
}
