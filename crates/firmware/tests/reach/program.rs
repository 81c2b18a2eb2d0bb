//! What the generator would write, for the program that this thread has loaded.

use std::cell::Cell;
use std::ffi::CStr;
use std::ops::{Deref, DerefMut, Range};

use conatus_compiler::{Build, Port};

use crate::image::{Reach, Section, Word, part};
use crate::intentions::LARGEST_RECORD;
use crate::storage::{Buffer, Storage};

/// The words of heap, the words of work stack and the bytes of text.
pub(crate) const AMPLE: [usize; 3] = [1 << 15, 1 << 12, 1 << 12];

pub(crate) struct Loaded {
    pub(crate) reach: Reach,
    image: Vec<u32>,
    name: Word,
    sensors: Vec<Port>,
    sizes: [usize; 3],
}

thread_local!(static LOADED: Cell<Option<&'static Loaded>> = const { Cell::new(None) });

pub(crate) fn loaded() -> &'static Loaded {
    LOADED.get().unwrap()
}

/// A program without a heap gets just as many cells as its firmware would.
pub(crate) fn load(build: &Build, slots: [u32; 3], [heap, stack, text]: [usize; 3]) {
    let device = build.device.as_ref().unwrap();
    let conatus_engine::image::Reach { parts, features, options, triggers, ops, functions, actions } = device.reach;
    let reach = Reach { parts, features, options, triggers, ops, functions, actions };
    let bytes = build.image[Section::PredicateCount as usize].div_ceil(4) as usize;
    let cells = reach.cell_words(0, slots) as usize / 6;
    let heap = if reach.has(part::HEAP) { heap } else { bytes + cells * LARGEST_RECORD };
    let (image, name, sensors) = (build.image.to_vec(), Word(device.name.0), device.sensors.clone());
    LOADED.set(Some(Box::leak(Box::new(Loaded { reach, image, name, sensors, sizes: [heap, stack, text] }))));
}

#[derive(Clone)]
pub struct Image;

impl Deref for Image {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        &loaded().image
    }
}

/// A fixed store, of the size at this place among those that are loaded. All zeros is an empty one.
#[derive(Clone)]
pub struct Store<T, const PLACE: usize>([T; AMPLE[0]]);

impl<T, const PLACE: usize> Deref for Store<T, PLACE> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0[..loaded().sizes[PLACE]]
    }
}

impl<T, const PLACE: usize> DerefMut for Store<T, PLACE> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0[..loaded().sizes[PLACE]]
    }
}

impl<T: Copy + Default, const PLACE: usize> Buffer<T> for Store<T, PLACE> {
    fn new() -> Self {
        Store([T::default(); AMPLE[0]])
    }

    fn resize(&mut self, _: usize) {}
}

#[derive(Clone)]
pub struct Memory;

impl Storage for Memory {
    type Image = Image;
    type Heap = Store<u32, 0>;
    type Stack = Store<u32, 1>;
    type Text = Store<u8, 2>;
}

pub(crate) const MOST_ARGUMENTS: usize = 8;
pub(crate) const SENSOR_WORDS: usize = 2;
pub(crate) const READINGS: usize = 64;
pub(crate) static FILES: &[&CStr] = &[];
pub(crate) static LINES: &[(u32, u16, u16)] = &[];

pub(crate) fn name() -> Word {
    loaded().name
}

pub(crate) fn sensor_count() -> usize {
    loaded().sensors.len()
}

pub(crate) fn predicate(sensor: usize) -> u32 {
    loaded().sensors[sensor].predicate
}

pub(crate) fn is_own(_: usize) -> bool {
    false
}

pub(crate) fn shape(sensor: usize) -> (Word, bool, Range<usize>) {
    let (earlier, own) = (&loaded().sensors[..sensor], &loaded().sensors[sensor]);
    let first: usize = earlier.iter().map(|port| port.signature.arity).sum();
    (Word(own.functor.0), own.signature.negated, first..first + own.signature.arity)
}
