//! An agent as words, and back. Garbage is kept too, so that the copy reaches its limits where the original would.

use alloc::vec::Vec;

use bytemuck::Pod;

use crate::agent::{Agent, Phase, Roots, Sleep};
use crate::image::{Limit, feature};
use crate::storage::{Buffer, Storage, heap_size_for};
use crate::terms::Terms;

const PHASES: [Phase; 7] =
    [Phase::Sense, Phase::Deliberate, Phase::Select, Phase::Act, Phase::Step, Phase::Gap, Phase::Query];
const SLEEPS: [Sleep; 3] = [Sleep::Awake, Sleep::Drowsy, Sleep::Asleep];

impl<S: Storage> Agent<S> {
    /// All that it is between two turns. Only the same version of the engine can read that, with the same image.
    pub fn save(&mut self) -> Vec<u32> {
        let mut words = Vec::with_capacity(128 + self.terms.heap.top);
        self.exchange_registers(&mut |word| {
            words.push(word);
            word
        });
        words.push(self.terms.heap.words.len() as u32);
        words.extend(&self.terms.heap.words[..self.terms.heap.top]);
        words
    }

    /// The agent that [`Agent::save`] gave these words for, unless their number is wrong.
    pub fn restore(image: S::Image, words: &[u32]) -> Option<Self> {
        let (mut agent, mut words) = (Self::resting(Terms::new(image), Roots::default()), words.iter());
        agent.exchange_registers(&mut |_| words.next().copied().unwrap_or(0));
        agent.features &= !feature::FOLLOWED;
        let quota = if agent.uses(feature::IS_WORLD) {
            Limit::Memory.maximum()
        } else {
            agent.terms.image().limit(Limit::Memory)
        };
        let length = words.next().filter(|&&length| length <= heap_size_for(quota))?;
        let heap = &mut agent.terms.heap;
        heap.words.resize(*length as usize);
        heap.words.get_mut(..heap.top).filter(|used| used.len() == words.len())?.copy_from_slice(words.as_slice());
        Some(agent)
    }

    /// Replaces each number outside the heap with what `exchange` gives for it. Other fields follow from the image, or
    /// mean nothing between two turns.
    fn exchange_registers(&mut self, exchange: &mut dyn FnMut(u32) -> u32) {
        fn words<T: Pod>(value: &mut T) -> &mut [u32] {
            bytemuck::cast_slice_mut(core::slice::from_mut(value))
        }
        let Terms { heap, trail, complaint, .. } = &mut self.terms;
        let places = [&mut self.pc, &mut self.furthest, &mut self.gap_pc];
        let counts = [&mut self.features, &mut self.fuel, &mut self.cycles_ignored, &mut self.atomic_count];
        let own = [words(&mut self.program), words(&mut self.largest_whole), words(&mut self.serials)];
        let memory = [words(&mut self.roots), words(trail), words(complaint), words(&mut heap.growth)];
        (places.into_iter().chain(counts).chain(own.into_iter().chain(memory).flatten()))
            .for_each(|word| *word = exchange(*word));
        [&mut heap.top, &mut heap.threshold].into_iter().for_each(|mark| *mark = exchange(*mark as u32) as usize);
        self.slots.overflows.iter_mut().for_each(|count| *count = exchange(u32::from(*count)) as u8);
        [
            &mut self.turn_is_over,
            &mut self.handles_mail,
            &mut self.scope_has_ended,
            &mut self.has_skipped,
            &mut self.owes_fuel,
        ]
        .into_iter()
        .for_each(|flag| *flag = exchange(u32::from(*flag)) != 0);
        self.phase = PHASES[exchange(self.phase as u32) as usize % PHASES.len()];
        self.sleep = SLEEPS[exchange(self.sleep as u32) as usize % SLEEPS.len()];
        self.overrun = Limit::from_number(exchange(self.overrun.map_or(u32::MAX, |limit| limit as u32)));
    }
}
