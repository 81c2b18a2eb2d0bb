//! Routines and their environments.
//!
//! A routine is named by one word: its address in the image as an integer, or a [`Routine`] that was compiled at run
//! time. The code of the latter has addresses from [`RUN_TIME_CODE`] on, and is read through the environment.

use crate::agent::Agent;
use crate::fault::Result;
use crate::host::Place;
use crate::image::{Header, Name, Op, Site, Trigger, Word};
use crate::storage::{Kind, Record, Ref, Storage, header, record};
use crate::target::{part, reaches};
use crate::terms::Terms;

/// Beyond every image, so that the bounds check of a fetch also tells the two kinds of code apart.
const RUN_TIME_CODE: u32 = 1 << 30;

record! {
    Routine {
        ;
        code: Word,
        /// A table of the terms that its code refers to.
        captured: Word,
    }
}

record! {
    /// The variables of one use of a routine. Its slots follow these fields, and are null until first used.
    Environment {
        /// Where the caller of a rule goes on.
        resume,
        depth,;
        routine: Word,
        parent: Ref<Environment>,
    }
}

impl Environment {
    /// The field of a slot.
    #[inline(always)]
    pub(crate) const fn field(slot: u32) -> usize {
        Environment::LENGTH + slot as usize
    }
}

impl<S: Storage> Terms<S> {
    /// A table of the terms that code refers to, for [`Terms::routine`].
    pub fn captures(&mut self, terms: &[Word]) -> Result<Word> {
        let table = self.heap.blank(Kind::Table, 0, terms.len())?;
        self.heap.fields_mut(table).copy_from_slice(terms);
        Ok(table)
    }

    /// A routine that was compiled at run time. It takes a place among its own captures, where others can name it.
    pub fn routine(&mut self, words: &[u32], captured: Word, place: usize) -> Result<Word> {
        let code = self.heap.blank(Kind::Code, header::ALL_RAW, words.len())?;
        self.heap.fields_mut(code).copy_from_slice(bytemuck::cast_slice(words));
        let routine = self.heap.add(Routine { code, captured })?.0;
        self.heap.set_field(captured, place, routine);
        Ok(routine)
    }
}

/// The address of a routine's first word.
#[inline(always)] // Also on a device, where it folds.
fn origin(routine: Word) -> u32 {
    if reaches(part::RUN_TIME_CODE) {
        routine.as_int().map_or(RUN_TIME_CODE, |address| address as u32)
    } else {
        routine.0 >> 1
    }
}

/// The address of a routine's first instruction.
#[inline(always)] // Also on a device, where it folds.
pub(crate) fn entry(routine: Word) -> u32 {
    origin(routine) + Header::ALL.len() as u32
}

impl<S: Storage> Agent<S> {
    /// A word of the current environment's code.
    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn code(&self, address: u32) -> u32 {
        self.code_in(self.roots.search.environment, address)
    }

    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn code_in(&self, environment: Ref<Environment>, address: u32) -> u32 {
        if !reaches(part::RUN_TIME_CODE) {
            return self.terms.image().word(address);
        }
        match self.terms.image.get(address as usize) {
            Some(&word) => word,
            None => self.run_time_code(self[environment].routine, address - RUN_TIME_CODE),
        }
    }

    #[cold]
    fn run_time_code(&self, routine: Word, offset: u32) -> u32 {
        self.terms.heap.field(self[Ref::<Routine>::new(routine)].code, offset as usize).0
    }

    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn fetch(&mut self) -> u32 {
        let word = self.code(self.pc);
        self.pc += 1;
        word
    }

    #[inline(always)]
    fn routine_word(&self, routine: Word, offset: u32) -> u32 {
        if reaches(part::RUN_TIME_CODE) && routine.as_int().is_none() {
            self.run_time_code(routine, offset)
        } else {
            self.terms.image().word(origin(routine) + offset)
        }
    }

    #[inline(always)]
    pub(crate) fn header(&self, routine: Word, field: Header) -> u32 {
        self.routine_word(routine, field as u32)
    }

    #[inline(always)]
    pub(crate) fn trigger_of(&self, routine: Word) -> Trigger {
        Trigger::from_number(self.header(routine, Header::Flags) & 0xff).unwrap_or(Trigger::Inline)
    }

    /// The address of the code that a field of the header points to.
    pub(crate) fn address_of(&self, routine: Word, field: Header) -> u32 {
        origin(routine) + self.header(routine, field)
    }

