//! Warnings about a query. A misspelt name is simply false in every state, which would pass for a proof.

use std::collections::BTreeSet;

use conatus_compiler::{Build, Mention, Mentions, Subject};
use conatus_syntax::ast::{BinaryOp, Literal, Name, Term, TermKind, UnaryOp};
use conatus_syntax::query::Query;
use conatus_syntax::{Diagnostic, Node};
use conatus_system::explore::built_in;

/// The literals of a formula that are looked up, rather than worked out.
fn goals(formula: &Term) -> Vec<&Literal> {
    match &formula.kind {
        TermKind::Unary(UnaryOp::Not, operand) => goals(operand),
        TermKind::Binary(BinaryOp::And | BinaryOp::Or, left, right) => [goals(left), goals(right)].concat(),
        TermKind::Literal(literal) => {
            let name = literal.name.as_str();
            Vec::from_iter(
                (!literal.is_open() && !name.contains('.') && name != "true" && name != "false").then_some(&**literal),
            )
        }
        _ => Vec::new(),
    }
}

fn indicator(literal: &Literal) -> String {
    format!("`{}{}/{}`", if literal.negated { "~" } else { "" }, literal.name.as_str(), literal.arguments.len())
}

fn variables(formula: &Term) -> BTreeSet<&str> {
    let mut found = BTreeSet::new();
    Node::Term(formula).walk(&mut |node| {
        if let Node::Literal(Literal { name: Name::Variable(name), .. }) = node {
            found.extend((name != "_").then_some(name.as_str()));
        }
    });
    found
}

struct Doubter<'a> {
    build: &'a Build,
    mentions: &'a Mentions,
}

impl Doubter<'_> {
    fn is_named(&self, literal: &Literal, subject: Subject, by_world: bool) -> bool {
        let is_worlds =
            |mention: &Mention| self.build.world.as_ref().is_some_and(|world| world.file == Some(mention.program));
        let mut mentions = self.mentions.names.iter().filter(|mention| !by_world || is_worlds(mention));
        mentions.any(|mention| mention.subject == subject && indicator(&mention.literal) == indicator(literal))
    }

    fn doubts(&self, goal: &Literal) -> Vec<Diagnostic> {
        let (subject, noun, who, what) = match (built_in(goal), &goal.arguments[..]) {
            (Some("believes"), [who, what]) => (Subject::Belief, "belief", who, what),
            (Some("did"), [who, what]) => (Subject::Action, "action", who, what),
            (Some(_), [who, what]) => (Subject::Goal, "goal", who, what),
            (Some(_), _) => return Vec::new(),
            (None, _) if self.is_named(goal, Subject::Belief, true) => return Vec::new(),
            (None, _) => {
                let doubt = Diagnostic::warning(
                    goal.span,
                    format!("no world has {}, so this is always false", indicator(goal)),
                );
                let hint = format!("for what an agent believes, write `believes(Agent, {goal})`");
                return vec![if self.is_named(goal, Subject::Belief, false) { doubt.with_hint(hint) } else { doubt }];
            }
        };
        let is_founder = |name: &str| self.build.entries.iter().any(|entry| entry.names().any(|own| own == name));
        let strangers = goals(who).into_iter().filter(|who| !is_founder(who.name.as_str()));
        let strangers =
            strangers.map(|who| Diagnostic::warning(who.span, format!("no agent is called `{who}` at the start")));
        let unknown = goals(what).into_iter().filter(|what| !self.is_named(what, subject, false));
        let unknown = unknown
            .map(|what| Diagnostic::warning(what.span, format!("no program names the {noun} {}", indicator(what))));
        strangers.chain(unknown).collect()
    }
}

pub(super) fn of(query: &Query, build: &Build, mentions: &Mentions) -> Vec<Diagnostic> {
    let (doubter, mut doubts, mut seen) = (Doubter { build, mentions }, Vec::new(), BTreeSet::new());
    for (formula, span) in &query.conditions {
        let found = goals(formula).into_iter().flat_map(|goal| doubter.doubts(goal));
        doubts.extend(found.map(|doubt| Diagnostic { span: doubt.span.after(span.start), ..doubt }));
        for name in variables(formula).into_iter().filter(|&name| !seen.insert(name)) {
            let doubt = Diagnostic::warning(*span, format!("`{name}` is not the `{name}` of another state formula"));
            doubts.push(
                doubt.with_hint(
                    "each has its own variables; within one, write `not (p(X) & not q(X))` for an implication",
                ),
            );
        }
    }
    doubts
}
