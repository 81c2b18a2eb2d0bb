//! Literals and agents that a state formula names, and nothing defines.

use conatus_compiler::{Build, Names, Vocabulary, nearest_spelling};
use conatus_engine::image::Action;
use conatus_syntax::ast::{Literal, Name, Term, TermKind};
use conatus_syntax::{Diagnostic, Node, parse_term};
use conatus_system::explore::{Topic, built_in, for_each_lookup, is_belief_call};

use super::indicator;

/// The literals of a formula that are looked up, rather than worked out.
fn lookups(formula: &Term) -> Vec<Literal> {
    let mut found = Vec::new();
    for_each_lookup(&mut formula.clone(), &mut |term| match &term.kind {
        TermKind::Literal(call) if is_belief_call(call) => found.extend(lookups(&call.arguments[0])),
        TermKind::Literal(literal) if matches!(literal.name, Name::Atom(_)) => found.push((**literal).clone()),
        _ => {}
    });
    found
}

/// The problem with a literal that none of these names is. It is only a doubt where they may have more than they spell.
fn undefined(literal: &Literal, sources: &[&Names], complaint: &str) -> Option<Diagnostic> {
    if sources.iter().any(|names| names.has(literal)) {
        return None;
    }
    let message = format!("{complaint} {}", indicator(literal));
    let problem = match sources.iter().any(|names| names.is_open) {
        true => Diagnostic::warning(literal.span, message),
        false => Diagnostic::error(literal.span, format!("{message}, so this is false in every state")),
    };
    Some(match sources.iter().find_map(|names| names.nearest(literal)) {
        Some(meant) if format!("`{meant}`") == indicator(literal) => {
            problem.with_hint("that namespace is local to its file; write a variable in its place")
        }
        Some(meant) => problem.with_hint(format!("did you mean `{meant}`?")),
        None => problem,
    })
}

/// An agent's name as a query must write it.
fn spelling(name: &str) -> String {
    let is_atom = parse_term(name)
        .is_ok_and(|term| matches!(&term.kind, TermKind::Literal(it) if !it.is_open() && it.name.as_str() == name));
    if is_atom { name.to_owned() } else { format!("\"{name}\"") }
}

fn unknown_agent(who: &Term, build: &Build) -> Option<Diagnostic> {
    let founders: Vec<_> = build.entries.iter().flat_map(|entry| entry.names()).collect();
    let name = match &who.kind {
        TermKind::Literal(literal) if literal.is_open() => {
            let name = founders.iter().find(|&name| *name == literal.to_string())?;
            let problem = Diagnostic::error(who.span, format!("`{name}` is a variable, and so stands for any agent"));
            return Some(problem.with_hint(format!("write `{}` for the one of that name", spelling(name))));
        }
        TermKind::Literal(literal) if literal.to_string() == literal.name.as_str() => literal.to_string(),
        TermKind::String(name) => name.to_string(),
        _ => return Some(Diagnostic::error(who.span, "an agent is named by an atom, a string or a variable")),
    };
    if founders.contains(&name) || (build.vocabulary.may_create(&name) && !build.vocabulary.created.is_open) {
        return None;
    }
    let problem = match build.vocabulary.created.is_open {
        true => Diagnostic::warning(who.span, format!("no agent is called `{name}` at the start")),
        false => Diagnostic::error(who.span, format!("there is no agent `{name}`")),
    };
    let meant = nearest_spelling(&name, founders.iter().map(String::as_str));
    Some(match (meant, founders.first()) {
        (Some(meant), _) => problem.with_hint(format!("did you mean `{}`?", spelling(meant))),
        (None, Some(first)) => {
            problem.with_hint(format!("name one such as `{}`, or write `_` for any", spelling(first)))
        }
        (None, None) => problem,
    })
}

pub(super) fn problems(formula: &Term, build: &Build) -> Vec<Diagnostic> {
    lookups(formula).iter().flat_map(|literal| problems_of(literal, build)).collect()
}

