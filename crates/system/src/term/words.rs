//! Terms into and out of an agent's heap.

use conatus_engine::image::{Limit, Name};
use conatus_engine::{Fault, Parts, Result, Shape, Word};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{DEEPEST, Literal, Term, too_deep};
use crate::Terms;

/// A term of an agent as a value, or why it cannot be one.
fn export(terms: &mut Terms, word: Word) -> std::result::Result<Term, String> {
    export_unless_code(terms, word)?.map_or_else(|| refuse("quoted code"), Ok)
}

/// As [`export`], but there is nothing if the term has quoted code in it.
pub(crate) fn export_unless_code(terms: &mut Terms, word: Word) -> std::result::Result<Option<Term>, String> {
    let nodes_left = terms.image().limit(Limit::TermSize);
    let (names, taken) = Default::default();
    let mut exporter = Exporter { terms, names, taken, nodes_left, has_code: false };
    exporter.term(word, DEEPEST).map(|term| (!exporter.has_code).then_some(term))
}

pub(crate) fn export_literal(terms: &mut Terms, word: Word) -> std::result::Result<Literal, String> {
    match export(terms, word)? {
        Term::Literal(literal) => Ok(literal),
        _ => Err(explain(Fault::NotALiteral)),
    }
}

fn explain(fault: Fault) -> String {
    fault.message().to_owned()
}

fn refuse<T>(what: &str) -> std::result::Result<T, String> {
    Err(format!("{what} cannot leave the agent"))
}

struct Exporter<'a> {
    terms: &'a mut Terms,
    names: FxHashMap<Word, String>,
    taken: FxHashSet<String>,
    /// A term that shares its parts can be far larger as a tree.
    nodes_left: u32,
    has_code: bool,
}

impl Exporter<'_> {
    fn term(&mut self, word: Word, levels: usize) -> std::result::Result<Term, String> {
        let below = levels.checked_sub(1).ok_or_else(too_deep)?;
        self.nodes_left = self.nodes_left.checked_sub(1).ok_or_else(|| explain(Limit::TermSize.into()))?;
        let word = self.terms.resolve(word).map_err(explain)?;
        match self.terms.shape(word) {
            Shape::Number(number) => Ok(Term::Number(number.real())),
            Shape::String => Ok(Term::String(self.terms.text_of(word).to_owned())),
            Shape::List => self.list(word, below).map(Term::List),
            Shape::Variable => Ok(Term::Variable(self.variable(word))),
            Shape::Literal if self.terms.quotation(word).is_some() => {
                self.has_code = true;
                Ok(Term::List(Vec::new()))
            }
            Shape::Literal => self.literal(self.terms.parts(word), below).map(Term::Literal),
            Shape::Expression(_) => refuse("arithmetic on a free variable"),
            Shape::Collection => refuse("a set, map or queue"),
        }
    }

    fn list(&mut self, mut list: Word, levels: usize) -> std::result::Result<Vec<Term>, String> {
        let mut items = Vec::new();
        while let Some(item) = self.terms.next_item(&mut list) {
            items.push(self.term(item, levels)?);
        }
        if list == Word::NIL { Ok(items) } else { refuse("a list with an open tail") }
    }

    fn literal(&mut self, parts: Parts, levels: usize) -> std::result::Result<Literal, String> {
        if parts.core.is_variable() || parts.namespace.is_variable() {
            return refuse("a variable as a part of a name");
        }
        let arguments = self.terms.arguments(parts.core).to_vec();
        Ok(Literal {
            namespace: (parts.namespace != Name::Default.word()).then(|| self.terms.text_of(parts.namespace).into()),
            negated: parts.negated,
            name: self.terms.text_of(self.terms.functor(parts.core)).to_owned(),
            arguments: arguments
                .into_iter()
                .map(|word| self.term(word, levels))
                .collect::<std::result::Result<_, _>>()?,
            annotations: self.list(parts.annotations, levels)?,
        })
    }

    /// Different variables get different names, though a program may call them alike.
    fn variable(&mut self, variable: Word) -> String {
        let Exporter { terms, names, taken, .. } = self;
        let name = names.entry(variable).or_insert_with(|| {
            let (mut name, mut number) = (terms.text_of(terms.variable_name(variable)).to_owned(), taken.len());
            while name == "_" || !taken.insert(name.clone()) {
                number += 1;
                name = format!("_{number}");
            }
            name
        });
        name.clone()
    }
}

struct Importer<'a> {
    terms: &'a mut Terms,
    variables: FxHashMap<&'a str, Word>,
}

impl<'a> Importer<'a> {
    fn term(&mut self, term: &'a Term) -> Result<Word> {
        match term {
            Term::Number(value) => self.terms.number(*value),
            Term::String(text) => self.terms.string(text),
            Term::List(items) => self.all(items).and_then(|items| self.terms.list(&items)),
            Term::Literal(literal) => self.literal(literal),
            Term::Variable(name) => match self.variables.get(&**name) {
                Some(&variable) if name != "_" => Ok(variable),
                _ => {
                    let variable = self.terms.atom(name).and_then(|name| self.terms.variable(name))?;
                    self.variables.insert(name, variable);
                    Ok(variable)
                }
            },
        }
    }

    fn all(&mut self, terms: &'a [Term]) -> Result<Vec<Word>> {
        terms.iter().map(|term| self.term(term)).collect()
    }

    fn literal(&mut self, literal: &'a Literal) -> Result<Word> {
        let (arguments, annotations) = (self.all(&literal.arguments)?, self.all(&literal.annotations)?);
        let name = self.terms.atom(&literal.name)?;
        let parts = Parts {
            core: self.terms.structure(name, &arguments)?,
            namespace: self.terms.atom(literal.namespace.as_deref().unwrap_or(Name::Default.text()))?,
            negated: literal.negated,
            annotations: self.terms.list(&annotations)?,
        };
        self.terms.literal(parts)
    }
}

impl Term {
    /// Makes this term, whose depth has been checked, in an agent.
    pub(crate) fn import(&self, terms: &mut Terms) -> Result<Word> {
        Importer { terms, variables: FxHashMap::default() }.term(self)
    }
}

impl Literal {
    pub(crate) fn import(&self, terms: &mut Terms) -> Result<Word> {
        Importer { terms, variables: FxHashMap::default() }.literal(self)
    }
}
