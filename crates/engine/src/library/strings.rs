//! Actions on text. Any term may stand for its printed form, and positions count characters.

use crate::agent::Agent;
use crate::fault::{Fault, Result};
use crate::host::{Compile, Host};
use crate::image::{Header, Name, Word};
use crate::queries::Flow;
use crate::storage::{Kind, Storage};
use crate::target::{part, reaches};
use crate::terms::{ListBuilder, Style};

/// The byte at which a character starts, or the end.
fn offset_of(text: &str, position: i64) -> Option<usize> {
    text.char_indices().map(|(offset, _)| offset).chain([text.len()]).nth(usize::try_from(position).ok()?)
}

impl<S: Storage> Agent<S> {
    fn text_argument(&mut self, call: Word, index: usize) -> Result<Word> {
        self.terms.show(self.terms.argument(call, index), Style::Text)
    }

    /// A list with a string for each character.
    pub(super) fn characters(&mut self, text: Word) -> Result<Word> {
        let (mut characters, mut start) = (ListBuilder::default(), 0);
        while let Some(&first) = self.terms.bytes_of(text).get(start) {
            let end = start + (first.leading_ones() as usize).max(1);
            let character = self.terms.compose_string(|terms| terms.write_part(text, start..end))?;
            characters.push(&mut self.terms, character)?;
            start = end;
        }
        Ok(characters.finish())
    }

    /// One string from a list of them.
    pub(super) fn joined(&mut self, texts: Word) -> Result<Word> {
        self.terms.compose_string(|terms| terms.for_each_item(texts, |terms, text| terms.write_text_of(text)).map(drop))
    }

    pub(super) fn concat_texts(&mut self, call: Word, last: usize) -> Result<Flow> {
        let text = self.terms.compose_string(|terms| {
            (0..last).try_for_each(|index| {
                let part = terms.resolved_argument(call, index)?;
                match terms.bytes_of(part) {
                    [b'\'', inner @ .., b'\''] if terms.is_atom(part) => terms.write_part(part, 1..1 + inner.len()),
                    _ => terms.write_term(part, Style::Text),
                }
            })
        })?;
        self.answer_with_text(call, last, text)
    }

    /// Gives a free argument a string, and compares any other as text.
    fn answer_with_text(&mut self, call: Word, index: usize, text: Word) -> Result<Flow> {
        if self.argument(call, index)?.is_variable() {
            return self.answer(call, index, text);
        }
        let given = self.text_argument(call, index)?;
        Ok((self.terms.bytes_of(given) == self.terms.bytes_of(text)).into())
    }

    pub(super) fn substring(&mut self, call: Word) -> Result<Flow> {
        let whole = self.argument(call, 1)?;
        // In Jason the body of a plan, which is what programs search, has no braces.
        let is_body = self.terms.quotation(whole) == Some(Name::Body);
        let text = self.terms.show(whole, if is_body { Style::Bare } else { Style::Text })?;
        if self.argument(call, 0)?.is_variable() {
            return self.cut_out(call, text);
        }
        let sought = self.text_argument(call, 0)?;
        if self.terms.arity(call) == 2 {
            return Ok(self.terms.text_of(text).contains(self.terms.text_of(sought)).into());
        }
        let length = self.terms.text_of(sought).chars().count() as i32;
        let (mut rows, mut position) = (ListBuilder::default(), 0);
        for start in 0..=self.terms.bytes_of(text).len() {
            let rest = &self.terms.bytes_of(text)[start..];
            let starts_character = rest.first().is_none_or(|byte| byte.leading_ones() != 1);
            let wanted = self.terms.bytes_of(sought);
            if starts_character && (wanted.is_empty() || wanted.first() == rest.first()) && rest.starts_with(wanted) {
                let row = self.terms.list(&[Word::int(position), Word::int(position + length - 1)])?;
                rows.push(&mut self.terms, row)?;
            }
            position += i32::from(starts_character);
        }
        self.answer_with_rows(call, 2, rows.finish())
    }

    fn cut_out(&mut self, call: Word, text: Word) -> Result<Flow> {
        let offset = |agent: &mut Self, index| {
            let position = agent.number_argument(call, index)?.whole();
            Ok::<_, Fault>(offset_of(agent.terms.text_of(text), position))
        };
        let (start, end) = match self.terms.arity(call) {
            2 => return Err(Fault::WrongArguments),
            3 => (offset(self, 2)?, Some(self.terms.bytes_of(text).len())),
            _ => (offset(self, 2)?, offset(self, 3)?),
        };
        let Some((start, end)) = start.zip(end).filter(|(start, end)| start <= end) else {
            return Err(self.terms.complain(format_args!("the positions given to .substring are not within the text")));
        };
        let part = self.terms.compose_string(|terms| terms.write_part(text, start..end))?;
        self.answer(call, 0, part)
    }

    pub(super) fn change_case(&mut self, call: Word, upper: bool) -> Result<Flow> {
        let text = self.text_argument(call, 0)?;
        let changed = self.terms.compose_string(|terms| {
            if reaches(part::SHORTCUTS) && terms.bytes_of(text).is_ascii() {
                let change = if upper { <[u8]>::make_ascii_uppercase } else { <[u8]>::make_ascii_lowercase };
                return terms.write_changed(text, change);
            }
            terms.write_transformed(text, |text, write| match upper {
                true => text.chars().flat_map(char::to_uppercase).for_each(write),
                false => text.chars().flat_map(char::to_lowercase).for_each(write),
            })
        })?;
        self.answer(call, 1, changed)
    }

    pub(super) fn term_to_string(&mut self, host: &mut dyn Host<S>, call: Word) -> Result<Flow> {
        let (term, text) = (self.argument(call, 0)?, self.argument(call, 1)?);
        if !term.is_variable() || !self.terms.is_string(text) {
            let printed = self.terms.show(term, Style::Source)?;
            return self.answer_with_text(call, 1, printed);
        }
        let parsed = match self.parse(host, Compile::TermText, text) {
            Err(Fault::Complaint) => self.terms.compose(Kind::Atom, |terms| terms.write_text_of(text)),
            parsed => parsed,
        }?;
        self.answer(call, 0, parsed)
    }

    /// The term, plan or trigger that a string spells.
    pub(super) fn parse(&mut self, host: &mut dyn Host<S>, what: Compile, text: Word) -> Result<Word> {
        let routine = host.compile(&mut self.terms, what, text)?;
        self.build_field(routine, Header::Quotation)
    }
}
