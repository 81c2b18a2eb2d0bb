//! Term order: numbers, strings, lists, literals, and then free variables. Also sorting and hashing.

use core::cmp::Ordering;

use super::{Shape, Terms};
use crate::fault::Result;
use crate::image::{Word, hash_text, mix};
use crate::storage::{Kind, Storage, detail};
use crate::target::{part, reaches};

/// How many nodes of a term its hash looks at.
const HASHED_NODES: u32 = 24;

fn rank(shape: Shape) -> u8 {
    match shape {
        Shape::Number(_) => 0,
        Shape::String => 1,
        Shape::List => 2,
        Shape::Literal => 3,
        Shape::Collection => 4,
        Shape::Expression(_) => 5,
        Shape::Variable => 6,
    }
}

impl<S: Storage> Terms<S> {
    /// Compares two terms in term order.
    #[inline(always)]
    pub fn compare(&mut self, left: Word, right: Word) -> Result<Ordering> {
        match (left.as_int(), right.as_int()) {
            (Some(left), Some(right)) => Ok(left.cmp(&right)),
            _ if left == right => Ok(Ordering::Equal),
            _ => self.compare_deeply(left, right),
        }
    }

    /// `==`
    #[inline(always)]
    pub fn equal(&mut self, left: Word, right: Word) -> Result<bool> {
        if !reaches(part::TERMS) || left == right || (left.is_immediate() && right.is_immediate()) {
            return Ok(left == right);
        }
        let before = self.heap.details_read();
        let order = self.compare_deeply(left, right)?;
        // Which of two variables is the older makes no difference to this.
        self.heap.set_details_read(self.heap.details_read() & (before | !detail::VARIABLE_ORDER));
        Ok(order.is_eq())
    }

    #[inline(never)]
    fn compare_deeply(&mut self, left: Word, right: Word) -> Result<Ordering> {
        let (left, right) = (self.follow(left), self.follow(right));
        // Two structures mostly differ in their functors or in a leading number, which needs no walk.
        if reaches(part::SHORTCUTS) && self.heap.is(left, Kind::Structure) && self.heap.is(right, Kind::Structure) {
            let functors = (self.functor(left), self.functor(right));
            if !self.same_atom(functors.0, functors.1) {
                return Ok(self.compare_names(functors.0, functors.1));
            }
            let mut pairs = self.arguments(left).iter().zip(self.arguments(right));
            let Some((first, second)) = pairs.find(|(first, second)| first != second) else {
                return Ok(self.arity(left).cmp(&self.arity(right)));
            };
            if let (Some(first), Some(second)) = (first.as_int(), second.as_int()) {
                return Ok(first.cmp(&second));
            }
        }
        self.walk_both(|terms, base| {
            let mut task = Some([left.0, right.0, 0]);
            while let Some([left, right, depth]) = task {
                terms.visit(depth)?;
                let (left, right) = (terms.resolve(Word(left))?, terms.resolve(Word(right))?);
                let order = if left == right { Ordering::Equal } else { terms.compare_node(left, right, depth)? };
                if order.is_ne() {
                    return Ok(order);
                }
                task = terms.pop(base);
            }
            Ok(Ordering::Equal)
        })
    }

    /// Compares two resolved terms at the top, and leaves what breaks a tie on the stack.
    fn compare_node(&mut self, left: Word, right: Word, depth: u32) -> Result<Ordering> {
        match (self.shape(left), self.shape(right)) {
            (Shape::Number(left), Shape::Number(right)) => return Ok(left.order(right)),
            (Shape::String, Shape::String) => return Ok(self.bytes_of(left).cmp(self.bytes_of(right))),
            (Shape::Variable, Shape::Variable) => return Ok(self.compare_variables(left, right)),
            (Shape::List, Shape::List) if left == Word::NIL || right == Word::NIL => {
                return Ok((left != Word::NIL).cmp(&(right != Word::NIL)));
            }
            (Shape::List, Shape::List) => {
                self.postpone(self.heap.field(left, 1), self.heap.field(right, 1), depth)?;
                self.postpone(self.heap.field(left, 0), self.heap.field(right, 0), depth + 1)?;
            }
            (Shape::Collection, Shape::Collection) if reaches(part::COLLECTIONS) => {
                let lists = (self.member_list(left)?, self.member_list(right)?);
                self.postpone(lists.0, lists.1, depth + 1)?;
            }
            (Shape::Literal, Shape::Literal) | (Shape::Expression(_), Shape::Expression(_)) => {
                return self.compare_literals(left, right, depth);
            }
            (left, right) => return Ok(rank(left).cmp(&rank(right))),
        }
        Ok(Ordering::Equal)
    }

    #[inline]
    fn compare_variables(&self, left: Word, right: Word) -> Ordering {
        self.heap.note_read(detail::VARIABLE_ORDER);
        left.cmp(&right)
    }

    fn compare_literals(&mut self, left: Word, right: Word, depth: u32) -> Result<Ordering> {
        let (left, right) = (self.parts(left), self.parts(right));
        let by_name = |left: Word, right: Word| match (left.is_variable(), right.is_variable()) {
            _ if left == right => Ordering::Equal,
            (false, false) => self.compare_names(left, right),
            (true, true) => self.compare_variables(left, right),
            (left, right) => left.cmp(&right),
        };
        let order = by_name(left.namespace, right.namespace)
            .then_with(|| by_name(self.functor(left.core), self.functor(right.core)))
            .then(left.negated.cmp(&right.negated));
        if order.is_eq() {
            let arities = (self.arity(left.core), self.arity(right.core));
            self.postpone(left.annotations, right.annotations, depth + 1)?;
            self.postpone(Word::int(arities.0 as i32), Word::int(arities.1 as i32), depth)?;
            for index in (0..arities.0.min(arities.1)).rev() {
                self.postpone(self.argument(left.core, index), self.argument(right.core, index), depth + 1)?;
            }
        }
        Ok(order)
    }

