//! A state of a whole system, as numbers and as bytes. It has no clock: each part knows only how long it must still wait.

use super::facts::Block;

/// An action under way, and the ticks until its duration ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Running {
    pub(super) job: u32,
    pub(super) delay: u64,
}

/// Each number is that of an entry of the [`Catalogue`](super::catalogue::Catalogue).
#[derive(Clone, Debug, Default)]
pub(super) struct State {
    pub(super) society: u32,
    /// What queries can ask about the last step.
    pub(super) last_step: u32,
    /// For each seat, its mind's number plus one, or zero.
    pub(super) minds: Vec<u32>,
    /// In order.
    pub(super) running: Vec<Running>,
    pub(super) facts: Vec<Block>,
}

#[inline(always)]
fn write(mut number: u64, bytes: &mut Vec<u8>) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

#[inline(always)]
fn read(bytes: &mut &[u8]) -> u64 {
    let (mut number, mut shift) = (0, 0);
    while let Some(&byte) = bytes.split_off_first() {
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            break;
        }
        shift += 7;
    }
    number
}

impl State {
    /// As `clone_from`, which a derived `Clone` does by allocating anew.
    #[inline]
    pub(super) fn copy_from(&mut self, other: &State) {
        (self.society, self.last_step) = (other.society, other.last_step);
        self.minds.clone_from(&other.minds);
        self.running.clone_from(&other.running);
        self.facts.clone_from(&other.facts);
    }

    #[inline]
    pub(super) fn encode(&self, bytes: &mut Vec<u8>) {
        [self.society, self.last_step, self.running.len() as u32].into_iter().for_each(|n| write(n.into(), bytes));
        if self.minds.iter().fold(0, |all, mind| all | mind) < 0x80 {
            bytes.extend(self.minds.iter().map(|&mind| mind as u8));
        } else {
            self.minds.iter().for_each(|&mind| write(mind.into(), bytes));
        }
        for &Running { job, delay } in &self.running {
            write(job.into(), bytes);
            write(delay, bytes);
        }
        // The high bytes of a block are often empty, so its index comes with the count of the others.
        for block in &self.facts {
            let length = 8 - block.bits.leading_zeros() as usize / 8;
            write(u64::from(block.index) << 3 | (length as u64 - 1), bytes);
            bytes.extend_from_slice(&block.bits.to_le_bytes());
            bytes.truncate(bytes.len() - 8 + length);
        }
    }

    #[inline]
    pub(super) fn decode(&mut self, mut bytes: &[u8], seats_of: impl FnOnce(u32) -> usize) {
        let bytes = &mut bytes;
        (self.society, self.last_step) = (read(bytes) as u32, read(bytes) as u32);
        let running = read(bytes);
        self.minds.clear();
        self.minds.extend((0..seats_of(self.society)).map(|_| read(bytes) as u32));
        self.running.clear();
        self.running.extend((0..running).map(|_| Running { job: read(bytes) as u32, delay: read(bytes) }));
        self.facts.clear();
        while !bytes.is_empty() {
            let head = read(bytes);
            let own = bytes.split_off(..=(head & 7) as usize).unwrap_or_default();
            let bits = own.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
            self.facts.push(Block { index: (head >> 3) as u32, bits });
        }
    }
}
