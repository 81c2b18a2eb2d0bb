//! Literals and their annotations.
//!
//! Most literals are a bare core: an atom or a structure. Only one with a namespace, a sign or annotations is wrapped
//! in a [`Kind::Literal`]. Annotations are a list in term order.

use super::Terms;
use crate::fault::{Fault, Result};
use crate::image::{Limit, Name, Word};
use crate::storage::{Kind, Storage};
use crate::target::{part, reaches};

/// A literal, taken apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parts {
    /// An atom, a structure or a variable.
    pub core: Word,
    /// An atom or a variable.
    pub namespace: Word,
    /// Whether it has `~`.
    pub negated: bool,
    /// A list.
    pub annotations: Word,
}

impl Parts {
    /// The parts of a literal that is only a core.
    #[inline]
    pub const fn plain(core: Word) -> Parts {
        Parts { core, namespace: Name::Default.word(), negated: false, annotations: Word::NIL }
    }
}

impl<S: Storage> Terms<S> {
    /// `functor(arguments..)`, or the atom if there are none.
    #[inline]
    pub fn structure(&mut self, functor: Word, arguments: &[Word]) -> Result<Word> {
        match *arguments {
            [] => return Ok(functor),
            [only] => return self.heap.object(Kind::Structure, [functor, only]),
            _ => {}
        }
        let structure = self.heap.blank(Kind::Structure, 0, 1 + arguments.len())?;
        let fields = self.heap.fields_mut(structure);
        fields[0] = functor;
        fields[1..].copy_from_slice(arguments);
        Ok(structure)
    }

    #[inline]
    pub(crate) fn named(&mut self, name: Name, arguments: &[Word]) -> Result<Word> {
        self.structure(name.word(), arguments)
    }

    /// A core whose arguments have yet to be set.
    pub(crate) fn blank_structure(&mut self, functor: Word, arity: usize) -> Result<Word> {
        if arity == 0 {
            return Ok(functor);
        }
        let structure = self.heap.blank(Kind::Structure, 0, 1 + arity)?;
        self.heap.set_field(structure, 0, functor);
        Ok(structure)
    }

    /// A structure whose arguments are the items of a list.
    pub(crate) fn structure_from(&mut self, functor: Word, arguments: Word) -> Result<Word> {
        let mut fields = self.cons(functor, arguments)?;
        let length = self.list_length(fields)?;
        if length == 1 {
            return Ok(functor);
        }
        let structure = self.heap.blank(Kind::Structure, 0, length)?;
        for index in 0..length {
            let field = self.next_item(&mut fields).unwrap_or(Word::NIL);
            self.heap.set_field(structure, index, field);
        }
        Ok(structure)
    }

    #[inline(always)]
    fn is_compound(&self, core: Word) -> bool {
        // The two kinds differ in their last bit only.
        const { assert!(Kind::Structure as u32 | 1 == Kind::Expression as u32) };
        reaches(part::TERMS) && core.is_object() && self.heap.header(core) & 62 == Kind::Structure as u32
    }

    /// The functor of a core or an expression.
    #[inline(always)]
    pub fn functor(&self, core: Word) -> Word {
        if self.is_compound(core) { self.heap.field(core, 0) } else { core }
    }

    /// The unresolved arguments of a core or an expression.
    #[inline(always)]
    pub fn arguments(&self, core: Word) -> &[Word] {
        if self.is_compound(core) { &self.heap.fields(core)[1..] } else { &[] }
    }

    #[inline(always)]
    pub(crate) fn arity(&self, core: Word) -> usize {
        if self.is_compound(core) { self.heap.length(core) - 1 } else { 0 }
    }

    #[inline(always)]
    pub(crate) fn argument(&self, core: Word, index: usize) -> Word {
        self.heap.field(core, 1 + index)
    }

    /// An argument of a structure, resolved.
    #[inline(always)]
    pub fn resolved_argument(&mut self, core: Word, index: usize) -> Result<Word> {
        self.resolve(self.argument(core, index))
    }

