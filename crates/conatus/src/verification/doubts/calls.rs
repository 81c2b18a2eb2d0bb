//! Functions and internal actions that a state formula cannot call.

use conatus_compiler::{Build, Mention, Vocabulary};
use conatus_engine::image::{Image, Usage};
use conatus_syntax::ast::BinaryOp::{Greater, GreaterOrEqual, Less, LessOrEqual};
use conatus_syntax::ast::{Literal, Term, TermKind};
use conatus_syntax::{Diagnostic, Node};
use conatus_system::explore::{Topic, built_in};

use super::indicator;

/// The problem with a call that the program which is asked cannot make. That is an agent within `believes`, and
/// otherwise the world.
fn misplaced(call: &Literal, is_about_agent: bool, build: &Build) -> Option<Diagnostic> {
    let foreign = |owner| format!("{} is a function of {owner}, which cannot be called here", indicator(call));
    let names = if is_about_agent { &build.vocabulary.beliefs } else { &build.vocabulary.facts };
    let lacks_theory = call.short_name() == ".answer" && !names.has_theory;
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

pub(super) fn misplaced_calls(node: Node<'_>, mut is_about_agent: bool, build: &Build, problems: &mut Vec<Diagnostic>) {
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
pub(super) fn unknown_calls(node: Node<'_>, is_ordered: bool, build: &Build, problems: &mut Vec<Diagnostic>) {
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
        let message = format!("there is no function {}", indicator(call));
        let Vocabulary { beliefs, facts, .. } = &build.vocabulary;
        let may_be_built = call.arguments.is_empty()
            && !Mention::is_reserved(call.name.as_str())
            && (beliefs.is_open || facts.is_open);
        problems.push(match may_be_built && !is_ordered {
            true => Diagnostic::warning(call.span, format!("{message}, so this is an atom")),
            false => Diagnostic::error(call.span, message),
        });
    }
    if let Node::Literal(did) = node
        && let (Some(Topic::Deed), [_, Term { kind: TermKind::Literal(action), .. }]) =
            (built_in(did), &did.arguments[..])
    {
        return Node::Literal(action).for_each_child(&mut |child| unknown_calls(child, false, build, problems));
    }
    node.for_each_child(&mut |child| unknown_calls(child, has_ordered, build, problems));
}

/// Whether what is spelt like a call may be an action, or a name that the project has, such as that of a host.
fn may_be_data(call: &Literal, build: &Build) -> bool {
    let (name, arity) = (call.name.as_str(), call.arguments.len());
    match Mention::is_reserved(name) {
        true => Mention::in_library(name).any(|action| action.accepts(arity)),
        false if arity == 0 => {
            Image(&build.image).find_symbol(name.as_bytes()).is_some()
                || build.entries.iter().flat_map(|entry| entry.names()).any(|agent| agent == name)
        }
        false => build.vocabulary.actions.spells(name, arity),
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
