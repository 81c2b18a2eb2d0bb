//! The image: a whole project as one flat, read-only array of words, shared by all its agents.
//!
//! It starts with a [`Section`] word each and a word for each [`Limit`]. All addresses are indexes into the array.
//! An image is trusted like machine code: it comes from the compiler, and only its version is checked.

/// Declares an enum whose variants are stored as their numbers.
macro_rules! numbered {
    ($(#[$doc:meta])* $visibility:vis enum $name:ident { $($(#[$variant_doc:meta])* $variant:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        $visibility enum $name { $($(#[$variant_doc])* $variant,)* }

        #[allow(dead_code, reason = "not every such enum is both listed and decoded")]
        impl $name {
            /// Every variant, in the order of their numbers.
            $visibility const ALL: &'static [$name] = &[$($name::$variant,)*];

            /// The variant with this number.
            #[inline(always)]
            $visibility const fn from_number(number: u32) -> Option<$name> {
                // A match, unlike an index into `ALL`, compiles to a range check and no load.
                #[allow(non_upper_case_globals)]
                mod numbers { $(pub(super) const $variant: u32 = super::$name::$variant as u32;)* }
                match number { $(numbers::$variant => Some($name::$variant),)* _ => None }
            }

            /// As `from_number`, among some variants. A match on the result then has no code for the others.
            #[inline(always)] // Also on a device, where it folds.
            pub(crate) fn among(number: u32, is_kept: impl Fn($name) -> bool) -> Option<$name> {
                $(if number == $name::$variant as u32 && is_kept($name::$variant) {
                    return Some($name::$variant);
                })*
                None
            }
        }
    };
}

mod actions;
mod code;
mod declaration;
mod effects;
mod functions;
mod instructions;
mod limits;
mod names;
mod reach;
mod trust;
mod word;

pub use actions::Action;
pub use code::{Gathering, Header, Operand, Sign, Site, Trigger, change, comparison, routine, stretch};
pub use declaration::{Declaration, Usage};
pub use effects::{Effects, resource};
pub use functions::Function;
pub use instructions::Op;
pub use limits::Limit;
pub use names::{Name, reserved_symbols};
pub use reach::{Reach, part};
pub(crate) use trust::{trusted, trusted_mut};
pub use word::Word;

use crate::target::{HEADER, reaches};

/// The first word of every image.
pub const MAGIC: u32 = u32::from_le_bytes(*b"CNTS");
/// The version of the format. It changes whenever an instruction, a table or a reserved symbol does.
pub const VERSION: u32 = 2;
/// The words before the first table.
pub const HEADER_WORDS: usize = Section::ALL.len() + Limit::ALL.len();
/// The predicate of every literal that the image does not name.
pub const OTHER_PREDICATE: u32 = 0;

numbered! {
    /// The first words of an image.
    pub enum Section {
        /// [`MAGIC`]
        Magic,
        /// [`VERSION`]
        Version,
        /// The fuel of one turn.
        Fuel,
        /// The [`feature`] bits of the project.
        Features,
        /// The address of the byte offset of each symbol's text, and of the end of the last.
        Symbols,
        /// The address of a hash table of symbols. A table is a mask, then cells that hold a number plus one.
        SymbolTable,
        /// The address of the predicates: a functor, a namespace, and `arity << 1 | negated` each.
        Predicates,
        /// How many predicates there are.
        PredicateCount,
        /// The address of a hash table of predicates.
        PredicateTable,
        /// The address of the rules that solve a formula held in a variable: a count, then pairs of functor and rule.
        /// Under `true` stands a condition that solves its one slot.
        Solvers,
        /// The address of the programs: a count, then the address of each one's [`Program`] words.
        Programs,
    }
}

numbered! {
    /// The words that describe what one kind of agent starts from.
    pub enum Program {
        /// The routine that adds its initial beliefs and goals.
        Start,
        /// Its [`option`] bits.
        Options,
        /// The address of all its plans, in library order, ended by zero.
        Plans,
        /// The address of a word for each predicate. That is the address of a word for each [`Trigger`], which is the
        /// address of a plan index or zero.
        ///
        /// A plan index is the address of all its plans, an argument position, the address of the plans that take any
        /// key there, a count, and that many sorted pairs of key and plans. Each list of plans is ended by zero.
/// On a device the address is followed, if it has terms, by a count, and unless that is zero by the position and
/// the only keys that any plan takes.
        Triggers,
        /// Only in an image with [`feature::DEFEASIBLE`]: the address of its
        /// [`Binding`](crate::arguments::theory::Binding) words, or zero.
        Theory,
    }
}

/// What a project uses, among the things that cost something when they are merely possible.
pub mod feature {
    /// Goals on the stack can be asked about, or plans can arrive at run time.
    pub const GOAL_INSPECTION: u32 = 1;
    /// Some plan or wait is about the state of a goal.
    pub const META_EVENTS: u32 = 2;
    /// Some plan has sub-plans.
    pub const SCOPES: u32 = 4;
    /// Some plan is about the agent's falling asleep or waking.
    pub const SLEEP_EVENTS: u32 = 8;
    /// The host is told of each plan that is chosen.
    pub const WATCHED: u32 = 16;
    /// The host chooses among plans and among the exits of a state.
    pub const OPEN_CHOICES: u32 = 32;
    /// Some agent has clauses for actions.
    pub const ACTION_CLAUSES: u32 = 64;
    /// Some program has a theory: it has defeasible rules, calls `.answer`, or revises its beliefs.
    pub const DEFEASIBLE: u32 = 128;
    /// One of the [`CAPACITIES`](super::Limit::CAPACITIES) is below its default, so slots are counted.
    pub const BOUNDED: u32 = 1 << 16;
    /// Every number is an integer of 31 bits, and any other result is a fault.
    pub const INTEGERS: u32 = 1 << 17;
    /// Those that an agent gains by itself, when code that it has compiled turns out to need them.
    #[allow(dead_code, reason = "a device compiles nothing")]
    pub(crate) const GAINED: u32 = GOAL_INSPECTION | META_EVENTS | SCOPES | SLEEP_EVENTS;
    /// No image has this. An agent has it if it has failed to gain all its initial beliefs and goals.
    #[allow(dead_code, reason = "a device keeps no beliefs in a file")]
    pub(crate) const FAILED_TO_START: u32 = 1 << 25;
    /// No image has this. A traced agent has it once an intention has done something that another could tell.
    pub(crate) const INTERFERED: u32 = 1 << 26;
    /// No image has this. An agent has it while the host is shown each of its moments.
    pub(crate) const FOLLOWED: u32 = 1 << 28;
    /// No image has this. An agent has it while it runs ahead of its turn.
    pub(crate) const AHEAD: u32 = 1 << 27;
    /// No image has this. An agent has it while the host measures its heap.
    pub(crate) const MEASURED: u32 = 1 << 29;
    /// No image has this. An agent has it while the host follows what it reads and changes.
    pub(crate) const TRACED: u32 = 1 << 30;
    /// No image has this. An agent has it if it is a world.
    pub(crate) const IS_WORLD: u32 = 1 << 31;
}

/// The options of a program.
pub mod option {
    /// Every `+b` acts as `++b`.
    pub const NEW_FOCUS: u32 = 1;
    /// An external belief event without an applicable plan goes back into the queue.
    pub const REQUEUE: u32 = 2;
    /// Tail calls keep their frames.
    pub const KEEP_FRAMES: u32 = 4;
    /// The program has its own plans for `kqml_received`, so no message takes the shortcut.
    pub const HANDLES_MAIL: u32 = 8;
    /// Some predicates have a key, and hold one fact for each value of it.
    pub const KEYED_BELIEFS: u32 = 16;
    /// The program is a world: its facts have no source, and are found in term order.
    pub const WORLD: u32 = 32;
    /// A new fact displaces the oldest facts that it contradicts.
    pub const REVISES: u32 = 64;
    /// From this bit up stands how many cycles a busy agent lets pass before it attends to percepts and mail.
    pub const PATIENCE_SHIFT: u32 = 8;
}

/// Stirs one word into a hash.
#[inline]
pub const fn mix(hash: u32, word: u32) -> u32 {
    let product = (hash ^ word).wrapping_mul(0x9e37_79b1);
    product ^ product >> 15
}

/// The hash of a symbol's text.
pub fn hash_text(text: &[u8]) -> u32 {
    text.iter().fold(0, |hash, &byte| mix(hash, byte.into()))
}

/// The hash of a predicate's three words.
#[inline]
pub fn hash_predicate(key: [u32; 3]) -> u32 {
    key.into_iter().fold(0, mix)
}

/// A view of an image.
#[derive(Clone, Copy, Debug)]
pub struct Image<'a>(pub &'a [u32]);