    /// Whether a resolved term is `name` with this many arguments, whatever annotations it has.
    #[inline(always)]
    pub fn is_named(&self, term: Word, name: Name, arity: usize) -> bool {
        let core = self.core(term);
        self.functor(core) == name.word() && self.arity(core) == arity
    }

    /// Whether a resolved term is an atom or a structure, perhaps with a namespace, a sign or annotations.
    #[inline]
    pub fn is_literal(&self, term: Word) -> bool {
        let core = self.core(term);
        self.is_atom(core) || self.heap.is(core, Kind::Structure)
    }

    /// A resolved term without namespace, sign and annotations.
    #[inline(always)]
    pub fn core(&self, term: Word) -> Word {
        if self.heap.is(term, Kind::Literal) { self.heap.field(term, 0) } else { term }
    }

    /// The parts of a resolved term.
    #[inline(always)]
    pub fn parts(&self, term: Word) -> Parts {
        if !self.heap.is(term, Kind::Literal) {
            return Parts::plain(term);
        }
        let field = |index| self.heap.field(term, index);
        let (namespace, annotations) = (self.follow(field(1)), self.follow(field(2)));
        Parts { core: field(0), namespace, annotations, negated: field(3) == Word::int(1) }
    }

    /// The parts of a resolved term that must be a literal.
    #[inline(always)]
    pub(crate) fn literal_parts(&self, term: Word) -> Result<Parts> {
        let parts = self.parts(term);
        if self.is_literal(parts.core) && !parts.namespace.is_variable() {
            Ok(parts)
        } else if parts.core.is_variable() || parts.namespace.is_variable() {
            Err(Fault::Unbound)
        } else {
            Err(Fault::NotALiteral)
        }
    }

    /// Puts parts together as they are: the core is bare, and the annotations are in order.
    #[inline(always)]
    pub(crate) fn assemble(&mut self, parts: Parts) -> Result<Word> {
        let parts = if reaches(part::ANNOTATIONS) { parts } else { Parts { annotations: Word::NIL, ..parts } };
        if !reaches(part::LITERALS) || parts == Parts::plain(parts.core) {
            return Ok(parts.core);
        }
        let negated = Word::int(parts.negated.into());
        self.heap.object(Kind::Literal, [parts.core, parts.namespace, parts.annotations, negated])
    }

    /// A literal from any parts. If the core is itself a literal, the two are merged.
    pub fn literal(&mut self, mut parts: Parts) -> Result<Word> {
        parts.core = self.follow(parts.core);
        parts.namespace = self.follow(parts.namespace);
        let mut layers = 0;
        while self.heap.is(parts.core, Kind::Literal) {
            layers += 1;
            if layers > self.image().limit(Limit::Nesting) {
                return Err(Limit::Nesting.into());
            }
            let inner = self.parts(parts.core);
            parts = Parts {
                core: self.follow(inner.core),
                namespace: if parts.namespace == Name::Default.word() { inner.namespace } else { parts.namespace },
                negated: parts.negated || inner.negated,
                annotations: match parts.annotations {
                    // Appending would drop a free tail.
                    Word::NIL => inner.annotations,
                    outer => self.append(inner.annotations, outer)?,
                },
            };
        }
        if !self.is_literal(parts.core) && !parts.core.is_variable() {
            return self.resolve(parts.core);
        }
        parts.annotations = self.in_order(parts.annotations)?;
        self.assemble(parts)
    }

    /// Brings a literal up to date whose core or annotation tail was a variable when it was made.
    #[inline]
    pub(super) fn merge_literal(&mut self, literal: Word) -> Result<Word> {
        let is_stale = |index| {
            let field = self.heap.field(literal, index);
            self.follow(field) != field
        };
        if (0..3).any(is_stale) { self.walk(|terms, _| terms.literal(terms.parts(literal))) } else { Ok(literal) }
    }

