//! Terms: making, reading, binding, comparing, copying and printing them.
//!
//! No operation recurses on the shape of a term. Each keeps its place on the work stack and counts its effort, so a
//! deep or cyclic term ends in a [`Limit`].

mod arithmetic;
mod collections;
mod copy;
mod integers;
mod lists;
mod literals;
mod number;
mod order;
mod print;
mod quoted;
mod text;
mod trail;
mod unify;

pub(crate) use collections::Flavor;
#[cfg(feature = "alloc")]
pub use copy::Package;
pub use copy::Parcel;
pub use lists::ListBuilder;
pub use literals::Parts;
pub use number::Number;
pub(crate) use number::{EXACT, combine_wholes};
pub use print::Style;
pub use quoted::PlanParts;
pub(crate) use trail::{Binding, Trail};

use crate::fault::{Fault, Result};
use crate::image::{Function, Image, Limit, Word};
use crate::storage::{Buffer, Heap, Kind, Storage, detail, grow};
use crate::target::{part, reaches};

/// A comparison of so many nodes stays within the default limits, even if each stands for a term that a search has
/// encoded without [`detail::SHARING`].
const SHORT_WALK: u32 = 256;
/// The same of so many walks within each other, as annotations make them.
const SHALLOW_WALK: u32 = 32;

/// The terms of one agent.
#[derive(Clone)]
#[repr(C)] // On a device the buffers come last, so that short instructions reach the other fields.
pub struct Terms<S: Storage> {
    pub(crate) image: S::Image,
    pub(crate) trail: Trail,
    /// The text that goes with [`Fault::Complaint`].
    pub(crate) complaint: Word,
    /// Whether code is being built as a term. Arithmetic that has no value then stays as it is written.
    pub(crate) is_quoting: bool,
    /// How many walks are under way, one inside another.
    nesting: u32,
    /// How many more nodes the outermost walk may visit.
    effort_left: u32,
    pub(crate) stack_top: usize,
    text_length: usize,
    pub(crate) heap: Heap<S>,
    pub(crate) stack: S::Stack,
    pub(crate) text: S::Text,
}

/// What a resolved term is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// A number.
    Number(Number),
    /// A string.
    String,
    /// A list, empty or not.
    List,
    /// An atom, a structure, a formula or quoted code; or a variable with a namespace, sign or annotations.
    Literal,
    /// A free variable.
    Variable,
    /// Arithmetic that waits for an operand.
    Expression(Function),
    /// A set, map or queue.
    Collection,
}

impl<S: Storage> Terms<S> {
    /// An empty store, for the terms of an image.
    pub fn new(image: S::Image) -> Self {
        Terms {
            heap: Heap::new(Image(&image).limit(Limit::Memory)),
            image,
            trail: Trail::default(),
            complaint: Word::NULL,
            is_quoting: false,
            stack: S::Stack::new(),
            stack_top: 0,
            text: S::Text::new(),
            text_length: 0,
            nesting: 0,
            effort_left: 0,
        }
    }

    /// As [`Terms::new`], for what is no agent's and so not under its limit on memory.
    pub fn unlimited(image: S::Image) -> Self {
        let mut terms = Terms::new(image);
        terms.lift_memory_limit();
        terms
    }

    /// Lets it hold as much as any store can.
    pub fn lift_memory_limit(&mut self) {
        self.heap.lift_quota();
    }