impl<'a> Image<'a> {
    /// Whether this engine can run it.
    pub fn is_supported(self) -> bool {
        self.0.len() >= HEADER_WORDS
            && self.section(Section::Magic) == MAGIC
            && self.section(Section::Version) == VERSION
    }

    /// One of its first words.
    #[inline(always)] // Also on a device, where it folds.
    pub fn section(self, section: Section) -> u32 {
        self.header()[section as usize]
    }

    /// The value of a limit.
    #[inline(always)] // Also on a device, where it folds.
    pub fn limit(self, limit: Limit) -> u32 {
        self.header()[Section::ALL.len() + limit as usize]
    }

    #[inline(always)] // Also on a device, where it folds.
    fn header(self) -> &'a [u32] {
        if HEADER.is_empty() { self.0 } else { HEADER }
    }

    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn word(self, address: u32) -> u32 {
        if reaches(part::WIDE_CODE) {
            return trusted(self.0, address as usize, 1)[0];
        }
        trusted(bytemuck::cast_slice::<_, u16>(self.0), HEADER_WORDS + address as usize - 2 * HEADER.len(), 1)[0].into()
    }

    /// The text of a symbol, as UTF-8.
    #[inline]
    pub fn symbol_text(self, symbol: u32) -> &'a [u8] {
        let entry = self.section(Section::Symbols) + symbol;
        &bytemuck::cast_slice(self.0)[self.word(entry) as usize..self.word(entry + 1) as usize]
    }

    /// All its symbols.
    pub fn symbols(self) -> core::ops::Range<u32> {
        // The offsets end where the first text starts.
        0..self.word(self.section(Section::Symbols)) / 4 - self.section(Section::Symbols) - 1
    }

    /// The symbol with this text.
    pub fn find_symbol(self, text: &[u8]) -> Option<u32> {
        if !reaches(part::SHORTCUTS) {
            return self.symbols().rfind(|&symbol| self.symbol_text(symbol) == text);
        }
        self.probe(Section::SymbolTable, hash_text(text), |symbol| self.symbol_text(symbol) == text)
    }

    /// The predicate with this functor, namespace and `arity << 1 | negated`, or [`OTHER_PREDICATE`].
    #[inline]
    pub fn find_predicate(self, key: [u32; 3]) -> u32 {
        let is_wanted = |predicate| {
            let own = &self.0[(self.section(Section::Predicates) + 3 * predicate) as usize..][..3];
            (own[0] ^ key[0]) | (own[1] ^ key[1]) | (own[2] ^ key[2]) == 0
        };
        if !reaches(part::SHORTCUTS) {
            return (1..self.section(Section::PredicateCount)).find(|&it| is_wanted(it)).unwrap_or(OTHER_PREDICATE);
        }
        self.probe(Section::PredicateTable, hash_predicate(key), is_wanted).unwrap_or(OTHER_PREDICATE)
    }

    #[inline]
    fn probe(self, table: Section, hash: u32, is_wanted: impl Fn(u32) -> bool) -> Option<u32> {
        let table = self.section(table);
        let mask = self.word(table);
        for step in 0..mask + 1 {
            let number = self.word(table + 1 + (hash.wrapping_add(step) & mask)).checked_sub(1)?;
            if is_wanted(number) {
                return Some(number);
            }
        }
        None
    }

    /// The address of a program's words.
    #[inline(always)] // Also on a device, where it folds.
    pub(crate) fn program(self, number: u32) -> Option<u32> {
        let programs = self.section(Section::Programs);
        (number < self.word(programs)).then(|| self.word(programs + 1 + number))
    }

    /// The rule that solves formulas with this functor.
    pub(crate) fn solver(self, functor: Word) -> Option<Word> {
        let table = self.section(Section::Solvers);
        let mut pairs = (0..self.word(table)).map(|index| table + 1 + 2 * index);
        pairs.find(|&pair| self.word(pair) == functor.0).map(|pair| Word(self.word(pair + 1)))
    }

    /// The address of the plans of an index that may match an argument with this key.
    #[inline]
    pub(crate) fn plans_for_key(self, index: u32, key: Word) -> u32 {
        let pairs: &[[u32; 2]] =
            bytemuck::cast_slice(&self.0[index as usize + 4..][..2 * self.word(index + 3) as usize]);
        pairs.binary_search_by_key(&key.0, |pair| pair[0]).map_or(self.word(index + 2), |found| pairs[found][1])
    }
}
