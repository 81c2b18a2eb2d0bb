//! The names that a project can make true. A query about any other is false in every state, which would pass for a proof.

use std::collections::BTreeSet;

use conatus_engine::image::{Action, Name};
use conatus_syntax::ast::{
    BinaryOp, Guard, LawKind, Literal, Rule, Step, StepKind, StepOp, Term, TermKind, TriggerTarget,
};

use crate::Signature;
use crate::expand::{Belief, Module};
use crate::lint::Speller;
use crate::project::Blueprint;
use crate::tree::{self, Node};

/// Some predicates, goals or actions.
#[derive(Clone, Debug, Default)]
pub struct Names {
    /// Each in its namespace.
    known: BTreeSet<(Signature, String)>,
    /// Whether there may be any other, as a variable or a text stands for one somewhere.
    pub is_open: bool,
    /// Those that are formulas of several, as the goal of an `achieve` may be.
    formulas: Vec<Term>,
    /// Whether a program that has them has a theory, which `.answer` needs.
    pub has_theory: bool,
}

impl Names {
    fn add(&mut self, literal: &Literal) {
        match Signature::of(literal).filter(|_| !literal.is_open()) {
            Some(signature) => _ = self.known.insert((signature, tree::namespace(literal).to_owned())),
            None => self.is_open = true,
        }
    }

    /// Adds a literal, or each of a list.
    fn add_all(&mut self, term: &Term) {
        self.formulas.extend(matches!(term.kind, TermKind::Unary(..) | TermKind::Binary(..)).then(|| term.clone()));
        match &term.kind {
            TermKind::Literal(literal) => self.add(literal),
            TermKind::List(list) => list.items.iter().chain(list.tail.as_deref()).for_each(|item| self.add_all(item)),
            TermKind::Unary(_, operand) => self.add_all(operand),
            TermKind::Binary(_, left, right) => [left, right].into_iter().for_each(|side| self.add_all(side)),
            _ => {}
        }
    }

    /// Whether the project spells this one.
    pub fn has(&self, literal: &Literal) -> bool {
        let Some(signature) = Signature::of(literal) else { return false };
        let named = self.known.range((signature.clone(), String::new())..).take_while(|(own, _)| *own == signature);
        named.into_iter().any(|(_, namespace)| literal.is_open() || namespace == tree::namespace(literal))
    }

    /// Whether one may be a formula with these operators and predicates.
    pub fn may_have_formula(&self, formula: &Term) -> bool {
        self.is_open || self.formulas.iter().any(|own| may_unify(own, formula))
    }

    /// Whether one may have this name and arity, with or without `~` and in any namespace.
    pub fn may_have(&self, name: &str, arity: usize) -> bool {
        self.is_open || self.spells(name, arity)
    }

    /// Whether one may be outside the default namespace.
    pub fn has_namespaces(&self) -> bool {
        self.is_open || self.known.iter().any(|(_, namespace)| namespace != "default")
    }

    /// Whether the project spells one of this name and arity.
    pub fn spells(&self, name: &str, arity: usize) -> bool {
        self.known.iter().any(|(own, _)| own.name == name && own.arity == arity)
    }

    /// The same of a predicate in a namespace.
    pub fn has_in(&self, signature: Signature, namespace: &str) -> bool {
        self.known.contains(&(signature, namespace.to_owned()))
    }

    /// The one that a literal may have been meant to be, as `name/arity`.
    pub fn nearest(&self, literal: &Literal) -> Option<String> {
        let (name, names) = (literal.name.as_str(), || self.known.iter().map(|(own, _)| own.name.as_str()));
        let meant = names().find(|&own| own == name).or_else(|| nearest_spelling(name, names()))?;
        let named = self.known.iter().filter(|(own, _)| own.name == meant);
        let (signature, namespace) = named.min_by_key(|(own, _)| own.arity != literal.arguments.len())?;
        Some(match crate::Mention::as_written(namespace) {
            "default" => signature.to_string(),
            namespace => format!("{namespace}::{signature}"),
        })
    }
}

