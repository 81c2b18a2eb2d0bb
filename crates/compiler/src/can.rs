//! CAN agents as AgentSpeak: every goal retries, an action is a clause, and the body of a plan is a graph.
//!
//! Each node of the translation has the span of what it came from, so later problems point into the `.can` file.

use std::path::Path;
use std::sync::Arc;

use conatus_syntax::ast::{
    BinaryOp, Directive, Guard, Item, Law, LawKind, Literal, Plan, SmolStr, Source, Span, State, Step, StepKind,
    StepOp, Term, TermKind, Transition, Trigger, TriggerOp, TriggerTarget, UnaryOp,
};
use conatus_syntax::can::{self, Body, Condition, Library, Name, parse_can};
use conatus_syntax::{Diagnostic, Parsed, parse_source};
use rustc_hash::FxHashSet;

use crate::sources::{Files, Problem, Reader, Sources};
use crate::tree;

/// Names that AgentSpeak would read as something else at the start of a clause or step.
const KEYWORDS: [&str; 12] =
    ["not", "div", "mod", "if", "elif", "else", "for", "while", "begin", "end", "true", "false"];

/// What came of translating a `.can` file.
pub struct Translation {
    /// The file.
    pub sources: Sources,
    /// Its errors and warnings.
    pub problems: Vec<Problem>,
    /// The same agent in AgentSpeak, unless there was an error.
    pub text: Option<String>,
}

/// Translates a `.can` file.
pub fn translate(path: &Path, files: Arc<dyn Files>) -> Translation {
    let mut reader = Reader::new(files);
    if !is_can(path) {
        reader.report(None, Diagnostic::error(Span::default(), format!("{} is not a .can file", path.display())));
    }
    let file = is_can(path).then(|| crate::project::open(path, &mut reader)).flatten();
    let source = file.map(|file| reader.parse(file, parse_as_agent)).filter(|_| !reader.has_errors());
    let (sources, problems) = reader.finish();
    Translation { sources, problems, text: source.map(|source| print(&source.items)) }
}

fn is_can(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("can"))
}

/// What reads the agent file of this name.
pub(crate) fn parser_for(path: &Path) -> fn(&str) -> Parsed<Source> {
    if is_can(path) { parse_as_agent } else { parse_source }
}

/// A clause a line, but a line for each transition of a graph.
fn print(items: &[Item]) -> String {
    let mut text = String::new();
    for (index, item) in items.iter().enumerate() {
        let is_new_kind = index > 0 && std::mem::discriminant(item) != std::mem::discriminant(&items[index - 1]);
        text += if is_new_kind { "\n" } else { "" };
        if let Item::Plan(plan) = item
            && let [Step { kind: StepKind::Graph(transitions), .. }] = &plan.body[..]
        {
            let context = plan.context.as_ref().map(|context| format!(" : {context}")).unwrap_or_default();
            let lines: String = transitions.iter().map(|transition| format!("    {transition};\n")).collect();
            text += &format!("{}{context} <- graph {{\n{lines}}}.\n", plan.trigger);
        } else {
            text += &format!("{item}\n");
        }
    }
    text
}

fn parse_as_agent(text: &str) -> Parsed<Source> {
    let Parsed { tree: library, mut diagnostics } = parse_can(text);
    if !diagnostics.is_empty() {
        return Parsed { tree: Source::default(), diagnostics };
    }
    let names = Names::of(&library, &mut diagnostics);
    let retry =
        Directive { call: tree::structure("retry", Vec::new(), Span::default()), block: None, span: Span::default() };
    let mut items = vec![Item::Directive(retry)];
    items.extend(library.beliefs.iter().map(|belief| Item::Belief(literal(belief))));
    items.extend(library.events.iter().map(|event| Item::Goal(literal(event))));
    let mut translator = Translator { names, problems: &mut diagnostics, goals: Vec::new() };
    items.extend(library.plans.iter().map(|plan| Item::Plan(translator.plan(plan))));
    items.extend(translator.goals.into_iter().map(Item::Plan));
    items.extend(library.actions.iter().map(|action| Item::Law(translate_action(action))));
    Parsed { tree: Source { items, comments: Vec::new() }, diagnostics }
}

/// CAN writes actions and events alike, so only their definitions tell them apart.
struct Names<'a> {
    actions: FxHashSet<&'a SmolStr>,
    events: FxHashSet<&'a SmolStr>,
}

impl<'a> Names<'a> {
    fn of(library: &'a Library, problems: &mut Vec<Diagnostic>) -> Self {
        let events = library.events.iter().chain(library.plans.iter().map(|plan| &plan.event));
        let mut names = Names { actions: FxHashSet::default(), events: events.map(|event| &event.text).collect() };
        for can::Action { name: Name { text, span }, .. } in &library.actions {
            let fault = match names.actions.insert(text) {
                false => "is described twice",
                true if names.events.contains(text) => "has the name of an event",
                true => continue,
            };
            problems.push(Diagnostic::error(*span, format!("the action `{text}` {fault}")));
        }
        names
    }

    fn step(&self, name: &Name, problems: &mut Vec<Diagnostic>) -> Step {
        if self.actions.contains(&name.text) {
            return step(StepOp::Do, name);
        }
        if name.text == "true" {
            return skip(name.span);
        }
        if !self.events.contains(&name.text) {
            let message = format!("`{}` is neither an action nor the event of a plan, so it fails", name.text);
            problems.push(Diagnostic::warning(name.span, message));
        }
        step(StepOp::Achieve, name)
    }
}

