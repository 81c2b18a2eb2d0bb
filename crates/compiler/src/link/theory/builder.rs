//! Rules as words, and the bindings that tie them to the image.

use conatus_defeasible::{Part, Predicate};
use conatus_engine::Word;
use conatus_engine::arguments::theory::{Binding, Kind, Role, compound, variable};
use conatus_engine::image::Name;
use conatus_syntax::Diagnostic;
use conatus_syntax::ast::{BinaryOp, List, Literal, Rule, Span, Term, TermKind};
use indexmap::{IndexMap, IndexSet};

use super::reach::{Key, Keys, Reach, key};
use super::shapes::{self, MOST_ALTERNATIVES, alternatives, assumption, compound_argument, consulted, is_belief};
use crate::assemble::{Assembler, Pool};
use crate::expand::Functions;
use crate::link::Origins;
use crate::link::pool::ImagePool;
use crate::sources::FileId;
use crate::tree::{self, Node};

/// The name of each predicate that no program has: the engine's own, and those of tests.
const UNNAMED: &str = Name::Group.text();
const STAND_IN: Key<'static> = (Name::Default.text(), UNNAMED, 1);

/// The variables of a rule so far. One without a name has an empty one.
type Variables<'a> = Vec<&'a str>;

struct Test {
    arity: usize,
    routine: u32,
    is_pure: bool,
    /// The rule that has it, where it is the last part.
    rule: usize,
}

pub(super) struct Builder<'a, 'b> {
    pool: &'b mut ImagePool,
    origins: &'b Origins<'b>,
    functions: &'a Functions,
    reach: Reach<'a>,
    predicates: Keys<'a>,
    constants: IndexSet<u32>,
    /// The constants that take more than a word, by their text.
    compounds: IndexMap<String, Term>,
    tests: Vec<Test>,
    rules: Vec<conatus_defeasible::Rule>,
}

impl<'a, 'b> Builder<'a, 'b> {
    pub(super) fn new(
        pool: &'b mut ImagePool,
        origins: &'b Origins<'b>,
        functions: &'a Functions,
        reach: Reach<'a>,
    ) -> Self {
        let predicates = [STAND_IN].into_iter().chain(reach.reached.iter().copied()).collect();
        let (constants, compounds, tests, rules) = Default::default();
        Builder { pool, origins, functions, reach, predicates, constants, compounds, tests, rules }
    }

    pub(super) fn has_unbound_rule(&self) -> bool {
        self.rules.iter().any(conatus_defeasible::Rule::is_unbound)
    }

    fn refuse(&mut self, file: FileId, span: Span, message: impl Into<String>, hint: &str) {
        self.pool.report(Some(file), Diagnostic::error(span, message).with_hint(hint));
    }

    pub(super) fn constant(&mut self, term: &Term) -> u32 {
        let whole = crate::assemble::constant(term).filter(|value| value.fract() == 0.0);
        let word = match (&term.kind, whole.and_then(|value| Word::try_int(value as i64))) {
            (_, Some(small)) => small.0,
            (TermKind::String(text), _) => self.pool.string(text),
            (TermKind::List(List { items, tail: None }), _) if items.is_empty() => Word::NIL.0,
            (TermKind::Literal(atom), _) if atom.arguments.is_empty() && tree::is_bare(atom) => {
                self.pool.atom(atom.name.as_str())
            }
            _ => compound(self.compounds.insert_full(term.to_string(), term.clone()).0 as u32),
        };
        self.constants.insert(word);
        word
    }

    fn part(&mut self, role: Role, literal: &'a Literal, known: &mut Variables<'a>) -> Part {
        let mut words = vec![2 * self.predicates.insert_full(key(literal)).0 as u32 + u32::from(literal.negated)];
        for argument in &literal.arguments {
            words.push(match tree::is_plain_variable(argument) {
                true => number(Node::Term(argument).occurrences().pop().unwrap_or_default(), known),
                false => self.constant(argument),
            });
        }
        Part { role, words }
    }