/// Whether two formulas agree in their connectives and predicates. Their arguments are not looked at.
fn may_unify(one: &Term, other: &Term) -> bool {
    match (&one.kind, &other.kind) {
        (TermKind::Literal(open), _) | (_, TermKind::Literal(open)) if open.is_open() => true,
        (TermKind::Literal(one), TermKind::Literal(other)) => Signature::of(one) == Signature::of(other),
        (TermKind::Unary(own, one), TermKind::Unary(operator, other)) => own == operator && may_unify(one, other),
        (TermKind::Binary(own, left, right), TermKind::Binary(operator, other_left, other_right)) => {
            let is_connective = matches!(own, BinaryOp::And | BinaryOp::Or);
            own == operator && (!is_connective || (may_unify(left, other_left) && may_unify(right, other_right)))
        }
        _ => false,
    }
}

/// The other name that is nearest to this one, if any is near.
pub fn nearest_spelling<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    Speller::default().nearest(name, known)
}

/// What the agents and the world of a project can come to have.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    /// The facts and rules of the world.
    pub facts: Names,
    /// The rules of the world that need something which it lacks: the head of each, and that literal.
    pub idle_rules: Vec<(Literal, Literal)>,
    /// What the world lets agents perceive.
    pub percepts: Names,
    /// What some agent can believe without perceiving it.
    pub beliefs: Names,
    /// What some agent has as a goal, or has a plan for.
    pub goals: Names,
    /// What some agent does, or a clause is about.
    pub actions: Names,
    /// The names that agents are created with. A name that is taken gets a number.
    pub created: Names,
}

impl Vocabulary {
    /// Whether an agent of this name may be created.
    pub fn may_create(&self, name: &str) -> bool {
        let stem = name.rsplit_once('_').filter(|(_, number)| number.parse::<u64>().is_ok()).map(|(stem, _)| stem);
        self.created.is_open || self.created.known.iter().any(|(own, _)| own.name == name || Some(&*own.name) == stem)
    }

    pub(crate) fn add_world(&mut self, module: &Module) {
        let (mut mentioned, mut certain) = (Vocabulary::default(), Vocabulary::default());
        mentioned.add_module(module);
        for (_, belief) in &module.beliefs {
            certain.beliefs.add(match belief {
                Belief::Fact(fact) => fact,
                Belief::Rule(rule) => &rule.head,
            });
        }
        module.laws.iter().flat_map(|(_, law)| &law.effects).for_each(|effect| certain.add_effect(effect));
        // What only quoted code or a condition would add may never be a fact, and so hides no percept.
        let is_open = mentioned.beliefs.is_open || mentioned.beliefs.known != certain.beliefs.known;
        self.facts = Names { known: certain.beliefs.known, is_open, ..mentioned.beliefs };
        self.note_idle_rules(module);
        for (_, law) in &module.laws {
            match law.kind {
                LawKind::Percept => self.percepts.add(&law.head),
                LawKind::Action | LawKind::BlockingAction => self.actions.add(&law.head),
                LawKind::Event => {}
            }
        }
    }

    /// Takes account of an effect of a world, but not of the code that it holds as data.
    fn add_effect(&mut self, effect: &Step) {
        self.add_step(effect);
        if let StepKind::Simple(_, Term { kind: TermKind::Literal(call), .. }) = &effect.kind {
            tree::action(call).into_iter().for_each(|action| self.add_call(action, &call.arguments));
        }
        Node::Step(effect).for_each_child(&mut |child| {
            if let Node::Step(inner) = child {
                self.add_effect(inner);
            }
        });
    }

