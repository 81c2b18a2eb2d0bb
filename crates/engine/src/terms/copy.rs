//! Copies of terms: within an agent, with new variables, and to another agent, by value.

use super::Terms;
use crate::fault::Result;
use crate::image::Word;
use crate::storage::{Kind, Storage, header};
use crate::target::{part, reaches};

/// A term on its way to another agent of the same image. It shares nothing with the sender.
#[derive(Clone, Copy, Debug)]
pub struct Parcel<'a> {
    /// Whole objects, which point only to each other.
    pub words: &'a [u32],
    /// The address that the first word had.
    pub origin: usize,
    /// The term.
    pub root: Word,
}

impl Parcel<'_> {
    /// Writes the words as they would stand at another address, and gives the root.
    #[inline(always)]
    fn relocate(self, start: usize, copy: &mut [u32]) -> Word {
        let shift = Word::object(start).0.wrapping_sub(Word::object(self.origin).0);
        let moved = |word: Word| if word.is_pointer() { Word(word.0.wrapping_add(shift)) } else { word };
        // How many of the next words are plain bits, and how many are fields.
        let (mut raw, mut fields) = (0usize, 0);
        for (own, &word) in copy.iter_mut().zip(self.words) {
            *own = if fields > 0 && raw == 0 { moved(Word(word)).0 } else { word };
            (raw, fields) = if fields == 0 {
                (header::raw(word), header::length(word))
            } else {
                (raw.saturating_sub(1), fields - 1)
            };
        }
        moved(self.root)
    }
}

/// A [`Parcel`] that can be kept. To compare two, make them with [`Terms::canonical_package`].
#[cfg(feature = "alloc")]
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Package(alloc::boxed::Box<[u32]>, Word);

#[cfg(feature = "alloc")]
impl Package {
    /// A copy of a parcel.
    pub fn new(parcel: Parcel<'_>) -> Self {
        let mut words: alloc::boxed::Box<[u32]> = parcel.words.into();
        let root = parcel.relocate(1, &mut words);
        Package(words, root)
    }

    /// The parcel again.
    pub fn parcel(&self) -> Parcel<'_> {
        Parcel { words: &self.0, origin: 1, root: self.1 }
    }

    /// Whether the identifier of a message is in it.
    pub fn has_ticket(&self) -> bool {
        let mut rest = &self.0[..];
        let mut headers = core::iter::from_fn(|| rest.split_off(..=header::length(*rest.first()?)).map(|it| it[0]));
        headers.any(|word| header::is(word, Kind::Ticket))
    }
}

/// The most levels of a small term, and the most fields of each of its objects.
const SMALL_DEPTH: u32 = 4;
const SMALL_LENGTH: usize = 8;

/// How much of a term a copy shares with the original.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    /// Its free variables, texts, numbers and collections.
    Structure,
    /// Its texts, numbers and collections.
    Variables,
    /// Nothing.
    Everything,
}

/// A copy under way.
struct Copying {
    /// All that is no older than this belongs to the copy.
    start: Word,
    extent: Extent,
    /// The variables met so far. Each is bound to its copy, and its name field links to the one before.
    renamed: Word,
}

impl<S: Storage> Terms<S> {
    /// A copy that no later binding or backtracking changes, with new variables for the free ones.
    #[inline]
    pub fn copy(&mut self, term: Word) -> Result<Word> {
        Ok(self.snapshot(term)?.0)
    }

    /// A [`Terms::copy`], and whether it is ground.
    #[inline(always)]
    pub(crate) fn snapshot(&mut self, term: Word) -> Result<(Word, bool)> {
        let term = self.follow(term);
        // Terms never change, so one with no reference in it is its own copy.
        if self.is_flat(term) { Ok((term, true)) } else { self.snapshot_deeply(term) }
    }

    /// As [`Terms::snapshot`], of a followed term that is not flat.
    #[inline(always)]
    pub(crate) fn snapshot_deeply(&mut self, term: Word) -> Result<(Word, bool)> {
        self.copy_deeply(term, Extent::Variables)
    }

    /// Whether a followed term is a constant of one word, or a structure of those.
    #[inline(always)]
    pub(crate) fn is_flat(&self, term: Word) -> bool {
        if !reaches(part::TERMS) {
            return true;
        }
        if !self.heap.is(term, Kind::Structure) {
            return !term.is_pointer();
        }
        for field in self.heap.fields(term) {
            if !field.is_immediate() {
                return false;
            }
        }
        true
    }