    /// The head, premises and assumptions of one alternative of a rule. Also gives the conjuncts that are to be tested.
    fn parts(
        &mut self,
        head: &'a Literal,
        conjuncts: &[&'a Term],
        known: &mut Variables<'a>,
    ) -> (Vec<Part>, Vec<&'a Term>) {
        let (mut parts, mut tests) = (vec![self.part(Role::Head, head, known)], Vec::new());
        for &conjunct in conjuncts {
            match (tree::as_literal(conjunct).filter(|it| is_belief(it)), assumption(conjunct, self.functions)) {
                (Some(premise), _) => {
                    parts.push(self.part(Role::Premise, premise, known));
                    tests.extend(tree::annotations(premise).map(|_| conjunct));
                }
                (None, Some(assumed)) => parts.push(self.part(Role::Assumption, assumed, known)),
                (None, None) => tests.push(conjunct),
            }
        }
        (parts, tests)
    }

    pub(super) fn defeasible_rule(&mut self, file: FileId, rule: &'a Rule) {
        if !is_belief(&rule.head) || tree::annotations(&rule.head).is_some() {
            return self.refuse(
                file,
                rule.head.span,
                "a defeasible rule cannot have this head",
                "write a literal without annotations",
            );
        }
        let Some(alternatives) = alternatives(&rule.body) else {
            return self.refuse(
                file,
                rule.body.span,
                format!("this body has more than {MOST_ALTERNATIVES} alternatives"),
                "give a part with `|` a rule of its own",
            );
        };
        let premises = alternatives.iter().flatten().filter_map(|it| tree::as_literal(it)).filter(|it| is_belief(it));
        if let Some(argument) = premises.chain([&rule.head]).find_map(|it| compound_argument(it, self.functions)) {
            let message = "in a defeasible rule, an argument is a variable or a term without any";
            return self.refuse(
                file,
                argument.span,
                message,
                "write a new variable here, and add `& Variable = ...` to the body",
            );
        }
        for conjuncts in alternatives {
            let mut known = Variables::new();
            let (mut parts, tests) = self.parts(&rule.head, &conjuncts, &mut known);
            parts.extend(self.test(file, &tests, &mut known));
            self.rules.push(conatus_defeasible::Rule { kind: Kind::Defeasible, parts });
        }
    }

    /// Compiles conjuncts as a rule, whose arguments are the variables that they share with the other parts.
    fn test(&mut self, file: FileId, conjuncts: &[&'a Term], known: &mut Variables<'a>) -> Option<Part> {
        let both = |left: Term, right: Term| Term {
            span: left.span.to(right.span),
            kind: TermKind::Binary(BinaryOp::And, left.into(), right.into()),
        };
        let body = conjuncts.iter().copied().cloned().reduce(both)?;
        if let Some(literal) = consulted(&body).into_iter().find(|it| self.reach.dependent.contains(&key(it))) {
            let message =
                format!("`{}` is defeasible, or rests on what is, so it cannot be a mere test", literal.name.as_str());
            self.refuse(
                file,
                literal.span,
                message,
                "write it as a literal or as `not` a literal, without `_` and annotations",
            );
        }
        let (span, used) = (body.span, Node::Term(&body).variables());
        let shared: Vec<_> = known.iter().copied().filter(|name| used.contains(name)).collect();
        let head = tree::structure(UNNAMED, shared.iter().map(|&name| tree::variable(name, span)).collect(), span);
        let assembler = Assembler::new(self.pool, self.origins.of(Some(file), self.functions));
        let routine = assembler.rule(&Rule { head, body, is_defeasible: false, span }).routine;
        let is_pure = conjuncts.iter().all(|conjunct| shapes::is_pure(conjunct, self.functions));
        self.tests.push(Test { arity: shared.len(), routine, is_pure, rule: self.rules.len() });
        // Its predicate comes after all that have a name, so it is filled in later.
        Some(Part {
            role: Role::Test,
            words: [0].into_iter().chain(shared.into_iter().map(|it| number(it, known))).collect(),
        })
    }

    /// Takes in a `:-` rule, and says whether the reasoner must leave its code alone.
    pub(super) fn other_rule(&mut self, file: FileId, rule: &'a Rule) -> bool {
        if shapes::is_strict(rule, self.functions) {
            for conjuncts in alternatives(&rule.body).unwrap_or_default() {
                let (parts, _) = self.parts(&rule.head, &conjuncts, &mut Variables::new());
                self.rules.push(conatus_defeasible::Rule { kind: Kind::Strict, parts });
            }
            return true;
        }
        self.predicates.extend(is_belief(&rule.head).then(|| key(&rule.head)));
        let dependent = consulted(&rule.body).into_iter().find(|it| self.reach.dependent.contains(&key(it)));
        if let Some(literal) = dependent.filter(|_| self.reach.needed.contains(&key(&rule.head))) {
            let (head, name) = (rule.head.name.as_str(), literal.name.as_str());
            let message =
                format!("defeasible rules rest on `{head}`, so only a plain rule for it can ask for `{name}`");
            self.refuse(
                file,
                literal.span,
                message,
                "write `-<` for `:-`, or join plain literals with `&` and `|` only",
            );
        }
        dependent.is_some()
    }

    pub(super) fn priority(&mut self, rules: &'a [Rule; 2]) {
        let mut known = Variables::new();
        let parts = rules.iter().flat_map(|rule| {
            self.parts(&rule.head, &alternatives(&rule.body).unwrap_or_default().concat(), &mut known).0
        });
        let parts = parts.collect();
        self.rules.push(conatus_defeasible::Rule { kind: Kind::Priority, parts });
    }

    fn list(&mut self, words: Vec<u32>) -> u32 {
        let address = self.pool.append(&[words.len() as u32]);
        self.pool.append(&words);
        address
    }

    pub(super) fn finish(mut self, uses_priorities: bool) -> u32 {
        let (named, reached) = (self.predicates.len(), 1 + self.reach.reached.len());
        let mut tests = Vec::new();
        for (test, position) in self.tests.iter().zip(named as u32..) {
            self.rules[test.rule].parts.last_mut().into_iter().for_each(|part| part.words[0] = 2 * position);
            tests.extend([2 * position, test.routine, test.is_pure.into()]);
        }
        let keys: Vec<_> = self
            .predicates
            .iter()
            .copied()
            .chain(self.tests.iter().map(|it| (STAND_IN.0, UNNAMED, it.arity)))
            .collect();
        let describe = |(position, key): (usize, &Key<'_>)| Predicate {
            arity: key.2,
            is_checked: (1..reached).contains(&position),
            is_computed: self.reach.computed.contains(key),
        };
        let predicates: Vec<_> = keys.iter().enumerate().map(describe).collect();
        let signed = keys
            .iter()
            .flat_map(|&(namespace, name, arity)| [0, 1].map(|sign| (name, namespace, (arity as u32) << 1 | sign)));
        let in_image: Vec<_> =
            signed.map(|(name, namespace, shape)| self.pool.predicate(name, namespace, shape)).collect();
        let mut numbers: Vec<_> = (2..2 * named).map(|number| [in_image[number], number as u32]).collect();
        numbers.sort_unstable();

        let (origin, span) = (self.origins.of(None, self.functions), Span::default());
        let items: Vec<_> = std::mem::take(&mut self.compounds).into_values().collect();
        let compounds = (!items.is_empty()).then_some(Term { kind: TermKind::List(List { items, tail: None }), span });
        let word = |binding: &Binding| match binding {
            Binding::Theory => {
                self.pool.append(&conatus_defeasible::lay_out(&self.rules, &predicates, uses_priorities))
            }
            Binding::Defeasible => 2 * (1 + self.reach.defeasible_count as u32),
            Binding::Reached => 2 * reached as u32,
            Binding::IsBound => (!self.rules.iter().any(|rule| rule.kind == Kind::Strict && rule.is_unbound())).into(),
            Binding::Caller => Assembler::new(self.pool, origin).solver(&[], &tree::atom("false", span)),
            Binding::Compounds => {
                compounds.as_ref().map_or(0, |list| Assembler::new(self.pool, origin).quotation(list))
            }
            Binding::Constants => self.list(self.constants.iter().copied().collect()),
            Binding::Predicates => self.list(in_image.clone()),
            Binding::Numbers => self.list(numbers.concat()),
            Binding::Tests => self.list(tests.clone()),
        };
        let words: Vec<_> = Binding::ALL.iter().map(word).collect();
        self.pool.append(&words)
    }
}

/// The argument for a variable, which is new if it has no name.
fn number<'a>(name: &'a str, known: &mut Variables<'a>) -> u32 {
    let position = known.iter().position(|&own| own == name && !name.is_empty()).unwrap_or_else(|| {
        known.push(name);
        known.len() - 1
    });
    variable(position as u32)
}
