//! The kinds of routine: plans, rules, bodies, and what an agent starts with.

use conatus_engine::Word;
use conatus_engine::image::{Header, Name, OTHER_PREDICATE, Op, Operand, Site, Trigger, change, part, routine};
use conatus_syntax::ast::{Literal, Plan, Rule, SmolStr, Span, Step, Term};

use super::{Assembler, Origin, trigger_kind};
use crate::tree;

/// A finished plan or rule, and what an index needs to know of it.
#[derive(Clone)]
pub(crate) struct Head {
    /// The routine, as an operand.
    pub(crate) routine: u32,
    pub(crate) predicate: u32,
    /// The index key of each argument, or null.
    pub(crate) keys: Vec<Word>,
}

/// Something that loading a file does to an agent.
pub(crate) enum Initial<'a> {
    Fact(&'a Literal),
    Rule(&'a Literal, u32),
    Goal(&'a Literal),
    Plan(u32),
}

impl<'a> Assembler<'a> {
    pub(crate) fn plan(self, plan: &Plan) -> Head {
        self.plan_for(trigger_kind(plan.trigger.operator, plan.trigger.target), &plan.trigger.literal, plan)
    }

    /// A plan as a way to handle this trigger, which is its own or what it achieves.
    pub(crate) fn plan_for(mut self, trigger: Trigger, literal: &Literal, plan: &Plan) -> Head {
        let (predicate, is_built_in) = (self.predicate(literal), self.origin.flags & routine::BUILT_IN != 0);
        // The built-in plan for any formula has that as its context, and so has nothing to confirm.
        let establishes = trigger == Trigger::Establish && !(is_built_in && tree::is_open(literal));
        let retries = establishes
            || (trigger == Trigger::Achieve && self.origin.retries.is_some_and(|retries| retries.covers(literal)));
        let mut flags = trigger as u32 | if retries { routine::RETRY } else { 0 };
        let mut keys = Vec::new();
        self.pool.survey().into_iter().for_each(|survey| survey.note_plan(trigger));
        if tree::is_open(literal) {
            self.op(Op::MatchLiteral, 0);
            self.literal(literal);
        } else if establishes && !is_built_in && tree::is_conjunction(literal) {
            self.match_conjunction(literal);
        } else {
            keys = self.match_arguments(literal);
            if let Some(annotations) = tree::annotations(literal) {
                self.op(Op::MatchAnnotations, 0);
                self.list(annotations);
            }
        }
        let bound_by_trigger = self.slots.len();
        plan.context.iter().for_each(|context| self.marked_formula(context));
        let is_named = |slot: &SmolStr| !slot.starts_with('#');
        if retries && !establishes && !self.slots.iter().skip(bound_by_trigger).any(is_named) {
            flags |= routine::SINGLE_TRY;
        }
        if self.origin.flags & routine::CONSULTS != 0 {
            self.mark(plan.trigger.span);
            let selector = self.pool.predicate(Name::SelectOption.text(), Name::Default.text(), 4 << 1);
            self.op(Op::Consult, selector);
        }
        let inherited = self.slots.len();
        if retries {
            self.mark(plan.trigger.span);
            self.op(Op::Untried, inherited as u32);
        }
        if self.origin.offers && !is_built_in {
            self.op(Op::Offer, 0);
        }
        self.op(Op::Succeed, 0);
        self.steps(&plan.body);
        if establishes {
            self.start_field(Header::Confirmation);
            self.mark(literal.span);
            self.op(Op::Confirm, 0);
            self.op(Op::Next, 1);
        }
        self.op(Op::Return, 0);
        if let Some(condition) = &plan.goal_condition {
            flags |= routine::CONDITION;
            self.start_field(Header::Condition);
            self.marked_formula(condition);
            self.op(Op::Succeed, 0);
        }
        if !plan.sub_plans.is_empty() {
            flags |= routine::SCOPE;
            self.sub_plans(&plan.sub_plans, inherited);
        }
        if plan.label.as_ref().is_some_and(|label| tree::has_annotation(label, Name::Atomic.text(), 0)) {
            flags |= routine::ATOMIC;
        }
        self.quote(|it| it.quote_plan(plan, true));
        self.set_header(Header::Predicate, predicate);
        Head { routine: self.finish(flags, plan.trigger.span), predicate, keys }
    }

    /// Matches the formula of an `achieve` as it is written, and then with its parts in each other order.
    fn match_conjunction(&mut self, conjunction: &Literal) {
        let (reordered, matched) = (self.label(), self.label());
        self.op_to(Op::Try, reordered);
        self.match_arguments(conjunction);
        self.op_to(Op::Jump, matched);
        self.place(reordered);
        let mut left = Operand::Slot.with(self.temporary());
        self.op(Op::MatchLiteral, 0);
        self.code.push(left);
        let parts: Vec<_> = conjunction.arguments.iter().flat_map(tree::conjuncts).collect();
        for (position, part) in parts.iter().enumerate() {
            self.mark(part.span);
            self.op(Op::Conjunct, 0);
            self.code.extend([left, Operand::List.with(1)]);
            self.operand(part);
            left = if position + 1 == parts.len() { Word::NIL.0 } else { Operand::Slot.with(self.temporary()) };
            self.code.push(left);
        }
        self.place(matched);
    }

    fn sub_plans(&mut self, plans: &[Plan], inherited: usize) {
        self.start_field(Header::SubPlans);
        self.code.push(Operand::List.with(plans.len() as u32));
        for plan in plans {
            let mut inner = Assembler::new(self.pool, self.origin);
            inner.slots.extend(self.slots.iter().take(inherited).cloned());
            inner.set_header(Header::Inherited, inherited as u32);
            self.code.push(inner.plan(plan).routine);
        }
        self.word(Word::NIL);
    }

    /// Writes the routine as a term, unless nothing could read that.
    pub(super) fn quote(&mut self, write: impl FnOnce(&mut Self)) {
        if self.reaches(part::REFLECTION) {
            self.hoisted.clear();
            self.start_field(Header::Quotation);
            write(self);
        }
    }

    pub(super) fn match_arguments(&mut self, head: &Literal) -> Vec<Word> {
        if !head.arguments.is_empty() {
            self.op(Op::MatchArguments, head.arguments.len() as u32);
        }
        let key_of = |argument| {
            let offset = self.code.len();
            self.operand(argument);
            self.key_at(offset)
        };
        head.arguments.iter().map(key_of).collect()
    }

    pub(crate) fn rule(mut self, rule: &Rule) -> Head {
        let predicate = self.predicate(&rule.head);
        let (keys, mut flags) = (self.match_arguments(&rule.head), Trigger::Inline as u32);
        let is_anonymous = |term| tree::as_literal(term).is_some_and(|it| tree::is_anonymous(it.name.as_str()));
        if tree::functor(&rule.head) == Some(Name::SelectOption.text())
            && rule.head.arguments.get(1).is_some_and(is_anonymous)
        {
            flags |= routine::IGNORES_INTENTION;
        }
        if tree::annotations(&rule.head).is_some() {
            flags |= routine::ANNOTATED;
            let mut head = rule.head.clone();
            tree::annotate_unless_present(&mut head, Name::Source.text(), tree::atom(Name::Own.text(), rule.span));
            self.op(Op::OfferAnnotations, 0);
            self.list(&head.annotations.unwrap_or_default());
        }
        self.site(rule.span, Name::IaFailed);
        self.marked_formula(&rule.body);
        self.op(Op::Proceed, 0);
        if let Some(position) = keys.iter().position(|key| !key.is_null()) {
            self.set_header(Header::GuardPosition, position as u32);
            self.set_header(Header::GuardKey, keys[position].0);
        }
        self.quote(|it| it.quote_rule(rule));
        self.set_header(Header::Predicate, predicate);
        Head { routine: self.finish(flags, rule.head.span), predicate, keys }
    }

    /// The rule that solves a formula whose parts are all different variables.
    pub(crate) fn solver(mut self, parts: &[Term], formula: &Term) -> u32 {
        self.match_arguments(&tree::structure("", parts.to_vec(), formula.span));
        self.formula(formula);
        self.op(if parts.is_empty() { Op::Succeed } else { Op::Proceed }, 0);
        self.finish(Trigger::Inline as u32, formula.span)
    }

    /// A body that runs in place of a step.
    pub(crate) fn inline(mut self, steps: &[Step]) -> u32 {
        self.steps(steps);
        self.op(Op::Return, 0);
        self.quote(|it| it.quote_body(steps, true));
        self.finish(Trigger::Inline as u32, Span::default())
    }

    /// A routine that is only its quotation.
    pub(crate) fn quotation(mut self, term: &Term) -> u32 {
        self.start_field(Header::Quotation);
        self.operand(term);
        self.finish(Trigger::Inline as u32, term.span)
    }

    /// One step that does all these things, each of which has its own origin. Each belief has these [`change`] bits.
    pub(crate) fn initials<'b>(mut self, initials: impl Iterator<Item = (Origin<'a>, Initial<'b>)>, bits: u32) -> u32 {
        let own = self.origin;
        for (origin, initial) in initials {
            self.origin = origin;
            let (op, literal) = match initial {
                Initial::Fact(fact) => (Op::Add, fact),
                Initial::Rule(head, _) => (Op::AddRule, head),
                Initial::Goal(goal) => (Op::Spawn, goal),
                Initial::Plan(routine) => {
                    self.code.extend([Op::AddPlan.with(OTHER_PREDICATE), routine]);
                    continue;
                }
            };
            self.initial(op, literal, &initial, bits);
        }
        self.op(Op::Return, 0);
        self.origin = own;
        self.finish(Trigger::Inline as u32, Span::default())
    }

    fn initial(&mut self, op: Op, literal: &Literal, initial: &Initial<'_>, bits: u32) {
        if tree::is_open(literal) {
            let hint = "a name that starts with a capital letter or `_` is a variable";
            return self.error(literal.span, "a variable cannot be an initial belief or goal", hint);
        }
        // A goal is copied when it is posted and a fact has no variable, so clauses may share slots.
        self.site(literal.span, Name::IaFailed);
        let predicate = self.predicate(literal);
        if let Initial::Rule(_, routine) = *initial {
            self.op(op, predicate);
            self.code.push(routine);
            self.name_site();
            let arguments = vec![tree::atom("", literal.span); literal.arguments.len()];
            self.literal(&Literal { arguments, annotations: None, ..literal.clone() });
        } else {
            self.hoist_arguments(literal);
            self.op(op, predicate);
            self.name_site();
            self.literal(literal);
        }
        if op != Op::Spawn {
            self.code.push(change::DETACHED | bits);
        }
    }

    /// Makes the operand that follows the term of the last site.
    fn name_site(&mut self) {
        let here = self.here();
        self.sites.last_mut().into_iter().for_each(|site| site[Site::Term as usize] = here);
    }
}
