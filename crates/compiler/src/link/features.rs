//! Which of the features that cost something a project can reach, judged by its code.
//!
//! Code that arrives at run time switches on what it needs, in the agent that takes it in.

use conatus_engine::image::{Action, Name, feature, resource};
use conatus_syntax::ast::{Guard, Literal, StepKind, StepOp, Term, TermKind, TriggerOp};

use crate::expand::Module;
use crate::tree::{self, Node};

/// The performatives whose built-in plans look for goals or add plans.
const REFLECTIVE_PERFORMATIVES: [&str; 3] = ["unachieve", "tellHow", "askHow"];

#[derive(Default)]
pub(super) struct Usage {
    pub(super) features: u32,
    /// Whether `.create_agent` may be given a file that has not been compiled.
    pub(super) creates_unknown_agents: bool,
    /// Whether some step is `achieve` or `maintain`.
    pub(super) establishes: bool,
    /// Whether some agent calls `.ask`.
    pub(super) asks: bool,
}

impl Usage {
    /// Notes what a module uses, and gives the files that it creates agents from.
    pub(super) fn scan(&mut self, module: &Module) -> Vec<String> {
        let mut files = Vec::new();
        self.note(feature::ACTION_CLAUSES, !module.laws.is_empty());
        self.note(feature::DEFEASIBLE, super::theory::is_wanted(module));
        module.walk(|_, node| match node {
            Node::Literal(literal) => self.scan_literal(literal, &mut files),
            Node::Plan(plan) => {
                self.note(feature::META_EVENTS, plan.trigger.operator == TriggerOp::State);
                self.note(feature::SCOPES, !plan.sub_plans.is_empty());
            }
            Node::Term(Term { kind: TermKind::Trigger(trigger), .. }) => {
                self.note(feature::META_EVENTS, trigger.operator == TriggerOp::State)
            }
            Node::Step(step) => {
                self.establishes |=
                    matches!(step.kind, StepKind::Simple(StepOp::Establish, _) | StepKind::Guard(Guard::Maintain, ..));
            }
            Node::Term(_) => {}
        });
        files
    }

    /// A world has no plans, so reasoning is all that it can need.
    pub(super) fn scan_world(&mut self, module: &Module) {
        self.note(feature::DEFEASIBLE, super::theory::is_wanted(module));
    }

    fn note(&mut self, feature: u32, is_used: bool) {
        self.features |= if is_used { feature } else { 0 };
    }

    fn scan_literal(&mut self, literal: &Literal, files: &mut Vec<String>) {
        let name = literal.name.as_str();
        self.note(feature::SLEEP_EVENTS, name == Name::JagSleeping.text() || name == Name::JagAwaking.text());
        self.note(feature::GOAL_INSPECTION, REFLECTIVE_PERFORMATIVES.contains(&name));
        match tree::action(literal) {
            Some(Action::Ask) => self.asks = true,
            Some(Action::CreateAgent) => match &literal.arguments[..] {
                [_, Term { kind: TermKind::String(file), .. }] => files.push(file.to_string()),
                _ => self.expect_unknown_code(),
            },
            Some(action) => {
                let effects = action.effects();

                self.note(feature::GOAL_INSPECTION, effects.touches(resource::GOALS) || effects.adds_plans());
            }
            None => {}
        }
    }

    pub(super) fn expect_unknown_code(&mut self) {
        self.features |= feature::GOAL_INSPECTION;
        self.creates_unknown_agents = true;
    }
}
