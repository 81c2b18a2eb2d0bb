//! The clauses of one buffer, or the agents of a project, as far as they parse.

use conatus_syntax::ast::{Item, Literal, Plan, Span};
use conatus_syntax::can::parse_can;
use conatus_syntax::{Language, parse_project, parse_source};
use lsp_types::{DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse, SymbolKind};

use crate::positions::{Positions, without_mark};
use crate::workspace::Workspace;

/// How many characters of a name or a detail are shown.
const LONGEST: usize = 100;

pub(crate) fn outline(workspace: &Workspace, request: DocumentSymbolParams) -> Option<DocumentSymbolResponse> {
    let document = workspace.documents.get(&request.text_document.uri)?;
    let outliner = Outliner { text: without_mark(&document.text), positions: Positions::new(&document.text) };
    Some(DocumentSymbolResponse::DocumentSymbolList(match document.language {
        Language::Project => outliner.project(),
        Language::Can => outliner.can(),
        Language::Agent | Language::World => outliner.items(&parse_source(outliner.text).tree.items),
    }))
}

struct Outliner<'a> {
    text: &'a str,
    positions: Positions<'a>,
}

impl Outliner<'_> {
    fn project(&self) -> Vec<DocumentSymbol> {
        let project = parse_project(self.text).tree;
        let world = project.environment.iter().map(|class| class.name.span);
        let world = world.map(|name| self.symbol(SymbolKind::Module, name, name, None));
        let agents = project.agents.iter().map(|agent| {
            self.symbol(SymbolKind::Object, agent.span, agent.name.span, agent.file.as_ref().map(|file| file.span))
        });
        world.chain(agents).collect()
    }

    fn can(&self) -> Vec<DocumentSymbol> {
        let library = parse_can(self.text).tree;
        let plans = library.plans.iter().map(|plan| (SymbolKind::Method, plan.event.span));
        let actions = library.actions.iter().map(|action| (SymbolKind::Function, action.name.span));
        plans.chain(actions).map(|(kind, name)| self.symbol(kind, name, name, None)).collect()
    }

    fn items(&self, items: &[Item]) -> Vec<DocumentSymbol> {
        let literal = |kind, literal: &Literal| self.symbol(kind, literal.span, literal.span, None);
        let symbol = |item: &Item| match item {
            Item::Belief(belief) => literal(SymbolKind::Field, belief),
            Item::Goal(goal) => {
                let symbol = literal(SymbolKind::Event, goal);
                DocumentSymbol { name: format!("!{}", symbol.name), ..symbol }
            }
            Item::Rule(rule) => self.symbol(SymbolKind::Property, rule.span, rule.head.span, None),
            Item::Plan(plan) => self.plan(plan),
            Item::Law(law) => {
                let condition = law.condition.as_ref().map(|condition| condition.span);
                self.symbol(SymbolKind::Function, law.span, law.span.to(law.head.span), condition)
            }
            Item::Directive(directive) => DocumentSymbol {
                children: directive.block.as_deref().map(|block| self.items(block)),
                ..self.symbol(SymbolKind::Namespace, directive.span, directive.call.span, None)
            },
        };
        items.iter().map(symbol).collect()
    }

    fn plan(&self, plan: &Plan) -> DocumentSymbol {
        let context = plan.context.as_ref().map(|context| context.span);
        DocumentSymbol {
            children: (!plan.sub_plans.is_empty()).then(|| plan.sub_plans.iter().map(|plan| self.plan(plan)).collect()),
            ..self.symbol(SymbolKind::Method, plan.span, plan.trigger.span, context)
        }
    }

    fn symbol(&self, kind: SymbolKind, whole: Span, name: Span, detail: Option<Span>) -> DocumentSymbol {
        let (range, selection_range) = (self.positions.range(whole), self.positions.range(name));
        let (name, detail) = (self.on_one_line(name), detail.map(|detail| self.on_one_line(detail)));
        #[allow(deprecated, reason = "the protocol keeps the field")]
        DocumentSymbol { name, detail, kind, range, selection_range, tags: None, deprecated: None, children: None }
    }

    fn on_one_line(&self, span: Span) -> String {
        let words =
            self.text[span.range()].split_whitespace().flat_map(|word| std::iter::once(' ').chain(word.chars()));
        words.skip(1).take(LONGEST).collect()
    }
}
