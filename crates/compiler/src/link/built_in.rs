//! The code that every image has: the plans that handle mail, and the rules that solve a formula held in a variable.

use conatus_engine::image::{Action, Name, Reach, Trigger, part, routine};
use conatus_syntax::ast::{Item, Plan, Span, Step, StepKind, StepOp, Term, TermKind};
use conatus_syntax::{parse_plan, parse_source, parse_term};

use super::indexes::Indexed;
use super::pool::ImagePool;
use crate::assemble::{Assembler, Origin, Pool};
use crate::expand::Functions;
use crate::tree;

/// The actions that take a formula, and their arity.
const HIGHER_ORDER: [(Action, usize); 6] = [
    (Action::Findall, 3),
    (Action::Setof, 3),
    (Action::Count, 2),
    (Action::Eval, 2),
    (Action::Min, 3),
    (Action::Max, 3),
];

fn origin(functions: &Functions) -> Origin<'_> {
    Origin {
        file: None,
        url: "built-in",
        lines: None,
        functions,
        retries: None,
        offers: false,
        flags: routine::BUILT_IN,
    }
}

pub(super) fn prelude(pool: &mut ImagePool) -> Vec<Indexed> {
    let (parsed, functions) = (parse_source(include_str!("prelude.asl")), Functions::default());
    parsed.diagnostics.into_iter().for_each(|problem| pool.report(None, problem));
    let reach = pool.survey.as_ref().map_or(Reach::ALL, |survey| survey.reach);
    let is_reached = |plan: &Plan| {
        let is_about_plans = tree::as_text(&plan.trigger.literal.arguments[1]).is_some_and(|it| it.ends_with("How"));
        reach.has(if is_about_plans { part::RUN_TIME_CODE } else { part::MAIL })
    };
    let compile = |item: &Item| match item {
        Item::Plan(plan) if is_reached(plan) => {
            Some(Indexed::new(plan, Assembler::new(pool, origin(&functions)).plan(plan)))
        }
        _ => None,
    };
    parsed.tree.items.iter().filter_map(compile).collect()
}

/// The first plan for every `achieve`, which has nothing to do if the formula holds.
pub(super) fn already_achieved(pool: &mut ImagePool) -> Option<Indexed> {
    let plan = parse_plan("+!Space::Formula : Space::Formula").ok()?;
    let head =
        Assembler::new(pool, origin(&Functions::default())).plan_for(Trigger::Establish, &plan.trigger.literal, &plan);
    Some(Indexed::about(Trigger::Establish, &plan.trigger.literal, head))
}

/// The last plan for every `achieve` of a conjunction.
pub(super) fn achieve_parts(pool: &mut ImagePool) -> Option<Indexed> {
    let plan = parse_plan("+!parts <- achieve Here::First; achieve There::Rest").ok()?;
    let formula = tree::as_head(&parse_term("Here::First & There::Rest").ok()?)?;
    let head = Assembler::new(pool, origin(&Functions::default())).plan_for(Trigger::Establish, &formula, &plan);
    Some(Indexed::about(Trigger::Establish, &formula, head))
}

/// The image's table of solvers.
pub(super) fn solvers(pool: &mut ImagePool) -> Vec<u32> {
    let (functions, span) = (Functions::default(), Span::default());
    let parts = ["A", "B", "C"].map(|name| tree::variable(name, span));
    let operators = Name::ALL.iter().take_while(|name| name.is_operator()).filter_map(|&name| {
        let (text, arity) =
            if name == Name::Not { ("not A".to_owned(), 1) } else { (format!("A {} B", name.text()), 2) };
        Some((name.word(), arity, parse_term(&text).ok()?))
    });
    let call = |action: Action, arity: usize| {
        tree::term(tree::structure(action.declaration().name, parts[..arity].to_vec(), span))
    };
    let actions = HIGHER_ORDER.map(|(action, arity)| (action.word(), arity, call(action, arity)));
    let mut table = vec![0];
    for (functor, arity, formula) in operators.chain(actions).chain([(Name::True.word(), 0, parts[0].clone())]) {
        if pool.survey.as_ref().is_some_and(|survey| !survey.may_solve(functor)) {
            continue;
        }
        table[0] += 1;
        table.extend([functor.0, Assembler::new(pool, origin(&functions)).solver(&parts[..arity], &formula)]);
    }
    table
}

/// The start of an agent whose file the host names when it is asked to include a free variable.
pub(super) fn blank_start(pool: &mut ImagePool) -> u32 {
    let span = Span::default();
    let call = tree::structure(Action::Include.declaration().name, vec![tree::variable("_", span)], span);
    let step = Step { kind: StepKind::Simple(StepOp::Do, Term { kind: TermKind::Literal(call.into()), span }), span };
    Assembler::new(pool, origin(&Functions::default())).inline(&[step])
}
