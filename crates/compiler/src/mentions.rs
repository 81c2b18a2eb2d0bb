//! Where a program names its goals, beliefs, actions and files, with includes and namespaces resolved.

use conatus_engine::image::{Action, Declaration, Function};
use conatus_syntax::ast::{
    BinaryOp, Law, LawKind, Literal, Name, Plan, SmolStr, Span, Step, StepKind, StepOp, Term, TermKind, Trigger,
    TriggerOp, TriggerTarget, UnaryOp,
};

use crate::expand::{Belief, Module};
use crate::sources::{FileId, Location, Reader, Sources};
use crate::tree::{self, Node};

/// All the mentions of a compilation. A file that several agents include has its own for each.
#[derive(Debug, Default)]
pub struct Mentions {
    /// The goals, beliefs and actions.
    pub names: Vec<Mention>,
    /// Each place that names a file.
    pub files: Vec<(Location, FileId)>,
}

/// What kind of thing a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    /// An achievement goal.
    Goal,
    /// A belief, a percept or a fact of a world.
    Belief,
    /// An action on the environment.
    Action,
}

/// What a mention does with its subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// It is the head of a `+!` or `+?` plan, a fact, a rule, a percept or an action clause.
    Defines,
    /// It adds the belief, or tells it.
    Adds,
    /// Anything else.
    Uses,
}

/// One occurrence of a name.
#[derive(Clone, Debug)]
pub struct Mention {
    /// The name, without its arguments.
    pub place: Location,
    /// The clause that it stands in, without its body.
    pub heading: Span,
    /// The literal, in its namespace.
    pub literal: Literal,
    /// What it names.
    pub subject: Subject,
    /// What it does with that.
    pub role: Role,
    /// The main file of the agent or world that it is part of.
    pub program: FileId,
    /// Whether it reaches other programs: it is in a message, or it is what a world offers.
    pub is_shared: bool,
}

impl Mention {
    /// Whether the two may name the same thing.
    pub fn matches(&self, other: &Mention) -> bool {
        let (mine, theirs) = (&self.literal, &other.literal);
        (self.program == other.program || self.is_shared || other.is_shared)
            && (self.subject, &mine.name, mine.negated) == (other.subject, &theirs.name, theirs.negated)
            && mine.arguments.len() == theirs.arguments.len()
            && (mine.is_open() || theirs.is_open() || tree::namespace(mine) == tree::namespace(theirs))
    }

    /// A namespace as the program spells it. A private one has a number in front of that.
    pub fn as_written(namespace: &str) -> &str {
        namespace.trim_start_matches(|c: char| c == '#' || c.is_ascii_digit())
    }

    /// Which argument a call solves as a formula.
    pub fn formula_position(call: &Literal) -> Option<usize> {
        match (tree::action(call)?, call.arguments.len()) {
            (Action::Findall | Action::Setof | Action::Min | Action::Max, 3) | (Action::Eval, 2) => Some(1),
            (Action::Count, 1..) => Some(0),
            _ => None,
        }
    }

    /// Whether a name starts as only those of the library do.
    pub fn is_reserved(name: &str) -> bool {
        [".", "math.", "system.", "jason.stdlib."].iter().any(|prefix| name.starts_with(prefix))
    }

    /// The entries of the library that a name as written stands for: an action, a function, or both.
    pub fn in_library(name: &str) -> impl Iterator<Item = &'static Declaration> {
        let action = tree::action(&tree::structure(name, Vec::new(), Span::default())).map(Action::declaration);
        let functions = Function::ALL.iter().map(|function| function.declaration());
        action.into_iter().chain(functions.filter(move |declaration| declaration.name == name))
    }
}

pub(crate) fn record(program: FileId, module: &Module, reader: &mut Reader) {
    let Some(Mentions { names, .. }) = &mut reader.mentions else { return };
    let mut recorder = Recorder { sources: &reader.sources, names, program, file: program, heading: Span::default() };
    for (file, belief) in &module.beliefs {
        let (head, body) = match belief {
            Belief::Fact(fact) => (fact, None),
            Belief::Rule(rule) => (&rule.head, Some(&rule.body)),
        };
        (recorder.file, recorder.heading) = (*file, body.map_or(head.span, |body| head.span.to(body.span)));
        recorder.note(head, Subject::Belief, Role::Defines, false);
        body.into_iter().for_each(|body| recorder.formula(body));
    }
    for (file, goal) in &module.goals {
        (recorder.file, recorder.heading) = (*file, goal.span);
        recorder.note(goal, Subject::Goal, Role::Uses, false);
    }
    for (file, plan) in &module.plans {
        recorder.file = *file;
        recorder.plan(plan);
    }
    for (file, law) in &module.laws {
        recorder.file = *file;
        recorder.law(law);
    }
}

struct Recorder<'a> {
    sources: &'a Sources,
    names: &'a mut Vec<Mention>,
    program: FileId,
    file: FileId,
    heading: Span,
}

