//! Actions that test what a term is, or change its annotations.

use crate::agent::Agent;
use crate::fault::Result;
use crate::image::{Action, Name, Word};
use crate::queries::Flow;
use crate::storage::Storage;
use crate::terms::{Flavor, ListBuilder, Parts, Shape};

/// The answers of `.type`, in order.
const TYPES: [Name; 13] = [
    Name::Number,
    Name::Atom,
    Name::Literal,
    Name::String,
    Name::List,
    Name::Set,
    Name::Map,
    Name::Queue,
    Name::Structure,
    Name::RuleType,
    Name::PlanType,
    Name::Ground,
    Name::Free,
];

impl<S: Storage> Agent<S> {
    fn has_type(&mut self, term: Word, name: Name) -> Result<bool> {
        let (shape, parts, flavor) = (self.terms.shape(term), self.terms.parts(term), self.terms.flavor(term));
        let is_atom = self.terms.is_atom(parts.core) && !parts.negated && parts.annotations == Word::NIL;
        Ok(match name {
            Name::Number => matches!(shape, Shape::Number(_)),
            Name::Atom => is_atom,
            Name::Literal => self.terms.is_literal(term),
            Name::String => shape == Shape::String,
            Name::List => shape == Shape::List,
            Name::Set => flavor == Some(Flavor::Set),
            Name::Map => flavor == Some(Flavor::Map),
            Name::Queue => matches!(flavor, Some(Flavor::Queue | Flavor::PriorityQueue)),
            Name::Structure => shape == Shape::List || (self.terms.is_literal(term) && !is_atom),
            Name::RuleType => self.terms.quotation(term) == Some(Name::Rule),
            Name::PlanType => matches!(self.terms.quotation(term), Some(Name::Plan | Name::Body | Name::EmptyBody)),
            Name::Ground => self.terms.is_ground(term)?,
            Name::Free => parts.core.is_variable(),
            _ => self.terms.is_literal(term) && self.terms.is_action_name(self.terms.functor(parts.core)),
        })
    }

    pub(super) fn test_type(&mut self, call: Word, action: Action) -> Result<Flow> {
        let name = match action {
            Action::Atom => Name::Atom,
            Action::Number => Name::Number,
            Action::String => Name::String,
            Action::List => Name::List,
            Action::Literal => Name::Literal,
            Action::Structure => Name::Structure,
            Action::Ground => Name::Ground,
            _ => Name::InternalAction,
        };
        let term = self.argument(call, 0)?;
        self.has_type(term, name).map(Flow::from)
    }

    pub(super) fn answer_with_types(&mut self, call: Word) -> Result<Flow> {
        let (term, mut types) = (self.argument(call, 0)?, ListBuilder::default());
        for name in TYPES {
            if self.has_type(term, name)? {
                types.push(&mut self.terms, name.word())?;
            }
        }
        self.answer_with(self.terms.argument(call, 1), types.finish())
    }

    pub(super) fn change_annotations(&mut self, call: Word, action: Action) -> Result<Flow> {
        let (term, other) = (self.argument(call, 0)?, self.argument(call, 1)?);
        let changed = self.terms.map_literals(term, &|terms, literal| {
            let parts = terms.parts(literal);
            let parts = match action {
                Action::AddAnnot => return terms.annotate(literal, other),
                Action::AddNestedSource => terms.with_nested_source(parts, other)?,
                _ => Parts { annotations: terms.select_sources(parts.annotations, false)?, ..parts },
            };
            terms.assemble(parts)
        })?;
        // The result is the left side, so an argument that lacks the annotation does not match.
        self.terms.unify(changed, self.terms.argument(call, self.terms.arity(call) - 1)).map(Flow::from)
    }

    pub(super) fn source_information(&mut self, call: Word) -> Result<Flow> {
        let mut literal = self.argument(call, 0)?;
        if self.terms.is_named(literal, Name::Body, 2) {
            let step = self.argument(self.terms.core(literal), 0)?;
            literal = self.terms.resolve(self.terms.signed_step(step).map_or(step, |(_, term)| term))?;
        }
        if !self.terms.is_literal(literal) {
            return Ok(Flow::False);
        }
        let place = self.place(self[self.roots.search.environment].routine, Some(self.pc - 1));
        for (name, value) in [(Name::CodeSrc, place.file), (Name::CodeLine, Word::int(place.line as i32))] {
            let annotation = self.terms.named(name, &[value])?;
            literal = self.terms.annotate(literal, annotation)?;
        }
        self.answer(call, 1, literal)
    }
}
