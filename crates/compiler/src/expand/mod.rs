//! From a file to plain clauses: includes are spliced in, namespaces applied, and directives carried out.

mod defeasible;
mod laws;
mod namespaces;
mod patterns;
mod search_path;
pub(crate) mod standard;

use conatus_syntax::Diagnostic;
use conatus_syntax::ast::{BinaryOp, Directive, Item, Law, Literal, Plan, Rule, SmolStr, TermKind};
use rustc_hash::FxHashMap;

use crate::sources::{FileId, Location, Reader};
use crate::tree::{self, Node};
pub(crate) use defeasible::{Theory, is_delp};
pub use laws::WorldShape;
pub(crate) use laws::{check_agent, shape_world};
pub(crate) use namespaces::Scope;
pub use namespaces::resolve_namespaces;
pub(crate) use patterns::is_generated;
pub(crate) use search_path::SearchPath;

/// How many files one agent may include, counting each inclusion.
const MOST_INCLUDES: u32 = 10_000;
/// How deep includes may nest.
const DEEPEST_INCLUDE: usize = 100;

/// For a name and an arity, the predicate that computes it.
pub(crate) type Functions = FxHashMap<(SmolStr, usize), Literal>;

/// The goals that try their other plans when one fails.
#[derive(Clone, Default)]
pub(crate) struct Retries {
    all: bool,
    goals: Vec<(SmolStr, usize)>,
}

impl Retries {
    pub(crate) fn is_used(&self) -> bool {
        self.all || !self.goals.is_empty()
    }

    pub(crate) fn covers(&self, goal: &Literal) -> bool {
        self.all || self.goals.iter().any(|(name, arity)| name == goal.name.as_str() && *arity == goal.arguments.len())
    }
}

pub(crate) enum Belief {
    Fact(Literal),
    Rule(Rule),
}

impl Belief {
    /// A fact with a variable is a rule that always holds.
    pub(crate) fn of(literal: Literal) -> Belief {
        if !Node::Literal(&literal).has_variable() {
            return Belief::Fact(literal);
        }
        Belief::Rule(Rule {
            body: tree::atom("true", literal.span),
            span: literal.span,
            head: literal,
            is_defeasible: false,
        })
    }
}

/// All that an agent's file gives it, in source order.
#[derive(Default)]
pub(crate) struct Module {
    pub(crate) beliefs: Vec<(FileId, Belief)>,
    pub(crate) goals: Vec<(FileId, Literal)>,
    pub(crate) plans: Vec<(FileId, Plan)>,
    pub(crate) laws: Vec<(FileId, Law)>,
    pub(crate) functions: Functions,
    pub(crate) retries: Retries,
    pub(crate) theory: Theory,
    /// The built-in files that it has, and in which namespace. Each is included once, however often it is named.
    pub(crate) built_in: Vec<(FileId, SmolStr)>,
}

impl Module {
    /// Registers the host's functions, where the program has none of that name and arity.
    pub(crate) fn add_host_functions(&mut self, functions: &[(String, usize)]) {
        for (name, arity) in functions {
            let action = || tree::structure(name, Vec::new(), Default::default());
            self.functions.entry((name.into(), *arity)).or_insert_with(action);
        }
    }

    /// Calls `visit` on every node of every clause.
    pub(crate) fn walk<'a>(&'a self, mut visit: impl FnMut(FileId, Node<'a>)) {
        let beliefs = self.beliefs.iter().flat_map(|(file, belief)| match belief {
            Belief::Fact(fact) => [Some((*file, Node::Literal(fact))), None],
            Belief::Rule(rule) => [Some((*file, Node::Literal(&rule.head))), Some((*file, Node::Term(&rule.body)))],
        });
        let goals = self.goals.iter().map(|(file, goal)| (*file, Node::Literal(goal)));
        let plans = self.plans.iter().map(|(file, plan)| (*file, Node::Plan(plan)));
        let laws = self.laws.iter().flat_map(|(file, law)| {
            let parts = law.condition.iter().map(Node::Term).chain(law.effects.iter().map(Node::Step));
            [Node::Literal(&law.head)].into_iter().chain(parts).map(|node| (*file, node))
        });
        beliefs
            .flatten()
            .chain(goals)
            .chain(plans)
            .chain(laws)
            .for_each(|(file, root)| root.walk(&mut |node| visit(file, node)));
    }
}