impl Recorder<'_> {
    fn note(&mut self, literal: &Literal, subject: Subject, role: Role, is_shared: bool) {
        let Name::Atom(name) = &literal.name else { return };
        let text = self.sources.text(Location { file: self.file, span: literal.span });
        let head = text.split(['(', '[']).next().filter(|_| !name.starts_with('\'')).unwrap_or(text);
        // A goal pattern makes literals that nobody wrote.
        let Some(offset) = head.rfind(name.as_str()).filter(|_| !is_constant(name)) else { return };
        let start = literal.span.start as usize + offset;
        let place = Location { file: self.file, span: Span::new(start, start + name.len()) };
        let (heading, program, literal) = (self.heading, self.program, literal.clone());
        self.names.push(Mention { place, heading, literal, subject, role, program, is_shared });
    }

    fn law(&mut self, law: &Law) {
        self.heading = law.span.to(law.condition.as_ref().map_or(law.head.span, |condition| condition.span));
        let is_world = self.sources[self.program].path.extension().is_some_and(|extension| extension == "world");
        match law.kind {
            LawKind::Action | LawKind::BlockingAction => self.note(&law.head, Subject::Action, Role::Defines, is_world),
            LawKind::Percept => self.note(&law.head, Subject::Belief, Role::Defines, is_world),
            LawKind::Event => {}
        }
        law.condition.iter().for_each(|condition| self.formula(condition));
        law.effects.iter().for_each(|step| self.step(step));
    }

    fn plan(&mut self, plan: &Plan) {
        let conditions = || plan.achieves.iter().chain(&plan.context).chain(&plan.goal_condition);
        let heading = plan.span.to(conditions().last().map_or(plan.trigger.span, |last| last.span));
        let outer = std::mem::replace(&mut self.heading, heading);
        let defines = plan.trigger.operator == TriggerOp::Add && plan.trigger.target != TriggerTarget::Belief;
        self.trigger(&plan.trigger, if defines { Role::Defines } else { Role::Uses });
        conditions().for_each(|condition| self.formula(condition));
        plan.body.iter().for_each(|step| self.step(step));
        plan.sub_plans.iter().for_each(|sub_plan| self.plan(sub_plan));
        self.heading = outer;
    }

    fn trigger(&mut self, trigger: &Trigger, role: Role) {
        let subject = if trigger.target == TriggerTarget::Achieve { Subject::Goal } else { Subject::Belief };
        self.note(&trigger.literal, subject, role, false);
    }

    fn step(&mut self, step: &Step) {
        let StepKind::Simple(operator, term) = &step.kind else {
            return Node::Step(step).for_each_child(&mut |child| match child {
                Node::Step(step) => self.step(step),
                Node::Term(condition) => self.formula(condition),
                Node::Literal(_) | Node::Plan(_) => {}
            });
        };
        let Some(literal) = tree::as_literal(term).filter(|literal| !literal.is_call()) else {
            return self.formula(term);
        };
        let (subject, role) = match operator {
            StepOp::Do => (Subject::Action, Role::Uses),
            StepOp::Achieve | StepOp::Spawn => (Subject::Goal, Role::Uses),
            StepOp::Test | StepOp::Establish | StepOp::Remove | StepOp::RemoveDetached => (Subject::Belief, Role::Uses),
            StepOp::Add | StepOp::AddFirst | StepOp::AddLast | StepOp::AddDetached | StepOp::Replace => {
                (Subject::Belief, Role::Adds)
            }
        };
        self.note(literal, subject, role, false);
        self.data(term);
    }

    fn formula(&mut self, formula: &Term) {
        match &formula.kind {
            TermKind::Binary(BinaryOp::And | BinaryOp::Or, left, right) => {
                self.formula(left);
                self.formula(right);
            }
            TermKind::Unary(UnaryOp::Not, operand) => self.formula(operand),
            TermKind::Literal(literal) if !literal.is_call() => {
                self.note(literal, Subject::Belief, Role::Uses, false);
                self.data(formula);
            }
            _ => self.data(formula),
        }
    }

    /// A term that is no query, but may hold calls and quoted code.
    fn data(&mut self, term: &Term) {
        match &term.kind {
            TermKind::Literal(literal) => self.arguments(literal),
            TermKind::Trigger(trigger) => self.trigger(trigger, Role::Uses),
            TermKind::Rule(rule) => {
                self.note(&rule.head, Subject::Belief, Role::Adds, false);
                self.formula(&rule.body);
            }
            _ => Node::Term(term).for_each_child(&mut |child| match child {
                Node::Term(term) => self.data(term),
                Node::Step(step) => self.step(step),
                Node::Plan(plan) => self.plan(plan),
                Node::Literal(_) => {}
            }),
        }
    }

    /// The library's declaration says which arguments are goals, queries and messages.
    fn arguments(&mut self, call: &Literal) {
        let mut declared = Mention::in_library(call.name.as_str());
        let mut parameters = declared.next().map_or("", |declaration| declaration.signature).split(", ");
        for (index, argument) in call.arguments.iter().enumerate() {
            let parameter = parameters.next().unwrap_or_default().trim_matches(['[', ']']);
            let performative = || index.checked_sub(1).and_then(|before| tree::as_text(&call.arguments[before]));
            let (subject, role) = match parameter {
                "Goal" => (Subject::Goal, Role::Uses),
                "Belief" => (Subject::Belief, Role::Adds),
                "Literal" => (Subject::Belief, Role::Uses),
                "Content" => match performative() {
                    Some("achieve" | "unachieve") => (Subject::Goal, Role::Uses),
                    Some("tell" | "signal") => (Subject::Belief, Role::Adds),
                    _ => (Subject::Belief, Role::Uses),
                },
                _ => {
                    if parameter.ends_with("Formula") {
                        self.formula(argument)
                    } else {
                        self.data(argument)
                    }
                    continue;
                }
            };
            if let Some(literal) = tree::as_literal(argument) {
                self.note(literal, subject, role, parameter == "Content");
            }
            self.data(argument);
        }
    }
}

fn is_constant(name: &SmolStr) -> bool {
    ["true", "false"].contains(&name.as_str())
}
