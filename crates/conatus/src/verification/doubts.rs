//! Problems with a query. A misspelt name is simply false in every state, which would pass for a proof.

use std::collections::BTreeSet;

use conatus_compiler::{Build, Mention, Names, nearest_spelling, resolve_namespaces};
use conatus_engine::image::{Action, Usage};
use conatus_syntax::ast::BinaryOp::{Greater, GreaterOrEqual, Less, LessOrEqual};
use conatus_syntax::ast::{Literal, Name, Term, TermKind};
use conatus_syntax::query::Query;
use conatus_syntax::{Diagnostic, Node, parse_term};
use conatus_system::explore::{Topic, built_in, for_each_lookup, is_belief_call};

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

fn indicator(literal: &Literal) -> String {
    let namespace = literal.namespace.as_ref().map_or_else(String::new, |name| format!("{}::", name.as_str()));
    format!(
        "`{namespace}{}{}/{}`",
        if literal.negated { "~" } else { "" },
        literal.name.as_str(),
        literal.arguments.len()
    )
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

fn problems_of(literal: &Literal, build: &Build) -> Vec<Diagnostic> {
    let names = &build.vocabulary;
    let (sources, complaint, who, what): (&[_], _, _, _) = match (built_in(literal), &literal.arguments[..]) {
        (Some(_), _) if names.facts.has(literal) || names.percepts.has(literal) => {
            let message = format!("{} is built into queries, and is also the world's", indicator(literal));
            let hint = format!("write `default::{literal}` for the world's, or rename that to ask the built-in one");
            return vec![Diagnostic::error(literal.span, message).with_hint(hint)];
        }
        (Some(Topic::Beliefs), [who, what]) => {
            (&[&names.beliefs, &names.percepts], "no program has the belief", who, what)
        }
        (Some(Topic::Deed), [_, Term { kind: TermKind::Literal(action), span }])
            if action.name.as_str().starts_with('.') =>
        {
            return vec![Diagnostic::error(*span, "`did` sees no internal action, so this is false in every state")];
        }
        (Some(Topic::Deed), [who, what]) => (&[&names.actions], "no program has the action", who, what),
        (Some(_), [who, what]) => (&[&names.goals], "no program has the goal", who, what),
        (Some(_), _) => return Vec::new(),
        (None, _) => {
            if let Some((_, lacked)) = names
                .idle_rules
                .iter()
                .find(|(head, _)| indicator(head) == indicator(literal) && head.namespace == literal.namespace)
            {
                let message = format!(
                    "{} needs {}, which is never a fact of the world, so this is false in every state",
                    indicator(literal),
                    indicator(lacked)
                );
                return vec![Diagnostic::error(literal.span, message).with_hint(
                    "a rule of the world sees only its facts; write percepts and what is about agents in the query",
                )];
            }
            let problem = undefined(literal, &[&names.facts, &names.percepts], "no world has the fact or percept");
            let hint = format!("for what an agent believes, write `believes(Agent, {literal})`");
            return Vec::from_iter(problem.map(|it| if names.beliefs.has(literal) { it.with_hint(hint) } else { it }));
        }
    };
    let is_formula = matches!(what.kind, TermKind::Unary(..) | TermKind::Binary(..));
    let may_be_formula = built_in(literal) == Some(Topic::Beliefs) || sources[0].has_formulas || sources[0].is_open;
    if !(matches!(what.kind, TermKind::Literal(_)) || (is_formula && may_be_formula)) {
        let problem = Diagnostic::error(what.span, "this matches nothing, so it is false in every state");
        return vec![
            problem.with_hint(format!("write one literal here, and join whole `{}(..)`s", literal.name.as_str())),
        ];
    }
    let parts = lookups(what);
    // What an action or a goal counts in its arguments is the world's.
    let is_inner =
        |part: &Literal| parts.iter().any(|it| it.span.start < part.span.start && part.span.end <= it.span.end);
    let own = parts.iter().filter(|part| built_in(literal) == Some(Topic::Beliefs) || !is_inner(part));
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
            && askers.iter().any(|asker| asker.declaration().name == call.name.as_str())
            && let Some(TermKind::Literal(goal)) = call.arguments.first().map(|goal| &goal.kind)
        {
            goals.extend(Some(&**goal).filter(|goal| !goal.is_open()));
        }
    });
    goals
}

/// The problem with a call that the program which is asked cannot make. That is an agent within `believes`, and
/// otherwise the world.
fn misplaced(call: &Literal, is_about_agent: bool, build: &Build) -> Option<Diagnostic> {
    let foreign = |owner| format!("{} is a function of {owner}, which cannot be called here", indicator(call));
    let names = if is_about_agent { &build.vocabulary.beliefs } else { &build.vocabulary.facts };
    let lacks_theory = call.name.as_str() == ".answer" && !names.has_theory;
    let (message, hint) = match (is_about_agent, build.is_function_of_agents(call), build.is_function_of_world(call)) {
        (false, true, false) => (foreign("an agent"), "call it within `believes`"),
        (true, false, true) => (foreign("the world"), "give its value to a variable before the `believes`"),
        (false, ..) if lacks_theory => {
            ("the world has no defeasible rule to ask".to_owned(), "for an agent's rules, write it within `believes`")
        }
        (true, ..) if lacks_theory => {
            ("no agent has a defeasible rule to ask".to_owned(), "ask for the literal itself")
        }
        _ => return None,
    };
    Some(Diagnostic::error(call.span, message).with_hint(hint))
}