    /// Whether a core has a list, a structure or a literal as an argument.
    pub(crate) fn has_compound_argument(&self, core: Word) -> bool {
        let is_compound = |kind| matches!(kind, Kind::Cons | Kind::Structure | Kind::Expression | Kind::Literal);
        self.arguments(core).iter().any(|&argument| self.heap.kind(self.follow(argument)).is_some_and(is_compound))
    }

    /// A copy that keeps its values when bindings are taken back, and has the same free variables.
    pub(crate) fn freeze(&mut self, term: Word) -> Result<Word> {
        Ok(self.copy_deeply(term, Extent::Structure)?.0)
    }

    /// Lends a copy of `term` for another agent to take. It leaves nothing behind in this one.
    #[inline]
    pub fn export<T>(&mut self, term: Word, take: impl FnOnce(&Self, Parcel<'_>) -> T) -> Result<T> {
        let origin = self.heap.top;
        let (root, _) = self.copy_deeply(term, Extent::Everything)?;
        let result = take(self, Parcel { words: &self.heap.words[origin..self.heap.top], origin, root });
        self.heap.truncate(origin);
        Ok(result)
    }

    /// A package of a ground literal that equals every other of that literal, whether its strings were written or computed.
    #[cfg(feature = "alloc")]
    pub fn canonical_package(&mut self, literal: Word) -> Result<Package> {
        let origin = self.heap.top;
        let (root, _) = self.copy_deeply(literal, Extent::Everything)?;
        let (mut object, mut is_changed) = (origin, false);
        while object < self.heap.top {
            for address in self.heap.traced(object) {
                let field = Word(self.heap.words[address]);
                if self.heap.is(field, Kind::Text)
                    && let Some(symbol) = self.image().find_symbol(self.bytes_of(field))
                {
                    (self.heap.words[address], is_changed) = (Word::string(symbol).0, true);
                }
            }
            object += 1 + header::length(self.heap.words[object]);
        }
        let package = match is_changed {
            true => self.export(root, |_, parcel| Package::new(parcel)),
            false => Ok(Package::new(Parcel { words: &self.heap.words[origin..self.heap.top], origin, root })),
        };
        self.heap.truncate(origin);
        package
    }

    /// As [`Terms::export`] of a structure with these fields, which is not made twice if they are small.
    #[inline]
    pub(crate) fn export_structure<const N: usize, T>(
        &mut self,
        fields: [Word; N],
        take: impl FnOnce(&Self, Parcel<'_>) -> T,
    ) -> Result<T> {
        let origin = self.heap.top;
        let copies = fields.map(|field| {
            if field.is_immediate() { field } else { self.copy_small(field, SMALL_DEPTH, Extent::Everything) }
        });
        if copies.contains(&Word::NULL) {
            let structure = self.heap.object(Kind::Structure, fields)?;
            return self.export(structure, take);
        }
        let root = self.heap.object(Kind::Structure, copies)?;
        Ok(take(self, Parcel { words: &self.heap.words[origin..self.heap.top], origin, root }))
    }

    /// Takes in a term from another agent.
    pub fn import(&mut self, parcel: Parcel<'_>) -> Result<Word> {
        let (start, copy) = self.heap.take(parcel.words.len())?;
        Ok(parcel.relocate(start, copy))
    }

    #[inline(never)]
    fn copy_deeply(&mut self, term: Word, extent: Extent) -> Result<(Word, bool)> {
        let start = self.heap.top;
        match self.copy_small(term, SMALL_DEPTH, extent) {
            Word::NULL => self.heap.truncate(start),
            copy => return Ok((copy, true)),
        }
        let mut copying = Copying { start: self.heap.now(), extent, renamed: Word::NULL };
        let mut copy = self.walk(|terms, base| {
            let root = terms.copy_node(term, 0, &mut copying)?;
            while let Some([address, depth]) = terms.pop(base) {
                let original = Word(terms.heap.words[address as usize]);
                terms.heap.words[address as usize] = terms.copy_node(original, depth, &mut copying)?.0;
            }
            Ok(root)
        });
        let is_ground = copying.renamed.is_null();
        while !copying.renamed.is_null() {
            let (variable, twin) = (copying.renamed, self.heap.field(copying.renamed, 0));
            let name = self.name_of(twin);
            copying.renamed = self.heap.field(variable, 1);
            self.heap.set_field(variable, 0, Word::NULL);
            self.heap.set_field(variable, 1, name);
            if reaches(part::RUN_TIME_CODE) && extent == Extent::Everything && name.is_pointer() {
                copy = self.heap.duplicate(name).map(|name| self.heap.set_field(twin, 1, name)).and(copy);
            }
        }
        Ok((copy?, is_ground))
    }

    /// Copies a ground term of a few levels by recursion, which is faster than a walk. For any other it gives null.
    fn copy_small(&mut self, term: Word, levels: u32, extent: Extent) -> Word {
        let term = self.follow(term);
        match self.heap.kind(term) {
            None => return term,
            _ if !reaches(part::SHORTCUTS) => return Word::NULL,
            Some(Kind::Text | Kind::Atom | Kind::Real | Kind::Ticket) if extent != Extent::Everything => return term,
            Some(Kind::Text | Kind::Atom | Kind::Real | Kind::Ticket) => {}
            Some(Kind::Structure | Kind::Cons) if levels > 0 && self.heap.length(term) <= SMALL_LENGTH => {}
            Some(_) => return Word::NULL,
        }
        let Ok(copy) = self.heap.duplicate(term) else { return Word::NULL };
        for address in self.heap.traced(copy.address()) {
            let field = Word(self.heap.words[address]);
            if !field.is_immediate() {
                match self.copy_small(field, levels - 1, extent) {
                    Word::NULL => return Word::NULL,
                    part => self.heap.words[address] = part.0,
                }
            }
        }
        copy
    }

    /// Copies one object, and leaves the addresses of the copy's references on the stack.
    #[inline(always)]
    fn copy_node(&mut self, term: Word, depth: u32, copying: &mut Copying) -> Result<Word> {
        self.visit(depth)?;
        let term = self.resolve(term)?;
        match self.heap.kind(term) {
            None => return Ok(term),
            Some(Kind::Variable) if term >= copying.start || copying.extent == Extent::Structure => return Ok(term),
            Some(Kind::Variable) => return self.rename(term, copying),
            Some(Kind::Cons | Kind::Structure | Kind::Expression | Kind::Literal | Kind::Table) => {}
            Some(_) if copying.extent == Extent::Everything => {}
            Some(_) => return Ok(term),
        }
        let copy = self.heap.duplicate(term)?;
        for address in self.heap.traced(copy.address()).rev() {
            if Word(self.heap.words[address]).is_pointer() {
                self.push([address as u32, self.field_depth(copy, address - copy.address() - 1, depth)])?;
            }
        }
        Ok(copy)
    }

    fn rename(&mut self, variable: Word, copying: &mut Copying) -> Result<Word> {
        let copy = self.variable(self.name_of(variable))?;
        self.heap.set_field(variable, 0, copy);
        self.heap.set_field(variable, 1, core::mem::replace(&mut copying.renamed, variable));
        Ok(copy)
    }

    /// Whether a term has no free variable.
    pub fn is_ground(&mut self, term: Word) -> Result<bool> {
        let term = self.follow(term);
        if self.is_flat(term) {
            return Ok(true);
        }
        self.lacks(term, Kind::Variable)
    }

    /// Whether a term has a set, a map or a queue in it.
    pub fn holds_collection(&mut self, term: Word) -> Result<bool> {
        self.lacks(term, Kind::Collection).map(|lacks| !lacks)
    }

    fn lacks(&mut self, term: Word, unwanted: Kind) -> Result<bool> {
        self.walk(|terms, base| {
            let mut task = Some([term.0, 0]);
            while let Some([term, depth]) = task {
                terms.visit(depth)?;
                let term = terms.follow(Word(term));
                match terms.heap.kind(term) {
                    Some(kind) if kind == unwanted => return Ok(false),
                    Some(Kind::Cons | Kind::Structure | Kind::Expression | Kind::Literal) => {
                        for index in (0..terms.heap.length(term)).rev() {
                            terms.push([terms.heap.field(term, index).0, terms.field_depth(term, index, depth)])?;
                        }
                    }
                    _ => {}
                }
                task = terms.pop(base);
            }
            Ok(true)
        })
    }
}