    /// Annotations sorted and without duplicates, with the same tail.
    fn in_order(&mut self, annotations: Word) -> Result<Word> {
        if !reaches(part::ANNOTATIONS) || self.items(annotations).nth(1).is_none() {
            return Ok(self.follow(annotations));
        }
        let (mut previous, mut ascends) = (Word::NULL, true);
        let tail = self.for_each_item(annotations, |terms, item| {
            ascends = ascends && (previous.is_null() || terms.compare(previous, item)?.is_lt());
            previous = item;
            Ok(())
        })?;
        if ascends {
            return Ok(self.follow(annotations));
        }
        let sorted = self.sorted(annotations, true)?;
        if tail == Word::NIL { Ok(sorted) } else { self.append(sorted, tail) }
    }

    /// The annotations of both lists, in order.
    pub(crate) fn annotation_union(&mut self, first: Word, second: Word) -> Result<Word> {
        if !reaches(part::ANNOTATIONS) {
            return Ok(Word::int(first.as_int().unwrap_or(0) | second.as_int().unwrap_or(0)));
        }
        let all = self.append(first, second)?;
        self.in_order(all)
    }

    /// The literal with one more annotation.
    pub fn annotate(&mut self, literal: Word, annotation: Word) -> Result<Word> {
        let annotations = self.cons(annotation, Word::NIL)?;
        self.literal(Parts { annotations, ..Parts::plain(literal) })
    }

    /// The first annotation that is `name` with this many arguments.
    #[inline]
    pub fn find_annotation(&self, annotations: Word, name: Name, arity: usize) -> Option<Word> {
        if !reaches(part::ANNOTATIONS) {
            return None;
        }
        // Only a cyclic list can have more items than the heap has words.
        let mut rest = annotations;
        for _ in 0..self.heap.top {
            let item = self.follow(self.next_item(&mut rest)?);
            if self.is_named(item, name, arity) {
                return Some(item);
            }
        }
        None
    }

    /// The sources among some annotations, or all the others.
    pub(crate) fn select_sources(&mut self, annotations: Word, sources: bool) -> Result<Word> {
        self.filter_map(annotations, |terms, item| {
            Ok((terms.is_named(item, Name::Source, 1) == sources).then_some(item))
        })
    }

    /// The parts with `source(origin)`, in which the earlier sources are nested.
    #[inline]
    pub(crate) fn with_nested_source(&mut self, parts: Parts, origin: Word) -> Result<Parts> {
        let source = self.named(Name::Source, &[origin])?;
        if parts.annotations == Word::NIL {
            return Ok(Parts { annotations: self.cons(source, Word::NIL)?, ..parts });
        }
        let earlier = self.select_sources(parts.annotations, true)?;
        let others = self.select_sources(parts.annotations, false)?;
        let source = self.assemble(Parts { annotations: earlier, ..Parts::plain(source) })?;
        let all = self.cons(source, others)?;
        Ok(Parts { annotations: self.in_order(all)?, ..parts })
    }

    /// Applies `change` to a resolved literal, or to each literal in nested lists.
    pub(crate) fn map_literals(
        &mut self,
        term: Word,
        change: &impl Fn(&mut Self, Word) -> Result<Word>,
    ) -> Result<Word> {
        if self.heap.is(term, Kind::Cons) {
            self.walk(|terms, _| terms.filter_map(term, |terms, item| terms.map_literals(item, change).map(Some)))
        } else if self.is_literal(term) {
            change(self, term)
        } else {
            Ok(term)
        }
    }

    /// A core of the same predicate, with one free variable for all its arguments.
    pub(crate) fn most_general(&mut self, core: Word) -> Result<Word> {
        if self.arity(core) == 0 {
            return Ok(core);
        }
        let (any, copy) = (self.variable(Name::Anonymous.word())?, self.heap.duplicate(core)?);
        self.heap.fields_mut(copy)[1..].fill(any);
        Ok(copy)
    }
}
