//! Plans that can never be chosen, because an earlier one applies whenever they do.
//!
//! Only plans of one file are compared: to put a plan before an `include` is the usual way to override one.

use conatus_engine::image::Usage;
use conatus_syntax::ast::{Literal, Plan, Span, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Certainty, Report, Signature, is_unconditional, written_plans};
use crate::expand::Module;
use crate::sources::{FileId, Location, Sources};
use crate::tree::{self, Node};

/// How many arrangements of constants and variables are kept for one event, as each costs every later plan a look-up.
const MOST_ARRANGEMENTS: usize = 8;

/// A file, the signs of a trigger, and its signature. A plan for every goal or belief has no name or arity.
type Event<'a> = (FileId, u8, u8, Signature<'a>);

#[derive(Default)]
struct Earlier<'a> {
    /// For each event, which arguments are constants in the plans without a context.
    arrangements: FxHashMap<Event<'a>, Vec<Vec<bool>>>,
    /// Those plans, by the text of each argument. A variable has the empty text.
    unconditional: FxHashMap<(Event<'a>, Vec<&'a str>), Span>,
    /// All other plans, by the text of their trigger and context.
    conditional: FxHashMap<(Event<'a>, &'a str, &'a str), Span>,
}

pub(super) fn check(module: &Module, report: &mut Report) {
    check_siblings(&mut written_plans(module), report);
}

fn check_siblings(plans: &mut dyn Iterator<Item = (FileId, &Plan)>, report: &mut Report) {
    let (mut earlier, sources) = (Earlier::default(), report.sources);
    for (file, plan) in plans {
        // A file that is included twice meets its own plans again.
        if let Some(span) = earlier.admit(file, plan, sources).filter(|span| span.start < plan.trigger.span.start) {
            let line = sources.line(Location { file, span });
            let message = format!("this plan is never chosen: the one on line {line} applies whenever it does");
            let hint = "the first plan that applies is taken, even if it then fails: put the more specific one first";
            report.warn(Certainty::Fault, file, plan.trigger.span, message, hint);
        }
        if !plan.sub_plans.is_empty() {
            check_siblings(&mut plan.sub_plans.iter().map(|sub_plan| (file, sub_plan)), report);
        }
    }
}

impl<'a> Earlier<'a> {
    /// Records a plan, or gives the trigger that shadows it.
    fn admit(&mut self, file: FileId, plan: &'a Plan, sources: &'a Sources) -> Option<Span> {
        let (trigger, literal) = (&plan.trigger, &plan.trigger.literal);
        let text = |span| sources.text(Location { file, span });
        let event_of = |signature| (file, trigger.operator as u8, trigger.target as u8, signature);
        let catch_all = Signature { namespace: tree::namespace(literal), negated: false, name: "", arity: 0 };
        let is_catch_all = tree::functor(literal).is_none() && !literal.negated;
        let event = event_of(if is_catch_all { catch_all } else { Signature::of(literal)? });
        let key = |constants: &[bool]| -> Vec<_> {
            let arguments = literal.arguments.iter().zip(constants);
            arguments.map(|(argument, &is_constant)| if is_constant { text(argument.span) } else { "" }).collect()
        };

        // A plain variable does not match a literal of another namespace.
        let has_namespace = |term| tree::as_literal(term).is_some_and(|literal| literal.namespace.is_some());
        let arrangements = self.arrangements.get(&event).filter(|_| !literal.arguments.iter().any(has_namespace));
        let keys = arrangements.into_iter().flatten().map(|constants| (event, key(constants)));
        let mut keys = keys.chain([(event_of(catch_all), Vec::new())]);
        if let Some(span) = keys.find_map(|key| self.unconditional.get(&key)) {
            return Some(*span);
        }

        if let Some(constants) = is_unconditional(plan).then(|| arrangement(literal)).flatten() {
            self.unconditional.insert((event, key(&constants)), trigger.span);
            let known = self.arrangements.entry(event).or_default();
            if known.len() < MOST_ARRANGEMENTS && !known.contains(&constants) {
                known.push(constants);
            }
            return None;
        }
        // A context that a goal pattern has rewritten has the place of the directive, and no text of its own.
        if plan.context.as_ref().is_some_and(|context| context.span.start < trigger.span.end) {
            return None;
        }
        let context = plan.context.as_ref().map_or("", |context| text(context.span));
        let first = *self.conditional.entry((event, text(trigger.span), context)).or_insert(trigger.span);
        (first != trigger.span && plan.context.iter().all(is_repeatable)).then_some(first)
    }
}

/// Which arguments of a trigger are constants, if the others are distinct variables and it asks for no annotation.
fn arrangement(literal: &Literal) -> Option<Vec<bool>> {
    let mut seen = FxHashSet::default();
    let is_constant = |argument| match tree::as_literal(argument).filter(|_| tree::is_plain_variable(argument)) {
        Some(variable) => {
            let name = variable.name.as_str();
            (tree::is_anonymous(name) || seen.insert(name)).then_some(false)
        }
        None => (!Node::Term(argument).has_variable()).then_some(true),
    };
    tree::annotations(literal).is_none().then(|| literal.arguments.iter().map(is_constant).collect())?
}

/// Whether a formula gives the same result when it is asked again at once, as far as its own calls show.
fn is_repeatable(formula: &Term) -> bool {
    let mut is_repeatable = true;
    Node::Term(formula).walk(&mut |node| {
        if let Node::Literal(call) = node
            && call.is_call()
        {
            let declared = tree::action(call).map(|action| action.declaration());
            let declared = declared.or_else(|| tree::function(call).map(|function| function.declaration()));
            is_repeatable &= declared.is_some_and(|declared| matches!(declared.usage, Usage::Pure | Usage::Compiled));
        }
    });
    is_repeatable
}
