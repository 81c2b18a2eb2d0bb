//! Calls of internal actions and functions: those that do not exist, or cannot work where and as they are written.

use conatus_engine::image::{Action, Declaration, Function, Usage, resource};
use conatus_syntax::ast::{BinaryOp, Literal, Plan, StepKind, StepOp, Term, TermKind, UnaryOp};
use rustc_hash::FxHashSet;

use super::spelling::Speller;
use super::{Certainty, Report, count_of_arguments};
use crate::expand::{Belief, Module};
use crate::sources::FileId;
use crate::tree::{self, Node};

/// Actions whose names, without the dot, are unlikely to be an environment's.
const OFTEN_UNDOTTED: [&str; 4] = ["print", "println", "my_name", "stopMAS"];

/// What a module does that keeps other lints from being sure.
#[derive(Clone, Copy, Default)]
pub(super) struct Uses {
    pub(super) sends_plans: bool,
    pub(super) adds_unknown_plans: bool,
    /// Whether a plan other than the first applicable one may run.
    pub(super) chooses_among_plans: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    /// A step.
    Step,
    /// A formula that may backtrack: a context, a rule's body, or the condition of a goal or a statement.
    Condition,
    /// An argument or an operand, where only functions are called.
    Value,
}

/// Gives the [`Uses`] of each module, which the same walk finds.
pub(super) fn check(modules: &[(Option<FileId>, Module)], host_names: &[String], report: &mut Report) -> Vec<Uses> {
    let mut shared = Shared { host_names, classes: FxHashSet::default(), speller: Speller::default() };
    let mut all_uses = Vec::new();
    for (_, module) in modules {
        let mut uses = Uses::default();
        let mut visit = |file: FileId, node, position| {
            Calls { module, file, uses: &mut uses, shared: &mut shared, report }.node(node, position)
        };
        for (file, belief) in &module.beliefs {
            match belief {
                Belief::Fact(fact) => visit(*file, Node::Literal(fact), Position::Value),
                Belief::Rule(rule) => {
                    visit(*file, Node::Literal(&rule.head), Position::Value);
                    visit(*file, Node::Term(&rule.body), Position::Condition);
                }
            }
        }
        module.goals.iter().for_each(|(file, goal)| visit(*file, Node::Literal(goal), Position::Value));
        module.plans.iter().for_each(|(file, plan)| visit(*file, Node::Plan(plan), Position::Value));
        for (file, law) in &module.laws {
            law.condition.iter().for_each(|condition| visit(*file, Node::Term(condition), Position::Condition));
            law.effects.iter().for_each(|effect| visit(*file, Node::Step(effect), Position::Step));
        }
        uses.chooses_among_plans |= module.retries.is_used();
        all_uses.push(uses);
    }
    all_uses
}

struct Shared<'a> {
    host_names: &'a [String],
    /// The Java classes that have had their message.
    classes: FxHashSet<&'a str>,
    speller: Speller,
}

struct Calls<'a, 'b, 'r> {
    module: &'a Module,
    file: FileId,
    uses: &'b mut Uses,
    shared: &'b mut Shared<'a>,
    report: &'b mut Report<'r>,
}

impl<'a> Calls<'a, '_, '_> {
    fn node(&mut self, node: Node<'a>, position: Position) {
        let inner = match node {
            Node::Literal(literal) => return self.literal(literal, position),
            Node::Plan(plan) => return self.plan(plan),
            Node::Step(step) => match &step.kind {
                StepKind::Simple(StepOp::Do, term) => {
                    tree::as_literal(term).into_iter().for_each(|action| self.check_dot(action));
                    Position::Step
                }
                StepKind::Simple(operator, term) if !matches!(operator, StepOp::Test | StepOp::Establish) => {
                    let adds = matches!(operator, StepOp::Add | StepOp::AddFirst | StepOp::AddLast);
                    self.uses.adds_unknown_plans |= adds && tree::is_plain_variable(term);
                    self.uses.chooses_among_plans |= !adds && matches!(term.kind, TermKind::Plan(_));
                    Position::Value
                }
                StepKind::Simple(..) => Position::Step,
                _ => Position::Condition,
            },
            Node::Term(term) => match &term.kind {
                TermKind::Literal(_)
                | TermKind::Unary(UnaryOp::Not, _)
                | TermKind::Binary(BinaryOp::And | BinaryOp::Or, ..) => position,
                _ => Position::Value,
            },
        };
        node.for_each_child(&mut |child| self.node(child, inner));
    }

    fn plan(&mut self, plan: &'a Plan) {
        Node::Plan(plan).for_each_child(&mut |child| {
            self.node(child, if matches!(child, Node::Term(_)) { Position::Condition } else { Position::Value })
        });
    }

    fn literal(&mut self, literal: &'a Literal, position: Position) {
        match literal.name.as_str() {
            "tellHow" | "askHow" => self.uses.sends_plans = true,
            "select__option" => self.uses.chooses_among_plans = true,
            _ => {}
        }
        let mut formula = None;
        if literal.is_call() {
            let action = tree::action(literal);
            self.note_use(action, literal);
            self.check_call(action, literal, position);
            formula = formula_argument(literal);
        }
        Node::Literal(literal).for_each_child(&mut |child| match (child, formula) {
            (Node::Term(term), Some(formula)) if std::ptr::eq(term, formula) => self.node(child, Position::Condition),
            _ => self.node(child, Position::Value),
        });
    }

