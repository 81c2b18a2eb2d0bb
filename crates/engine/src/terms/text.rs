//! Atoms and strings, and the line in which texts are put together.
//!
//! An atom whose text is in the image is always that symbol, so two atoms of which one is a symbol are equal only if
//! they are the same word.

use core::cmp::Ordering;
use core::fmt;

use super::Terms;
use crate::fault::Result;
use crate::image::{Image, Limit, Word};
use crate::storage::{Heap, Kind, Storage, detail, grow, header};
use crate::target::{part, reaches};

#[inline]
fn bytes_in<'a, S: Storage>(heap: &'a Heap<S>, image: &'a [u32], term: Word) -> &'a [u8] {
    if cfg!(feature = "alloc") && heap.is(term, Kind::Ticket) {
        heap.note_read(detail::MESSAGE_NUMBERS);
    }
    spelling_in(heap, image, term)
}

#[inline]
fn spelling_in<'a, S: Storage>(heap: &'a Heap<S>, image: &'a [u32], term: Word) -> &'a [u8] {
    if let Some(symbol) = term.as_atom().or(term.as_string()) {
        return Image(image).symbol_text(symbol);
    }
    if !reaches(part::TEXT) || !matches!(heap.kind(term), Some(Kind::Text | Kind::Atom | Kind::Ticket)) {
        return &[];
    }
    &bytemuck::cast_slice(&heap.words[term.address() + 2..])[..heap.field(term, 0).0 as usize]
}

fn store<S: Storage>(heap: &mut Heap<S>, image: &[u32], kind: Kind, text: &[u8]) -> Result<Word> {
    if text.len() > Image(image).limit(Limit::TextLength) as usize {
        return Err(Limit::TextLength.into());
    }
    if kind != Kind::Text
        && let Some(symbol) = Image(image).find_symbol(text)
    {
        return Ok(Word::atom(symbol));
    }
    let object = heap.blank(kind, header::ALL_RAW, 1 + text.len().div_ceil(4))?;
    let fields = heap.fields_mut(object);
    fields[0] = Word(text.len() as u32);
    bytemuck::cast_slice_mut(&mut fields[1..])[..text.len()].copy_from_slice(text);
    Ok(object)
}

/// Every text is made of whole characters, so this never gives the empty default.
fn as_str(bytes: &[u8]) -> &str {
    core::str::from_utf8(bytes).unwrap_or_default()
}

impl<S: Storage> Terms<S> {
    /// The atom with this text.
    pub fn atom(&mut self, text: &str) -> Result<Word> {
        store(&mut self.heap, &self.image, Kind::Atom, text.as_bytes())
    }

    /// The string with this text.
    pub fn string(&mut self, text: &str) -> Result<Word> {
        store(&mut self.heap, &self.image, Kind::Text, text.as_bytes())
    }

    /// The text of a resolved atom or string. For any other term it is empty.
    pub fn text_of(&self, term: Word) -> &str {
        as_str(self.bytes_of(term))
    }

    /// As [`Terms::text_of`], in UTF-8.
    #[inline]
    pub fn bytes_of(&self, term: Word) -> &[u8] {
        bytes_in(&self.heap, &self.image, term)
    }

    /// Whether a resolved term is a string.
    #[inline]
    pub fn is_string(&self, term: Word) -> bool {
        term.as_string().is_some() || self.heap.is(term, Kind::Text)
    }

    /// Whether a resolved term is an atom with no namespace, sign or annotation.
    #[inline]
    pub fn is_atom(&self, term: Word) -> bool {
        term.as_atom().is_some() || matches!(self.heap.kind(term), Some(Kind::Atom | Kind::Ticket))
    }

    /// Whether an atom is spelt like an internal action: with a dot, and no quotes.
    pub(crate) fn is_action_name(&self, atom: Word) -> bool {
        let text = self.bytes_of(atom);
        text.contains(&b'.') && !text.starts_with(b"'")
    }

    #[inline]
    pub(crate) fn same_atom(&self, left: Word, right: Word) -> bool {
        left == right
            || (reaches(part::TEXT)
                && left.is_pointer()
                && right.is_pointer()
                && self.compare_names(left, right).is_eq())
    }

    /// The order of two atoms. The number in an identifier has a say only beside another name with a number there.
    #[inline]
    pub(crate) fn compare_names(&self, left: Word, right: Word) -> Ordering {
        let texts = [left, right].map(|name| self.spelling_of(name));
        let tickets = [left, right].map(|name| cfg!(feature = "alloc") && self.heap.is(name, Kind::Ticket));
        if tickets != [false; 2] && (tickets != [true; 2] || texts[0] != texts[1]) {
            let stems = texts.map(|text| text.iter().position(u8::is_ascii_digit).map(|digit| &text[..digit]));
            if stems[0] == stems[1] {
                self.heap.note_read(detail::MESSAGE_NUMBERS);
            }
        }
        texts[0].cmp(texts[1])
    }