fn problems_of(literal: &Literal, build: &Build) -> Vec<Diagnostic> {
    let names = &build.vocabulary;
    match (built_in(literal), &literal.arguments[..]) {
        (Some(_), _) if names.facts.has(literal) || names.percepts.has(literal) => {
            let message = format!("{} is built into queries, and is also the world's", indicator(literal));
            let hint = format!("write `default::{literal}` for the world's, or rename that to ask the built-in one");
            vec![Diagnostic::error(literal.span, message).with_hint(hint)]
        }
        (Some(Topic::Deed), [_, Term { kind: TermKind::Literal(action), span }])
            if action.short_name().starts_with('.') =>
        {
            vec![Diagnostic::error(*span, "`did` sees no internal action, so this is false in every state")]
        }
        (Some(topic), [who, what]) => about_agent(literal.name.as_str(), topic, [who, what], build),
        (Some(_), _) => Vec::new(),
        (None, _) => Vec::from_iter(about_world(literal, names)),
    }
}

fn about_world(literal: &Literal, names: &Vocabulary) -> Option<Diagnostic> {
    let is_head = |head: &Literal| indicator(head) == indicator(literal) && head.namespace == literal.namespace;
    if let Some((_, lacked)) = names.idle_rules.iter().find(|(head, _)| is_head(head)) {
        let message = format!(
            "{} needs {}, which is never a fact of the world, so this is false in every state",
            indicator(literal),
            indicator(lacked)
        );
        let hint = "a rule of the world sees only its facts; write percepts and what is about agents in the query";
        return Some(Diagnostic::error(literal.span, message).with_hint(hint));
    }
    let problem = undefined(literal, &[&names.facts, &names.percepts], "no world has the fact or percept")?;
    let hint = format!("for what an agent believes, write `believes(Agent, {literal})`");
    Some(if names.beliefs.has(literal) { problem.with_hint(hint) } else { problem })
}

fn about_agent(name: &str, topic: Topic, [who, what]: [&Term; 2], build: &Build) -> Vec<Diagnostic> {
    let names = &build.vocabulary;
    let (sources, complaint): (&[_], _) = match topic {
        Topic::Beliefs => (&[&names.beliefs, &names.percepts], "no program has the belief"),
        Topic::Deed => (&[&names.actions], "no program has the action"),
        _ => (&[&names.goals], "no program has the goal"),
    };
    let is_formula = matches!(what.kind, TermKind::Unary(..) | TermKind::Binary(..));
    let may_be_formula = topic == Topic::Beliefs || sources[0].may_have_formula(what);
    if !(matches!(what.kind, TermKind::Literal(_)) || (is_formula && may_be_formula)) {
        let problem = Diagnostic::error(what.span, "this matches nothing, so it is false in every state");
        return vec![problem.with_hint(format!("write one literal here, and join whole `{name}(..)`s"))];
    }
    let parts = lookups(what);
    // What an action or a goal counts in its arguments is the world's.
    let is_inner =
        |part: &Literal| parts.iter().any(|it| it.span.start < part.span.start && part.span.end <= it.span.end);
    let own = parts.iter().filter(|part| topic == Topic::Beliefs || !is_inner(part));
    let unknown = own.filter_map(|literal| undefined(literal, sources, complaint));
    let goals = inspected_goals(what).into_iter();
    let unknown_goals = goals.filter_map(|goal| undefined(goal, &[&names.goals], "no program has the goal"));
    unknown_agent(who, build).into_iter().chain(unknown).chain(unknown_goals).collect()
}

/// The goals that a formula names in a call of `.intend` or its kin.
fn inspected_goals(formula: &Term) -> Vec<&Literal> {
    let (mut goals, askers) = (Vec::new(), [Action::Desire, Action::Intend, Action::Suspended]);
    Node::Term(formula).walk(&mut |node| {
        if let Node::Literal(call) = node
            && askers.iter().any(|asker| asker.declaration().name == call.short_name())
            && let Some(TermKind::Literal(goal)) = call.arguments.first().map(|goal| &goal.kind)
        {
            goals.extend(Some(&**goal).filter(|goal| !goal.is_open()));
        }
    });
    goals
}
