//! The image while it is being written: its words, symbols and predicates.

use conatus_engine::Word;
use conatus_engine::image::{HEADER_WORDS, Header, Section, hash_predicate, hash_text, part, reserved_symbols};
use conatus_syntax::Diagnostic;
use conatus_syntax::ast::SmolStr;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::assemble::Pool;
use crate::device::Survey;
use crate::sources::{FileId, Location, Problem};

/// Where each stretch of an image's code came from.
#[derive(Debug, Default)]
pub struct DebugTable(Vec<(u32, Option<Location>)>);

impl DebugTable {
    /// The address at which each stretch starts, in order, and where it came from.
    pub fn stretches(&self) -> &[(u32, Option<Location>)] {
        &self.0
    }

    /// The trigger, conjunct or step that an address belongs to. Built-in code has none.
    pub fn location(&self, address: u32) -> Option<Location> {
        self.0[..self.0.partition_point(|&(start, _)| start <= address)].last()?.1
    }
}

pub(super) struct ImagePool {
    words: Vec<u32>,
    symbols: Vec<SmolStr>,
    numbers: FxHashMap<SmolStr, u32>,
    /// Functor, namespace and shape. The first stands for all that the image does not name.
    pub(super) predicates: IndexSet<[u32; 3], FxBuildHasher>,
    /// The names of the action clauses that have a dot.
    pub(super) clauses: Vec<String>,
    pub(super) survey: Option<Survey>,
    /// For each reserved symbol, whether the program spells it.
    spelt: Vec<bool>,
    debug: DebugTable,
    problems: Vec<Problem>,
}

impl ImagePool {
    pub(super) fn new() -> Self {
        let symbols: Vec<_> = reserved_symbols().map(SmolStr::new_static).collect();
        let numbers = symbols.iter().cloned().zip(0..).collect();
        let (words, predicates) = (vec![0; HEADER_WORDS], IndexSet::from_iter([[0; 3]]));
        ImagePool {
            words,
            spelt: vec![false; symbols.len()],
            symbols,
            numbers,
            predicates,
            clauses: Vec::new(),
            survey: None,
            debug: DebugTable::default(),
            problems: Vec::new(),
        }
    }

    /// Adds words, and gives their address.
    pub(super) fn append(&mut self, words: &[u32]) -> u32 {
        self.words.extend(words);
        (self.words.len() - words.len()) as u32
    }

    fn symbol(&mut self, text: &str) -> u32 {
        self.numbers
            .get(text)
            .copied()
            .inspect(|&number| self.spelt.get_mut(number as usize).into_iter().for_each(|it| *it = true))
            .unwrap_or_else(|| {
                self.symbols.push(text.into());
                self.numbers.insert(text.into(), self.symbols.len() as u32 - 1);
                self.symbols.len() as u32 - 1
            })
    }

    /// Adds the tables of symbols and predicates.
    pub(super) fn finish(mut self) -> (Vec<u32>, DebugTable, Vec<Problem>) {
        let reach = self.survey.as_ref().map_or(conatus_engine::image::Reach::ALL, |survey| survey.reach);
        if let Some(survey) = &self.survey {
            let reserved = self.symbols.iter_mut().zip(0..).take(reserved_symbols().count());
            let unseen =
                reserved.filter(|(_, number)| !self.spelt[*number as usize] && !survey.may_show(Word::atom(*number)));
            unseen.for_each(|(text, _)| *text = SmolStr::default());
        }
        let mut offsets = vec![4 * (self.words.len() + self.symbols.len() + 1) as u32];
        offsets.extend(self.symbols.iter().scan(offsets[0], |end, text| {
            *end += text.len() as u32;
            Some(*end)
        }));
        let mut text = self.symbols.concat().into_bytes();
        text.resize(text.len().next_multiple_of(4), 0);
        offsets.extend(text.as_chunks().0.iter().map(|&bytes| u32::from_ne_bytes(bytes)));
        let is_current = |&(text, number): &(&SmolStr, u32)| self.numbers[text] == number;
        let symbols =
            self.symbols.iter().zip(0..).filter(is_current).map(|(text, number)| (hash_text(text.as_bytes()), number));
        let predicates = self.predicates.iter().zip(0..).skip(1).map(|(&key, number)| (hash_predicate(key), number));
        let tables = [
            (Section::Symbols, part::TERMS, offsets),
            (Section::SymbolTable, part::SHORTCUTS, hash_table(self.symbols.len(), symbols)),
            (Section::Predicates, part::CLAUSES, self.predicates.iter().flatten().copied().collect()),
            (Section::PredicateTable, part::SHORTCUTS, hash_table(self.predicates.len(), predicates)),
        ];
        for (section, _, table) in tables.into_iter().filter(|&(_, reader, _)| reach.has(reader)) {
            self.words[section as usize] = self.append(&table);
        }
        self.words[Section::PredicateCount as usize] = self.predicates.len() as u32;
        (self.words, self.debug, self.problems)
    }
}

/// A mask, and then cells that are at most two thirds full.
fn hash_table(count: usize, entries: impl Iterator<Item = (u32, u32)>) -> Vec<u32> {
    let mask = (count + count / 2 + 1).next_power_of_two() - 1;
    let mut table = vec![0; mask + 2];
    table[0] = mask as u32;
    for (hash, number) in entries {
        let mut cell = hash as usize & mask;
        while table[1 + cell] != 0 {
            cell = (cell + 1) & mask;
        }
        table[1 + cell] = number + 1;
    }
    table
}

impl Pool for ImagePool {
    fn atom(&mut self, text: &str) -> u32 {
        Word::atom(self.symbol(text)).0
    }

    fn string(&mut self, text: &str) -> u32 {
        Word::string(self.symbol(text)).0
    }

    fn predicate(&mut self, functor: &str, namespace: &str, shape: u32) -> u32 {
        let key = [self.atom(functor), self.atom(namespace), shape];
        self.predicates.insert_full(key).0 as u32
    }

    fn routine(&mut self, code: Vec<u32>, spans: Vec<(u32, Option<Location>)>) -> u32 {
        // The words of the header that a device never reads are left to overlap whatever stands before.
        let is_rule = code[Header::Flags as usize] & 0xff == conatus_engine::image::Trigger::Inline as u32;
        let survey = self.survey.as_ref().filter(|_| code[Header::Quotation as usize] == 0);
        let unread = survey.map_or(0, |survey| survey.first_header(is_rule)) as u32;
        let address = self.append(&code[unread as usize..]) - unread;
        self.debug.0.extend(spans.into_iter().map(|(offset, location)| (address + offset.max(unread), location)));
        Word::int(address as i32).0
    }

    fn survey(&mut self) -> Option<&mut Survey> {
        self.survey.as_mut()
    }

    fn has_clause(&self, name: &str) -> bool {
        self.clauses.iter().any(|clause| clause == name)
    }

    fn report(&mut self, file: Option<FileId>, diagnostic: Diagnostic) {
        self.problems.push(Problem { file, diagnostic });
    }
}