    #[inline(always)]
    pub(crate) fn new_environment(&mut self, fields: Environment) -> Result<Ref<Environment>> {
        if !reaches(part::SEARCH) {
            return Ok(Ref::new(fields.routine));
        }
        let length = self.header(fields.routine, Header::Slots);
        self.terms.heap.add_with_tail(fields, length)
    }

    #[inline(always)]
    pub(crate) fn routine_of(&self, environment: Ref<Environment>) -> Word {
        if reaches(part::SEARCH) { self[environment].routine } else { environment.0 }
    }

    /// Goes to the first instruction of a routine, in a new environment.
    #[inline(always)]
    pub(crate) fn enter_routine(&mut self, fields: Environment) -> Result<Ref<Environment>> {
        let environment = self.new_environment(fields)?;
        if reaches(part::HEAP) {
            self.roots.search.environment = environment;
        }
        self.pc = entry(fields.routine);
        Ok(environment)
    }

    /// Builds the operand at an offset in an environment's routine, and leaves the search where it is.
    pub(crate) fn build_at(&mut self, environment: Ref<Environment>, offset: u32) -> Result<Word> {
        let current = (self.roots.search.environment, self.pc);
        (self.roots.search.environment, self.pc) = (environment, origin(self[environment].routine) + offset);
        self.terms.is_quoting = true;
        let term = self.build();
        self.terms.is_quoting = false;
        (self.roots.search.environment, self.pc) = current;
        term
    }

    /// Builds what a field of a routine's header points to, with new variables.
    pub(crate) fn build_field(&mut self, routine: Word, field: Header) -> Result<Word> {
        let environment = self.new_environment(Environment { routine, ..Environment::default() })?;
        self.build_at(environment, self.header(routine, field))
    }

    /// The term that a word of one node stands for: a constant, or a captured term.
    #[inline(always)]
    pub(crate) fn constant(&self, routine: Word, node: u32) -> Word {
        if !reaches(part::RUN_TIME_CODE) || Word(node).is_immediate() {
            return Word(node);
        }
        self.terms.heap.field(self[Ref::<Routine>::new(routine)].captured, node as usize >> 8)
    }

    #[inline(always)]
    pub(crate) fn slot_name(&self, routine: Word, slot: u32) -> Word {
        if !reaches(part::NAMES) {
            return Name::Anonymous.word();
        }
        self.constant(routine, self.routine_word(routine, self.header(routine, Header::Names) + slot))
    }

    /// The name and value of each slot of an environment that has been used and has a name.
    pub(crate) fn variables(&self, environment: Ref<Environment>) -> impl Iterator<Item = (Word, Word)> {
        let routine = self[environment].routine;
        let variable =
            move |slot| (self.slot_name(routine, slot), self.terms.heap.field(environment.0, Environment::field(slot)));
        (0..self.header(routine, Header::Slots))
            .map(variable)
            .filter(|&(name, value)| name != Name::Anonymous.word() && !value.is_null())
    }

    /// The words that describe each step of a routine, from the step that holds `address` on.
    pub(crate) fn sites_from(&self, routine: Word, address: u32) -> impl Iterator<Item = [u32; Site::ALL.len()]> {
        let table = self.header(routine, Header::Sites);
        let site = move |number: u32| {
            core::array::from_fn(|field| {
                self.routine_word(routine, table + 1 + number * Site::ALL.len() as u32 + field as u32)
            })
        };
        let count = self.routine_word(routine, table);
        let has_begun = |&number: &u32| origin(routine) + site(number)[Site::Start as usize] <= address;
        ((0..count).rfind(has_begun).unwrap_or(0)..count).map(site)
    }

    pub(crate) fn site(&self, routine: Word, address: u32) -> Option<[u32; Site::ALL.len()]> {
        self.sites_from(routine, address).next()
    }

    pub(crate) fn is_at_untried(&self, routine: Word, address: u32) -> bool {
        self.routine_word(routine, address - origin(routine)) & 0xff == Op::Untried.with(0)
    }

    /// The first instruction of the step that holds an address.
    pub(crate) fn start_of_step(&self, routine: Word, address: u32) -> u32 {
        self.site(routine, address).map_or(address, |site| origin(routine) + site[Site::Start as usize])
    }

    /// The place of an address in a routine, or of the routine itself.
    pub(crate) fn place(&self, routine: Word, address: Option<u32>) -> Place {
        let address = address.unwrap_or(origin(routine));
        Place {
            address: routine.as_int().map(|_| address),
            file: self.constant(routine, self.routine_word(routine, self.header(routine, Header::File))),
            line: self.site(routine, address).map_or(0, |site| site[Site::Line as usize]),
        }
    }
}
