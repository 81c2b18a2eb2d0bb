//! The nodes that a search has reached. A node is a state and a stage of the automaton, and is compared byte for byte.

use std::hash::Hasher;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

/// A node's place in the order in which they were reached.
pub(crate) type Node = u32;

#[derive(Clone, Copy)]
pub(crate) struct Key<'a> {
    pub(crate) state: &'a [u8],
    pub(crate) stage: u32,
    /// Whether agents have overrun the tick on the way here. The same state may be reached without that.
    pub(crate) has_overrun: bool,
}

impl Key<'_> {
    #[inline]
    fn tag(self) -> u32 {
        self.stage << 1 | u32::from(self.has_overrun)
    }

    #[inline]
    pub(crate) fn hash(self) -> u32 {
        let mut hasher = FxHasher::default();
        hasher.write(self.state);
        hasher.write_u32(self.tag());
        (hasher.finish() >> 32) as u32
    }
}

/// The bits of a node's entry that hold all but its state. The rest say where that ends.
const TAG_BITS: u32 = 20;

pub(crate) struct Store {
    /// With part of each hash, so that growing reads no state.
    table: HashTable<(u32, Node)>,
    /// An entry for each node, after one of zero.
    entries: Vec<u64>,
    bytes: Vec<u8>,
}

/// The table takes its tags from the high bits of a hash, and its places from the low.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Store {
    pub(crate) fn new() -> Self {
        Store { table: HashTable::new(), entries: vec![0], bytes: Vec::new() }
    }

    pub(crate) fn len(&self) -> usize {
        self.table.len()
    }

    pub(crate) fn bytes(&self) -> usize {
        self.table.allocation_size() + size_of_val(&self.entries[..]) + self.bytes.len()
    }

    #[inline]
    pub(crate) fn key(&self, node: Node) -> Key<'_> {
        let (before, own) = (self.entries[node as usize], self.entries[node as usize + 1]);
        let state = &self.bytes[(before >> TAG_BITS) as usize..(own >> TAG_BITS) as usize];
        let tag = own as u32 & ((1 << TAG_BITS) - 1);
        Key { state, stage: tag >> 1, has_overrun: tag & 1 == 1 }
    }

    #[inline]
    pub(crate) fn find(&self, key: Key<'_>, hash: u32) -> Option<Node> {
        let is_it = |own: Key<'_>| own.tag() == key.tag() && own.state == key.state;
        self.table.find(widen(hash), |&(own, node)| own == hash && is_it(self.key(node))).map(|&(_, node)| node)
    }

    /// Adds a node that it does not have.
    #[inline]
    pub(crate) fn add(&mut self, key: Key<'_>, hash: u32) -> Node {
        let node = self.table.len() as Node;
        self.bytes.extend_from_slice(key.state);
        self.entries.push((self.bytes.len() as u64) << TAG_BITS | u64::from(key.tag()));
        self.table.insert_unique(widen(hash), (hash, node), |&(hash, _)| widen(hash));
        node
    }
}
