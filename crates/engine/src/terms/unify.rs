//! Unification. It is not symmetric: the annotations on the left must be among those on the right.

use super::{Parts, Terms};
use crate::fault::Result;
use crate::image::{Name, Word};
use crate::storage::{Kind, Storage};
use crate::target::{part, reaches};

impl<S: Storage> Terms<S> {
    /// Unifies two terms. When that fails some bindings may remain, which the caller's backtracking takes back.
    #[inline(always)]
    pub fn unify(&mut self, left: Word, right: Word) -> Result<bool> {
        let (left, right) = (self.follow(left), self.follow(right));
        self.unify_simply(left, right).map_or_else(|| self.unify_deeply(left, right), Ok)
    }

    /// Unifies two followed terms, if that takes no more than one binding.
    #[inline(always)]
    pub(crate) fn unify_simply(&mut self, left: Word, right: Word) -> Option<bool> {
        if left == right || (left.is_immediate() && right.is_immediate()) {
            return Some(left == right);
        }
        let (variable, value) = if left.is_variable() { (left, right) } else { (right, left) };
        (variable.is_variable() && self.is_settled(value)).then(|| self.fill_in_place(variable, 0, value))??;
        Some(true)
    }

    /// Whether any variable may take this followed term as it is.
    #[inline(always)]
    pub(crate) fn is_settled(&self, term: Word) -> bool {
        term.is_immediate()
            || !(term.is_variable() || self.heap.is(term, Kind::Expression) || self.heap.is(term, Kind::Literal))
    }

    /// Whether a plain variable, which is in the default namespace, can stand for this resolved term.
    #[inline]
    pub(crate) fn admits_plain_variable(&mut self, term: Word) -> Result<bool> {
        let namespace = self.parts(term).namespace;
        self.unify(namespace, Name::Default.word())
    }

