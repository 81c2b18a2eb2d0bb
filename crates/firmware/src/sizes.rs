//! The size of each of an agent's stores. A flag comes before a proof, a proof before `agent.config`, and that before
//! a default.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use conatus_compiler::Settings;
use conatus_engine::image::{Image, Limit, Section, part};
use conatus_engine::{Agent, Growing, Host, Needs};

use crate::builder::{Compiled, compile_agent};
use crate::{Error, Firmware};

/// The limits that are smaller on a device, unless told otherwise.
const DEFAULTS: [(Limit, u32); 9] = [
    (Limit::Events, 16),
    (Limit::Intentions, 8),
    (Limit::GoalDepth, 16),
    (Limit::Memory, 1024),
    (Limit::Stack, 96),
    (Limit::TextLength, 128),
    // These bound the native stack, and the time that a warrant or a cyclic term can take.
    (Limit::Work, 1 << 20),
    (Limit::Nesting, 16),
    (Limit::TermSize, 1 << 16),
];
/// The words of heap for the goal and the choice that the desktop does without, where a relation has one fact.
const UNCOUNTED_HEAP: u32 = 16;
/// The words of work stack for the small terms that the desktop handles without it, and so does not count.
const UNCOUNTED_STACK: u32 = 24;
/// The bytes of text for a sensor's atom, which a world hands over without using that line.
const LEAST_TEXT: u32 = 32;
/// The words of work stack for the defeasible reasoner, unless told otherwise.
const REASONER_STACK: u32 = 1024;
/// The most words of one store, which is far beyond any microcontroller and still quick to compile.
const LARGEST_STORE: u32 = 1 << 24;
/// The bytes of an agent beside its stores: those that all have, and those that a part adds. `.ci/firmware` checks them.
const REGISTERS: [(u32, usize); 3] = [(0, 128), (part::HEAP, 188), (part::REFLECTION | part::ARGUMENTS, 20)];
/// The bytes of a reading of a sensor.
const READING: usize = 16;

pub(crate) struct Sizes {
    limits: Vec<(Limit, u32)>,
    /// The limits that are stores of this agent, in the order in which they are shown.
    stores: Vec<Limit>,
    /// The words that the agent starts with on the desktop.
    initial: u32,
    is_proved: bool,
}

struct Nothing;

impl Host<Growing> for Nothing {
    fn now(&mut self) -> u64 {
        0
    }
}

/// The stores of a device whose agent has needed this much on the desktop.
pub fn proved_stores(needs: Needs) -> [(Limit, u32); 3] {
    [
        (Limit::Memory, needs.heap_words() + UNCOUNTED_HEAP),
        (Limit::Stack, needs.stack_words() + UNCOUNTED_STACK),
        (Limit::TextLength, needs.text.max(LEAST_TEXT)),
    ]
}

/// The words that an agent takes once it has its initial beliefs and goals.
fn initial_words(path: &Path, settings: Settings) -> Result<u32, Error> {
    let (build, _) = compile_agent(path, &settings.with_environment())?;
    let needs = Agent::<Growing>::new(Arc::clone(&build.image), 0, "").and_then(|mut agent| {
        agent.begin(&mut Nothing)?;
        agent.measure();
        agent.take_needs()
    });
    needs.map(|needs| needs.live).map_err(|fault| Error::new(format!("cannot start the agent: {}", fault.message())))
}

impl Sizes {
    pub(crate) fn choose(
        Compiled { build, device, .. }: &Compiled,
        (path, desktop): (&Path, Settings),
        proved: Option<Needs>,
        configured: &[(Limit, u32)],
        given: &[(Limit, u32)],
    ) -> Result<Sizes, Error> {
        let stores = [(Limit::Memory, part::HEAP), (Limit::Stack, part::HEAP), (Limit::TextLength, part::TEXT)];
        let stores = stores.into_iter().filter(|&(_, part)| device.reach.has(part)).map(|(store, _)| store);
        let stores = Limit::CAPACITIES.into_iter().chain(stores).collect();
        let initial = if device.reach.has(part::HEAP) { initial_words(path, desktop)? } else { 0 };
        let mut sizes =
            Sizes { limits: [&DEFAULTS, configured].concat(), stores, initial, is_proved: proved.is_some() };
        if let Some(needs) = proved {
            sizes.limits.extend(Limit::CAPACITIES.into_iter().zip(needs.slots.map(|slots| slots.max(1))));
            sizes.limits.extend(proved_stores(needs));
        } else if device.reach.has(part::HEAP) {
            sizes.limits.extend(device.reach.has(part::ARGUMENTS).then_some((Limit::Stack, REASONER_STACK)));
            sizes.limits.push((Limit::Memory, sizes.get(Limit::Memory) + initial.next_multiple_of(64)));
        }
        sizes.limits.extend(given);
        let (memory, stack) = if device.reach.has(part::HEAP) {
            let least = Needs::stack_for(sizes.get(Limit::Memory));
            (sizes.get(Limit::Memory), sizes.get(Limit::Stack).max(least))
        } else {
            let predicates = Image(&build.image).section(Section::PredicateCount);
            (device.reach.cell_words(predicates, Limit::CAPACITIES.map(|limit| sizes.get(limit))), 0)
        };
        if memory.max(stack) > LARGEST_STORE {
            return Err(Error::new(format!("these sizes need more than {} MB of RAM", LARGEST_STORE >> 18)));
        }
        sizes.limits.extend([(Limit::Memory, memory), (Limit::Stack, stack)]);
        Ok(sizes)
    }

    pub(crate) fn get(&self, limit: Limit) -> u32 {
        self.limits.iter().rfind(|(own, _)| *own == limit).map_or(limit.default_value(), |&(_, value)| value)
    }

    /// Why the agent may not even start, if that is so.
    pub(crate) fn doubt(&self) -> Option<String> {
        let (memory, initial) = (self.get(Limit::Memory), self.initial);
        (memory < initial)
            .then(|| format!("memory={memory} may be too little: the agent starts with up to {initial} words"))
    }

    /// The bytes of the line in which texts are put together.
    pub(crate) fn text(&self) -> u32 {
        if self.stores.contains(&Limit::TextLength) { self.get(Limit::TextLength) } else { 0 }
    }

    pub(crate) fn applied_to(&self, settings: &Settings) -> Settings {
        self.limits.iter().fold(settings.clone(), |settings, &(limit, value)| settings.with_limit(limit, value))
    }

    pub(crate) fn ram(&self, firmware: &Firmware) -> usize {
        let stores = 4 * (self.get(Limit::Memory) + self.get(Limit::Stack)) + self.text();
        let registers =
            REGISTERS.iter().filter(|(part, _)| *part == 0 || firmware.reaches(*part)).map(|it| it.1).sum::<usize>();
        let view = (4 * firmware.sensor_words()).next_multiple_of(8) + READING * firmware.reading_count();
        (registers + stores as usize).next_multiple_of(8) + 8 + 2 * view
    }
}

impl fmt::Display for Sizes {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sizes = Vec::from_iter(self.stores.iter().map(|&limit| format!("{}={}", limit.name(), self.get(limit))));
        write!(out, "{}{}", sizes.join(" "), if self.is_proved { ", from proved bounds" } else { "" })
    }
}