    /// Finds the predicates that have only rules, each of which needs a literal that is no fact, or is one of these.
    fn note_idle_rules(&mut self, module: &Module) {
        let rules = module.beliefs.iter().filter_map(|(_, belief)| match belief {
            Belief::Rule(rule) => Some(rule),
            Belief::Fact(_) => None,
        });
        let mut others = Vocabulary::default();
        others.add_all_but_rules(module);
        let mut live = others.beliefs;
        let mut idle = Vec::from_iter(rules);
        let lacked = |rule: &'_ Rule, live: &Names| {
            let parts = tree::conjuncts(&rule.body).into_iter().filter_map(tree::as_literal);
            let mut lookups = parts.filter(|it| !it.is_open() && !it.is_call() && it.name.as_str() != "true");
            lookups.find(|&it| !live.is_open && !live.has(it)).filter(|it| it.name.as_str() != "false").cloned()
        };
        loop {
            let (held, rest): (Vec<_>, Vec<_>) = idle.into_iter().partition(|rule| lacked(rule, &live).is_none());
            held.iter().for_each(|rule| live.add(&rule.head));
            idle = rest;
            if held.is_empty() {
                break;
            }
        }
        let idle = idle.into_iter().filter(|rule| !live.has(&rule.head));
        self.idle_rules = idle.filter_map(|rule| Some((rule.head.clone(), lacked(rule, &live)?))).collect();
    }

    pub(crate) fn add_blueprint(&mut self, blueprint: &Blueprint) {
        blueprint.beliefs.iter().for_each(|belief| self.beliefs.add(belief));
        blueprint.goals.iter().for_each(|goal| self.goals.add(goal));
    }

    pub(crate) fn add_agent(&mut self, module: &Module) {
        self.add_module(module);
        module.laws.iter().for_each(|(_, law)| self.actions.add(&law.head));
    }

    /// Takes account of code that is not known before it runs.
    pub(crate) fn open(&mut self) {
        for names in [&mut self.beliefs, &mut self.goals, &mut self.actions, &mut self.created] {
            names.is_open = true;
        }
    }

    fn add_module(&mut self, module: &Module) {
        self.beliefs.has_theory |= crate::link::theory::is_wanted(module);
        for (_, belief) in &module.beliefs {
            if let Belief::Rule(rule) = belief {
                self.beliefs.add(&rule.head);
            }
        }
        self.add_all_but_rules(module);
    }

    fn add_all_but_rules(&mut self, module: &Module) {
        for (_, belief) in &module.beliefs {
            if let Belief::Fact(fact) = belief {
                self.beliefs.add(fact);
            }
        }
        module.goals.iter().for_each(|(_, goal)| self.goals.add(goal));
        module.walk(|_, node| match node {
            Node::Step(step) => self.add_step(step),
            Node::Literal(call) => tree::action(call).into_iter().for_each(|it| self.add_call(it, &call.arguments)),
            Node::Plan(plan) if plan.trigger.target == TriggerTarget::Achieve && !plan.trigger.literal.is_open() => {
                self.goals.add(&plan.trigger.literal);
            }
            Node::Term(Term { kind: TermKind::Rule(rule), .. }) => self.beliefs.add(&rule.head),
            Node::Plan(_) | Node::Term(_) => {}
        });
    }

    fn add_step(&mut self, step: &Step) {
        use StepOp::*;
        match &step.kind {
            StepKind::Simple(Add | AddFirst | AddLast | AddDetached | Replace, term) => self.beliefs.add_all(term),
            StepKind::Simple(Achieve | Spawn | Establish, term) | StepKind::Guard(Guard::Maintain, term, _) => {
                self.goals.add_all(term);
            }
            StepKind::Simple(Do, Term { kind: TermKind::Literal(action), .. }) => self.actions.add(action),
            _ => {}
        }
    }

    fn add_call(&mut self, action: Action, arguments: &[Term]) {
        match (action, arguments) {
            (Action::Send, [_, performative, content, ..]) | (Action::Broadcast, [performative, content]) => {
                self.add_message(performative, content);
            }
            (Action::Asserta | Action::Assertz, [belief]) => self.beliefs.add_all(belief),
            (Action::DfSubscribe, [service, ..]) => {
                self.beliefs.add(&tree::structure("provider", vec![service.clone(); 2], service.span));
            }
            (Action::CreateAgent | Action::Clone, [name, ..]) => match tree::as_text(name) {
                Some(text) => self.created.add(&tree::structure(text, Vec::new(), name.span)),
                None => self.created.is_open = true,
            },
            (Action::At, [_, trigger]) | (Action::Signal, [trigger, ..]) => match &trigger.kind {
                TermKind::Trigger(trigger) => self.goals.add(&trigger.literal),
                _ => self.goals.is_open = true,
            },
            (_, [Term { kind: TermKind::Plan(_), .. }, ..]) => {}
            _ if action.effects().adds_plans() => self.open(),
            _ => {}
        }
    }

    fn add_message(&mut self, performative: &Term, content: &Term) {
        let mail = tree::structure(Name::KqmlReceived.text(), vec![content.clone(); 4], content.span);
        self.goals.add(&mail);
        match tree::as_text(performative) {
            // The reply to a question is told.
            Some("tell" | "askOne" | "askAll") => self.beliefs.add_all(content),
            Some("achieve") => self.goals.add_all(content),
            Some("tellHow") if !matches!(content.kind, TermKind::Plan(_)) => self.open(),
            Some(_) => {}
            None => self.open(),
        }
    }
}