    /// Unifies the arguments of two cores of one predicate.
    #[inline(always)]
    pub(crate) fn unify_arguments(&mut self, left: Word, right: Word) -> Result<bool> {
        for index in 0..self.arity(left) {
            if !self.unify(self.argument(left, index), self.argument(right, index))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether two terms unify, without binding anything.
    pub(crate) fn unifiable(&mut self, left: Word, right: Word) -> Result<bool> {
        self.without_binding(|terms| terms.unify(left, right))
    }

    #[inline(always)]
    fn unify_deeply(&mut self, left: Word, right: Word) -> Result<bool> {
        let flat = if reaches(part::SHORTCUTS) { self.unify_flat(left, right) } else { None };
        flat.map_or_else(|| self.unify_by_walking(left, right), Ok)
    }

    /// Unifies two structures as far as each pair of fields is simple, which needs no walk.
    #[inline(never)]
    fn unify_flat(&mut self, left: Word, right: Word) -> Option<bool> {
        // A bare structure asks nothing of the annotations on the right.
        let offered = self.parts(right);
        let right = (offered.namespace == Name::Default.word() && !offered.negated).then_some(offered.core)?;
        if !self.heap.is(left, Kind::Structure) || !self.heap.is(right, Kind::Structure) {
            return None;
        }
        if self.heap.length(left) != self.heap.length(right) {
            return Some(false);
        }
        for index in 0..self.heap.length(left) {
            let (left, right) = (self.follow(self.heap.field(left, index)), self.follow(self.heap.field(right, index)));
            if !self.unify_simply(left, right)? {
                return Some(false);
            }
        }
        Some(true)
    }

    #[inline(never)]
    fn unify_by_walking(&mut self, left: Word, right: Word) -> Result<bool> {
        self.walk_both(|terms, base| {
            let mut task = Some([left.0, right.0, 0]);
            while let Some([left, right, depth]) = task {
                terms.visit(depth)?;
                let (left, right) = (terms.resolve(Word(left))?, terms.resolve(Word(right))?);
                if left != right && !terms.unify_node(left, right, depth)? {
                    return Ok(false);
                }
                task = terms.pop(base);
            }
            Ok(true)
        })
    }

    /// Unifies two resolved terms at the top, and leaves their fields on the stack.
    #[inline]
    fn unify_node(&mut self, left: Word, right: Word, depth: u32) -> Result<bool> {
        match (self.heap.kind(left), self.heap.kind(right)) {
            // The newer variable points to the older, which needs no record on the trail.
            (Some(Kind::Variable), Some(Kind::Variable)) => {
                self.fill(left.max(right), 0, left.min(right)).map(|()| true)
            }
            (Some(Kind::Variable), _) => self.bind(left, right),
            (_, Some(Kind::Variable)) => self.bind(right, left),
            (Some(Kind::Literal), _) | (_, Some(Kind::Literal)) if reaches(part::LITERALS) => {
                self.unify_parts(self.parts(left), self.parts(right), depth)
            }
            (Some(Kind::Cons | Kind::Structure | Kind::Expression), Some(_)) => {
                if self.heap.header(left) != self.heap.header(right) {
                    return Ok(false);
                }
                for index in (0..self.heap.length(left)).rev() {
                    let pair = (self.heap.field(left, index), self.heap.field(right, index));
                    if pair.0 == pair.1 {
                        continue;
                    }
                    if pair.0.is_immediate() && pair.1.is_immediate() {
                        return Ok(false);
                    }
                    self.push([pair.0.0, pair.1.0, self.field_depth(left, index, depth)])?;
                }
                Ok(true)
            }
            _ => self.equal(left, right),
        }
    }

    fn bind(&mut self, variable: Word, value: Word) -> Result<bool> {
        if self.core(value) == variable {
            return Ok(true);
        }
        if reaches(part::LITERALS) && !self.admits_plain_variable(value)? {
            return Ok(false);
        }
        // The variable may just have been bound, as the value's namespace.
        if self.follow(variable) == variable { self.fill(variable, 0, value).map(|()| true) } else { Ok(false) }
    }

    fn unify_parts(&mut self, left: Parts, right: Parts, depth: u32) -> Result<bool> {
        let (mut left_core, mut right_core) = (left.core, right.core);
        let mut wanted = left.annotations;
        if left_core.is_variable() && (right.negated || !left.negated) {
            right_core = self.remainder(right, left)?;
        } else if right_core.is_variable() && (left.negated || !right.negated) {
            left_core = self.remainder(left, right)?;
            wanted = if right.annotations == Word::NIL { Word::NIL } else { wanted };
        } else if left.negated != right.negated {
            return Ok(false);
        }
        if !self.unify(left.namespace, right.namespace)? {
            return Ok(false);
        }
        if !reaches(part::ANNOTATIONS) || wanted == Word::NIL {
            return self.push([left_core.0, right_core.0, depth]).map(|()| true);
        }
        Ok(self.unify(left_core, right_core)? && self.match_annotations(wanted, right.annotations)?)
    }

    /// What a variable takes of a literal: the core, and the sign and annotations unless it is written with its own.
    fn remainder(&mut self, literal: Parts, variable: Parts) -> Result<Word> {
        let annotations = if variable.annotations == Word::NIL { literal.annotations } else { Word::NIL };
        self.assemble(Parts {
            negated: literal.negated && !variable.negated,
            annotations,
            ..Parts::plain(literal.core)
        })
    }

    /// Unifies each wanted annotation with the first offered one that fits, and a tail with those left over.
    pub(crate) fn match_annotations(&mut self, wanted: Word, offered: Word) -> Result<bool> {
        self.list_length(wanted)?;
        self.list_length(offered)?;
        let mut rest = wanted;
        while let Some(annotation) = self.next_item(&mut rest) {
            if self.match_one_annotation(annotation, offered)?.is_none() {
                return self.match_into_open_tail(annotation, rest, offered);
            }
        }
        self.match_annotation_tail(wanted, rest, offered)
    }

    /// A free tail on the right takes an annotation that fits nothing else, and those of `rest` that do not either.
    fn match_into_open_tail(&mut self, annotation: Word, rest: Word, offered: Word) -> Result<bool> {
        let mut tail = offered;
        while self.next_item(&mut tail).is_some() {}
        if !self.follow(tail).is_variable() {
            return Ok(false);
        }
        let unmatched = self
            .filter_map(rest, |terms, item| Ok(terms.match_one_annotation(item, offered)?.is_none().then_some(item)))?;
        let unmatched = self.cons(annotation, unmatched)?;
        self.unify(tail, unmatched)
    }

    /// Unifies an annotation with the first candidate that fits, and gives the candidates after that one.
    #[inline]
    pub(crate) fn match_one_annotation(&mut self, annotation: Word, mut candidates: Word) -> Result<Option<Word>> {
        while let Some(candidate) = self.next_item(&mut candidates) {
            if self.attempt(|terms| terms.unify(annotation, candidate))? {
                return Ok(Some(candidates));
            }
        }
        Ok(None)
    }

    #[inline]
    pub(crate) fn match_annotation_tail(&mut self, wanted: Word, tail: Word, offered: Word) -> Result<bool> {
        if tail == Word::NIL {
            return Ok(true);
        }
        // A ground term must unify with its copy as it does with itself, even if its annotations end in no list.
        let mut end = offered;
        while self.next_item(&mut end).is_some() {}
        let end = self.follow(end);
        if end != Word::NIL && !end.is_variable() && self.equal(tail, end)? {
            return Ok(true);
        }
        let others = self.without_matches(offered, wanted)?;
        self.unify(tail, others)
    }

    /// The annotations that none of `patterns` stands for.
    pub(crate) fn without_matches(&mut self, annotations: Word, patterns: Word) -> Result<Word> {
        self.filter_map(annotations, |terms, annotation| {
            let mut patterns = patterns;
            while let Some(pattern) = terms.next_item(&mut patterns) {
                if terms.unifiable(pattern, annotation)? {
                    return Ok(None);
                }
            }
            Ok(Some(annotation))
        })
    }
}
