//! Jason's own belief base classes, as what they add to an agent: keys, and a file that keeps its beliefs.

use std::io::ErrorKind;
use std::path::Path;

use conatus_syntax::ast::{self, Item, Literal, Span};
use conatus_syntax::project::{Class, Text};
use conatus_syntax::{Diagnostic, parse_source, parse_term};

use crate::sources::{FileId, Reader};
use crate::tree;

/// What an agent's `beliefBaseClass` asks for.
#[derive(Default)]
pub(crate) struct BeliefBase {
    /// The facts that declare its keys to the engine.
    pub(crate) keys: Vec<Literal>,
    pub(crate) is_persistent: bool,
    /// The classes in it that have no equivalent.
    pub(crate) foreign: Vec<Text>,
    pub(crate) problems: Vec<Diagnostic>,
}

impl BeliefBase {
    pub(crate) fn of(class: Option<&Class>) -> Self {
        let mut base = BeliefBase::default();
        class.into_iter().for_each(|class| base.add(class));
        base
    }

    fn add(&mut self, class: &Class) {
        match &*class.name.text {
            "jason.bb.DefaultBeliefBase" => {}
            "jason.bb.TextPersistentBB" => self.is_persistent = true,
            "jason.bb.IndexedBB" => class.arguments.iter().for_each(|form| self.add_key(form)),
            "jason.bb.ChainBB" => class.arguments.iter().for_each(|link| self.add(&class_in(link))),
            _ => self.foreign.push(class.name.clone()),
        }
    }

    fn add_key(&mut self, Text { text, span }: &Text) {
        let form = parse_term(text.trim_matches('"')).ok();
        let Some(form) = form.as_ref().and_then(tree::as_literal).filter(|form| !form.arguments.is_empty()) else {
            let problem = Diagnostic::error(*span, format!("{text} does not describe a key"));
            return self.problems.push(problem.with_hint(r#"write `key` and `_` as its arguments: "boss(key,_)""#));
        };
        let role = |argument| tree::atom(if tree::is_plain_variable(argument) { "any" } else { "key" }, *span);
        let form = tree::structure(form.name.as_str(), form.arguments.iter().map(role).collect(), *span);
        let namespace = Some(ast::Name::Atom("conatus".into()));
        self.keys.push(Literal { namespace, ..tree::structure("key", vec![tree::term(form)], *span) });
    }
}

/// A class that is written as an argument of another.
fn class_in(Text { text, span }: &Text) -> Class {
    let piece = |text: String| Text { text, span: *span };
    let term = parse_term(text).ok();
    match term.as_ref().and_then(tree::as_literal) {
        Some(call) => Class {
            name: piece(call.name.as_str().to_owned()),
            arguments: call.arguments.iter().map(|argument| piece(argument.to_string())).collect(),
        },
        None => Class { name: piece(text.clone()), arguments: Vec::new() },
    }
}

/// The beliefs that an earlier run left in a file, in the order in which to add them. Each is given `span`.
pub(crate) fn recall(path: &Path, project: FileId, span: Span, reader: &mut Reader) -> Vec<Literal> {
    let file = match reader.open(path) {
        Ok(file) => file,
        Err(error) if error.kind() == ErrorKind::NotFound => return Vec::new(),
        Err(error) => {
            reader.report(project, Diagnostic::error(span, format!("cannot read {}: {error}", path.display())));
            return Vec::new();
        }
    };
    let items = reader.parse(file, parse_source).items;
    if !items.iter().all(|item| matches!(item, Item::Belief(_))) {
        let problem = Diagnostic::error(span, format!("{} has more than facts", path.display()));
        reader.report(project, problem.with_hint("move its rules, goals and plans to the agent's file"));
    }
    let fact = |item| if let Item::Belief(fact) = item { Some(Literal { span, ..fact }) } else { None };
    items.into_iter().rev().filter_map(fact).collect()
}
