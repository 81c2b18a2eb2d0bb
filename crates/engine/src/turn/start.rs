//! Where agents come from.

use crate::agent::{Agent, Phase, Roots, Sleep};
use crate::fault::{Fault, Result};
use crate::host::Host;
use crate::image::{Image, Limit, Program, Section, Word, feature, option};
use crate::intentions::{Agenda, LARGEST_RECORD};
use crate::queries::Search;
use crate::storage::{List, Storage};
use crate::target::{part, reaches};
use crate::terms::{EXACT, Terms};

impl<S: Storage> Agent<S> {
    /// An agent of one of an image's programs. It gains its initial beliefs and goals in its first turn.
    ///
    /// # Errors
    /// [`Fault::Unsupported`] if the image is of another version or has no such program, and a limit if the storage
    /// is too small.
    pub fn new(image: S::Image, program: u32, name: &str) -> Result<Self> {
        let supported = Some(Image(&image)).filter(|image| image.is_supported());
        let program = supported.and_then(|image| image.program(program)).ok_or(Fault::Unsupported)?;
        let mut agent = Agent::resting(Terms::new(image), Roots::default());
        agent.program = program.into();
        agent.open();
        let name = agent.terms.atom(name)?;
        agent.prepare(name).map(|()| agent)
    }

    /// Makes an agent that is all zeros one of its image's first program. Its name is a symbol of the image.
    pub fn start(&mut self, name: Word) -> Result<()> {
        (self.overrun, self.faulty_action) = (None, None);
        let image = self.terms.image();
        if reaches(part::HEAP) {
            self.terms.heap.open(image.limit(Limit::Memory));
            self.open();
        } else {
            self.terms.heap.open_cells(image.section(Section::PredicateCount) as usize, LARGEST_RECORD);
        }
        self.prepare(name)
    }

    fn open(&mut self) {
        self.handles_mail = self.has_option(option::HANDLES_MAIL);
        self.features = self.terms.image().section(Section::Features);
        if self.has_option(option::WORLD) {
            self.features = self.features & !feature::BOUNDED | feature::IS_WORLD;
            self.terms.heap.lift_quota();
        }
        let largest = if self.terms.has_only_integers() { (1 << 30) - 1 } else { EXACT };
        self.largest_whole = bytemuck::cast::<i64, [u32; 2]>(largest).into();
    }

    fn prepare(&mut self, name: Word) -> Result<()> {
        if reaches(part::HEAP) {
            self.roots.name = name;
            self.start_beliefs()?;
        }
        let intention = self.new_intention()?;
        self.take_up(intention);
        self.run_inline(Word(self.program_word(Program::Start)))?;
        (self.phase, self.serials) = (Phase::Step, Default::default());
        Ok(())
    }

    /// Whether it has yet to gain some of its initial beliefs and goals.
    #[cfg(feature = "alloc")]
    #[inline]
    pub fn is_starting(&self) -> bool {
        self.phase == Phase::Step && self.frame_routine(self.top()) == Word(self.program_word(Program::Start))
    }

    /// Whether it has gained all its initial beliefs and goals.
    #[cfg(feature = "alloc")]
    pub fn has_started(&self) -> bool {
        !self.is_starting() && !self.uses(feature::FAILED_TO_START)
    }

    /// Gains its initial beliefs and goals ahead of its first turn, which still pays the fuel for that.
    pub fn begin(&mut self, host: &mut dyn Host<S>) -> Result<()> {
        // A lower limit does not cut a start short in its turns either.
        let work = self.terms.image().limit(Limit::Work).max(Limit::Work.default_value());
        self.fuel = work;
        while self.phase == Phase::Step && self.search(host)? {}
        (self.fuel, self.owes_fuel) = (work - self.fuel, true);
        self.tell_overflows(host);
        Ok(())
    }

    pub(super) fn resting(terms: Terms<S>, roots: Roots) -> Self {
        Agent {
            features: 0,
            largest_whole: Default::default(),
            terms,
            roots,
            program: Default::default(),
            pc: 0,
            phase: Phase::Sense,
            furthest: 0,
            gap_pc: 0,
            fuel: 0,
            turn_is_over: false,
            has_news: false,
            owes_fuel: false,
            overrun: None,
            has_skipped: false,
            is_inquiring: false,
            sleep: Sleep::Awake,
            handles_mail: false,
            scope_has_ended: false,
            has_due_timer: false,
            cycles_ignored: 0,
            atomic_count: 0,
            serials: Default::default(),
            slots: Default::default(),
            #[cfg(feature = "alloc")]
            heap_peaks: [0; 2],
            faulty_action: None,
        }
    }

    /// Another agent with this one's beliefs, plans and waiting percepts, and nothing to do.
    pub fn offspring(&self, name: &str) -> Result<Self> {
        let mut roots = Roots { agenda: Agenda::default(), ..self.roots };
        (roots.search, roots.agenda.percepts) = (Search::default(), self.roots.agenda.percepts);
        let mut child = Agent::resting(self.terms.clone(), roots);
        let features = self.terms.image().section(Section::Features) | self.features & feature::GAINED;
        (child.program, child.features, child.largest_whole) = (self.program, features, self.largest_whole);
        (child.handles_mail, child.serials) = (self.handles_mail, self.serials);
        (child.terms.trail, child.roots.selection) = Default::default();
        child.roots.name = child.terms.atom(name)?;
        let mut relations = child.all_relations()?;
        while let Some(relation) = child.next_relation(&mut relations) {
            child[relation].watches = List::default();
        }
        Ok(child)
    }
}