    /// As [`Terms::bytes_of`], for a reader through which no program can learn the number in an identifier.
    #[inline]
    pub fn spelling_of(&self, term: Word) -> &[u8] {
        spelling_in(&self.heap, &self.image, term)
    }

    /// Whether a resolved term is the identifier of a message, as the engine made it.
    pub fn is_ticket(&self, term: Word) -> bool {
        self.heap.is(term, Kind::Ticket)
    }

    /// Runs something through which no program can learn a [`detail`].
    #[inline(always)] // Also on a device, where it folds.
    pub fn unnoted<T>(&mut self, operation: impl FnOnce(&mut Self) -> T) -> T {
        let details = self.heap.details_read();
        let result = operation(self);
        self.heap.set_details_read(details);
        result
    }

    /// Makes a text that no program can read. Near the limit, one could still tell how long an identifier in it is.
    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn unnoted_text(&mut self, make: impl FnOnce(&mut Self) -> Result<Word>) -> Result<Word> {
        let details = self.heap.details_read();
        let text = make(self)?;
        // No identifier is four times as long as another.
        if cfg!(feature = "alloc") && self.spelling_of(text).len() <= self.image().limit(Limit::TextLength) as usize / 4
        {
            // The name of a variable has any length, so a low limit can tell.
            let is_low = self.image().limit(Limit::TextLength) < Limit::TextLength.default_value();
            let told = if is_low { self.heap.details_read() & detail::VARIABLE_ORDER } else { 0 };
            self.heap.set_details_read(details | told);
        }
        Ok(text)
    }

    /// The [`detail`]s that have been read since this was last called.
    pub fn take_details_read(&mut self) -> u8 {
        let details = self.heap.details_read();
        self.heap.set_details_read(0);
        details
    }

    /// The string that `write` puts in the line.
    pub(crate) fn compose_string(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<Word> {
        self.compose(Kind::Text, write)
    }

    pub(crate) fn compose(&mut self, kind: Kind, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<Word> {
        let start = self.text_length;
        let text = write(self).and_then(|()| self.keep_line(kind, start));
        self.text_length = start;
        text
    }

    /// The line from `start` on, as a term.
    pub(super) fn keep_line(&mut self, kind: Kind, start: usize) -> Result<Word> {
        store(&mut self.heap, &self.image, kind, &self.text[start..self.text_length])
    }

    /// Makes room for `count` more bytes in the line, and gives their place.
    #[inline]
    fn extend_line(&mut self, count: usize) -> Result<core::ops::Range<usize>> {
        let place = self.text_length..self.text_length + count;
        if place.end > self.text.len() {
            let limit = self.image().limit(Limit::TextLength) as usize;
            if !S::GROWS || !grow(&mut self.text, place.end, limit) {
                return Err(Limit::TextLength.into());
            }
        }
        self.text_length = place.end;
        Ok(place)
    }

    #[inline]
    pub(crate) fn write(&mut self, text: &str) -> Result<()> {
        let place = self.extend_line(text.len())?;
        self.text[place].copy_from_slice(text.as_bytes());
        Ok(())
    }

    /// Writes these bytes of an atom or string. They must be whole characters.
    pub(crate) fn write_part(&mut self, term: Word, bytes: core::ops::Range<usize>) -> Result<()> {
        let place = self.extend_line(bytes.len())?;
        self.text[place].copy_from_slice(&bytes_in(&self.heap, &self.image, term)[bytes]);
        Ok(())
    }

    pub(crate) fn write_text_of(&mut self, term: Word) -> Result<()> {
        self.write_part(term, 0..self.bytes_of(term).len())
    }

    /// Writes an atom or string, and lets `change` replace characters by others of their length.
    pub(crate) fn write_changed(&mut self, term: Word, change: impl FnOnce(&mut [u8])) -> Result<()> {
        let start = self.text_length;
        self.write_text_of(term).map(|()| change(&mut self.text[start..self.text_length]))
    }

    /// Writes what `transform` makes of the characters of an atom or string.
    pub(crate) fn write_transformed(
        &mut self,
        term: Word,
        transform: impl Fn(&str, &mut dyn FnMut(char)),
    ) -> Result<()> {
        let mut count = 0;
        transform(self.text_of(term), &mut |character| count += character.len_utf8());
        let mut at = self.extend_line(count)?.start;
        let line = &mut self.text;
        transform(as_str(bytes_in(&self.heap, &self.image, term)), &mut |character| {
            at += character.encode_utf8(&mut line[at..]).len();
        });
        Ok(())
    }

    pub(crate) fn write_formatted(&mut self, text: fmt::Arguments<'_>) -> Result<()> {
        struct Line<'a, S: Storage>(&'a mut Terms<S>);

        impl<S: Storage> fmt::Write for Line<'_, S> {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                self.0.write(text).map_err(|_| fmt::Error)
            }
        }

        fmt::write(&mut Line(self), text).map_err(|_| Limit::TextLength.into())
    }
}