/// The goal of `desires` or `intends` is worked out before the agent is asked, where a function may have another value.
fn calls_in_goal(goal: &Term, build: &Build, problems: &mut Vec<Diagnostic>) {
    Node::Term(goal).walk(&mut |node| {
        if let Node::Literal(call) = node
            && (Mention::formula_position(call).is_some()
                || build.is_function_of_agents(call)
                || build.is_function_of_world(call))
        {
            let problem = Diagnostic::error(call.span, format!("{} cannot be called in this goal", indicator(call)));
            problems
                .push(problem.with_hint("give its value to a variable first, within `believes` if it is the agent's"));
        }
    });
}

fn misplaced_calls(node: Node<'_>, mut is_about_agent: bool, build: &Build, problems: &mut Vec<Diagnostic>) {
    if let Node::Literal(call) = node {
        if built_in(call) == Some(Topic::Goals) {
            return call.arguments.iter().for_each(|argument| calls_in_goal(argument, build, problems));
        }
        problems.extend(misplaced(call, is_about_agent, build));
        is_about_agent |= built_in(call) == Some(Topic::Beliefs);
    }
    node.for_each_child(&mut |child| misplaced_calls(child, is_about_agent, build, problems));
}

/// A call of a function that does not exist would stay a term, and be compared as one.
fn unknown_calls(node: Node<'_>, is_ordered: bool, build: &Build, problems: &mut Vec<Diagnostic>) {
    let has_ordered = matches!(node, Node::Term(term) if match term.kind {
        TermKind::Binary(Less | LessOrEqual | Greater | GreaterOrEqual, ..) => true,
        TermKind::Literal(_) => is_ordered,
        _ => false,
    });
    if let Node::Literal(call) = node
        && call.is_call()
        && !build.is_function(call)
        && (is_ordered || !may_be_data(call, build))
    {
        problems.push(Diagnostic::error(call.span, format!("there is no function {}", indicator(call))));
    }
    if let Node::Literal(did) = node
        && let (Some(Topic::Deed), [_, Term { kind: TermKind::Literal(action), .. }]) =
            (built_in(did), &did.arguments[..])
    {
        return Node::Literal(action).for_each_child(&mut |child| unknown_calls(child, false, build, problems));
    }
    node.for_each_child(&mut |child| unknown_calls(child, has_ordered, build, problems));
}

/// Whether what is spelt like a call may be an action, or a name such as that of a host.
fn may_be_data(call: &Literal, build: &Build) -> bool {
    let (name, arity) = (call.name.as_str(), call.arguments.len());
    match Mention::is_reserved(name) {
        true => Mention::in_library(name).any(|action| action.accepts(arity)),
        false => arity == 0 || build.vocabulary.actions.spells(name, arity),
    }
}

/// The problem with a call of an internal action that no formula can make.
pub(super) fn unusable_call(call: &Literal) -> Option<Diagnostic> {
    let mut known = Mention::in_library(call.name.as_str());
    let problem = match known.find(|action| action.accepts(call.arguments.len())) {
        _ if !call.is_call() => return None,
        Some(action) if matches!(action.usage, Usage::Step | Usage::Statement) => "can only be a step of a plan",
        Some(_) => return None,
        None => "is not in the library",
    };
    Some(Diagnostic::error(call.span, format!("{} {problem}", indicator(call))))
}

pub(super) fn of(query: &Query, build: &Build) -> Vec<Diagnostic> {
    let (mut problems, mut seen) = (Vec::new(), BTreeSet::new());
    for (mut formula, span) in query.conditions.iter().cloned() {
        resolve_namespaces(&mut formula);
        let formula = &formula;
        let found = lookups(formula).into_iter().flat_map(|literal| problems_of(&literal, build));
        let mut calls = Vec::new();
        misplaced_calls(Node::Term(formula), false, build, &mut calls);
        let mut found = Vec::from_iter(found.chain(calls).chain(super::bindings::problems(formula, build)));
        let mut unknown = Vec::new();
        unknown_calls(Node::Term(formula), false, build, &mut unknown);
        unknown.retain(|problem| found.iter().all(|other| other.span != problem.span));
        found.append(&mut unknown);
        problems
            .extend(found.into_iter().map(|problem| Diagnostic { span: problem.span.after(span.start), ..problem }));
        for name in Node::Term(formula).variables().into_iter().filter(|&name| !seen.insert(name.to_owned())) {
            let doubt = Diagnostic::warning(span, format!("`{name}` is not the `{name}` of another state formula"));
            problems.push(
                doubt.with_hint(
                    "each has its own variables; within one, write `not (p(X) & not q(X))` for an implication",
                ),
            );
        }
    }
    problems
}