    fn note_use(&mut self, action: Option<Action>, call: &Literal) {
        let is_quoted = |term: &Term| matches!(term.kind, TermKind::Plan(_));
        let Some(effects) = action.map(Action::effects) else { return };
        if effects.adds_plans() {
            self.uses.adds_unknown_plans |= !call.arguments.first().is_some_and(is_quoted);
        } else if effects.touches(resource::PLANS)
            && !effects.writes(resource::OUTPUT | resource::FILES | resource::AGENTS)
        {
            self.uses.chooses_among_plans = true;
        }
    }

    fn check_call(&mut self, action: Option<Action>, call: &'a Literal, position: Position) {
        let (name, arity) = (call.name.as_str(), call.arguments.len());
        if self.shared.host_names.iter().any(|known| known == name) {
            return;
        }
        let function = Function::ALL.iter().map(|function| function.declaration()).find(|known| known.name == name);
        let is_registered = self.module.functions.contains_key(&(name.into(), arity));
        match (action.map(Action::declaration), function) {
            // As a value, an action is code that may be completed later.
            (Some(_), _) if position == Position::Value => {}
            (Some(action), _) if !action.accepts(arity) => self.wrong_arity(action, call),
            (Some(action), _) if action.usage == Usage::Step && position == Position::Condition => self.fault(
                call,
                format!("`{name}` cannot stand in a condition"),
                "an action that waits, sends or ends goals must be a step of a plan's body",
            ),
            (Some(_), _) => {}
            (None, _) if position != Position::Value && (is_registered || function.is_some()) => self.fault(
                call,
                format!("`{name}` is a function, and its value is not used"),
                format!("compare it with something, or bind it, as in `X = {call}`"),
            ),
            (None, _) if is_registered => {}
            (None, Some(function)) if !function.accepts(arity) => self.wrong_arity(function, call),
            (None, Some(_)) => {}
            (None, None) if self.module.functions.keys().any(|(known, _)| known == name) => self.fault(
                call,
                format!("`{name}` is not registered with {}", count_of_arguments(arity)),
                "the second argument of `register_function` is the number of arguments",
            ),
            (None, None) => self.unknown(call, position),
        }
    }

    fn wrong_arity(&mut self, declared: &Declaration, call: &Literal) {
        let (least, most) = (usize::from(declared.least), usize::from(declared.most));
        let expected = match declared.most {
            u8::MAX => format!("at least {}", count_of_arguments(least)),
            _ if least == most => count_of_arguments(most),
            _ => format!("{least} to {most} arguments"),
        };
        let form = if most == 0 { declared.name.into() } else { format!("{}({})", declared.name, declared.signature) };
        let message = format!("`{}` takes {expected}, not {}", declared.name, call.arguments.len());
        self.fault(call, message, format!("write `{form}`"));
    }

    fn unknown(&mut self, call: &'a Literal, position: Position) {
        let name = call.name.as_str();
        let kind = if position == Position::Value { "function" } else { "internal action" };
        if !crate::Mention::is_reserved(name) {
            // Without arguments, a value is an ordinary name, such as that of a host.
            if (position != Position::Value || !call.arguments.is_empty()) && self.shared.classes.insert(name) {
                let hint = match position {
                    Position::Value => r#"write it as a rule, and use `register_function("name", Arity, "predicate")`"#,
                    _ => "write it as a rule if it answers a question, or as a plan if it does something",
                };
                self.fault(call, format!("the {kind} `{name}` is a Java class, which cannot run here"), hint);
            }
            return;
        }
        let actions = Action::ALL.iter().map(|action| action.declaration().name);
        let functions = Function::ALL.iter().map(|function| function.declaration().name);
        let known = actions.chain(functions).chain(self.shared.host_names.iter().map(String::as_str));
        // `.abs` and `math.length` have the right word after the wrong prefix.
        let same_word = known.clone().find(|known| last_word(known) == last_word(name));
        let hint = match same_word.or_else(|| self.shared.speller.nearest(name, known)) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => "the library reference lists all that there are".into(),
        };
        self.fault(call, format!("there is no {kind} `{name}`"), hint);
    }

    fn check_dot(&mut self, action: &Literal) {
        let name = action.name.as_str();
        if OFTEN_UNDOTTED.contains(&name) {
            let (message, hint) = (format!("`{name}` goes to the environment"), format!("did you mean `.{name}`?"));
            self.report.warn(Certainty::Doubt, self.file, action.span, message, hint);
        }
    }

    fn fault(&mut self, call: &Literal, message: String, hint: impl Into<String>) {
        self.report.warn(Certainty::Fault, self.file, call.span, message, hint);
    }
}

fn last_word(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

/// The argument that a call solves as a formula.
pub(super) fn formula_argument(call: &Literal) -> Option<&Term> {
    call.arguments.get(crate::Mention::formula_position(call)?)
}
