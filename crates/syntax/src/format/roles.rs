//! The tokens of an agent or a world, each with what the tree says that it starts.

use crate::ast::{Item, Plan, Source, Span, Step, StepKind, StepOp, Term, TermKind};
use crate::lexer::Lexer;
use crate::token::TokenKind;
use crate::walk::Node;

/// What a token is the first of. Of several, the last in this list counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    None,
    /// A formula or a block after a word, which must not look like that word's arguments.
    Operand,
    /// `->`
    Arrow,
    Step,
    /// The first step of a body whose steps take several lines.
    TallBody,
    Transition,
    /// The trigger after a label.
    Trigger,
    /// A clause within so many `{ begin }` blocks.
    Clause(usize),
}

#[derive(Clone, Copy)]
pub(super) struct Word {
    pub(super) kind: TokenKind,
    pub(super) span: Span,
    pub(super) role: Role,
}

pub(super) fn words(text: &str, source: &Source) -> Vec<Word> {
    let mut lexer = Lexer::new(text);
    let tokens = std::iter::repeat_with(|| lexer.next_token(|_| ())).take_while(|token| token.kind != TokenKind::End);
    let words = tokens.map(|token| Word { kind: token.kind, span: token.span, role: Role::None }).collect();
    let mut marker = Marker { text, words, split: Vec::new() };
    marker.items(&source.items, 0);
    marker.split.sort_unstable();
    let split = |word: &Word| match marker.split.binary_search(&word.span.start) {
        Ok(_) => {
            let Span { start, end } = word.span;
            let colon = Word { kind: TokenKind::Colon, span: Span { start, end: start + 1 }, role: Role::None };
            let sign = Word { kind: TokenKind::Minus, span: Span { start: start + 1, end }, role: Role::Step };
            [Some(colon), Some(sign)]
        }
        Err(_) => [Some(*word), None],
    };
    marker.words.iter().flat_map(split).flatten().collect()
}

struct Marker<'a> {
    text: &'a str,
    words: Vec<Word>,
    /// Where a `:-` is really the colon of a transition and the sign of its step.
    split: Vec<u32>,
}

impl Marker<'_> {
    /// The number of the word that holds a byte.
    fn index(&self, offset: u32) -> usize {
        self.words.partition_point(|word| word.span.end <= offset)
    }

    fn mark(&mut self, span: Span, role: Role) {
        let index = self.index(span.start);
        match self.words.get(index) {
            Some(word) if word.span.start < span.start => self.split.push(word.span.start),
            _ => self.mark_word(index, role),
        }
    }

    fn mark_word(&mut self, index: usize, role: Role) {
        self.words.get_mut(index).into_iter().for_each(|word| word.role = word.role.max(role));
    }

    fn items(&mut self, items: &[Item], depth: usize) {
        let clause = Role::Clause(depth);
        for item in items {
            match item {
                Item::Belief(literal) => self.clause(literal.span, clause, [Node::Literal(literal)]),
                Item::Rule(rule) => self.clause(rule.span, clause, [Node::Literal(&rule.head), Node::Term(&rule.body)]),
                Item::Plan(plan) => self.clause(plan.span, clause, [Node::Plan(plan)]),
                Item::Goal(literal) => {
                    let sign = self.words[self.index(literal.span.start) - 1].span;
                    self.clause(sign, clause, [Node::Literal(literal)]);
                }
                Item::Law(law) => {
                    let parts = law.condition.iter().map(Node::Term).chain(law.effects.iter().map(Node::Step));
                    self.clause(law.span, clause, parts.chain([Node::Literal(&law.head)]));
                    law.condition.iter().for_each(|condition| self.mark(condition.span, Role::Operand));
                    self.body(&law.effects);
                }
                Item::Directive(directive) => {
                    self.clause(directive.span, clause, [Node::Literal(&directive.call)]);
                    self.mark(directive.call.span, Role::Operand);
                    if let Some(block) = &directive.block {
                        self.items(block, depth + 1);
                        // The last three words are `{ end }`.
                        self.mark_word(self.index(directive.span.end) - 3, clause);
                    }
                }
            }
        }
    }

    fn clause<'a>(&mut self, span: Span, role: Role, parts: impl IntoIterator<Item = Node<'a>>) {
        self.mark(span, role);
        for part in parts {
            part.walk(&mut |node| match node {
                Node::Plan(plan) => self.plan(plan),
                Node::Step(step) => self.step(step),
                Node::Term(Term { kind: TermKind::Rule(rule), .. }) => self.mark(rule.span, Role::Clause(0)),
                Node::Term(_) | Node::Literal(_) => {}
            });
        }
    }

    fn plan(&mut self, plan: &Plan) {
        self.mark(plan.span, Role::Clause(0));
        self.mark(plan.trigger.span, Role::Trigger);
        plan.achieves.iter().for_each(|formula| self.mark(formula.span, Role::Operand));
        self.body(&plan.body);
    }

    fn body(&mut self, steps: &[Step]) {
        let is_broken =
            |pair: &[Step]| self.text[pair[0].span.end as usize..pair[1].span.start as usize].contains('\n');
        if steps.windows(2).any(is_broken) {
            let index = self.index(steps[0].span.start);
            let parentheses = self.words[..index].iter().rev().take_while(|word| word.kind == TokenKind::OpenParen);
            self.mark_word(index - parentheses.count(), Role::TallBody);
        }
    }

    fn step(&mut self, step: &Step) {
        self.mark(step.span, Role::Step);
        match &step.kind {
            StepKind::Simple(StepOp::Establish, _) | StepKind::Guard(..) => {
                self.mark_word(self.index(step.span.start) + 1, Role::Operand);
            }
            StepKind::Graph(transitions) => {
                for transition in transitions {
                    self.mark(transition.span, Role::Transition);
                    let inputs = transition.inputs.last().map_or(transition.span, |last| last.span);
                    self.mark_word(self.index(inputs.end), Role::Arrow);
                }
            }
            _ => {}
        }
    }
}
