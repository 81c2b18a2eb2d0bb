//! One clause to one routine. The same code serves the image and an agent's own heap, through a [`Pool`].

mod effects;
mod formulas;
mod graphs;
mod operands;
mod quotation;
mod routines;
mod steps;

use conatus_engine::Word;
use conatus_engine::image::{Header, Name, Op, Site, part};
use conatus_syntax::ast::{Literal, SmolStr, Span};
use conatus_syntax::{Diagnostic, LineIndex};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::device::Survey;
use crate::expand::{Functions, Retries};
use crate::sources::{FileId, Location};
pub(crate) use operands::{arithmetic, constant};
pub(crate) use quotation::{operator_name, sign_of, trigger_kind};
pub(crate) use routines::{Head, Initial};

/// The largest payload of an instruction or an operand.
const LARGEST_PAYLOAD: usize = (1 << 24) - 1;

/// Where a routine's constants live. Each is given as an operand of one word.
pub(crate) trait Pool {
    fn atom(&mut self, text: &str) -> u32;
    fn string(&mut self, text: &str) -> u32;
    /// The number of a predicate. `shape` is `arity << 1 | negated`.
    fn predicate(&mut self, functor: &str, namespace: &str, shape: u32) -> u32;
    /// Takes a finished routine. `spans` says where its offsets came from.
    fn routine(&mut self, code: Vec<u32>, spans: Vec<(u32, Option<Location>)>) -> u32;
    fn report(&mut self, file: Option<FileId>, problem: Diagnostic);

    /// Whether some action clause of the project has this name.
    fn has_clause(&self, _name: &str) -> bool {
        false
    }

    /// What the program has been found to reach, if it is for a device.
    fn survey(&mut self) -> Option<&mut Survey> {
        None
    }

    /// The term that a variable stands for, where a tree was made from a running agent's terms.
    fn captured(&self, _variable: &str) -> Option<u32> {
        None
    }
}

/// Where a clause came from.
#[derive(Clone, Copy)]
pub(crate) struct Origin<'a> {
    pub(crate) file: Option<FileId>,
    /// The name that a program sees.
    pub(crate) url: &'a str,
    pub(crate) lines: Option<&'a LineIndex>,
    pub(crate) functions: &'a Functions,
    pub(crate) retries: Option<&'a Retries>,
    /// Whether the host may pass over a plan that applies.
    pub(crate) offers: bool,
    /// [`routine`](conatus_engine::image::routine) bits that all its routines have.
    pub(crate) flags: u32,
}

/// A place in the code that may not have been reached yet.
#[derive(Clone, Copy)]
struct Label(usize);

/// A word that is to hold the distance from `base` to a label, shifted left.
struct Reference {
    at: usize,
    base: usize,
    shift: u32,
    target: Label,
}

pub(crate) struct Assembler<'a> {
    pool: &'a mut dyn Pool,
    origin: Origin<'a>,
    code: Vec<u32>,
    /// The name of each slot. That of a temporary starts with `#`.
    slots: IndexSet<SmolStr, FxBuildHasher>,
    labels: Vec<usize>,
    references: Vec<Reference>,
    sites: Vec<[u32; Site::ALL.len()]>,
    /// How many sites have been given their term.
    quoted_sites: usize,
    spans: Vec<(u32, Option<Location>)>,
    /// The slot that holds the value of each call which instructions have already worked out.
    hoisted: FxHashMap<*const Literal, u32>,
}

impl<'a> Assembler<'a> {
    pub(crate) fn new(pool: &'a mut dyn Pool, origin: Origin<'a>) -> Self {
        let (slots, labels, references, sites, spans, hoisted) = Default::default();
        Assembler {
            pool,
            origin,
            code: vec![0; Header::ALL.len()],
            slots,
            labels,
            references,
            sites,
            quoted_sites: 0,
            spans,
            hoisted,
        }
    }

    fn here(&self) -> u32 {
        self.code.len() as u32
    }

    fn op(&mut self, op: Op, payload: u32) {
        self.pool.survey().into_iter().for_each(|survey| survey.note(op, payload));
        self.code.push(op.with(payload));
    }

    /// Whether the engine that will run the routine has a part.
    fn reaches(&mut self, part: u32) -> bool {
        self.pool.survey().is_none_or(|survey| survey.reach.has(part))
    }

    fn label(&mut self) -> Label {
        self.labels.push(0);
        Label(self.labels.len() - 1)
    }

    fn place(&mut self, label: Label) {
        self.labels[label.0] = self.code.len();
    }

    /// An instruction whose payload is the distance to a label.
    fn op_to(&mut self, op: Op, target: Label) {
        self.references.push(Reference { at: self.code.len(), base: self.code.len(), shift: 8, target });
        self.op(op, 0);
    }

    /// A word that is the distance from an instruction to a label.
    fn distance(&mut self, base: usize, target: Label) {
        self.references.push(Reference { at: self.code.len(), base, shift: 0, target });
        self.code.push(0);
    }

    fn set_header(&mut self, field: Header, value: u32) {
        self.code[field as usize] = value;
    }

    /// Points a field of the header at what comes next.
    fn start_field(&mut self, field: Header) {
        self.set_header(field, self.here());
    }

    fn slot(&mut self, name: &SmolStr) -> u32 {
        self.slots.get_index_of(name).unwrap_or_else(|| self.slots.insert_full(name.clone()).0) as u32
    }

    fn temporary(&mut self) -> u32 {
        self.slot(&format!("#{}", self.slots.len()).into())
    }

    /// Notes that the code from here on comes from this text.
    fn mark(&mut self, span: Span) {
        self.spans.push((self.here(), self.location(span)));
    }

    fn location(&self, span: Span) -> Option<Location> {
        self.origin.file.map(|file| Location { file, span })
    }

    /// Starts a step, which fails with this error when it is false.
    fn site(&mut self, span: Span, error: Name) {
        let line = self.origin.lines.map_or(0, |lines| lines.line(span.start));
        self.sites.push([self.here(), line, 0, error.word().0]);
        self.mark(span);
    }

    fn error(&mut self, span: Span, message: impl Into<String>, hint: &str) {
        self.pool.report(self.origin.file, Diagnostic::error(span, message).with_hint(hint));
    }

    /// Adds the tables, and gives the routine to the pool.
    fn finish(mut self, flags: u32, span: Span) -> u32 {
        if self.code.len() > LARGEST_PAYLOAD && !self.references.is_empty() {
            self.error(span, "this clause is too long", "split it into several");
        }
        for &Reference { at, base, shift, target } in &self.references {
            self.code[at] |= (self.labels[target.0].abs_diff(base) as u32) << shift;
        }
        self.set_header(Header::Slots, self.slots.len() as u32);
        self.set_header(Header::Flags, flags | self.origin.flags);
        self.start_field(Header::Names);
        let has_names = self.reaches(part::NAMES);
        for name in self.slots.iter().filter(|_| has_names) {
            self.code.push(if name.starts_with('#') { Name::Anonymous.word().0 } else { self.pool.atom(name) });
        }
        if self.reaches(part::REFLECTION) {
            self.start_field(Header::File);
            self.code.push(self.pool.string(self.origin.url));
        }
        if self.pool.survey().is_none_or(|survey| survey.keeps_sites()) {
            self.start_field(Header::Sites);
            self.code.push(self.sites.len() as u32);
            self.code.extend(self.sites.as_flattened());
        }
        self.spans.insert(0, (0, self.location(span)));
        self.pool.routine(self.code, self.spans)
    }

    fn word(&mut self, word: Word) {
        self.code.push(word.0);
    }
}