/// Expands a file whose unprefixed literals belong to `namespace`. Private namespaces are numbered after `privates`.
pub(crate) fn expand(
    file: FileId,
    namespace: &str,
    privates: u32,
    search_path: &SearchPath,
    reader: &mut Reader,
) -> Module {
    let mut expander =
        Expander { search_path, reader, module: Module::default(), open: Vec::new(), includes: 0, privates };
    expander.file(file, namespace.into());
    patterns::merge_reactions(&mut expander.module);
    crate::mentions::record(file, &expander.module, expander.reader);
    expander.module
}

struct Expander<'a> {
    search_path: &'a SearchPath,
    reader: &'a mut Reader,
    module: Module,
    /// The files that are being expanded, the outermost first.
    open: Vec<FileId>,
    includes: u32,
    privates: u32,
}

impl Expander<'_> {
    fn file(&mut self, file: FileId, namespace: SmolStr) {
        if is_delp(&self.reader.sources[file].path) {
            return self.program(file, &Scope::of_module(namespace));
        }
        let source = self.reader.parse(file, crate::can::parser_for(&self.reader.sources[file].path));
        self.open.push(file);
        self.items(file, source.items, &mut Scope::of_module(namespace));
        self.open.pop();
    }

    fn items(&mut self, file: FileId, items: Vec<Item>, scope: &mut Scope) {
        for item in items {
            match item {
                Item::Belief(mut literal) => {
                    scope.top_literal(&mut literal);
                    self.module.beliefs.push((file, Belief::of(literal)));
                }
                Item::Rule(mut rule) => {
                    scope.rule(&mut rule);
                    self.module.beliefs.push((file, Belief::Rule(rule)));
                }
                Item::Goal(mut literal) => {
                    scope.top_literal(&mut literal);
                    self.module.goals.push((file, literal));
                }
                Item::Plan(mut plan) => {
                    scope.plan(&mut plan);
                    self.module.plans.push((file, plan));
                }
                Item::Law(mut law) => {
                    scope.law(&mut law);
                    self.module.laws.push((file, law));
                }
                Item::Directive(directive) => {
                    if let Err(problem) = self.directive(file, directive, scope) {
                        self.reader.report(file, problem);
                    }
                }
            }
        }
    }

    fn directive(
        &mut self,
        file: FileId,
        Directive { call, block, .. }: Directive,
        scope: &mut Scope,
    ) -> Result<(), Diagnostic> {
        match (call.name.as_str(), block) {
            ("include", None) => self.include(file, &call, scope),
            ("register_function", None) => self.register_function(&call, scope),
            ("retry", None) => self.retry(&call),
            ("revise", None) => self.revise(file, &call),
            ("namespace", block) => {
                let name = self.declare_namespace(&call, scope)?;
                let outer = std::mem::replace(&mut scope.current, name);
                self.items(file, block.unwrap_or_default(), scope);
                scope.current = outer;
                Ok(())
            }
            (name, Some(block)) if patterns::is_pattern(name) => {
                let first_plan = self.module.plans.len();
                self.items(file, block, scope);
                patterns::Block { module: &mut self.module, first_plan, scope, file, span: call.span }.apply(&call)
            }
            (name, _) if patterns::is_pattern(name) => {
                Err(Diagnostic::error(call.span, format!("the goal pattern `{name}` needs a block of plans"))
                    .with_hint(format!("write `{{ begin {call} }}`, then the plans, and then `{{ end }}`")))
            }
            (name, _) => Err(Diagnostic::error(call.span, format!("there is no directive `{name}` of this form"))
                .with_hint(
                    "the directives are `include`, `namespace`, `register_function`, `retry`, `revise` and the goal patterns",
                )),
        }
    }

    fn include(&mut self, file: FileId, call: &Literal, scope: &Scope) -> Result<(), Diagnostic> {
        let texts: Option<Vec<_>> = call.arguments.iter().map(tree::as_text).collect();
        let (name, namespace) = match texts.as_deref() {
            Some(&[name]) => (name, scope.current.clone()),
            Some(&[name, namespace]) => (name, scope.resolve(namespace)),
            _ => return Err(misused(call, r#"{ include("file.asl") }` or `{ include("file.asl", namespace) }"#)),
        };
        let span = call.arguments[0].span;
        let Some(included) = self.search_path.open(name, Location { file, span }, self.reader) else { return Ok(()) };
        if self.reader.sources[included].is_built_in() {
            let inclusion = (included, namespace.clone());
            if self.module.built_in.contains(&inclusion) {
                return Ok(());
            }
            self.module.built_in.push(inclusion);
        }
        self.includes += 1;
        if self.open.contains(&included) {
            return Err(Diagnostic::error(span, format!("`{name}` includes itself"))
                .with_hint("remove one `include` of the circle"));
        }
        if self.includes > MOST_INCLUDES || self.open.len() > DEEPEST_INCLUDE {
            return Err(Diagnostic::error(
                span,
                format!("more than {MOST_INCLUDES} includes, or more than {DEEPEST_INCLUDE} levels of them"),
            ));
        }
        self.file(included, namespace);
        Ok(())
    }

    fn declare_namespace(&mut self, call: &Literal, scope: &mut Scope) -> Result<SmolStr, Diagnostic> {
        let texts: Option<Vec<_>> = call.arguments.iter().map(tree::as_text).collect();
        match texts.as_deref() {
            Some(&[name] | &[name, "global"]) => Ok(scope.resolve(name)),
            Some(&[name, "local"]) => Ok(scope.make_private(name, || {
                self.privates += 1;
                self.privates
            })),
            _ => Err(misused(call, "namespace(name)`, `namespace(name, local)` or `namespace(name, global)")),
        }
    }

    fn retry(&mut self, call: &Literal) -> Result<(), Diagnostic> {
        self.module.retries.all |= call.arguments.is_empty();
        for goal in &call.arguments {
            let named = match &goal.kind {
                TermKind::Binary(BinaryOp::Divide, name, arity) => tree::as_text(name).zip(Some(&arity.kind)),
                _ => None,
            };
            let Some((name, &TermKind::Number(arity))) = named else {
                return Err(misused(call, "{ retry }` or `{ retry(goal/1) }"));
            };
            self.module.retries.goals.push((name.into(), arity as usize));
        }
        Ok(())
    }

    fn register_function(&mut self, call: &Literal, scope: &Scope) -> Result<(), Diagnostic> {
        let kinds: Vec<_> = call.arguments.iter().map(|argument| &argument.kind).collect();
        match kinds[..] {
            [TermKind::String(name), &TermKind::Number(arity), TermKind::String(predicate)] => {
                let mut predicate = tree::structure(predicate, Vec::new(), call.span);
                scope.top_literal(&mut predicate);
                self.module.functions.insert((name.clone(), arity as usize), predicate);
                Ok(())
            }
            [TermKind::String(class)] => Err(Diagnostic::error(
                call.span,
                format!("the function `{class}` is a Java class, which cannot run here"),
            )
            .with_hint(r#"write it as a rule, and use `register_function("name", Arity, "predicate")`"#)),
            _ => Err(misused(call, r#"{ register_function("name", Arity, "predicate") }"#)),
        }
    }
}

fn misused(call: &Literal, form: &str) -> Diagnostic {
    Diagnostic::error(call.span, format!("`{}` cannot use these arguments", call.name.as_str()))
        .with_hint(format!("write `{form}`"))
}