    #[inline]
    fn postpone(&mut self, left: Word, right: Word, depth: u32) -> Result<()> {
        if left == right { Ok(()) } else { self.push([left.0, right.0, depth]) }
    }

    /// Whether some item of a list that is known to end equals `term`.
    pub(crate) fn contains(&mut self, mut list: Word, term: Word) -> Result<bool> {
        while let Some(item) = self.next_item(&mut list) {
            if self.equal(item, term)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The items of a list that equal none of the others.
    pub(crate) fn difference(&mut self, list: Word, others: Word) -> Result<Word> {
        if others == Word::NIL {
            return Ok(list);
        }
        self.filter_map(list, |terms, item| Ok((!terms.contains(others, item)?).then_some(item)))
    }

    /// The items of a list in term order, and with `distinct` each only once.
    pub fn sorted(&mut self, list: Word, distinct: bool) -> Result<Word> {
        let table = self.table_of(list)?;
        self.sort_table(table)?;
        let length = self.heap.length(table);
        let kept = if distinct { self.drop_repeats(table)? } else { length };
        self.heap.list_of_table(table, kept)
    }

    /// Moves the last of each run of equal fields to the front of a table, and gives how many those are.
    fn drop_repeats(&mut self, table: Word) -> Result<usize> {
        let mut kept = 0;
        for index in 0..self.heap.length(table) {
            let item = self.heap.field(table, index);
            let is_repeat = kept > 0 && self.equal(self.heap.field(table, kept - 1), item)?;
            kept += usize::from(!is_repeat);
            self.heap.set_field(table, kept - 1, item);
        }
        Ok(kept)
    }

    /// A heapsort, since comparing needs the whole heap and may fail. Small integers take the library's sort.
    pub(crate) fn sort_table(&mut self, table: Word) -> Result<()> {
        let items = self.heap.fields_mut(table);
        if reaches(part::SHORTCUTS) && items.iter().all(|item| item.as_int().is_some()) {
            items.sort_unstable_by_key(|item| item.0 as i32);
            return Ok(());
        }
        let length = items.len();
        for root in (0..length / 2).rev() {
            self.sift_down(table, root, length)?;
        }
        for end in (1..length).rev() {
            self.heap.fields_mut(table).swap(0, end);
            self.sift_down(table, 0, end)?;
        }
        Ok(())
    }

    fn sift_down(&mut self, table: Word, mut root: usize, end: usize) -> Result<()> {
        let is_less = |terms: &mut Self, left, right| {
            terms.compare(terms.heap.field(table, left), terms.heap.field(table, right)).map(Ordering::is_lt)
        };
        while 2 * root + 1 < end {
            let mut child = 2 * root + 1;
            child += usize::from(child + 1 < end && is_less(self, child, child + 1)?);
            if !is_less(self, root, child)? {
                break;
            }
            self.heap.fields_mut(table).swap(root, child);
            root = child;
        }
        Ok(())
    }

    /// A hash on which terms that unify agree, or none if a variable or a collection could still change it.
    #[inline(always)]
    pub fn hash(&mut self, term: Word) -> Result<Option<u32>> {
        match self.follow(term) {
            term if term.is_immediate() && term.as_string().is_none() => Ok(Some(term.0)),
            term if term.is_variable() => Ok(None),
            term => self.hash_deeply(term),
        }
    }

    #[inline(never)]
    fn hash_deeply(&mut self, term: Word) -> Result<Option<u32>> {
        self.walk(|terms, base| {
            let (mut hash, mut task) = (None, Some([term.0]));
            for _ in 0..HASHED_NODES {
                let Some([term]) = task else { break };
                let term = terms.resolve(Word(term))?;
                let core = terms.core(term);
                let node = match terms.heap.kind(core) {
                    Some(Kind::Variable | Kind::Expression | Kind::Collection) => return Ok(None),
                    Some(Kind::Real) => mix(terms.heap.field(core, 0).0, terms.heap.field(core, 1).0),
                    Some(Kind::Cons | Kind::Structure) => {
                        for index in (0..terms.heap.length(core).min(HASHED_NODES as usize)).rev() {
                            terms.push([terms.heap.field(core, index).0])?;
                        }
                        terms.heap.header(core)
                    }
                    None if core.as_string().is_none() => core.0,
                    _ => hash_text(terms.bytes_of(core)),
                };
                hash = Some(hash.map_or(node, |hash| mix(hash, node)));
                task = terms.pop(base);
            }
            Ok(hash)
        })
    }

    /// The key by which rules and plans are told apart, or null if the followed term could match several keys.
    #[inline(always)]
    pub(crate) fn key(&self, term: Word) -> Word {
        if term.is_immediate() {
            if term.as_string().is_none() { term } else { Word::NULL }
        } else if self.heap.is(term, Kind::Cons) {
            Word::LIST_KEY
        } else if self.heap.is(term, Kind::Structure) && self.heap.field(term, 0).is_immediate() {
            self.heap.field(term, 0)
        } else {
            Word::NULL
        }
    }
}
