//! The graphs of a program as plain data, for tools that show them.

use conatus_syntax::ast::{Item, StepKind};
use conatus_syntax::parse_source;

use crate::net::Net;
use crate::series_parallel;
use crate::sources::{Location, Sources};
use crate::tree::Node;

/// One `graph { .. }`.
#[derive(Clone, Debug)]
pub struct PlanGraph {
    /// Where it stands.
    pub location: Location,
    /// The names of its states. The first is the initial one.
    pub states: Vec<String>,
    /// Its transitions, in source order.
    pub steps: Vec<GraphStep>,
}

/// One transition of a [`PlanGraph`].
#[derive(Clone, Debug)]
pub struct GraphStep {
    /// The states before it, by number.
    pub inputs: Vec<usize>,
    /// The states after it.
    pub outputs: Vec<usize>,
    /// The text of each step of its body.
    pub body: Vec<String>,
}

impl PlanGraph {
    /// The graphs in the user's files, in source order.
    pub fn all_in(sources: &Sources) -> Vec<PlanGraph> {
        let mut graphs = Vec::new();
        for (file, source) in sources.iter().filter(|(_, source)| !source.is_built_in()) {
            walk_items(&parse_source(&source.text).tree.items, &mut |node| {
                if let Node::Step(step) = node
                    && let StepKind::Graph(transitions) = &step.kind
                    && !transitions.is_empty()
                {
                    graphs.push(PlanGraph::of(&Net::new(transitions), Location { file, span: step.span }));
                }
            });
        }
        graphs
    }

    fn of(net: &Net<'_>, location: Location) -> Self {
        let steps = net.transitions.iter().zip(&net.arcs).map(|(transition, arcs)| GraphStep {
            inputs: arcs.inputs.clone(),
            outputs: arcs.outputs.clone(),
            body: transition.body.iter().map(ToString::to_string).collect(),
        });
        PlanGraph { location, states: net.states.keys().map(ToString::to_string).collect(), steps: steps.collect() }
    }

    /// Whether its steps nest as sequences, parallel branches, choices and loops.
    pub fn is_series_parallel(&self) -> bool {
        series_parallel::reduces(self.steps.iter().map(|step| (&step.inputs[..], &step.outputs[..])))
    }
}

fn walk_items<'a>(items: &'a [Item], visit: &mut impl FnMut(Node<'a>)) {
    for item in items {
        match item {
            Item::Plan(plan) => Node::Plan(plan).walk(visit),
            Item::Belief(literal) | Item::Goal(literal) => Node::Literal(literal).walk(visit),
            Item::Rule(rule) => {
                [Node::Literal(&rule.head), Node::Term(&rule.body)].iter().for_each(|it| it.walk(visit))
            }
            Item::Directive(directive) => walk_items(directive.block.as_deref().unwrap_or_default(), visit),
            Item::Law(_) => {}
        }
    }
}