    /// The image that the agent runs.
    #[inline(always)] // Also on a device, where it folds.
    pub fn image(&self) -> Image<'_> {
        Image(&self.image)
    }

    /// A new free variable, whose name is an atom.
    #[inline]
    pub fn variable(&mut self, name: Word) -> Result<Word> {
        Ok(Word::variable(self.heap.object(Kind::Variable, [Word::NULL, name])?.address()))
    }

    /// As [`Terms::variable`], unless the heap would have to grow.
    #[inline(always)]
    pub(crate) fn variable_in_place(&mut self, name: Word) -> Option<Word> {
        Some(Word::variable(self.heap.object_in_place(Kind::Variable, [Word::NULL, name])?.address()))
    }

    /// The name of a free variable.
    pub fn variable_name(&self, variable: Word) -> Word {
        // Of two variables that have been unified, the older gives its name.
        self.heap.note_read(detail::VARIABLE_ORDER);
        self.name_of(variable)
    }

    /// As [`Terms::variable_name`], for a reader through which no program can learn it.
    fn name_of(&self, variable: Word) -> Word {
        self.heap.field(variable, 1)
    }

    /// Whether a term is the `_` that stands for a result in a call, so that nothing can read what it is given. Any
    /// other `_` may since have been unified with a variable that has a name.
    pub(crate) fn is_unread(&self, term: Word) -> bool {
        term.is_variable() && self.name_of(term) == crate::image::Name::Unread.word()
    }

    /// Follows bindings.
    #[inline(always)]
    pub(crate) fn follow(&self, mut term: Word) -> Word {
        while term.is_variable() {
            let value = self.heap.field(term, 0);
            if value.is_null() {
                break;
            }
            term = value;
        }
        term
    }

    /// What a term stands for now: bindings are followed, and arithmetic whose operands have arrived is worked out.
    #[inline(always)]
    pub fn resolve(&mut self, term: Word) -> Result<Word> {
        if !reaches(part::TERMS) || term.is_immediate() {
            return Ok(term);
        }
        let term = self.follow(term);
        match self.heap.kind(term) {
            Some(Kind::Expression) if Kind::Expression.is_reached() => self.collapse(term),
            Some(Kind::Literal) if Kind::Literal.is_reached() => self.merge_literal(term),
            _ => Ok(term),
        }
    }

    /// What a resolved term is.
    #[inline]
    pub fn shape(&self, term: Word) -> Shape {
        if let Some(number) = self.as_number(term) {
            return Shape::Number(number);
        }
        match self.heap.kind(term) {
            None if term == Word::NIL => Shape::List,
            None if term.as_string().is_some() => Shape::String,
            Some(Kind::Text) => Shape::String,
            Some(Kind::Cons) => Shape::List,
            Some(Kind::Variable) => Shape::Variable,
            Some(Kind::Collection) => Shape::Collection,
            Some(Kind::Expression) => Function::of(self.functor(term)).map_or(Shape::Literal, Shape::Expression),
            _ => Shape::Literal,
        }
    }

    /// Makes the fault whose message is this text.
    #[inline]
    pub fn complain(&mut self, text: core::fmt::Arguments<'_>) -> Fault {
        if !reaches(part::REFLECTION) {
            return Fault::Complaint;
        }
        match self.compose_string(|terms| terms.write_formatted(text)) {
            Ok(complaint) => {
                self.complaint = complaint;
                Fault::Complaint
            }
            Err(fault) => fault,
        }
    }

    /// The message of a failure, as a string. It is empty if no program can read it, or if there is no room.
    #[inline]
    pub(crate) fn message(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Word {
        if reaches(part::REFLECTION) { self.compose_string(write).unwrap_or(Word::NO_TEXT) } else { Word::NO_TEXT }
    }

    /// As [`Terms::message`], of a fixed text.
    #[inline]
    pub(crate) fn plain_message(&mut self, text: &str) -> Word {
        if reaches(part::REFLECTION) { self.string(text).unwrap_or(Word::NO_TEXT) } else { Word::NO_TEXT }
    }

    /// Runs an operation that uses the work stack above the height that it is given.
    #[inline]
    fn walk<T>(&mut self, operation: impl FnOnce(&mut Self, usize) -> Result<T>) -> Result<T> {
        if self.nesting == 0 {
            self.effort_left = self.image().limit(Limit::TermSize);
        } else if self.nesting >= self.image().limit(Limit::Nesting) {
            return Err(Limit::Nesting.into());
        }
        let base = self.stack_top;
        self.nesting += 1;
        let result = operation(self, base);
        self.nesting -= 1;
        self.stack_top = base;
        result
    }

    /// A walk over two terms at once. It passes over the words that they share, so a limit could show which those are.
    #[inline]
    fn walk_both<T>(&mut self, operation: impl FnOnce(&mut Self, usize) -> Result<T>) -> Result<T> {
        let result = self.walk(operation);
        if self.image().limit(Limit::TermSize) - self.effort_left > SHORT_WALK || self.nesting > SHALLOW_WALK {
            self.heap.note_read(detail::SHARING);
        }
        if matches!(result, Err(Fault::Limit(_))) {
            self.heap.note_read(detail::LONG_COMPARISON);
        }
        result
    }

    /// Counts a node that a walk has reached at this depth.
    #[inline]
    fn visit(&mut self, depth: u32) -> Result<()> {
        self.effort_left = self.effort_left.checked_sub(1).ok_or(Limit::TermSize)?;
        if depth > self.image().limit(Limit::TermDepth) { Err(Limit::TermDepth.into()) } else { Ok(()) }
    }

    /// The depth of a field. A list's tail stays at the list's own.
    #[inline]
    fn field_depth(&self, object: Word, index: usize, depth: u32) -> u32 {
        depth + u32::from(index != 1 || !self.heap.is(object, Kind::Cons))
    }

    #[inline(always)]
    fn push<const N: usize>(&mut self, task: [u32; N]) -> Result<()> {
        let end = self.stack_top + N;
        if end > self.stack.len() {
            let limit = self.image().limit(Limit::Stack) as usize;
            if !S::GROWS || !grow(&mut self.stack, end, limit) {
                return Err(Limit::Stack.into());
            }
        }
        self.stack[self.stack_top..end].copy_from_slice(&task);
        self.stack_top = end;
        Ok(())
    }

    #[inline(always)]
    fn pop<const N: usize>(&mut self, base: usize) -> Option<[u32; N]> {
        if self.stack_top == base {
            return None;
        }
        self.stack_top -= N;
        self.stack[self.stack_top..].first_chunk().copied()
    }
}