/// A name that AgentSpeak would take for a variable or a keyword is quoted.
fn literal(Name { text, span }: &Name) -> Literal {
    let is_plain = text.starts_with(|c: char| c.is_ascii_lowercase()) && !KEYWORDS.contains(&text.as_str());
    tree::structure(&if is_plain { text.to_string() } else { format!("'{text}'") }, Vec::new(), *span)
}

fn step(sign: StepOp, name: &Name) -> Step {
    Step { kind: StepKind::Simple(sign, tree::term(literal(name))), span: name.span }
}

fn skip(span: Span) -> Step {
    Step { kind: StepKind::Simple(StepOp::Test, tree::atom("true", span)), span }
}

fn negation(term: Term) -> Term {
    Term { span: term.span, kind: TermKind::Unary(UnaryOp::Not, term.into()) }
}

fn binary(operator: BinaryOp, left: Term, right: Term) -> Term {
    Term { span: left.span.to(right.span), kind: TermKind::Binary(operator, left.into(), right.into()) }
}

/// Halving keeps the tree shallow, however long the conjunction.
fn conjunction(conditions: &[Condition]) -> Option<Term> {
    match conditions {
        [] => None,
        [Condition { is_negated, belief }] => {
            let is_truth = matches!(belief.text.as_str(), "true" | "false");
            let term = if is_truth { tree::atom(&belief.text, belief.span) } else { tree::term(literal(belief)) };
            Some(if *is_negated { negation(term) } else { term })
        }
        _ => {
            let (left, right) = conditions.split_at(conditions.len() / 2);
            Some(binary(BinaryOp::And, conjunction(left)?, conjunction(right)?))
        }
    }
}

fn translate_action(can::Action { name, precondition, deleted, added }: &can::Action) -> Law {
    let removals = deleted.iter().map(|belief| step(StepOp::Remove, belief));
    let effects = removals.chain(added.iter().map(|belief| step(StepOp::Add, belief))).collect();
    Law { kind: LawKind::Action, head: literal(name), condition: conjunction(precondition), effects, span: name.span }
}

fn plan_for(literal: Literal, span: Span, body: StepKind) -> Plan {
    Plan {
        label: None,
        trigger: Trigger { operator: TriggerOp::Add, target: TriggerTarget::Achieve, literal, span },
        achieves: None,
        context: None,
        goal_condition: None,
        body: vec![Step { kind: body, span }],
        sub_plans: Vec::new(),
        span,
    }
}

struct Translator<'a> {
    names: Names<'a>,
    problems: &'a mut Vec<Diagnostic>,
    /// A plan for each declarative goal so far.
    goals: Vec<Plan>,
}

impl Translator<'_> {
    fn plan(&mut self, can::Plan { event, context, body }: &can::Plan) -> Plan {
        let mut graph = Graph::new(event.span);
        let start = graph.fresh_state();
        self.add(&mut graph, body, start);
        Plan {
            context: conjunction(context),
            ..plan_for(literal(event), event.span, StepKind::Graph(graph.transitions))
        }
    }

    /// Adds the transitions of a body that starts in a state, and gives the state in which it ends.
    fn add(&mut self, graph: &mut Graph, body: &Body, start: State) -> State {
        let (inputs, step) = match body {
            Body::Call(name) => (vec![start], self.names.step(name, self.problems)),
            Body::Goal(goal) => (vec![start], self.goal(goal)),
            Body::Sequence(parts) => return parts.iter().fold(start, |state, part| self.add(graph, part, state)),
            Body::Parallel(branches) => {
                let starts: Vec<_> = branches.iter().map(|_| graph.fresh_state()).collect();
                graph.connect(vec![start], skip(graph.span), starts.clone());
                let ends = branches.iter().zip(starts).map(|(branch, start)| self.add(graph, branch, start));
                (ends.collect(), skip(graph.span))
            }
        };
        let end = graph.fresh_state();
        graph.connect(inputs, step, vec![end.clone()]);
        end
    }

    /// A subgoal `goal(N)`, whose one plan loops until its goal condition or its guard ends it. No CAN name has an
    /// argument, so this one is free.
    fn goal(&mut self, can::Goal { success, means, failure }: &can::Goal) -> Step {
        let span = means.span;
        let [success, failure] = [success, failure].map(|all| conjunction(all).unwrap_or(tree::atom("true", span)));
        let mut graph = Graph::new(span);
        let state = vec![graph.fresh_state()];
        // The second exit is the restart after a failure.
        for step in [self.names.step(means, self.problems), skip(span)] {
            graph.connect(state.clone(), step, state.clone());
        }
        let may_go_on = binary(BinaryOp::Or, success.clone(), negation(failure));
        let body =
            StepKind::Guard(Guard::Preserve, may_go_on, vec![Step { kind: StepKind::Graph(graph.transitions), span }]);
        let number = Term { kind: TermKind::Number((self.goals.len() + 1) as f64), span };
        let head = tree::structure("goal", vec![number], span);
        self.goals.push(Plan { goal_condition: Some(success), ..plan_for(head.clone(), span, body) });
        Step { kind: StepKind::Simple(StepOp::Achieve, tree::term(head)), span }
    }
}

/// The graph of one plan, as it is built.
struct Graph {
    transitions: Vec<Transition>,
    states: usize,
    span: Span,
}

impl Graph {
    fn new(span: Span) -> Graph {
        Graph { transitions: Vec::new(), states: 0, span }
    }

    fn fresh_state(&mut self) -> State {
        self.states += 1;
        State { name: format!("s{}", self.states - 1).into(), span: self.span }
    }

    fn connect(&mut self, inputs: Vec<State>, step: Step, outputs: Vec<State>) {
        self.transitions.push(Transition { inputs, outputs, span: step.span, body: vec![step] });
    }
}
