//! The constants of code that lives in an agent's heap: the image's where it has them, and captured terms otherwise.

use conatus_engine::image::{OTHER_PREDICATE, Operand};
use conatus_engine::{Fault, Result, Storage, Terms, Word};
use conatus_syntax::Diagnostic;
use rustc_hash::FxHashMap;

use crate::assemble::Pool;
use crate::sources::{FileId, Location};

/// How the name of a variable starts that stands for a captured term. Its number follows.
pub(super) const CAPTURED: &str = "$";

pub(super) struct HeapPool<'a, S: Storage> {
    terms: &'a mut Terms<S>,
    captured: Vec<Word>,
    atoms: FxHashMap<String, u32>,
    /// The code of each routine, and its place among the captured terms.
    routines: Vec<(Vec<u32>, usize)>,
    fault: Option<Fault>,
}

impl<'a, S: Storage> HeapPool<'a, S> {
    pub(super) fn new(terms: &'a mut Terms<S>, captured: Vec<Word>) -> Self {
        HeapPool { terms, captured, atoms: FxHashMap::default(), routines: Vec::new(), fault: None }
    }

    /// Runs an assembler, and gives the routine that it finishes last.
    pub(super) fn assemble(mut self, write: impl FnOnce(&mut Self) -> u32) -> Result<Word> {
        write(&mut self);
        self.fault.map_or(Ok(()), Err)?;
        let table = self.terms.captures(&self.captured)?;
        self.routines.iter().try_fold(Word::NULL, |_, (code, place)| self.terms.routine(code, table, *place))
    }

    fn capture(&mut self, term: Result<Word>) -> u32 {
        match term {
            Ok(term) if term.is_immediate() => return term.0,
            Ok(term) => self.captured.push(term),
            Err(fault) => self.fault = self.fault.or(Some(fault)),
        }
        Operand::Captured.with(self.captured.len().saturating_sub(1) as u32)
    }
}

impl<S: Storage> Pool for HeapPool<'_, S> {
    fn atom(&mut self, text: &str) -> u32 {
        if let Some(known) = self.terms.image().find_symbol(text.as_bytes()).map(|symbol| Word::atom(symbol).0) {
            return known;
        }
        self.atoms.get(text).copied().unwrap_or_else(|| {
            let atom = self.terms.atom(text);
            let node = self.capture(atom);
            self.atoms.insert(text.to_owned(), node);
            node
        })
    }

    fn string(&mut self, text: &str) -> u32 {
        let string = self
            .terms
            .image()
            .find_symbol(text.as_bytes())
            .map_or_else(|| self.terms.string(text), |symbol| Ok(Word::string(symbol)));
        self.capture(string)
    }

    fn predicate(&mut self, functor: &str, namespace: &str, shape: u32) -> u32 {
        let image = self.terms.image();
        let atom = |text: &str| image.find_symbol(text.as_bytes()).map(|symbol| Word::atom(symbol).0);
        atom(functor)
            .zip(atom(namespace))
            .map_or(OTHER_PREDICATE, |(functor, namespace)| image.find_predicate([functor, namespace, shape]))
    }

    fn routine(&mut self, code: Vec<u32>, _: Vec<(u32, Option<Location>)>) -> u32 {
        self.routines.push((code, self.captured.len()));
        self.capture(Ok(Word::NULL))
    }

    fn report(&mut self, _: Option<FileId>, problem: Diagnostic) {
        if self.fault.is_none() {
            self.fault = Some(self.terms.complain(format_args!("{problem}")));
        }
    }

    fn captured(&self, variable: &str) -> Option<u32> {
        variable.strip_prefix(CAPTURED)?.parse().ok().map(|number| Operand::Captured.with(number))
    }
}
